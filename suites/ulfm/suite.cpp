#include "suites/ulfm/suite.hpp"

#include "suites/ulfm/topics.hpp"

namespace commtest::suites::ulfm {

harness::Cases cases(const harness::Settings& /*settings*/) {
  Cases all;
  for (const auto topic :
       {healthy_cases, revoke_cases, agree_cases, shrink_cases, victim_cases, dead_peer_cases,
        request_cases, recovery_cases, respawn_cases, interruption_cases}) {
    append(all, topic());
  }
  for (Case& one : all) one.needs.fault_tolerance = harness::FaultTolerance::on;
  return all;
}

}  // namespace commtest::suites::ulfm
