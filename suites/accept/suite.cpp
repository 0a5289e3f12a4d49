#include "suites/accept/suite.hpp"

#include "core/harness/suite_options.hpp"
#include "suites/accept/surveyor.hpp"

namespace commtest::suites::accept {
namespace {

constexpr double kPatienceSeconds = 5;
constexpr double kLongestPatience = 30;
// A dead link is waited for a few times over, and all of that must fit in the case's deadline.
constexpr double kPatiencesPerTimeout = 8;

double patience_for(const Options& options) {
  if (!options.timeout_seconds) return kPatienceSeconds;
  return std::min(kLongestPatience, *options.timeout_seconds / kPatiencesPerTimeout);
}

}  // namespace

harness::Cases cases(const harness::Settings& /*settings*/) {
  harness::Cases all;
  const auto add = [&](const char* id, const char* claim, const char* source,
                       const std::function<void(Surveyor&)>& lead) {
    const auto run = [lead, channel = static_cast<int>(all.size())](harness::Context& t) {
      const auto options = harness::options_of<Options>(t.settings());
      Coordinator coordinator(t, channel, patience_for(options));
      if (t.rank() != 0) return coordinator.serve();
      Surveyor surveyor(t, coordinator, options);
      lead(surveyor);
      coordinator.dismiss();
    };
    all.push_back(
        {.id = id, .claim = claim, .source = source, .needs = {.quiet_machine = true}, .run = run});
  };
  add(kRollCall, "Every rank answers, and messages between hosts arrive.",
      "MPI, Semantics of Point-to-Point Communication",
      [](Surveyor& surveyor) { surveyor.survey(Stage::reach); });
  add("accept.hosts.reduce",
      "Each host finishes timed local reductions, and an allreduce among its ranks.",
      "MPI, Global Reduction Operations",
      [](Surveyor& surveyor) { surveyor.survey(Stage::hosts); });
  add("accept.links.sweep",
      "Timed messages of up to 4 MiB between hosts arrive, also on all links at once.",
      "MPI, Nonblocking Communication", &Surveyor::survey_network);
  add(kTrafficCase,
      "Small and large messages, broadcasts, allreduces, allgathers and alltoalls give right "
      "results.",
      "MPI, Collective Communication", &Surveyor::check_traffic);
  add(kChecksCase, "Each host gives a result for each of the policy's checks.", "--policy",
      &Surveyor::run_site_checks);
  add(kBurnInCase, "Everyday traffic goes on giving right results for as long as --duration says.",
      "MPI, Collective Communication", &Surveyor::burn_in);
  return all;
}

}  // namespace commtest::suites::accept
