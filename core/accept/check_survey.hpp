#pragma once

#include <functional>
#include <vector>

#include "core/accept/findings.hpp"
#include "core/accept/policy.hpp"
#include "core/accept/site_check.hpp"

// Running a site's check on all hosts, and what follows from it.
namespace commtest::accept {

// The key of Finding::extra for the policy that has the check.
constexpr const char* kPolicyKey = "policy";

// Runs the check on these hosts at once, and returns a result for each.
using RunCheck = std::function<std::vector<CheckResult>(const std::vector<int>& hosts)>;

// Returns the result of each host. Those that lag run again, beside a typical one.
std::vector<CheckResult> conduct_check(const SiteCheck& check, int hosts, const RunCheck& run);

// `results` has those of the policy's first checks, as far as the run came.
Findings check_findings(const Policy& policy, const std::vector<std::vector<CheckResult>>& results,
                        const std::vector<HostProfile>& hosts);

}  // namespace commtest::accept
