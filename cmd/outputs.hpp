#pragma once

#include <functional>
#include <list>
#include <string>
#include <vector>

#include "core/report/model.hpp"

namespace CLI {
class App;
}

namespace commtest::cmd {

// Whether to use colour and to redraw lines. Open MPI gives a rank a terminal even in a batch job.
bool is_interactive(int fd);

// Where a command's result goes: the console, and the files that its flags name.
class Outputs {
 public:
  using Renderer = std::function<std::string(const report::Report&)>;

  // Adds --json, --junit and --html.
  void add_options(CLI::App& app);
  // Adds one more file flag, such as --csv.
  void add_option(CLI::App& app, const std::string& flag, const std::string& help, Renderer render);

  // Throws UsageError if a file cannot be written, is named twice, or is one of the `inputs`.
  void check(const std::vector<std::string>& inputs = {}) const;

  // Replaces the regular files, so that they tell the truth if this process is killed.
  void checkpoint(const report::Report& report) const;

  // Writes every file, prints the summary and returns the exit code.
  int finish(const report::Report& report) const;

  // Standard output, unless a file goes there.
  int console_fd() const;
  // For a command that writes there itself.
  void leave_standard_output_free() { standard_output_taken_ = true; }

  bool has_flag(const std::string& flag) const;

 private:
  struct File {
    std::string flag;
    std::string path;
    Renderer render;
  };
  std::list<File> files_;  // the parser keeps the address of each path
  bool standard_output_taken_ = false;
};

void remember_command_line(std::vector<std::string> words);
const std::vector<std::string>& command_line();

// A report with the time, the command line and commtest's version filled in.
report::Report new_report();

}  // namespace commtest::cmd
