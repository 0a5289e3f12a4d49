#include <memory>

#include "cmd/command.hpp"
#include "cmd/outputs.hpp"
#include "core/report/json.hpp"

namespace commtest::cmd {
namespace {

struct ReportOptions {
  std::string path;
  Outputs outputs;
};

}  // namespace

void add_report(CLI::App& root, Commands& commands) {
  const auto options = std::make_shared<ReportOptions>();
  CLI::App* app =
      root.add_subcommand("report", "Render a stored report again, and exit with its verdict");
  app->add_option("file", options->path, "A file that --json wrote")->required();
  options->outputs.add_options(*app);
  commands.push_back({app, [options] {
                        options->outputs.check({options->path});
                        return options->outputs.finish(report::read_report(options->path));
                      }});
}

}  // namespace commtest::cmd
