#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "core/report/model.hpp"

namespace commtest::ranktable {

enum class Chip { c910, c310p, a2, a3, a5 };

std::string_view name(Chip chip);

// Takes the other names too: 910B, 910_93, 950 and 310P3. Throws UsageError.
Chip parse_chip(std::string_view text);

// How grave it is to break a rule that only the `refusing` chips enforce: an error on those,
// `if_unknown` when no chip is given, and nothing on the others.
std::optional<report::Severity> severity_on(std::optional<Chip> chip,
                                            std::initializer_list<Chip> refusing,
                                            report::Severity if_unknown);

}  // namespace commtest::ranktable
