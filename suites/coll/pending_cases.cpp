// What may go on while a collective is under way.

#include <algorithm>
#include <array>
#include <deque>

#include "core/harness/program.hpp"
#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "suites/coll/sweep.hpp"
#include "suites/coll/topics.hpp"

namespace commtest::suites::coll {
namespace {

using harness::Context;

struct Pending {
  Pending(std::unique_ptr<LiveStage> its_stage, const Peers& peers, const Trial& trial)
      : stage(std::move(its_stage)), exchange(*stage, peers, trial) {}

  MPI_Request& request() const { return stage->variable<MPI_Request>(Exchange::request()); }

  std::unique_ptr<LiveStage> stage;
  Exchange exchange;
};
using Flight = std::deque<Pending>;

// On the world and on a graph, with the functions of this mode that each allows.
void for_each_sweep(Context& t, Mode mode,
                    const std::function<void(CollectiveSweep&, const Functions&)>& body) {
  for (const bool among_neighbours : {false, true}) {
    Functions functions;
    for (const Collective& collective : collectives()) {
      if (collective.is_among_neighbours() == among_neighbours)
        functions.push_back({&collective, mode});
    }
    const auto run = [&](CollectiveSweep& sweep) { body(sweep, functions); };
    if (among_neighbours) sweep_on(t, Topology::directed_graph, run);
    if (!among_neighbours) sweep_on(t, shape::duplicate_of(shape::world()), run);
  }
}

// Each function twice in a row, so that two of a kind could be mixed up. With one typing, the two
// differ in nothing but their data and their roots.
Flight flight_of(CollectiveSweep& sweep, const Functions& functions, const Typings& typings,
                 Amount amount) {
  Flight flight;
  std::size_t turn = 0;
  for (const Function& function : functions) {
    const Typing& typing = *typings[turn++ % typings.size()];
    for (int twin = 0; twin < 2; ++twin) {
      Trial trial = sweep.draw(function, typing, amount);
      trial.in_place = trial.in_place && typings.size() > 1;
      harness::TrialKey key = trial.key(sweep.peers());
      key.stored.emplace_back(harness::kInFlight, 1);
      if (auto stage = sweep.begin(std::move(key)))
        flight.emplace_back(std::move(stage), sweep.peers(), trial);
    }
  }
  return flight;
}

void finish_in_own_order(Context& t, Flight& flight) {
  for (std::size_t i = 0; i < flight.size(); ++i)
    flight[t.rank() % 2 == 0 ? flight.size() - 1 - i : (i + t.rank()) % flight.size()]
        .exchange.finish();
}

void several_in_flight(Context& t) {
  for_each_sweep(t, Mode::nonblocking, [&](CollectiveSweep& sweep, const Functions& functions) {
    for (const Amount amount : {Amount{2}, Amount{3}, Amount{1, 40_KiB}}) {
      Flight flight = flight_of(
          sweep, functions, amount.units == 2 ? typings_named({"ints"}) : cheap_typings(), amount);
      for (Pending& pending : flight) pending.exchange.start();
      sweep.each({{functions.front().collective}}, cheap_typings(), {amount});
      finish_in_own_order(t, flight);
    }
  });
}

void started_together(Context& t) {
  for_each_sweep(t, Mode::persistent, [&](CollectiveSweep& sweep, const Functions& functions) {
    Flight flight = flight_of(sweep, functions, cheap_typings(), {1, 1_KiB});
    if (flight.empty()) return;
    for (int round = 0; round < 3; ++round) {
      std::vector<MPI_Request> requests;
      for (Pending& pending : flight) {
        pending.exchange.prepare();
        if (pending.exchange.is_sound()) requests.push_back(pending.request());
      }
      if (round == 1) std::ranges::reverse(requests);
      CHECK_MPI(t, MPI_Startall(static_cast<int>(requests.size()), requests.data()));
      finish_in_own_order(t, flight);
    }
    for (Pending& pending : flight) pending.exchange.free_request();
  });
}

// Other types then take the freed ones' memory and handles.
void types_freed_early(Context& t, Mode mode) {
  for_each_sweep(t, mode, [&](CollectiveSweep& sweep, const Functions& functions) {
    Flight flight = flight_of(sweep, functions, typings_named({"long runs"}), {1, 20_KiB});
    LiveStage successors(t);
    int length = 1;
    for (Pending& pending : flight) {
      if (mode == Mode::nonblocking) pending.exchange.start();
      pending.stage->free_types();
      successors.type(model_of(fmt::format("vector({}, 1, 2, MPI_CHAR)", ++length)));
    }
    for (Pending& pending : flight) {
      if (mode == Mode::persistent) pending.exchange.start();
      pending.exchange.finish();
      pending.exchange.free_request();
    }
  });
}

// Rank by rank: one that waited for the others in its call would never let the next begin.
void starting_is_local(Context& t) {
  for_each_sweep(t, Mode::nonblocking, [&](CollectiveSweep& sweep, const Functions& functions) {
    Flight flight = flight_of(sweep, functions, cheap_typings(), {1, 20_KiB});
    if (t.rank() > 0)
      PMPI_Recv(nullptr, 0, MPI_INT, t.rank() - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (Pending& pending : flight) pending.exchange.start();
    if (t.rank() + 1 < t.size()) PMPI_Send(nullptr, 0, MPI_INT, t.rank() + 1, 0, MPI_COMM_WORLD);
    finish_in_own_order(t, flight);
  });
}

void apart_from_messages(Context& t) {
  with_communicator(t, shape::duplicate_of(shape::world()), [&](const Communicator& groups) {
    const MPI_Comm comm = groups.comm;
    CollectiveSweep sweep(t, groups, "a duplicate of MPI_COMM_WORLD");
    const int rank = t.rank();
    int received = -1;
    MPI_Request request = MPI_REQUEST_NULL;
    SETUP_MPI(t, MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &request));
    for (const Collective& collective : collectives()) {
      if (!collective.is_among_neighbours())
        sweep.each(forms_in_library(collective), typings_named({"ints"}), {{1}});
    }
    CHECK_MPI(t, MPI_Barrier(comm));
    int is_matched = 0;
    CHECK_MPI(t, MPI_Test(&request, &is_matched, MPI_STATUS_IGNORE));
    t.check(is_matched == 0, "a receive with wildcards",
            {ProblemKind::unexpected, "matches the traffic of a collective"});
    if (is_matched != 0) return;
    CHECK_MPI(t, MPI_Send(&rank, 1, MPI_INT, rank, 0, comm));
    CHECK_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
    t.equal("the message for a receive that outlasted the collectives", received, rank);
  });
}

// On different communicators, ranks may start them in different orders.
void on_two_communicators(Context& t) {
  const mpi::Comm first = mpi::duplicate(t, MPI_COMM_WORLD);
  const mpi::Comm second = mpi::duplicate(t, first);
  const Ranks everyone = RankSet::all(t.size()).list();
  CollectiveSweep one(t, {first, everyone}, "a duplicate of MPI_COMM_WORLD");
  CollectiveSweep other(t, {second, everyone}, "a duplicate of that");
  other.draw({&collectives().front()}, typings().front(), {});  // so that the data differs
  Functions functions;
  for (const Collective& collective : collectives()) {
    if (!collective.is_among_neighbours()) functions.push_back({&collective, Mode::nonblocking});
  }
  std::array flights = {flight_of(one, functions, cheap_typings(), {9}),
                        flight_of(other, functions, cheap_typings(), {9})};
  for (const int turn : {0, 1}) {
    for (Pending& pending : flights[(turn + t.rank()) % 2]) pending.exchange.start();
  }
  for (Flight& flight : flights) finish_in_own_order(t, flight);
}

}  // namespace

harness::Cases pending_cases() {
  const char* const nonblocking = "Nonblocking Collective Operations";
  const char* const persistent = "Persistent Collective Operations";
  const harness::Needs needs_persistent = {.symbols = {"MPI_Bcast_init"}};
  return {
      {.id = "coll.pending.several",
       .claim = "Many nonblocking collectives can be in flight beside a blocking one, and be "
                "completed in any order.",
       .source = nonblocking,
       .run = several_in_flight},
      {.id = "coll.pending.communicators",
       .claim = "On two communicators, ranks may start collectives in different orders.",
       .source = nonblocking,
       .run = on_two_communicators},
      {.id = "coll.pending.local",
       .claim = "Starting a nonblocking collective waits for no other rank.",
       .source = nonblocking,
       .needs = {.ranks = 2},
       .run = starting_is_local},
      {.id = "coll.pending.startall",
       .claim = "MPI_Startall starts many persistent collectives at once, again and again, in any "
                "order that all ranks share.",
       .source = persistent,
       .needs = needs_persistent,
       .run = started_together},
      {.id = "coll.pending.freed_types",
       .claim = "A nonblocking collective completes although its datatypes were freed.",
       .source = "Commit and Free",
       .run = [](Context& t) { types_freed_early(t, Mode::nonblocking); }},
      {.id = "coll.pending.freed_types_persistent",
       .claim = "A persistent collective can be started although its datatypes were freed.",
       .source = "Opaque Objects",
       .needs = needs_persistent,
       .run = [](Context& t) { types_freed_early(t, Mode::persistent); }},
      {.id = "coll.pending.messages",
       .claim = "The traffic of a collective never matches a receive.",
       .source = "Collective Communication, Introduction and Overview",
       .run = apart_from_messages},
  };
}

}  // namespace commtest::suites::coll
