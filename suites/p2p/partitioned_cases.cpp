// Partitioned requests.

#include <array>

#include "core/mpi/optional.hpp"
#include "suites/kit/live_stage.hpp"
#include "suites/p2p/pair.hpp"
#include "suites/p2p/topics.hpp"

namespace commtest::suites::p2p {
namespace {

// Each start marks its partitions ready by the next of these.
constexpr std::array kMarkers = {"MPI_Pready", "MPI_Pready_range", "MPI_Pready_list"};
constexpr int kStarts = kMarkers.size();

struct Cut {
  int sent;  // partitions
  int received;
  int count;  // elements in all
};

// Each partition gets its data only after the start, just before it is marked.
void send_partitions(Context& t, const Pair& pair, MPI_Request request, const kit::Space& space,
                     kit::Block whole, int partitions, int marker) {
  const auto fill = [&](int partition) {
    const std::int64_t bytes = whole.bytes / partitions;
    const kit::TypeMap& map = whole.type->map;
    space.load({{whole.type, bytes, partition * bytes / map.size * map.extent(),
                 whole.seed + partition * bytes}});
  };
  pair.await();
  for (int high = partitions - 1; high >= 0; high -= marker == 0 ? 1 : 2) {
    std::vector list = {high};
    if (marker > 0 && high > 0) list.push_back(high - 1);
    for (const int partition : list) fill(partition);
    if (marker == 0) CHECK_MPI(t, MPI_Pready(high, request));
    if (marker == 1) CHECK_MPI(t, MPI_Pready_range(list.back(), high, request));
    if (marker == 2) CHECK_MPI(t, MPI_Pready_list(std::ssize(list), list.data(), request));
  }
}

void receive_partitions(Context& t, const Pair& pair, MPI_Request request, int partitions,
                        int start) {
  for (int partition = 0; partition < partitions; ++partition) {
    int flag = 0;
    CHECK_MPI(t, MPI_Parrived(request, partition, &flag));
    t.check(
        flag == 0, "MPI_Parrived",
        {ProblemKind::early_completion, "says that a partition has arrived before any is ready"});
  }
  pair.signal();
  for (int partition = 0; partition < partitions && start != 1; ++partition) {
    for (int flag = 0; flag == 0 && CHECK_MPI(t, MPI_Parrived(request, partition, &flag));)
      continue;
  }
}

void transfer_in_partitions(Context& t, const Pair& pair, Cut cut, const char* recipe,
                            int first_marker) {
  const kit::Model& model = kit::model_of(recipe);
  kit::LiveStage stage(t);
  const MPI_Datatype type = stage.handle_of(model);
  const kit::Blocks whole = {kit::elements_of(model, cut.count)};
  const kit::Space space("the buffer", whole, pair.sends ? kit::kFiller : kit::kBlank);
  const int partitions = pair.sends ? cut.sent : cut.received;
  const MPI_Count count = cut.count / partitions;
  MPI_Request request = MPI_REQUEST_NULL;
  if (pair.sends)
    SETUP_MPI(t, MPI_Psend_init(space.address(), partitions, count, type, pair.peer, 5, pair.comm,
                                MPI_INFO_NULL, &request));
  if (!pair.sends)
    SETUP_MPI(t, MPI_Precv_init(space.address(), partitions, count, type, pair.peer, 5, pair.comm,
                                MPI_INFO_NULL, &request));
  const char* const call = pair.sends ? "MPI_Psend_init" : "MPI_Precv_init";
  for (int start = 0; start < kStarts; ++start) {
    t.at_start(start + 1);
    const auto in_start = t.scope(fmt::format("start={}", start + 1));
    const kit::Blocks data = in_round(whole, start);
    MPI_Status status = spoilt_status();
    CHECK_MPI(t, MPI_Start(&request));
    if (pair.sends)
      send_partitions(t, pair, request, space, data.front(), partitions,
                      (first_marker + start) % kStarts);
    if (!pair.sends) receive_partitions(t, pair, request, partitions, start);
    if (!CHECK_SYNC_MPI(t, MPI_Wait(&request, &status))) continue;
    for (harness::Symptom& symptom : space.unload(data)) t.fail(call, std::move(symptom));
    if (!pair.sends)
      expect_status(t, call, status, pair.peer, 5,
                    static_cast<int>(data.front().bytes / sizeof(int)));
  }
  CHECK_MPI(t, MPI_Request_free(&request));
}

void with_cuts(Context& t, std::initializer_list<Cut> cuts, const char* recipe) {
  for (const Cut cut : cuts) {
    const auto scope = t.scope(fmt::format("{} of {} in {} partitions, received in {}", cut.count,
                                           recipe, cut.sent, cut.received));
    for (int marker = 0; marker < kStarts; ++marker) {
      t.trial({kMarkers[marker],
               {{"datatype", recipe},
                {"count", cut.count},
                {"partitions", fmt::format("{} to {}", cut.sent, cut.received)}}},
              [&] {
                in_pairs(t, [&](const Pair& pair) {
                  transfer_in_partitions(t, pair, cut, recipe, marker);
                });
              });
    }
  }
}

void equal_partitions(Context& t) {
  with_cuts(t, {{1, 1, 3}, {5, 5, 5}, {4, 4, 4 * kRendezvous}}, "MPI_INT");
}

void unequal_partitions(Context& t) {
  with_cuts(t, {{6, 2, 12}, {2, 6, 6000}, {3, 4, 3 * kRendezvous}, {8, 1, 64}}, "MPI_INT");
}

void derived_partitions(Context& t) {
  with_cuts(t, {{3, 3, 6}}, "contiguous(2, MPI_INT)");
  with_cuts(t, {{3, 3, 6}, {4, 4, 4000}}, "vector(2, 1, 3, MPI_INT)");
}

}  // namespace

harness::Cases partitioned_cases() {
  const char* const needed = "MPI_Psend_init";
  const char* const source = "Partitioned Point-to-Point Communication";
  return {
      {.id = "p2p.partitioned.equal",
       .claim =
           "Partitions are sent as they are when marked ready, in any order, at each start; none "
           "arrives sooner.",
       .source = source,
       .needs = {.ranks = 2, .symbols = {needed}},
       .run = equal_partitions},
      {.id = "p2p.partitioned.unequal",
       .claim = "Sender and receiver may cut the message differently.",
       .source = source,
       .needs = {.ranks = 2, .symbols = {needed}},
       .run = unequal_partitions},
      {.id = "p2p.partitioned.derived",
       .claim = "Partitions of a derived datatype lie an extent apart for each element.",
       .source = source,
       .needs = {.ranks = 2, .symbols = {needed}},
       .run = derived_partitions},
  };
}

}  // namespace commtest::suites::p2p
