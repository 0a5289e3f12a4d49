#include <fmt/format.h>
#include <mpi.h>

#include <cstdint>
#include <numeric>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "core/support/clock.hpp"
#include "core/support/machine.hpp"
#include "suites/accept/probes.hpp"

namespace commtest::suites::accept {
namespace {

using commtest::accept::kDelay;
using commtest::accept::kRate;
using commtest::accept::Measurement;
using commtest::accept::quantile;
using Numbers = std::vector<std::uint32_t>;

constexpr int kReduceCount = 2 << 20;
constexpr int kReduceRuns = 16;
constexpr int kMostTurns = 8;
constexpr int kAllreduceCount = 16 << 10;
constexpr int kFewestAllreduces = 5;
constexpr int kMostAllreduces = 200;
constexpr double kAllreduceSeconds = 0.05;

Numbers counting(int count) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), 1);
  return numbers;
}

// Every sum here is of `terms` equal vectors.
void verify(const harness::Context& t, std::string_view call, const Numbers& sum,
            const Numbers& term, std::uint32_t terms, Measurement& result) {
  for (std::size_t i = 0; i < sum.size() && result.corruption.empty(); ++i) {
    if (sum[i] == term[i] * terms) continue;
    result.corruption =
        fmt::format("element {} of {} with MPI_SUM on rank {}: expected {}, observed {}", i, call,
                    t.rank(), term[i] * terms, sum[i]);
  }
}

// The buffers are new, so that they lie in the memory next to this CPU.
double time_local_reduction(harness::Context& t, Measurement& result) {
  const Numbers in = counting(kReduceCount);
  Numbers sum = in;
  std::vector<double> rates;
  for (int run = 0; run < kReduceRuns; ++run) {
    const double start = monotonic_seconds();
    SETUP_MPI(t, MPI_Reduce_local(in.data(), sum.data(), kReduceCount, MPI_UINT32_T, MPI_SUM));
    rates.push_back(kReduceCount * sizeof(std::uint32_t) / (monotonic_seconds() - start) / 1e6);
  }
  verify(t, "MPI_Reduce_local", sum, in, kReduceRuns + 1, result);
  return quantile(kRate, rates, 0.7);
}

// The ranks share out the CPUs, in several turns if they are fewer, so that every socket is tried.
void time_cpus(harness::Context& t, MPI_Comm host, const machine::CpuBinding& binding,
               Measurement& result) {
  const std::vector<int>& cpus = binding.cpus();
  const int ranks = mpi::size_of(host);
  const int turns = std::min<int>(kMostTurns, (std::ssize(cpus) + ranks - 1) / ranks);
  for (int turn = 0; turn < turns; ++turn) {
    const int cpu = cpus[(mpi::rank_in(host) * turns + turn) * cpus.size() / (turns * ranks)];
    binding.bind_to(cpu);
    const double rate = time_local_reduction(t, result);
    if (turn > 0 && rate >= result.figures[kRate]) continue;
    result.figures[kRate] = rate;
    result.where = fmt::format("on CPU {} of socket {}", cpu, machine::socket_of(cpu));
  }
}

void time_allreduce(harness::Context& t, MPI_Comm host, Measurement& result) {
  const Numbers in = counting(kAllreduceCount);
  const double deadline = monotonic_seconds() + kAllreduceSeconds;
  std::vector<double> microseconds;
  for (int run = 1, more = 1; more != 0; ++run) {
    Numbers sum(kAllreduceCount);
    more = run < kFewestAllreduces || (run < kMostAllreduces && monotonic_seconds() < deadline) ? 1
                                                                                                : 0;
    PMPI_Allreduce(MPI_IN_PLACE, &more, 1, MPI_INT, MPI_LAND, host);  // lines the ranks up, too
    const double start = monotonic_seconds();
    SETUP_MPI(t,
              MPI_Allreduce(in.data(), sum.data(), kAllreduceCount, MPI_UINT32_T, MPI_SUM, host));
    microseconds.push_back((monotonic_seconds() - start) * 1e6);
    verify(t, "MPI_Allreduce", sum, in, mpi::size_of(host), result);
  }
  if (mpi::size_of(host) > 1) result.figures[kDelay] = quantile(kDelay, microseconds, 0.7);
}

}  // namespace

mpi::Comm communicator_of(harness::Context& t, const std::vector<int>& ranks) {
  mpi::Group world;
  mpi::Group members;
  mpi::Comm comm;
  SETUP_MPI(t, MPI_Comm_group(MPI_COMM_WORLD, world.address()));
  SETUP_MPI(t,
            MPI_Group_incl(world, static_cast<int>(ranks.size()), ranks.data(), members.address()));
  SETUP_MPI(t, MPI_Comm_create_group(MPI_COMM_WORLD, members, 0, comm.address()));
  return comm;
}

Measurement probe_host(harness::Context& t, const std::vector<int>& ranks) {
  const mpi::Comm host = communicator_of(t, ranks);
  Measurement result;
  const machine::CpuBinding binding;
  time_cpus(t, host, binding, result);
  time_allreduce(t, host, result);
  return result;
}

}  // namespace commtest::suites::accept
