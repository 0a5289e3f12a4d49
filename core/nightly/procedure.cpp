#include "core/nightly/procedure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/nightly/speed.hpp"
#include "core/support/text.hpp"
#include "core/tracking/compare.hpp"
#include "core/tracking/launches.hpp"

namespace commtest::nightly {
namespace {

using report::Report;
using report::Severity;
using tracking::Change;

constexpr int kMostStages = 3;
// What is to be accepted runs more than once, which shows answers that are garbage.
constexpr int kRoundsToAccept = 2;
constexpr const char* kAccepted = "accepted";

template <class T>
void append(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

bool has_failed(const Report& report) { return verdict(report) == report::Verdict::bad; }

class Procedure {
 public:
  Procedure(const Plan& plan, History& history, Runner& runner, Outcome& outcome)
      : plan_(plan),
        history_(history),
        runner_(runner),
        outcome_(outcome),
        result_(outcome.report),
        facts_(outcome.facts),
        accepted_(history.accepted_failures()),
        speed_(history, plan.threshold) {}

  void run() {
    run_cases(plan_.accepts ? kRoundsToAccept : 1);
    if (plan_.accepts) accept_failures();
    time_again();
    result_ = merged();
    if (!runner_.sides().is_null()) time_beside_base();
    if (runner_.is_interrupted()) result_.run.complete = false;
    outcome_.note_cases();
    facts_.ran_suites = !suites_.cases.empty();
    facts_.is_whole =
        !runner_.is_interrupted() && std::ranges::count(result_.cases, report::Status::not_run,
                                                        &report::CaseResult::status) == 0;
    hold_against_history();
  }

 private:
  void run_cases(int rounds) {
    suites_ = runner_.run_suites(accepted_, rounds);
    timings_ = runner_.is_interrupted() ? Report() : runner_.time(accepted_);
  }

  // The cases run anew, so that the night's verdict is that of any later one.
  void accept_failures() {
    Report failures = new_failures_in(merged());
    if (failures.cases.empty() || runner_.is_interrupted()) return;
    accepted_.run.ranks = failures.run.ranks;
    append(accepted_.cases, failures.cases);
    run_cases(1);
    if (runner_.is_interrupted()) return;
    for (const report::CaseResult& result : failures.cases)
      facts_.accepted_cases.push_back(result.id);
    outcome_.accepted = std::move(failures);
  }

  // Times that are to be accepted start a baseline, and so take every stage too.
  void time_again() {
    speed_.add_stage(timings_);
    const auto is_open = [&] {
      return speed_.wants_more() || (plan_.accepts && !speed_.with(Change::regression).empty());
    };
    for (int stages = 1; stages < kMostStages && !has_failed(timings_) && is_open(); ++stages) {
      const Report earlier = std::exchange(timings_, runner_.time(accepted_));
      const Names cleared = speed_.add_stage(timings_);
      for (report::Benchmark& benchmark : timings_.benchmarks) {
        const auto same =
            std::ranges::find(earlier.benchmarks, benchmark.name, &report::Benchmark::name);
        if (same != earlier.benchmarks.end() && !has_name(cleared, benchmark.name))
          benchmark = tracking::merge_runs(*same, benchmark);
      }
    }
  }

  Report merged() const {
    Report whole = suites_.cases.empty() ? timings_ : suites_;
    whole.run.started = result_.run.started;
    whole.run.complete = suites_.run.complete && timings_.run.complete;
    if (!suites_.cases.empty()) {
      append(whole.cases, timings_.cases);
      whole.benchmarks = timings_.benchmarks;
      for (report::Benchmark& benchmark : whole.benchmarks)
        benchmark.extra[tracking::kRanksOfBenchmark] = timings_.run.ranks;
      for (const report::Finding& finding : timings_.findings) {
        if (std::ranges::count(whole.findings, finding.message, &report::Finding::message) == 0)
          whole.findings.push_back(finding);
      }
    }
    append(whole.findings, result_.findings);
    return whole;
  }

  void time_beside_base() {
    if (runner_.is_interrupted() || result_.benchmarks.empty()) return;
    std::map<std::string, double> ratios = history_.usual_ratios();
    Names wanted;
    for (const report::Benchmark& benchmark : result_.benchmarks) {
      wanted.push_back(benchmark.name);
      ratios.try_emplace(benchmark.name, 1);
    }
    std::vector<tracking::Pairs> all = runner_.time_in_turns(wanted, ratios, result_.findings);
    Json& ab = result_.extra["ab"] = runner_.sides();
    Report judged;
    const auto judge = [&] {
      judged = {};
      ab["benchmarks"] = judge_pairs(all, ab.at("threshold"), judged);
    };
    judge();
    if (has_failed(judged) && !runner_.is_interrupted()) {
      Names suspects = in_ab(Change::regression);
      append(suspects, in_ab(Change::inconclusive));
      for (tracking::Pairs& again : runner_.time_in_turns(suspects, ratios, result_.findings))
        *std::ranges::find(all, again.name(), &tracking::Pairs::name) = std::move(again);
      judge();
    }
    beside_base_ = std::move(judged.findings);
  }

  Names in_ab(Change change) const {
    Names names;
    if (!result_.extra.contains("ab")) return names;
    for (const Json& row : result_.extra.at("ab").at("benchmarks")) {
      if (row.at("verdict").get<std::string>() == name(change)) names.push_back(row.at("name"));
    }
    return names;
  }

  void hold_against_history() {
    const Report before = history_.last_good_cases();
    const Names lost = lost_since(before);
    // A night with a failure cannot be a baseline.
    if (plan_.accepts && !has_failed(result_)) {
      accept_timings();
    } else {
      speed_.conclude(outcome_);
      append(result_.findings, beside_base_);
      for (const std::string& benchmark : in_ab(Change::regression)) {
        if (!has_name(facts_.slower, benchmark)) facts_.slower.push_back(benchmark);
      }
      if (!lost.empty() && facts_.is_whole) {
        result_.findings.push_back(report::inconclusive(
            {}, "These ran on the last good night, and are unsupported now: " + some_names(lost)));
      }
    }
    if (plan_.accepts) tell_accepted(lost);
    tell_changes(before);
  }

  Names lost_since(const Report& before) const {
    std::set<std::string> tested;
    for (const report::CaseResult& result : before.cases) {
      if (report::was_tested(result.status)) tested.insert(result.id);
    }
    Names lost;
    for (const report::CaseResult& result : result_.cases) {
      if (result.status == report::Status::unsupported && tested.contains(result.id))
        lost.push_back(result.id);
    }
    return lost;
  }

  void accept_timings() {
    speed_.accept(outcome_);
    const std::map<std::string, double> ratios = ratios_in(result_);
    for (const Change change : {Change::regression, Change::inconclusive}) {
      for (const std::string& benchmark : in_ab(change))
        facts_.accepted_ratios[benchmark] = ratios.at(benchmark);
    }
    for (const char* section : {"comparison", "ab"}) {
      if (!result_.extra.contains(section)) continue;
      for (Json& row : result_.extra[section]["benchmarks"]) {
        const std::string verdict = row.at("verdict");
        if (verdict == name(Change::regression) || verdict == name(Change::inconclusive))
          row["verdict"] = kAccepted;
      }
    }
  }

  void tell_accepted(const Names& lost) {
    Names ratios;
    for (const auto& [benchmark, ratio] : facts_.accepted_ratios)
      ratios.push_back(fmt::format("{} at {:.3f}", benchmark, ratio));
    Names lines;
    for (const auto& [what, names] :
         {std::pair("the failures of", facts_.accepted_cases),
          std::pair("the times of", facts_.accepted_benchmarks),
          std::pair("the ratios to the base library of", ratios),
          std::pair("the loss of", has_failed(result_) ? Names() : lost)}) {
      if (!names.empty()) lines.push_back(fmt::format("{} {}", what, some_names(names)));
    }
    tracking::add_list(result_, Severity::warning, kAccepted,
                       "From now on, these are expected:", lines);
    if (lines.empty() || has_failed(result_)) {
      result_.findings.push_back(
          {Severity::warning,
           "not-accepted",
           {},
           has_failed(result_) ? "No timing was accepted, since the night is red all the same."
                               : "There was nothing to accept."});
    }
  }

  void tell_changes(const Report& before) {
    const Night* const good = history_.last_good();
    if (good == nullptr || result_.run.ranks == 0) return;
    tracking::Environment then = good->recording.environment;
    if (!before.cases.empty()) then.merge(tracking::condense(before, "", {}).environment);
    for (const auto& difference :
         tracking::differences(then, tracking::condense(result_, "", {}).environment))
      facts_.changes.push_back(difference.text());
    const std::string since = "since the last good night, " + good->facts.name;
    const bool is_good = verdict(result_) == report::Verdict::good;
    tracking::add_list(result_, is_good ? Severity::info : Severity::warning, "environment",
                       fmt::format("Changed {}:", since), facts_.changes);
    if (facts_.changes.empty() && !is_good) {
      result_.findings.push_back({Severity::warning,
                                  "environment",
                                  {},
                                  fmt::format("Nothing that reports record changed {}.", since)});
    }
  }

  const Plan& plan_;
  History& history_;
  Runner& runner_;
  Outcome& outcome_;
  Report& result_;
  Facts& facts_;
  Report accepted_;
  SpeedCheck speed_;
  Report suites_;
  Report timings_;  // of the last stage, with the launches of all
  std::vector<report::Finding> beside_base_;
};

}  // namespace

void run_night(const Plan& plan, History& history, Runner& runner, Outcome& outcome) {
  Procedure(plan, history, runner, outcome).run();
}

}  // namespace commtest::nightly
