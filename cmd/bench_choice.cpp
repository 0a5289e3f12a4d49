#include "cmd/bench_choice.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "core/support/errors.hpp"
#include "core/support/json_fields.hpp"
#include "core/support/text.hpp"
#include "core/tracking/launches.hpp"

namespace commtest::cmd {

BenchChoice choose_benchmarks(const suites::bench::Entries& entries,
                              std::vector<std::string> globs) {
  if (globs.empty()) globs = {"*"};
  std::set<std::string> unused(globs.begin(), globs.end());
  BenchChoice choice;
  for (const auto& [benchmarks, test] : entries) {
    const std::size_t before = choice.benchmarks.size();
    for (const auto& name : benchmarks) {
      bool wanted = false;
      for (const auto& glob : globs) {
        if (!glob_matches(glob, name) && !glob_matches(glob, test.id)) continue;
        unused.erase(glob);
        wanted = true;
      }
      if (wanted) choice.benchmarks.push_back(name);
    }
    if (choice.benchmarks.size() > before) choice.cases.push_back(test);
  }
  if (unused.empty()) return choice;
  throw UsageError(fmt::format(
      "--filter {} matches no benchmark. Names look like {} and agree/healthy; --sizes, --types "
      "and --ops decide which reductions there are",
      *unused.begin(), entries.front().benchmarks.front()));
}

void add_benchmarks(const std::vector<std::string>& names, const std::vector<Published>& published,
                    report::Report& result) {
  std::set<std::string> passed;
  for (const auto& test : result.cases) {
    if (test.suite == "bench" && test.status == report::Status::pass) passed.insert(test.id);
  }
  std::map<std::string, std::vector<report::Benchmark>> launches;
  for (const Published& message : published) {
    if (!passed.contains(message.case_id)) continue;
    report::Benchmark launch = report::decode_benchmark({message.data, message.case_id});
    launches[launch.name].push_back(launch);
  }
  for (const auto& name : names) {
    if (launches.contains(name))
      result.benchmarks.push_back(tracking::merge_launches(launches[name]));
  }
}

}  // namespace commtest::cmd
