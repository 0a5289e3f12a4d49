// From the results of a study to problems of cases, and to an account of each algorithm.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/algorithms/study.hpp"
#include "core/harness/trial_gate.hpp"
#include "core/report/message.hpp"
#include "core/support/text.hpp"

namespace commtest::algorithms {
namespace {

using harness::Problem;
using harness::Status;
using report::CaseResult;

constexpr std::size_t kMostKnownProblems = 3;  // of one case under one algorithm

// What is known of one algorithm.
struct Record {
  std::map<int, std::vector<Problem>> problems;  // by the cases that made its calls, or failed
  std::string unfinished;                        // why a case had no job
  std::string unsupported;                       // why the library could not run one
  bool was_replaced = false;
  bool failed_late = false;  // alone, after its cases

  Status status() const {
    Status gravest = failed_late ? Status::crash : Status::pass;
    for (const auto& entry : problems) {
      for (const Problem& problem : entry.second)
        gravest = std::max(gravest, problem.known_issue.empty() ? problem.status : Status::known);
    }
    return gravest;
  }
};
using Records = std::map<const Algorithm*, Record>;

void take(const Algorithm& algorithm, int index, const CaseResult& result, Record& record) {
  if (result.status == Status::not_run) record.unfinished = result.message;
  if (result.status == Status::unsupported) record.unsupported = result.message;
  if (record.unsupported == kDoesNotStart) record.unfinished.clear();
  std::vector<Problem> own;
  std::ranges::copy_if(result.problems, std::back_inserter(own), [&](const Problem& problem) {
    return problem.algorithm == algorithm.name();
  });
  const bool was_called =
      algorithm.is_component()
          ? report::was_tested(result.status)
          : std::ranges::any_of(algorithm.calls(), [&](const std::string& call) {
              return result.notes.contains(std::string(harness::TrialGate::kForcedNote) + call);
            });
  if (was_called || !own.empty()) record.problems[index] = std::move(own);
}

const CaseResult* result_alone(const Study& study, const Algorithm* algorithm, int index) {
  for (const ForcedRun& forced_run : study.alone) {
    if (forced_run.pack.front() == algorithm && forced_run.results.contains(index))
      return &forced_run.results.at(index);
  }
  return nullptr;
}

Records records_of(const Study& study, const harness::Cases& cases) {
  Records records;
  for (const ForcedRun& forced_run : study.screen) {
    for (const auto& [index, screened] : forced_run.results) {
      for (const Algorithm* algorithm : swept_by(cases[index], forced_run.pack)) {
        const CaseResult* const alone = result_alone(study, algorithm, index);
        take(*algorithm, index, alone != nullptr ? *alone : screened, records[algorithm]);
        records[algorithm].was_replaced = forced_run.replaced.contains(algorithm);
      }
    }
  }
  for (const ForcedRuns* forced_runs : {&study.screen, &study.alone}) {
    for (const ForcedRun& forced_run : *forced_runs) {
      if (forced_run.pack.size() == 1 && !forced_run.late_failure.empty())
        records[forced_run.pack.front()].failed_late = true;
    }
  }
  return records;
}

// A new problem is not the algorithm's if the library's own choice and every rival have it too.
bool is_common(const Problem& problem, const Algorithm& algorithm, int index,
               const Records& records, const CaseResult& unforced) {
  if (!is_unexplained(problem)) return shows_unforced(problem, unforced);
  return shows_unforced(problem, unforced) && std::ranges::all_of(records, [&](const auto& rival) {
           const auto theirs = rival.second.problems.find(index);
           return !rival.first->competes_with(algorithm) || theirs == rival.second.problems.end() ||
                  std::ranges::count(theirs->second, problem.kind, &Problem::kind) > 0;
         });
}

Records without_common_problems(const Records& records, const std::vector<CaseResult>& unforced) {
  Records own = records;
  for (auto& record : own) {
    for (auto& entry : record.second.problems) {
      std::erase_if(entry.second, [&](const Problem& problem) {
        return is_common(problem, *record.first, entry.first, records, unforced[entry.first]);
      });
    }
  }
  return own;
}

// Of the rivals that are sound, one of the same component; the simplest are listed first, and slow.
const Algorithm* stand_in_for(const Algorithm& algorithm, const Records& records) {
  const Algorithm* best = nullptr;
  const auto merit = [&](const Algorithm* one) {
    return std::pair(one->company == algorithm.company, !records.at(one).was_replaced);
  };
  for (const auto& [rival, record] : records) {
    if (rival->competes_with(algorithm) && rival->limit == Limit::none &&
        !record.problems.empty() && record.unfinished.empty() && record.status() <= Status::warn &&
        (best == nullptr || merit(rival) >= merit(best)))
      best = rival;
  }
  return best;
}

// The problems that showed in the screen, and then under no algorithm alone.
void add_unconfirmed(const Study& study, const std::vector<CaseResult>& unforced,
                     std::vector<CaseResult>& results) {
  for (const ForcedRun& forced_run : study.screen) {
    for (const auto& entry : forced_run.results) {
      const int index = entry.first;
      const auto is_suspected = [&](const Problem& problem) {
        return needs_confirming(problem, unforced[index]);
      };
      const auto confirms = [&](const Algorithm* algorithm) {
        const CaseResult* const alone = result_alone(study, algorithm, index);
        return alone != nullptr && std::ranges::any_of(alone->problems, is_suspected);
      };
      const auto first = std::ranges::find_if(entry.second.problems, is_suspected);
      if (forced_run.pack.size() == 1 || first == entry.second.problems.end() ||
          std::ranges::any_of(forced_run.pack, confirms))
        continue;
      Problem& warning = results[index].problems.emplace_back(*first);
      warning.status = Status::warn;
      warning.algorithm = warning.forced_by = warning.known_issue = "";
      warning.example +=
          fmt::format("{}in the variant \"{}\", but with none of its algorithms alone",
                      warning.example.empty() ? "" : "; ", warning.variant);
    }
  }
}

void add_problems(const Records& records, std::vector<CaseResult>& results) {
  for (const auto& [algorithm, record] : records) {
    const Algorithm* const stand_in = stand_in_for(*algorithm, records);
    for (const auto& [index, problems] : record.problems) {
      std::size_t known = 0;
      for (Problem problem : problems) {
        if (!problem.known_issue.empty() && ++known > kMostKnownProblems &&
            problem.known_issue == results[index].problems.back().known_issue)
          continue;
        if (stand_in != nullptr) problem.avoided_by = stand_in->settings();
        results[index].problems.push_back(std::move(problem));
      }
    }
  }
}

// A job that failed after its cases, as in MPI_Finalize, has no case to carry the problem.
void add_late_failures(const Study& study, const Records& records, report::Report& report) {
  std::set<const Algorithm*> blamed;
  const auto add = [&](const ForcedRun& forced_run) {
    if (forced_run.late_failure.empty() ||
        std::ranges::any_of(forced_run.pack, [&](auto* one) { return blamed.contains(one); }))
      return;
    const Algorithm& first = *forced_run.pack.front();
    std::string message = forced_run.late_failure;
    if (forced_run.pack.size() > 1) {
      message += fmt::format("\nin the variant \"{}\", but with none of its algorithms alone",
                             forcing(forced_run.pack, {}).label);
    } else {
      blamed.insert(&first);
      const Algorithm* const stand_in = stand_in_for(first, records);
      message += report::algorithm_lines(first.name(), first.settings(),
                                         stand_in != nullptr ? stand_in->settings() : "");
    }
    report.findings.push_back({report::Severity::error, report::kJobFailure, {}, message});
  };
  std::ranges::for_each(study.alone, add);
  std::ranges::for_each(study.screen, add);
}

void add_totals(const ForcedRuns& forced_runs, std::vector<CaseResult>& results) {
  for (const ForcedRun& forced_run : forced_runs) {
    for (const auto& [index, forced] : forced_run.results) {
      CaseResult& result = results[index];
      result.checks += forced.checks;
      result.seconds += forced.seconds;
      result.trials.run += forced.trials.run;
      result.trials.blocked += forced.trials.blocked;
      for (const report::KnownDefect& defect : forced.known) {
        if (std::ranges::count(result.known, defect) == 0 &&
            (forced.trials.blocked > 0 ||
             std::ranges::count(result.problems, defect.id, &Problem::known_issue) > 0))
          result.known.push_back(defect);
      }
    }
  }
}

// Whether the algorithm was really used, and why that is not sure.
std::pair<const char*, std::string> use_of(const Algorithm& algorithm, const Record& record,
                                           const report::Run& run) {
  if (std::string why = algorithm.why_not_in(run); !why.empty()) return {"not-run", why};
  if (record.problems.empty()) {
    if (!record.unfinished.empty()) return {"not-run", record.unfinished};
    return {"not-run", record.unsupported.empty() ? "the chosen cases made none of their calls"
                                                  : record.unsupported};
  }
  if (algorithm.is_exclusive) return {"confirmed", ""};
  if (algorithm.notice.empty())
    return {"unconfirmed", "the library does not say when it uses another instead"};
  if (record.was_replaced) return {"unconfirmed", "the library used another for some calls or all"};
  return {"confirmed", ""};
}

void give_account(const Study& study, const Records& records, report::Report& report) {
  const std::string kind = study.is_of_components ? "component" : "algorithm";
  std::map<std::string, std::vector<std::string>> by_reason;
  std::map<std::string, int> counts;
  std::vector<std::string> unfinished;
  Json& rows = report.extra[kind + "s"] = Json::array();
  for (const Algorithm* algorithm : study.relevant) {
    const Record record = records.contains(algorithm) ? records.at(algorithm) : Record();
    const auto [use, reason] = use_of(*algorithm, record, report.run);
    rows.push_back({{"name", algorithm->name()},
                    {"settings", algorithm->settings()},
                    {"use", use},
                    {"reason", reason},
                    {"cases", record.problems.size()},
                    {"status", record.problems.empty() ? Status::skip : record.status()}});
    ++counts[use];
    if (!reason.empty())
      by_reason[fmt::format("{}, as {}", record.problems.empty() ? "not run" : use, reason)]
          .push_back(algorithm->name());
    if (!record.unfinished.empty()) unfinished.push_back(algorithm->name());
  }
  const int forced = counts["confirmed"] + counts["unconfirmed"];
  std::string message = fmt::format("forced {} of {}, and confirmed {} as used", forced,
                                    counted(rows.size(), kind), counts["confirmed"]);
  for (const auto& [reason, names] : by_reason)
    message += fmt::format("\n{} {}:\n  {}", names.size(), reason, some_names(names));
  report.findings.push_back({report::Severity::info, kind + "s", {}, message});
  if (!unfinished.empty()) {
    report.findings.push_back(
        report::inconclusive({}, "some cases did not run under " + some_names(unfinished)));
  } else if (forced == 0) {
    report.findings.push_back(report::inconclusive(
        {}, study.is_of_components ? "--components proved nothing: no chosen case ran under one"
                                   : "--algorithms proved nothing: it takes the sweeps of op and "
                                     "coll, of which none ran"));
  }
}

}  // namespace

void conclude(const Study& study, const harness::Cases& cases,
              const std::vector<CaseResult>& unforced, report::Report& report) {
  std::vector<CaseResult>& results = report.cases;
  const Records records = without_common_problems(records_of(study, cases), unforced);
  add_problems(records, results);
  add_unconfirmed(study, unforced, results);
  add_late_failures(study, records, report);
  add_totals(study.screen, results);
  add_totals(study.alone, results);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (results[i].problems.size() > unforced[i].problems.size() ||
        results[i].trials.blocked > unforced[i].trials.blocked)
      launch::conclude_case(results[i]);
  }
  give_account(study, records, report);
}

}  // namespace commtest::algorithms
