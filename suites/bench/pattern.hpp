#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "suites/bench/buffer.hpp"
#include "suites/bench/elements.hpp"

namespace commtest::suites::bench {

// An endless run of elements that repeats after a prime count. One period stays in cache, so a
// result of any size can be checked without evicting the buffers being timed.
class Pattern {
 public:
  static constexpr std::size_t kPeriod = 509;

  Pattern(const ElementType& type, const std::function<std::int64_t(std::size_t index)>& value);

  void fill(const Buffer& buffer) const;

  // The index of the first element that differs, in at most `bytes` bytes from `offset`.
  std::optional<std::size_t> mismatch(const Buffer& buffer, std::size_t offset,
                                      std::size_t bytes) const;

  const std::byte* at(std::size_t index) const { return &period_[index % kPeriod * element_size_]; }

 private:
  std::size_t element_size_;
  std::vector<std::byte> period_;
};

// What a rank contributes at an index, in a pattern's period.
std::int64_t input_of(const Operator& op, int rank, std::size_t index);

}  // namespace commtest::suites::bench
