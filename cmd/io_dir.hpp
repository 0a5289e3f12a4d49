#pragma once

#include <string>

#include "core/harness/settings.hpp"

// --io-dir. The ranks make and remove the folders in it; see suites/kit/scratch_folder.hpp.
namespace commtest::cmd {

// Tells the cases where to make files: in `asked`, or if that is empty in the current folder.
// Touches nothing. Throws UsageError if `asked` is no folder.
void choose_io_dir(const std::string& asked, harness::Settings& settings);

// Removes the folders that the jobs of this process have left there.
void remove_io_folders() noexcept;

}  // namespace commtest::cmd
