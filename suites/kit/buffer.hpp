#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "suites/kit/element.hpp"

namespace commtest::kit {

// Every byte of an output that is not data starts as kBlank. The gaps of an input hold another
// byte, so that copying them shows.
constexpr std::byte kBlank{0xa5};
constexpr std::byte kInputGap{0x3c};

// One period of an endless vector of elements, as bytes. It stays in cache, so a buffer of any size
// can be filled and checked at the speed of memcpy and memcmp.
using Tile = std::vector<std::byte>;

// A vector of elements between two rows of guard bytes, in memory that someone else owns.
class Buffer {
 public:
  static constexpr int kLine = 64;  // the widest vector register
  static constexpr int kGuard = 4 * kLine;

  // How much memory it takes: a multiple of kLine.
  static std::size_t footprint(const Type& type, std::int64_t count);

  // `skew`, from 0 to 3, moves the data that many alignments of its type off a line.
  Buffer(std::byte* memory, const Type& type, std::int64_t count, int skew);

  std::int64_t count() const { return count_; }
  std::int64_t bytes() const { return count_ * type_->extent; }
  std::byte* address() const { return data_ - type_->lower_bound; }  // for MPI
  const std::byte* element(std::int64_t index) const { return data_ + index * type_->extent; }

  // These set the guards too.
  void blank() const;
  void fill(const Tile& tile, std::int64_t phase) const;

  // The first element in [from, to) with any byte that differs from the tile, or `to`.
  std::int64_t next_difference(const Tile& tile, std::int64_t phase, std::int64_t from,
                               std::int64_t to) const;
  const std::byte* element_in(const Tile& tile, std::int64_t position) const;

  // Offsets, from the start of the data, of a byte that is no longer blank.
  std::optional<std::int64_t> written_byte() const;
  std::optional<std::int64_t> written_guard() const;

 private:
  void set_guards() const;
  std::optional<std::int64_t> written_between(std::int64_t from, std::int64_t to) const;
  const Type* type_;
  std::int64_t count_;
  std::byte* data_;
};

// Memory for one buffer at a time, or for several side by side.
class Arena {
 public:
  static constexpr std::size_t kPage = 4096;

  // Each of these ends the use of earlier memory.
  std::byte* reserve(std::size_t bytes, std::size_t alignment = Buffer::kLine);

  Buffer buffer(const Type& type, std::int64_t count, int skew) {
    return {reserve(Buffer::footprint(type, count)), type, count, skew};
  }

  // Its data starts on a page, so that no launch is faster than another by the luck of alignment.
  Buffer buffer_on_page(const Type& type, std::int64_t count) {
    return {reserve(Buffer::footprint(type, count) + kPage, kPage) + kPage - Buffer::kGuard, type,
            count, 0};
  }

 private:
  std::vector<std::byte> memory_;
};

}  // namespace commtest::kit
