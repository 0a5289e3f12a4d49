#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <string>

#include "core/harness/context.hpp"
#include "suites/kit/comm_shapes.hpp"

namespace commtest::kit {

// What the files of one case may take together.
constexpr std::int64_t kScratchBytes = 4 << 20;

// Collective over `comm`, which may be a session's. Its rank 0 makes an empty folder under
// --io-dir. The ranks that see it run `use` with that as their current folder, and get a
// communicator of their own unless they are all; its `local` has their ranks in `comm`. The others
// return at once. The folder is removed however the job ends.
//
// The case is skipped, with the cause, if the folder cannot be made or has no room.
void in_scratch_folder(harness::Context& t, MPI_Comm comm,
                       const std::function<void(const Communicator&)>& use);

// For t.skip(): that `cause` keeps files from being made, and what to do about it.
std::string folder_advice(const harness::Context& t, const std::string& cause);

}  // namespace commtest::kit
