#pragma once

#include "core/harness/context.hpp"

// Keeps the living ranks in step. A barrier cannot: it fails once a rank is dead, and it may fail
// on a slow rank if a quick one dies just after leaving it. So these use PMPI point-to-point
// messages on MPI_COMM_WORLD, which no case revokes. Each is collective over the living ranks.
namespace commtest::suites::ulfm {

using harness::Context;

// The world ranks whose death has not been ordered. Local.
RankSet survivors(const Context& t);

// Returns on `listeners` when every living rank has called it, and at once on the others.
void report_to(Context& t, const RankSet& listeners);

// Returns when every living rank has called it.
void meet(Context& t);

// The victims die once every living rank has called it, so nothing before it can see the deaths.
void kill(Context& t, const RankSet& victims);

}  // namespace commtest::suites::ulfm
