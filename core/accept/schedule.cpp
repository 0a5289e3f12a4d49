#include "core/accept/schedule.hpp"

#include <bit>
#include <random>
#include <set>

namespace commtest::accept {
namespace {

// A round-robin tournament by the circle method, with its members and its turns in random order.
class Tournament {
 public:
  Tournament(std::vector<int> members, std::mt19937_64& random)
      : members_(std::move(members)), turns_(first_numbers((members_.size() - 1) | 1U)) {
    std::ranges::shuffle(members_, random);
    std::ranges::shuffle(turns_, random);
  }

  std::size_t turns() const { return turns_.size(); }

  void add_turn(std::size_t turn, Round& round) const {
    const std::size_t circle = turns();
    if (turn >= circle) return;
    const std::size_t pivot = turns_[turn];
    if (members_.size() > circle) round.push_back({Pair::of(members_[pivot], members_.back())});
    for (std::size_t step = 1; step <= circle / 2; ++step) {
      round.push_back({Pair::of(members_[(pivot + step) % circle],
                                members_[(pivot + circle - step) % circle])});
    }
  }

 private:
  std::vector<int> members_;
  std::vector<int> turns_;
};

std::vector<Tournament> pod_tournaments(const std::vector<HostProfile>& hosts,
                                        std::mt19937_64& random) {
  std::map<std::string, std::vector<int>> pods;
  for (const int host : first_numbers(hosts.size())) pods[hosts[host].pod].push_back(host);
  std::vector<Tournament> tournaments;
  if (pods.size() == 1) return tournaments;
  for (auto& [name, members] : pods) {
    if (members.size() > 1) tournaments.emplace_back(std::move(members), random);
  }
  return tournaments;
}

}  // namespace

void sweep(const std::vector<HostProfile>& hosts, bool thorough, std::uint64_t seed,
           const std::function<void(const Round&)>& visit) {
  if (hosts.size() < 2) return;
  std::mt19937_64 random(seed);
  const Tournament everyone(first_numbers(hosts.size()), random);
  const bool all_pairs = thorough || hosts.size() <= kAllPairsUpTo;
  const auto pods = all_pairs ? std::vector<Tournament>() : pod_tournaments(hosts, random);
  const std::size_t rounds = all_pairs ? everyone.turns() : std::bit_width(hosts.size() - 1) + 2;
  const std::size_t pod_rounds = pods.empty() ? 0 : rounds / 2;

  for (std::size_t turn = 0; turn < rounds; ++turn) {
    Round round;
    if (turn >= pod_rounds) {
      everyone.add_turn(turn, round);
    } else {
      for (const auto& pod : pods) pod.add_turn(turn, round);
    }
    if (!round.empty()) visit(round);
  }
}

std::vector<Round> random_rounds(std::size_t hosts, std::size_t count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const Tournament everyone(first_numbers(hosts), random);
  std::vector<Round> rounds(std::min(count, everyone.turns()));
  for (std::size_t turn = 0; turn < rounds.size(); ++turn) everyone.add_turn(turn, rounds[turn]);
  return rounds;
}

std::vector<Round> pack(const std::vector<Probe>& probes, std::size_t width) {
  std::vector<Round> rounds;
  std::set<std::pair<std::size_t, int>> busy;  // round and host
  for (const Probe& probe : probes) {
    const auto fits = [&](std::size_t round) {
      return rounds[round].size() < width && !busy.contains({round, probe.pair.low}) &&
             !busy.contains({round, probe.pair.high});
    };
    std::size_t round = 0;
    while (round < rounds.size() && !fits(round)) ++round;
    if (round == rounds.size()) rounds.emplace_back();
    rounds[round].push_back(probe);
    busy.insert({{round, probe.pair.low}, {round, probe.pair.high}});
  }
  return rounds;
}

}  // namespace commtest::accept
