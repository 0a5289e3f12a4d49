#include "core/nightly/tracker.hpp"

#include <fmt/format.h>

#include "core/nightly/takeover.hpp"
#include "core/support/clock.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"
#include "core/tracking/compare.hpp"

namespace commtest::nightly {
namespace {

using Findings = std::vector<report::Finding>;

std::string series_text(const Series& series) {
  return fmt::format("{} ({})", series.name(), flags_text(series.in_force()));
}

Series enter_series(Folder& folder, Series wanted, const Plan& plan, Pages pages,
                    Findings& findings) {
  const std::optional<Series> old = folder.with(wanted.flags, wanted.ranks);
  wanted.number = old ? old->number : folder.unused_number();
  if (old) wanted.seed = old->seed;
  if (folder.series().empty()) {
    if (const ScriptFolder script(folder.path()); !script.empty()) {
      if (!wanted.flags.contains("--seed")) wanted.seed = script.seed().value_or(wanted.seed);
      std::ranges::move(script.convert(folder.path() / wanted.name(), wanted.number, plan.threshold,
                                       pages.of_night),
                        std::back_inserter(findings));
    }
  } else if (const Series& last = folder.series().back(); last.number != wanted.number) {
    const std::string why =
        last.flags == wanted.flags
            ? fmt::format("There are {}, not {}", counted(wanted.ranks, "rank"), last.ranks)
            : "The flags are not those of the last night";
    findings.push_back(
        {report::Severity::warning,
         old ? "other-series" : "new-series",
         {},
         fmt::format("{}, so tonight {} {}.\nThe last night was of {}.", why,
                     old ? "goes on with" : "starts", series_text(wanted), series_text(last))});
  }
  folder.record(wanted);
  return wanted;
}

void tell_place(const Folder& folder, const History& history, Outcome& outcome) {
  report::Report& result = outcome.report;
  tracking::add_list(result, report::Severity::warning, "damaged-night",
                     "These were left out, and are still in place:", history.damage());
  if (!history.nights().empty() && !history.nights().back().facts.is_whole) {
    result.findings.push_back(
        {report::Severity::warning,
         "cut-off-night",
         {},
         fmt::format("The night before, {}, did not finish.", history.nights().back().facts.name)});
  }
  if (history.good_nights() == 0) {
    const bool is_new_folder = history.nights().empty() && folder.series().size() == 1;
    result.findings.push_back(
        {report::Severity::warning,
         "first-night",
         {},
         fmt::format("Tonight was compared with no earlier night: {} has {}.{}",
                     history.path().string(), history.nights().empty() ? "none" : "no good one",
                     is_new_folder ? "\nIf there was one, the folder has not been kept, and no "
                                     "regression can ever show."
                                   : "")});
  }
  const bool may_accept = outcome.facts.is_whole && verdict(result) != report::Verdict::good &&
                          (!outcome.facts.new_failures.empty() ||
                           result.extra.contains("comparison") || !outcome.facts.slower.empty());
  result.findings.push_back(
      {report::Severity::info,
       report::kNight,
       {},
       fmt::format("{} of {}, against {}. See {}{}", outcome.facts.name,
                   series_text(folder.series().back()),
                   counted(history.good_nights(), "good night"), folder.page().string(),
                   may_accept ? "\nIf this is to be expected from now on: " +
                                    shell_line({"commtest", "track", folder.path(), "--accept"})
                              : "")});
}

void add_error(report::Report& report, const char* kind, const std::exception& error) {
  report.findings.push_back({report::Severity::error, kind, {}, error.what()});
}

}  // namespace

report::Report track(Folder& folder, const Series& wanted, const Plan& plan, Runner& runner,
                     Pages pages, report::Report started) {
  const double start = monotonic_seconds();
  Outcome outcome{std::move(started)};
  const Series series = enter_series(folder, wanted, plan, pages, outcome.report.findings);
  runner.use_seed(series.seed);
  History history(folder.path() / series.name());
  outcome.facts = {series.number, night_name(history.next_number(), outcome.report.run.started),
                   history.good_nights()};
  begin_night(history.path(), outcome.facts, outcome.report.run);
  try {
    run_night(plan, history, runner, outcome);
  } catch (const std::exception& error) {
    outcome.report.run.complete = outcome.facts.is_whole = false;
    add_error(outcome.report, report::kJobFailure, error);
  }
  tell_place(folder, history, outcome);
  outcome.report.run.seconds = monotonic_seconds() - start;
  report::Report tonight = outcome.with_facts();
  try {
    history.add(store_night(history.path(), std::move(outcome), pages.of_night(tonight)));
    write_file(folder.page(), pages.of_folder(tonight, history, folder));
  } catch (const std::system_error& error) {
    add_error(tonight, "not-stored", error);
  }
  return tonight;
}

}  // namespace commtest::nightly
