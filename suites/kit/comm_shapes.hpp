#pragma once

#include <mpi.h>

#include <functional>
#include <string>
#include <vector>

#include "core/harness/context.hpp"
#include "core/mpi/owned.hpp"

// Communicators of several shapes, as set-up: a failure ends the case as `error`.
namespace commtest::kit {

using Ranks = std::vector<int>;  // world ranks, in the order of a group

// A communicator, and who must be in it: worked out, never asked of the library. It owns nothing.
struct Communicator {
  MPI_Comm comm;
  Ranks local;
  Ranks remote;  // empty unless it is an intercommunicator

  bool is_inter() const { return !remote.empty(); }
  const Ranks& peers() const { return is_inter() ? remote : local; }
  RankSet members() const;
  int rank_of(int world_rank) const;     // in the local group
  int address_of(int world_rank) const;  // its rank as a source or destination
};

struct CommShape {
  std::string name;  // for messages, after "on"
  // Collective over the world. The communicator is the caller's to free, unless it is predefined.
  std::function<Communicator(harness::Context&)> make;
  bool predefined = false;
  bool inter = false;
};

namespace shape {

CommShape world();
CommShape self();
CommShape duplicate_of(const CommShape& original);
CommShape reversed();
CommShape odd_first();
CommShape halves();  // the even ranks, and the odd ones
CommShape reversed_halves();
// Of neighbouring ranks. Every eight ranks are cut alike, and their last block may be smaller.
CommShape blocks_of(int size);
std::vector<int> smaller_sizes(int ranks);  // of such blocks, in a world of so many
CommShape cartesian();
CommShape inter(int low_size);  // the first `low_size` ranks face the others

}  // namespace shape

// Collective over the world. Runs `use` on a communicator of this shape, and frees it.
void with_communicator(harness::Context& t, const CommShape& shape,
                       const std::function<void(const Communicator&)>& use);

struct NamedComm {
  std::string kind;  // "server", "position" or "pod"
  std::string name;  // as in "server 10.0.0.1"
  mpi::Comm comm;
};

// Collective over the world. This rank's communicators by the rank table: its server, its device
// position across servers, and its pod if the table has pods. Every rank gets the same kinds in the
// same order; none without a table, or if the table is for another number of ranks.
std::vector<NamedComm> table_communicators(harness::Context& t);

}  // namespace commtest::kit
