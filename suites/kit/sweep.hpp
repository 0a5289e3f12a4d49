#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/harness/context.hpp"
#include "core/support/pairwise.hpp"
#include "suites/kit/comm_shapes.hpp"
#include "suites/kit/live_stage.hpp"
#include "suites/kit/random.hpp"

namespace commtest::kit {

// The engine of every sweep: it draws trials from a suite's axes, and runs on a stage those that
// are this job's. All members of the communicator must use it alike.
class Sweep {
 public:
  // `name` becomes the argument "comm", unless it is empty. The seed orders the lesser choices.
  Sweep(harness::Context& t, Communicator groups, std::string name, std::uint64_t seed = 1);

  harness::Context& context() const { return t_; }
  const Communicator& groups() const { return groups_; }
  const Operand& comm() const { return comm_; }
  bool is_thorough() const { return t_.settings().thorough; }

  // Visits indices into axes of these sizes: pairwise, or with --thorough every combination.
  void combine(const std::vector<int>& sizes, const CombinationVisitor& visit) const;

  // Choices that are the same in every run.
  Random& random() { return random_; }
  template <class Axis>
  const auto& any_of(const Axis& axis) {
    return axis[random_.below(axis.size())];
  }
  std::int64_t next_serial() { return ++serial_; }

  // Positions among the members: all of up to eight, and else eight that are evenly spread.
  std::vector<int> sample_of_members() const;

  // The trial's stage, or null if this job is not to run it. The key gets the communicator.
  std::unique_ptr<LiveStage> begin(harness::TrialKey key);

 private:
  harness::Context& t_;
  Communicator groups_;
  RankSet members_;
  Operand comm_;
  harness::ArgumentList stored_groups_;
  Random random_;
  std::int64_t serial_ = 0;
};

template <class Axis>
int size_of(const Axis& axis) {
  return static_cast<int>(axis.size());
}

}  // namespace commtest::kit
