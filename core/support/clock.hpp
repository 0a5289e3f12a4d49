#pragma once

#include <array>
#include <ctime>
#include <string>

namespace commtest {

// Seconds on a clock that never steps.
inline double monotonic_seconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

// As in 2026-03-01T12:00:00Z.
inline std::string utc_text(std::time_t time) {
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", std::gmtime(&time));
  return text.data();
}

}  // namespace commtest
