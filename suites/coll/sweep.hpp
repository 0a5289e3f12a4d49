#pragma once

#include <vector>

#include "core/harness/context.hpp"
#include "suites/coll/trial.hpp"
#include "suites/kit/random.hpp"

namespace commtest::suites::coll {

// Runs and judges trials on one communicator. All its members must make the same calls here.
class Sweeper {
 public:
  Sweeper(harness::Context& t, Party party) : t_(t), party_(std::move(party)) {}
  Sweeper(harness::Context& t, const Communicator& comm, const std::string& name);

  const Party& party() const { return party_; }
  void mix_types() { mixes_types_ = true; }  // from now on

  // The root and the lesser choices take turns, in an order that is the same in every run.
  Trial draw(const Function& function, const Typing& typing, Amount amount);

  // Covers these pairwise; with --thorough, in full.
  void sweep(const Functions& functions, const Typings& typings, const Amounts& amounts);

  // Each function with each amount, and the typings in turns.
  void each(const Functions& functions, const Typings& typings, const Amounts& amounts);

  // Each function at each root, in place and not.
  void every_root(const Functions& functions);

  void run(const Trial& trial);
  bool avoids(const Trial& trial) const;

 private:
  bool allows_in_place(const Collective& collective) const;

  harness::Context& t_;
  Party party_;
  Random random_{1};
  bool mixes_types_ = false;
  std::int64_t serial_ = 0;
};

// Collective over the world.
void sweep_on(harness::Context& t, const CommShape& shape,
              const std::function<void(Sweeper&)>& sweep);
void sweep_on(harness::Context& t, Topology topology, const std::function<void(Sweeper&)>& sweep);

}  // namespace commtest::suites::coll
