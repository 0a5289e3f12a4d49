#pragma once

#include <algorithm>
#include <string>

#include "core/ranktable/check.hpp"
#include "core/support/json_file.hpp"

namespace commtest::ranktable {

inline Json example(const std::string& name) {
  return read_json(COMMTEST_SOURCE_DIR "/ranktables/" + name + ".json", "example", 1 << 20);
}

inline Json& at(Json& table, const std::string& pointer) {
  return table[Json::json_pointer(pointer)];
}

// Whether a finding of this kind and severity has the pointer among its places.
inline bool reports(const Checked& checked, report::Severity severity, const std::string& kind,
                    const std::string& pointer) {
  return std::ranges::any_of(checked.findings, [&](const report::Finding& finding) {
    const Json& places = finding.extra["places"];
    return finding.severity == severity && finding.kind == kind &&
           std::any_of(places.begin(), places.end(),
                       [&](const Json& place) { return place["pointer"] == pointer; });
  });
}

inline std::string messages(const Checked& checked) {
  std::string text;
  for (const auto& finding : checked.findings) text += finding.kind + ": " + finding.message + '\n';
  return text;
}

}  // namespace commtest::ranktable
