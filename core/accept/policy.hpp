#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/accept/model.hpp"
#include "core/accept/site_check.hpp"
#include "core/report/model.hpp"

namespace commtest::accept {

struct Policy {
  std::optional<std::vector<std::string>> required_suites;  // none for all
  std::optional<int> host_count;
  std::vector<std::string> host_names;  // empty for any
  std::optional<int> ranks;
  std::optional<int> ranks_per_host;
  std::vector<std::string> ports;  // globs for those that MPI is to use; empty for the fastest
  Criteria criteria;
  std::vector<SiteCheck> checks;
  std::string path;  // as the user gave it
};

// Both throw UsageError that names the source and the place in it. `suites` are the known names.
Policy parse_policy(const Json& document, const std::string& source,
                    const std::vector<std::string>& suites);
Policy read_policy(const std::string& path, const std::vector<std::string>& suites);

// How a job differs from the hosts and ranks that the policy expects.
std::vector<report::Finding> check_expectations(const Policy& policy,
                                                const std::vector<HostProfile>& hosts);

}  // namespace commtest::accept
