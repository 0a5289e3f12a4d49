#include "core/nightly/cause.hpp"

#include <cmath>

namespace commtest::nightly {

Cause cause_of(const std::string& benchmark, const tracking::Judgement& judgement,
               const report::Report& tonight, const std::map<std::string, double>& usual_ratios) {
  const std::map<std::string, double> ratios = ratios_in(tonight);
  if (ratios.contains(benchmark) && usual_ratios.contains(benchmark)) {
    const bool has_moved = std::log(ratios.at(benchmark) / usual_ratios.at(benchmark)) >
                           judgement.deciding().estimate / 2;
    return has_moved ? Cause::base_is_as_fast : Cause::base_is_slower_too;
  }
  // A busy machine can slow MPI by more than it slows the control.
  if (!judgement.adjusted || judgement.machine_is_slower()) return Cause::unknown;
  return tonight.run.hosts.size() > 1 ? Cause::not_the_hosts : Cause::not_the_host;
}

const char* culprit(Cause cause) {
  if (cause == Cause::base_is_as_fast || cause == Cause::not_the_host) return "library";
  return cause == Cause::base_is_slower_too ? "machine" : "unknown";
}

const char* explanation(Cause cause) {
  switch (cause) {
    case Cause::base_is_as_fast:
      return "It is the library: the base library has not slowed down with it.";
    case Cause::base_is_slower_too:
      return "The base library is slower too, so it is the machine, the network or a setting of "
             "both.";
    case Cause::not_the_host:
      return "It is the library or its settings: the control, which bypasses MPI, does not "
             "explain it.";
    case Cause::not_the_hosts:
      return "It is the library or the network, and not the hosts' cores or memory. --base-mpi "
             "would tell which.";
    default:
      return "It may be the library or the machine. --base-mpi would tell which.";
  }
}

}  // namespace commtest::nightly
