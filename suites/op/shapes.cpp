#include "suites/op/shapes.hpp"

#include "core/support/text.hpp"

namespace commtest::suites::op {

void sweep_on(harness::Context& t, MPI_Comm comm, const std::string& name, const SweepOn& sweep) {
  const auto scope = t.on("comm", name);
  ReductionSweep on(t, comm);
  sweep(on);
}

void sweep_on(harness::Context& t, const CommShape& shape, const SweepOn& sweep,
              const std::string& name) {
  with_communicator(t, shape, [&](const Communicator& made) {
    sweep_on(t, made.comm, name.empty() ? shape.name : name, sweep);
  });
}

void sweep_on_smaller(harness::Context& t, const SweepOn& sweep) {
  for (const int size : shape::smaller_sizes(t.size())) {
    with_communicator(t, shape::blocks_of(size), [&](const Communicator& made) {
      sweep_on(t, made.comm, "a communicator of " + counted(std::ssize(made.local), "rank"), sweep);
    });
  }
}

}  // namespace commtest::suites::op
