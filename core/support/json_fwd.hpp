#pragma once

#include <nlohmann/json_fwd.hpp>

namespace commtest {

// The one JSON type of the project: each further one would add to every file's build time.
using Json = nlohmann::ordered_json;

}  // namespace commtest
