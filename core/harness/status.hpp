#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace commtest::harness {

// From the mildest to the gravest: of several runs of one case, the gravest stands.
enum class Status { skip, unsupported, pass, warn, known, not_run, error, fail, timeout, crash };

constexpr std::array<std::string_view, 10> kStatusNames = {
    "skip", "unsupported", "pass", "warn", "known", "not-run", "error", "fail", "timeout", "crash"};

constexpr std::string_view name(Status status) { return kStatusNames.at(static_cast<int>(status)); }

constexpr std::optional<Status> parse_status(std::string_view text) {
  for (std::size_t i = 0; i < kStatusNames.size(); ++i) {
    if (kStatusNames.at(i) == text) return static_cast<Status>(i);
  }
  return std::nullopt;
}

constexpr bool fails_run(Status status, bool strict) {
  return status >= (strict ? Status::warn : Status::not_run);
}

}  // namespace commtest::harness
