#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace commtest::harness {

// What workers need of a rank table, whatever its layout. The file itself stays with the driver.
struct TableLayout {
  struct Server {
    std::string id;
    std::string host_address;       // empty if the table gives none
    std::string pod;                // empty if the table has no pods
    std::vector<int> ranks;         // in the order of device positions
    std::vector<int> devices;       // physical ids, parallel to `ranks`; -1 for a host rank
    std::string container_address;  // if its ranks may run in a container, which has no other
  };

  std::string path;  // absolute, on the driver's host
  std::vector<Server> servers;
  bool servers_are_hosts = true;  // in the 2.0 layout they are networks, which may span hosts

  int rank_count() const {
    int count = 0;
    for (const auto& server : servers) count += static_cast<int>(server.ranks.size());
    return count;
  }
};

// The same on the driver and on every worker.
struct Settings {
  std::uint64_t seed = 0;
  bool thorough = false;
  bool large = false;  // the cases past 2^31 exist
  std::optional<TableLayout> table;
  std::map<std::string, std::string> suite_options;  // reached through suite_options.hpp
};

}  // namespace commtest::harness
