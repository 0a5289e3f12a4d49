#include "core/accept/survey.hpp"

#include <cmath>
#include <limits>
#include <set>
#include <tuple>

#include "core/accept/diagnosis.hpp"
#include "core/accept/schedule.hpp"

namespace commtest::accept {
namespace {

// Up to this many links or hosts, each is measured alone too: few peers make a poor reference
// unless they are free of each other's traffic.
constexpr std::size_t kFew = 15;
// Above this many hosts, suspects share all retries but the last.
constexpr int kManyHosts = 64;
// More probes than this that should each run alone share this many rounds.
constexpr std::size_t kMaxLoneRounds = 32;
// A host that is cleared hands its suspicion to its links, which need retries of their own.
constexpr int kMaxPasses = 3 * kRetries;

// Chooses the probes of one pass over the suspects.
class Pass {
 public:
  Pass(const Evidence& evidence, const Criteria& criteria)
      : evidence_(evidence), diagnosis_(diagnose(evidence, criteria)) {
    for (const Suspect& suspect : diagnosis_.suspects) {
      suspected_.insert({suspect.subject.low, suspect.subject.high});
    }
    for (const Suspect& suspect : diagnosis_.suspects) {
      if (!suspect.confirmed) add_retry(suspect);
    }
    for (int group = 0; group < std::ssize(evidence.groups()); ++group) {
      const auto regressed = [&](int f) { return diagnosis_.references[group].has_regressed(f); };
      if (std::ranges::any_of(kFigures, regressed) &&
          evidence.groups()[group].controls.size() < kRetries) {
        lone_.groups.insert(group);
      }
    }
    for (Batch* batch : {&shared_, &lone_}) {
      for (const int group : batch->groups) add_control(group, *batch);
    }
  }

  std::vector<Round> rounds() const {
    std::vector<Round> rounds = pack(shared_.probes, std::numeric_limits<std::size_t>::max());
    const std::size_t width = (lone_.probes.size() + kMaxLoneRounds - 1) / kMaxLoneRounds;
    std::ranges::move(pack(lone_.probes, width), std::back_inserter(rounds));
    return rounds;
  }

 private:
  struct Batch {
    std::vector<Probe> probes;
    std::set<int> groups;  // that need a control
  };

  const Record& record(int index) const { return evidence_.records()[index]; }

  // A host is tried against the partners that nothing speaks against, a new one each time.
  void add_retry(const Suspect& suspect) {
    const auto objection = [&](int index) {
      const int partner = record(index).pair.other_than(suspect.subject.low);
      return std::tuple(suspected_.contains(partner), record(index).retries);
    };
    const Record& chosen = record(*std::ranges::min_element(suspect.records, {}, objection));
    const bool alone = may_be_noise(suspect.fault) &&
                       (evidence_.host_count() <= kManyHosts || suspect.retries == kRetries - 1);
    Batch& batch = alone ? lone_ : shared_;
    batch.probes.push_back({chosen.pair, Purpose::retry});
    if (suspect.fault == Fault::slow) batch.groups.insert(chosen.group);
  }

  // The control is the healthy member that was nearest to typical.
  void add_control(int group, Batch& batch) const {
    const Figures& typical = diagnosis_.references[group].typical;
    const auto objection = [&](int index) {
      double distance = 0;
      for (const int figure : kFigures) {
        const double ratio = slowdown(figure, record(index).screened[figure], typical[figure]);
        if (ratio > 0) distance += std::abs(std::log(ratio));
      }
      return std::tuple(diagnosis_.fault_of(index), distance);
    };
    const int best = *std::ranges::min_element(evidence_.groups()[group].records, {}, objection);
    if (diagnosis_.fault_of(best) == Fault::none) {
      batch.probes.push_back({record(best).pair, Purpose::control});
    }
  }

  const Evidence& evidence_;
  Diagnosis diagnosis_;
  std::set<int> suspected_;  // hosts, and the ends of links
  Batch shared_;
  Batch lone_;
};

}  // namespace

void conduct(const Survey& survey, Evidence& evidence, const Measure& measure) {
  const std::vector<HostProfile>& hosts = evidence.hosts();
  const auto run = [&](const Round& round) {
    for (const Measurement& measurement : measure(round)) evidence.add(measurement);
  };
  const bool few =
      survey.stage != Stage::traffic &&
      (survey.stage == Stage::hosts ? hosts.size() : hosts.size() * (hosts.size() - 1) / 2) <= kFew;
  Round seen;
  const auto screen = [&](const Round& round) {
    if (few) seen.insert(seen.end(), round.begin(), round.end());
    // Alone, a pair that makes the library abort is known by name.
    if (!few || survey.stage != Stage::reach) run(round);
  };

  if (survey.stage == Stage::hosts || survey.stage == Stage::traffic) {
    Round everyone;
    for (int host = 0; host < evidence.host_count(); ++host) everyone.push_back({{host, host}});
    screen(everyone);
  }
  if (survey.stage != Stage::hosts) sweep(hosts, survey.thorough, survey.seed, screen);
  for (const Probe& probe : seen) run({probe});

  for (int pass = 0; pass < kMaxPasses; ++pass) {
    const std::vector<Round> rounds = Pass(evidence, survey.criteria).rounds();
    if (rounds.empty()) return;
    for (const Round& round : rounds) run(round);
  }
}

}  // namespace commtest::accept
