#pragma once

#include <vector>

#include "suites/coll/trial.hpp"
#include "suites/kit/sweep.hpp"

namespace commtest::suites::coll {

// The axes of the collectives that move data.
class CollectiveSweep : public Sweep {
 public:
  CollectiveSweep(harness::Context& t, Peers peers);
  CollectiveSweep(harness::Context& t, const Communicator& comm, const std::string& name);

  const Peers& peers() const { return peers_; }
  void mix_types() { mixes_types_ = true; }  // from now on

  // The root and the lesser choices take turns, in an order that is the same in every run.
  Trial draw(const Function& function, const Typing& typing, Amount amount);

  // Covers these pairwise; with --thorough, in full.
  void cover(const Functions& functions, const Typings& typings, const Amounts& amounts);

  // Each function with each amount, and the typings in turns.
  void each(const Functions& functions, const Typings& typings, const Amounts& amounts);

  // Each function at each root, in place and not. In a large group the roots are a sample.
  void every_root(const Functions& functions);

  // Each function from MPI_BOTTOM, in place and not.
  void at_bottom(const Functions& functions);

  void run(const Trial& trial);

 private:
  bool allows_in_place(const Collective& collective) const;

  Peers peers_;
  bool mixes_types_ = false;
};

// Collective over the world.
void sweep_on(harness::Context& t, const CommShape& shape,
              const std::function<void(CollectiveSweep&)>& body);
void sweep_on(harness::Context& t, Topology topology,
              const std::function<void(CollectiveSweep&)>& body);

}  // namespace commtest::suites::coll
