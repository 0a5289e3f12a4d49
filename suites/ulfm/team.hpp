#pragma once

#include <vector>

#include "core/mpi/owned.hpp"
#include "suites/ulfm/pacing.hpp"
#include "suites/ulfm/topics.hpp"

namespace commtest::suites::ulfm {

using Ranks = std::vector<int>;  // world ranks, in the order of a group

// A communicator, and who must be in it. Expected values come from here, never from the library.
// It is not freed, so the messages that a case strands cannot reach a communicator that reuses its
// context: ulfm.revoke.late_message alone takes that risk.
struct Team {
  MPI_Comm comm;
  Ranks local;
  Ranks remote;  // empty unless it is an intercommunicator

  bool is_inter() const { return !remote.empty(); }
  const Ranks& peers() const { return is_inter() ? remote : local; }
  RankSet members() const;
  int address_of(int world_rank) const;  // its rank as a source or destination
};

// Collective over the world. Every rank has left the constructor when one of these returns, so a
// revocation cannot overtake it: ulfm.revoke.straight_after_dup alone takes that risk.
Team self_team(Context& t);
Team world_team(Context& t);
Team reversed_team(Context& t);  // the world, from its last rank to its first
Team inter_team(Context& t);     // the lower half of the world faces the upper half
std::vector<Team> world_teams(Context& t, std::size_t count);

// Collective. A library may set up its collectives on first use. This gets that done before a
// revocation or a death: ulfm.revoke.frees.first_collective alone interrupts it.
void warm_up(Context& t, const Team& team);

// Adds "<id>.self", "<id>.world" and "<id>.inter", each of which runs `body` on a new team.
void add_for_each_shape(Cases& cases, const Case& pattern, void (*body)(Context&, const Team&));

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
