// Results that have more than one legal value: rounded ones, and sums that overflow.

#include <fmt/format.h>

#include <algorithm>

#include <cmath>
#include <cstring>
#include <functional>

#include "core/mpi/checks.hpp"
#include "suites/op/kernels.hpp"
#include "suites/op/topics.hpp"

namespace commtest::suites::op {
namespace {

using harness::Context;

// Elements repeat, so that the reference costs the same at any count.
constexpr int kPeriod = 61;

// All digits are in use, so nearly every operation rounds. Factors lie so close to 1 that the
// product over any number of ranks stays normal; terms have both signs and cancel.
template <class Real>
Real inexact_input(MPI_Op op, int rank, int ranks, int index) {
  Random random(Random(rank).next() + index % kPeriod);
  const Number fraction = std::ldexp(Number(random.next()), -63) - 1;
  return static_cast<Real>(op == MPI_PROD ? 1 + fraction / (ranks + 1)
                                          : std::ldexp(fraction, random.below(8)));
}

struct ErrorBound {
  Number value;
  Number tolerance;
};

// In any association, n - 1 operations with unit roundoff u are off by at most gamma = k u / (1 - k
// u), with k = n - 1, times the sum of magnitudes or the product. The reference has such an error
// of its own.
template <class Real>
ErrorBound error_bound(MPI_Op op, int ranks, int index) {
  Number value = op == MPI_PROD ? 1 : 0;
  Number magnitude = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    const Number input = inexact_input<Real>(op, rank, ranks, index);
    value = op == MPI_PROD ? value * input : value + input;
    magnitude = op == MPI_PROD ? value : magnitude + std::abs(input);
  }
  const auto gamma = [&](Number epsilon) {
    const Number ku = (ranks - 1) * epsilon / 2;
    return ku / (1 - ku);
  };
  const Number own = gamma(std::numeric_limits<Number>::epsilon());
  return {value, (gamma(std::numeric_limits<Real>::epsilon()) + own) * magnitude / (1 - own)};
}

template <class Real>
void check_rounding(Context& t, Kernel kernel, int count) {
  MPI_Op op = kernel.op->handle;
  std::vector<Real> sendbuf(count);
  std::vector<Real> recvbuf(count);
  std::vector<ErrorBound> bounds;
  for (int i = 0; i < count; ++i) {
    sendbuf[i] =
        i < kPeriod ? inexact_input<Real>(op, t.rank(), t.size(), i) : sendbuf[i - kPeriod];
    if (i < kPeriod) bounds.push_back(error_bound<Real>(op, t.size(), i));
  }
  if (!CHECK_MPI(t, MPI_Allreduce(sendbuf.data(), recvbuf.data(), count, kernel.type->handle, op,
                                  MPI_COMM_WORLD))) {
    return;
  }

  const std::string subject = "MPI_Allreduce with " + kernel.name();
  std::string bits;
  for (const Real& result : recvbuf) {
    bits.append(reinterpret_cast<const char*>(&result), kernel.type->scalar().significant_bytes);
  }
  t.same_everywhere(fmt::format("the result of {}, count={}", subject, count),
                    fmt::format("hash {:x}", std::hash<std::string>()(bits)));
  for (int i = 0; i < count; ++i) {
    const auto [value, tolerance] = bounds[i % kPeriod];
    if (std::abs(recvbuf[i] - value) <= tolerance) continue;
    t.fail(subject,
           shown_by(ProblemKind::wrong_value, "is further off than rounding can explain",
                    fmt::format("count={}; element {}", count, i),
                    fmt::format("{} within {:.3g}", value, tolerance), fmt::to_string(recvbuf[i])),
           {"MPI_Allreduce",
            {{"count", std::to_string(count)},
             {"datatype", kernel.type->name},
             {"op", kernel.op->name}}});
    return;
  }
  t.passed();
}

void rounding(Context& t, const char* op) {
  for (const int count : {1, 67, 20'011}) {
    check_rounding<float>(t, kernel_named(op, "MPI_FLOAT"), count);
    check_rounding<double>(t, kernel_named(op, "MPI_DOUBLE"), count);
    check_rounding<long double>(t, kernel_named(op, "MPI_LONG_DOUBLE"), count);
  }
}

template <class Unsigned>
void check_wrapping(Context& t, const char* name) {
  constexpr int kCount = 131;  // a vector part and a tail
  constexpr Unsigned kTerm = std::numeric_limits<Unsigned>::max() / 4 * 3;
  constexpr auto kWrapped = static_cast<Unsigned>(kTerm + kTerm);
  const std::vector<Unsigned> in(kCount, kTerm);
  std::vector<Unsigned> inout = in;
  MPI_Datatype type = type_named(name).handle;
  if (!CHECK_MPI(t, MPI_Reduce_local(in.data(), inout.data(), kCount, type, MPI_SUM))) return;
  const auto odd = std::ranges::find_if(inout, [](Unsigned sum) { return sum != kWrapped; });
  if (odd == inout.end()) {
    t.passed();
    return;
  }
  t.warn(
      fmt::format("MPI_SUM on {}", name),
      {ProblemKind::wrong_value,
       "does not wrap around as C does, which is legal since MPI leaves overflow open",
       fmt::to_string(kWrapped), fmt::to_string(*odd),
       fmt::format("MPI_Reduce_local(count={}): {} + {} gives {} in element {} and {} in the last",
                   kCount, kTerm, kTerm, *odd, odd - inout.begin(), inout.back())},
      {"MPI_Reduce_local",
       {{"count", std::to_string(kCount)}, {"datatype", name}, {"op", "MPI_SUM"}}});
}

void overflow(Context& t) {
  check_wrapping<std::uint8_t>(t, "MPI_UINT8_T");
  check_wrapping<std::uint16_t>(t, "MPI_UINT16_T");
  check_wrapping<std::uint32_t>(t, "MPI_UINT32_T");
  check_wrapping<std::uint64_t>(t, "MPI_UINT64_T");
}

}  // namespace

harness::Cases arithmetic_cases() {
  harness::Cases cases;
  for (const char* op : {"MPI_SUM", "MPI_PROD"}) {
    cases.push_back({.id = case_id(op, "rounding"),
                     .claim = fmt::format("An inexact {} is within the error bound of any order of "
                                          "evaluation, and MPI_Allreduce gives all ranks the same.",
                                          op),
                     .source = "All-Reduce",
                     .run = [op](Context& t) { rounding(t, op); }});
  }
  cases.push_back({.id = "op.sum.overflow",
                   .claim = "An unsigned sum that overflows wraps around; anything else is legal, "
                            "and a warning.",
                   .source = "Predefined Reduction Operations",
                   .run = overflow});
  return cases;
}

}  // namespace commtest::suites::op
