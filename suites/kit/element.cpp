#include "suites/kit/element.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace commtest::kit {
namespace {

template <class T, class From>
void store_as(std::byte* to, From number) {
  const auto value = static_cast<T>(number);
  std::memcpy(to, &value, sizeof value);
}

template <class T>
constexpr Scalar scalar_of(int digits, int max_exponent, bool is_signed) {
  constexpr int kX87Digits = 64;
  constexpr int kX87Bytes = 10;
  constexpr int size = sizeof(T);
  const int significant = max_exponent != 0 && digits == kX87Digits ? kX87Bytes : size;
  return {size,
          significant,
          std::min(digits, is_signed && max_exponent == 0 ? 63 : 64),
          max_exponent,
          is_signed,
          [](const std::byte* from) {
            T value;
            std::memcpy(&value, from, size);
            return static_cast<Number>(value);
          },
          store_as<T, Number>,
          [](const std::byte* from) {
            T value;
            std::memcpy(&value, from, size);
            const auto number = static_cast<double>(value);
            return number >= 0 && number < 0x1p31 ? static_cast<std::uint32_t>(number) : 0;
          },
          store_as<T, std::uint32_t>};
}

template <class T>
constexpr Scalar scalar_of() {
  using Limits = std::numeric_limits<T>;
  return scalar_of<T>(Limits::digits, Limits::max_exponent, Limits::is_signed);
}

constexpr Scalar kIntegerScalars[] = {
    scalar_of<std::int8_t>(),   scalar_of<std::uint8_t>(),  scalar_of<std::int16_t>(),
    scalar_of<std::uint16_t>(), scalar_of<std::int32_t>(),  scalar_of<std::uint32_t>(),
    scalar_of<std::int64_t>(),  scalar_of<std::uint64_t>(), scalar_of<__int128>(127, 0, true),
};

constexpr Scalar kIeeeScalars[] = {
    scalar_of<float>(),
    scalar_of<double>(),
#if defined(__FLT16_MANT_DIG__) && defined(__x86_64__)
    scalar_of<_Float16>(11, 16, true),
#endif
#if __LDBL_MANT_DIG__ == 113
    scalar_of<long double>(),
#elif defined(__x86_64__)
    scalar_of<__float128>(113, 16384, true),
#endif
};

constexpr Scalar kLongDouble = scalar_of<long double>();

std::string show_number(const Scalar& scalar, Number number) {
  if (scalar.is_integer()) return fmt::format("{:.0f}", number);
  constexpr int kDecimalDigitsPer100Bits = 31;
  return fmt::format("{:.{}g}", number, scalar.digits * kDecimalDigitsPer100Bits / 100 + 2);
}

}  // namespace

const Scalar* integer_scalar(int size, bool is_signed) {
  const auto* found = std::ranges::find_if(kIntegerScalars, [&](const Scalar& scalar) {
    return scalar.size == size && scalar.is_signed == is_signed;
  });
  return found == std::end(kIntegerScalars) ? nullptr : found;
}

const Scalar* ieee_scalar(int size) {
  const auto* found = std::ranges::find(kIeeeScalars, size, &Scalar::size);
  return found == std::end(kIeeeScalars) ? nullptr : found;
}

const Scalar* long_double_scalar() { return &kLongDouble; }

int Type::alignment() const { return std::max(scalar().size, fields.back().scalar->size); }

Value Type::load(const std::byte* element) const {
  const auto field = [&](int i) { return fields[i].scalar->load(element + fields[i].offset); };
  return {field(0), fields.size() > 1 ? field(1) : 0};
}

void Type::store(std::byte* element, Value value) const {
  fields[0].scalar->store(element + fields[0].offset, value.first);
  if (fields.size() > 1) fields[1].scalar->store(element + fields[1].offset, value.second);
}

bool Type::same(const std::byte* one, const std::byte* other) const {
  return std::ranges::all_of(fields, [&](const Field& field) {
    const std::byte* a = one + field.offset;
    const std::byte* b = other + field.offset;
    return std::memcmp(a, b, field.scalar->significant_bytes) == 0 ||
           (field.scalar->load(a) == 0 && field.scalar->load(b) == 0);
  });
}

bool Type::is_gap(int offset) const {
  return std::ranges::none_of(fields, [&](const Field& field) {
    return offset >= field.offset && offset < field.offset + field.scalar->size;
  });
}

std::string Type::representation() const {
  if (fortran || fields.size() > 1 || !scalar().is_integer()) return name;
  return fmt::format("{}signed {}-bit integers", scalar().is_signed ? "" : "un", 8 * extent);
}

std::string Type::show(Value value) const {
  std::string first = show_number(scalar(), value.first);
  if (fields.size() == 1) return first;
  return fmt::format("({}, {})", first, show_number(*fields[1].scalar, value.second));
}

}  // namespace commtest::kit
