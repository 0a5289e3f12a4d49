#include "core/nightly/takeover.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/nightly/speed.hpp"
#include "core/report/json.hpp"
#include "core/support/errors.hpp"
#include "core/support/paths.hpp"
#include "core/support/text.hpp"
#include "core/tracking/compare.hpp"

namespace commtest::nightly {
namespace {

// The script held every later night against it, whatever it showed.
void accept_all_of(Outcome& outcome) {
  outcome.accepted = new_failures_in(outcome.report);
  outcome.facts.accepted_cases = outcome.facts.new_failures;
  outcome.facts.ran_suites = true;
}

void judge_timings(Outcome& outcome, const History& history, double threshold) {
  SpeedCheck speed(history, threshold);
  speed.add_stage(outcome.report);
  speed.conclude(outcome);
}

}  // namespace

ScriptFolder::ScriptFolder(const std::filesystem::path& folder) {
  std::map<std::filesystem::path, std::filesystem::path> by_time;  // which is their name
  for (const char* part : {"baseline", "history"}) {
    if (std::error_code absent; !is_directory(folder / part, absent)) continue;
    for (const std::filesystem::path file : tracking::report_files(folder / part))
      by_time[file.filename()] = file;
  }
  for (const auto& entry : by_time) timings_.push_back(entry.second);
  if (is_there(folder / kAcceptedFile) && is_there(folder / "history"))
    accepted_ = folder / kAcceptedFile;
}

std::vector<std::string> ScriptFolder::last_flags() const {
  for (const std::filesystem::path& file : std::views::reverse(timings_)) {
    try {
      const Names words = split_words(report::read_report(file).run.command);
      if (words.size() > 1 && words[1] == "bench") return {words.begin() + 2, words.end()};
    } catch (const UsageError&) {
      continue;  // convert() names it
    }
  }
  return {};
}

std::optional<std::uint64_t> ScriptFolder::seed() const {
  try {
    return accepted_.empty() ? std::nullopt : report::read_report(accepted_).run.seed;
  } catch (const UsageError&) {
    return {};  // convert() names it
  }
}

std::vector<report::Finding> ScriptFolder::convert(
    const std::filesystem::path& series, int number, double threshold,
    std::string (*render_page)(const report::Report&)) const {
  const std::filesystem::path draft = series.parent_path() / ".draft";
  std::filesystem::remove_all(draft);
  std::filesystem::create_directory(draft);
  History history(draft);
  Names left_out;
  std::vector<std::filesystem::path> files = timings_;
  if (!accepted_.empty()) files.insert(files.begin(), accepted_);
  for (const std::filesystem::path& file : files) {
    Outcome outcome;
    try {
      outcome.report = report::read_report(file);
    } catch (const UsageError& error) {
      left_out.emplace_back(error.what());
      continue;
    }
    const report::Report& old = outcome.report;
    if (old.benchmarks.empty() &&
        std::ranges::none_of(old.cases, report::was_tested, &report::CaseResult::status)) {
      left_out.push_back(file.string() + " holds no result");
      continue;
    }
    outcome.facts = {number, night_name(history.next_number(), old.run.started),
                     history.good_nights(), true};
    outcome.note_cases();
    file == accepted_ ? accept_all_of(outcome) : judge_timings(outcome, history, threshold);
    std::filesystem::create_directory(draft / outcome.facts.name);
    history.add(store_night(draft, outcome, render_page(outcome.with_facts())));
  }
  std::filesystem::rename(draft, series);

  report::Report said;
  said.findings.push_back(
      {report::Severity::warning,
       "taken-over",
       {},
       fmt::format("The series starts with {} of nightly.sh, of which {} count as good. Its own "
                   "files are no longer read.",
                   counted(std::ssize(history.nights()), "report"), history.good_nights())});
  tracking::add_list(said, report::Severity::warning, "damaged-night", "Not taken over:", left_out);
  return said.findings;
}

}  // namespace commtest::nightly
