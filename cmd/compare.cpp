#include "core/tracking/compare.hpp"

#include <memory>

#include "cmd/command.hpp"
#include "cmd/number_options.hpp"
#include "cmd/outputs.hpp"

namespace commtest::cmd {
namespace {

struct CompareOptions {
  std::string base;
  std::string latest;
  std::vector<std::string> filters;
  tracking::Criteria criteria;
  Outputs outputs;
};

int run_compare(const CompareOptions& options) {
  const std::vector<std::string> base_files = tracking::report_files(options.base);
  const std::vector<std::string> latest_files = tracking::report_files(options.latest);
  std::vector<std::string> inputs = base_files;
  inputs.insert(inputs.end(), latest_files.begin(), latest_files.end());
  options.outputs.check(inputs);
  const auto base = tracking::read_archive(options.base, base_files, options.filters);
  const auto latest = tracking::read_archive(options.latest, latest_files, options.filters);
  report::Report result = new_report();
  tracking::compare(base, latest, options.criteria, result);
  return options.outputs.finish(result);
}

}  // namespace

void add_compare(CLI::App& root, Commands& commands) {
  const auto options = std::make_shared<CompareOptions>();
  CLI::App& app = *root.add_subcommand("compare", "Tell whether one run is slower than another");
  app.add_option("base", options->base, "A report, or a folder of reports")->required();
  app.add_option("new", options->latest, "Likewise")->required();
  app.add_option("--filter", options->filters, "Only the benchmarks that match")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  add_percent_option(app, "--threshold", options->criteria.threshold,
                     "The smallest change worth reporting");
  add_percent_option(app, "--resolution", options->criteria.resolution,
                     "The change that \"unchanged\" must rule out");
  options->outputs.add_options(app);
  commands.push_back({&app, [options] { return run_compare(*options); }});
}

}  // namespace commtest::cmd
