#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "core/ranktable/findings.hpp"
#include "core/ranktable/model.hpp"

namespace commtest::ranktable {

// The layout, by the root's keys: several other formats claim HCCL's version numbers.
std::optional<Layout> recognise_layout(const Json& root);

struct LookAlike {
  std::string what;
  std::optional<std::size_t> devices;
};

// For a root of no layout: reports what it is instead.
LookAlike report_look_alike(const Entry& root, Findings& findings);

}  // namespace commtest::ranktable
