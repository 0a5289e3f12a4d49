// User operators on datatypes whose data does not fill their extent, where a library must tell
// size, extent and true extent apart for its own temporary buffers.

#include "suites/op/kernels.hpp"
#include "suites/op/shapes.hpp"
#include "suites/op/topics.hpp"
#include "suites/op/user_operators.hpp"

namespace commtest::suites::op {
namespace {

using harness::Context;

void sweep_types(Context& t, Call call, const Operator& op, const std::vector<const Type*>& types,
                 Forms forms) {
  Kernels kernels;
  for (const Type* type : types) kernels.push_back({&op, type});
  const std::array calls = {call};
  const auto short_vectors = [&](ReductionSweep& on) {
    on.cover(kernels, on.every_route(forms, calls), counts({1, 34}));
  };
  if (call != Call::local && forms == Forms::plain) sweep_on_smaller(t, short_vectors);
  sweep_on(t, shape::world(), [&](ReductionSweep& on) {
    short_vectors(on);
    on.cover(kernels, on.one_route_each(forms, calls), {{1, 9 * kKiB}});
  });
}

void with_layouts(Context& t, Call call, bool are_shifted) {
  const UserOperators user(t);
  const DerivedTypes derived(t);
  for (const Operator* op : {&user.commutative(), &user.ordered()}) {
    for (const Forms forms : {Forms::plain, Forms::further})
      sweep_types(t, call, *op, are_shifted ? derived.shifted() : derived.gapped(), forms);
  }
}

}  // namespace

harness::Cases layout_cases() {
  const char* const source = "User-Defined Reduction Operations";
  harness::Cases cases;
  for (const Call call : {Call::local, Call::reduce, Call::allreduce, Call::scan, Call::exscan,
                          Call::reduce_scatter, Call::reduce_scatter_block}) {
    const std::string name = name_of(call);
    cases.push_back({.id = case_id(name, "gaps"),
                     .claim = name + " with a user operator is right on padded and gapped "
                                     "datatypes, and leaves the gaps alone.",
                     .source = source,
                     .run = [call](Context& t) { with_layouts(t, call, false); },
                     .swept = {{name}}});
    cases.push_back(
        {.id = case_id(name, "lower_bound"),
         .claim = name + " with a user operator is right on datatypes whose lower bound is not 0.",
         .source = source,
         .run = [call](Context& t) { with_layouts(t, call, true); },
         .swept = {{name}}});
  }
  return cases;
}

}  // namespace commtest::suites::op
