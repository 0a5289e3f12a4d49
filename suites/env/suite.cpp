#include "suites/env/suite.hpp"

#include "core/mpi/yielding.hpp"
#include "suites/env/topics.hpp"

namespace commtest::suites::env {

harness::Cases cases(const harness::Settings& /*settings*/) {
  harness::Cases all;
  for (auto& topic : {machine_cases(), error_cases(), memory_cases(), request_cases(),
                      status_cases(), handle_cases(), buffer_cases()})
    append(all, topic);
  mpi::yield_in(all);
  append(all, start_cases());
  append(all, tool_cases());
  return all;
}

}  // namespace commtest::suites::env
