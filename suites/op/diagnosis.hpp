#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/harness/problem.hpp"
#include "suites/kit/buffer.hpp"
#include "suites/op/oracle.hpp"

namespace commtest::suites::op {

// What the first `count` elements of a buffer must hold.
struct Expected {
  const Oracle* oracle;
  Fold fold;
  std::int64_t phase;
  std::int64_t count;
  std::int64_t first = 0;  // where they lie in the whole result; `phase` includes it
};

// A symptom's text names a pattern that explains every wrong element, so two defects of one kernel
// get different ones. Its example shows one element.
struct Comparison {
  std::optional<harness::Symptom> wrong;
  std::optional<harness::Symptom> gap_written;
  std::optional<harness::Symptom> unusual_truth;  // legal: a true result that is not 1
  std::int64_t index = 0;                         // of the element that `wrong` shows
};

Comparison compare(const Buffer& buffer, const Expected& expected);

}  // namespace commtest::suites::op
