#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/accept/plan.hpp"
#include "core/accept/roster.hpp"
#include "core/accept/runner.hpp"

// One acceptance, from its plan to the findings.
namespace commtest::accept {

struct Acceptance {
  std::vector<report::Published> published;  // the timings of the benchmarks are among these
  Roster roster;
  std::vector<HostProfile> hosts;  // those listed, or else those that answered
};

// Runs the plan, and adds its verdict on the hosts and the library to the runner's `report`.
Acceptance run_acceptance(const Plan& plan, Runner& runner, report::Report& report);

// The line that runs `commtest accept` on these hosts, with these further flags.
using CommandOnSlots =
    std::function<std::string(const Slots& hosts, const std::vector<std::string>& flags)>;

// As in tickets.hpp, for a report that has all its findings.
void add_tickets(const Acceptance& acceptance, const CommandOnSlots& command_on,
                 report::Report& report);

}  // namespace commtest::accept
