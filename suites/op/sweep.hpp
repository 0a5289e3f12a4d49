#pragma once

#include <span>
#include <vector>

#include "suites/kit/sweep.hpp"
#include "suites/op/judge.hpp"
#include "suites/op/trial.hpp"

namespace commtest::suites::op {

using Routes = std::vector<Route>;
using Lengths = std::vector<Length>;

// As int, like MPI's counts.
constexpr int kKiB = 1024;
constexpr int kMiB = 1024 * kKiB;

Lengths counts(std::initializer_list<int> elements);

// plain: blocking with int counts. further: nonblocking, persistent and large-count.
enum class Forms { plain, further, all };

// The axes and the oracles of reductions. The operators and datatypes must outlive it.
class ReductionSweep : public Sweep {
 public:
  ReductionSweep(harness::Context& t, MPI_Comm comm) : ReductionSweep(t, members_of(comm)) {}
  ReductionSweep(harness::Context& t, const Communicator& members);

  // Each function at each root, in place and not, as far as this communicator allows. In a large
  // group the roots are a sample.
  Routes every_route(Forms forms, std::span<const Call> calls = kCollectives) const;

  // Each function once, with the root and the use of MPI_IN_PLACE taking turns. With --thorough,
  // every route.
  Routes one_route_each(Forms forms, std::span<const Call> calls = kCollectives);

  // Collective. Covers kernels, routes, lengths and variants pairwise; with --thorough, in full.
  void cover(const Kernels& kernels, const Routes& routes, const Lengths& lengths);

  // Collective.
  void run(const Trial& trial);

  // The buffers of all sweeps stay for the next, unless they are given back so.
  static void release_memory();

 private:
  Routes routes_of(const Function& function) const;

  Groups operands_;
  Judge judge_;
  Oracles oracles_;

  std::int64_t phase_ = 0;
  std::size_t turn_ = 0;
};

}  // namespace commtest::suites::op
