#include "core/accept/halves.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/accept/schedule.hpp"
#include "core/accept/wording.hpp"
#include "core/report/acceptance.hpp"
#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

using Sides = std::array<std::vector<int>, 2>;
using Loaded = std::vector<Measurement>;

constexpr std::size_t kRandomRounds = 5;
constexpr int kMostGuesses = 3;
// The share of the pairs' weight that two sides may leave unexplained.
constexpr double kMostMisfit = 0.2;

double rate_of(const Measurement& pair) { return pair.figures[kDuplex]; }

// How strongly a pair's rate says that its hosts are on one side; below 0, on two.
struct Tie {
  Pair pair;
  double weight = 0;
};

// A round with no slow pair may just have been too light for the uplink.
std::vector<Tie> ties_in(const std::vector<Loaded>& rounds, double slow_below) {
  const auto is_slow = [&](const Measurement& one) { return rate_of(one) < slow_below; };
  std::vector<Tie> ties;
  for (const Loaded& round : rounds) {
    const double weight = std::ranges::any_of(round, is_slow) ? 1 : 0.2;
    for (const Measurement& one : round)
      ties.push_back({one.probe.pair, is_slow(one) ? -1 : weight});
  }
  return ties;
}

// The signs of the leading eigenvector of the graph of these ties.
std::vector<bool> two_colours(int hosts, const std::vector<Tie>& ties) {
  constexpr int kSteps = 200;
  std::vector<double> leaning(hosts);
  for (int host = 0; host < hosts; ++host) leaning[host] = std::sin(1.0 + host * 1.0 * host);
  for (int step = 0; step < kSteps; ++step) {
    std::vector<double> next = leaning;
    for (const auto& [pair, weight] : ties) {
      next[pair.low] += weight / kRandomRounds * leaning[pair.high];
      next[pair.high] += weight / kRandomRounds * leaning[pair.low];
    }
    leaning = std::move(next);
  }
  std::vector<bool> colours;
  colours.reserve(hosts);
  for (const double value : leaning) colours.push_back((value > 0) != (leaning.front() > 0));
  return colours;
}

// The two groups between which pairs were slow, and within which they were not, if there are such.
std::optional<Sides> sides_in(int hosts, const std::vector<Loaded>& rounds) {
  std::vector<double> rates;
  for (const Loaded& round : rounds)
    std::ranges::transform(round, std::back_inserter(rates), rate_of);
  const double fast = quantile(kRate, rates, 0.85);
  std::optional<Sides> best;
  double least = kMostMisfit;
  for (const double slower : {1.3, 2.0, 4.0, 10.0}) {
    const std::vector<Tie> ties = ties_in(rounds, fast / slower);
    const std::vector<bool> colours = two_colours(hosts, ties);
    double misfit = 0;
    double total = 0;
    for (const auto& [pair, weight] : ties) {
      total += std::abs(weight);
      if ((colours[pair.low] != colours[pair.high]) != (weight < 0)) misfit += std::abs(weight);
    }
    Sides sides;
    for (int host = 0; host < hosts; ++host) sides[colours[host] ? 1 : 0].push_back(host);
    if (misfit >= least * total || sides[0].size() < 2 || sides[1].size() < 2) continue;
    least = misfit / total;
    best = std::move(sides);
  }
  return best;
}

// Neighbours in a list of hosts tend to share a switch.
Sides halves_of_list(const std::vector<HostProfile>& hosts) {
  std::vector<int> order = first_numbers(hosts.size());
  std::ranges::stable_sort(order, {}, [&](int host) { return hosts[host].pod; });
  const auto middle = order.begin() + std::ssize(order) / 2;
  return {{{order.begin(), middle}, {middle, order.end()}}};
}

// Both have the same number of pairs. Each turn has other partners.
Round across(const Sides& sides, std::size_t pairs, std::size_t turn) {
  Round round;
  for (std::size_t i = 0; i < pairs; ++i)
    round.push_back({Pair::of(sides[0][i], sides[1][(i + turn) % sides[1].size()])});
  return round;
}

Round within(const Sides& sides, std::size_t pairs, std::size_t turn) {
  Round round;
  for (std::size_t i = 0; round.size() < pairs; i += 2) {
    for (const std::vector<int>& side : sides) {
      if (i + 1 >= side.size() || round.size() == pairs) continue;
      round.push_back(
          {Pair::of(side[(i + turn) % side.size()], side[(i + turn + 1) % side.size()])});
    }
  }
  return round;
}

// Of the pairs whose hosts are among these, which are in order.
double mean_rate(const Loaded& pairs, const std::vector<int>* among = nullptr) {
  double sum = 0;
  int count = 0;
  for (const Measurement& one : pairs) {
    if (among != nullptr && !std::ranges::binary_search(*among, one.probe.pair.low)) continue;
    sum += rate_of(one);
    ++count;
  }
  return sum / std::max(count, 1);
}

// Noise only slows, so the best turn counts. Two slow hosts are slow between themselves too.
Halves try_sides(Sides sides, double tolerance, const Measure& measure) {
  const std::size_t pairs =
      std::min({sides[0].size(), sides[1].size(), sides[0].size() / 2 + sides[1].size() / 2});
  Halves halves{.sides = sides};
  for (std::vector<int>& side : halves.sides) std::ranges::sort(side);
  std::array<double, 2> of_side{};
  for (std::size_t turn = 0; turn < kRetries; ++turn) {
    halves.across = std::max(halves.across, mean_rate(measure(across(sides, pairs, turn))));
    const Loaded inside = measure(within(sides, pairs, turn));
    halves.within = std::max(halves.within, mean_rate(inside));
    for (const int side : {0, 1})
      of_side[side] = std::max(of_side[side], mean_rate(inside, &halves.sides[side]));
    const double slowdown = std::min({halves.within, of_side[0], of_side[1]}) / halves.across;
    halves.is_thin = halves.across > 0 && slowdown > tolerance;
    if (slowdown < std::sqrt(tolerance)) break;
  }
  return halves;
}

// Links between pods may be slower by design.
double slowdown_between_tiers(const Evidence& evidence) {
  std::vector<double> rates;
  const std::vector<Figures> typical = evidence.typical();
  for (std::size_t group = 0; group < typical.size(); ++group) {
    if (evidence.groups()[group].is_link && typical[group][kRate] > 0)
      rates.push_back(typical[group][kRate]);
  }
  return rates.empty() ? 1 : std::ranges::max(rates) / std::ranges::min(rates);
}

std::vector<std::string> names_on(const std::vector<int>& side,
                                  const std::vector<HostProfile>& hosts) {
  std::vector<std::string> names;
  names.reserve(side.size());
  for (const int host : side) names.push_back(hosts[host].name);
  return names;
}

}  // namespace

std::optional<Halves> load_halves(const Evidence& evidence, const Survey& survey,
                                  const Measure& measure) {
  const int hosts = evidence.host_count();
  if (hosts < kFewestHostsForHalves) return std::nullopt;
  const double tolerance = survey.criteria.uplink_tolerance * slowdown_between_tiers(evidence);
  std::vector<Loaded> rounds;
  const Measure remember = [&](const Round& round) { return rounds.emplace_back(measure(round)); };
  for (const Round& round : random_rounds(hosts, kRandomRounds, survey.seed)) remember(round);
  const Halves listed = try_sides(halves_of_list(evidence.hosts()), tolerance, remember);
  // Trying two sides loads the uplink fully, which shows a host that was put on the wrong one.
  Halves found = listed;
  for (int guess = 0; guess < kMostGuesses; ++guess) {
    std::optional<Sides> sides = sides_in(hosts, rounds);
    if (!sides || *sides == found.sides) break;
    found = try_sides(std::move(*sides), tolerance, remember);
    if (!found.is_thin) break;
  }
  return found.is_thin ? found : listed;
}

void excuse_crossings(const Halves& halves, const Evidence& evidence, Diagnosis& diagnosis) {
  const auto crosses = [&](int index) {
    const Pair pair = evidence.records()[index].pair;
    return std::ranges::binary_search(halves.sides[0], pair.low) !=
           std::ranges::binary_search(halves.sides[0], pair.high);
  };
  std::erase_if(diagnosis.suspects, [&](const Suspect& suspect) {
    return halves.is_thin && may_be_noise(suspect.fault) &&
           std::ranges::all_of(suspect.records, crosses);
  });
}

report::Finding halves_finding(const Halves& halves, const std::vector<HostProfile>& hosts) {
  const std::string rates =
      fmt::format("with all links loaded at once, a pair has {} across, against {} within",
                  amount(kDuplex, halves.across), amount(kDuplex, halves.within));
  if (!halves.is_thin)
    return {report::Severity::info, "halves", {}, rates + " the halves of the cluster"};
  std::vector<std::string> names = names_on(halves.sides[0], hosts);
  const std::vector<std::string> others = names_on(halves.sides[1], hosts);
  const std::string message = fmt::format(
      "the uplink between [{}] and [{}] is thin: {} these groups\nLikely causes: too few cables "
      "between their switches, some that are down or slow, or routes that share one. If the "
      "network is built so, raise tolerances/uplink in --policy.",
      some_names(names), some_names(others), rates);
  const Json sides = {{"sides", Json::array({names, others})}};
  names.insert(names.end(), others.begin(), others.end());
  return {report::Severity::error, report::kThinUplink, names, message, sides};
}

Json halves_summary(const Halves& halves, const std::vector<HostProfile>& hosts) {
  return {
      {"sides", Json::array({names_on(halves.sides[0], hosts), names_on(halves.sides[1], hosts)})},
      {"across_mbytes_per_s", std::round(halves.across)},
      {"within_mbytes_per_s", std::round(halves.within)}};
}

}  // namespace commtest::accept
