#include "suites/bench/pattern.hpp"

#include <algorithm>
#include <cstring>

namespace commtest::suites::bench {

Pattern::Pattern(const ElementType& type, const std::function<std::int64_t(std::size_t)>& value)
    : element_size_(type.size), period_(kPeriod * type.size) {
  for (std::size_t i = 0; i < kPeriod; ++i) type.store(&period_[i * type.size], value(i));
}

void Pattern::fill(const Buffer& buffer) const {
  for (std::size_t at = 0; at < buffer.size(); at += period_.size()) {
    std::memcpy(buffer.data() + at, period_.data(), std::min(period_.size(), buffer.size() - at));
  }
}

std::optional<std::size_t> Pattern::mismatch(const Buffer& buffer, std::size_t offset,
                                             std::size_t bytes) const {
  const std::size_t end = std::min(offset + bytes, buffer.size());
  while (offset < end) {
    const std::size_t phase = offset % period_.size();
    const std::size_t length = std::min(period_.size() - phase, end - offset);
    const std::byte* const part = buffer.data() + offset;
    if (std::memcmp(part, &period_[phase], length) != 0) {
      return (std::mismatch(part, part + length, &period_[phase]).first - buffer.data()) /
             element_size_;
    }
    offset += length;
  }
  return std::nullopt;
}

std::int64_t input_of(const Operator& op, int rank, std::size_t index) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  std::uint64_t noise = (rank * Pattern::kPeriod + index % Pattern::kPeriod + 1) * kGoldenRatio;
  noise = (noise ^ noise >> 32) * kGoldenRatio;
  return op.input(static_cast<std::uint32_t>(noise >> 32));
}

}  // namespace commtest::suites::bench
