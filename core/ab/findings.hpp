#pragma once

#include <functional>

#include "core/ab/paired_run.hpp"
#include "core/known/issue.hpp"

// What `ab` says of the two sides, besides their speed. The report is that of the new side.
namespace commtest::ab {

constexpr Both<const char*> kSideNames = {"base", "new"};

// The `ab` of the report, but for its benchmarks.
Json describe_sides(const Both<harness::Variant>& sides, double threshold);

// For a report whose cases ran with those of the base as their baseline.
void compare_problems(const report::Report& base, const known::Issues& issues_of_base,
                      report::Report& latest);

// Gives a result the command that runs its case on the new side.
using AddRerun = std::function<void(const harness::Case& test, report::CaseResult& result)>;

// A result for each case, and the new side's timings.
void add_timed_cases(const PairedResult& paired, const harness::Cases& cases,
                     report::Report& report, const AddRerun& add_rerun);

}  // namespace commtest::ab
