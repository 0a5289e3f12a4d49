#include "core/accept/tickets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/accept/burn_in.hpp"
#include "core/accept/check_survey.hpp"
#include "core/accept/conclusion.hpp"
#include "core/accept/inventory.hpp"
#include "core/accept/library_verdict.hpp"
#include "core/report/acceptance.hpp"
#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

using Names = std::vector<std::string>;

// The fewest with which a slow host can be told from a slow link.
constexpr std::size_t kHostsToCompare = 3;
constexpr std::size_t kMostInventories = 2;

Names flags_for(const report::Finding& finding) {
  std::set<std::string> suites;
  for (const std::string& id : finding.extra.value(kCasesKey, Names()))
    suites.insert(id.substr(0, id.find('.')));
  Names flags = {"--suite", suites.empty() ? "none" : fmt::format("{}", fmt::join(suites, ","))};
  if (finding.extra.contains(kPolicyKey))
    flags.insert(flags.end(), {"--policy", report::extra_text(finding, kPolicyKey)});
  if (finding.extra.contains(kSecondsKey)) {
    const int minutes = static_cast<int>(2 * finding.extra[kSecondsKey].get<double>() / 60) + 1;
    flags.insert(flags.end(), {"--duration", fmt::format("{}m", minutes)});
  }
  return flags;
}

}  // namespace

void add_tickets(const std::vector<HostProfile>& hosts, const CommandOn& command_on,
                 report::Report& report) {
  std::set<std::string> unsound;
  for (const report::Finding& finding : report.findings) {
    if (finding.severity == report::Severity::error)
      unsound.insert(finding.hosts.begin(), finding.hosts.end());
  }
  std::map<std::string, const HostProfile*> by_name;
  for (const HostProfile& host : hosts) by_name[host.name] = &host;

  for (report::Finding& finding : report.findings) {
    if (finding.severity == report::Severity::info || finding.kind == kNotMeasured) continue;
    Names group = finding.hosts;
    for (auto host = hosts.begin(); host != hosts.end() && group.size() < kHostsToCompare; ++host) {
      if (!unsound.contains(host->name) && std::ranges::count(group, host->name) == 0)
        group.push_back(host->name);
    }
    std::string facts;
    for (std::size_t i = 0; i < std::min(finding.hosts.size(), kMostInventories); ++i) {
      const auto host = by_name.find(finding.hosts[i]);
      if (host != by_name.end() && host->second->cores > 0)
        facts += inventory_of(*host->second) + " ";
    }
    const std::string command = command_on(group, flags_for(finding));
    finding.extra[report::kTicket] = fmt::format(
        "An acceptance test of {} (commtest {}, {}, begun {}) found: {}\n{}To measure it "
        "again:\n{}",
        counted(hosts.size(), "host"), report.run.tool_version, report.run.mpi_library,
        report.run.started, finding.message, facts, command);
    finding.extra[report::kTicketCommand] = command;
  }
}

}  // namespace commtest::accept
