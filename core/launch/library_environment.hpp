#pragma once

#include <filesystem>
#include <vector>

#include "core/launch/process.hpp"

// What a library needs in the environment where its own module is not loaded, or another one is.
namespace commtest::launch {

// The variables to set on top of the user's. `has_rival` says that LD_LIBRARY_PATH holds another
// MPI. Throws UsageError if the user's settings need a part that cannot be found.
Environment environment_for(const std::filesystem::path& library, bool has_rival,
                            const Environment& users);

// The folders that may be the library's prefix, nearest first: it may lie in lib/release.
std::vector<std::filesystem::path> prefixes_of(const std::filesystem::path& library);

}  // namespace commtest::launch
