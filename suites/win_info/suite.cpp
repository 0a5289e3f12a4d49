#include "suites/win_info/suite.hpp"

#include "core/mpi/yielding.hpp"
#include "suites/win_info/topics.hpp"

namespace commtest::suites::win_info {

harness::Cases cases(const harness::Settings& /*settings*/) {
  harness::Cases all;
  for (const auto topic :
       {info_object_cases, window_hint_cases, isolation_cases, shared_layout_cases, memory_cases,
        error_handler_cases, rma_behaviour_cases, communicator_hint_cases}) {
    append(all, topic());
  }
  mpi::yield_in(all);
  return all;
}

}  // namespace commtest::suites::win_info
