#include "suites/op/diagnosis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <vector>

namespace commtest::suites::op {
namespace {

using Values = std::vector<Value>;

// What a library with one common defect would answer; nothing if the kernel cannot have it.
struct Mistake {
  ProblemKind kind;
  const char* text;
  std::optional<Value> (*answer)(Kernel, const Values&);
  const char* rule = "";  // where the kind does not tell
};

std::optional<Value> with_other_signedness(Kernel kernel, const Values& values) {
  const Scalar& scalar = kernel.type->scalar();
  const MPI_Op op = kernel.op->handle;
  if (!scalar.is_integer() || (op != MPI_MIN && op != MPI_MAX)) return std::nullopt;
  const Number span = std::ldexp(Number{1}, 8 * scalar.size);
  const auto reread = [&](Value value) {
    if (scalar.is_signed) return value.first < 0 ? value.first + span : value.first;
    return value.first >= span / 2 ? value.first - span : value.first;
  };
  return op == MPI_MIN ? std::ranges::min(values, {}, reread)
                       : std::ranges::max(values, {}, reread);
}

std::optional<Value> with_highest_index(Kernel kernel, const Values& values) {
  if (kernel.op->families != kValueAndIndex) return std::nullopt;
  Values negated = values;
  for (auto& value : negated) value.second = -value.second;
  const Value result = fold_values(kernel, negated);
  return Value{result.first, -result.second};
}

std::optional<Value> in_reverse_order(Kernel kernel, const Values& values) {
  if (!kernel.op->user_defined) return std::nullopt;
  return fold_values(kernel, Values(values.rbegin(), values.rend()));
}

std::optional<Value> never_written(Kernel kernel, const Values& /*values*/) {
  return kernel.type->load(Tile(kernel.type->extent, kBlank).data());
}

std::optional<Value> first_operand_alone(Kernel /*kernel*/, const Values& values) {
  return values.size() > 1 ? std::optional(values.front()) : std::nullopt;
}

std::optional<Value> opposite_extreme(Kernel kernel, const Values& values) {
  const MPI_Op op = kernel.op->handle;
  if (op != MPI_MIN && op != MPI_MAX) return std::nullopt;
  return fold_values({&operator_named(op == MPI_MIN ? "MPI_MAX" : "MPI_MIN"), kernel.type}, values);
}

// The same bytes, taken for signed integers.
std::optional<Value> computed_as_integers(Kernel kernel, const Values& values) {
  const Type& type = *kernel.type;
  Type other = type;
  other.family = kCSigned;
  other.fields = {{integer_scalar(type.scalar().size, true)}};
  if (type.family != kFloatingPoint || kernel.op->user_defined || type.scalar().size > 4 ||
      other.fields.front().scalar == nullptr)
    return std::nullopt;
  Tile bytes(type.extent);
  std::optional<Value> result;
  for (const Value& value : values) {
    type.store(bytes.data(), value);
    const Value next = other.load(bytes.data());
    const auto wrapped = [&](auto op) {
      return Value{Number(static_cast<std::int32_t>(
          op(static_cast<std::int64_t>(result->first), static_cast<std::int64_t>(next.first))))};
    };
    result = !result                         ? next
             : kernel.op->handle == MPI_SUM  ? wrapped(std::plus())
             : kernel.op->handle == MPI_PROD ? wrapped(std::multiplies())
                                             : kernel.op->combine(other, *result, next);
  }
  other.store(bytes.data(), result.value_or(Value()));
  return type.load(bytes.data());
}

constexpr const char* kWrongResult = "gives a wrong result";

constexpr Mistake kMistakes[] = {
    {ProblemKind::wrong_signedness, "compares with the wrong signedness", with_other_signedness},
    {ProblemKind::wrong_tie, "gives the highest index of a tie", with_highest_index},
    {ProblemKind::wrong_order, "combines the operands in reverse order", in_reverse_order},
    {ProblemKind::unwritten, "leaves elements of the result unwritten", never_written},
    // Stored known issues match its text.
    {ProblemKind::ignored_operand, kWrongResult, first_operand_alone},
    {ProblemKind::wrong_value, kWrongResult, opposite_extreme, "opposite-extreme"},
    {ProblemKind::wrong_value, kWrongResult, computed_as_integers, "computed-as-integer"},
};

class Comparer {
 public:
  Comparer(const Buffer& buffer, const Expected& expected)
      : buffer_(buffer),
        expected_(expected),
        oracle_(*expected.oracle),
        type_(*oracle_.kernel().type),
        tile_(oracle_.result(expected.fold)) {}

  Comparison run() {
    constexpr std::size_t kMostWrong = 1 << 24;  // more than any but a large case has elements
    for (std::int64_t i = next_from(0); i < expected_.count && wrong_.size() < kMostWrong;
         i = next_from(i + 1))
      inspect(i);
    if (!wrong_.empty()) found_.wrong = diagnose();
    return found_;
  }

 private:
  std::int64_t next_from(std::int64_t index) const {
    return buffer_.next_difference(tile_, expected_.phase, index, expected_.count);
  }
  const std::byte* wanted(std::int64_t index) const {
    return buffer_.element_in(tile_, expected_.phase + index);
  }
  Value observed(std::int64_t index) const { return type_.load(buffer_.element(index)); }

  void inspect(std::int64_t index) {
    // A library may copy a predefined pair as a C struct, padding and all.
    if (type_.family == kDerived && !found_.gap_written) inspect_gaps(index);
    if (type_.same(buffer_.element(index), wanted(index))) return;
    if (!is_true_as_wanted(index)) {
      wrong_.push_back(index);
    } else if (type_.is(kCInteger) && oracle_.operand_count(expected_.fold) > 1 &&
               !found_.unusual_truth) {
      found_.unusual_truth =
          describe(ProblemKind::wrong_value, "gives true as another value than 1", index);
    }
  }

  void inspect_gaps(std::int64_t index) {
    for (int offset = 0; offset < type_.extent; ++offset) {
      if (buffer_.element(index)[offset] != kBlank && type_.is_gap(offset)) {
        found_.gap_written = {.kind = ProblemKind::stray_write,
                              .text = "writes into a gap of the datatype",
                              .example = fmt::format("byte {} of element {}", offset, index),
                              .rule = "in-gap"};
        return;
      }
    }
  }

  // The standard does not say which integer stands for true.
  bool is_true_as_wanted(std::int64_t index) const {
    return oracle_.kernel().op->is_logical() && type_.family != kBool &&
           type_.load(wanted(index)).first != 0 && observed(index).first != 0;
  }

  harness::Symptom diagnose() {
    const auto shown_at = [&](std::int64_t index, ProblemKind kind, const char* text,
                              const char* rule) {
      found_.index = index;
      harness::Symptom symptom = describe(kind, text, index);
      symptom.example += fmt::format("; {} of {} wrong", wrong_.size(), expected_.count);
      symptom.rule = rule;
      return symptom;
    };
    // Beside a pattern, the element to show is one that does not fit it.
    std::int64_t unexplained = wrong_.front();
    for (const Mistake& mistake : kMistakes) {
      const auto index = first_unexplained(mistake);
      if (!index) return shown_at(wrong_.front(), mistake.kind, mistake.text, mistake.rule);
      unexplained = std::max(unexplained, *index);
    }
    return shown_at(unexplained, ProblemKind::wrong_value, kWrongResult, "unexplained");
  }

  std::optional<std::int64_t> first_unexplained(const Mistake& mistake) const {
    std::map<std::int64_t, std::optional<Value>> answers;
    for (const std::int64_t index : wrong_) {
      const std::int64_t position = (expected_.phase + index) % oracle_.period();
      const auto [answer, is_new] = answers.try_emplace(position);
      if (is_new) {
        answer->second =
            mistake.answer(oracle_.kernel(), oracle_.operands(expected_.fold, position));
      }
      const std::optional<Value>& wrong = answer->second;
      if (wrong != observed(index) &&
          !(wrong && std::isnan(wrong->first) && std::isnan(observed(index).first)))
        return index;
    }
    return std::nullopt;
  }

  harness::Symptom describe(ProblemKind kind, const char* text, std::int64_t index) const {
    constexpr std::size_t kShown = 8;
    const Values operands = oracle_.operands(expected_.fold, expected_.phase + index);
    std::vector<std::string> inputs;
    for (const Value& value : operands) {
      if (inputs.size() < kShown) inputs.push_back(type_.show(value));
    }
    if (operands.size() > kShown)
      inputs.push_back(fmt::format("{} more", operands.size() - kShown));
    const std::string right = type_.show(type_.load(wanted(index)));
    const std::string found = type_.show(observed(index));
    return {kind, text, right, found,
            fmt::format("element {}: inputs {{{}}}, expected {}, observed {}", index,
                        fmt::join(inputs, ", "), right, found)};
  }

  const Buffer& buffer_;
  const Expected& expected_;
  const Oracle& oracle_;
  const Type& type_;
  const Tile& tile_;
  std::vector<std::int64_t> wrong_;
  Comparison found_;
};

}  // namespace

Comparison compare(const Buffer& buffer, const Expected& expected) {
  return Comparer(buffer, expected).run();
}

}  // namespace commtest::suites::op
