#include "suites/bench/elements.hpp"

#include <algorithm>
#include <functional>

#include "suites/kit/datatypes.hpp"

namespace commtest::suites::bench {
namespace {

template <class T>
ElementType describe(std::string_view name, std::string_view datatype) {
  return {name, &kit::type_named(datatype), [](void* in, void* inout, int* count, MPI_Datatype*) {
            const auto* from = static_cast<const T*>(in);
            auto* into = static_cast<T*>(inout);
            std::transform(from, from + *count, into, into, std::plus<T>());
          }};
}

using Whole = std::int64_t;

// A million of these still add up exactly in a float.
Whole small(std::uint32_t noise) { return 1 + noise % 15; }
Whole sign(std::uint32_t noise) { return noise % 2 == 0 ? 1 : -1; }
Whole wide(std::uint32_t noise) { return noise % (1 << 20); }

template <class Function>
Whole apply(Whole left, Whole right) {
  return Function()(left, right);
}

}  // namespace

std::span<const ElementType> element_types() {
  static const ElementType types[] = {describe<std::int32_t>("int32", "MPI_INT32_T"),
                                      describe<std::int64_t>("int64", "MPI_INT64_T"),
                                      describe<float>("float32", "MPI_FLOAT"),
                                      describe<double>("float64", "MPI_DOUBLE")};
  return types;
}

std::span<const Operator> reduction_operators() {
  static const Operator operators[] = {
      {"sum", MPI_SUM, false, small, apply<std::plus<>>},
      {"prod", MPI_PROD, false, sign, apply<std::multiplies<>>},
      {"min", MPI_MIN, false, wide, [](Whole left, Whole right) { return std::min(left, right); }},
      {"max", MPI_MAX, false, wide, [](Whole left, Whole right) { return std::max(left, right); }},
      {"band", MPI_BAND, true, wide, apply<std::bit_and<>>},
      {"bor", MPI_BOR, true, wide, apply<std::bit_or<>>},
      {"bxor", MPI_BXOR, true, wide, apply<std::bit_xor<>>},
      {"user", MPI_OP_NULL, false, small, apply<std::plus<>>}};
  return operators;
}

}  // namespace commtest::suites::bench
