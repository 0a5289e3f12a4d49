#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstring>
#include <thread>
#include <vector>

#include "tests/faults/fault.hpp"

namespace {

// These faults belong to a host: the one that COMMTEST_FAULT_HOST names.
bool here(std::string_view name) {
  static const bool chosen = [] {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    const char* const wanted = std::getenv("COMMTEST_FAULT_HOST");
    return wanted != nullptr && std::string_view(host.data()) == wanted;
  }();
  return fault::active(name) && chosen;
}

}  // namespace

int MPI_Isend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  if (type == MPI_BYTE && count >= (1 << 20) && here("corrupt-large-sends")) {
    static std::vector<char> copy;  // the sweep has one such send in flight
    copy.assign(static_cast<const char*>(buffer), static_cast<const char*>(buffer) + count);
    copy[count - 3] ^= 0x10;
    buffer = copy.data();
  }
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

int MPI_Reduce_local(const void* in, void* inout, int count, MPI_Datatype type, MPI_Op op) {
  if (here("slow-reductions")) std::this_thread::sleep_for(std::chrono::milliseconds(40));
  return PMPI_Reduce_local(in, inout, count, type, op);
}

int uname(utsname* name) noexcept {
  const auto code = static_cast<int>(syscall(SYS_uname, name));
  if (here("other-kernel")) std::strcpy(name->release, "4.18.0-old");
  return code;
}
