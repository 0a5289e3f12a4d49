#include <dlfcn.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <optional>
#include <string_view>

#include "tests/faults/fault.hpp"

// "slow" makes each MPI_Allreduce take COMMTEST_SLOWDOWN percent longer than it did. Its clock
// readings add 4% at 4 KiB, so hold it against the same layer with a slowdown of 0. That is
// what the library under the prefix COMMTEST_SPARED gets.
// "slow-last-rank" holds only that rank back, by a millisecond. "fixed-time" makes each
// take COMMTEST_MICROSECONDS. The others are faults.
namespace {

// Every benchmark makes more calls than this.
constexpr int kLateCall = 30;

// Layers are built without optimisation, where std::chrono alone would add 10% to a small call.
[[gnu::always_inline]] inline long now_ns() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

void wait_until(long end_ns) {
  while (now_ns() < end_ns) {
  }
}

std::optional<double> slowdown() {
  const char* const percent = std::getenv("COMMTEST_SLOWDOWN");
  if (!fault::active("slow") || percent == nullptr) return std::nullopt;
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(PMPI_Allreduce), &library);
  const char* const spared = std::getenv("COMMTEST_SPARED");
  if (spared != nullptr && std::string_view(library.dli_fname).starts_with(spared)) return 0;
  return std::strtod(percent, nullptr) / 100;
}

int slowed_allreduce(double share, const void* send, void* receive, int count, MPI_Datatype type,
                     MPI_Op op, MPI_Comm comm) {
  const long start = now_ns();
  const int code = PMPI_Allreduce(send, receive, count, type, op, comm);
  const long end = now_ns();
  // The delay is rounded to the nearest number of further readings.
  const long now = now_ns();
  const long until = now + static_cast<long>((end - start) * share) - (now - end) / 2;
  if (now < until) wait_until(until);
  return code;
}

}  // namespace

int MPI_Allreduce(const void* send, void* receive, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  static const std::optional<double> share = slowdown();
  if (share) return slowed_allreduce(*share, send, receive, count, type, op, comm);

  if (static const char* const microseconds = std::getenv("COMMTEST_MICROSECONDS");
      fault::active("fixed-time") && microseconds != nullptr) {
    const long end = now_ns() + 1000 * std::strtol(microseconds, nullptr, 10);
    const int code = PMPI_Allreduce(send, receive, count, type, op, comm);
    wait_until(end);
    return code;
  }

  static int calls = 0;
  const bool late = ++calls >= kLateCall;
  if (fault::active("stale") && late) return MPI_SUCCESS;
  const int code = PMPI_Allreduce(send, receive, count, type, op, comm);
  if (!fault::on_last_rank()) return code;
  if (fault::active("crash") && late) std::raise(SIGSEGV);
  if (fault::active("hang") && late) pause();
  if (fault::active("slow-link")) usleep(60000);
  if (fault::active("slow-last-rank")) wait_until(now_ns() + 1000000);
  if (fault::active("wrong-once") && calls == kLateCall && type == MPI_FLOAT) {
    static_cast<float*>(receive)[count - 1] += 1;
  }
  return fault::active("error") && late ? MPI_ERR_OTHER : code;
}

int MPI_Finalize() {
  if (fault::active("crash-in-finalize")) std::raise(SIGSEGV);
  return PMPI_Finalize();
}

extern "C" {
// As where the job may not leave its own cores.
int sched_setaffinity(pid_t process, std::size_t size, const cpu_set_t* cores) noexcept {
  if (int up = 0;
      fault::active("cores-refused") && PMPI_Initialized(&up) == MPI_SUCCESS && up != 0) {
    errno = EINVAL;
    return -1;
  }
  return static_cast<int>(syscall(SYS_sched_setaffinity, process, size, cores));
}

[[gnu::weak]] int PMPIX_Comm_agree(MPI_Comm comm, int* flag);

int MPIX_Comm_agree(MPI_Comm comm, int* flag) {
  const int code = PMPIX_Comm_agree(comm, flag);
  if (fault::active("wrong-flag")) *flag = 0;
  return code;
}
}
