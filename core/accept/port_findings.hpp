#pragma once

#include <map>
#include <string>

#include "core/accept/evidence.hpp"
#include "core/accept/findings.hpp"
#include "core/accept/policy.hpp"
#include "core/accept/port_log.hpp"

// What the counters of the hosts' ports show.
namespace commtest::accept {

// How many times as fast plain TCP must be over one interface for it to count as the faster.
double least_plain_gain(const Criteria& criteria);

// The host's best link as a share of the rate of its fastest carrier; 0 if either is unknown.
double share_of_rate(const Evidence& evidence, int host, const PortUse& use);

// Which ports carried the traffic and how well, and whether it should have taken others.
Findings network_findings(const Evidence& evidence, const PortLog& log, const Policy& policy);

// Ports whose errors, drops, retransmissions or resets grew.
Findings fault_findings(const PortLog& log);

}  // namespace commtest::accept
