// Does the harness measure what a bare timing loop does? Both take turns in one job:
//   ./dev build bare_loop && ./dev exec mpirun -n 2 --bind-to core bare_loop
// Exits 1 if at some size they differ by more than both 2% and 10 ns.

#include <fmt/format.h>
#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "core/harness/context.hpp"
#include "core/harness/suite_options.hpp"
#include "core/mpi/comms.hpp"
#include "core/stats/summary.hpp"
#include "suites/bench/options.hpp"
#include "suites/bench/stopwatch.hpp"
#include "suites/bench/suite.hpp"
#include "suites/bench/timing_group.hpp"
#include "suites/kit/buffer.hpp"

namespace {

using namespace commtest;
namespace bench = suites::bench;

constexpr int kTurns = 400;
constexpr double kSecondsPerTurn = 0.005;

struct Catcher : harness::Uplink {
  void entering(const char*, harness::TrialStep, int) override {}
  void entering_trial(const harness::TrialKey&, const harness::TrialPlace&) override {}
  void leaving_trial() override {}
  void announce_trial() override {}
  void found(const harness::Problem& problem) override { fmt::print("{}\n", problem.text()); }
  void publish(const Json& data) override { median_ns = data.at("median_ns"); }
  void die(const harness::Outcome&, std::int64_t) override {}
  void renew_deadline() override {}
  void give_up(const harness::Problem& problem) override { found(problem); }

  double median_ns = NAN;
};

double harness_median(std::uint64_t bytes) {
  harness::Settings settings;
  set_options(settings,
              bench::Options{.sizes = {bytes}, .sampling = {.max_seconds = kSecondsPerTurn}});
  Catcher catcher;
  const harness::TrialPlan plan;
  const harness::Progress progress;
  harness::Context t(mpi::rank_in(MPI_COMM_WORLD), mpi::size_of(MPI_COMM_WORLD), settings, catcher,
                     "", plan, progress);
  bench::cases(settings).front().run(t);
  return catcher.median_ns;
}

double bare_median(std::uint64_t bytes, int calls) {
  const int count = static_cast<int>(bytes / sizeof(float));
  kit::Arena send_memory;
  kit::Arena receive_memory;
  std::byte* const send = send_memory.reserve(bytes, kit::Arena::kPage);
  std::byte* const receive = receive_memory.reserve(bytes, kit::Arena::kPage);
  std::fill_n(reinterpret_cast<float*>(send), count, 3.0F);
  std::vector<double> times(calls);
  for (int i = -calls / 10; i < calls; ++i) {
    MPI_Barrier(MPI_COMM_WORLD);
    const bench::Stopwatch watch;
    MPI_Allreduce(send, receive, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    times[std::max(i, 0)] = watch.nanoseconds();
  }
  MPI_Allreduce(MPI_IN_PLACE, times.data(), calls, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return stats::median(times);
}

// Collective. Only rank 0 has the harness's medians, so only it can find fault.
bool agrees(std::uint64_t bytes, int calls) {
  std::vector<double> bare;
  std::vector<double> ratios;
  const bench::TimingGroup world(MPI_COMM_WORLD);
  std::mt19937 coin(kTurns);
  for (int turn = 0; turn < kTurns; ++turn) {
    // Otherwise each side would keep meeting the queues in the state that the other leaves.
    if (coin() % 2 == 0) world.shift_queues();
    bare.push_back(bare_median(bytes, calls));
    if (coin() % 2 == 0) world.shift_queues();
    ratios.push_back(harness_median(bytes) / bare.back());
  }
  if (mpi::rank_in(MPI_COMM_WORLD) != 0) return true;
  const double excess = stats::median(ratios) - 1;
  const double excess_ns = excess * stats::median(bare);
  fmt::print("{:>8} B: bare {:.0f} ns, harness {:+.1f}% ({:+.0f} ns)\n", bytes, stats::median(bare),
             100 * excess, excess_ns);
  return std::abs(excess) <= 0.02 || std::abs(excess_ns) <= 10;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const bool results[] = {agrees(8, 4000), agrees(4096, 2000), agrees(1 << 20, 40)};
  MPI_Finalize();
  return std::ranges::count(results, false) == 0 ? 0 : 1;
}
