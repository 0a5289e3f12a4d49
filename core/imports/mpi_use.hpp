#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/report/model.hpp"

namespace commtest::imports {

// What the programs of --program take from MPI, all together and with the libraries that they need.
class MpiUse {
 public:
  // Reads the files, and runs nothing. Throws UsageError for one that is no program.
  explicit MpiUse(const std::vector<std::string>& paths = {});

  const std::vector<report::CheckedProgram>& programs() const { return programs_; }

  // What the programs lack to meet the defect: one of its lists of functions and handles. It is
  // empty if they can meet it, or if that cannot be told.
  std::vector<std::string> lacking_for(const report::KnownDefect& defect) const;

  // These do nothing if there is no program.
  void mark(report::KnownDefect& defect) const;
  // `on_record` has the defects of the report's library, whether they showed or not.
  void mark(report::Report& report, const std::vector<report::KnownDefect>& on_record = {}) const;

 private:
  bool may_use(const std::string& name) const;

  std::vector<report::CheckedProgram> programs_;
  std::set<std::string> functions_;  // their keys
  std::set<std::string> handles_;    // Open MPI's symbols
  bool shows_handles_ = true;
  bool has_executable_ = false;
};

}  // namespace commtest::imports
