#include "suites/io/suite.hpp"

#include "core/mpi/yielding.hpp"
#include "suites/io/topics.hpp"

namespace commtest::suites::io {

harness::Cases cases(const harness::Settings& /*settings*/) {
  harness::Cases all;
  for (const auto topic : {open_cases, sweep_cases, pointer_cases, request_cases, consistency_cases,
                           property_cases, representation_cases, error_cases})
    append(all, topic());
  // A case opens up to a hundred files, which a parallel file system may take its time over.
  for (harness::Case& test : all) test.timeout_seconds = 120;
  mpi::yield_in(all);
  return all;
}

}  // namespace commtest::suites::io
