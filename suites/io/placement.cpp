#include "suites/io/placement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "suites/io/views.hpp"

namespace commtest::suites::io {
namespace {

constexpr std::int64_t kTrailingBytes = 37;

// Where external32 puts each byte of a filetype of one predefined type: it is big-endian.
const Model& big_endian_form(const Model& filetype, const Model& etype) {
  Numbers places;
  for (std::int64_t place = etype.map.size - 1; place >= 0; --place) places.push_back(place);
  return model_of(made_of(filetype.recipe, fmt::format("indexed_block({}, 1, {{{}}}, MPI_BYTE)",
                                                       places.size(), fmt::join(places, ", "))));
}

}  // namespace

Placement::Placement(const Trial& trial, int ranks)
    : trial_(trial), ranks_(ranks), filetype_(trial.types.filetype) {
  if (trial.layout == Layout::interleaved) {
    filetype_ = &model_of(fmt::format("resized({}, {}, {})", filetype_->text, filetype_->map.lb,
                                      ranks * filetype_->map.extent()));
  }
  const TypeMap& map = filetype_->map;
  const std::int64_t far_tiles = trial.far == Far::offset ? kFarBytes / map.extent() : 0;
  origin_ = trial.far == Far::displacement ? kFarBytes : far_tiles * map.extent();
  first_ = far_tiles * map.size + trial.skipped * trial.types.etype->map.size;
  place_pieces();

  const std::vector<Range> all = ranges();
  for (const Range& range : all) {
    const std::int64_t tiles = (range.end - 1) / map.size + 1 - far_tiles;
    region_ = std::max(region_, tiles * map.extent());
  }
  for (const Range& range : all)
    end_ = std::max(end_, byte_at(range.rank, range.end - 1) + 1 - origin_);
  if (trial.length == Length::longer) length_ = end_ + kTrailingBytes;
  if (trial.length == Length::cut && !all.empty()) {
    const Range& middle = all[all.size() / 2];
    const std::int64_t unit = trial.types.etype->map.size;
    const std::int64_t etypes = ((middle.end - middle.start) / unit + 1) / 2;
    length_ = byte_at(middle.rank, middle.start + etypes * unit - 1) + 1 - origin_;
  }
}

// The shared pointer serves a collective call in the order of the ranks. For the other calls, the
// ranks take turns from the last to the first.
void Placement::place_pieces() {
  const std::int64_t size = trial_.types.datatype->map.size;
  const bool is_backwards = trial_.access.is_shared() && !trial_.access.is_collective;
  starts_.resize(static_cast<std::size_t>(trial_.calls) * ranks_);
  std::int64_t shared = first_;
  for (int call = 0; call < trial_.calls; ++call) {
    shared_starts_.push_back(shared);
    std::int64_t of_lower_ranks = 0;
    for (int turn = 0; turn < ranks_; ++turn) {
      const int rank = is_backwards ? ranks_ - 1 - turn : turn;
      const std::int64_t bytes = count_of(rank) * size;
      std::int64_t start = first_ + call * bytes;
      if (trial_.layout == Layout::consecutive) start += of_lower_ranks;
      if (trial_.layout == Layout::overlapping) start += rank % 3 * (trial_.count / 3) * size;
      starts_[call * ranks_ + rank] = trial_.access.is_shared() ? shared : start;
      shared += bytes;
      of_lower_ranks += trial_.calls * bytes;
    }
  }
  shared_starts_.push_back(shared);
}

std::int64_t Placement::displacement(int rank) const {
  const std::int64_t first = trial_.displacement + (trial_.far == Far::displacement ? origin_ : 0);
  if (has_one_view()) return first;
  return first + (trial_.layout == Layout::reversed ? (ranks_ - 1 - rank) * region_
                                                    : rank * trial_.types.filetype->map.extent());
}

std::int64_t Placement::seed_at(int rank, std::int64_t start) const {
  return (seed_of({trial_.serial, has_one_view() ? 0 : rank}) + start) % kStreamPeriod;
}

std::int64_t Placement::byte_at(int rank, std::int64_t start) const {
  const TypeMap& map = filetype_->map;
  std::int64_t left = start % map.size;
  auto run = map.runs.begin();
  for (; left >= run->length; ++run) left -= run->length;
  return displacement(rank) + start / map.size * map.extent() + run->offset + left;
}

// How many bytes of a file of that size the view shows.
std::int64_t Placement::shown_before(int rank, std::int64_t file_size) const {
  const TypeMap& map = filetype_->map;
  const std::int64_t end = file_size - displacement(rank);
  const std::int64_t tiles = std::max<std::int64_t>(end - map.lb, 0) / map.extent();
  std::int64_t shown = tiles * map.size;
  for (const auto [offset, length] : map.runs)
    shown += std::clamp<std::int64_t>(end - tiles * map.extent() - offset, 0, length);
  return shown;
}

Piece Placement::piece(int rank, int call) const {
  const std::int64_t start = starts_.at(call * ranks_ + rank);
  std::int64_t bytes = count_of(rank) * trial_.types.datatype->map.size;
  if (!trial_.access.writes())
    bytes = std::clamp<std::int64_t>(shown_before(rank, origin_ + length_) - start, 0, bytes);
  return {start, count_of(rank), bytes, seed_at(rank, start)};
}

// None is empty, and no two have a byte of the file in common.
std::vector<Placement::Range> Placement::ranges() const {
  std::vector<Range> all;
  for (std::size_t i = 0; i < starts_.size(); ++i) {
    const int rank = static_cast<int>(i % ranks_);
    const std::int64_t end = starts_[i] + count_of(rank) * trial_.types.datatype->map.size;
    if (end > starts_[i]) all.push_back({has_one_view() ? 0 : rank, starts_[i], end});
  }
  std::ranges::sort(all, {}, [](const Range& range) { return std::pair(range.rank, range.start); });
  std::vector<Range> merged;
  for (const Range& range : all) {
    if (merged.empty() || merged.back().rank != range.rank || merged.back().end < range.start)
      merged.push_back(range);
    merged.back().end = std::max(merged.back().end, range.end);
  }
  return merged;
}

// A block begins with an element, so a range that begins within a filetype starts run by run.
Blocks Placement::blocks() const {
  const Model& type = trial_.is_external32 && std::endian::native == std::endian::little
                          ? big_endian_form(*filetype_, *trial_.types.etype)
                          : *filetype_;
  const TypeMap& map = type.map;
  Blocks all;
  for (const auto [rank, start, end] : ranges()) {
    std::int64_t tile = displacement(rank) - origin_ + start / map.size * map.extent();
    std::int64_t next = start - start % map.size;
    if (next < start) {
      for (const auto [offset, length] : map.runs) {
        const std::int64_t from = std::max(next, start);
        if (const std::int64_t bytes = std::min(next + length, end) - from; bytes > 0)
          all.push_back(
              {&model_of("MPI_BYTE"), bytes, tile + offset + from - next, seed_at(rank, from)});
        next += length;
      }
      tile += map.extent();
    }
    if (next < end) all.push_back({&type, end - next, tile, seed_at(rank, next)});
  }
  return all;
}

// The background changes, so that what a library's buffer has kept of an earlier file shows.
Image Placement::before() const {
  return {origin_, length_, trial_.access.writes() ? Blocks() : blocks(),
          std::byte(0x80 + trial_.serial % 32)};
}

// Where a write makes the file longer, the holes that it leaves are undefined.
Image Placement::after() const {
  Image image = before();
  if (!trial_.access.writes()) return image;
  image.blocks = blocks();
  if (end_ > length_) {
    image.blocks.emplace_back(anything(end_ - length_)).offset = length_;
    image.bytes = end_;
  }
  return image;
}

}  // namespace commtest::suites::io
