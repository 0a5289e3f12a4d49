#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "suites/bench/elements.hpp"
#include "suites/kit/buffer.hpp"

namespace commtest::suites::bench {

// A run of elements that repeats after a prime count, so that a result of any size can be checked
// without evicting the buffers being timed.
kit::Tile pattern(const kit::Type& type,
                  const std::function<std::int64_t(std::size_t index)>& value);

// What a rank contributes at an index, in a pattern's period.
std::int64_t input_of(const Operator& op, int rank, std::size_t index);

}  // namespace commtest::suites::bench
