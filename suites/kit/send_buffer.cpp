#include "suites/kit/send_buffer.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>
#include <vector>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "suites/kit/expect.hpp"

namespace commtest::kit {
namespace {

// Too long to leave before its receive is posted. Intel MPI still lets 400 kB go.
constexpr int kBufferedInts = 400'000;

// Buffered messages to the next rank, which only the library can still have a copy of.
class BufferedRing {
 public:
  BufferedRing(harness::Context& t, MPI_Comm comm) : t_(t), comm_(comm) {}

  void send() {
    const int tag = sent_++;
    std::vector<int> message = message_of(rank_, tag);
    if (!CHECK_MPI(t_, MPI_Bsend(message.data(), kBufferedInts, MPI_INT, next_, tag, comm_))) {
      stand_ins_.emplace_back(message);
      PMPI_Isend(stand_ins_.back().data(), kBufferedInts, MPI_INT, next_, tag, comm_,
                 &requests_.emplace_back());
    }
    std::ranges::fill(message, -1);
  }

  // Collective, so every send has returned first. Rank 1 is late, so that its message is still in
  // the buffer at the sender's next call.
  void post_receives() {
    PMPI_Barrier(comm_);
    if (rank_ == 1) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    for (int tag = static_cast<int>(arrived_.size()); tag < sent_; ++tag) {
      SETUP_MPI(t_, MPI_Irecv(arrived_.emplace_back(kBufferedInts).data(), kBufferedInts, MPI_INT,
                              last_, tag, comm_, &requests_.emplace_back()));
    }
  }

  void expect_arrival() {
    const int count = static_cast<int>(requests_.size());
    CHECK_SYNC_MPI(t_, MPI_Waitall(count, requests_.data(), MPI_STATUSES_IGNORE));
    for (int tag = 0; tag < sent_; ++tag) {
      t_.check(arrived_[tag] == message_of(last_, tag), "the buffered message",
               {.text = "does not arrive as it was sent", .output = "buf"});
    }
  }

 private:
  static std::vector<int> message_of(int rank, int tag) {
    std::vector<int> message(kBufferedInts);
    std::iota(message.begin(), message.end(), 1000 * rank + tag);
    return message;
  }

  harness::Context& t_;
  MPI_Comm comm_;
  int rank_ = mpi::rank_in(comm_);
  int next_ = (rank_ + 1) % mpi::size_of(comm_);
  int last_ = (rank_ + mpi::size_of(comm_) - 1) % mpi::size_of(comm_);
  int sent_ = 0;
  std::vector<std::vector<int>> arrived_;
  std::vector<std::vector<int>> stand_ins_;  // for sends that failed, so that no peer hangs
  std::vector<MPI_Request> requests_;
};

}  // namespace

void check_send_buffer(harness::Context& t, MPI_Comm comm, const SendBufferCalls& calls) {
  int packed = 0;
  SETUP_MPI(t, MPI_Pack_size(kBufferedInts, MPI_INT, comm, &packed));
  const int size = packed + MPI_BSEND_OVERHEAD;
  std::vector<char> memory(size);
  if (!calls.attach(memory.data(), size)) return;

  // There is room for one message, so the next send fails unless the flush has emptied the buffer.
  BufferedRing ring(t, comm);
  for (const bool blocks : {true, false}) {
    ring.send();
    ring.post_receives();
    if (blocks) {
      calls.flush();
    } else if (MPI_Request request = MPI_REQUEST_NULL; calls.iflush(&request)) {
      t.check(request != MPI_REQUEST_NULL, "the request",
              {ProblemKind::wrong_handle, "is MPI_REQUEST_NULL"});
      CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
    }
  }

  ring.send();
  ring.post_receives();
  void* address = nullptr;
  MPI_Count detached = -1;
  if (calls.detach(&address, &detached)) {
    t.check(address == memory.data(), "the detached buffer",
            {.text = "is not the one that was attached", .output = "buffer_addr"});
    expect<MPI_Count>(t, "the detached buffer", "size", detached, size);
    std::ranges::fill(memory, 0);  // the message must have left
  }
  ring.expect_arrival();
}

void check_automatic_buffer(harness::Context& t, MPI_Comm comm, const SendBufferCalls& calls) {
#ifdef MPI_BUFFER_AUTOMATIC
  if (!calls.attach(MPI_BUFFER_AUTOMATIC, 0)) return;
  BufferedRing ring(t, comm);
  for (int message = 0; message < 5; ++message) ring.send();
  ring.post_receives();
  void* address = nullptr;
  if (MPI_Count size = 0; calls.detach(&address, &size)) {
    t.check(address == MPI_BUFFER_AUTOMATIC, "the detached buffer",
            {.text = "is not MPI_BUFFER_AUTOMATIC", .output = "buffer_addr"});
  }
  ring.expect_arrival();
#else
  static_cast<void>(comm);
  static_cast<void>(calls);
  t.skip(
      "commtest was built with an mpi.h that lacks MPI_BUFFER_AUTOMATIC: build it with this one");
#endif
}

}  // namespace commtest::kit
