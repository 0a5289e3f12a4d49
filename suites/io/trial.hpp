#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "suites/io/access.hpp"
#include "suites/kit/stored_trial.hpp"

namespace commtest::suites::io {

// The datatypes of a trial. Both of the others are made of the etype, unless that is MPI_BYTE.
struct Types {
  const Model* etype;
  const Model* filetype;
  const Model* datatype;  // in memory
};

// Where the ranks' parts lie.
enum class Layout {
  consecutive,  // in one view, each behind the last
  overlapping,  // in one view; where they overlap, they have the same data
  interleaved,  // the ranks' filetypes take turns
  reversed,     // each has a displacement of its own, and the last rank's is the lowest
};

enum class Parts { even, uneven, some_empty, only_last };

// How long the file is before the trial.
enum class Length {
  longer,  // than all parts reach
  cut,     // it ends within a part
  empty,
};

// What takes the data past 4 GiB, if anything.
enum class Far { no, displacement, offset };

struct Hints {
  const char* name;
  std::vector<std::pair<const char*, const char*>> entries;
};
const std::vector<Hints>& hint_sets();  // the first is empty

// One opening of a file, in which every rank reads or writes its part. It is the same on all ranks.
struct Trial {
  Access access;
  Types types;
  std::int64_t count = 0;  // of a typical call
  Layout layout = Layout::consecutive;
  Parts parts = Parts::even;
  int calls = 1;
  std::int64_t displacement = 0;  // bytes before the views
  std::int64_t skipped = 0;       // etypes before the first part in a view
  bool opens_both_ways = false;   // with MPI_MODE_RDWR
  bool ignores_status = false;
  std::int64_t serial = 0;
  Length length = Length::longer;
  Far far = Far::no;
  int hints = 0;  // among hint_sets()
  bool is_atomic = false;
  bool is_external32 = false;

  std::int64_t count_of(int rank, int ranks) const;
  harness::TrialKey key(int ranks) const;
  static Trial restore(const StoredTrial& stored);
};

}  // namespace commtest::suites::io
