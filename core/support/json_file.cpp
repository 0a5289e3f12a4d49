#include "core/support/json_file.hpp"

#include <fmt/format.h>

#include "core/support/errors.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace commtest {
namespace {

// A first pass that builds nothing, so that deep nesting is refused before it costs memory.
class DepthGuard : public Json::json_sax_t {
 public:
  bool too_deep() const { return depth_ > kMaxJsonDepth; }

  bool start_object(std::size_t) override { return ++depth_ <= kMaxJsonDepth; }
  bool start_array(std::size_t) override { return ++depth_ <= kMaxJsonDepth; }
  bool end_object() override { return --depth_ >= 0; }
  bool end_array() override { return --depth_ >= 0; }
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t&) override { return true; }
  bool string(string_t&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool key(string_t&) override { return true; }
  bool parse_error(std::size_t, const std::string&, const Json::exception&) override {
    return false;
  }

 private:
  int depth_ = 0;
};

}  // namespace

Json parse_json(std::string_view text, std::string_view source) {
  DepthGuard guard;
  Json::sax_parse(text, &guard, Json::input_format_t::json, true, true);
  if (guard.too_deep()) {
    throw UsageError(fmt::format("{}: nested deeper than {} levels", source, kMaxJsonDepth));
  }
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
