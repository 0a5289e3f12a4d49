#include "suites/op/judge.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "core/mpi/checks.hpp"

namespace commtest::suites::op {
namespace {

// A call that is wrong with this many kernels is probably wrong with all, which is one more line.
constexpr std::size_t kKernelsNamed = 3;

std::string full_name(const Attempt& attempt) {
  return fmt::format("{} with {} on {}", attempt.function, attempt.kernel.op->name,
                     attempt.kernel.type->name);
}

std::string example(const Attempt& attempt, std::string_view detail) {
  return fmt::format("{}({}, datatype={}, op={}){}{}", attempt.function, attempt.arguments(),
                     attempt.kernel.type->name, attempt.kernel.op->name, detail.empty() ? "" : "; ",
                     detail);
}

}  // namespace

void Judge::entering(const Attempt& attempt) {
  // Never destroyed: the name is still read when a library calls exit().
  static auto& names = *new std::unordered_set<std::string>;
  t_.entering(names.insert(full_name(attempt)).first->c_str());
}

bool Judge::succeeded(const Attempt& attempt, int code) {
  if (code == MPI_SUCCESS) return t_.passed();
  fail(attempt, {"expected MPI_SUCCESS, observed " + mpi::class_name(mpi::error_class(code))});
  return false;
}

void Judge::check(const Attempt& attempt, bool holds, std::string_view symptom) {
  if (holds) {
    t_.passed();
  } else {
    fail(attempt, {std::string(symptom)});
  }
}

void Judge::holds_result(const Attempt& attempt, std::string_view name, const Buffer& buffer,
                         const Expected& expected) {
  const auto [wrong, gap_written, unusual_truth] = compare(buffer, expected);
  const auto located = [&](const Diagnosis& found) {
    return Diagnosis{found.symptom, fmt::format("{} {}", name, found.example)};
  };
  if (!wrong) {
    t_.passed();
  } else if (wrong_in_reduce_local(attempt.kernel)) {
    t_.fail(attempt.kernel.name(), wrong->symptom, example(attempt, located(*wrong).example));
  } else {
    fail(attempt, located(*wrong));
  }
  if (gap_written) fail(attempt, located(*gap_written));
  if (unusual_truth) {
    t_.warn(attempt.kernel.op->name, unusual_truth->symptom,
            example(attempt, located(*unusual_truth).example));
  }
  guards_intact(attempt, name, buffer);
}

void Judge::still_holds(const Attempt& attempt, std::string_view name, const Buffer& buffer,
                        const Tile& tile, std::int64_t phase) {
  const std::int64_t index = buffer.next_difference(tile, phase, 0, buffer.count());
  if (index == buffer.count()) {
    t_.passed();
  } else {
    const Type& type = *attempt.kernel.type;
    fail(attempt, {fmt::format("modifies {}", name),
                   fmt::format("element {}: expected {}, observed {}", index,
                               type.show(type.load(buffer.element_in(tile, phase + index))),
                               type.show(type.load(buffer.element(index))))});
  }
  guards_intact(attempt, name, buffer);
}

void Judge::still_blank(const Attempt& attempt, std::string_view name, const Buffer& buffer) {
  if (const auto offset = buffer.written_byte()) {
    fail(attempt, {fmt::format("writes to {} where it is not significant", name),
                   fmt::format("byte {}", *offset)});
  } else {
    t_.passed();
  }
  guards_intact(attempt, name, buffer);
}

void Judge::guards_intact(const Attempt& attempt, std::string_view name, const Buffer& buffer) {
  if (const auto offset = buffer.written_guard()) {
    fail(attempt,
         {fmt::format("writes {} of {}", *offset < 0 ? "before the start" : "past the end", name),
          fmt::format("byte {} of a buffer of {} bytes", *offset,
                      buffer.count() * attempt.kernel.type->extent)});
  } else {
    t_.passed();
  }
}

bool Judge::wrong_in_reduce_local(Kernel kernel) {
  if (kernel.op->user_defined || kernel.op->handle == MPI_REPLACE ||
      kernel.op->handle == MPI_NO_OP) {
    return false;
  }
  const auto [known, is_new] = wrong_locally_.try_emplace(kernel);
  if (is_new) {
    const Oracle earlier(kernel, {.count = 2, .mine = 0});
    const Oracle later(kernel, {.count = 2, .mine = 1});
    const int count = later.period();
    Arena arena;
    const Buffer inout = arena.buffer(*kernel.type, count, 0);
    inout.fill(later.input_in_place(), 0);
    Tile in = earlier.input();
    known->second = MPI_Reduce_local(in.data(), inout.address(), count, kernel.type->handle,
                                     kernel.op->handle) == MPI_SUCCESS &&
                    compare(inout, {&later, Fold::all, 0, count}).wrong;
  }
  return known->second;
}

std::string Judge::subject(const Attempt& attempt, const std::string& symptom) {
  if (attempt.one_sided) {
    return fmt::format("accumulating with {} on {}", attempt.kernel.op->name,
                       attempt.kernel.type->representation());
  }
  auto& kernels = named_[fmt::format("{} {}", attempt.function, symptom)];
  if (kernels.size() < kKernelsNamed) kernels.insert(attempt.kernel);
  if (kernels.contains(attempt.kernel)) return full_name(attempt);
  return fmt::format("{} with further operators or datatypes", attempt.function);
}

void Judge::fail(const Attempt& attempt, const Diagnosis& diagnosis) {
  t_.fail(subject(attempt, diagnosis.symptom), diagnosis.symptom,
          example(attempt, diagnosis.example));
}

}  // namespace commtest::suites::op
