#pragma once

#include <functional>
#include <string>

#include "core/harness/context.hpp"

// Checks of what one call gives.
namespace commtest::kit {

// One check. `what` is a noun, as in "rank", and becomes the problem's output. The symptom names
// only that, so that one defect is one problem.
template <class T>
bool expect(harness::Context& t, const std::string& call, const char* what, const T& observed,
            const std::type_identity_t<T>& expected, ProblemKind kind = ProblemKind::wrong_value) {
  if (observed == expected) return t.passed();
  return t.fail(call, harness::shown_by(kind, fmt::format("gives a wrong {}", what), "",
                                        harness::show(expected), harness::show(observed))
                          .about(what));
}

// What a call writes into `room` bytes, whose length it must also give.
std::string text_from(harness::Context& t, const char* call, int room,
                      const std::function<bool(char*, int*)>& get);

}  // namespace commtest::kit
