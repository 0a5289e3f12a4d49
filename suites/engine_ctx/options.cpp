#include "suites/engine_ctx/options.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "core/ranktable/document.hpp"
#include "core/support/errors.hpp"
#include "core/support/files.hpp"
#include "core/support/json_struct.hpp"

namespace commtest::suites::engine_ctx {

COMMTEST_JSON_STRUCT(Options, provider, library_folder, table_fingerprint, table_refusal)

std::optional<std::string> read_table(const std::string& path) {
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return std::nullopt;
  try {
    return read_file(path, "rank table", ranktable::kMaxFileBytes);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

// Every rank runs the same binary, so its hash function is the same everywhere.
std::string fingerprint_of(const std::string& text) {
  return fmt::format("{}-{:x}", text.size(), std::hash<std::string>()(text));
}

}  // namespace commtest::suites::engine_ctx
