#include "core/tracking/launches.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/stats/summary.hpp"
#include "core/tracking/recording.hpp"

namespace commtest::tracking {
namespace {

using report::Benchmark;
using Repeats = std::vector<Benchmark>;

constexpr std::size_t kFewestForInterval = 6;

template <class Member>
std::vector<double> values_of(const Repeats& launches, Member member) {
  std::vector<double> values;
  for (const Benchmark& launch : launches) {
    if (const std::optional<double> value = launch.*member) values.push_back(*value);
  }
  return values;
}

std::optional<double> summary(const std::vector<double>& values, double (*of)(stats::Values)) {
  return values.empty() ? std::nullopt : std::optional(rounded(of(values), 100));
}

// Too few launches for an interval of their own get one that holds each launch's.
stats::Interval interval_of(const Repeats& launches) {
  stats::Interval interval = stats::median_interval(values_of(launches, &Benchmark::median_ns));
  if (launches.size() >= kFewestForInterval) return interval;
  for (const Benchmark& launch : launches) {
    interval.low = std::min(interval.low, launch.low_ns.value_or(interval.low));
    interval.high = std::max(interval.high, launch.high_ns.value_or(interval.high));
  }
  return interval;
}

// For rates that were those of another median.
void scale_rates(Benchmark& benchmark, double other_median_ns) {
  for (const auto rate : {&Benchmark::bytes_per_second, &Benchmark::bus_bytes_per_second}) {
    if (benchmark.*rate)
      benchmark.*rate = std::round(*(benchmark.*rate) * other_median_ns / benchmark.median_ns);
  }
}

// The rank that was slowest most often.
std::optional<report::SlowestRank> slowest_of(const Repeats& launches) {
  std::map<int, std::vector<double>> times;
  std::optional<report::SlowestRank> slowest;
  for (const Benchmark& launch : launches) {
    if (!launch.slowest) continue;
    std::vector<double>& own = times[launch.slowest->rank];
    own.push_back(launch.slowest->median_ns);
    if (!slowest || own.size() > times[slowest->rank].size()) slowest = launch.slowest;
  }
  if (slowest) slowest->median_ns = rounded(stats::median(times[slowest->rank]), 100);
  return slowest;
}

}  // namespace

Benchmark merge_launches(const Repeats& launches) {
  Benchmark all = launches.front();
  if (launches.size() == 1) return all;

  all.median_ns = *summary(values_of(launches, &Benchmark::median_ns), stats::median);
  const stats::Interval interval = interval_of(launches);
  all.low_ns = interval.low;
  all.high_ns = interval.high;
  for (const auto member : {&Benchmark::p95_ns, &Benchmark::p99_ns, &Benchmark::control_ns}) {
    all.*member = summary(values_of(launches, member), stats::median);
  }
  all.mean_ns = summary(values_of(launches, &Benchmark::mean_ns), stats::mean);
  scale_rates(all, launches.front().median_ns);
  all.slowest = slowest_of(launches);
  all.calls = 0;
  for (const Benchmark& launch : launches) {
    all.calls += launch.calls;
    all.oversubscribed = all.oversubscribed || launch.oversubscribed;
    if (launch.stopped_by == "time") all.stopped_by = launch.stopped_by;
    all.launches.push_back(static_cast<const report::Timing&>(launch));
  }
  return all;
}

Benchmark merge_runs(const Benchmark& first, const Benchmark& second) {
  Repeats launches;
  for (const Benchmark* run : {&first, &second}) {
    if (run->launches.empty()) launches.push_back(*run);
    for (const report::Timing& timing : run->launches) {
      Benchmark& launch = launches.emplace_back(*run);
      launch.launches.clear();
      static_cast<report::Timing&>(launch) = timing;
      scale_rates(launch, run->median_ns);
    }
  }
  return merge_launches(launches);
}

}  // namespace commtest::tracking
