#include "suites/engine_ctx/options.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "core/ranktable/document.hpp"
#include "core/support/errors.hpp"
#include "core/support/files.hpp"

namespace commtest::suites::engine_ctx::option {

std::optional<std::string> read_table(const std::string& path) {
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return std::nullopt;
  try {
    return read_file(path, "rank table", ranktable::kMaxFileBytes);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

// Every rank runs the same binary, so its hash function is the same everywhere.
std::string fingerprint(const std::string& text) {
  return fmt::format("{}-{:x}", text.size(), std::hash<std::string>()(text));
}

}  // namespace commtest::suites::engine_ctx::option
