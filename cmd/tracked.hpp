#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cmd/bench_choice.hpp"
#include "cmd/session.hpp"
#include "core/nightly/folder.hpp"
#include "core/nightly/speed.hpp"

namespace commtest::cmd {

// The flags of `track` that say what a series runs, and their way into its record and back.
struct Tracked {
  SessionOptions session;
  std::string base_mpi;
  std::vector<std::string> suites;
  BenchFlags bench{.sizes = kFewSizes};
  std::optional<int> launches;
  double threshold = nightly::kDefaultThreshold;

  void add_options(CLI::App& app);
  // After parsing: those that were given.
  nightly::Flags flags() const;

  // In place of parsing. A relative path is looked for in `given_in` first. Throws UsageError,
  // which names `source`.
  void take(const nightly::Flags& recorded, const std::string& given_in, const std::string& source);
};

// Those of a command line of `bench` that `track` has too.
nightly::Flags flags_among(const std::vector<std::string>& words);

}  // namespace commtest::cmd
