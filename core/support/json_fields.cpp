#include "core/support/json_fields.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/json_file.hpp"
#include "core/support/text.hpp"

namespace commtest {

JsonFields::JsonFields(const Json& object, std::string source, std::string pointer)
    : object_(&object), source_(std::move(source)), pointer_(std::move(pointer)) {
  if (!object.is_object()) throw error("", "expected an object, found " + excerpt(object));
}

void JsonFields::expect_format(std::string_view format, int newest_version) {
  if (!has("format") || required<std::string>("format") != format) {
    throw error("format", fmt::format("expected \"{}\": this is another kind of file", format));
  }
  const int version = required<int>("version");
  if (version < 1 || version > newest_version) {
    throw error("version", fmt::format("this commtest reads up to version {}, not {}",
                                       newest_version, version));
  }
}

const Json& JsonFields::field(const char* key) {
  skip(key);
  const auto found = object_->find(key);
  if (found == object_->end()) throw error(key, "this key is required");
  return *found;
}

JsonFields JsonFields::object(const char* key) {
  return {field(key), source_, fmt::format("{}/{}", pointer_, key)};
}

std::vector<JsonFields> JsonFields::objects(const char* key) {
  std::vector<JsonFields> entries;
  if (!has(key)) {
    skip(key);
    return entries;
  }
  const Json& array = field(key);
  if (!array.is_array()) throw error(key, "expected an array, found " + excerpt(array));
  entries.reserve(array.size());
  for (const Json& entry : array) {
    entries.emplace_back(entry, source_, fmt::format("{}/{}/{}", pointer_, key, entries.size()));
  }
  return entries;
}

Json JsonFields::unread() const {
  Json rest = Json::object();
  for (const auto& item : object_->items()) {
    if (std::ranges::find(asked_, item.key()) == asked_.end()) rest[item.key()] = item.value();
  }
  return rest;
}

void JsonFields::reject_unread() const {
  for (const auto& item : object_->items()) {
    if (std::ranges::find(asked_, item.key()) != asked_.end()) continue;
    throw error(printable(item.key()), "unknown key; " + suggest(item.key(), asked_));
  }
}

UsageError JsonFields::error(std::string_view key, std::string_view cause) const {
  const std::string place = key.empty() ? pointer_ : fmt::format("{}/{}", pointer_, key);
  return UsageError(fmt::format("{}: {}{}{}", source_, place, place.empty() ? "" : ": ", cause));
}

std::string JsonFields::plain(const Json::exception& cause) {
  const std::string_view text = cause.what();
  return std::string(text.substr(text.find("] ") + 2));
}

std::string JsonFields::excerpt(const Json& value) {
  return value.is_structured() ? std::string("an ") + value.type_name()
                               : dump_json(value).substr(0, 60);
}

}  // namespace commtest
