#include "suites/op/user_operators.hpp"

#include <atomic>
#include <cstdint>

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
std::uint32_t modulus(const Type& type) {
  return type.fields.size() == 2 || type.scalar().digits >= 30 ? 32749 : 11;
}

// A broken library may pass any bits.
std::uint32_t to_unsigned(Number number) {
  const auto narrow = static_cast<double>(number);
  return narrow >= 0 && narrow < 0x1p31 ? static_cast<std::uint32_t>(narrow) : 0;
}

Map decode(const Type& type, Value value) {
  const std::uint32_t first = to_unsigned(value.first);
  if (type.fields.size() == 2) return {first, to_unsigned(value.second)};
  return {first / modulus(type), first % modulus(type)};
}

Value encode(const Type& type, Map map) {
  const std::uint32_t factor = map.factor % modulus(type);
  const std::uint32_t offset = map.offset % modulus(type);
  if (type.fields.size() == 2) return {Number(factor), Number(offset)};
  return {Number(factor * modulus(type) + offset)};
}

Value compose(const Type& type, Value earlier, Value later) {
  const Map f = decode(type, earlier);
  const Map g = decode(type, later);
  return encode(type, {f.factor * g.factor, f.offset * g.factor + g.offset});
}

Value multiply_and_add(const Type& type, Value earlier, Value later) {
  const Map f = decode(type, earlier);
  const Map g = decode(type, later);
  return encode(type, {f.factor * g.factor, f.offset + g.offset});
}

// No factor is 0, which would erase all earlier operands.
void draw_maps(const Type& type, Random& random, Column column) {
  const auto below = [&](std::uint32_t limit) { return std::uint32_t(random.below(limit)); };
  for (auto& value : column) {
    value = encode(type, {1 + below(modulus(type) - 1), below(modulus(type))});
  }
}

template <Combine* combine, class Count>
void user_function(void* invec, void* inoutvec, Count* len, MPI_Datatype* datatype) {
  const Type& type = *expected_type;
  if (*datatype != type.handle) {
    got_another_datatype = true;
    return;
  }
  const std::byte* in = static_cast<const std::byte*>(invec) + type.lower_bound;
  std::byte* inout = static_cast<std::byte*>(inoutvec) + type.lower_bound;
  for (Count i = 0; i < *len; ++i, in += type.extent, inout += type.extent) {
    type.store(inout, combine(type, type.load(in), type.load(inout)));
  }
}

template <Combine* combine>
Operator create(harness::Context& t, UserOperators::Counts counts, int commute, mpi::Op& op) {
  if (counts == UserOperators::Counts::large) {
    constexpr auto function = user_function<combine, MPI_Count>;
    const auto op_create_c =
        mpi::optional_function<int(decltype(function), int, MPI_Op*)>("MPI_Op_create_c");
    SETUP_MPI(t, op_create_c(function, commute, op.address()));
  } else {
    constexpr auto function = user_function<combine, int>;
    SETUP_MPI(t, MPI_Op_create(function, commute, op.address()));
  }
  return {.name = commute != 0 ? "a commutative user operator" : "a non-commutative user operator",
          .handle = op,
          .families = kAnyFamily,
          .combine = combine,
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
