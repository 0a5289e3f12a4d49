#include "core/tracking/trend.hpp"

#include <memory>

#include "cmd/command.hpp"
#include "cmd/number_options.hpp"
#include "cmd/outputs.hpp"

namespace commtest::cmd {
namespace {

struct TrendOptions {
  std::string folder;
  std::vector<std::string> filters;
  double threshold = tracking::kDefaultTrendThreshold;
  Outputs outputs;
};

int run_trend(const TrendOptions& options) {
  const std::vector<std::string> files = tracking::report_files(options.folder);
  options.outputs.check(files);
  report::Report result = new_report();
  tracking::trend(tracking::read_archive(options.folder, files, options.filters), options.threshold,
                  result);
  return options.outputs.finish(result);
}

}  // namespace

void add_trend(CLI::App& root, Commands& commands) {
  const auto options = std::make_shared<TrendOptions>();
  CLI::App& app = *root.add_subcommand("trend", "Find the nights on which a benchmark changed");
  app.add_option("dir", options->folder, "A folder with one report for each night")->required();
  app.add_option("--filter", options->filters, "Only the benchmarks that match")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  add_percent_option(app, "--threshold", options->threshold, "The smallest step worth reporting");
  options->outputs.add_options(app);
  commands.push_back({&app, [options] { return run_trend(*options); }});
}

}  // namespace commtest::cmd
