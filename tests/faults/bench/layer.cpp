#include <chrono>
#include <cstdlib>

#include "tests/faults/fault.hpp"

// "slow" makes each MPI_Allreduce take COMMTEST_SLOWDOWN percent longer than it did.
// "slow-last-rank" holds only that rank back, by a millisecond. The others give wrong results.
namespace {

using Clock = std::chrono::steady_clock;

// Well after the warm-up, and inside the first batch, whatever the size.
constexpr int kLateCall = 30;

void wait_until(Clock::time_point end) {
  while (Clock::now() < end) {
  }
}

double slowdown() {
  const char* const percent = std::getenv("COMMTEST_SLOWDOWN");
  return fault::active("slow") && percent != nullptr ? std::strtod(percent, nullptr) / 100 : 0;
}

int slowed_allreduce(double share, const void* send, void* receive, int count, MPI_Datatype type,
                     MPI_Op op, MPI_Comm comm) {
  const auto start = Clock::now();
  const int code = PMPI_Allreduce(send, receive, count, type, op, comm);
  const auto end = Clock::now();
  // Timing the call costs three readings of the clock, which count towards the delay.
  const auto now = Clock::now();
  const auto delay = std::chrono::duration_cast<Clock::duration>((end - start) * share);
  const auto until = end + delay - 3 * (now - end);
  if (now < until) wait_until(until);
  return code;
}

}  // namespace

int MPI_Allreduce(const void* send, void* receive, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  static const double share = slowdown();
  if (share > 0) return slowed_allreduce(share, send, receive, count, type, op, comm);

  static int calls = 0;
  const bool late = ++calls >= kLateCall;
  if (fault::active("stale") && late) return MPI_SUCCESS;
  const int code = PMPI_Allreduce(send, receive, count, type, op, comm);
  if (!fault::on_last_rank()) return code;
  if (fault::active("slow-last-rank")) wait_until(Clock::now() + std::chrono::milliseconds(1));
  if (fault::active("wrong-once") && calls == kLateCall && type == MPI_FLOAT) {
    static_cast<float*>(receive)[count - 1] += 1;
  }
  return fault::active("error") && late ? MPI_ERR_OTHER : code;
}

extern "C" {
[[gnu::weak]] int PMPIX_Comm_agree(MPI_Comm comm, int* flag);

int MPIX_Comm_agree(MPI_Comm comm, int* flag) {
  const int code = PMPIX_Comm_agree(comm, flag);
  if (fault::active("wrong-flag")) *flag = 0;
  return code;
}
}
