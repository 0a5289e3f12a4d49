#include "core/accept/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

std::string slow_figures(const Record& record, const PeerGroup& group, const Reference& reference) {
  std::vector<std::string> parts;
  for (const int figure : kFigures) {
    const double value = record.best[figure];
    if (!reference.is_slow(figure, value)) continue;
    const std::string against =
        reference.breaks_limit(figure, value)
            ? "the policy's limit of " + amount(figure, reference.standard.limit[figure])
            : fmt::format("{} for other {}", amount(figure, reference.peers[figure]), group.name);
    const std::string where = figure == kRate && !record.where.empty() ? " " + record.where : "";
    parts.push_back(fmt::format("{} {}{}, against {}", metric(group.is_link, figure).label,
                                amount(figure, value), where, against));
    if (figure == kRate) break;  // the other figures follow from it
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string_view predicate(Fault fault) {
  if (fault == Fault::corrupt) return "corrupts data";
  if (fault == Fault::lossy) return "loses packets";
  return fault == Fault::slow ? "is slow" : "does not answer";
}

}  // namespace

std::string amount(int figure, double value) {
  const std::string_view unit = figure == kDelay ? "us" : "MB/s";
  return value >= 100 ? fmt::format("{:.0f} {}", value, unit)
                      : fmt::format("{:.3g} {}", value, unit);
}

std::string percent(double share) { return fmt::format("{:.2g}%", 100 * share); }

std::string_view name(Fault fault) {
  constexpr std::array<std::string_view, 5> kNames = {"ok", "slow", "lossy", "unreachable",
                                                      "corrupt"};
  return kNames.at(static_cast<int>(fault));
}

std::vector<std::string> names_of(const std::vector<HostProfile>& hosts, Pair pair) {
  if (!pair.is_link()) return {hosts[pair.low].name};
  return {hosts[pair.low].name, hosts[pair.high].name};
}

std::string title_of(const std::vector<HostProfile>& hosts, Pair pair) {
  if (!pair.is_link()) return hosts[pair.low].name;
  return fmt::format("the link between {} and {}", hosts[pair.low].name, hosts[pair.high].name);
}

std::string with_cause_first(const std::string& trouble) {
  std::vector<std::string> lines = split_at('\n', trouble);
  std::erase_if(lines, is_stack_frame);
  if (lines.size() < 2) return trouble;
  // Those of ssh, a shell or a worker, which a launcher buries under advice; or who fell silent.
  auto cause = std::find_if(lines.begin() + 1, lines.end(), [](const std::string& line) {
    return matches_any(line, {"*ssh: *", "*Permission denied*", "*Host key*", "*commtest: *",
                              "*No such file*", "*: not found*", "*and silent*", "*Remote daemon*",
                              "*noticed that*", "*unable to launch*"}) &&
           line.find("setpgid") == std::string::npos;
  });
  if (cause != lines.end()) lines.front() += "; " + cause->substr(cause->find_first_not_of(' '));
  constexpr std::size_t kMostLines = 10;
  lines.resize(std::min(lines.size(), kMostLines));
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string describe(const Suspect& suspect, const Evidence& evidence, const Diagnosis& diagnosis) {
  if (suspect.records.empty()) {
    return fmt::format("{} corrupts data, which no other host saw: {}",
                       title_of(evidence.hosts(), suspect.subject),
                       evidence.sightings().at(suspect.subject.low));
  }
  const auto retries = [&](int index) { return evidence.records()[index].retries; };
  const Record& example =
      evidence.records()[*std::ranges::max_element(suspect.records, {}, retries)];
  const PeerGroup& group = evidence.groups()[example.group];
  const bool slow = suspect.fault == Fault::slow;

  std::string text =
      fmt::format("{} {}", title_of(evidence.hosts(), suspect.subject), predicate(suspect.fault));
  if (example.pair != suspect.subject) {
    text += fmt::format(" on {} of its {} measured {}; with {}", suspect.records.size(),
                        suspect.links, slow ? group.name : "links",
                        evidence.hosts()[example.pair.other_than(suspect.subject.low)].name);
  }
  if (slow) {
    return fmt::format("{}: {} (measured again {})", text,
                       slow_figures(example, group, diagnosis.references[example.group]),
                       counted(suspect.retries, "time"));
  }
  if (suspect.fault == Fault::lossy) {
    const auto ports = evidence.carriers().find(suspect.subject.low);
    return fmt::format(
        "{}: TCP lost {} of its segments{}, against {} on other {} (measured again {})", text,
        percent(example.segments.loss()),
        ports == evidence.carriers().end() ? "" : " over " + ports->second,
        percent(diagnosis.references[example.group].loss), group.name,
        counted(suspect.retries, "time"));
  }
  return text + ": " + (suspect.fault == Fault::corrupt ? example.corruption : example.silence);
}

}  // namespace commtest::accept
