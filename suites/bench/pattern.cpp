#include "suites/bench/pattern.hpp"

namespace commtest::suites::bench {
namespace {

constexpr std::size_t kPeriod = 509;

}  // namespace

kit::Tile pattern(const kit::Type& type, const std::function<std::int64_t(std::size_t)>& value) {
  kit::Tile tile(kPeriod * type.extent);
  for (std::size_t i = 0; i < kPeriod; ++i)
    type.store(&tile[i * type.extent], {static_cast<kit::Number>(value(i))});
  return tile;
}

std::int64_t input_of(const Operator& op, int rank, std::size_t index) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  std::uint64_t noise = (rank * kPeriod + index % kPeriod + 1) * kGoldenRatio;
  noise = (noise ^ noise >> 32) * kGoldenRatio;
  return op.input(static_cast<std::uint32_t>(noise >> 32));
}

}  // namespace commtest::suites::bench
