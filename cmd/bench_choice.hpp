#pragma once

#include <string>
#include <vector>

#include "cmd/session.hpp"
#include "suites/bench/suite.hpp"

namespace commtest::cmd {

struct BenchChoice {
  harness::Cases cases;
  std::vector<std::string> benchmarks;
};

// A glob may match a benchmark's name or, as in a rerun command, its case's id.
BenchChoice choose_benchmarks(const suites::bench::Entries& entries,
                              std::vector<std::string> globs);

// A case that went wrong in any launch gives no timing.
void add_benchmarks(const std::vector<std::string>& names, const std::vector<Published>& published,
                    report::Report& result);

}  // namespace commtest::cmd
