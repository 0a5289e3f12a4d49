#pragma once

#include <cstdint>
#include <string>

#include "suites/kit/stored_trial.hpp"

// One use of one datatype, held against its model.
namespace commtest::suites::datatype {

using namespace kit;

// Only `transfer` involves other ranks: all of the world, in a ring. `copy` is the same on one.
enum class Use { bounds, decoding, packing, external32, transfer, copy };

struct Trial {
  Use use;
  const Model* model;
  std::int64_t count = 1;
  bool large_count = false;  // it is made by the _c constructors, and used in _c calls
  std::int64_t serial = 0;
  // The parts of a transfer.
  bool goes_round = true;        // whole elements go to the next rank, and to this one
  bool ends_inside = false;      // a message to this rank ends inside an element
  bool counts_elements = false;  // MPI_Get_elements is asked about these and about whole ones

  bool needs_other_ranks() const { return use == Use::transfer && goes_round; }
  std::string form_of(const char* function) const {
    return function + std::string(large_count ? "_c" : "");
  }
  harness::TrialKey key() const;
  static Trial restore(const StoredTrial& stored);
};

void perform(Stage& stage, const Trial& trial, int rank, int ranks);

// The parts of perform().
void check_decoding(Stage& stage, const Trial& trial);
void check_external32(Stage& stage, const Trial& trial);

}  // namespace commtest::suites::datatype
