#pragma once

#include <string>

namespace commtest::loader {

// Makes this MPI library the one of this process, as if the program had been linked to it, and
// returns its ABI family. Layers in LD_PRELOAD stay in front of it. Throws UsageError.
//
// What is loaded cannot be replaced. So where a layer has brought in another copy of the library,
// or the site's C++ runtime is newer than the one in use, the process first starts again from
// `argv`, with the right files preloaded.
std::string open_library(const std::string& path, char** argv);

}  // namespace commtest::loader
