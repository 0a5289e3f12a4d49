#pragma once

#include "cmd/session.hpp"
#include "core/algorithms/algorithm.hpp"

namespace commtest::cmd {

enum class Forced { algorithms, components };

// Those of the session's library. If they cannot be forced here, there are none, and the report has
// an inconclusive finding that says why.
algorithms::Algorithms find_forced(Forced kind, Session& session);

// After Session::run() of these cases: runs them again under each algorithm or component.
void run_forced(const std::vector<Forced>& kinds, Session& session, const harness::Cases& cases,
                const CommandFor& command_for, int rounds);

}  // namespace commtest::cmd
