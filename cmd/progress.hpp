#pragma once

#include <string>

#include "core/report/model.hpp"

namespace commtest::cmd {

// A line for each case in a log; on a terminal, one line that is redrawn.
class Progress {
 public:
  Progress(int fd, int total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void started(const std::string& case_id);
  void finished(const report::CaseResult& result);
  void leave_out(int count) { total_ -= count; }

 private:
  void redraw(const std::string& activity) const;

  int fd_;
  bool interactive_;
  int total_;
  int done_ = 0;
  int failed_ = 0;
};

}  // namespace commtest::cmd
