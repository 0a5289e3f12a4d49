#include "suites/attr/suite.hpp"

#include "suites/attr/rules.hpp"

namespace commtest::suites::attr {

harness::Cases cases(const harness::Settings& /*settings*/) {
  harness::Cases all;
  // Failing callbacks come late, since the state that they leave behind is open.
  for (const auto topic :
       {storing_cases, copying_cases, constructor_cases, predefined_cases, random_walk_cases,
        nested_call_cases, lifetime_cases, failing_callback_cases}) {
    append(all, topic());
  }
  return all;
}

}  // namespace commtest::suites::attr
