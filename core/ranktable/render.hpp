#pragma once

#include <string>

#include "core/harness/settings.hpp"

// A table's placement as text, for people and for launchers.
namespace commtest::ranktable {

// Pods, servers and ranks, as a tree.
std::string render_tree(const harness::TableLayout& table);

enum class HostFormat { openmpi, rankfile, slurm };
enum class HostName { server_id, host_ip };

// Throws UsageError for a server that is not named as a host, and for an order of ranks that the
// format cannot express.
std::string render_hosts(const harness::TableLayout& table, HostFormat format, HostName naming);

}  // namespace commtest::ranktable
