#include "core/accept/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

constexpr std::ptrdiff_t kNamesShown = 8;

std::string slow_figures(const Record& record, const PeerGroup& group, const Reference& reference) {
  std::vector<std::string> parts;
  for (const int figure : kFigures) {
    const double value = record.best[figure];
    if (!reference.is_slow(figure, value)) continue;
    const std::string against =
        reference.breaks_limit(figure, value)
            ? "the policy's limit of " + amount(figure, reference.standard.limit[figure])
            : fmt::format("{} for other {}", amount(figure, reference.peers[figure]), group.name);
    parts.push_back(fmt::format("{} {} at best, against {}", metric(group.is_link, figure).label,
                                amount(figure, value), against));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string_view predicate(Fault fault) {
  if (fault == Fault::corrupt) return "corrupts data";
  return fault == Fault::slow ? "is slow" : "does not answer";
}

}  // namespace

std::string some_names(const std::vector<std::string>& names) {
  const std::ptrdiff_t shown = std::min(std::ssize(names), kNamesShown);
  std::string text = fmt::format("{}", fmt::join(names.begin(), names.begin() + shown, ", "));
  if (std::ssize(names) > shown) text += fmt::format(" and {} more", std::ssize(names) - shown);
  return text;
}

std::string amount(int figure, double value) {
  const std::string_view unit = figure == kRate ? "MB/s" : "us";
  return value >= 100 ? fmt::format("{:.0f} {}", value, unit)
                      : fmt::format("{:.3g} {}", value, unit);
}

std::string_view name(Fault fault) {
  constexpr std::array<std::string_view, 4> kNames = {"ok", "slow", "unreachable", "corrupt"};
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

std::string describe(const Suspect& suspect, const Evidence& evidence, const Diagnosis& diagnosis) {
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
  return text + ": " + (suspect.fault == Fault::corrupt ? example.corruption : example.silence);
}

}  // namespace commtest::accept
