#pragma once

#include <string>
#include <vector>

#include "core/report/model.hpp"

// Known defects in the words of someone who writes MPI programs, for every writer alike.
namespace commtest::report {

using Defects = std::vector<KnownDefect>;

// "Wrong data, with no error"
std::string impact_title(const std::string& impact);

struct ImpactGroup {
  std::string impact;
  Defects defects;
  Defects not_called;  // those that the programs of --program cannot meet

  std::string heading() const;
};

// The gravest first, and only those that have a defect.
std::vector<ImpactGroup> by_impact(const Defects& defects);

// "Fixed in 5.0.11.", "A setting avoids it.", both, or nothing.
std::string remedy_of(const KnownDefect& defect);

// A line for each: how much it calls, or why that cannot be told.
std::vector<std::string> program_lines(const std::vector<CheckedProgram>& programs);

// What stands above the defects: whose they are, and what became of the programs.
std::vector<std::string> defects_preface(const Report& report);
std::vector<std::string> defects_preface(const std::string& library, const Defects& on_record,
                                         const std::vector<CheckedProgram>& programs);

// "export A=1 B=2", for a shell.
std::string export_line(const std::map<std::string, std::string>& variables);

// Lines for a shell: the few settings that avoid the gravest of the defects, and in a comment the
// nearest release that fixes the most. Those that no program can meet do not count.
std::vector<std::string> advice_for(const std::string& library, const Defects& defects);

}  // namespace commtest::report
