#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/harness/problem.hpp"
#include "suites/kit/buffer.hpp"
#include "suites/kit/type_map.hpp"

// Buffers for data of any datatype, and what they must hold. Nothing here calls MPI.
namespace commtest::kit {

// All data is a piece of one endless stream of bytes. They lie between 1 and 126, so that they are
// no background and make no NaN.
constexpr std::int64_t kStreamPeriod = 32749;
constexpr int stream_byte(std::int64_t position) {
  return 1 + (static_cast<std::uint32_t>(position % kStreamPeriod) * 2654435761U >> 16U) % 126;
}

// What an input has between its data. An output has kBlank.
constexpr std::byte kFiller{0xc3};

// The data of one message: elements of a datatype, of which the last may be cut short.
struct Block {
  static constexpr std::int64_t kAnything = -1;

  const Model* type;
  std::int64_t bytes;
  std::int64_t offset = 0;  // of the first element, from the buffer's address
  std::int64_t seed = 0;    // its place in the stream, or kAnything
  Tile tile;                // if there is one, the data is this over and over, and not the stream
};
using Blocks = std::vector<Block>;

// Different messages get different data.
std::int64_t seed_of(std::initializer_list<std::int64_t> message);

// The same blocks with new data, for a further start of a persistent request.
Blocks in_round(Blocks blocks, int round);

inline Block elements_of(const Model& type, std::int64_t count, std::int64_t seed = 0) {
  return {&type, count * type.map.size, 0, seed};
}

// So many bytes of which nothing is known, as in a packed buffer.
inline Block anything(std::int64_t bytes) {
  return {&model_of("MPI_BYTE"), bytes, 0, Block::kAnything};
}

// The offsets from a buffer's address that these blocks and their guards take.
struct Reach {
  static constexpr std::int64_t kGuard = 512;

  explicit Reach(const Blocks& blocks);
  Reach(std::int64_t its_low, std::int64_t its_high) : low(its_low), high(its_high) {}

  std::int64_t low = 0;
  std::int64_t high = 0;
};

// Memory for some blocks, between guard bytes.
class Space {
 public:
  Space(std::string name, const Blocks& room, std::byte background);
  // In memory that is someone else's, and so without guards. It makes that blank.
  Space(std::string name, std::byte* address, std::int64_t bytes);
  Space(const Space&) = delete;
  Space& operator=(const Space&) = delete;
  ~Space();

  std::byte* address() const { return address_; }

  void load(const Blocks& blocks) const;

  // What is wrong, if the buffer holds anything but these blocks. It leaves only the background.
  std::vector<harness::Symptom> unload(const Blocks& blocks) const;

 private:
  struct Memory {
    std::unique_ptr<std::byte[]> bytes;
    std::int64_t size = 0;
  };
  static std::vector<Memory>& spare_memory();

  harness::Symptom diagnose(const Blocks& blocks, const Block& block, std::int64_t byte) const;
  std::optional<harness::Symptom> stray_write() const;

  std::string name_;
  Reach reach_;
  std::byte background_;
  Memory memory_;  // if it is its own
  std::byte* address_ = nullptr;
};

}  // namespace commtest::kit
