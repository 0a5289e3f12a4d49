#pragma once

#include <vector>

#include "suites/kit/comm_shapes.hpp"
#include "suites/ulfm/pacing.hpp"
#include "suites/ulfm/topics.hpp"

namespace commtest::suites::ulfm {

using kit::Communicator;  // expected values come from it, never from the library
using kit::Ranks;

// The communicators are not freed, so the messages that a case strands cannot reach one that reuses
// their context: ulfm.revoke.late_message alone takes that risk.
//
// Collective over the world. Every rank has left the constructor when one of these returns, so a
// revocation cannot overtake it: ulfm.revoke.straight_after_dup alone takes that risk.
Communicator new_self(Context& t);
Communicator new_world(Context& t);
Communicator new_reversed(Context& t);  // the world, from its last rank to its first
Communicator new_inter(Context& t);     // the lower half of the world faces the upper half
std::vector<Communicator> new_worlds(Context& t, std::size_t count);

// Collective. A library may set up its collectives on first use. This gets that done before a
// revocation or a death: ulfm.revoke.frees.first_collective alone interrupts it.
void warm_up(Context& t, const Communicator& team);

// Adds "<id>.self", "<id>.world" and "<id>.inter", each of which runs `body` on a new communicator.
void add_for_each_shape(Cases& cases, const Case& pattern,
                        void (*body)(Context&, const Communicator&));

Ranks without(Ranks ranks, const RankSet& gone);
Ranks world_ranks(Context& t, MPI_Group group);
Ranks local_ranks(Context& t, MPI_Comm comm);
Ranks remote_ranks(Context& t, MPI_Comm comm);  // none for an intracommunicator

// Collective over the world. The ranks on this rank's host.
Ranks host_mates(Context& t);
void skip_on_one_host(Context& t);

// The member `steps` places after this rank, counting round the end.
int neighbour(const Context& t, const Ranks& ring, int steps);

}  // namespace commtest::suites::ulfm
