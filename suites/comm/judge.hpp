#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/harness/case.hpp"
#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "suites/kit/comm_shapes.hpp"
#include "suites/kit/expect.hpp"

// Groups and communicators against lists of world ranks. `call` is the one that made the object.
namespace commtest::suites::comm {

using harness::Context;
using namespace kit;

int position_in(const Ranks& ranks, int world_rank);  // or MPI_UNDEFINED
Ranks those_of(const Ranks& ranks, const std::function<bool(int position)>& is_wanted);
Ranks backwards(Ranks ranks);
Ranks joined(Ranks first, const Ranks& second);

mpi::Group group_of(Context& t, const Ranks& members);
Ranks members_of(Context& t, MPI_Group group);
bool expect_group(Context& t, const std::string& call, MPI_Group group, const Ranks& members);

// `expected.comm` must be null if `expected.local` is empty. Otherwise this is collective over it.
// Returns whether it exists, and is as expected on this rank.
bool expect_communicator(Context& t, const std::string& call, const Communicator& expected);

std::string comparison_text(int result);
void expect_topology(Context& t, const std::string& call, MPI_Comm comm, int kind);

// Collective over the world. `mine` is this rank's place in a reordered topology, or MPI_UNDEFINED.
void expect_each_place_once(Context& t, const std::string& call, int mine, int places);

// Collective over the world. The parents are themselves made from others, in other orders of ranks.
void on_each_parent(Context& t, const std::function<void(const Communicator& parent)>& body);

// Ints that a call is to write, with more behind them that it must leave alone.
class Answer {
 public:
  explicit Answer(std::size_t count) : values_(count + kGuard, kUnset) {}

  int* data() { return values_.data(); }
  std::vector<int> taken(Context& t, const std::string& call) const;

 private:
  static constexpr int kGuard = 8;
  static constexpr int kUnset = -77;
  std::vector<int> values_;
};

}  // namespace commtest::suites::comm
