#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/harness/record.hpp"
#include "core/known/known_issues.hpp"
#include "core/launch/job_log.hpp"
#include "core/report/model.hpp"

// From what the ranks observed to a status and a message.
namespace commtest::launch {

// One run of a case.
struct CaseRun {
  harness::Outcome outcome;
  double seconds = 0;
  std::optional<Trouble> trouble;  // if the case never finished
};

// `issues` are those that concern the library. The result has no rerun command yet.
report::CaseResult judge(const std::string& case_id, const CaseRun& run,
                         const std::vector<harness::Host>& hosts, const known::Issues& issues);

// The gravest of several runs, with how often the case went wrong.
report::CaseResult combine(const std::vector<report::CaseResult>& runs);

// A finding for each entry that should have fired, and did not.
std::vector<report::Finding> stale_entries(const known::Issues& issues,
                                           const std::vector<std::string>& all_case_ids,
                                           const report::Report& report);

}  // namespace commtest::launch
