#include "core/harness/trial_gate.hpp"

#include <algorithm>

namespace commtest::harness {

TrialGate::TrialGate(std::string case_id, int rank, const TrialPlan& plan, const Progress& progress)
    : case_id_(std::move(case_id)), rank_(rank), plan_(plan), progress_(progress) {}

std::optional<TrialPlace> TrialGate::admit(const RankSet& members, const TrialKey& key,
                                           Outcome& outcome) {
  if (members != last_members_) last_group_ = (last_members_ = members).text();
  Group& group = groups_[last_group_];
  TrialPlace place = {.group = last_group_, .index = ++group.trials, .ranks = members.size()};
  const std::string& function = key.function;
  const bool is_forcing = !plan_.forced_calls.empty();
  if (is_forcing && !plan_.forced_calls.contains(function)) return std::nullopt;
  const Candidate* const claim = claim_on(key);
  if (claim != nullptr && claim->holder == nullptr) return std::nullopt;

  const int weight = rank_ == members.at(0) && rank_ < kCountedRanks ? 1 : 0;
  if (claim != nullptr && plan_.witness_of.empty()) {
    outcome.held[*claim->holder][function] += weight;
    return std::nullopt;
  }
  if (!plan_.witness_of.empty() && (claim == nullptr || *claim->holder != plan_.witness_of))
    return std::nullopt;
  if (!plan_.witness_function.empty() && function != plan_.witness_function) return std::nullopt;
  if (is_forcing) outcome.notes[std::string(kForcedNote) + function];

  place.nth = ++group.by_function[function];
  if (is_behind(place)) {
    outcome.trials.run += weight;
    return std::nullopt;
  }
  auto cause = progress_.given_up.find(function);
  if (cause == progress_.given_up.end()) cause = progress_.given_up.find(Progress::kEveryFunction);
  if (cause != progress_.given_up.end()) {
    outcome.leave(weight, cause->second);
    return std::nullopt;
  }
  outcome.trials.run += weight;
  if (group.open++ == 0) group.first_open = place.index;
  place.first_open = group.first_open;
  return place;
}

const TrialGate::Candidate* TrialGate::claim_on(const TrialKey& key) {
  const auto [entry, is_new] = candidates_.try_emplace(key.function);
  std::vector<Candidate>& candidates = entry->second;
  if (is_new) {
    const auto consider = [&](const std::string* holder, const TrialPattern& pattern) {
      if (pattern.concerns(case_id_) && pattern.concerns_function(key.function))
        candidates.push_back({holder, &pattern});
    };
    for (const TrialPattern& pattern : plan_.left_out) consider(nullptr, pattern);
    // In the job of another defect's witnesses, damaged memory would end a trial that no record
    // allows to end so.
    for (const bool damages : {true, false}) {
      for (const Expectation& expectation : plan_.expected) {
        for (const TrialPattern& pattern : expectation.trials) {
          if (pattern.is_held() && allows(pattern.outcomes, ProblemKind::stray_write) == damages)
            consider(&expectation.id, pattern);
        }
      }
    }
  }
  if (candidates.empty()) return nullptr;
  const Arguments arguments = as_texts(key.arguments);
  const auto claim = std::ranges::find_if(
      candidates, [&](const Candidate& one) { return one.pattern->fits(arguments); });
  return claim == candidates.end() ? nullptr : &*claim;
}

// Trials that were in flight beside a lost one had not been checked, so they run again.
bool TrialGate::is_behind(const TrialPlace& place) const {
  return std::ranges::any_of(progress_.lost, [&](const TrialPlace& lost) {
    return lost.group == place.group &&
           (place.index < lost.first_open || place.index == lost.index);
  });
}

std::string TrialGate::known_as(const Problem& problem) const {
  const auto found = std::ranges::find_if(
      plan_.expected, [&](const Expectation& one) { return one.covers(case_id_, problem); });
  return found == plan_.expected.end() ? "" : found->id;
}

}  // namespace commtest::harness
