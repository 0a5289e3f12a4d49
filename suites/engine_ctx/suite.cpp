#include "suites/engine_ctx/suite.hpp"

#include "suites/engine_ctx/fixture.hpp"

namespace commtest::suites::engine_ctx {
namespace {

void communicator_spans_the_job(Fixture& fixture) {
  harness::Context& t = fixture.t;
  t.note("provider", fixture.provider.description());
  const auto [rank, size] = fixture.provider.place(t, fixture.comm);
  t.equal("the rank in the provider's communicator", static_cast<int>(rank), t.rank());
  t.equal("the size of the provider's communicator", static_cast<int>(size), t.size());
}

}  // namespace

harness::Cases cases(const harness::Settings& /*settings*/) {
  harness::Cases all = {
      fixture_case("comm.ranks", "The provider's communicator has the job's ranks in their order.",
                   communicator_spans_the_job)};
  for (const auto topic : {refusal_cases, engine_cases, key_cases, thread_cases}) {
    append(all, topic());
  }
  return all;
}

}  // namespace commtest::suites::engine_ctx
