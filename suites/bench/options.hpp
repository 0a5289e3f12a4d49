#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/harness/settings.hpp"

namespace commtest::suites::bench {

// Sampling stops at whichever comes first.
struct Sampling {
  double precision = 0.01;  // half the median's interval, relative to the median
  double max_seconds = 0.1;
};

struct Options {
  std::vector<std::uint64_t> sizes;
  std::vector<std::string> types = {"float32"};
  std::vector<std::string> operators = {"sum"};
  Sampling sampling;

  // Throws UsageError for an unknown name, or a size, type or operator that would time nothing.
  void check() const;

  void store(harness::Settings& settings) const;
  static Options load(const harness::Settings& settings);
};

// "8,4K,1M", or "4:1M" for every doubling in that range; ascending and distinct. Throws UsageError.
std::vector<std::uint64_t> parse_sizes(const std::string& text);

}  // namespace commtest::suites::bench
