#include "suites/op/judge.hpp"

#include <fmt/format.h>

#include "suites/op/trial.hpp"

namespace commtest::suites::op {
namespace {

// A call that is wrong with this many kernels is probably wrong with all, which is one more line.
constexpr std::size_t kKernelsNamed = 3;

std::string full_name(const Invocation& invocation) {
  return fmt::format("{} with {} on {}", invocation.function, invocation.kernel.op->name,
                     invocation.kernel.type->name);
}

// The trial's key has the other arguments. These differ between the ranks.
harness::Call call_of(const Invocation& invocation) {
  harness::Call call{std::string(invocation.function)};
  for (auto& argument : invocation.arguments()) {
    if (argument.first.starts_with("recvcount")) call.arguments.insert(std::move(argument));
  }
  return call;
}

// Puts the call before the symptom's example.
harness::Symptom in_call(const Invocation& invocation, harness::Symptom symptom) {
  std::string arguments;
  for (const auto& [name, value] : invocation.arguments())
    arguments += fmt::format("{}={}, ", name, value);
  symptom.example = fmt::format("{}({}datatype={}, op={}){}{}", invocation.function, arguments,
                                invocation.kernel.type->name, invocation.kernel.op->name,
                                symptom.example.empty() ? "" : "; ", symptom.example);
  return symptom;
}

harness::Symptom stray_write(std::string text, std::string example) {
  return {.kind = ProblemKind::stray_write, .text = std::move(text), .example = std::move(example)};
}

}  // namespace

void Judge::check(const Invocation& invocation, bool holds, ProblemKind kind,
                  std::string_view text) {
  if (holds) {
    t_.passed();
  } else {
    fail(invocation, {kind, std::string(text)});
  }
}

void Judge::holds_result(const Invocation& invocation, std::string_view name, const Buffer& buffer,
                         const Expected& expected) {
  const auto [wrong, gap_written, unusual_truth, index] = compare(buffer, expected);
  const auto located = [&](harness::Symptom found) {
    found.example = fmt::format("{} {}", name, found.example);
    found.output = name;
    return found;
  };
  if (!wrong) {
    t_.passed();
  } else {
    harness::Call call = call_of(invocation);
    call.trial["phase"] = std::to_string(expected.phase - expected.first);
    call.trial[kWrongPosition] = std::to_string(expected.phase + index);
    const std::string judged = wrong_in_reduce_local(invocation.kernel)
                                   ? invocation.kernel.name()
                                   : subject(invocation, wrong->text);
    t_.fail(judged, in_call(invocation, located(*wrong)), std::move(call));
  }
  if (gap_written) fail(invocation, located(*gap_written));
  if (unusual_truth) {
    t_.warn(invocation.kernel.op->name, in_call(invocation, located(*unusual_truth)),
            call_of(invocation));
  }
  guards_intact(invocation, name, buffer);
}

void Judge::still_holds(const Invocation& invocation, std::string_view name, const Buffer& buffer,
                        const Tile& tile, std::int64_t phase) {
  const std::int64_t index = buffer.next_difference(tile, phase, 0, buffer.count());
  if (index == buffer.count()) {
    t_.passed();
  } else {
    const Type& type = *invocation.kernel.type;
    fail(invocation, shown_by(ProblemKind::stray_write, fmt::format("modifies {}", name),
                              fmt::format("element {}", index),
                              type.show(type.load(buffer.element_in(tile, phase + index))),
                              type.show(type.load(buffer.element(index))))
                         .about(std::string(name)));
  }
  guards_intact(invocation, name, buffer);
}

void Judge::still_blank(const Invocation& invocation, std::string_view name, const Buffer& buffer) {
  if (const auto offset = buffer.written_byte()) {
    fail(invocation, stray_write(fmt::format("writes to {} where it is not significant", name),
                                 fmt::format("byte {}", *offset))
                         .about(std::string(name), "where-not-significant"));
  } else {
    t_.passed();
  }
  guards_intact(invocation, name, buffer);
}

void Judge::guards_intact(const Invocation& invocation, std::string_view name,
                          const Buffer& buffer) {
  if (const auto offset = buffer.written_guard()) {
    fail(invocation,
         stray_write(fmt::format("writes {} of {}",
                                 *offset < 0 ? "before the start" : "past the end", name),
                     fmt::format("byte {} of a buffer of {} bytes", *offset,
                                 buffer.count() * invocation.kernel.type->extent))
             .about(std::string(name), "outside-buffer"));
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

std::string Judge::subject(const Invocation& invocation, const std::string& symptom) {
  if (invocation.one_sided) {
    return fmt::format("accumulating with {} on {}", invocation.kernel.op->name,
                       invocation.kernel.type->representation());
  }
  auto& kernels = named_[fmt::format("{} {}", invocation.function, symptom)];
  if (kernels.size() < kKernelsNamed) kernels.insert(invocation.kernel);
  if (kernels.contains(invocation.kernel)) return full_name(invocation);
  return fmt::format("{} with further operators or datatypes", invocation.function);
}

void Judge::fail(const Invocation& invocation, harness::Symptom symptom) {
  const std::string judged = subject(invocation, symptom.text);
  t_.fail(judged, in_call(invocation, std::move(symptom)), call_of(invocation));
}

}  // namespace commtest::suites::op
