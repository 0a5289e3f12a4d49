#include "suites/engine_ctx/suite.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/harness/suite_options.hpp"
#include "suites/engine_ctx/fixture.hpp"
#include "suites/engine_ctx/options.hpp"

namespace commtest::suites::engine_ctx {
namespace {

// Only then does HCCL name the cause.
double seconds_until_hccl_gives_up() {
  constexpr double kShortestConnectTimeout = 120;
  constexpr double kFurtherWait = 20;
  const char* const asked = std::getenv("HCCL_CONNECT_TIMEOUT");
  return std::max(kShortestConnectTimeout, asked != nullptr ? std::strtod(asked, nullptr) : 0) +
         kFurtherWait;
}

void communicator_spans_the_job(Fixture& fixture) {
  harness::Context& t = fixture.t;
  t.note("provider", fixture.provider.description());
  const auto [rank, size] = fixture.provider.place(t, fixture.comm);
  t.equal("the rank in the provider's communicator", static_cast<int>(rank), t.rank());
  t.equal("the size of the provider's communicator", static_cast<int>(size), t.size());
}

}  // namespace

harness::Cases cases(const harness::Settings& settings) {
  harness::Cases all = {{.id = "engine-ctx.comm.ranks",
                         .claim = "The provider's communicator has the job's ranks in their order.",
                         .source = kHcclSource,
                         .run = with_fixture(communicator_spans_the_job)}};
  for (const auto topic : {refusal_cases, engine_cases, key_cases, thread_cases}) {
    append(all, topic());
  }
  if (harness::options_of<Options>(settings).provider != ProviderKind::hccl) return all;
  for (harness::Case& test : all) {
    // Any case may be the one that sets the communicator up.
    test.timeout_seconds += seconds_until_hccl_gives_up();
    // Two jobs on one card would need distinct ports.
    test.needs.quiet_machine = true;
  }
  return all;
}

}  // namespace commtest::suites::engine_ctx
