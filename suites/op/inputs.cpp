#include "suites/op/inputs.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace commtest::suites::op {
namespace {

std::uint64_t ones(int bits) { return bits == 0 ? 0 : ~std::uint64_t{0} >> (64 - bits); }

// Of the whole numbers that the scalar holds without a break.
Number highest_whole(const Scalar& scalar) { return ones(scalar.digits); }
Number lowest_whole(const Scalar& scalar) {
  if (!scalar.is_signed) return 0;
  return -highest_whole(scalar) - (scalar.is_integer() ? 1 : 0);
}

template <std::size_t N>
Number one_of(Random& random, const std::array<Number, N>& choices) {
  return choices[random.below(N)];
}

Number either_sign(const Scalar& scalar, Random& random, Number magnitude) {
  return scalar.is_signed && random.one_in(2) ? 0 - magnitude : magnitude;
}

Number whole_number(const Scalar& scalar, Random& random) {
  const Number low = lowest_whole(scalar);
  const Number high = highest_whole(scalar);
  switch (random.below(5)) {
    case 0:
      return one_of<6>(random, {low, low + 1, (high - 1) / 2, (high + 1) / 2, high - 1, high});
    case 1:
      return either_sign(scalar, random, random.below(4));
    case 2:
      return either_sign(scalar, random, std::uint64_t{1} << random.below(scalar.digits));
    case 3:
      return either_sign(scalar, random, random.next() & ones(1 + random.below(scalar.digits)));
    default:
      return either_sign(scalar, random, random.next() & ones(scalar.digits));
  }
}

// A power of two by which any whole number stays finite and normal. Subnormals are left out, since
// a library may be built to flush them.
Number scale(const Scalar& scalar, Random& random) {
  if (scalar.is_integer() || random.one_in(3)) return 1;
  const int least = 2 - scalar.max_exponent;
  const int most = scalar.max_exponent - scalar.digits;
  const std::array exponents = {least, most, least + random.below(most - least),
                                -random.below(scalar.digits)};
  return std::ldexp(Number{1}, exponents[random.below(exponents.size())]);
}

Number any_number(const Scalar& scalar, Random& random) {
  if (!scalar.is_integer() && random.one_in(24)) {
    return either_sign(scalar, random, std::numeric_limits<Number>::infinity());
  }
  const Number whole = whole_number(scalar, random);
  return whole * scale(scalar, random);
}

Number truth(const Type& type, Random& random) {
  if (random.one_in(3)) return 0;
  return type.is(kCInteger) ? whole_number(type.scalar(), random) : 1;
}

Value any_value(const Type& type, Random& random) {
  if (type.is(kBool | kFortranLogical)) return {truth(type, random)};
  Value value = {any_number(type.scalar(), random)};
  if (type.family == kComplex) value.second = any_number(type.scalar(), random);
  if (type.family == kValueAndIndex) value.second = whole_number(*type.fields[1].scalar, random);
  return value;
}

// Gives two, three or all ranks a value of their own, starting anywhere, and the others `rest`.
template <class Next>
void spread(Random& random, Column column, Value rest, Next next) {
  std::ranges::fill(column, rest);
  const std::size_t ranks = column.size();
  const std::size_t chosen =
      random.one_in(2) ? ranks : std::min<std::size_t>(ranks, 2 + random.below(2));
  const std::size_t start = random.below(ranks);
  const std::size_t stride = 1 + random.below(ranks / chosen);
  for (std::size_t i = 0; i < chosen; ++i) column[(start + i * stride) % ranks] = next();
}

// The positive terms together stay in range, and so do the negative ones.
class Terms {
 public:
  Terms(const Scalar& scalar, Random& random, std::size_t ranks)
      : scalar_(scalar),
        scale_(scale(scalar, random)),
        divisor_(random.one_in(2) ? 1 : ranks),
        room_below_(lowest_whole(scalar)),
        room_above_(highest_whole(scalar)) {}

  Number next(Random& random) {
    const Number wanted = std::trunc(whole_number(scalar_, random) / divisor_) + 0;
    const Number term = std::clamp(wanted, room_below_, room_above_);
    (term < 0 ? room_below_ : room_above_) -= term;
    return term * scale_;
  }

 private:
  const Scalar& scalar_;
  Number scale_;
  Number divisor_;
  Number room_below_;
  Number room_above_;
};

}  // namespace

void draw_anything(const Type& type, Random& random, Column column) {
  for (auto& value : column) value = any_value(type, random);
}

void draw_few_distinct(const Type& type, Random& random, Column column) {
  const Value rest = any_value(type, random);
  spread(random, column, rest, [&] {
    Value value = any_value(type, random);
    // A neighbour differs in the last digit only, which a comparison in a narrower type misses.
    if (random.one_in(6) && rest.first > 1 && rest.first <= highest_whole(type.scalar())) {
      value.first = std::floor(rest.first) - 1;
    }
    return value;
  });
}

void draw_ties(const Type& type, Random& random, Column column) {
  const Number tied = any_number(type.scalar(), random);
  const Number other = random.one_in(2) ? tied : any_number(type.scalar(), random);
  spread(random, column, {other}, [&] { return Value{tied}; });

  // The lowest index is the first rank's, the last rank's or any rank's.
  const int ranks = static_cast<int>(column.size());
  const int order = random.below(3);
  for (int rank = 0; rank < ranks; ++rank) {
    column[rank].second = std::array<Number, 3>{
        Number(rank), Number(ranks - rank), whole_number(*type.fields[1].scalar, random)}[order];
  }
}

void draw_terms(const Type& type, Random& random, Column column) {
  Terms real(type.scalar(), random, column.size());
  Terms imaginary(type.scalar(), random, column.size());
  spread(random, column, {}, [&] {
    return Value{real.next(random), type.family == kComplex ? imaginary.next(random) : 0};
  });
}

// The product of the magnitudes fits the digits; for a complex number, that of |re| + |im|.
void draw_factors(const Type& type, Random& random, Column column) {
  const Scalar& scalar = type.scalar();
  std::uint64_t room = ones(scalar.digits);
  int exponent_room = scalar.is_integer() ? 0 : scalar.max_exponent - scalar.digits - 2;
  spread(random, column, {1}, [&] {
    const std::uint64_t most = room >> random.below(std::bit_width(room));
    const std::uint64_t magnitude = random.one_in(4) ? most : 1 + random.next() % most;
    room /= magnitude;
    const int exponent = random.one_in(2) ? 0 : random.below(exponent_room + 1);
    exponent_room -= exponent;
    const Number unit = std::ldexp(Number{1}, random.one_in(2) ? exponent : -exponent);
    const std::uint64_t imaginary =
        type.family == kComplex ? random.next() % magnitude + random.below(2) : 0;
    return Value{either_sign(scalar, random, (magnitude - imaginary) * unit),
                 either_sign(scalar, random, imaginary * unit)};
  });
  if (random.one_in(16)) column[random.below(column.size())] = {};
}

void draw_mostly_true(const Type& type, Random& random, Column column) {
  spread(random, column, {1}, [&] { return Value{truth(type, random)}; });
}

void draw_mostly_false(const Type& type, Random& random, Column column) {
  spread(random, column, {0}, [&] { return Value{random.one_in(3) ? 0 : truth(type, random)}; });
}

void draw_mostly_ones(const Type& type, Random& random, Column column) {
  const Number all_ones = type.scalar().is_signed ? -1 : highest_whole(type.scalar());
  spread(random, column, {all_ones},
         [&] { return Value{all_ones - whole_number(type.scalar(), random)}; });
}

void draw_mostly_zeros(const Type& type, Random& random, Column column) {
  spread(random, column, {0}, [&] { return Value{whole_number(type.scalar(), random)}; });
}

}  // namespace commtest::suites::op
