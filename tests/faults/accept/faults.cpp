#include <sched.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>
#include <vector>

#include "tests/faults/fault.hpp"

namespace {

bool has_counted_keys = false;

// These faults belong to a host: the one that COMMTEST_FAULT_HOST names, or else every host.
// With COMMTEST_FAULT_TRIGGER they begin when that file appears.
bool here(std::string_view name) {
  static const bool chosen = [] {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    const char* const wanted = std::getenv("COMMTEST_FAULT_HOST");
    return wanted == nullptr || std::string_view(host.data()) == wanted;
  }();
  const char* const trigger = std::getenv("COMMTEST_FAULT_TRIGGER");
  return fault::active(name) && chosen && (trigger == nullptr || access(trigger, F_OK) == 0);
}

bool is_odd_rank() {
  int rank = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank % 2 == 1;
}

}  // namespace

int MPI_Isend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  if (type == MPI_BYTE && count >= (1 << 20) && here("corrupt-large-sends")) {
    static std::vector<char> copy;  // a rank has one such send in flight
    copy.assign(static_cast<const char*>(buffer), static_cast<const char*>(buffer) + count);
    copy[count - 3] ^= 0x10;
    buffer = copy.data();
  }
  if (count >= (64 << 10) && here("slow-second-adapter") && is_odd_rank())
    std::this_thread::sleep_for(std::chrono::microseconds(count / 4));
  if (to == 0 && here("abort-on-send-to-rank-0")) std::abort();
  while (to == 2 && here("hang-on-send-to-rank-2")) pause();
  return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

int MPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  const int code = PMPI_Allreduce(in, out, count, type, op, comm);
  if (count > 1000 && here("corrupt-sums")) static_cast<char*>(out)[1000] ^= 1;
  return code;
}

int MPI_Bcast(void* buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  const int code = PMPI_Bcast(buffer, count, type, root, comm);
  int rank = 0;
  PMPI_Comm_rank(comm, &rank);
  if (rank != root && count > 100000 && here("corrupt-large-broadcasts"))
    static_cast<char*>(buffer)[count] ^= 4;
  return code;
}

int MPI_Alltoall(const void* in, int sent, MPI_Datatype in_type, void* out, int received,
                 MPI_Datatype out_type, MPI_Comm comm) {
  if (here("killed-in-alltoall")) std::raise(SIGKILL);
  while (here("hang-in-alltoall")) pause();
  return PMPI_Alltoall(in, sent, in_type, out, received, out_type, comm);
}

int MPI_Reduce_local(const void* in, void* inout, int count, MPI_Datatype type, MPI_Op op) {
  if (here("slow-reductions") ||
      (here("slow-last-cpu") && sched_getcpu() + 1 == sysconf(_SC_NPROCESSORS_ONLN)))
    std::this_thread::sleep_for(std::chrono::milliseconds(40));
  return PMPI_Reduce_local(in, inout, count, type, op);
}

int MPI_Info_get_nkeys(MPI_Info info, int* count) {
  const int code = PMPI_Info_get_nkeys(info, count);
  if (*count == 3 && here("miscounts-info-keys")) --*count;
  has_counted_keys = true;
  return code;
}

int MPI_Finalize() {
  if (has_counted_keys && here("info-breaks-finalize")) std::abort();
  return PMPI_Finalize();
}

int uname(utsname* name) noexcept {
  const auto code = static_cast<int>(syscall(SYS_uname, name));
  if (here("other-kernel")) std::strcpy(name->release, "4.18.0-old");
  return code;
}
