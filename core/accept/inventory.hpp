#pragma once

#include <string>
#include <vector>

#include "core/accept/model.hpp"
#include "core/report/model.hpp"

namespace commtest::accept {

// Hosts whose cores, memory, CPU, kernel, MPI library or interfaces differ from the rest.
std::vector<report::Finding> odd_host_findings(const std::vector<HostProfile>& hosts);

// The host's inventory in one sentence; empty if it never gave one.
std::string inventory_of(const HostProfile& host);

}  // namespace commtest::accept
