#pragma once

#include <nlohmann/json.hpp>

#include <optional>

#include "core/support/json_fwd.hpp"

// Defines to_json() and from_json() for these fields of a struct; a key that is absent leaves its
// default. It is NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT, but not inline, so that it is
// compiled once, and for ordered_json, which that macro serves only from version 3.12.
#define COMMTEST_JSON_STRUCT(Type, ...)                                                      \
  void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {                         \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))                 \
  }                                                                                          \
  void from_json(const Json& nlohmann_json_j, std::type_identity_t<Type>& nlohmann_json_t) { \
    const Type nlohmann_json_default_obj{};                                                  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM_WITH_DEFAULT, __VA_ARGS__))  \
  }

// For a to_json() that has more to do than that.
#define COMMTEST_JSON_WRITE(json, value, ...)                                \
  [](Json& nlohmann_json_j, const auto& nlohmann_json_t) {                   \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__)) \
  }(json, value)

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(commtest::Json& json, const std::optional<T>& value) {
    json = value ? commtest::Json(*value) : commtest::Json();
  }
  static void from_json(const commtest::Json& json, std::optional<T>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.get<T>());
  }
};
