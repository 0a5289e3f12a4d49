#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "suites/kit/stored_trial.hpp"
#include "suites/kit/typing.hpp"
#include "suites/rma/staged_window.hpp"

// The axes of the sweep. Nothing here calls MPI.
namespace commtest::suites::rma {

enum class Verb { put, get, accumulate, get_accumulate, fetch_and_op, compare_and_swap };

struct Function {
  const char* name;
  Verb verb;
  bool has_request = false;

  bool takes_op() const { return verb >= Verb::accumulate && verb <= Verb::fetch_and_op; }
  bool is_atomic() const { return verb >= Verb::accumulate; }
  bool fetches() const { return verb >= Verb::get_accumulate; }  // into a result buffer
  bool takes_counts() const { return verb <= Verb::get_accumulate; }
};
std::span<const Function> functions();

// What becomes of the target. A put replaces it and a get keeps it; MPI_Compare_and_swap does
// either. To combine is MPI_SUM, or MPI_BXOR for bytes.
enum class Update { replace, combine, keep };

enum class Epoch { fence, post_start, lock, lock_all };

struct Synchronisation {
  const char* name;
  Epoch epoch;
  bool asserts = false;  // it gives every assertion that is true
  bool is_exclusive = false;
  std::string_view flush;  // the function, if any

  bool is_passive() const { return epoch >= Epoch::lock; }
  bool skips_checks() const { return asserts && epoch != Epoch::fence; }  // by MPI_MODE_NOCHECK
  bool flushes_remotely() const { return !flush.empty() && flush.find("local") == flush.npos; }
};
std::span<const Synchronisation> synchronisations();

enum class Pattern {
  ring,        // each rank accesses the next
  self,        // itself
  neighbours,  // itself, the next and the previous
  to_last,     // up to four ranks access the last, and the same data if they may
  one_way,     // the first accesses the last
};
constexpr int kPatterns = 5;
constexpr int kMostSlots = 4;

// One call, by ranks in the window. The target's memory has a row of slots.
struct Access {
  int origin;
  int target;
  int slot;
};

// One epoch to try. It is the same on all ranks.
struct Trial {
  const Function* function;
  const Synchronisation* sync;
  WindowPlan window;
  Description origin;
  Description target;
  Description result;  // if the function fetches
  Update update = Update::replace;
  Pattern pattern = Pattern::ring;
  std::int64_t offset = 0;  // of the first slot in the window, in bytes
  bool large_count = false;
  bool to_null = false;      // the calls name MPI_PROC_NULL in place of their targets
  bool nulls = false;        // so are the buffers without data, and all that MPI is to ignore
  bool frees_early = false;  // the datatypes are freed as soon as the calls have returned
  bool waits_late = false;   // for the requests, after the flush or the unlock
  std::int64_t serial = 0;

  std::string name() const;  // of the function
  const char* op_name() const;
  std::int64_t bytes() const;  // that one call moves

  // The accesses from and to a rank.
  std::vector<Access> accesses(int rank, int size) const;
  std::int64_t offset_of(int slot) const;

  // These set `offset`: the slots lie as near as may be to the start or the end of the window.
  void place_after(std::int64_t lead);
  void place_at_end();
  std::int64_t end() const;  // of the data in the last slot

  harness::TrialKey key() const;
  static Trial restore(const StoredTrial& stored);
};

// The predefined datatype that all of this one is built from, if there is one and it is no pair.
const Type* sole_basic(const Model& model);

}  // namespace commtest::suites::rma
