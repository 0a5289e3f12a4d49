#include "suites/threads/suite.hpp"

#include "core/mpi/yielding.hpp"
#include "suites/threads/topics.hpp"

namespace commtest::suites::threads {

harness::Cases cases(const harness::Settings& /*settings*/) {
  harness::Cases all = level_cases();
  // Those most likely to need witnesses come first, so that their jobs run beside the rest. A
  // library that fails the last topic may no longer be safe for the others.
  for (const auto topic : {object_cases, window_cases, collective_cases, blocking_cases,
                           message_cases, partition_cases, lasting_level_cases}) {
    for (harness::Case& test : topic())
      all.emplace_back(std::move(test)).needs.start = harness::Start::multiple;
  }
  mpi::yield_in(all);
  return all;
}

}  // namespace commtest::suites::threads
