#pragma once

#include <cstdint>
#include <string>

#include "core/harness/trial.hpp"
#include "suites/kit/comm_shapes.hpp"
#include "suites/kit/stage.hpp"

namespace commtest::kit {

// The key of Problem::trial that says whose it is.
constexpr const char* kSweep = "sweep";
constexpr std::int64_t kMostStoredUnits = std::int64_t{1} << 36;

// Problem::trial, as a report has it. Whatever is missing or out of range throws
// std::invalid_argument, so nothing from the file reaches a program but numbers and known names.
class StoredTrial {
 public:
  StoredTrial(const harness::Problem& problem, int ranks) : problem_(problem), ranks_(ranks) {}

  int ranks() const { return ranks_; }  // of the world
  bool has(const std::string& key) const { return problem_.trial.contains(key); }
  const std::string& text(const std::string& key) const;
  std::int64_t number(const std::string& key, std::int64_t most) const;  // from 0
  bool flag(const std::string& key) const { return number(key, 1) != 0; }
  template <class Enum>
  Enum choice(const std::string& key, Enum last) const {
    return static_cast<Enum>(number(key, static_cast<std::int64_t>(last)));
  }

  // The groups that store_groups() was given, as one rank sees them; `local` is empty for a rank
  // that is in neither. The handle is MPI_COMM_WORLD or null.
  Communicator groups_of(int rank) const;

  // Collective over the world: makes that communicator.
  Operand communicator(Stage& stage, int rank) const;

 private:
  Ranks group(const std::string& key) const;

  const harness::Problem& problem_;
  int ranks_;
};

// The same on all members. It stores nothing for MPI_COMM_WORLD.
harness::ArgumentList store_groups(const Communicator& comm);

}  // namespace commtest::kit
