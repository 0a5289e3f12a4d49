// The bytes of external32, worked out from the standard's table and IEEE 754.

#include <algorithm>
#include <array>
#include <cmath>

#include "suites/datatype/trial.hpp"

namespace commtest::suites::datatype {
namespace {

using namespace operand;

// Numbers as they lie in memory, where some bytes are padding, and as they must be packed.
struct Images {
  Numbers native;
  Numbers external;
};

int external_size(const Type& basic) {
  if (basic.name == "MPI_LONG" || basic.name == "MPI_UNSIGNED_LONG") return 4;
  if (basic.name == "MPI_WCHAR") return 2;
  return basic.scalar().size;
}

__uint128_t ieee_bits(Number number, int bytes) {
  const int exponent_bits = bytes == 4 ? 8 : bytes == 8 ? 11 : 15;
  const int fraction_bits = 8 * bytes - 1 - exponent_bits;
  if (number == 0) return 0;
  int exponent = 0;
  const Number fraction = 2 * std::frexp(std::fabs(number), &exponent) - 1;
  const __uint128_t head =
      (number < 0 ? 1U << exponent_bits : 0U) + exponent + (1U << (exponent_bits - 1)) - 2;
  return head << fraction_bits | static_cast<__uint128_t>(std::ldexp(fraction, fraction_bits));
}

// It fits the external size, and its bytes differ, so that a wrong order shows.
Number sample(const Type& basic, std::int64_t index) {
  const Scalar& scalar = basic.scalar();
  if (basic.family == kBool) return index % 2;
  if (!scalar.is_integer())
    return std::array<Number, 4>{-2.5L, 1 / 3.0L, 0, 12345.678e20L}[index % 4];
  const int size = external_size(basic);
  const Number magnitude =
      (0x7152334455667700U >> (64 - 8 * size) & ~std::uint64_t{0xf}) + index % 16;
  if (index % 2 == 0 || basic.family == kCharacter) return magnitude;
  return scalar.is_signed ? -magnitude : magnitude + std::ldexp(Number{1}, 8 * size - 1);
}

void append(Images& images, const Type& basic, std::int64_t index) {
  const Scalar& scalar = basic.scalar();
  std::array<std::byte, 16> native{};
  scalar.store(native.data(), sample(basic, index));
  for (int i = 0; i < scalar.size; ++i)
    images.native.push_back(i < scalar.significant_bytes ? static_cast<int>(native.at(i))
                                                         : Stage::kAnyByte);
  const Number number = scalar.load(native.data());
  const int size = external_size(basic);
  const __uint128_t bits = scalar.is_integer()
                               ? static_cast<__uint128_t>(static_cast<__int128>(number))
                               : ieee_bits(number, size);
  for (int i = size - 1; i >= 0; --i)
    images.external.push_back(static_cast<std::int64_t>(bits >> (8 * i) & 0xffU));
}

Images images_of(const TypeMap& map, std::int64_t count) {
  Images images;
  std::int64_t index = 0;
  for (std::int64_t element = 0; element < count; ++element) {
    for (const auto& [basic, many] : map.signature) {
      for (std::int64_t i = 0; i < many * std::ssize(basic->fields); ++i)
        append(images, *basic, index++);
    }
  }
  return images;
}

// The bytes from the lowest of the data to the highest, and where the first lies.
std::pair<Numbers, std::int64_t> spread_out(const Numbers& data, const TypeMap& map,
                                            std::int64_t count, std::byte background) {
  Numbers bytes((count - 1) * map.extent() + map.true_ub - map.true_lb,
                static_cast<int>(background));
  auto next = data.begin();
  for (std::int64_t element = 0; element < count; ++element) {
    for (const auto [offset, length] : map.runs) {
      std::copy_n(next, length, bytes.begin() + element * map.extent() + offset - map.true_lb);
      next += length;
    }
  }
  return {bytes, map.true_lb};
}

}  // namespace

// The packed data starts at an odd position, since external32 knows no alignment.
void check_external32(Stage& stage, const Trial& trial) {
  constexpr int kStart = 3;
  const Model& model = *trial.model;
  const Images images = images_of(model.map, trial.count);
  const std::int64_t size = std::ssize(images.external);
  const Operand datarep = constant("\"external32\"", "external32");
  const Operand count = number(trial.count).as("count");
  const Operand type = stage.type(model).as("datatype");
  const Variable position = {trial.large_count ? kCount : kAint, "position"};
  if (stage.call(trial.form_of("MPI_Pack_external_size"), {datarep, count, type, output(position)}))
    stage.expect("size", value(position), number(size), ProblemKind::wrong_layout);

  const Block data = {&model, trial.count * model.map.size, 0, Block::kAnything};
  Block room = anything(size);
  room.offset = kStart;
  // A library that takes too much room is to show it by its position, not by an error.
  const Block roomy = anything(kStart + 2 * size);
  const Operand inbuf = stage.buffer("inbuf", {data}, kFiller);
  const Operand packed = stage.buffer("packed", {roomy}, kBlank);
  const auto [in, first] = spread_out(images.native, model.map, trial.count, kFiller);
  stage.load_bytes(inbuf, first, in);
  stage.set(position, kStart);
  if (stage.call(trial.form_of("MPI_Pack_external"), {datarep, inbuf, count, type, packed,
                                                      number(roomy.bytes), in_and_out(position)}) &&
      stage.expect("position", value(position), number(kStart + size), ProblemKind::wrong_layout)) {
    stage.expect_bytes(packed, kStart, images.external);
    stage.expect_blocks(packed, {room});
  }

  const Operand outbuf = stage.buffer("outbuf", {data}, kBlank);
  stage.load_bytes(packed, kStart, images.external);
  stage.set(position, kStart);
  if (stage.call(
          trial.form_of("MPI_Unpack_external"),
          {datarep, packed, number(roomy.bytes), in_and_out(position), outbuf, count, type}) &&
      stage.expect("position", value(position), number(kStart + size), ProblemKind::wrong_layout)) {
    stage.expect_bytes(outbuf, first,
                       spread_out(images.native, model.map, trial.count, kBlank).first);
    stage.expect_blocks(outbuf, {data});
  }
}

}  // namespace commtest::suites::datatype
