#pragma once

#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "core/report/console.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace commtest::cmd {

// Whether to use colour and to redraw lines. Open MPI gives a rank a terminal even in a batch job.
bool is_interactive(int fd);

// Where a command's result goes: the console, and the files that its flags name.
class Outputs {
 public:
  // It returns nothing where any text would mislead. There is then no such file.
  using Renderer = std::function<std::optional<std::string>(const report::Report&)>;

  // Adds --json, --junit, --html, --summary, --quiet and, unless `app` has it, --verbose.
  void add_options(CLI::App& app);
  // Adds one more file flag, such as --csv.
  void add_option(CLI::App& app, const std::string& flag, const std::string& help, Renderer render);

  // Throws UsageError if a file cannot be written, is named twice, or is one of the `inputs`.
  // Changes nothing.
  void check(const std::vector<std::string>& inputs) const;

  // What the file of this flag holds now; empty if there is none. Throws UsageError.
  std::string present_text(const std::string& flag) const;

  // For a run that has passed every check of its usage and is about to launch. Replaces the files
  // by the report of a run that ended early, so that no earlier report can pass for this run's.
  // Throws std::system_error, and changes none, if there is no room for one of them.
  void claim() const;

  // After claim(): replaces the regular files, so that they tell the truth if this process is
  // killed.
  void checkpoint(const report::Report& report) const;

  // Writes every file, prints the summary and returns the exit code. A file that cannot be written
  // stays as it was. Throws UsageError, and changes none, if a stored report is too damaged to
  // show.
  int finish(const report::Report& report) const;

  report::Detail detail() const;

  // Standard output, unless a file goes there.
  int console_fd() const;
  // For a command that writes there itself.
  void leave_standard_output_free() { standard_output_taken_ = true; }

  // For a copy that serves a part of the command. It keeps the console.
  void write_no_files();

  // The console, unless the summary is to be the first thing there.
  int progress_fd() const;
  void keep_progress_apart() { progress_is_apart_ = true; }

  bool has_flag(const std::string& flag) const;

 private:
  struct File {
    std::string flag;
    std::string path;
    Renderer render;
  };
  std::list<File> files_;  // the parser keeps the address of each path
  bool standard_output_taken_ = false;
  bool progress_is_apart_ = false;
  const CLI::Option* quiet_ = nullptr;
  const CLI::Option* verbose_ = nullptr;
};

// Whether Outputs::claim() was called. No error is one of usage from then on, since that exit
// status promises that nothing was started and no file was touched.
bool run_has_started();

void remember_command_line(std::vector<std::string> words);
const std::vector<std::string>& command_line();

// A report with the time, the command line and commtest's version filled in.
report::Report new_report();

}  // namespace commtest::cmd
