#pragma once

#include <functional>

#include "core/launch/job.hpp"

namespace commtest::launch {

// Makes three processes of rank 0, before MPI_Init, and returns only in the driver:
//
//     stand-in   the launcher's child. It passes signals on, and exits with the driver's status.
//       driver   leaves the launcher's process group, so that it outlives the job's teardown.
//         worker stays in that group, and is rank 0 to MPI.
JobProcess split_rank_zero(const std::string& token, const std::function<int()>& worker);

}  // namespace commtest::launch
