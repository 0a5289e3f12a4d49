#include "suites/coll/sweep.hpp"

#include <algorithm>

#include "core/mpi/owned.hpp"

namespace commtest::suites::coll {
namespace {

// Blocks shrink in a large job, so that a buffer does not grow with it.
constexpr std::int64_t kMostBufferBytes = 20_MiB;

}  // namespace

CollectiveSweep::CollectiveSweep(harness::Context& t, Peers peers)
    : Sweep(t, peers.groups, peers.name), peers_(std::move(peers)) {}

CollectiveSweep::CollectiveSweep(harness::Context& t, const Communicator& comm,
                                 const std::string& name)
    : CollectiveSweep(t, peers_of(operand::constant("comm", comm.comm), name, comm, t.rank())) {}

bool CollectiveSweep::allows_in_place(const Collective& collective) const {
  return collective.pattern != Pattern::broadcast && !collective.is_among_neighbours() &&
         !peers_.groups.is_inter();
}

Trial CollectiveSweep::draw(const Function& function, const Typing& typing, Amount amount) {
  const Collective& collective = *function.collective;
  const RankSet members = peers_.groups.members();
  if (collective.pattern != Pattern::broadcast)
    amount.bytes = std::min(amount.bytes, kMostBufferBytes / members.size());
  // Braces fix the order of the draws.
  return {function,
          &typing,
          amount.in(typing),
          members.at(random().below(members.size())),
          random().one_in(3) && allows_in_place(collective),
          static_cast<Spread>(random().below(kSmallSpreads)),
          random().one_in(2) || amount.bytes > 64_KiB,
          mixes_types_,
          next_serial()};
}

void CollectiveSweep::cover(const Functions& functions, const Typings& typings,
                            const Amounts& amounts) {
  combine({size_of(functions), size_of(typings), size_of(amounts)}, [&](const Combination& at) {
    run(draw(functions[at[0]], *typings[at[1]], amounts[at[2]]));
  });
}

void CollectiveSweep::each(const Functions& functions, const Typings& typings,
                           const Amounts& amounts) {
  if (is_thorough()) return cover(functions, typings, amounts);
  for (const Function& function : functions) {
    for (const Amount amount : amounts) run(draw(function, *any_of(typings), amount));
  }
}

void CollectiveSweep::every_root(const Functions& functions) {
  for (const Function& function : functions) {
    const bool has_root = function.collective->has_root();
    for (const int root : has_root ? sample_of_members() : Ranks{0}) {
      for (const bool in_place : {false, true}) {
        Trial trial = draw(function, any_of(typings()), {5});
        trial.root = groups().members().at(root);
        trial.in_place = in_place && allows_in_place(*function.collective);
        run(trial);
      }
    }
  }
}

void CollectiveSweep::at_bottom(const Functions& functions) {
  for (const Function& function : functions) {
    for (const Amount amount : {Amount{3}, Amount{1, 9_KiB}}) {
      for (const bool in_place : {false, true}) {
        Trial trial = draw(function, *any_of(cheap_typings()), amount);
        trial.in_place = in_place && allows_in_place(*function.collective);
        trial.at_bottom = true;
        run(trial);
      }
    }
  }
}

void CollectiveSweep::run(const Trial& trial) {
  if (const auto stage = begin(trial.key(peers_))) perform(*stage, peers_, trial);
}

void sweep_on(harness::Context& t, const CommShape& shape,
              const std::function<void(CollectiveSweep&)>& body) {
  with_communicator(t, shape, [&](const Communicator& comm) {
    CollectiveSweep sweep(t, comm, shape.name);
    body(sweep);
  });
}

void sweep_on(harness::Context& t, Topology topology,
              const std::function<void(CollectiveSweep&)>& body) {
  LiveStage stage(t);
  Peers peers = make_topology(stage, topology, t.size(), t.rank());
  if (stage.has_failed()) return;
  const mpi::Comm comm(stage.variable<MPI_Comm>(peers.comm.variable));
  peers.comm = operand::constant("comm", comm.get());
  CollectiveSweep sweep(t, std::move(peers));
  body(sweep);
}

}  // namespace commtest::suites::coll
