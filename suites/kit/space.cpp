#include "suites/kit/space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "suites/kit/random.hpp"

namespace commtest::kit {
namespace {

constexpr std::int64_t kRoundStep = 1009;
constexpr std::int64_t kMostSpareBytes = 64 << 20;

// Two periods, so that any piece of one lies in a row.
const std::byte* stream() {
  static const std::vector<std::byte> bytes = [] {
    std::vector<std::byte> all(2 * kStreamPeriod);
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = std::byte(stream_byte(i));
    return all;
  }();
  return bytes.data();
}

// Calls visit(offset, length, bytes before, the stream's bytes) for each piece, while it says so.
template <class Visit>
void for_each_piece(const Block& block, Visit visit) {
  const TypeMap& map = block.type->map;
  const bool has_tile = !block.tile.empty();
  const std::byte* const bytes = has_tile ? block.tile.data() : stream();
  const std::int64_t period = has_tile ? std::ssize(block.tile) : kStreamPeriod;
  std::int64_t done = 0;
  std::int64_t position = has_tile ? 0 : std::max<std::int64_t>(block.seed, 0) % period;
  const auto visit_run = [&](std::int64_t offset, std::int64_t length) {
    for (const std::int64_t end = std::min(done + length, block.bytes); done < end;) {
      const std::int64_t piece = std::min(end - done, has_tile ? period - position : period);
      if (!visit(offset, piece, done, bytes + position)) return false;
      offset += piece;
      done += piece;
      position += piece;
      if (position >= period) position -= period;
    }
    return done < block.bytes;
  };
  if (block.bytes == 0) return;
  if (map.is_dense()) {
    visit_run(block.offset + map.true_lb, block.bytes);
    return;
  }
  for (std::int64_t start = block.offset;; start += map.extent()) {
    for (const TypeMap::Run& run : map.runs) {
      if (!visit_run(start + run.offset, run.length)) return;
    }
  }
}

int byte_of(const Block& block, std::int64_t byte) {
  if (block.tile.empty()) return stream_byte(block.seed + byte);
  return static_cast<int>(block.tile[byte % block.tile.size()]);
}

std::string hex(int byte) { return fmt::format("{:#04x}", byte); }

}  // namespace

std::int64_t seed_of(std::initializer_list<std::int64_t> message) {
  std::uint64_t mixed = 0;
  for (const std::int64_t part : message) mixed = Random(mixed + part).next();
  return static_cast<std::int64_t>(mixed % kStreamPeriod);
}

Blocks in_round(Blocks blocks, int round) {
  for (Block& block : blocks) block.seed += round * kRoundStep;
  return blocks;
}

Reach::Reach(const Blocks& blocks) {
  for (const Block& block : blocks) {
    const TypeMap& map = block.type->map;
    if (block.bytes == 0) continue;
    const std::int64_t last = (block.bytes - 1) / map.size * map.extent();
    low = std::min(low, block.offset + map.true_lb + std::min<std::int64_t>(last, 0));
    high = std::max(high, block.offset + map.true_ub + std::max<std::int64_t>(last, 0));
  }
  constexpr std::int64_t kAlignment = alignof(std::max_align_t);
  low = (low / kAlignment - 1) * kAlignment - kGuard;
  high += kGuard;
}

// Fresh pages cost more than the calls under test.
std::vector<Space::Memory>& Space::spare_memory() {
  static std::vector<Memory> spare;
  return spare;
}

Space::Space(std::string name, const Blocks& room, std::byte background)
    : name_(std::move(name)), reach_(room), background_(background) {
  const std::int64_t size = reach_.high - reach_.low;
  if (!spare_memory().empty()) {
    memory_ = std::move(spare_memory().back());
    spare_memory().pop_back();
  }
  if (memory_.size < size) memory_ = {std::make_unique_for_overwrite<std::byte[]>(size), size};
  std::memset(memory_.bytes.get(), static_cast<int>(background), size);
  address_ = memory_.bytes.get() - reach_.low;
}

Space::Space(std::string name, std::byte* address, std::int64_t bytes)
    : name_(std::move(name)), reach_(0, bytes), background_(kBlank), address_(address) {
  std::fill_n(address, bytes, background_);
}

Space::~Space() {
  if (memory_.bytes && memory_.size <= kMostSpareBytes)
    spare_memory().push_back(std::move(memory_));
}

void Space::load(const Blocks& blocks) const {
  std::byte* const base = address();
  for (const Block& block : blocks) {
    for_each_piece(block,
                   [&](std::int64_t offset, std::int64_t length, auto, const std::byte* data) {
                     std::memcpy(base + offset, data, length);
                     return true;
                   });
  }
}

std::vector<harness::Symptom> Space::unload(const Blocks& blocks) const {
  std::byte* const base = address();
  std::vector<harness::Symptom> symptoms;
  for (const Block& block : blocks) {
    for_each_piece(block, [&](std::int64_t offset, std::int64_t length, std::int64_t before,
                              const std::byte* data) {
      std::byte* const found = base + offset;
      if (block.seed != Block::kAnything && symptoms.empty() &&
          std::memcmp(found, data, length) != 0) {
        const auto same = std::mismatch(found, found + length, data).first - found;
        symptoms.push_back(diagnose(blocks, block, before + same));
      }
      std::memset(found, static_cast<int>(background_), length);
      return true;
    });
  }
  if (auto stray = stray_write()) symptoms.push_back(std::move(*stray));
  return symptoms;
}

// `byte` is the first of the block's data that is wrong. Those from there on are still in memory.
harness::Symptom Space::diagnose(const Blocks& blocks, const Block& block,
                                 std::int64_t byte) const {
  constexpr std::size_t kSample = 16;
  std::vector<std::byte> sample;
  for_each_piece(block, [&](std::int64_t offset, std::int64_t length, std::int64_t before, auto) {
    for (auto i = std::max<std::int64_t>(byte - before, 0); i < length && sample.size() < kSample;
         ++i)
      sample.push_back(address()[offset + i]);
    return sample.size() < kSample;
  });
  const auto shown = [&](ProblemKind kind, const char* text, const char* rule = "") {
    const std::string place =
        blocks.size() == 1 ? name_ : fmt::format("block {} of {}", &block - blocks.data(), name_);
    return harness::shown_by(kind, fmt::format(fmt::runtime(text), name_),
                             fmt::format("{}, byte {} of {}", place, byte, block.bytes),
                             hex(byte_of(block, byte)), hex(static_cast<int>(sample.front())))
        .about(name_, rule);
  };
  const auto is_from = [&](std::int64_t seed) {
    return seed >= 0 &&
           std::equal(sample.begin(), sample.end(), stream() + (seed + byte) % kStreamPeriod);
  };
  if (background_ == kFiller) return shown(ProblemKind::stray_write, "modifies {}");
  if (sample.front() == background_)
    return shown(ProblemKind::unwritten, "leaves data of {} unwritten");
  if (!block.tile.empty()) return shown(ProblemKind::wrong_value, "gives {} wrong numbers");
  if (std::ranges::any_of(blocks, is_from, &Block::seed))
    return shown(ProblemKind::wrong_order, "puts a block of {} in the place of another");
  if (is_from(block.seed - kRoundStep))
    return shown(ProblemKind::wrong_value, "gives {} the data of an earlier start",
                 "earlier-start");
  constexpr std::size_t kTelling = 4;
  const auto beginning = std::span(sample).first(std::min(kTelling, sample.size()));
  const bool is_data =
      !std::ranges::search(std::span(stream(), 2 * kStreamPeriod), beginning).empty();
  return shown(ProblemKind::wrong_value, "gives {} wrong data",
               sample.front() == kFiller ? "gap-of-sender"
               : is_data                 ? "misplaced-data"
                                         : "garbage");
}

std::optional<harness::Symptom> Space::stray_write() const {
  std::byte* const begin = address() + reach_.low;
  std::byte* const end = address() + reach_.high;
  if (begin == end ||
      (*begin == background_ && std::memcmp(begin, begin + 1, end - begin - 1) == 0))
    return std::nullopt;
  const std::byte* const first =
      std::find_if(begin, end, [&](std::byte one) { return one != background_; });
  std::string place = fmt::format("offset {} of {}", first - address(), name_);
  if (memory_.bytes) place += fmt::format(", whose data ends at {}", reach_.high - Reach::kGuard);
  harness::Symptom symptom =
      harness::shown_by(ProblemKind::stray_write,
                        fmt::format("writes outside the data of {}", name_), place,
                        hex(static_cast<int>(background_)), hex(static_cast<int>(*first)))
          .about(name_);
  std::fill(begin, end, background_);
  return symptom;
}

}  // namespace commtest::kit
