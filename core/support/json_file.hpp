#pragma once

#include <nlohmann/json.hpp>

#include <cstddef>
#include <string>
#include <string_view>

#include "core/support/json_fwd.hpp"

namespace commtest {

constexpr int kMaxJsonDepth = 64;

// Parses JSON that may hold a byte-order mark and comments. Throws UsageError that starts with
// `source` and gives line and column, also for nesting deeper than kMaxJsonDepth.
Json parse_json(std::string_view text, std::string_view source);

Json read_json(const std::string& path, std::string_view what, std::size_t max_bytes);

// Bytes that are not UTF-8 become U+FFFD. A negative indent gives one line of ASCII.
std::string dump_json(const Json& value, int indent = -1);

}  // namespace commtest
