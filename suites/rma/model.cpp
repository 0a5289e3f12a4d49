#include "suites/rma/model.hpp"

#include <algorithm>

namespace commtest::suites::rma {
namespace {

constexpr int kTileElements = 61;  // a prime, so that no misplaced fragment fits
constexpr int kOldData = -1;       // in place of an origin

std::int64_t seed_from(const Trial& trial, int origin, const Access& access) {
  return seed_of({trial.serial, origin, access.target, access.slot});
}

// The terms are small, so every sum is exact in any datatype and any order.
Tile combination_of(const Type& basic, const Numbers& seeds) {
  Tile tile(kTileElements * basic.extent);
  for (int i = 0; i < kTileElements; ++i) {
    std::uint32_t total = 0;
    for (const std::int64_t seed : seeds) {
      const std::uint32_t term = stream_byte(seed + i);
      total = basic.is(kByte) ? total ^ term : total + term;
    }
    basic.scalar().store_small(&tile[i * basic.extent], total);
  }
  return tile;
}

// There are several seeds only if the trial combines.
Block block_of(const Trial& trial, const Description& layout, const Numbers& seeds) {
  Block block = {layout.type, trial.bytes(), 0, seeds.front()};
  if (trial.update == Update::combine)
    block.tile = combination_of(*sole_basic(*trial.target.type), seeds);
  return block;
}

Blocks slots_of(const Trial& trial, const std::vector<Access>& incoming, bool is_updated) {
  Blocks blocks;
  for (int slot = 0; slot < kMostSlots; ++slot) {
    Numbers seeds;
    for (const Access& access : incoming) {
      if (access.slot != slot) continue;
      if (seeds.empty()) seeds = {seed_from(trial, kOldData, access)};
      if (!is_updated) break;
      if (trial.update == Update::replace) seeds.clear();
      seeds.push_back(seed_from(trial, access.origin, access));
    }
    if (seeds.empty()) continue;
    blocks.push_back(block_of(trial, trial.target, seeds));
    blocks.back().offset = trial.offset_of(slot);
  }
  return blocks;
}

}  // namespace

Block brought(const Trial& trial, const Access& access, const Description& layout) {
  return block_of(trial, layout, {seed_from(trial, access.origin, access)});
}

Block found(const Trial& trial, const Access& access, const Description& layout) {
  return block_of(trial, layout, {seed_from(trial, kOldData, access)});
}

Blocks window_before(const Trial& trial, const std::vector<Access>& incoming) {
  // A put finds its slot blank, so that what it leaves unwritten shows as that.
  return trial.function->verb == Verb::put ? Blocks() : slots_of(trial, incoming, false);
}

Blocks window_after(const Trial& trial, const std::vector<Access>& incoming) {
  if (trial.to_null || trial.update == Update::keep) return window_before(trial, incoming);
  return slots_of(trial, incoming, true);
}

}  // namespace commtest::suites::rma
