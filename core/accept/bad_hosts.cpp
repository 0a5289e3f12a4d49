#include "core/accept/bad_hosts.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "core/accept/conclusion.hpp"
#include "core/report/acceptance.hpp"
#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

struct HostVerdicts {
  std::set<std::string> passed;  // in lower case
  bool some_untested = false;
};

HostVerdicts host_verdicts(const report::Report& report) {
  HostVerdicts verdicts;
  for (const report::CaseResult& result : report.cases) {
    if (result.suite != kHostSuite) continue;
    if (result.status == report::Status::pass) {
      verdicts.passed.insert(lower_case(result.id.substr(kHostSuite.size() + 1)));
    } else if (result.status != report::Status::fail) {
      verdicts.some_untested = true;
    }
  }
  return verdicts;
}

// Whether an empty list would be a result: hosts have passed, or a link was found to be the fault.
bool has_judged_hosts(const report::Report& report, const HostVerdicts& verdicts) {
  const auto has = [&](const char* kinds) {
    return std::ranges::any_of(report.findings, [&](const report::Finding& finding) {
      return glob_matches(kinds, finding.kind);
    });
  };
  return report::is_acceptance(report) && !has("interrupted") &&
         (!verdicts.passed.empty() || has("*-link"));
}

}  // namespace

std::optional<std::string> render_bad_hosts(const report::Report& report,
                                            const std::string& earlier) {
  std::set<std::string> names;
  for (const report::Finding& finding : report.findings) {
    if (report::blames_host(finding)) names.insert(printable(finding.hosts.front()));
  }
  const HostVerdicts verdicts = host_verdicts(report);
  const bool has_judged = has_judged_hosts(report, verdicts);
  const bool can_clear = has_judged && report.run.complete;
  if (!can_clear || verdicts.some_untested) {
    std::istringstream lines(earlier);
    for (std::string name; std::getline(lines, name);) {
      const bool is_blank = name.find_first_not_of(" \t\r") == std::string::npos;
      if (!is_blank && !(can_clear && verdicts.passed.contains(lower_case(name))))
        names.insert(name);
    }
  }
  if (names.empty() && !has_judged) return std::nullopt;
  std::string text;
  for (const std::string& name : names) text += name + "\n";
  return text;
}

}  // namespace commtest::accept
