#include "core/harness/environment.hpp"

#include <unistd.h>

#include <algorithm>

#include "core/support/text.hpp"

namespace commtest::harness {

Environment parse_environment(const std::vector<std::string>& assignments) {
  Environment environment;
  for (const auto& assignment : assignments) {
    const auto equals = assignment.find('=');
    if (equals == std::string::npos) continue;
    environment.emplace(assignment.substr(0, equals), assignment.substr(equals + 1));
  }
  return environment;
}

Environment current_environment() {
  std::vector<std::string> assignments;
  for (char** entry = environ; *entry != nullptr; ++entry) assignments.emplace_back(*entry);
  return parse_environment(assignments);
}

bool is_carried(const std::string& name) {
  const bool is_of_one_host = matches_any(
      name, {"*_INTERFACE_HOSTNAME", "HCCL_IF_IP", "*_VISIBLE_DEVICES", "ASCEND_DEVICE_ID"});
  return !is_of_one_host &&
         matches_any(name, {kPreload, "LD_LIBRARY_PATH", "OPAL_PREFIX", "UCX_*", "UCC_*", "FI_*",
                            "PSM[23]_*", "HCOLL_*", "HCCL_*", "ASCEND_*", "MPIR_CVAR_*", "MPICH_*",
                            "MVP_*", "MV2_*", "COMMTEST_*"});
}

bool is_secret(const std::string& name) {
  return matches_any(name, {"*KEY*", "*TOKEN*", "*SECRET*", "*PASSW*", "*CREDENTIAL*"});
}

std::vector<std::string> paths_in(std::string list) {
  std::ranges::replace(list, ' ', ':');
  std::vector<std::string> paths = split_at(':', list);
  std::erase(paths, "");
  return paths;
}

}  // namespace commtest::harness
