#include "suites/comm/suite.hpp"

#include "core/mpi/yielding.hpp"
#include "suites/comm/topics.hpp"

namespace commtest::suites::comm {

harness::Cases cases(const harness::Settings& /*settings*/) {
  harness::Cases all;
  for (auto& topic : {group_cases(), constructor_cases(), inter_cases(), cartesian_cases(),
                      graph_cases(), property_cases()})
    append(all, topic);
  mpi::yield_in(all);
  return all;
}

}  // namespace commtest::suites::comm
