#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/launch/plan.hpp"
#include "core/tracking/paired.hpp"

namespace commtest::ab {

enum Side : std::size_t { kBase, kNew };

template <class T>
using Both = std::array<T, 2>;  // by Side

// What came of timing two variants in turns.
struct PairedResult {
  std::vector<tracking::Pairs> benchmarks;  // those that neither side ever failed
  // By id. One that fails on a side is left out of later pairs, and may be missing on the other.
  Both<std::map<std::string, report::CaseResult>> cases;
  Both<std::string> late_failure;  // how a job first failed after its timings, if one did
};

// What timing in turns needs of whoever starts its jobs.
class Runner {
 public:
  virtual ~Runner() = default;

  virtual void run(const launch::Plan& plan, const launch::Work& work,
                   launch::Observer& observer) = 0;
  virtual bool is_interrupted() const = 0;

  // The suite options of a job that takes turns with the other one of this name.
  virtual std::map<std::string, std::string> options_for_turns(const std::string& pair_name,
                                                               bool goes_first) const = 0;

  // For a line of progress.
  virtual void stage_starting(int pairs) = 0;
  virtual void pair_finished(const std::string& title) = 0;
};

struct PairedPlan {
  Both<harness::Variant> sides;
  harness::Cases cases;
  std::vector<std::string> benchmarks;  // those wanted of what the cases time, in this order
  harness::Settings settings;
  int pairs = tracking::kUsualPairs;
  // With one, the benchmarks that those pairs cannot hold against it get a second stage.
  std::optional<double> threshold;
  std::map<std::string, double> accepted_ratios;  // by benchmark
};

// The sides go first in turns. The report gets what the jobs say that they ran on.
PairedResult run_pairs(const PairedPlan& plan, Runner& runner, report::Report& report);

}  // namespace commtest::ab
