#include "suites/kit/buffer.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

namespace commtest::kit {

std::size_t Buffer::footprint(const Type& type, std::int64_t count) {
  return (count * type.extent / kLine + 2) * kLine + 2 * kGuard;
}

Buffer::Buffer(std::byte* memory, const Type& type, std::int64_t count, int skew)
    : type_(&type), count_(count), data_(memory + kGuard + skew * type.alignment()) {}

void Buffer::blank() const { std::fill(data_ - kGuard, data_ + bytes() + kGuard, kBlank); }

void Buffer::fill(const Tile& tile, std::int64_t phase) const {
  set_guards();
  const std::byte* source = element_in(tile, phase);
  for (std::int64_t done = 0; done < bytes(); source = tile.data()) {
    const auto run = std::min<std::int64_t>(tile.data() + tile.size() - source, bytes() - done);
    std::memcpy(data_ + done, source, run);
    done += run;
  }
}

std::int64_t Buffer::next_difference(const Tile& tile, std::int64_t phase, std::int64_t from,
                                     std::int64_t to) const {
  const std::byte* wanted = element_in(tile, phase + from);
  const std::byte* const end = element(to);
  for (const std::byte* at = element(from); at < end; wanted = tile.data()) {
    const auto run = std::min(tile.data() + tile.size() - wanted, end - at);
    if (std::memcmp(at, wanted, run) != 0) {
      return (std::mismatch(at, at + run, wanted).first - data_) / type_->extent;
    }
    at += run;
  }
  return to;
}

const std::byte* Buffer::element_in(const Tile& tile, std::int64_t position) const {
  return &tile[position * type_->extent % tile.size()];
}

std::optional<std::int64_t> Buffer::written_byte() const { return written_between(0, bytes()); }

std::optional<std::int64_t> Buffer::written_guard() const {
  const auto after = written_between(bytes(), bytes() + kGuard);
  return after ? after : written_between(-kGuard, 0);
}

void Buffer::set_guards() const {
  std::fill_n(data_ - kGuard, kGuard, kBlank);
  std::fill_n(data_ + bytes(), kGuard, kBlank);
}

std::optional<std::int64_t> Buffer::written_between(std::int64_t from, std::int64_t to) const {
  const std::byte* const first = data_ + from;
  // Bytes that each equal the next are all the same, and memcmp is far faster than a loop.
  if (from == to || (*first == kBlank && std::memcmp(first, first + 1, to - from - 1) == 0)) {
    return std::nullopt;
  }
  return std::find_if(first, first + (to - from), [](std::byte byte) { return byte != kBlank; }) -
         data_;
}

std::byte* Arena::reserve(std::size_t bytes, std::size_t alignment) {
  std::size_t space = bytes + alignment;
  if (memory_.size() < space) memory_ = std::vector<std::byte>(space);
  void* start = memory_.data();
  return static_cast<std::byte*>(std::align(alignment, bytes, start, space));
}

}  // namespace commtest::kit
