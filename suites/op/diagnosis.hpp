#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "suites/op/buffer.hpp"
#include "suites/op/oracle.hpp"

namespace commtest::suites::op {

// What the first `count` elements of a buffer must hold.
struct Expected {
  const Oracle* oracle;
  Fold fold;
  std::int64_t phase;
  std::int64_t count;
};

// A symptom names a pattern that explains every wrong element, so two defects of one kernel get
// different symptoms. The example shows one element.
struct Diagnosis {
  std::string symptom;
  std::string example;
};

struct Comparison {
  std::optional<Diagnosis> wrong;
  std::optional<Diagnosis> gap_written;
  std::optional<Diagnosis> unusual_truth;  // legal: a true result that is not 1
};

Comparison compare(const Buffer& buffer, const Expected& expected);

}  // namespace commtest::suites::op
