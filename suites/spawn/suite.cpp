#include "suites/spawn/suite.hpp"

#include "core/mpi/yielding.hpp"
#include "suites/spawn/topics.hpp"

namespace commtest::suites::spawn {

harness::Cases cases(const harness::Settings& settings) {
  harness::Cases all = port_cases();
  append(all, name_cases());
  mpi::yield_in(all);
  append(all, program_cases());
  if (settings.thorough) append(all, refusal_cases());
  return all;
}

}  // namespace commtest::suites::spawn
