#include "suites/coll/sweep.hpp"

#include <algorithm>

#include "core/mpi/owned.hpp"
#include "core/support/pairwise.hpp"
#include "suites/kit/performance.hpp"

namespace commtest::suites::coll {
namespace {

// Blocks shrink in a large job, so that a buffer does not grow with it.
constexpr std::int64_t kMostBufferBytes = 20_MiB;

// Empty blocks in an all-to-all in place have hung a library, so they have cases of their own.
void keep_holes_out_of_place(Trial& trial) {
  if (trial.in_place && trial.function.collective->pattern == Pattern::alltoall &&
      trial.spread != Spread::even)
    trial.spread = trial.units == 0 ? Spread::even : Spread::growing;
}

}  // namespace

Sweeper::Sweeper(harness::Context& t, const Communicator& comm, const std::string& name)
    : Sweeper(t, party_of(operand::constant("comm", comm.comm), name, comm, t.rank())) {}

bool Sweeper::allows_in_place(const Collective& collective) const {
  return collective.pattern != Pattern::broadcast && !collective.is_among_neighbours() &&
         !party_.groups.is_inter();
}

Trial Sweeper::draw(const Function& function, const Typing& wanted, Amount amount) {
  const Collective& collective = *function.collective;
  // Counts that differ between the groups have crashed a library, so they count as mixed types.
  const bool is_mixed = party_.groups.is_inter() && collective.send != collective.receive &&
                        wanted.send.per_unit != wanted.receive.per_unit;
  const Typing& typing = is_mixed && !mixes_types_ ? typings().front() : wanted;
  const RankSet members = party_.groups.members();
  if (collective.pattern != Pattern::broadcast)
    amount.bytes = std::min(amount.bytes, kMostBufferBytes / members.size());
  // Braces fix the order of the draws.
  Trial trial = {function,
                 &typing,
                 amount.in(typing),
                 members.at(random_.below(members.size())),
                 random_.one_in(3) && allows_in_place(collective),
                 static_cast<Spread>(random_.below(kSmallSpreads)),
                 random_.one_in(2) || amount.bytes > 64_KiB,
                 mixes_types_,
                 ++serial_};
  keep_holes_out_of_place(trial);
  return trial;
}

void Sweeper::sweep(const Functions& functions, const Typings& typings, const Amounts& amounts) {
  const auto cover = t_.settings().thorough ? for_each_combination : for_each_pairwise;
  const auto size = [](const auto& axis) { return static_cast<int>(axis.size()); };
  cover({size(functions), size(typings), size(amounts)}, [&](const Combination& at) {
    run(draw(functions[at[0]], *typings[at[1]], amounts[at[2]]));
  });
}

void Sweeper::each(const Functions& functions, const Typings& typings, const Amounts& amounts) {
  if (t_.settings().thorough) return sweep(functions, typings, amounts);
  for (const Function& function : functions) {
    for (const Amount amount : amounts)
      run(draw(function, *typings[random_.below(typings.size())], amount));
  }
}

void Sweeper::every_root(const Functions& functions) {
  for (const Function& function : functions) {
    const bool has_root = function.collective->has_root();
    for (const int root : has_root ? party_.groups.members().list() : Ranks{0}) {
      for (const bool in_place : {false, true}) {
        Trial trial = draw(function, typings()[random_.below(typings().size())], {5});
        trial.root = root;
        trial.in_place = in_place && allows_in_place(*function.collective);
        keep_holes_out_of_place(trial);
        run(trial);
      }
    }
  }
}

bool Sweeper::avoids(const Trial& trial) const {
  return t_.avoids([&] { return harness::Call{trial.function.name(), trial.arguments(party_)}; });
}

void Sweeper::run(const Trial& trial) {
  if (avoids(trial)) return;
  Performance stage(t_, trial.arguments(party_), trial.stored(party_));
  Exchange(stage, party_, trial).perform();
}

void sweep_on(harness::Context& t, const CommShape& shape,
              const std::function<void(Sweeper&)>& sweep) {
  with_communicator(t, shape, [&](const Communicator& comm) {
    Sweeper sweeper(t, comm, shape.name);
    sweep(sweeper);
  });
}

void sweep_on(harness::Context& t, Topology topology, const std::function<void(Sweeper&)>& sweep) {
  Performance stage(t);
  Party party = make_topology(stage, topology, t.size(), t.rank());
  if (stage.has_failed()) return;
  const mpi::Comm comm(stage.variable<MPI_Comm>(party.comm.variable));
  party.comm = operand::constant("comm", comm.get());
  Sweeper sweeper(t, std::move(party));
  sweep(sweeper);
}

}  // namespace commtest::suites::coll
