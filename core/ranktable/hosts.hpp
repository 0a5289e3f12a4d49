#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/support/json_fwd.hpp"

// The hosts of a running job.
namespace commtest::ranktable {

struct Host {
  std::string name;
  std::string boot_id;                 // tells apart machines that share a name
  std::vector<std::string> addresses;  // of its interfaces
  std::vector<int> ranks;              // rising

  // Whether this is one of its addresses, or its name with or without the domain.
  bool answers_to(std::string_view name_or_address) const;
};

void to_json(Json& json, const Host& host);
void from_json(const Json& json, Host& host);

// Asks only the kernel. Its ranks are left empty.
Host this_host();

// From what each rank found, in the order of their lowest ranks.
std::vector<Host> distinct_hosts(const std::vector<Host>& by_rank);

// A 1.0 table in which each host is a server, and its ranks have devices 0, 1, 2 and so on.
std::string generate_table(const std::vector<Host>& hosts);

}  // namespace commtest::ranktable
