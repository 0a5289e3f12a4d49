#pragma once

#include <optional>
#include <string>
#include <vector>

namespace commtest::launch {

struct Options {
  std::optional<int> ranks;
  int default_ranks = 4;  // when neither -n, a launcher, a host file nor a scheduler gives a size
  std::string hostfile;
  std::vector<std::string> launcher;  // the program and its arguments; empty to find one
  bool in_place = false;
  bool verbose = false;  // copy what the library and the launcher print to standard error
  std::optional<double> timeout_seconds;
};

}  // namespace commtest::launch
