#pragma once

#include <map>
#include <string>
#include <vector>

namespace commtest::harness {

using Environment = std::map<std::string, std::string>;

constexpr const char* kPreload = "LD_PRELOAD";

Environment current_environment();
Environment parse_environment(const std::vector<std::string>& assignments);

// Whether the variable steers the library, its transports or a layer, and so must reach every rank.
// Open MPI's settings are not among them: its launcher sends those on, and changes some.
bool is_carried(const std::string& name);

// Whether the value must stay out of reports and command lines.
bool is_secret(const std::string& name);

// The items of a value such as that of LD_PRELOAD.
std::vector<std::string> paths_in(std::string list);

}  // namespace commtest::harness
