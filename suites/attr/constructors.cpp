// Only the calls that duplicate copy attributes.
#include <numeric>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "suites/attr/probe.hpp"
#include "suites/attr/shapes.hpp"
#include "suites/attr/topics.hpp"

namespace commtest::suites::attr {
namespace {

using harness::Context;

// The result of `construct` must hold nothing of the parent's. A callback's run alone is legal, as
// for a duplicate that the library keeps to itself.
void check_nothing_is_copied(Probe& p, const char* call,
                             const std::function<int(Handle, Handle*)>& construct) {
  const Object& parent = p.make();
  const Key& watched = p.create_key(Copy::invert, Delete::null_fn);
  const Key& plain = p.create_key(Copy::dup_fn, Delete::null_fn);
  const Value watched_value = p.set(parent, watched);
  const Value plain_value = p.set(parent, plain);
  Handle made = p.family().null;
  const auto [code, runs] = p.watch(call, [&] { return construct(parent.handle, &made); });
  if (!mpi::check_class(p.context(), call, code, MPI_SUCCESS)) return;
  p.context().warn_unless(runs.empty(), fmt::format("the copy callback in {}", call),
                          mismatch(ProblemKind::extra_callback, "no run", "one"));
  if (!p.context().check(made != p.family().null, call,
                         {ProblemKind::wrong_handle, "gave a null handle"}))
    return;
  const Object& child = p.adopt(made);
  p.expect(child, watched, std::nullopt);
  p.expect(child, plain, std::nullopt);
  p.expect(parent, watched, watched_value);
  p.expect(parent, plain, plain_value);
}

mpi::Group group_of(MPI_Comm comm) {
  mpi::Group group;
  MPI_Comm_group(comm, group.address());
  return group;
}

int next_in_ring(MPI_Comm comm, int step = 1) {
  return (mpi::rank_in(comm) + mpi::size_of(comm) + step) % mpi::size_of(comm);
}

int create(MPI_Comm comm, MPI_Comm* made) { return MPI_Comm_create(comm, group_of(comm), made); }

int create_group(MPI_Comm comm, MPI_Comm* made) {
  return MPI_Comm_create_group(comm, group_of(comm), 0, made);
}

// One colour in the old order is the split that a library may be tempted to turn into a dup.
int split_whole(MPI_Comm comm, MPI_Comm* made) { return MPI_Comm_split(comm, 0, 0, made); }

int split_halves(MPI_Comm comm, MPI_Comm* made) {
  return MPI_Comm_split(comm, mpi::rank_in(comm) % 2, -mpi::rank_in(comm), made);
}

int split_type(MPI_Comm comm, MPI_Comm* made) {
  return MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, made);
}

int cart_create(MPI_Comm comm, MPI_Comm* made) {
  const int extent = mpi::size_of(comm);
  const int periodic = 0;
  return MPI_Cart_create(comm, 1, &extent, &periodic, 0, made);
}

int cart_sub(MPI_Comm comm, MPI_Comm* made) {
  const int remain[] = {1, 0};
  return MPI_Cart_sub(comm, remain, made);
}

int graph_create(MPI_Comm comm, MPI_Comm* made) {
  const int size = mpi::size_of(comm);
  std::vector<int> ends(size);
  std::iota(ends.begin(), ends.end(), 1);
  std::vector<int> edges = ends;
  edges.back() = 0;
  return MPI_Graph_create(comm, size, ends.data(), edges.data(), 0, made);
}

int dist_graph_create(MPI_Comm comm, MPI_Comm* made) {
  const int source = mpi::rank_in(comm);
  const int target = next_in_ring(comm);
  const int one = 1;
  return MPI_Dist_graph_create(comm, 1, &source, &one, &target, &one, MPI_INFO_NULL, 0, made);
}

int dist_graph_create_adjacent(MPI_Comm comm, MPI_Comm* made) {
  const int source = next_in_ring(comm, -1);
  const int target = next_in_ring(comm);
  const int weight = 1;
  return MPI_Dist_graph_create_adjacent(comm, 1, &source, &weight, 1, &target, &weight,
                                        MPI_INFO_NULL, 0, made);
}

// `half` holds the even or the odd ranks of the world, in order.
int intercomm_create(MPI_Comm half, MPI_Comm* made) {
  const int remote_leader = 1 - mpi::rank_in(MPI_COMM_WORLD) % 2;
  return MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, remote_leader, 0, made);
}

int intercomm_merge(MPI_Comm comm, MPI_Comm* made) { return MPI_Intercomm_merge(comm, 0, made); }

std::vector<Shape> intracomms(Context& t) {
  using namespace kit::shape;
  return shapes_of(t, {world(), self(), duplicate_of(world())});
}

std::vector<Shape> grids(Context& t) { return shapes_of(t, {kit::shape::cartesian()}); }

std::vector<Shape> intercomms(Context& t) {
  return shapes_of(t, {kit::shape::inter(t.size() / 2)});
}

std::vector<Shape> halves(Context& t) { return shapes_of(t, {kit::shape::halves()}); }

struct CommConstructor {
  const char* name;
  const char* call;
  int (*construct)(MPI_Comm, MPI_Comm*);
  std::vector<Shape> (*parents)(Context&) = intracomms;
  int ranks = 1;
};

constexpr CommConstructor kCommConstructors[] = {
    {"create", "MPI_Comm_create", create},
    {"create-group", "MPI_Comm_create_group", create_group},
    {"split-whole", "MPI_Comm_split", split_whole},
    {"split-halves", "MPI_Comm_split", split_halves},
    {"split-type", "MPI_Comm_split_type", split_type},
    {"cart-create", "MPI_Cart_create", cart_create},
    {"cart-sub", "MPI_Cart_sub", cart_sub, grids},
    {"graph-create", "MPI_Graph_create", graph_create},
    {"dist-graph-create", "MPI_Dist_graph_create", dist_graph_create},
    {"dist-graph-create-adjacent", "MPI_Dist_graph_create_adjacent", dist_graph_create_adjacent},
    {"intercomm-create", "MPI_Intercomm_create", intercomm_create, halves, 2},
    {"intercomm-merge", "MPI_Intercomm_merge", intercomm_merge, intercomms, 2},
    {"intercomm-split", "MPI_Comm_split", split_whole, intercomms, 2},
    {"intercomm-subset", "MPI_Comm_create", create, intercomms, 2}};

void comm_constructor_copies_nothing(Context& t, const CommConstructor& constructor) {
  for (const Shape& parent : constructor.parents(t)) {
    Probe p(t, communicators(), parent);
    check_nothing_is_copied(p, constructor.call, [&](Handle comm, Handle* made) {
      return into_handle(constructor.construct, comm, made);
    });
  }
}

// Each type is one element of the old one: the nearest that a constructor comes to a duplicate.
constexpr int kOne[] = {1};
constexpr int kZero[] = {0};
constexpr MPI_Aint kNoOffset[] = {0};
constexpr int kBlock[] = {MPI_DISTRIBUTE_BLOCK};
constexpr int kDefaultBlock[] = {MPI_DISTRIBUTE_DFLT_DARG};

#define TYPE_CONSTRUCTOR(call, ...) \
  {#call, [](MPI_Datatype old, MPI_Datatype* made) { return call(__VA_ARGS__, made); }}
constexpr Call<MPI_Datatype, MPI_Datatype*> kTypeConstructors[] = {
    TYPE_CONSTRUCTOR(MPI_Type_contiguous, 1, old),
    TYPE_CONSTRUCTOR(MPI_Type_vector, 1, 1, 1, old),
    TYPE_CONSTRUCTOR(MPI_Type_create_hvector, 1, 1, 0, old),
    TYPE_CONSTRUCTOR(MPI_Type_indexed, 1, kOne, kZero, old),
    TYPE_CONSTRUCTOR(MPI_Type_create_hindexed, 1, kOne, kNoOffset, old),
    TYPE_CONSTRUCTOR(MPI_Type_create_indexed_block, 1, 1, kZero, old),
    TYPE_CONSTRUCTOR(MPI_Type_create_hindexed_block, 1, 1, kNoOffset, old),
    TYPE_CONSTRUCTOR(MPI_Type_create_struct, 1, kOne, kNoOffset, &old),
    TYPE_CONSTRUCTOR(MPI_Type_create_subarray, 1, kOne, kOne, kZero, MPI_ORDER_C, old),
    TYPE_CONSTRUCTOR(MPI_Type_create_darray, 1, 0, 1, kOne, kBlock, kDefaultBlock, kOne,
                     MPI_ORDER_C, old),
    TYPE_CONSTRUCTOR(MPI_Type_create_resized, old, 0, 32)};
#undef TYPE_CONSTRUCTOR

void type_constructors_copy_nothing(Context& t) {
  for (const Shape& parent : datatype_shapes(t)) {
    for (const auto& constructor : kTypeConstructors) {
      Probe p(t, datatypes(), parent);
      check_nothing_is_copied(p, constructor.name, [&](Handle type, Handle* made) {
        return into_handle(constructor.function, type, made);
      });
    }
  }
}

}  // namespace

harness::Cases constructor_cases() {
  harness::Cases cases;
  for (const CommConstructor& constructor : kCommConstructors) {
    cases.push_back(
        {.id = fmt::format("attr.not-copied.{}", constructor.name),
         .claim = fmt::format("{} copies no attribute.", constructor.call),
         .source = "MPI, Caching: Functionality",
         .needs = {.ranks = constructor.ranks},
         .run = [&constructor](Context& t) { comm_constructor_copies_nothing(t, constructor); }});
  }
  cases.push_back({.id = "attr.not-copied.type-constructors",
                   .claim = "No datatype constructor but MPI_Type_dup copies an attribute.",
                   .source = datatypes().source,
                   .run = type_constructors_copy_nothing});
  return cases;
}

}  // namespace commtest::suites::attr
