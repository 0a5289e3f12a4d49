#include "core/support/json_file.hpp"

#include <fmt/format.h>

#include "core/support/errors.hpp"
#include "core/support/files.hpp"
#include "core/support/json_limits.hpp"
#include "core/support/text.hpp"

namespace commtest {

Json parse_json(std::string_view text, std::string_view source) {
  if (const std::string limit = exceeded_limit(text, {}); !limit.empty())
    throw UsageError(fmt::format("{}: {}", source, limit));
  try {
    return Json::parse(text, nullptr, true, true);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw UsageError(fmt::format("{}: not UTF-8 JSON: {}", source,
                                 printable(cause.substr(cause.find("] ") + 2, 300))));
  }
}

Json read_json(const std::string& path, std::string_view what, std::size_t max_bytes) {
  return parse_json(read_file(path, what, max_bytes), fmt::format("{} {}", what, path));
}

std::string dump_json(const Json& value, int indent) {
  return value.dump(indent, ' ', indent < 0, Json::error_handler_t::replace);
}

}  // namespace commtest
