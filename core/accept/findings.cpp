#include "core/accept/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/accept/wording.hpp"
#include "core/report/acceptance.hpp"
#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

using report::Finding;
using report::inconclusive;
using report::Severity;

// A bad switch makes thousands of bad links, and a list of them all would hide everything else.
constexpr std::size_t kLinksNamed = 100;
constexpr double kLeastLossToTell = 0.001;

// The hosts of these findings, each once.
std::vector<std::string> hosts_in(Findings::const_iterator first, Findings::const_iterator last) {
  std::set<std::string> hosts;
  for (; first != last; ++first) hosts.insert(first->hosts.begin(), first->hosts.end());
  return {hosts.begin(), hosts.end()};
}

void append_abridged(Findings& findings, Findings more) {
  if (more.size() > kLinksNamed) {
    Finding& rest = more[kLinksNamed];
    rest.hosts = hosts_in(more.begin() + kLinksNamed, more.end());
    rest.message = fmt::format("{} more like the above, on {}", more.size() - kLinksNamed,
                               some_names(rest.hosts));
    more.resize(kLinksNamed + 1);
  }
  std::ranges::move(more, std::back_inserter(findings));
}

Finding finding_for(const Suspect& suspect, const Evidence& evidence, const Diagnosis& diagnosis) {
  const auto hosts = names_of(evidence.hosts(), suspect.subject);
  std::string message = describe(suspect, evidence, diagnosis);
  if (!suspect.confirmed && may_be_noise(suspect.fault)) {
    return inconclusive(hosts, "not confirmed: " + message);
  }
  const bool link = suspect.subject.is_link();
  if (link && evidence.host_count() == 2) {
    message += "; 2 hosts are too few to tell a bad link from a bad host";
  }
  const std::string kind = fmt::format("{}-{}", name(suspect.fault), link ? "link" : "host");
  return {Severity::error, kind, hosts, message};
}

std::string figures_text(const PeerGroup& group, const Figures& figures) {
  std::vector<std::string> parts;
  for (const int figure : kFigures) {
    if (figures[figure] <= 0) continue;
    parts.push_back(
        fmt::format("{} {}", metric(group.is_link, figure).label, amount(figure, figures[figure])));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

bool has_own_standard(const Reference& reference) {
  return reference.baseline != Figures{} || reference.standard.limit != Figures{};
}

}  // namespace

Findings suspect_findings(const Evidence& evidence, const Diagnosis& diagnosis) {
  Findings findings;
  std::map<std::string, Findings> others;  // by kind
  for (const Suspect& suspect : diagnosis.suspects) {
    Finding finding = finding_for(suspect, evidence, diagnosis);
    Findings& list = report::blames_host(finding) ? findings : others[finding.kind];
    list.push_back(std::move(finding));
  }
  if (!diagnosis.widespread.empty()) {
    findings.push_back({.kind = report::kWrongResult,
                        .message = "everyday traffic gives wrong results that follow no host or "
                                   "link, so suspect the MPI library: " +
                                   diagnosis.widespread});
  }
  for (const Record& record : evidence.records()) {
    if (record.silence.empty() || record.silences > 0) continue;
    others["unstable"].push_back(
        {Severity::warning, "unstable", names_of(evidence.hosts(), record.pair),
         fmt::format("{} was silent, and answered later: {}",
                     title_of(evidence.hosts(), record.pair), record.silence)});
  }
  for (auto& [kind, list] : others) append_abridged(findings, std::move(list));
  return findings;
}

Findings interruption_findings(const MeasurementLog& log) {
  const std::vector<HostProfile>& all = log.evidence()->hosts();
  Findings findings;
  if (!log.lost_ranks().empty()) {
    findings.push_back(
        {.kind = "unreachable-ranks",
         .message = fmt::format("no answer from {} to rank 0 on {}, directly or through other "
                                "hosts; with -n, commtest can also tell which hosts these are",
                                log.lost_ranks().phrase(), all.front().name)});
  }
  std::vector<std::string> hosts;
  std::vector<std::string> titles;
  for (const Pair pair : log.interrupted()) {
    std::ranges::move(names_of(all, pair), std::back_inserter(hosts));
    titles.push_back(title_of(all, pair));
  }
  if (!titles.empty()) {
    findings.push_back({Severity::error, "unfinished", hosts,
                        "the job ended while measuring " + some_names(titles)});
  }
  return findings;
}

Findings baseline_findings(const Evidence& evidence, const Diagnosis& diagnosis,
                           const Criteria& criteria) {
  const bool has_baseline = !criteria.hosts.baseline.empty();
  Findings findings;
  for (std::size_t index = 0; index < evidence.groups().size(); ++index) {
    const PeerGroup& group = evidence.groups()[index];
    const Reference& reference = diagnosis.references[index];
    if (has_baseline && reference.baseline == Figures{} && reference.typical != Figures{}) {
      findings.push_back(inconclusive(
          {}, fmt::format("the baseline has no {}; take one with the same pods and ranks per host",
                          group.name)));
    }
    for (const int figure : kFigures) {
      if (!reference.has_regressed(figure)) continue;
      findings.push_back(
          {.kind = "regression",
           .message = fmt::format("{} are slow as a whole: {} {}, against {} in the baseline",
                                  group.name, metric(group.is_link, figure).label,
                                  amount(figure, reference.at_best[figure]),
                                  amount(figure, reference.baseline[figure]))});
    }
  }
  return findings;
}

Findings coverage_findings(const Evidence& evidence, const Diagnosis& diagnosis,
                           const Coverage& coverage) {
  std::string text = "1 host, so no links";
  if (coverage.possible > 0) {
    text = fmt::format("{} of {} between {} hosts measured in {}", coverage.links,
                       counted(coverage.possible, "link"), evidence.host_count(),
                       counted(coverage.rounds, "round"));
    if (evidence.host_count() < kFewestHostsForHalves) text += "; too few hosts to load an uplink";
  }
  bool links_judged = false;
  for (std::size_t index = 0; index < evidence.groups().size(); ++index) {
    const PeerGroup& group = evidence.groups()[index];
    const Reference& reference = diagnosis.references[index];
    if (reference.typical == Figures{}) continue;
    const bool judged = group.records.size() > 1 || has_own_standard(reference);
    links_judged = links_judged || (judged && group.is_link);
    const std::string loss =
        reference.loss < kLeastLossToTell
            ? ""
            : fmt::format(", {} of TCP's segments lost", percent(reference.loss));
    text += fmt::format("\n{}: {}{}{}", group.name, figures_text(group, reference.typical), loss,
                        judged ? "" : " (speed not judged: no peer, limit or baseline)");
  }
  Findings findings = {{Severity::info, "coverage", {}, text}};
  if (coverage.links > 0 && !links_judged) {
    findings.push_back(inconclusive({},
                                    "too few hosts to tell whether a link is slow: add a host, "
                                    "limits in --policy, or a --baseline"));
  }
  return findings;
}

}  // namespace commtest::accept
