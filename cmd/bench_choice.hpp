#pragma once

#include <string>
#include <vector>

#include "cmd/session.hpp"
#include "suites/bench/suite.hpp"

namespace commtest::cmd {

// Of the commands that compare timings, and so need many launches of each.
constexpr const char* kFewSizes = "8,4K,1M";

// The flags that say what is timed, and for how long.
struct BenchFlags {
  std::string sizes;
  std::vector<std::string> filters;
  suites::bench::Options suite;

  void add_options(CLI::App& app);
  // For a command that by default times only the commonest calls.
  std::vector<std::string> filters_or_usual() const;
  suites::bench::Options suite_options() const;  // throws UsageError
};

struct BenchChoice {
  harness::Cases cases;
  std::vector<std::string> benchmarks;
};

// A glob may match a benchmark's name or, as in a rerun command, its case's id.
BenchChoice choose_benchmarks(const suites::bench::Entries& entries,
                              std::vector<std::string> globs);

// Likewise, but without what cannot take turns: a case that kills a rank.
BenchChoice those_that_take_turns(suites::bench::Entries entries,
                                  const std::vector<std::string>& globs);

// A case that went wrong in any launch gives no timing.
void add_benchmarks(const std::vector<std::string>& names, const std::vector<Published>& published,
                    report::Report& result);

// For a report that has its timings.
void add_timing_caveats(report::Report& result);

}  // namespace commtest::cmd
