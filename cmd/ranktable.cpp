#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>

#include "cmd/command.hpp"
#include "cmd/modules.hpp"
#include "cmd/outputs.hpp"
#include "cmd/session.hpp"
#include "core/ranktable/check.hpp"
#include "core/ranktable/convert.hpp"
#include "core/ranktable/hosts.hpp"
#include "core/ranktable/render.hpp"
#include "core/support/errors.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"
#include "suites/names.hpp"

namespace commtest::cmd {
namespace {

using ranktable::Checked;

constexpr int kInvalidTable = static_cast<int>(report::Verdict::bad);

const std::map<std::string, ranktable::HostFormat> kHostFormats = {
    {"openmpi", ranktable::HostFormat::openmpi},
    {"rankfile", ranktable::HostFormat::rankfile},
    {"slurm", ranktable::HostFormat::slurm}};

struct TableOptions {
  std::string path;
  std::string output = "-";
  std::optional<std::string> chip;
  std::optional<std::string> layout;
  std::string format = "openmpi";
  bool by_host_ip = false;
  bool strict = false;
  Outputs outputs;
  SessionOptions session;
};

Json summary(const std::string& path, const Checked& checked) {
  Json json = {{"path", path}, {"what", checked.what}, {"valid", !checked.refused()}};
  if (checked.ranks) json["ranks"] = *checked.ranks;
  if (!checked.table) return json;
  std::set<std::string> pods;
  for (const auto& server : checked.table->servers) {
    if (!server.pod.empty()) pods.insert(server.pod);
  }
  json["layout"] = name(checked.table->layout);
  json["servers"] = checked.table->servers.size();
  json["pods"] = pods.size();
  return json;
}

std::string summary_line(const Json& table) {
  std::string line = table["path"].get<std::string>() + ": " + table["what"].get<std::string>();
  if (table.contains("ranks")) line += ", " + counted(table["ranks"], "rank");
  if (table.contains("servers")) {
    line +=
        ", " + counted(table["servers"], table["layout"] == "2.0" ? "layer-0 instance" : "server");
  }
  if (table.value("pods", 0) > 0) line += ", " + counted(table["pods"], "pod");
  return printable(line) + '\n';
}

int check(const TableOptions& options) {
  const auto chip =
      options.chip ? std::optional(ranktable::parse_chip(*options.chip)) : std::nullopt;
  options.outputs.check({options.path});
  report::Report report = new_report();
  Checked checked = ranktable::check_file(options.path, chip);
  report.run.ranks = static_cast<int>(checked.ranks.value_or(0));
  report.run.strict = options.strict;
  Json& table = report.extra["ranktable"] = summary(options.path, checked);
  if (chip) table["chip"] = name(*chip);
  report.findings = std::move(checked.findings);
  if (options.outputs.detail() != report::Detail::verdict)
    write_all(options.outputs.console_fd(), summary_line(table));
  return options.outputs.finish(report);
}

void tell_errors(const std::string& lead, const Checked& checked) {
  write_all(STDERR_FILENO,
            printable(fmt::format("commtest: {}:{}\n", lead, ranktable::list_errors(checked))));
}

void check_output(const std::string& output, const std::string& input) {
  check_writable(output);
  std::error_code absent;
  if (std::filesystem::equivalent(output, input, absent))
    throw UsageError("--output would replace the input " + input);
}

// Nothing, once it has said why, if the table does not tell where each rank is.
std::optional<Checked> read_placed(const TableOptions& options) {
  check_output(options.output, options.path);
  Checked checked = ranktable::check_file(options.path);
  if (checked.placed()) return checked;
  tell_errors("cannot use rank table " + options.path, checked);
  return std::nullopt;
}

int write_placement(const TableOptions& options, const Checked& checked, const std::string& text) {
  if (checked.refused()) tell_errors("warning: HCCL would refuse " + options.path, checked);
  write_file(options.output, text);
  return 0;
}

int show(const TableOptions& options) {
  const auto checked = read_placed(options);
  if (!checked) return kInvalidTable;
  return write_placement(options, *checked,
                         summary_line(summary(options.path, *checked)) +
                             ranktable::render_tree(placement_of(*checked->table)));
}

int hostfile(const TableOptions& options) {
  using ranktable::HostName;
  const auto checked = read_placed(options);
  if (!checked) return kInvalidTable;
  return write_placement(
      options, *checked,
      render_hosts(placement_of(*checked->table), kHostFormats.at(options.format),
                   options.by_host_ip ? HostName::host_ip : HostName::server_id));
}

int convert(const TableOptions& options) {
  const auto layout =
      options.layout ? std::optional(ranktable::parse_layout(*options.layout)) : std::nullopt;
  const auto checked = read_placed(options);
  if (!checked) return kInvalidTable;
  const Checked clean = ranktable::check_text(ranktable::convert(*checked));
  if (clean.refused()) {
    tell_errors(options.path + " has errors that only its author can mend", clean);
    return kInvalidTable;
  }
  write_file(options.output, ranktable::convert(clean, layout));
  return 0;
}

int generate(TableOptions& options, launch::InPlace& in_place) {
  check_output(options.output, options.session.launch.hostfile);
  options.session.outputs.leave_standard_output_free();
  Session session(options.session, in_place);
  const std::vector<Published> survey =
      session.run(suite_cases(suites::kSurveySuite, session.settings()),
                  [](const harness::Case&) { return nullptr; });
  const int code = session.finish();
  if (code != 0) return code;
  if (survey.empty()) throw std::runtime_error("the job did not run, so there is no table");
  const std::string text = ranktable::generate_table(survey.front().data);
  write_file(options.output, text);
  if (const Checked checked = ranktable::check_text(text); checked.refused()) {
    tell_errors("warning: HCCL would refuse this table", checked);
  }
  return 0;
}

}  // namespace

void add_ranktable(CLI::App& root, Commands& commands) {
  const auto options = std::make_shared<TableOptions>();
  CLI::App* parent =
      root.add_subcommand("ranktable", "Check, show, convert or generate a rank table");
  parent->require_subcommand(0, 1);
  const auto add = [&](const char* name, const char* help, int (*run)(const TableOptions&)) {
    CLI::App* app = parent->add_subcommand(name, help);
    app->add_option("file", options->path, "An HCCL rank table of any layout")->required();
    commands.push_back({app, [options, run] { return run(*options); }});
    return app;
  };
  const auto with_output = [&](CLI::App* app) {
    app->add_option("-o,--output", options->output, "Write here, not to standard output")
        ->type_name("FILE");
    return app;
  };

  CLI::App* app =
      add("check", "Report all that HCCL would refuse or that would break a job", check);
  app->add_option("--chip", options->chip, "Apply this chip's rules too: 910, 310P, A2, A3 or A5")
      ->type_name("CHIP");
  app->add_flag("--strict", options->strict, "Let warnings fail the check");
  options->outputs.add_options(*app);

  with_output(add("show", "Print the pods, servers and ranks", show));

  app = with_output(add("convert", "Write the table's clean form, or another layout", convert));
  app->add_option("--to", options->layout, "1.0, 1.1, 1.2, 2.0, cloud or lab")->type_name("LAYOUT");

  app =
      with_output(add("hostfile", "Write a file that makes a launcher follow the table", hostfile));
  app->add_option("--format", options->format, "Open MPI's hostfile or rankfile, or Slurm's")
      ->check(CLI::IsMember(kHostFormats))
      ->capture_default_str();
  app->add_flag("--host-ip", options->by_host_ip, "Name each host by host_ip, not by server_id");

  app = with_output(parent->add_subcommand("generate", "Write a 1.0 table of a running job"));
  options->session.add_launch_options(*app);
  commands.push_back(
      {.app = app,
       .run_ranks = [options](launch::InPlace& in_place) { return generate(*options, in_place); },
       .launch = &options->session.launch});
}

}  // namespace commtest::cmd
