// Cartesian topologies.

#include <algorithm>
#include <numeric>
#include <set>

#include "suites/comm/judge.hpp"
#include "suites/comm/topics.hpp"

namespace commtest::suites::comm {
namespace {

using Ints = std::vector<int>;

int product(const Ints& factors) {
  return std::reduce(factors.begin(), factors.end(), 1, std::multiplies());
}

// So that an empty one is no null pointer.
Ints padded(const Ints& values) { return joined(values, {0}); }

struct Grid {
  Ints dims;
  Ints periods;

  int ndims() const { return static_cast<int>(dims.size()); }

  Ints coordinates_of(int rank) const {
    Ints coordinates(dims.size());
    for (int d = ndims() - 1; d >= 0; rank /= dims[d--]) coordinates[d] = rank % dims[d];
    return coordinates;
  }

  int rank_at(const Ints& coordinates) const {
    int rank = 0;
    for (int d = 0; d < ndims(); ++d) {
      const int wrapped = (coordinates[d] % dims[d] + dims[d]) % dims[d];
      if (periods[d] == 0 && wrapped != coordinates[d]) return MPI_PROC_NULL;
      rank = rank * dims[d] + wrapped;
    }
    return rank;
  }

  auto operator<=>(const Grid&) const = default;
};

std::set<Grid> grids_for(int ranks) {
  int rows = 1;
  for (int factor = 2; factor * factor <= ranks; ++factor)
    rows = ranks % factor == 0 ? factor : rows;
  return {{{}, {}},
          {{ranks}, {0}},
          {{ranks}, {1}},
          {{std::max(ranks - 1, 1)}, {1}},
          {{1, 1}, {1, 0}},
          {{ranks / rows, rows}, {1, 0}},
          {{rows, 1, ranks / rows}, {0, 1, 1}}};
}

void expect_grid(Context& t, const std::string& call, MPI_Comm comm, const Grid& grid) {
  expect_topology(t, call, comm, MPI_CART);
  int ndims = -1;
  if (!CHECK_SYNC_MPI(t, MPI_Cartdim_get(comm, &ndims)) ||
      !expect(t, call, "number of dimensions", ndims, grid.ndims()))
    return;
  std::vector answers(3, Answer(ndims));
  if (!CHECK_SYNC_MPI(
          t, MPI_Cart_get(comm, ndims, answers[0].data(), answers[1].data(), answers[2].data())))
    return;
  Ints periods = answers[1].taken(t, "MPI_Cart_get");
  for (int& period : periods) period = period != 0 ? 1 : 0;
  expect(t, call, "dims by MPI_Cart_get", answers[0].taken(t, "MPI_Cart_get"), grid.dims);
  expect(t, call, "periods by MPI_Cart_get", periods, grid.periods);
  expect(t, call, "coords by MPI_Cart_get", answers[2].taken(t, "MPI_Cart_get"),
         grid.coordinates_of(mpi::rank_in(comm)));
}

void for_each_grid(Context& t, const std::function<void(const Communicator&, const Grid&)>& body) {
  with_communicator(t, shape::reversed(), [&](const Communicator& parent) {
    for (const Grid& grid : grids_for(t.size())) {
      const auto scope = t.scope(
          fmt::format("dims={}, periods={}", harness::show(grid.dims), harness::show(grid.periods)),
          {{"ndims", std::to_string(grid.ndims())}});
      Ranks members = parent.local;
      members.resize(product(grid.dims));
      if (position_in(members, t.rank()) == MPI_UNDEFINED) members.clear();
      mpi::Comm comm;
      if (!CHECK_MPI(t, MPI_Cart_create(parent.comm, grid.ndims(), padded(grid.dims).data(),
                                        padded(grid.periods).data(), 0, comm.address())))
        continue;
      expect_communicator(t, "MPI_Cart_create", {comm, members});
      if (!comm.is_null() && !members.empty()) body({comm, members}, grid);
    }
  });
}

void grids_and_copies(Context& t) {
  for_each_grid(t, [&](const Communicator& comm, const Grid& grid) {
    expect_grid(t, "MPI_Cart_create", comm.comm, grid);
    expect_grid(t, "MPI_Comm_dup", mpi::duplicate(t, mpi::duplicate(t, comm.comm)), grid);
  });
}

void ranks_and_coordinates(Context& t) {
  for_each_grid(t, [&](const Communicator& comm, const Grid& grid) {
    for (int rank = 0; rank < std::ssize(comm.local); ++rank) {
      Answer answer(grid.ndims());
      if (CHECK_MPI(t, MPI_Cart_coords(comm.comm, rank, grid.ndims(), answer.data())))
        expect(t, "MPI_Cart_coords", "coords", answer.taken(t, "MPI_Cart_coords"),
               grid.coordinates_of(rank));
      for (const int turns : {0, 1, -1, 3, -3}) {
        Ints coordinates = grid.coordinates_of(rank);
        for (int d = 0; d < grid.ndims(); ++d)
          coordinates[d] += turns * grid.periods[d] * grid.dims[d];
        const auto scope = t.scope("coords=" + harness::show(coordinates));
        int found = -1;
        if (CHECK_MPI(t, MPI_Cart_rank(comm.comm, padded(coordinates).data(), &found)))
          expect(t, "MPI_Cart_rank", "rank", found, rank);
      }
    }
  });
}

void expect_shifts(Context& t, MPI_Comm comm, const Grid& grid) {
  for (int direction = 0; direction < grid.ndims(); ++direction) {
    const int size = grid.dims[direction];
    for (const int disp : std::set{0, 1, -1, 2, -2, size, -size, 2 * size + 1, -3 * size - 1}) {
      const auto scope = t.scope(fmt::format("direction={}, disp={}", direction, disp));
      const auto neighbour = [&](int steps) {
        Ints coordinates = grid.coordinates_of(mpi::rank_in(comm));
        coordinates[direction] += steps;
        return grid.rank_at(coordinates);
      };
      Ints found = {-77, -77};
      if (CHECK_MPI(t, MPI_Cart_shift(comm, direction, disp, &found[0], &found[1])))
        expect(t, "MPI_Cart_shift", "source or destination", found,
               {neighbour(-disp), neighbour(disp)});
    }
  }
}

void shifts(Context& t) {
  for_each_grid(
      t, [&](const Communicator& comm, const Grid& grid) { expect_shifts(t, comm.comm, grid); });
}

void expect_subgrids(Context& t, const Communicator& comm, const Grid& grid, bool goes_deeper) {
  const Ints mine = grid.coordinates_of(position_in(comm.local, t.rank()));
  for (int mask = 0; mask < 1 << grid.ndims(); ++mask) {
    Ints remain;
    for (int d = 0; d < grid.ndims(); ++d) remain.push_back(mask >> d & 1);
    const auto remains = [&](int d) { return remain[d] != 0; };
    const Grid sub = {those_of(grid.dims, remains), those_of(grid.periods, remains)};
    const Ranks members = those_of(comm.local, [&](int rank) {
      const auto is_dropped = std::not_fn(remains);
      return those_of(grid.coordinates_of(rank), is_dropped) == those_of(mine, is_dropped);
    });
    const auto scope = t.scope("remain_dims=" + harness::show(remain),
                               {{"remain_dims", mask == 0 ? "none" : "some"}});
    mpi::Comm part;
    if (!CHECK_MPI(t, MPI_Cart_sub(comm.comm, padded(remain).data(), part.address()))) continue;
    expect_communicator(t, "MPI_Cart_sub", {part, members});
    if (part.is_null()) continue;
    expect_grid(t, "MPI_Cart_sub", part, sub);
    expect_shifts(t, part, sub);
    if (goes_deeper && sub.ndims() == 2) expect_subgrids(t, {part, members}, sub, false);
  }
}

void subgrids(Context& t) {
  for_each_grid(
      t, [&](const Communicator& comm, const Grid& grid) { expect_subgrids(t, comm, grid, true); });
}

// Any order will do, and any of the ranks, as long as each place has one.
void reordered(Context& t) {
  for (const Grid& grid : grids_for(t.size())) {
    const auto scope =
        t.scope("dims=" + harness::show(grid.dims), {{"ndims", std::to_string(grid.ndims())}});
    const int places = product(grid.dims);
    mpi::Comm comm;
    CHECK_MPI(t, MPI_Cart_create(MPI_COMM_WORLD, grid.ndims(), padded(grid.dims).data(),
                                 padded(grid.periods).data(), 1, comm.address()));
    expect_each_place_once(t, "MPI_Cart_create",
                           comm.is_null() ? MPI_UNDEFINED : mpi::rank_in(comm), places);
    if (!comm.is_null()) expect_grid(t, "MPI_Cart_create", comm, grid);
    int mapped = -77;
    CHECK_MPI(t, MPI_Cart_map(MPI_COMM_WORLD, grid.ndims(), padded(grid.dims).data(),
                              padded(grid.periods).data(), &mapped));
    expect_each_place_once(t, "MPI_Cart_map", mapped, places);
  }
}

// How close the factors are is up to the algorithm, except where they can all be equal.
void balanced_dimensions(Context& t) {
  for (int nnodes = 1; nnodes <= 360; ++nnodes) {
    for (const Ints& given : {Ints{0},
                              {0, 0},
                              {0, 0, 0},
                              {0, 0, 0, 0},
                              {0, 3, 0},
                              {2, 0, 0},
                              {0, 0, 1, 4},
                              {nnodes, 1}}) {
      const auto is_free = [&](int d) { return given[d] == 0; };
      const int fixed = product(those_of(given, std::not_fn(is_free)));
      if (nnodes % fixed != 0) continue;
      const auto scope = t.scope(fmt::format("nnodes={}, dims={}", nnodes, harness::show(given)));
      Answer answer(given.size());
      std::ranges::copy(given, answer.data());
      if (!CHECK_MPI(t, MPI_Dims_create(nnodes, std::ssize(given), answer.data()))) continue;
      const Ints dims = answer.taken(t, "MPI_Dims_create");
      const Ints chosen = those_of(dims, is_free);
      const auto require = [&](bool holds, const char* text) {
        t.check(holds, "MPI_Dims_create",
                {.text = text,
                 .observed = harness::show(dims),
                 .example = "observed " + harness::show(dims)});
      };
      require(those_of(dims, std::not_fn(is_free)) == those_of(given, std::not_fn(is_free)),
              "changes a dimension that was given");
      require(product(dims) == nnodes, "gives dimensions whose product is not nnodes");
      require(std::ranges::is_sorted(chosen, std::greater()), "gives dimensions that increase");
      for (const int side : {2, 3, 5, 7}) {
        const Ints even(chosen.size(), side);
        if (product(even) * fixed == nnodes)
          require(chosen == even, "gives unequal dimensions for a power of a prime");
      }
    }
  }
}

}  // namespace

harness::Cases cartesian_cases() {
  const char* const source = "Cartesian Topologies";
  return {
      {.id = "comm.cart.create",
       .claim =
           "A grid, and a copy of its copy, has its dimensions and periods; it may have none, or "
           "fewer ranks than its parent.",
       .source = source,
       .run = grids_and_copies},
      {.id = "comm.cart.coordinates",
       .claim =
           "Ranks and coordinates are in row-major order, and periodic ones wrap round any number "
           "of times.",
       .source = source,
       .run = ranks_and_coordinates},
      {.id = "comm.cart.shift",
       .claim =
           "MPI_Cart_shift is right for any displacement, and gives MPI_PROC_NULL beyond an open "
           "end.",
       .source = source,
       .run = shifts},
      {.id = "comm.cart.sub",
       .claim =
           "MPI_Cart_sub keeps the chosen dimensions and their periods, also of a subgrid, and "
           "none if none is chosen.",
       .source = source,
       .run = subgrids},
      {.id = "comm.cart.reorder",
       .claim = "With reordering, and in MPI_Cart_map, each place of the grid goes to one rank.",
       .source = source,
       .run = reordered},
      {.id = "comm.cart.dims",
       .claim =
           "MPI_Dims_create keeps what was given, and fills the rest with balanced factors that do "
           "not increase.",
       .source = source,
       .run = balanced_dimensions},
  };
}

}  // namespace commtest::suites::comm
