#include "core/tracking/compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/report/benchmark_tables.hpp"
#include "core/support/errors.hpp"
#include "core/support/text.hpp"

namespace commtest::tracking {
namespace {

using report::Severity;
using report::Status;
using Lines = std::vector<std::string>;

// All reports of one side, as one.
struct Side {
  std::vector<std::string> names;  // of the benchmarks, in the order they ran
  std::map<std::string, Launches> benchmarks;
  std::map<std::string, CaseHistory> cases;
  Environment environment;  // where the reports differ, every value
};

Side merged(const Archive& archive) {
  Side side;
  std::map<std::string, std::set<std::string>> settings;
  for (const Recording& recording : archive.recordings) {
    for (const Launches& launches : recording.benchmarks) {
      const auto [entry, first] = side.benchmarks.try_emplace(launches.name, launches);
      first ? side.names.push_back(launches.name) : entry->second.add(launches);
    }
    for (const auto& [id, history] : recording.cases) side.cases[id].add(history);
    for (const auto& [key, value] : recording.environment) settings[key].insert(value);
  }
  for (const auto& [key, values] : settings) {
    side.environment[key] = fmt::format("{}", fmt::join(values, " | "));
  }
  return side;
}

// A folder may hold a night's tests on four ranks beside its benchmarks on two, so only the reports
// that have the same benchmark or case must agree.
void refuse_unlike(const Archive& base, const Archive& latest) {
  std::map<std::string, std::pair<int, std::string>> sizes;            // and the file that says so
  std::map<std::string, std::pair<std::string, std::string>> methods;  // likewise
  const auto check_ranks = [&](const std::string& name, int ranks, const std::string& path) {
    const auto& first = sizes.try_emplace(name, ranks, path).first->second;
    if (first.first == ranks) return;
    throw UsageError(fmt::format("cannot compare {}: it ran on {} in {} and on {} in {}", name,
                                 counted(first.first, "rank"), first.second, counted(ranks, "rank"),
                                 path));
  };
  const auto check_method = [&](const Launches& launches, const std::string& path) {
    if (launches.method.empty()) return;
    const auto& first = methods.try_emplace(launches.name, launches.method, path).first->second;
    if (first.first == launches.method) return;
    throw UsageError(fmt::format(R"(cannot compare {}: its method is "{}" in {} and "{}" in {})",
                                 launches.name, first.first, first.second, launches.method, path));
  };
  for (const Archive* archive : {&base, &latest}) {
    for (const Recording& recording : archive->recordings) {
      for (const Launches& launches : recording.benchmarks) {
        check_ranks(launches.name, launches.ranks, recording.path);
        check_method(launches, recording.path);
      }
      for (const auto& result : recording.cases)
        check_ranks(result.first, recording.ranks, recording.path);
    }
  }
}

double median_ns(const Launches& launches) { return std::exp(stats::median(launches.levels)); }

Json encode(const stats::Shift& shift) {
  Json json = {{"change", change_of(shift.estimate)}};
  if (shift.interval) {
    json["low"] = change_of(shift.interval->low);
    json["high"] = change_of(shift.interval->high);
  }
  return json;
}

Json encode(const Launches& launches) {
  const stats::Interval interval = stats::median_interval(launches.levels);
  return {{"median_ns", rounded(median_ns(launches), 100)},
          {"low_ns", rounded(std::exp(interval.low), 100)},
          {"high_ns", rounded(std::exp(interval.high), 100)},
          {"launches", launches.levels.size()}};
}

Json encode(const Archive& archive) {
  Json files = Json::array();
  for (const Recording& recording : archive.recordings) files.push_back(recording.path);
  return {{"started", archive.recordings.front().started}, {"files", files}};
}

std::string percent(double shift) { return report::change_text(std::expm1(shift)); }

report::Finding change_finding(const std::string& benchmark, const Judgement& judgement) {
  const bool slower = judgement.change == Change::regression;
  return {
      slower ? Severity::error : Severity::info,
      std::string(name(judgement.change)),
      {},
      fmt::format("{} got {}: {}{}", benchmark, slower ? "slower" : "faster", shift_text(judgement),
                  judgement.adjusted ? "" : "; without a control, the machine may be the cause"),
      {{"benchmark", benchmark}, {"change", change_of(judgement.deciding().estimate)}}};
}

std::string why_undecided(const Launches& base, const Launches& latest,
                          const Judgement& judgement) {
  const auto& interval = judgement.deciding().interval;
  if (!interval) {
    return fmt::format(
        "{}: {} against {} cannot show any change", base.name, base.levels.size(),
        latest.levels.size() == 1 ? "1 launch" : fmt::format("{} launches", latest.levels.size()));
  }
  return fmt::format("{}: anything from {} to {}", base.name, percent(interval->low),
                     percent(interval->high));
}

Json compare_benchmarks(const Side& base, const Side& latest, Criteria criteria,
                        report::Report& result) {
  Lines shared = base.names;
  std::erase_if(shared, [&](const std::string& name) { return !latest.benchmarks.contains(name); });
  Json entries = Json::array();
  Lines undecided;
  Lines machine;
  for (const std::string& name : shared) {
    const Launches& before = base.benchmarks.at(name);
    const Launches& after = latest.benchmarks.at(name);
    const Judgement judgement = judge(before, after, criteria, shared.size());
    entries.push_back(comparison_row(before, after, judgement));
    if (judgement.change == Change::inconclusive) {
      undecided.push_back(why_undecided(before, after, judgement));
    } else if (judgement.change != Change::unchanged) {
      result.findings.push_back(change_finding(name, judgement));
    }
    if (judgement.machine_changed) {
      machine.push_back(fmt::format("{}: {}", name, percent(judgement.control_shift)));
    }
  }
  add_list(result, Severity::warning, report::kInconclusive,
           fmt::format("The data cannot decide. Record more launches a side, as with bench "
                       "--launches 10{}.",
                       machine.empty() ? "" : ", or give a folder of runs from several times"),
           undecided);
  add_list(result, Severity::info, "machine-state",
           "The machine was in another state: the control, which bypasses MPI, moved.", machine);
  return entries;
}

// A case that is new and fails counts as newly failing, and so does one that fails in a new way.
Json compare_cases(const Side& base, const Side& latest, report::Report& result) {
  Json entries = Json::array();
  Lines milder;
  for (const auto& [id, now] : latest.cases) {
    const auto found = base.cases.find(id);
    const bool existed = found != base.cases.end();
    const CaseHistory then = existed ? found->second : CaseHistory{Status::skip};
    const Lines failures = now.failures_since(then);
    const bool lost = now.status == Status::not_run && !fails_run(then.status, false);
    const bool fails = lost || !failures.empty();
    if (!fails && (!existed || then.status == now.status)) continue;
    const std::string_view before = existed ? name(then.status) : "absent";
    entries.push_back({{"id", id}, {"before", before}, {"after", name(now.status)}});
    std::string line = fmt::format("{}: {} -> {}", id, before, name(now.status));
    if (!fails) {
      milder.push_back(line);
      continue;
    }
    if (!then.failures.empty())
      line += fmt::format(", in a new way:\n  {}", fmt::join(failures, "\n  "));
    result.findings.push_back({Severity::error, "newly-failing", {}, line, {{"case", id}}});
  }
  add_list(result, Severity::warning, "status-change", "These cases changed their status:", milder);
  return entries;
}

template <class Value>
Lines only_in(const std::map<std::string, Value>& these,
              const std::map<std::string, Value>& those) {
  Lines names;
  for (const auto& entry : these) {
    if (!those.contains(entry.first)) names.push_back(entry.first);
  }
  return names;
}

void list_missing(const Side& base, const Side& latest, Json& comparison, report::Report& result) {
  const Lines benchmarks = only_in(base.benchmarks, latest.benchmarks);
  const Lines cases = only_in(base.cases, latest.cases);
  comparison["missing"] = benchmarks;
  comparison["added"] = only_in(latest.benchmarks, base.benchmarks);
  comparison["missing_cases"] = cases;
  add_list(result, Severity::warning, "missing-benchmark", "Only the base has these:", benchmarks);
  add_list(result, Severity::warning, "missing-case", "Only the base has these:", cases);
  const bool timed = !base.benchmarks.empty() || !latest.benchmarks.empty();
  if (timed ? benchmarks.size() == base.benchmarks.size() : cases.size() == base.cases.size()) {
    result.findings.push_back(report::inconclusive(
        {}, fmt::format("The two sides have no {} in common.", timed ? "benchmark" : "case")));
  }
}

// What a run did not get to is not compared, on either side.
void list_doubtful(const Archive& base, const Archive& latest, report::Report& result) {
  Lines unfinished;
  Lines failed;
  for (const Archive* archive : {&base, &latest}) {
    for (const Recording& recording : archive->recordings) {
      if (!recording.complete) {
        unfinished.push_back(recording.path);
      } else if (recording.has_error && archive == &latest) {
        failed.push_back(recording.path);
      }
    }
  }
  add_list(result, Severity::warning, report::kInconclusive,
           "These runs did not finish:", unfinished);
  add_list(result, Severity::warning, report::kInconclusive,
           "These new runs failed outside their cases:", failed);
  if (!latest.unreadable.empty())
    result.findings.push_back(report::inconclusive({}, "A file of the new side cannot be read."));
}

}  // namespace

Json comparison_row(const Launches& base, const Launches& latest, const Judgement& judgement) {
  Json json = {{"name", base.name},    {"bytes", base.bytes},   {"verdict", name(judgement.change)},
               {"base", encode(base)}, {"new", encode(latest)}, {"raw", encode(judgement.raw)}};
  if (judgement.adjusted) {
    json["adjusted"] = encode(judgement.adjusted->shift);
    json["control_change"] = change_of(judgement.control_shift);
    json["control_slope"] = rounded(judgement.adjusted->slope, 100);
    json["machine_changed"] = judgement.machine_changed;
  }
  if (judgement.detectable) json["detectable"] = rounded(*judgement.detectable, 1e4);
  return json;
}

Json criteria_json(Criteria criteria) {
  return {{"threshold", criteria.threshold},
          {"resolution", criteria.resolution},
          {"confidence", 1 - kComparisonAlpha}};
}

std::string shift_text(const Judgement& judgement) {
  const stats::Shift& shift = judgement.deciding();
  std::string text = percent(shift.estimate);
  if (shift.interval)
    text += fmt::format(" [{}, {}]", percent(shift.interval->low), percent(shift.interval->high));
  if (!judgement.adjusted) return text;
  return fmt::format("{} at equal control (raw {})", text, percent(judgement.raw.estimate));
}

void add_list(report::Report& result, Severity severity, std::string_view kind,
              std::string_view heading, const Lines& lines) {
  if (lines.empty()) return;
  result.findings.push_back({severity,
                             std::string(kind),
                             {},
                             fmt::format("{}\n  {}", heading, fmt::join(lines, "\n  "))});
}

void compare(const Archive& base, const Archive& latest, Criteria criteria,
             report::Report& result) {
  refuse_unlike(base, latest);
  const Side before = merged(base);
  const Side after = merged(latest);
  Json comparison = {{"base", encode(base)}, {"new", encode(latest)}};
  comparison.update(criteria_json(criteria));
  comparison["benchmarks"] = compare_benchmarks(before, after, criteria, result);
  comparison["cases"] = compare_cases(before, after, result);
  list_missing(before, after, comparison, result);
  list_doubtful(base, latest, result);
  flag_unreadable(base, result);
  flag_unreadable(latest, result);

  const std::vector<Difference> changed = differences(before.environment, after.environment);
  Lines lines;
  for (const Difference& difference : changed) lines.push_back(difference.text());
  add_list(result, Severity::info, "environment", "The environments differ:", lines);
  comparison["environment"] = changed;
  result.extra["comparison"] = std::move(comparison);
}

}  // namespace commtest::tracking
