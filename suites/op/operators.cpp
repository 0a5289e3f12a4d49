#include "suites/op/operators.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>

namespace commtest::suites::op {
namespace {

// With one field the indices are equal, so these serve MPI_MIN and MPI_MAX as well.
template <class Beats>
Value extreme(const Type& /*type*/, Value a, Value b) {
  if (a.first == b.first) return {a.first, std::min(a.second, b.second)};
  return Beats()(a.first, b.first) ? a : b;
}

Value sum(const Type& /*type*/, Value a, Value b) {
  return {a.first + b.first, a.second + b.second};
}

Value product(const Type& /*type*/, Value a, Value b) {
  return {a.first * b.first - a.second * b.second, a.first * b.second + a.second * b.first};
}

template <class Connective>
Value logical(const Type& /*type*/, Value a, Value b) {
  return {Connective()(a.first != 0, b.first != 0) ? Number{1} : Number{0}};
}

// Values have at most 64 bits, even in a wider type.
template <class Connective>
Value bitwise(const Type& type, Value a, Value b) {
  const auto as = [&]<class Bits>(Bits) {
    return static_cast<Number>(
        Connective()(static_cast<Bits>(a.first), static_cast<Bits>(b.first)));
  };
  return {type.scalar().is_signed ? as(std::int64_t{}) : as(std::uint64_t{})};
}

Value later(const Type& /*type*/, Value /*a*/, Value b) { return b; }
Value earlier(const Type& /*type*/, Value a, Value /*b*/) { return a; }

constexpr unsigned kIntegers = kCInteger | kFortranInteger | kMultiLanguage;
constexpr unsigned kOrdered = kIntegers | kFloatingPoint;
constexpr unsigned kArithmetic = kOrdered | kComplex;
constexpr unsigned kTruths = kCInteger | kBool | kFortranLogical;
constexpr unsigned kBits = kIntegers | kByte;
constexpr unsigned kPredefined = ~kDerived;

}  // namespace

#define NAMED(handle) #handle, (handle)

const std::vector<Operator>& reduction_operators() {
  static const std::vector<Operator> operators = {
      {NAMED(MPI_SUM), kArithmetic, sum, draw_terms, "the sum"},
      {NAMED(MPI_PROD), kArithmetic, product, draw_factors, "the product"},
      {NAMED(MPI_MIN), kOrdered, extreme<std::less<>>, draw_few_distinct, "the minimum"},
      {NAMED(MPI_MAX), kOrdered, extreme<std::greater<>>, draw_few_distinct, "the maximum"},
      {NAMED(MPI_LAND), kTruths, logical<std::logical_and<>>, draw_mostly_true, "the logical and"},
      {NAMED(MPI_LOR), kTruths, logical<std::logical_or<>>, draw_mostly_false, "the logical or"},
      {NAMED(MPI_LXOR), kTruths, logical<std::not_equal_to<>>, draw_mostly_false,
       "the logical exclusive or"},
      {NAMED(MPI_BAND), kBits, bitwise<std::bit_and<>>, draw_mostly_ones, "the bitwise and"},
      {NAMED(MPI_BOR), kBits, bitwise<std::bit_or<>>, draw_mostly_zeros, "the bitwise or"},
      {NAMED(MPI_BXOR), kBits, bitwise<std::bit_xor<>>, draw_anything, "the bitwise exclusive or"},
      {NAMED(MPI_MINLOC), kValueAndIndex, extreme<std::less<>>, draw_few_distinct,
       "the minimum with its index"},
      {NAMED(MPI_MAXLOC), kValueAndIndex, extreme<std::greater<>>, draw_few_distinct,
       "the maximum with its index"},
  };
  return operators;
}

const std::vector<Operator>& one_sided_operators() {
  static const std::vector<Operator> operators = {
      {NAMED(MPI_REPLACE), kPredefined, later, draw_anything, "the origin's value"},
      {NAMED(MPI_NO_OP), kPredefined, earlier, draw_anything, "the target's own value"},
  };
  return operators;
}

#undef NAMED

const Operator& operator_named(std::string_view name) {
  for (const auto* operators : {&reduction_operators(), &one_sided_operators()}) {
    const auto found = std::ranges::find(*operators, name, &Operator::name);
    if (found != operators->end()) return *found;
  }
  throw std::invalid_argument("no operator is called " + std::string(name));
}

}  // namespace commtest::suites::op
