#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/report/model.hpp"

// What `ab` makes of its timings.
namespace commtest::tracking {

constexpr int kUsualPairs = 10;
constexpr double kUsualPairedThreshold = 0.025;

// One benchmark, in the pairs of launches in which both sides timed it.
struct Pairs {
  std::vector<report::Benchmark> base;
  std::vector<report::Benchmark> latest;
  std::vector<double> shifts;  // the logarithm of new over base
  // What is expected from night to night. Only what lies well beyond it is a change.
  std::optional<double> accepted_ratio;

  const std::string& name() const { return base.front().name; }

  // Each has the times of its turns, which are dropped here.
  void add(report::Benchmark base_launch, report::Benchmark latest_launch, bool base_went_first);
};

struct SecondStage {
  std::vector<std::string> benchmarks;
  int pairs_in_all = 0;
};

// More pairs for what the first ones left undecided. None if a regression has settled the verdict.
SecondStage plan_second_stage(const std::vector<Pairs>& benchmarks, double threshold);

// Adds the findings, and returns the `benchmarks` of the report's `ab`. `threshold` is the relative
// slowdown that must be ruled out.
Json judge_pairs(const std::vector<Pairs>& benchmarks, double threshold, report::Report& result);

}  // namespace commtest::tracking
