#include "suites/op/suite.hpp"

#include <boost/algorithm/string/case_conv.hpp>

#include "core/mpi/yielding.hpp"
#include "suites/op/topics.hpp"

namespace commtest::suites::op {

std::string case_id(std::string_view mpi_name, std::string_view name) {
  const std::string topic(mpi_name.substr(mpi_name.find('_') + 1));
  return "op." + boost::to_lower_copy(topic) + "." + std::string(name);
}

harness::Cases cases(const harness::Settings& settings) {
  harness::Cases all;
  for (auto& topic :
       {handle_cases(), operator_cases(), arithmetic_cases(), call_cases(), user_cases(),
        communicator_cases(settings), accumulate_cases(), atomic_cases(), layout_cases()}) {
    append(all, topic);
  }
  // A case makes thousands of collective calls, and on a loaded machine each costs a time slice.
  for (auto& one : all) one.timeout_seconds = 120;
  mpi::yield_in(all);
  if (settings.large) append(all, large_cases());
  return all;
}

}  // namespace commtest::suites::op
