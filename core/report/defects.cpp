#include "core/report/defects.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "core/support/text.hpp"

namespace commtest::report {
namespace {

using Variables = std::map<std::string, std::string>;

constexpr int kMostSettings = 3;
constexpr const char* kNoOtherRemedy = "No known release or setting helps, unless one is named.";

bool may_be_met(const KnownDefect& defect) { return defect.touches_program.value_or(true); }

// "5 defects, 3 of them wrong data"
std::string amount_of(const Defects& defects) {
  const auto wrong = std::ranges::count(defects, kWrongData, &KnownDefect::impact);
  std::string all = counted(defects.size(), "defect");
  if (wrong == 0) return all;
  return wrong == std::ssize(defects) ? all + " of wrong data"
                                      : fmt::format("{}, {} of wrong data", all, wrong);
}

// One defect of wrong data outweighs any number of crashes, and so on.
std::vector<int> weight_of(const Defects& defects) {
  std::vector<int> counts(impact_names().size() + 1);
  for (const KnownDefect& defect : defects) ++counts[gravity_rank(defect)];
  return counts;
}

bool contradicts(const Variables& setting, const Variables& chosen) {
  return std::ranges::any_of(setting, [&](const auto& variable) {
    return chosen.contains(variable.first) && chosen.at(variable.first) != variable.second;
  });
}

std::vector<std::string> setting_lines(const Defects& defects) {
  std::map<Variables, Defects> avoided;
  for (const KnownDefect& defect : defects) {
    if (!defect.workaround.empty()) avoided[defect.workaround].push_back(defect);
  }
  std::vector<std::string> lines;
  Variables chosen;
  while (!avoided.empty() && std::ssize(lines) < kMostSettings) {
    const auto best = avoided.extract(std::ranges::max_element(
        avoided, {}, [](const auto& entry) { return weight_of(entry.second); }));
    if (contradicts(best.key(), chosen)) continue;
    chosen.insert(best.key().begin(), best.key().end());
    const std::string& effect = best.mapped().front().workaround_effect;
    lines.push_back(fmt::format("{}  # avoids {}{}{}", export_line(best.key()),
                                amount_of(best.mapped()), effect.empty() ? "" : ", and ", effect));
  }
  return lines;
}

// A release has the fixes of those before it.
std::string release_line(const std::string& library, const Defects& defects) {
  const auto is_older = [](const KnownDefect& one, const KnownDefect& other) {
    return strverscmp(one.fixed.c_str(), other.fixed.c_str()) < 0;
  };
  Defects fixed = defects;
  std::erase_if(fixed, [](const KnownDefect& defect) { return defect.fixed.empty(); });
  if (fixed.empty()) return "# No later release is known to fix any of these defects.";
  const std::size_t gravest = gravity_rank(*std::ranges::min_element(fixed, {}, gravity_rank));
  Defects grave = fixed;
  std::erase_if(grave, [&](const KnownDefect& defect) { return gravity_rank(defect) > gravest; });
  const KnownDefect last = *std::ranges::max_element(grave, is_older);
  std::erase_if(fixed, [&](const KnownDefect& defect) { return is_older(last, defect); });
  return fmt::format(
      "# Install {} {}: it fixes {}{}.", harness::library_titled(library).name, last.fixed,
      amount_of(fixed),
      last.fixed_adds == 0 ? "" : fmt::format(", but has {} not seen in yours", last.fixed_adds));
}

std::string program_line(const CheckedProgram& program) {
  if (!program.cannot_tell.empty()) {
    return fmt::format("{}: cannot tell, so every defect counts: {}.", program.path,
                       program.cannot_tell);
  }
  const std::string libraries = program.libraries == 0
                                    ? ""
                                    : fmt::format(", with its {} {}", program.libraries,
                                                  program.libraries == 1 ? "library" : "libraries");
  return fmt::format("{} calls {}{}.{}", program.path, counted(program.functions, "MPI function"),
                     libraries,
                     program.opens_libraries ? " What it opens at run time was not read." : "");
}

}  // namespace

std::string impact_title(const std::string& impact) {
  static const std::map<std::string, std::string> titles = {
      {kWrongData, "Wrong data, with no error"},
      {"crash", "Crashes"},
      {"hang", "Hangs"},
      {"wrong-error", "Wrong or missing errors"},
      {"minor", "Minor"}};
  return titles.contains(impact) ? titles.at(impact) : "Impact not stated";
}

std::string ImpactGroup::heading() const {
  std::string all = fmt::format("{}: {}", impact_title(impact),
                                counted(defects.size() + not_called.size(), "defect"));
  if (not_called.empty() && !defects.front().touches_program) return all;
  return fmt::format("{} (can meet: {}, does not call: {})", all, defects.size(),
                     not_called.size());
}

std::vector<ImpactGroup> by_impact(const Defects& defects) {
  std::map<std::size_t, ImpactGroup> by_rank;
  for (const KnownDefect& defect : defects) {
    ImpactGroup& group = by_rank[gravity_rank(defect)];
    group.impact = defect.impact;
    (may_be_met(defect) ? group.defects : group.not_called).push_back(defect);
  }
  std::vector<ImpactGroup> groups;
  groups.reserve(by_rank.size());
  for (auto& entry : by_rank) groups.push_back(std::move(entry.second));
  return groups;
}

std::string remedy_of(const KnownDefect& defect) {
  std::vector<std::string> parts;
  if (!defect.fixed.empty()) parts.push_back(fmt::format("Fixed in {}.", defect.fixed));
  if (!defect.workaround.empty()) parts.emplace_back("A setting avoids it.");
  return fmt::format("{}", fmt::join(parts, " "));
}

std::vector<std::string> program_lines(const std::vector<CheckedProgram>& programs) {
  std::vector<std::string> lines;
  std::ranges::transform(programs, std::back_inserter(lines), program_line);
  return lines;
}

std::vector<std::string> defects_preface(const Report& report) {
  std::vector<std::string> lines = program_lines(report.programs);
  if (const std::size_t count = defects_in(report).size(); count > 0) {
    lines.insert(lines.begin(), fmt::format("{} showed {} in this run. {}", report.run.mpi_library,
                                            counted(count, "known defect"), kNoOtherRemedy));
  }
  if (!report.further_defects.empty()) {
    lines.push_back(fmt::format(
        "It can also meet {} on record that this run did not show, as on other hosts: {}.",
        counted(report.further_defects.size(), "defect"), some_names(report.further_defects)));
  }
  return lines;
}

std::vector<std::string> defects_preface(const std::string& library, const Defects& on_record,
                                         const std::vector<CheckedProgram>& programs) {
  std::vector<std::string> lines = program_lines(programs);
  if (!on_record.empty()) {
    lines.insert(lines.begin(), fmt::format("{} has {} on record. {}", library,
                                            counted(on_record.size(), "defect"), kNoOtherRemedy));
  }
  return lines;
}

std::string export_line(const Variables& variables) {
  std::vector<std::string> words = {"export"};
  for (const auto& [name, value] : variables) words.push_back(fmt::format("{}={}", name, value));
  return shell_line(words);
}

// An interactive zsh has no comments, so these hold nothing that it would run.
std::vector<std::string> advice_for(const std::string& library, const Defects& defects) {
  Defects met;
  std::ranges::copy_if(defects, std::back_inserter(met), may_be_met);
  if (met.empty()) return {};
  std::vector<std::string> lines = setting_lines(met);
  lines.push_back(release_line(library, met));
  lines.push_back(fmt::format(
      "# commtest explain ID tells when a defect strikes.{}",
      met.front().touches_program ? "" : " --program FILE tells which your program can meet."));
  std::ranges::transform(lines, lines.begin(), one_line);
  return lines;
}

}  // namespace commtest::report
