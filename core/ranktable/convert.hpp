#pragma once

#include <optional>
#include <string>

#include "core/ranktable/check.hpp"

namespace commtest::ranktable {

// The table's clean form, in its own layout or in another. Keys that commtest does not know are
// kept. The table must be placed. Throws UsageError if the layout cannot hold the table, or needs
// something that the table does not say.
std::string convert(const Checked& checked, std::optional<Layout> to = std::nullopt);

}  // namespace commtest::ranktable
