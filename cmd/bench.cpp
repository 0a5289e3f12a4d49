#include <algorithm>
#include <memory>

#include "cmd/bench_choice.hpp"
#include "cmd/command.hpp"
#include "cmd/modules.hpp"
#include "cmd/number_options.hpp"
#include "cmd/session.hpp"
#include "core/gbench/gbench.hpp"
#include "core/harness/suite_options.hpp"
#include "core/support/errors.hpp"
#include "suites/bench/options.hpp"
#include "suites/bench/suite.hpp"

namespace commtest::cmd {
namespace {

namespace bench = suites::bench;

// A single launch is a quick look, in which the sizes of a sweep share this time.
constexpr double kSecondsForSweep = 0.2;
constexpr double kLongestSampling = 3600;

struct BenchOptions {
  SessionOptions session;
  bench::Options suite;
  std::vector<std::string> filters;
  std::string sizes = "4:1M";
  std::optional<double> max_seconds;
  int launches = 1;
};

bench::Options suite_options(const BenchOptions& options) {
  bench::Options suite = options.suite;
  suite.sizes = bench::parse_sizes(options.sizes);
  catalogue().check_bench_options(suite);
  double& seconds = suite.sampling.max_seconds;
  if (options.launches == 1) seconds = std::min(seconds, kSecondsForSweep / suite.sizes.size());
  seconds = options.max_seconds.value_or(seconds);
  return suite;
}

void add_caveats(report::Report& result) {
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

int run_bench(const BenchOptions& options, launch::InPlace& in_place) {
  const bench::Options suite = suite_options(options);
  Session session(options.session, in_place);
  if (options.launches > 1 && !session.can_start_jobs()) {
    throw UsageError("--launches needs fresh jobs: use -n with a launcher, and no --in-place");
  }
  set_options(session.settings(), suite);
  const BenchChoice choice =
      choose_benchmarks(catalogue().benchmarks(session.settings()), options.filters);
  const auto this_command = [&](const harness::Case&) { return options.session.command; };
  add_benchmarks(choice.benchmarks, session.run(choice.cases, this_command, options.launches),
                 session.report());
  add_caveats(session.report());
  return session.finish();
}

void add_sampling_options(CLI::App& app, BenchOptions& options) {
  add_whole_option(
      app, "--launches", 1, 1000,
      [&options](std::uint64_t count) { options.launches = static_cast<int>(count); },
      "Repeat everything in this many fresh jobs");
  add_percent_option(app, "--precision", options.suite.sampling.precision,
                     "Stop sampling when the median is known this well");
  add_seconds_option(
      app, "--max-time", kLongestSampling,
      [&options](double seconds) { options.max_seconds = seconds; },
      "Or after this time for each benchmark (default: 0.1; less in a single long sweep)");
}

}  // namespace

void add_bench(CLI::App& root, Commands& commands) {
  const auto options = std::make_shared<BenchOptions>();
  CLI::App& app = *root.add_subcommand("bench", "Time reductions, agreement and recovery");
  app.add_option("--filter", options->filters,
                 "Only the benchmarks that match, as in 'allreduce/*'")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  app.add_option("--sizes", options->sizes, "Bytes, as a list (8,4K,1M) or a range of doublings")
      ->type_name("SIZES")
      ->multi_option_policy(CLI::MultiOptionPolicy::Join)
      ->delimiter(',')
      ->capture_default_str();
  app.add_option("--types", options->suite.types, "int32, int64, float32 (the default), float64")
      ->type_name("LIST")
      ->delimiter(',');
  app.add_option("--ops", options->suite.operators,
                 "sum (the default), prod, min, max, band, bor, bxor, user")
      ->type_name("LIST")
      ->delimiter(',');
  add_sampling_options(app, *options);

  options->session.launch.default_ranks = 2;
  options->session.add_options(app);
  Outputs& outputs = options->session.outputs;
  outputs.add_option(app, "--csv", "Write the timings as CSV",
                     [](const report::Report& result) { return render_csv(result.benchmarks); });
  outputs.add_option(
      app, "--gbench-json", "Write the timings in Google Benchmark's format",
      [](const report::Report& result) { return gbench::render_json(result.benchmarks); });
  commands.push_back(
      {.app = &app,
       .run_ranks = [options](launch::InPlace& in_place) { return run_bench(*options, in_place); },
       .launch = &options->session.launch});
}

}  // namespace commtest::cmd
