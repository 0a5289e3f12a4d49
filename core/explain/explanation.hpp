#pragma once

#include <optional>
#include <string>

#include "core/harness/case.hpp"
#include "core/imports/mpi_use.hpp"
#include "core/known/issue.hpp"

// The texts of `commtest explain`.
namespace commtest::explain {

// What the user has.
struct Site {
  std::optional<harness::Library> library;
  const imports::MpiUse& use;
};

std::string explain_defect(known::Issue record, const harness::Cases& cases, const Site& site);

std::string explain_case(const harness::Case& test, known::Issues records, const Site& site);

// The site must have a library. Defects that need a forced algorithm are only counted, unless
// `with_algorithms`.
std::string explain_library(known::Issues records, const Site& site, bool with_algorithms,
                            bool colour);

}  // namespace commtest::explain
