#include "suites/kit/sweep.hpp"

#include <algorithm>

#include "suites/kit/stored_trial.hpp"

namespace commtest::kit {

Sweep::Sweep(harness::Context& t, Communicator groups, std::string name, std::uint64_t seed)
    : t_(t),
      groups_(std::move(groups)),
      members_(groups_.members()),
      comm_(operand::constant("comm", groups_.comm)),
      stored_groups_(store_groups(groups_)),
      random_(seed) {
  comm_.shown = std::move(name);
}

void Sweep::combine(const std::vector<int>& sizes, const CombinationVisitor& visit) const {
  (is_thorough() ? for_each_combination : for_each_pairwise)(sizes, visit);
}

std::vector<int> Sweep::sample_of_members() const {
  const int ranks = members_.size();
  const int count = std::min(ranks, harness::TrialGate::kCountedRanks);
  std::vector<int> positions(count);
  for (int i = 1; i < count; ++i) positions[i] = i * (ranks - 1) / (count - 1);
  return positions;
}

std::unique_ptr<LiveStage> Sweep::begin(harness::TrialKey key) {
  if (!comm_.shown.empty()) key.arguments.emplace_back("comm", comm_.shown);
  key.arguments.emplace_back("ranks", members_.size());
  if (!key.stored.empty())
    key.stored.insert(key.stored.end(), stored_groups_.begin(), stored_groups_.end());
  std::optional<harness::Trial> trial = t_.admit(members_, std::move(key));
  return trial ? std::make_unique<LiveStage>(t_, std::move(trial)) : nullptr;
}

}  // namespace commtest::kit
