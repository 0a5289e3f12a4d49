// What one rank sees of another's writes, and what writes at the same time leave.

#include <algorithm>
#include <array>
#include <cstdio>

#include "suites/io/folder.hpp"
#include "suites/io/topics.hpp"
#include "suites/kit/scratch_folder.hpp"

namespace commtest::suites::io {
namespace {

constexpr int kPartInts = 50;

Ints read_part(Context& t, MPI_File file, int rank) {
  Ints found(kPartInts, -1);
  CHECK_MPI(t, MPI_File_read_at(file, rank * kPartInts, found.data(), kPartInts, MPI_INT,
                                MPI_STATUS_IGNORE));
  return found;
}

// A rank has read its neighbour's part in the round before, so a stale copy would show.
void exchange(Context& t, Folder& folder, MPI_File file, const std::string& name, bool is_atomic) {
  const int ints = folder.size() * kPartInts;
  const int next = (folder.rank() + 1) % folder.size();
  const auto settle = [&] {
    if (!is_atomic) CHECK_MPI(t, MPI_File_sync(file));
    folder.barrier();
    if (!is_atomic) CHECK_MPI(t, MPI_File_sync(file));
  };
  for (int round = 0; round < 2; ++round) {
    if (round > 0) settle();
    const Ints mine = counting_from(round * ints + folder.rank() * kPartInts, kPartInts);
    CHECK_MPI(t, MPI_File_write_at(file, folder.rank() * kPartInts, mine.data(), kPartInts, MPI_INT,
                                   MPI_STATUS_IGNORE));
    // A read might pass on a write that the sync would leave.
    if (round > 0)
      expect_ints(t, "MPI_File_read_at", read_part(t, file, folder.rank()), mine, "own data");
    settle();
    const char* const call = is_atomic ? "MPI_File_set_atomicity" : "MPI_File_sync";
    expect_ints(t, call, read_part(t, file, next),
                counting_from(round * ints + next * kPartInts, kPartInts));
    expect_size(t, call, file, ints * kIntBytes);
    if (!is_atomic) folder.expect_file(call, name, counting_from(round * ints, ints));
  }
}

void after_sync(Context& t, Folder& folder) {
  folder.trial({"MPI_File_sync", {{"handles", "of one opening"}}}, [&] {
    const std::string name = folder.new_file({});
    exchange(t, folder, folder.open_ints(name), name, false);
  });
  folder.trial({"MPI_File_sync", {{"handles", "one for each rank"}}}, [&] {
    const std::string name = folder.new_file({});
    const mpi::File file = open_file(t, MPI_COMM_SELF, name, MPI_MODE_RDWR);
    CHECK_MPI(t, MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
    exchange(t, folder, file, name, false);
  });
}

void expect_atomicity(Context& t, MPI_File file, bool expected) {
  int flag = expected ? 0 : 1;
  if (CHECK_MPI(t, MPI_File_get_atomicity(file, &flag)))
    t.equal("MPI_File_get_atomicity", flag != 0, expected, "flag");
}

void atomicity_flag(Context& t, Folder& folder) {
  const std::string name = folder.new_file({});
  const mpi::File file = folder.open_ints(name);
  expect_atomicity(t, file, false);
  CHECK_MPI(t, MPI_File_set_atomicity(file, 1));
  expect_atomicity(t, folder.open(name, MPI_MODE_RDONLY), false);
  CHECK_MPI(t, MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
  expect_atomicity(t, file, true);
  exchange(t, folder, file, name, true);
  CHECK_MPI(t, MPI_File_set_atomicity(file, 0));
  expect_atomicity(t, file, false);
}

int rounds_of_race(const Context& t, int rounds) {
  return rounds * (t.settings().thorough ? 20 : 1);
}

// All ranks write the same bytes, each time with one number throughout, and read them back.
void overwrite(Context& t, Folder& folder, int run) {
  constexpr int kInts = 8192;
  const mpi::File file = folder.open_ints(folder.new_file(Ints(3 * kInts)));
  if (run > 0) set_strided_view(t, file, 0, run, 3 * run);
  CHECK_MPI(t, MPI_File_set_atomicity(file, 1));
  folder.barrier();
  Ints data(kInts);
  bool is_whole = true;
  for (int round = 0; round < rounds_of_race(t, 20); ++round) {
    std::ranges::fill(data, 1 + round * folder.size() + folder.rank());
    CHECK_MPI(t, MPI_File_write_at(file, 0, data.data(), kInts, MPI_INT, MPI_STATUS_IGNORE));
    std::ranges::fill(data, 0);
    CHECK_MPI(t, MPI_File_read_at(file, 0, data.data(), kInts, MPI_INT, MPI_STATUS_IGNORE));
    is_whole = is_whole && data[0] != 0 && std::ranges::count(data, data[0]) == kInts;
  }
  t.check(
      is_whole, "MPI_File_set_atomicity",
      harness::Symptom{ProblemKind::wrong_value, "lets a read see parts of several writes"}.about(
          "buf", "torn"));
}

void atomic_overlap(Context& t, Folder& folder) {
  for (const int run : {0, 16, 512}) {
    folder.trial({"MPI_File_write_at", {{"view", run == 0 ? "dense" : "gaps"}, {"run", run}}},
                 [&] { overwrite(t, folder, run); });
  }
}

// The ranks write the columns of one array after another. A library that fills the holes between
// its pieces with what it has read there can undo another rank's write.
void write_columns(Context& t, Folder& folder, const char* call, bool is_collective, MPI_Comm comm,
                   int steps) {
  constexpr int kWide = 7;
  constexpr int kHeader = 512;  // so that the arrays are not aligned to their own size
  const int count = kWide * std::max(160 / folder.size(), 1);
  steps = std::min<int>(steps, (kit::kScratchBytes / kIntBytes - kHeader) / count / folder.size());
  const int ints = kHeader + steps * count * folder.size();
  Ints before = counting_from(0, kHeader);
  before.resize(ints, -1);
  const std::string name = folder.new_file(before);
  mpi::File file = open_file(t, comm, name, MPI_MODE_WRONLY);
  set_strided_view(t, file, kHeader + folder.rank() * kWide, kWide, folder.size() * kWide);
  Ints mine(count);
  for (int step = 0; step < steps; ++step) {
    for (int i = 0, shown = step * count; i < count; ++i, ++shown)
      mine[i] = kHeader + (shown / kWide * folder.size() + folder.rank()) * kWide + shown % kWide;
    if (is_collective) {
      CHECK_MPI(t, MPI_File_write_all(file, mine.data(), count, MPI_INT, MPI_STATUS_IGNORE));
    } else {
      CHECK_MPI(t, MPI_File_write(file, mine.data(), count, MPI_INT, MPI_STATUS_IGNORE));
    }
  }
  close_file(t, file);
  folder.expect_file(call, name, counting_from(0, ints));
  if (folder.rank() == 0) std::remove(name.c_str());
}

// A library may choose its aggregators by the communicator's topology.
void disjoint_writes(Context& t, Folder& folder) {
  const std::array<int, 2> dims = {folder.size(), 1};
  const std::array<int, 2> periods = {0, 0};
  mpi::Comm grid;
  SETUP_MPI(t, MPI_Cart_create(folder.comm(), 2, dims.data(), periods.data(), 0, grid.address()));
  const auto row = [&](const char* call, bool is_collective, bool on_grid, int steps) {
    folder.trial({call, {{"comm", on_grid ? "a grid" : "no grid"}}}, [&] {
      for (int round = 0; round < rounds_of_race(t, 1); ++round)
        write_columns(t, folder, call, is_collective, on_grid ? grid.get() : folder.comm(), steps);
    });
  };
  row("MPI_File_write", false, false, 50);
  row("MPI_File_write_all", true, false, 20);
  row("MPI_File_write_all", true, true, 150);
}

}  // namespace

harness::Cases consistency_cases() {
  constexpr const char* kSource = "File Consistency";
  return {
      {.id = "io.consistency.sync",
       .claim = "A rank sees its own writes at once, and those of others after a sync, a barrier "
                "and a sync.",
       .source = kSource,
       .run = in_folder(after_sync)},
      {.id = "io.consistency.atomicity",
       .claim = "Atomic mode is off until it is set for a handle, and then writes show without a "
                "sync.",
       .source = kSource,
       .run = in_folder(atomicity_flag)},
      {.id = "io.consistency.atomic_overlap",
       .claim = "In atomic mode a read sees all of a concurrent write or none of it.",
       .source = kSource,
       .needs = {.ranks = 2},
       .run = in_folder(atomic_overlap)},
      {.id = "io.consistency.disjoint_writes",
       .claim = "Concurrent writes to interleaved bytes all reach the file.",
       .source = kSource,
       .needs = {.ranks = 2},
       .run = in_folder(disjoint_writes)},
  };
}

}  // namespace commtest::suites::io
