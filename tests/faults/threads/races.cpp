// Calls that go wrong only while another thread of the process is in the same function. Each
// pauses at its weak point, so that the race shows even on one core.
#include <unistd.h>

#include <atomic>
#include <mutex>

#include "tests/faults/buffers.hpp"

using namespace fault;

namespace {

// A static variable that should have been a local one.
template <typename Value>
class Scratch {
 public:
  Value pass_through(const Value& value) {
    std::unique_lock lock(mutex_);
    value_ = value;
    lock.unlock();
    usleep(200);
    lock.lock();
    return value_;
  }

 private:
  std::mutex mutex_;
  Value value_{};
};

// An update without a lock: of several threads that change one object at once, the last wins.
template <typename Handle>
bool update_is_lost(Handle object) {
  struct Update {
    Handle object;
    unsigned number;
  };
  static std::atomic<unsigned> updates;
  static Scratch<Update> latest;
  const unsigned number = ++updates;
  const Update winner = latest.pass_through({object, number});
  return winner.object == object && winner.number != number;
}

}  // namespace

int MPI_Recv(void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status* status) {
  static Scratch<MPI_Status> scratch;
  const int code = PMPI_Recv(buffer, count, type, from, tag, comm, status);
  if (active("wildcard-receives-share-status") && code == MPI_SUCCESS &&
      status != MPI_STATUS_IGNORE && (from == MPI_ANY_SOURCE || tag == MPI_ANY_TAG)) {
    *status = scratch.pass_through(*status);
  }
  return code;
}

int MPI_Allreduce(const void* send, void* recv, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  static Scratch<std::vector<char>> scratch;
  if (!active("small-allreduces-share-buffer") || send == MPI_IN_PLACE || count <= 0 ||
      type == MPI_DATATYPE_NULL || bytes_of(count, type) > 1024 || !is_dense(type)) {
    return PMPI_Allreduce(send, recv, count, type, op, comm);
  }
  const std::vector<char> own = packed(send, count, type);
  const std::vector<char> staged = scratch.pass_through(own);
  return PMPI_Allreduce(staged.size() == own.size() ? staged.data() : send, recv, count, type, op,
                        comm);
}

int MPI_Comm_split(MPI_Comm comm, int colour, int key, MPI_Comm* result) {
  static Scratch<int> scratch;
  if (active("splits-share-key")) key = scratch.pass_through(key);
  return PMPI_Comm_split(comm, colour, key, result);
}

int MPI_Comm_set_attr(MPI_Comm comm, int keyval, void* value) {
  if (active("concurrent-attribute-is-lost") && update_is_lost(comm)) return MPI_SUCCESS;
  return PMPI_Comm_set_attr(comm, keyval, value);
}

int MPI_Accumulate(const void* origin, int ocount, MPI_Datatype otype, int target, MPI_Aint disp,
                   int tcount, MPI_Datatype ttype, MPI_Op op, MPI_Win win) {
  if (active("concurrent-accumulate-is-lost") && update_is_lost(win)) return MPI_SUCCESS;
  return PMPI_Accumulate(origin, ocount, otype, target, disp, tcount, ttype, op, win);
}
