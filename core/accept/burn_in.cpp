#include "core/accept/burn_in.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/support/clock.hpp"
#include "core/support/text.hpp"

namespace commtest::accept {

Json progress_entry(double seconds, double duration, bool is_milestone) {
  return {{"burnt", seconds},
          {"activity", fmt::format("burn-in: {} of {}", span_of_time(std::min(seconds, duration)),
                                   span_of_time(duration))},
          {"milestone", is_milestone}};
}

void BurnInLog::add(const Json& entry, std::time_t arrived) {
  if (entry.contains("burnt")) now_ = {entry["burnt"], arrived};
  if (now_.time == 0) now_.time = arrived;
  if (is_discovery(entry)) looks_.push_back({now_});
  if (!looks_.empty()) looks_.back().log.add(entry);
}

Findings BurnInLog::new_findings(const Findings& earlier) {
  using Subject = std::pair<std::string, std::vector<std::string>>;
  std::set<Subject> told;
  for (const report::Finding& finding : earlier) told.emplace(finding.kind, finding.hosts);
  Findings findings;
  std::map<Subject, Moment> slow_before;
  for (const Look& look : std::exchange(looks_, {})) {
    const Evidence& evidence = *look.log.evidence();
    std::map<Subject, Moment> slow_now;
    for (report::Finding& finding : suspect_findings(evidence, diagnose(evidence, criteria_))) {
      const Subject subject(finding.kind, finding.hosts);
      if (finding.kind == report::kInconclusive) continue;
      Moment began = look.began;
      // Among so many looks one may be disturbed, so slowness or loss must show in two in a row.
      if (matches_any(finding.kind, {"slow-*", "lossy-*"})) {
        slow_now[subject] = began;
        if (!slow_before.contains(subject)) continue;
        began = slow_before.at(subject);
      }
      if (!told.insert(subject).second) continue;
      stamp(finding, began);
      findings.push_back(std::move(finding));
    }
    slow_before = std::move(slow_now);
  }
  return findings;
}

void BurnInLog::stamp(report::Finding& finding, Moment moment) {
  finding.message.insert(std::min(finding.message.find('\n'), finding.message.size()),
                         fmt::format(" [{} into the burn-in, at {}]", span_of_time(moment.seconds),
                                     utc_text(moment.time)));
  finding.extra[kTimeKey] = utc_text(moment.time);
  finding.extra[kSecondsKey] = std::round(moment.seconds);
}

}  // namespace commtest::accept
