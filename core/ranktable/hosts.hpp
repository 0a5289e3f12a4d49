#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/support/json_fwd.hpp"

// The hosts of a running job.
namespace commtest::ranktable {

struct HostIdentity {
  std::string name;
  std::string boot_id;                 // tells apart machines that share a name
  std::vector<std::string> addresses;  // of its interfaces
  std::vector<int> ranks;              // rising

  // Whether this is one of its addresses, or its name with or without the domain.
  bool answers_to(std::string_view name_or_address) const;
};

COMMTEST_DECLARE_JSON(HostIdentity);

// Asks only the kernel. Its ranks are left empty.
HostIdentity this_host();

// From what each rank found, in the order of their lowest ranks.
std::vector<HostIdentity> distinct_hosts(const std::vector<HostIdentity>& by_rank);

// A 1.0 table in which each host is a server, and its ranks have devices 0, 1, 2 and so on.
std::string generate_table(const std::vector<HostIdentity>& hosts);

}  // namespace commtest::ranktable
