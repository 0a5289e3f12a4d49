#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

// What one element of a datatype looks like in memory, and the values that it holds.
namespace commtest::kit {

// Holds every value that the suite uses, of any datatype, exactly.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

// `second` is the imaginary part or the index, and 0 for a datatype with one field.
struct Value {
  Number first = 0;
  Number second = 0;

  bool operator==(const Value&) const = default;
};

struct Scalar {
  int size;
  int significant_bytes;  // the rest of an x87 long double is padding
  int digits;             // binary, without the sign, and at most those of a Number
  int max_exponent;       // 0 for an integer
  bool is_signed;
  Number (*load)(const std::byte*);
  void (*store)(std::byte*, Number);
  // The same for whole numbers below 2^31, and several times faster. Any other number loads as 0.
  std::uint32_t (*load_small)(const std::byte*);
  void (*store_small)(std::byte*, std::uint32_t);

  bool is_integer() const { return max_exponent == 0; }
};

// Null if this machine has no such type.
const Scalar* integer_scalar(int size, bool is_signed);
const Scalar* ieee_scalar(int size);
const Scalar* long_double_scalar();

struct Field {
  const Scalar* scalar;
  int offset;  // from the element's lower bound
};

// The groups by which the standard says what an operator accepts, as bits.
enum Family : unsigned {
  kCSigned = 1U << 0U,
  kCUnsigned = 1U << 1U,
  kFortranInteger = 1U << 2U,
  kMultiLanguage = 1U << 3U,
  kFloatingPoint = 1U << 4U,
  kComplex = 1U << 5U,
  kBool = 1U << 6U,
  kFortranLogical = 1U << 7U,
  kByte = 1U << 8U,
  kValueAndIndex = 1U << 9U,
  kCharacter = 1U << 10U,
  kDerived = 1U << 11U,
};
constexpr unsigned kCInteger = kCSigned | kCUnsigned;
constexpr unsigned kAnyFamily = ~0U;

struct Type {
  std::string name;
  MPI_Datatype handle;
  Family family;
  std::vector<Field> fields;  // one or two
  int extent;
  int lower_bound = 0;
  bool fortran = false;
  std::string recipe;  // of a derived type

  const Scalar& scalar() const { return *fields.front().scalar; }
  int alignment() const;
  bool is(unsigned families) const { return (family & families) != 0; }

  Value load(const std::byte* element) const;
  void store(std::byte* element, Value value) const;

  // Padding is left out, and zeros of either sign are the same.
  bool same(const std::byte* one, const std::byte* other) const;
  bool is_gap(int offset) const;

  std::string show(Value value) const;

  // What C datatypes with the same bits have in common: "unsigned 32-bit integers".
  std::string representation() const;
};

}  // namespace commtest::kit
