#pragma once

#include <string>

#include "core/report/console.hpp"

namespace commtest::cmd {

// On a terminal, one line that is redrawn. In a log, that line now and then, or a line for each
// case.
class Progress {
 public:
  Progress(int fd, report::Detail detail, int total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void started(const std::string& case_id);
  // What a long case is doing. A log gets a line for each milestone.
  void tell(const std::string& activity, bool is_milestone);
  void finished(const report::CaseResult& result);
  void add_to_total(int count) { total_ += count; }

 private:
  void redraw(const std::string& activity);
  void show(const std::string& line, bool is_due);

  int fd_;
  report::Detail detail_;
  bool interactive_;
  double last_logged_;
  int total_;
  int done_ = 0;
  int failed_ = 0;
};

}  // namespace commtest::cmd
