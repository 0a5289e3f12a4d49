#include "suites/accept/suite.hpp"

#include <fmt/format.h>

#include "core/accept/burn_in.hpp"
#include "core/accept/diagnosis.hpp"
#include "core/accept/wording.hpp"
#include "core/harness/suite_options.hpp"
#include "core/support/clock.hpp"
#include "suites/accept/coordinator.hpp"
#include "suites/accept/options.hpp"

namespace commtest::suites::accept {
namespace {

using commtest::accept::Evidence;
using commtest::accept::Fault;

constexpr double kPatienceSeconds = 5;
constexpr double kLongestPatience = 30;
// A dead link is waited for a few times over, and all of that must fit in the case's deadline.
constexpr double kPatiencesPerTimeout = 8;

constexpr double kSecondsOfTraffic = 1;  // between two signs of life in a burn-in
constexpr double kSpeedChecks = 20;      // in a long burn-in
constexpr double kLeastSecondsBetweenSpeedChecks = 4;
constexpr double kMilestones = 10;

double patience_for(const Options& options) {
  if (!options.timeout_seconds) return kPatienceSeconds;
  return std::min(kLongestPatience, *options.timeout_seconds / kPatiencesPerTimeout);
}

// Rank 0's part in a case. It ends the job once a message has not arrived, since whatever came next
// would hang.
class Surveyor {
 public:
  Surveyor(harness::Context& t, Coordinator& coordinator, const Options& options)
      : t_(t),
        coordinator_(coordinator),
        options_(options),
        discovery_(coordinator.discover_hosts()) {}

  // The driver judges data and speed.
  Evidence survey(Stage stage) {
    Evidence evidence(discovery_.hosts);
    const std::vector<Measurement> detours = coordinator_.detours();
    for (const Measurement& detour : detours) evidence.add(detour);
    t_.publish(measurements_entry(detours));
    conduct({stage, options_.criteria, t_.settings().thorough, t_.settings().seed}, evidence,
            [&](const Round& round) { return coordinator_.measure(stage, round); });
    require_answers();
    for (const auto& record : evidence.records()) {
      if (record.silences == 0) continue;
      t_.give_up(fmt::format("{} does not answer: {}", title_of(evidence.hosts(), record.pair),
                             record.silence),
                 {});
    }
    t_.passed(1 + std::ssize(evidence.records()));
    return evidence;
  }

  void check_traffic() {
    require_answers();
    if (const auto sightings = coordinator_.carry_traffic(0); !sightings.empty()) locate(sightings);
    require_answers();
  }

  // It ends with the first wrong result.
  void burn_in() {
    const double start = monotonic_seconds() - options_.burnt;
    const auto burnt = [&] { return monotonic_seconds() - start; };
    const double interval =
        std::max(options_.duration / kSpeedChecks, kLeastSecondsBetweenSpeedChecks);
    double next_check = burnt() + interval;
    for (bool is_sound = true; is_sound && burnt() < options_.duration;) {
      require_answers();
      tell_progress(burnt());
      const auto sightings = coordinator_.carry_traffic(kSecondsOfTraffic);
      tell_progress(burnt());
      if (!sightings.empty()) {
        t_.publish(discovery_entry(discovery_));
        return locate(sightings);
      }
      if (burnt() < std::min(next_check, options_.duration)) continue;
      Fault fault = check_speed();
      if (fault == Fault::slow) fault = check_speed();
      is_sound = fault != Fault::corrupt;
      next_check = burnt() + interval;
    }
    tell_progress(burnt());
    require_answers();
  }

 private:
  void require_answers() {
    const RankSet& silent = discovery_.absent.empty() ? coordinator_.stuck() : discovery_.absent;
    if (!silent.empty()) t_.give_up("no answer from " + silent.phrase(), silent);
  }

  void locate(const std::map<int, std::string>& sightings) {
    t_.publish(commtest::accept::sightings_entry(sightings));
    survey(Stage::traffic);
  }

  // A new look at hosts and links, which returns the gravest fault.
  Fault check_speed() {
    t_.publish(discovery_entry(discovery_));
    Fault gravest = Fault::none;
    for (const Stage stage : {Stage::hosts, Stage::links}) {
      const auto diagnosis = diagnose(survey(stage), options_.criteria);
      for (const Fault fault : diagnosis.faults) gravest = std::max(gravest, fault);
    }
    return gravest;
  }

  void tell_progress(double seconds) {
    const auto milestone =
        static_cast<int>(std::min(1.0, seconds / options_.duration) * kMilestones);
    t_.publish(commtest::accept::progress_entry(seconds, options_.duration,
                                                std::exchange(milestone_, milestone) != milestone));
  }

  harness::Context& t_;
  Coordinator& coordinator_;
  const Options& options_;
  commtest::accept::Discovery discovery_;
  int milestone_ = -1;
};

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
  add("accept.links.sweep", "Timed messages of up to 4 MiB between hosts arrive.",
      "MPI, Nonblocking Communication", [](Surveyor& surveyor) { surveyor.survey(Stage::links); });
  add(kTrafficCase,
      "Small and large messages, broadcasts, allreduces, allgathers and alltoalls give right "
      "results.",
      "MPI, Collective Communication", &Surveyor::check_traffic);
  add(kBurnInCase, "They go on doing so for as long as --duration says.",
      "MPI, Collective Communication", &Surveyor::burn_in);
  return all;
}

}  // namespace commtest::suites::accept
