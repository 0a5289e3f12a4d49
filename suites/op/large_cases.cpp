// Reductions on two ranks, past 2^31.

#include "suites/kit/large.hpp"
#include "suites/op/kernels.hpp"
#include "suites/op/sweep.hpp"
#include "suites/op/topics.hpp"

namespace commtest::suites::op {
namespace {

void past_the_limit(harness::Context& t, const Communicator& members, Call call, bool large_count) {
  const Kernel kernel =
      large_count ? kernel_named("MPI_BXOR", "MPI_UINT8_T") : kernel_named("MPI_SUM", "MPI_DOUBLE");
  ReductionSweep on(t, members);
  for (const Function& function : functions()) {
    const bool is_wanted = function.mode == Mode::blocking || t.settings().thorough ||
                           (function.mode == Mode::nonblocking && call == Call::allreduce);
    if (function.call == call && function.large_count == large_count && is_wanted)
      on.run({kernel, {&function}, {1021, kTwoGiB}, 0});
  }
  ReductionSweep::release_memory();
}

}  // namespace

harness::Cases large_cases() {
  constexpr int kGibibytes = 9;  // two buffers of its own, and two of the library's
  harness::Cases cases;
  for (const Call call : {Call::local, Call::reduce, Call::allreduce, Call::scan, Call::exscan,
                          Call::reduce_scatter, Call::reduce_scatter_block}) {
    const std::string name = name_of(call);
    for (const bool large_count : {false, true}) {
      harness::Case test = {
          .id = case_id(name, large_count ? "large_count" : "large_total"),
          .claim = name + (large_count ? "_c is right for more than 2^31 elements."
                                       : " is right for more than 2^31 bytes."),
          .source = "Global Reduction Operations"};
      if (large_count) test.needs.symbols = {name + "_c"};
      cases.push_back(large_case(std::move(test), call == Call::local ? 1 : 2,
                                 call == Call::local ? 5 : kGibibytes,
                                 [=](harness::Context& t, const Communicator& members) {
                                   past_the_limit(t, members, call, large_count);
                                 }));
    }
  }
  return cases;
}

}  // namespace commtest::suites::op
