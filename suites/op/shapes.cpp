#include "suites/op/shapes.hpp"

#include <algorithm>

#include "core/support/text.hpp"

namespace commtest::suites::op {

void sweep_on(harness::Context& t, MPI_Comm comm, const std::string& name, const SweepOn& sweep) {
  const auto scope = t.on("comm", name);
  Sweeper sweeper(t, comm);
  sweep(sweeper);
}

void sweep_on(harness::Context& t, const CommShape& shape, const SweepOn& sweep,
              const std::string& name) {
  with_communicator(t, shape, [&](const Communicator& made) {
    sweep_on(t, made.comm, name.empty() ? shape.name : name, sweep);
  });
}

void sweep_on_smaller(harness::Context& t, const SweepOn& sweep) {
  constexpr int kLargest = 8;
  for (int size = 2; size <= std::min(t.size() - 1, kLargest); ++size) {
    const int mine = std::min(size, t.size() - t.rank() / size * size);
    sweep_on(t, shape::blocks_of(size), sweep, "a communicator of " + counted(mine, "rank"));
  }
}

}  // namespace commtest::suites::op
