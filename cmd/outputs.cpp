#include "cmd/outputs.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include <ctime>
#include <filesystem>

#include "cmd/name_option.hpp"
#include "core/html/html.hpp"
#include "core/launch/outer_job.hpp"
#include "core/report/console.hpp"
#include "core/report/json.hpp"
#include "core/report/junit.hpp"
#include "core/report/markdown.hpp"
#include "core/support/clock.hpp"
#include "core/support/draft_file.hpp"
#include "core/support/errors.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace commtest::cmd {
namespace {

constexpr std::size_t kMaxPresentBytes = 64 * kMiB;

std::vector<std::string> remembered_words;
bool has_claimed = false;

bool is_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

bool same_place(const std::string& one, const std::string& other) {
  if (is_stream(one) || is_stream(other))
    return is_standard_output(one) && is_standard_output(other);
  std::error_code absent;
  const auto resolved = [&](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, absent), absent);
  };
  return !other.empty() && resolved(one) == resolved(other);
}

void write_or_remove(const std::string& path, const std::optional<std::string>& text) {
  if (text) {
    write_file(path, *text);
    return;
  }
  std::error_code absent;
  if (is_stream(path) || !std::filesystem::exists(path, absent)) return;
  // A symbolic link stays, for the next run to write through.
  if (unlink(std::filesystem::canonical(path, absent).c_str()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot remove " + path);
}

}  // namespace

bool is_interactive(int fd) {
  auto environment = launch::current_environment();
  return isatty(fd) != 0 && environment["TERM"] != "dumb" && environment["NO_COLOR"].empty() &&
         !environment.contains("OMPI_COMM_WORLD_RANK");
}

void Outputs::add_options(CLI::App& app) {
  add_option(app, "--json", "Write the report as JSON (\"-\" is standard output)",
             report::render_json);
  add_option(app, "--junit", "Write the report as JUnit XML", report::render_junit);
  add_option(app, "--html", "Write the report as one self-contained page", html::render);
  add_option(app, "--summary", "Write a short summary in Markdown", report::render_markdown);
  CLI::Option* verbose = app.get_option_no_throw("--verbose");
  if (verbose == nullptr)
    verbose = app.add_flag("--verbose")->description("Show every problem")->group("Output");
  verbose_ = verbose;
  CLI::Option* quiet = app.add_flag("--quiet")->description("Print only the verdict");
  quiet_ = quiet->group("Output")->excludes(verbose);
}

report::Detail Outputs::detail() const {
  if (quiet_ != nullptr && quiet_->count() > 0) return report::Detail::verdict;
  return verbose_ != nullptr && verbose_->count() > 0 ? report::Detail::everything
                                                      : report::Detail::summary;
}

void Outputs::add_option(CLI::App& app, const std::string& flag, const std::string& help,
                         Renderer render) {
  File& file = files_.emplace_back(File{flag, "", std::move(render)});
  app.add_option(flag, file.path, help)
      ->type_name("FILE")
      ->group("Output")
      ->check(not_empty("file name"));
}

void Outputs::check(const std::vector<std::string>& inputs) const {
  for (auto file = files_.begin(); file != files_.end(); ++file) {
    if (file->path.empty()) continue;
    check_writable(file->path);
    for (auto earlier = files_.begin(); earlier != file; ++earlier) {
      if (!same_place(file->path, earlier->path)) continue;
      throw UsageError(
          fmt::format("{} and {} both write to {}", earlier->flag, file->flag, file->path));
    }
    for (const auto& input : inputs) {
      if (!same_place(file->path, input)) continue;
      throw UsageError(fmt::format("{} would replace the input {}", file->flag, input));
    }
  }
}

std::string Outputs::present_text(const std::string& flag) const {
  const std::string& path = std::ranges::find(files_, flag, &File::flag)->path;
  std::error_code absent;
  if (is_stream(path) || !std::filesystem::exists(path, absent)) return "";
  return read_file(path, "the file of " + flag, kMaxPresentBytes);
}

void Outputs::claim() const {
  has_claimed = true;
  report::Report report = new_report();
  report.run.complete = false;
  report.findings.push_back({report::Severity::error,
                             "ended-early",
                             {},
                             "commtest ended before it had a result, or is still running. It "
                             "prints the cause on standard error"});
  std::list<DraftFile> drafts;
  std::vector<std::string> unwanted;
  for (const File& file : files_) {
    if (file.path.empty() || is_stream(file.path)) continue;
    if (const auto text = file.render(report)) {
      drafts.emplace_back(file.path, *text);
    } else {
      unwanted.push_back(file.path);
    }
  }
  for (DraftFile& draft : drafts) draft.commit();
  for (const std::string& path : unwanted) write_or_remove(path, std::nullopt);
}

void Outputs::checkpoint(const report::Report& report) const {
  for (const File& file : files_) {
    if (file.path.empty() || is_stream(file.path)) continue;
    try {
      write_or_remove(file.path, file.render(report));
    } catch (const std::system_error&) {
      continue;  // the file still says that this run has not finished, and finish() tries again
    }
  }
}

int Outputs::finish(const report::Report& report) const {
  const std::string summary =
      report::render_console(report, detail(), is_interactive(console_fd()));
  std::vector<std::pair<std::string, std::optional<std::string>>> texts;
  for (const File& file : files_) {
    if (!file.path.empty()) texts.emplace_back(file.path, file.render(report));
  }
  int code = static_cast<int>(report::verdict(report));
  std::string errors;
  for (const auto& [path, text] : texts) {
    try {
      write_or_remove(path, text);
    } catch (const std::system_error& error) {
      errors += fmt::format("{}{}\n", kErrorPrefix, error.what());
      code = static_cast<int>(report::Verdict::bad);
    }
  }
  std::fflush(stdout);
  write_all(console_fd(), summary);
  write_all(STDERR_FILENO, errors);
  return code;
}

int Outputs::console_fd() const {
  const bool taken = std::ranges::any_of(files_, is_standard_output, &File::path);
  return taken || standard_output_taken_ ? STDERR_FILENO : STDOUT_FILENO;
}

void Outputs::write_no_files() {
  standard_output_taken_ = console_fd() != STDOUT_FILENO;
  for (File& file : files_) file.path.clear();
}

int Outputs::progress_fd() const { return progress_is_apart_ ? STDERR_FILENO : console_fd(); }

bool Outputs::has_flag(const std::string& flag) const {
  return std::ranges::count(files_, flag, &File::flag) > 0;
}

bool run_has_started() { return has_claimed; }

void remember_command_line(std::vector<std::string> words) { remembered_words = std::move(words); }

const std::vector<std::string>& command_line() { return remembered_words; }

report::Report new_report() {
  report::Report report;
  report.run.started = utc_text(std::time(nullptr));
  report.run.tool_version = COMMTEST_VERSION;
  report.run.command = shell_line(command_line());
  return report;
}

}  // namespace commtest::cmd
