#pragma once

#include <string>
#include <vector>

namespace commtest::loader {

// A process has one libstdc++, and commtest's own is loaded before the MPI library can ask for
// another. A newer one serves both. So this gives the files of the newest in `library_folder` and
// on the loader's search path, or none if that is no newer than the one in use.
std::vector<std::string> newer_cxx_runtime(const std::string& library_folder);

}  // namespace commtest::loader
