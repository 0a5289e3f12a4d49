#pragma once

#include <string>
#include <vector>

// Where the dynamic linker looks for a library, as ld.so(8) has it.
namespace commtest::imports {

using Folders = std::vector<std::string>;

// With $ORIGIN replaced by the folder of `file`.
Folders expanded(Folders folders, const std::string& file);

// Those of LD_LIBRARY_PATH.
Folders users_folders();

// Those of /etc/ld.so.conf, and then the usual ones.
Folders system_folders();

}  // namespace commtest::imports
