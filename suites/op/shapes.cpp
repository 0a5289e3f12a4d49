#include "suites/op/shapes.hpp"

#include <algorithm>

#include "core/mpi/comms.hpp"
#include "core/support/text.hpp"

namespace commtest::suites::op {

void sweep_on(harness::Context& t, MPI_Comm comm, const std::string& name, const SweepOn& sweep) {
  const auto scope = t.scope("on " + name);
  Sweeper sweeper(t, comm);
  sweep(sweeper);
}

void sweep_on_smaller(harness::Context& t, const SweepOn& sweep) {
  constexpr int kLargest = 8;
  for (int size = 2; size <= std::min(t.size() - 1, kLargest); ++size) {
    const mpi::Comm part = mpi::split(t, MPI_COMM_WORLD, t.rank() / size, t.rank());
    sweep_on(t, part, "a communicator of " + counted(mpi::size_of(part), "rank"), sweep);
  }
}

}  // namespace commtest::suites::op
