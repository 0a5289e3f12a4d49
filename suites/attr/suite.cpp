#include "suites/attr/suite.hpp"

#include "core/mpi/yielding.hpp"
#include "suites/attr/topics.hpp"

namespace commtest::suites::attr {

harness::Cases cases(const harness::Settings& /*settings*/) {
  harness::Cases all;

  for (const auto topic :
       {storing_cases, copying_cases, constructor_cases, predefined_cases, random_walk_cases,
        nested_call_cases, lifetime_cases, failing_callback_cases}) {
    append(all, topic());
  }
  mpi::yield_in(all);
  return all;
}

}  // namespace commtest::suites::attr
