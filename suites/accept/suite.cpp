#include "suites/accept/suite.hpp"

#include "core/accept/wording.hpp"
#include "core/harness/suite_options.hpp"
#include "suites/accept/coordinator.hpp"
#include "suites/accept/options.hpp"

namespace commtest::suites::accept {
namespace {

using commtest::accept::Evidence;

constexpr double kPatienceSeconds = 5;
constexpr double kLongestPatience = 30;
// A dead link is waited for a few times over, and all of that must fit in the case's deadline.
constexpr double kPatiencesPerTimeout = 8;

double patience_for(const Options& options) {
  if (!options.timeout_seconds) return kPatienceSeconds;
  return std::min(kLongestPatience, *options.timeout_seconds / kPatiencesPerTimeout);
}

// The cases claim only that the measuring was done. The driver judges data and speed.
void check_records(harness::Context& t, const Evidence& evidence) {
  for (const auto& record : evidence.records()) {
    if (record.silences > 0) {
      t.fail("messages", {.kind = ProblemKind::missing,
                          .text = "not all arrived",
                          .example = title_of(evidence.hosts(), record.pair)});
    } else {
      t.passed();
    }
  }
}

void survey(harness::Context& t, Stage stage) {
  const harness::Settings& settings = t.settings();
  const auto options = harness::options_of<Options>(settings);
  Coordinator coordinator(t, stage, patience_for(options));
  if (t.rank() != 0) return coordinator.serve();

  const auto discovery = coordinator.discover_hosts();
  t.equal("the ranks that do not answer", discovery.absent, {});
  Evidence evidence(discovery.hosts);
  const std::vector<Measurement> detours = coordinator.detours();
  for (const Measurement& detour : detours) evidence.add(detour);
  t.publish(measurements_entry(detours));

  conduct({stage, options.criteria, settings.thorough, settings.seed}, evidence,
          [&](const Round& round) { return coordinator.measure(round); });
  check_records(t, evidence);
  coordinator.dismiss();
}

}  // namespace

harness::Cases cases(const harness::Settings& /*settings*/) {
  constexpr double kSurveySeconds = 900;
  const auto stage = [](Stage which) { return [which](harness::Context& t) { survey(t, which); }; };
  return {
      {.id = kOpeningCase,
       .claim = "Every rank answers, and messages between hosts arrive.",
       .source = "MPI, Semantics of Point-to-Point Communication",
       .needs = {.quiet_machine = true},
       .effect = harness::Effect::opens,
       .run = stage(Stage::reach)},
      {.id = "accept.hosts.reduce",
       .claim = "Each host finishes timed local reductions, and an allreduce among its ranks.",
       .source = "MPI, Global Reduction Operations",
       .needs = {.quiet_machine = true},
       .timeout_seconds = kSurveySeconds,
       .run = stage(Stage::hosts)},
      {.id = "accept.links.sweep",
       .claim = "Timed messages of up to 4 MiB between hosts arrive.",
       .source = "MPI, Nonblocking Communication",
       .needs = {.quiet_machine = true},
       .timeout_seconds = kSurveySeconds,
       .run = stage(Stage::links)},
  };
}

}  // namespace commtest::suites::accept
