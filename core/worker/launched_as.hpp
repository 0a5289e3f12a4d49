#pragma once

#include <optional>

// What the launcher's variables say of this process, before MPI has started.
namespace commtest::worker {

std::optional<int> launched_rank();
std::optional<int> launched_size();

}  // namespace commtest::worker
