#pragma once

#include <functional>

namespace commtest::mpi {

// For a question to the library that no case judges, and to which an error is an answer. The call
// must belong to no communicator. Its error reaches none of the handlers under test.
bool succeeds(const std::function<int()>& call);

}  // namespace commtest::mpi
