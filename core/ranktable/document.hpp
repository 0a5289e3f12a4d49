#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "core/ranktable/findings.hpp"
#include "core/support/files.hpp"

namespace commtest::ranktable {

constexpr std::size_t kMaxFileBytes = 256 * kMiB;
constexpr std::size_t kMaxValues = 8'000'000;
constexpr std::size_t kMaxKeysPerObject = 256;

struct Document {
  std::unique_ptr<Json> root;                // null if the text is not JSON
  std::optional<std::size_t> trailing_text;  // its offset; only some layouts refuse it
};

// Reads past a byte-order mark and comments, and reports syntax errors, comments and repeated keys.
// Throws UsageError past kMaxJsonDepth, kMaxValues or kMaxKeysPerObject.
Document parse_document(std::string_view text, Findings& findings);

}  // namespace commtest::ranktable
