#include "core/ranktable/chip.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/ranktable/address.hpp"
#include "core/support/errors.hpp"
#include "core/support/text.hpp"

namespace commtest::ranktable {
namespace {

struct ChipNames {
  std::string_view name;
  std::string_view alias;
};

constexpr std::array<ChipNames, 5> kChips = {
    {{"910", "910A"}, {"310P", "310P3"}, {"A2", "910B"}, {"A3", "910_93"}, {"A5", "950"}}};

}  // namespace

std::string_view name(Chip chip) { return kChips.at(static_cast<int>(chip)).name; }

Chip parse_chip(std::string_view text) {
  const auto* found = std::ranges::find_if(kChips, [&](const ChipNames& chip) {
    return lower_case(text) == lower_case(chip.name) || lower_case(text) == lower_case(chip.alias);
  });
  if (found == kChips.end()) {
    throw UsageError(fmt::format(
        "unknown chip \"{}\"; the choices are 910, 310P, A2 (910B), A3 (910_93) and A5 (950)",
        text));
  }
  return static_cast<Chip>(found - kChips.begin());
}

std::optional<report::Severity> severity_on(std::optional<Chip> chip,
                                            std::initializer_list<Chip> refusing,
                                            report::Severity if_unknown) {
  if (!chip) return if_unknown;
  if (std::ranges::find(refusing, *chip) == refusing.end()) return std::nullopt;
  return report::Severity::error;
}

}  // namespace commtest::ranktable
