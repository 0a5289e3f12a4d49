#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/launch/work.hpp"
#include "core/report/model.hpp"

// From what the ranks observed to problems and a status.
namespace commtest::launch {

// The result has no rerun command yet.
report::CaseResult judge(const std::string& case_id, const CaseRun& run,
                         const std::vector<harness::Host>& hosts, const known::Issues& issues);

// Gives the result its status and its message, by its problems and its trials.
void conclude_case(report::CaseResult& result);

// The runs of one case.
class Repeats {
 public:
  void add(report::CaseResult run);
  // The gravest, with the problems of all and how often the case went wrong. An intermittent known
  // issue that showed too often explains nothing.
  report::CaseResult combined(const known::Issues& issues) const;

 private:
  int count_ = 0;
  report::CaseResult gravest_;
  report::CaseResult totals_{.runs = 0};  // of the runs that took place
  std::map<std::string, int> showings_;   // of each known issue
};

// A finding for each record whose defect should have shown, and did not.
std::vector<report::Finding> stale_entries(const known::Issues& issues,
                                           const std::vector<std::string>& all_case_ids,
                                           const report::Report& report);

}  // namespace commtest::launch
