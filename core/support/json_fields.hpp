#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/support/errors.hpp"
#include "core/support/json_fwd.hpp"

namespace commtest {

// Reads the fields of one JSON object of a user's file. Every error is a UsageError that names the
// file and the JSON pointer. The object must outlive the reader.
class JsonFields {
 public:
  JsonFields(const Json& object, std::string source, std::string pointer = "");

  // Checks "format", and that "version" is no newer than this release reads.
  void expect_format(std::string_view format, int newest_version);

  bool has(const char* key) const { return object_->contains(key); }
  void skip(const char* key) { asked_.emplace_back(key); }
  // As has(), and the key is one to suggest for a misspelt one.
  bool offers(const char* key) {
    skip(key);
    return has(key);
  }

  template <class T>
  T required(const char* key) {
    const Json& value = field(key);
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      const bool fits =
          value.is_number_unsigned()
              ? std::in_range<T>(value.get<std::uint64_t>())
              : value.is_number_integer() && std::in_range<T>(value.get<std::int64_t>());
      if (!fits) throw error(key, "expected a whole number in range, found " + excerpt(value));
    }
    try {
      return value.get<T>();
    } catch (const Json::exception& cause) {
      throw error(key, plain(cause));
    }
  }

  // Leaves `target` alone if the key is absent.
  template <class T>
  void optional(const char* key, T& target) {
    if (has(key)) {
      target = required<T>(key);
    } else {
      skip(key);
    }
  }

  // The elements of an array of objects, each through its from_json(); none if the key is absent.
  template <class T>
  std::vector<T> structs(const char* key) {
    std::vector<T> values;
    for (const JsonFields& entry : objects(key)) values.push_back(entry.as<T>());
    return values;
  }

  // The whole object, through its from_json().
  template <class T>
  T as() const {
    try {
      return object_->get<T>();
    } catch (const Json::exception& cause) {
      throw error("", plain(cause));
    }
  }

  const Json& field(const char* key);
  JsonFields object(const char* key);
  std::vector<JsonFields> objects(const char* key);  // none if the key is absent

  // The fields that nothing asked for: to keep, or to refuse with the nearest key that was asked.
  Json unread() const;
  void reject_unread() const;

  UsageError error(std::string_view key, std::string_view cause) const;

 private:
  static std::string plain(const Json::exception& cause);
  static std::string excerpt(const Json& value);

  const Json* object_;
  std::string source_;
  std::string pointer_;
  std::vector<std::string> asked_;
};

}  // namespace commtest

// Calls optional() for these fields of a struct, each under its own name.
#define COMMTEST_JSON_READ(fields, value, ...)                                     \
  [](JsonFields& commtest_fields, auto& commtest_value) {                          \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(COMMTEST_JSON_READ_ONE, __VA_ARGS__)) \
  }(fields, value)
#define COMMTEST_JSON_READ_ONE(field) commtest_fields.optional(#field, commtest_value.field);
