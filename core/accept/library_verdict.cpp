#include "core/accept/library_verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/report/acceptance.hpp"
#include "core/report/causes.hpp"
#include "core/report/failures.hpp"
#include "core/report/message.hpp"
#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

using harness::Problem;
using report::CaseResult;
using report::Status;

constexpr std::size_t kMostHostsAlone = 32;

struct Lead {
  std::string case_id;
  Problem problem;
};

std::set<std::string> ids_of(const std::vector<Lead>& leads) {
  std::set<std::string> ids;
  for (const Lead& lead : leads) ids.insert(lead.case_id);
  return ids;
}

const Problem* same_problem(const Lead& lead, const Results& results) {
  const auto result = std::ranges::find(results, lead.case_id, &CaseResult::id);
  if (result == results.end()) return nullptr;
  const auto same =
      std::ranges::find(result->problems, report::signature_of(lead.problem), report::signature_of);
  return same == result->problems.end() ? nullptr : &*same;
}

// Twice, since an intermittent defect may strike the same host again by chance.
std::vector<Lead> staying_put(std::vector<Lead> leads, const Roster& roster,
                              const TryCases& try_cases) {
  Group order = roster.present();
  std::erase_if(leads, [&](const Lead& lead) {
    return lead.problem.hosts.empty() || 2 * lead.problem.hosts.size() > order.size();
  });
  for (int turn = 0; turn < 2 && !leads.empty(); ++turn) {
    std::ranges::rotate(order, order.begin() + 1);
    const Results results = try_cases(ids_of(leads), {roster.slots_of(order)}).front();
    std::erase_if(leads, [&](const Lead& lead) {
      const Problem* const again = same_problem(lead, results);
      return again == nullptr || !std::ranges::is_permutation(again->hosts, lead.problem.hosts) ||
             (turn == 0 && again->ranks == lead.problem.ranks);
    });
  }
  return leads;
}

// One host's wrong contribution to a collective shows on all of them.
std::vector<Lead> showing_alone(std::set<std::string> ids, const Roster& roster,
                                const TryCases& try_cases) {
  const Group hosts = roster.present();
  if (hosts.size() < 3 || hosts.size() > kMostHostsAlone) return {};
  std::vector<Slots> each;
  for (const int host : hosts) {
    harness::HostSlots slots = roster.slots_of({host}).front();
    slots.ranks = std::max(2, roster.slots_of(hosts).front().ranks);
    each.push_back({slots});
  }
  std::vector<Lead> leads;
  for (int turn = 0; turn < 2 && !ids.empty(); ++turn) {
    std::map<std::string, std::size_t> passes;
    std::vector<Lead> now;
    for (const Results& results : try_cases(ids, each)) {
      for (const CaseResult& result : results) {
        if (result.status >= Status::pass && !fails_run(result.status, false)) ++passes[result.id];
        if (result.status == Status::fail)
          now.push_back({result.id, *std::ranges::find_if(result.problems, report::is_new)});
      }
    }
    std::erase_if(now, [&](const Lead& lead) {
      const auto is_same = [&](const Lead& earlier) {
        return earlier.case_id == lead.case_id && earlier.problem.hosts == lead.problem.hosts;
      };
      return 2 * passes[lead.case_id] <= hosts.size() ||
             (turn > 0 && std::ranges::none_of(leads, is_same));
    });
    leads = std::move(now);
    ids = ids_of(leads);
  }
  return leads;
}

}  // namespace

std::vector<report::Finding> follow_failures(const Results& failed, const Roster& roster,
                                             const TryCases& try_cases) {
  std::vector<Lead> leads;
  std::set<std::string> wrong;
  for (const CaseResult& result : failed) {
    if (result.status == Status::fail) wrong.insert(result.id);
    for (const Problem& problem : result.problems) {
      if (report::is_new(problem)) leads.push_back({result.id, problem});
    }
  }
  leads = staying_put(std::move(leads), roster, try_cases);
  for (const Lead& lead : leads) wrong.erase(lead.case_id);
  std::ranges::move(showing_alone(wrong, roster, try_cases), std::back_inserter(leads));

  std::map<std::string, std::vector<Lead>> by_host;
  for (const Lead& lead : leads) {
    for (const std::string& host : lead.problem.hosts) by_host[host].push_back(lead);
  }
  std::vector<report::Finding> findings;
  for (const auto& [host, own] : by_host) {
    const std::set<std::string> ids = ids_of(own);
    findings.push_back({report::Severity::error,
                        report::kFailedHost,
                        {host},
                        fmt::format("{} fails {} that other hosts pass, such as {}: {}", host,
                                    counted(ids.size(), "case"), own.front().case_id,
                                    report::message_of(std::vector{own.front().problem})),
                        {{kCasesKey, ids}}});
  }
  return findings;
}

void blame_library(const std::set<std::string>& suites, report::Report& report) {
  std::set<std::string> of_hosts;
  for (const report::Finding& finding : report.findings)
    of_hosts.merge(finding.extra.value(kCasesKey, std::set<std::string>()));
  std::vector<std::string> ids;
  std::set<std::string> named;
  std::string example;
  for (const CaseResult& result : report.cases) {
    if (result.status <= Status::not_run || !suites.contains(result.suite) ||
        of_hosts.contains(result.id))
      continue;
    if (ids.empty()) example = result.message;
    ids.push_back(result.id);
    named.insert(result.suite);
  }
  if (ids.empty()) return;
  report.findings.push_back(
      {report::Severity::error,
       "library-defect",
       {},
       fmt::format(
           "{} fails {} of {} that no host is to blame for, such as {}; --verbose says more\n{}",
           report.run.mpi_library, counted(ids.size(), "case"), fmt::join(named, ", "), ids.front(),
           example.substr(0, example.find('\n'))),
       {{kCasesKey, ids}}});
}

}  // namespace commtest::accept
