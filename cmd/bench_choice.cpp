#include "cmd/bench_choice.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>
#include <set>

#include "cmd/modules.hpp"
#include "cmd/number_options.hpp"
#include "core/support/errors.hpp"
#include "core/support/json_fields.hpp"
#include "core/support/text.hpp"
#include "core/tracking/launches.hpp"

namespace commtest::cmd {
namespace {

constexpr double kLongestSampling = 3600;

}  // namespace

void BenchFlags::add_options(CLI::App& app) {
  app.add_option("--filter", filters, "Only the benchmarks that match, as in 'allreduce/*'")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  app.add_option("--sizes", sizes, "Bytes, as a list (8,4K,1M) or a range of doublings")
      ->type_name("SIZES")
      ->multi_option_policy(CLI::MultiOptionPolicy::Join)
      ->delimiter(',')
      ->capture_default_str();
  app.add_option("--types", suite.types, "int32, int64, float32 (the default), float64")
      ->type_name("LIST")
      ->delimiter(',');
  app.add_option("--ops", suite.operators,
                 "sum (the default), prod, min, max, band, bor, bxor, user")
      ->type_name("LIST")
      ->delimiter(',');
  add_seconds_option(
      app, "--max-time", kLongestSampling,
      [this](double seconds) { suite.sampling.max_seconds = seconds; },
      "The most time for a benchmark in one launch (default: 0.1)");
}

std::vector<std::string> BenchFlags::filters_or_usual() const {
  if (!filters.empty()) return filters;
  return {"allreduce/*", "latency/*", "bandwidth/*", "bcast/*", "alltoall/*", "barrier"};
}

suites::bench::Options BenchFlags::suite_options() const {
  suites::bench::Options options = suite;
  options.sizes = suites::bench::parse_sizes(sizes);
  // A filter may want only benchmarks of bytes, which take any size.
  const bool has_own_types = options.types != suites::bench::Options().types;
  catalogue().check_bench_options(options, filters.empty() || has_own_types);
  return options;
}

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
      "and --ops decide which there are",
      *unused.begin(), entries.front().benchmarks.front()));
}

BenchChoice those_that_take_turns(suites::bench::Entries entries,
                                  const std::vector<std::string>& globs) {
  std::erase_if(entries,
                [](const auto& entry) { return entry.test.effect == harness::Effect::kills; });
  return choose_benchmarks(entries, globs);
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

void add_timing_caveats(report::Report& result) {
  if (std::ranges::any_of(result.benchmarks, &report::Benchmark::oversubscribed)) {
    result.findings.push_back({report::Severity::warning,
                               "oversubscribed",
                               {},
                               "A host has more ranks than cores for them, so these timings show "
                               "its scheduler as much as the library."});
  }
  if (result.benchmarks.empty() && verdict(result) == report::Verdict::good) {
    result.findings.push_back(
        report::inconclusive({}, "None of the chosen benchmarks gave a timing."));
  }
}

}  // namespace commtest::cmd
