#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace commtest::suites {

// The suites that --suite names, in the order they run.
inline const std::vector<std::string>& conformance_names() {
  static const std::vector<std::string> names = {
      "topology", "p2p", "datatype", "comm",    "coll",  "op",  "attr",       "win-info",
      "rma",      "io",  "threads",  "session", "spawn", "env", "engine-ctx", "ulfm"};
  return names;
}

inline bool is_conformance_suite(const std::string& name) {
  return std::ranges::count(conformance_names(), name) > 0;
}

// The suite of the one case behind `ranktable generate`.
constexpr const char* kSurveySuite = "ranktable";

}  // namespace commtest::suites
