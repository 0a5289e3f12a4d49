#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/nightly/history.hpp"
#include "core/tracking/paired.hpp"

namespace commtest::nightly {

// What a night needs of whoever starts its jobs. The failures of `accepted` count as known.
class Runner {
 public:
  virtual ~Runner() = default;

  // Every night of a series draws the same trials, so that their problems can be compared.
  virtual void use_seed(std::uint64_t seed) = 0;

  // An empty report if there are no suites.
  virtual report::Report run_suites(const report::Report& accepted, int rounds) = 0;
  // One stage of launches of every benchmark.
  virtual report::Report time(const report::Report& accepted) = 0;
  // Beside the base library. What goes wrong is added to `findings`.
  virtual std::vector<tracking::Pairs> time_in_turns(
      const Names& benchmarks, const std::map<std::string, double>& accepted_ratios,
      std::vector<report::Finding>& findings) = 0;
  // The `ab` of a report, without its benchmarks; null if there is no base library.
  virtual Json sides() const = 0;

  virtual bool is_interrupted() const = 0;
};

struct Plan {
  double threshold = 0;
  bool accepts = false;
};

// Runs the suites and the benchmarks, and holds them against the history. `outcome` has the night's
// start, and whatever is known beforehand.
void run_night(const Plan& plan, History& history, Runner& runner, Outcome& outcome);

}  // namespace commtest::nightly
