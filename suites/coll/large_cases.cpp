// Collectives on two ranks, past 2^31.

#include "suites/coll/sweep.hpp"
#include "suites/coll/topics.hpp"
#include "suites/kit/large.hpp"

namespace commtest::suites::coll {
namespace {

using harness::Context;

constexpr std::int64_t kOverhang = 1024;

struct Limit {
  const char* id;
  const char* claim;
  int gibibytes;  // for the buffers of one rank, and for the library's own
  const char* typing;
  std::int64_t units;  // of a block
  Spread spread;
  bool large_count;
};

constexpr Limit kLimits[] = {
    {".large_total",
     " is right when its blocks together pass 2^31 elements, though each count fits an int.", 7,
     "bytes", kTwoGiB / 2 + kOverhang, Spread::even, false},
    {".large_displacement", " finds a block that lies more than 2^31 bytes into its buffer.", 5,
     "doubles", kOverhang, Spread::far, false},
    {".large_count", "_c is right for counts and displacements past 2^31.", 10, "bytes",
     kTwoGiB + kOverhang, Spread::even, true},
};

void past_limit(Context& t, const Communicator& pair, const Collective& collective,
                const Limit& limit) {
  CollectiveSweep sweep(t, pair, "a communicator of 2 ranks");
  for (const Function& form : forms_in_library(collective)) {
    const bool is_wanted = form.mode == Mode::blocking || t.settings().thorough ||
                           (form.mode == Mode::nonblocking && !limit.large_count);
    if (form.large_count != limit.large_count || !is_wanted) continue;
    Trial trial = sweep.draw(form, typing_named(limit.typing), {limit.units});
    if (collective.pattern == Pattern::broadcast && !limit.large_count) {
      trial.typing = &typing_named("doubles");
      trial.units = kTwoGiB / trial.typing->unit + kOverhang;
    }
    trial.spread = limit.spread;
    trial.nulls = true;
    trial.root = 1;
    // In place saves memory, but is a path of its own in an all-to-all.
    trial.in_place = collective.pattern == Pattern::alltoall
                         ? limit.large_count
                         : collective.pattern != Pattern::broadcast && form.mode == Mode::blocking;
    sweep.run(trial);
  }
}

}  // namespace

harness::Cases large_cases() {
  harness::Cases cases;
  for (const Collective& collective : collectives()) {
    const bool has_displacements = collective.send == Counts::v || collective.receive == Counts::v;
    for (const Limit& limit : kLimits) {
      if (collective.is_among_neighbours() || (limit.spread == Spread::far && !has_displacements))
        continue;
      harness::Case test = {.id = collective.topic() + limit.id,
                            .claim = collective.name + limit.claim,
                            .source = collective.source};
      if (collective.pattern == Pattern::broadcast && !limit.large_count)
        test.claim = "MPI_Bcast is right for more than 2^31 bytes, in a count that fits an int.";
      if (limit.large_count) test.needs.symbols = {collective.name + "_c"};
      cases.push_back(
          large_case(std::move(test), 2, limit.gibibytes,
                     [one = &collective, its = &limit](Context& t, const Communicator& pair) {
                       past_limit(t, pair, *one, *its);
                     }));
    }
  }
  return cases;
}

}  // namespace commtest::suites::coll
