#include "core/ranktable/document.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/errors.hpp"
#include "core/support/json_file.hpp"
#include "core/support/json_limits.hpp"
#include "core/support/text.hpp"

namespace commtest::ranktable {
namespace {

struct SyntaxError {
  std::size_t offset;
  std::string cause;
};

// Json::parse would hide repeated keys, drop the value when text follows it, and copy the whole
// server list each time the object around it grows.
class Builder : public Json::json_sax_t {
 public:
  std::unique_ptr<Json> root;
  std::optional<SyntaxError> error;
  Findings findings;

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t&) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t&) override { return false; }
  bool start_object(std::size_t) override { return open(); }
  bool start_array(std::size_t) override { return open(); }

  bool key(string_t& key) override {
    if (top().keys.size() == kMaxKeysPerObject) {
      throw UsageError(fmt::format("an object has more than {} keys", kMaxKeysPerObject));
    }
    top().keys.push_back(key);
    return true;
  }

  bool end_array() override {
    Json array = std::move(top().values);
    return close(std::move(array));
  }

  bool end_object() override {
    Json object = Json::object();
    auto& members = object.get_ref<Json::object_t&>();
    members.reserve(top().keys.size());
    for (std::size_t i = 0; i < top().keys.size(); ++i) {
      Json& value = top().values[i];
      const auto [slot, is_new] = members.emplace(top().keys[i], Json());
      if (!is_new) report_repeat(slot->first, slot->second, value);
      slot->second = std::move(value);
    }
    return close(std::move(object));
  }

  bool parse_error(std::size_t position, const std::string&,
                   const Json::exception& cause) override {
    // The library's text starts with its own code and position, and may quote a token of any size.
    std::string_view text = cause.what();
    const auto dash = text.find(" - ");
    text = text.substr(dash != std::string_view::npos ? dash + 3 : text.find("] ") + 2, 200);
    error = {position > 0 ? position - 1 : 0,
             std::string(text.substr(0, text.find("; last read")))};
    return false;
  }

 private:
  struct Container {
    std::vector<std::string> keys;  // none in an array
    Json::array_t values;
  };

  Container& top() { return open_[depth_ - 1]; }

  bool open() {
    if (depth_ == open_.size()) {
      throw UsageError(fmt::format("it is nested deeper than {} levels", kMaxJsonDepth));
    }
    ++depth_;
    return true;
  }

  bool close(Json container) {
    top().keys.clear();
    top().values.clear();
    --depth_;
    return add(std::move(container));
  }

  bool add(Json value) {
    if (depth_ == 0) {
      root = std::make_unique<Json>(std::move(value));
    } else {
      top().values.push_back(std::move(value));
    }
    return true;
  }

  void report_repeat(const std::string& key, const Json& earlier, Json& later) {
    constexpr std::size_t kLongestKey = 64;
    std::string pointer;
    for (std::size_t level = 0; level + 1 < depth_; ++level) {
      const Container& outer = open_[level];
      pointer += pointer_step(outer.keys.empty() ? std::to_string(outer.values.size())
                                                 : outer.keys.back().substr(0, kLongestKey));
    }
    findings.add({Severity::warning, "repeated-key", "keep one of the two"},
                 {&later, pointer + pointer_step(key)}, "",
                 "the key is given twice, and this value replaces " + excerpt(earlier));
  }

  std::vector<Container> open_ = std::vector<Container>(kMaxJsonDepth);
  std::size_t depth_ = 0;
};

// Before the values take memory. Counting them is a pass of its own, which most tables are spared:
// each value but the first follows one of these marks.
void refuse_too_many_values(std::string_view text) {
  const auto is_mark = [](char byte) { return byte == ',' || byte == '[' || byte == '{'; };
  if (static_cast<std::size_t>(std::ranges::count_if(text, is_mark)) < kMaxValues) return;
  const std::string limit = exceeded_limit(text, {kMaxValues, kMaxValues, kMaxKeysPerObject});
  if (!limit.empty()) throw UsageError(limit);
}

Builder build(std::string_view text, bool skip_comments) {
  Builder builder;
  Json::sax_parse(text, &builder, Json::input_format_t::json, true, skip_comments);
  return builder;
}

char byte_at(std::string_view text, std::size_t offset) {
  return offset < text.size() ? text[offset] : '\0';
}

std::string syntax_mend(std::string_view text, std::size_t offset) {
  constexpr std::string_view kSpace = " \t\r\n";
  const char found = byte_at(text, offset);
  const char before = byte_at(text, text.substr(0, offset).find_last_not_of(kSpace));
  if (text.substr(0, 4).find('\0') != std::string_view::npos) {
    return "save the file as UTF-8; it looks like UTF-16 or binary data";
  }
  if (text.find_first_not_of(kSpace) == std::string_view::npos) {
    return "the file is empty; let its generator finish";
  }
  if (offset >= text.size()) return "the file ends early; close it, or let its generator finish";
  if (before == ',' && (found == ']' || found == '}')) return "delete the comma before this place";
  if (found == '\'') return "use double quotes";
  if (found == '`') return "delete the Markdown fence around the table";
  if (static_cast<unsigned char>(found) >= 0x80 || static_cast<unsigned char>(before) >= 0x80) {
    return "use plain ASCII quotes, commas, colons and spaces, and save the file as UTF-8";
  }
  return "correct the JSON at or just before this place";
}

// What the line holds around the offset. Generators write a whole table on one line.
std::string surroundings(std::string_view text, std::size_t offset) {
  constexpr std::size_t kReach = 24;
  const std::size_t start =
      std::max(text.substr(0, offset).rfind('\n') + 1, std::max(offset, kReach) - kReach);
  std::string_view part = text.substr(std::min(start, text.size()), 2 * kReach);
  part = part.substr(0, part.find_first_of("\r\n"));
  part.remove_prefix(std::min(part.find_first_not_of(" \t"), part.size()));
  return part.empty() ? "" : fmt::format(", near: {}", printable(part));
}

}  // namespace

Document parse_document(std::string_view text, Findings& findings) {
  refuse_too_many_values(text);
  Builder builder = build(text, false);
  std::optional<std::size_t> comment;
  if (!builder.root && byte_at(text, builder.error->offset) == '/') {
    comment = builder.error->offset;
    builder = build(text, true);
  }
  findings = std::move(builder.findings);
  if (comment && (builder.root || builder.error->offset > *comment + 1)) {
    findings.add_at({Severity::error, "comment",
                     "delete every comment; `commtest ranktable convert` does that"},
                    text, *comment, "JSON has no comments");
  }
  if (!builder.root) {
    const SyntaxError& error = *builder.error;
    findings.add_at({Severity::error, "syntax", syntax_mend(text, error.offset)}, text,
                    error.offset, "not JSON: " + error.cause + surroundings(text, error.offset));
    return {};
  }
  Document document{std::move(builder.root)};
  if (builder.error) document.trailing_text = builder.error->offset;
  return document;
}

}  // namespace commtest::ranktable
