#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <deque>
#include <random>

#include "core/known/baseline.hpp"
#include "core/nightly/speed.hpp"
#include "core/nightly/tracker.hpp"
#include "core/tracking/launches.hpp"

namespace commtest::nightly {

// One benchmark and one case on a made-up machine, whose launches vary by 2%.
class Simulation : public testing::Test, public Runner {
 public:
  void use_seed(std::uint64_t seed) override { seeds.push_back(seed); }

  report::Report run_suites(const report::Report& accepted, int /*rounds*/) override {
    report::Report result = frame();
    report::CaseResult& test = result.cases.emplace_back(report::CaseResult{"op.a", "op", status});
    if (wrong_answer.empty()) return result;
    harness::Problem& problem = test.problems.emplace_back();
    problem.status = test.status = report::Status::fail;
    problem.symptom = "is wrong";
    problem.observed = wrong_answer;
    known::Baseline baseline;
    baseline.add(accepted);
    if (const known::Issues issues = baseline.issues();
        !issues.empty() && issues.front().expected.covers(test.id, problem)) {
      problem.known_issue = report::kBaselineIssue;
      test.raw_status = std::exchange(test.status, report::Status::known);
      test.known = {issues.front().defect};
    }
    return result;
  }

  report::Report time(const report::Report& /*accepted*/) override {
    ++stages;
    double factor = library * network;
    if (!bursts.empty()) factor *= bursts.front(), bursts.pop_front();
    std::vector<report::Benchmark> launches(10);
    for (report::Benchmark& launch : launches) {
      const double state = machine * noisy(0.05);
      const bool is_hit = &launch - launches.data() < launches_in_hidden_state;
      launch = timed(factor * state * noisy(spread) * (is_hit ? 1.25 : 1));
      launch.control_ns = 500 * state;
    }
    report::Report result = frame();
    result.benchmarks = {tracking::merge_launches(launches)};
    return result;
  }

  std::vector<tracking::Pairs> time_in_turns(const Names& benchmarks,
                                             const std::map<std::string, double>& accepted_ratios,
                                             std::vector<report::Finding>& /*findings*/) override {
    ++paired_runs;
    tracking::Pairs pairs;
    for (int pair = 0; pair < 10; ++pair) {
      pairs.base.push_back(timed(1));
      pairs.latest.push_back(timed(library));
      pairs.shifts.push_back(std::log(library * noisy(0.005)));
    }
    if (accepted_ratios.contains(benchmarks.front()))
      pairs.accepted_ratio = accepted_ratios.at(benchmarks.front());
    return {pairs};
  }

  Json sides() const override {
    return has_base ? Json{{"threshold", tracking::kUsualPairedThreshold}} : Json();
  }
  bool is_interrupted() const override { return interrupted; }

 protected:
  void SetUp() override { std::filesystem::remove_all(path); }
  void TearDown() override { std::filesystem::remove_all(path); }

  // Returns its exit status.
  int night(bool accepts = false) {
    stages = paired_runs = 0;
    Folder folder(path);
    folder.lock();
    const Pages pages = {
        [](const report::Report&) { return std::string(); },
        [](const report::Report&, const History&, const Folder&) { return std::string(); }};
    last = track(folder, {.flags = flags, .ranks = ranks, .seed = random_()},
                 {kDefaultThreshold, accepts}, *this, pages, frame());
    return static_cast<int>(verdict(last));
  }

  std::vector<int> nights(int count) {
    std::vector<int> codes(count);
    for (int& code : codes) code = night();
    return codes;
  }

  // The message of tonight's first finding of that kind; empty if it has none.
  std::string said(std::string_view kind) const {
    const auto found = std::ranges::find(last.findings, kind, &report::Finding::kind);
    return found == last.findings.end() ? "" : found->message;
  }
  std::string cause() const {
    return std::ranges::find(last.findings, "regression", &report::Finding::kind)
        ->extra.at("cause");
  }

  const std::filesystem::path path =
      testing::TempDir() + "commtest-nights-" + std::to_string(getpid());
  Flags flags;
  int ranks = 2;
  std::vector<std::string> hosts = {"a"};
  std::string kernel = "6.1";
  double library = 1;
  double network = 1;  // slows the base library too, and not the control
  double machine = 1;
  double spread = 0.02;
  int launches_in_hidden_state = 0;  // of ten; it slows them by 25%, and not the control
  std::deque<double> bursts;         // each slows one stage
  report::Status status = report::Status::pass;
  std::string wrong_answer;
  bool has_base = false;
  bool interrupted = false;

  report::Report last;
  std::vector<std::uint64_t> seeds;
  int stages = 0;
  int paired_runs = 0;

 private:
  report::Report frame() const {
    return {{.started = "2027-01-02T03:00:00Z",
             .ranks = ranks,
             .hosts = hosts,
             .complete = !interrupted,
             .environment = {{"kernel", kernel}}}};
  }
  static report::Benchmark timed(double factor) { return {{1000 * factor}, "allreduce"}; }
  double noisy(double deviation) {
    return std::exp(std::normal_distribution(0.0, deviation)(random_));
  }

  std::mt19937 random_{1};
};

}  // namespace commtest::nightly
