#pragma once

#include <vector>

#include "core/harness/case.hpp"
#include "suites/session/session.hpp"

namespace commtest::suites::session {

// What holds for a session whether or not MPI_Init was called. Each is a case beside MPI_Init, and
// a part of session.alone.rules. All that it does must be in trials.
struct Rule {
  const char* id;
  const char* claim;
  const char* source;
  std::vector<std::string> symbols;  // beyond those of Session
  void (*run)(Context&, const Session&);
};
using Rules = std::vector<Rule>;

Rules process_set_rules();
Rules communicator_rules();
Rules handle_rules();

harness::Cases alone_cases(const Rules& rules);

}  // namespace commtest::suites::session
