#pragma once

#include <vector>

#include "core/harness/case.hpp"
#include "core/harness/context.hpp"
#include "core/ranktable/hosts.hpp"

// What the files of this suite share.
namespace commtest::suites::topology {

// Leaves the case unless there is a table for as many ranks as the job has.
const harness::TableLayout& table_of_job(harness::Context& t);

// Collective over the world.
std::vector<ranktable::HostIdentity> hosts_of_job(harness::Context& t);

harness::Cases placement_cases();
harness::Cases communicator_cases();

}  // namespace commtest::suites::topology
