#include "suites/op/user_operators.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <utility>

#include "core/mpi/checks.hpp"
#include "core/mpi/optional.hpp"

namespace commtest::suites::op {
namespace {

// A library may call the function from a progress thread.
std::atomic<const Type*> expected_type;
std::atomic<bool> got_another_datatype;

struct Map {
  std::uint32_t factor;
  std::uint32_t offset;
};

// The largest primes whose residues fit a short, and of which two fit a signed char.
constexpr std::uint32_t kWideModulus = 32749;
constexpr std::uint32_t kNarrowModulus = 11;

std::uint32_t modulus(const Type& type) {
  return type.fields.size() == 2 || type.scalar().digits >= 30 ? kWideModulus : kNarrowModulus;
}

// By a constant, which needs no division: a user function does this for millions of elements.
std::pair<std::uint32_t, std::uint32_t> divide(const Type& type, std::uint32_t number) {
  if (modulus(type) == kWideModulus) return {number / kWideModulus, number % kWideModulus};
  return {number / kNarrowModulus, number % kNarrowModulus};
}

// The fields of an element, as whole numbers below 2^31.
using Wholes = std::array<std::uint32_t, 2>;
using MapOperator = Map(Map earlier, Map later);

Map decode(const Type& type, Wholes fields) {
  if (type.fields.size() == 2) return {fields[0], fields[1]};
  const auto [factor, offset] = divide(type, fields[0]);
  return {factor, offset};
}

Wholes encode(const Type& type, Map map) {
  const std::uint32_t factor = divide(type, map.factor).second;
  const std::uint32_t offset = divide(type, map.offset).second;
  if (type.fields.size() == 2) return {factor, offset};
  return {factor * modulus(type) + offset};
}

Value value_of(Wholes fields) { return {Number(fields[0]), Number(fields[1])}; }

Map compose(Map f, Map g) { return {f.factor * g.factor, f.offset * g.factor + g.offset}; }
Map multiply_and_add(Map f, Map g) { return {f.factor * g.factor, f.offset + g.offset}; }

// For the oracle, whose values are all its own.
template <MapOperator* op>
Value on_values(const Type& type, Value earlier, Value later) {
  const auto map = [&](Value value) {
    return decode(
        type, {static_cast<std::uint32_t>(value.first), static_cast<std::uint32_t>(value.second)});
  };
  return value_of(encode(type, op(map(earlier), map(later))));
}

Map load_map(const Type& type, const std::byte* element) {
  Wholes fields{};
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    fields[i] = type.fields[i].scalar->load_small(element + type.fields[i].offset);
  }
  return decode(type, fields);
}

void store_map(const Type& type, std::byte* element, Map map) {
  const Wholes fields = encode(type, map);
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    type.fields[i].scalar->store_small(element + type.fields[i].offset, fields[i]);
  }
}

// No factor is 0, which would erase all earlier operands.
void draw_maps(const Type& type, Random& random, Column column) {
  const auto below = [&](std::uint32_t limit) { return std::uint32_t(random.below(limit)); };
  for (auto& value : column) {
    value = value_of(encode(type, {1 + below(modulus(type) - 1), below(modulus(type))}));
  }
}

template <MapOperator* combine, class Count>
void user_function(void* invec, void* inoutvec, Count* len, MPI_Datatype* datatype) {
  const Type& type = *expected_type;
  if (*datatype != type.handle) {
    got_another_datatype = true;
    return;
  }
  const std::byte* in = static_cast<const std::byte*>(invec) + type.lower_bound;
  std::byte* inout = static_cast<std::byte*>(inoutvec) + type.lower_bound;
  for (Count i = 0; i < *len; ++i, in += type.extent, inout += type.extent) {
    store_map(type, inout, combine(load_map(type, in), load_map(type, inout)));
  }
}

template <MapOperator* combine>
Operator create(harness::Context& t, UserOperators::Counts counts, int commute, mpi::Op& op) {
  if (counts == UserOperators::Counts::large) {
    constexpr auto function = user_function<combine, MPI_Count>;
    SETUP_MPI(t, MPI_Op_create_c(function, commute, op.address()));
  } else {
    constexpr auto function = user_function<combine, int>;
    SETUP_MPI(t, MPI_Op_create(function, commute, op.address()));
  }
  return {.name = commute != 0 ? "a commutative user operator" : "a non-commutative user operator",
          .handle = op,
          .families = kAnyFamily,
          .combine = on_values<combine>,
          .draw = draw_maps,
          .user_defined = true};
}

}  // namespace

UserOperators::UserOperators(harness::Context& t, Counts counts)
    : commutative_(create<multiply_and_add>(t, counts, 1, commutative_handle_)),
      ordered_(create<compose>(t, counts, 0, ordered_handle_)) {}

void expect_in_user_function(const Type& type) { expected_type = &type; }

bool user_function_got_another_datatype() { return got_another_datatype.exchange(false); }

}  // namespace commtest::suites::op
