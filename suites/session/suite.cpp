#include "suites/session/suite.hpp"

#include "core/mpi/yielding.hpp"
#include "suites/session/topics.hpp"

namespace commtest::suites::session {

harness::Cases cases(const harness::Settings& /*settings*/) {
  Rules rules;
  for (const Rules& topic : {process_set_rules(), handle_rules(), communicator_rules()})
    rules.insert(rules.end(), topic.begin(), topic.end());

  harness::Cases all;
  for (const Rule& rule : rules) {
    all.push_back({.id = rule.id,
                   .claim = rule.claim,
                   .source = rule.source,
                   .needs = {.symbols = rule.symbols},
                   .run = [run = rule.run](Context& t) { run(t, Session(t)); }});
  }
  mpi::yield_in(all);
  append(all, alone_cases(rules));
  for (harness::Case& test : all) {
    test.needs.symbols.insert(test.needs.symbols.begin(),
                              {"MPI_Session_init", "MPI_Session_finalize",
                               "MPI_Group_from_session_pset", "MPI_Comm_create_from_group"});
  }
  return all;
}

}  // namespace commtest::suites::session
