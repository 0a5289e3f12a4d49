#pragma once

#include <nlohmann/json_fwd.hpp>

#include <type_traits>

namespace commtest {

// The one JSON type of the project: each further one would add to every file's build time.
using Json = nlohmann::ordered_json;

}  // namespace commtest

// For a header: declares what COMMTEST_JSON_STRUCT defines.
#define COMMTEST_DECLARE_JSON(Type)            \
  void to_json(Json& json, const Type& value); \
  void from_json(const Json& json, std::type_identity_t<Type>& value)
