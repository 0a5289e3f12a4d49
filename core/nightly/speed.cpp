#include "core/nightly/speed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/nightly/cause.hpp"
#include "core/nightly/folder.hpp"
#include "core/support/text.hpp"
#include "core/tracking/compare.hpp"

namespace commtest::nightly {

using tracking::Change;

SpeedCheck::SpeedCheck(const History& history, double threshold)
    : history_(history),
      criteria_{.threshold = threshold, .resolution = 2 * threshold, .only_slowdowns = true} {}

void SpeedCheck::judge(Entry& entry, const tracking::Launches& launches,
                       std::size_t benchmarks) const {
  entry.judgement = tracking::judge(entry.usual->recent, launches, criteria_, benchmarks);
  entry.is_drift = false;
  if (entry.judgement.change != Change::regression && entry.usual->first) {
    const auto since_first = tracking::judge(*entry.usual->first, launches, criteria_, benchmarks);
    entry.is_drift = since_first.change == Change::regression;
    if (entry.is_drift) entry.judgement = since_first;
  }
  // A state that the control misses can outlast the stages of a night.
  tracking::Judgement& judgement = entry.judgement;
  entry.is_familiar =
      judgement.change == Change::regression && judgement.adjusted &&
      stats::is_familiar(entry.base().pairs(), launches.pairs(), judgement.adjusted->slope);
  if (entry.is_familiar) judgement.change = Change::inconclusive;
}

Names SpeedCheck::add_stage(const report::Report& timings) {
  const std::vector<tracking::Launches> stage = tracking::condense(timings, "", {}).benchmarks;
  Names cleared;
  for (const tracking::Launches& launches : stage) {
    auto entry = std::ranges::find(entries_, launches.name,
                                   [](const Entry& one) { return one.tonight.name; });
    if (entry == entries_.end()) {
      entry = entries_.insert(entry, {history_.usual(launches), launches});
    } else {
      entry->tonight.add(launches);
    }
    Change& change = entry->judgement.change;
    if (!entry->usual || change == Change::regression) continue;
    // The launches that raised the suspicion have no say in settling it.
    if (entry->was_suspected) judge(*entry, launches, stage.size());
    if (entry->was_suspected && change != Change::inconclusive) {
      entry->was_suspected = false;
      entry->tonight = launches;
      if (change != Change::regression) cleared.push_back(launches.name);
      continue;
    }
    judge(*entry, entry->tonight, stage.size());
    entry->was_suspected |= change == Change::regression;
    if (entry->was_suspected) change = Change::inconclusive;
  }
  cleared_.insert(cleared_.end(), cleared.begin(), cleared.end());
  return cleared;
}

bool SpeedCheck::wants_more() const {
  return with(Change::regression).empty() && std::ranges::any_of(entries_, [](const Entry& entry) {
           return entry.judgement.change == Change::inconclusive;
         });
}

Names SpeedCheck::with(Change change) const {
  Names names;
  for (const Entry& entry : entries_) {
    if (entry.usual && entry.judgement.change == change) names.push_back(entry.tonight.name);
  }
  return names;
}

std::string SpeedCheck::line_of(const Entry& entry) const {
  return fmt::format("{}: {}{}", entry.tonight.name, shift_text(entry.judgement),
                     entry.is_familiar ? ", but good nights have often been as slow"
                     : entry.is_drift  ? ", little by little since the first good nights"
                                       : "");
}

void SpeedCheck::add_rows(Outcome& outcome) const {
  Json rows = Json::array();
  for (const Entry& entry : entries_) {
    if (entry.usual) rows.push_back(comparison_row(entry.base(), entry.tonight, entry.judgement));
  }
  if (rows.empty()) return;
  const auto side = [](const std::string& started, const std::string& file) {
    return Json{{"started", started}, {"files", {file}}};
  };
  const std::string series = Series{outcome.facts.series}.name();
  Json& comparison = outcome.report.extra["comparison"] = criteria_json(criteria_);
  comparison["base"] = side(history_.nights().front().recording.started, series);
  comparison["new"] = side(outcome.report.run.started, series + "/" + outcome.facts.name);
  comparison["benchmarks"] = std::move(rows);
  // The report's findings and its `night` tell of these.
  for (const char* list : {"cases", "missing", "added", "missing_cases", "environment"})
    comparison[list] = Json::array();
}

void SpeedCheck::conclude(Outcome& outcome) const {
  using report::Severity;
  add_rows(outcome);
  report::Report& result = outcome.report;
  const std::map<std::string, double> usual_ratios = history_.usual_ratios();
  std::map<Cause, Names> slower;
  Names undecided;
  Names faster;
  Names machine;
  Names first_timed;
  for (const Entry& entry : entries_) {
    const tracking::Judgement& judgement = entry.judgement;
    const std::string& benchmark = entry.tonight.name;
    if (!entry.usual) {
      first_timed.push_back(benchmark);
      continue;
    }
    if (judgement.change == Change::regression) {
      slower[cause_of(benchmark, judgement, result, usual_ratios)].push_back(line_of(entry));
      outcome.facts.slower.push_back(benchmark);
    }
    if (judgement.change == Change::inconclusive) undecided.push_back(line_of(entry));
    if (judgement.change == Change::improvement) faster.push_back(line_of(entry));
    if (judgement.machine_is_slower()) machine.push_back(benchmark);
  }
  for (const auto& [cause, lines] : slower) {
    tracking::add_list(result, Severity::error, name(Change::regression),
                       fmt::format("Slower than on the good nights, and so again when measured "
                                   "anew.\n{}",
                                   explanation(cause)),
                       lines);
    result.findings.back().extra["cause"] = culprit(cause);
  }
  if (slower.empty()) {
    tracking::add_list(
        result, Severity::warning, report::kInconclusive,
        fmt::format("The data cannot rule out a slowdown of {:g}%. {}", 100 * criteria_.resolution,
                    machine.empty()
                        ? "Is the machine busy? More --launches may decide."
                        : "The machine itself was slower, which hides what the library does."),
        undecided);
  }
  if (!machine.empty()) {
    result.findings.push_back(
        {Severity::info,
         "machine-state",
         {},
         "The machine was slower than usual: so was the control, which bypasses MPI, beside " +
             some_names(machine)});
  }
  tracking::add_list(result, Severity::info, name(Change::improvement),
                     "Faster than on the good nights:", faster);
  tracking::add_list(result, Severity::info, "measured-again",
                     "These seemed slower, and were not when measured again:", cleared_);
  if (!first_timed.empty() && history_.last_good() != nullptr) {
    result.findings.push_back(
        {Severity::warning,
         "first-timing",
         {},
         "No good night has timed these in the same way, so they were compared with nothing: " +
             some_names(first_timed)});
  }
}

void SpeedCheck::accept(Outcome& outcome) const {
  add_rows(outcome);
  for (const Change change : {Change::regression, Change::inconclusive, Change::improvement})
    std::ranges::copy(with(change), std::back_inserter(outcome.facts.accepted_benchmarks));
}

}  // namespace commtest::nightly
