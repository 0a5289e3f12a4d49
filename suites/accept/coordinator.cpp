#include "suites/accept/coordinator.hpp"

#include <fmt/format.h>

#include <limits>

#include "core/mpi/library.hpp"
#include "core/support/clock.hpp"
#include "core/support/machine.hpp"
#include "suites/accept/probes.hpp"

namespace commtest::suites::accept {
namespace {

using commtest::accept::Discovery;
using commtest::accept::Pair;

constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr int kRelays = 3;
// Each end of a link may wait a while for the other, and then take its samples.
constexpr double kPatiencesPerRound = 4;

HostProfile this_host() {
  return {.name = machine::host_name(),
          .library = mpi::identify_library().title(),
          .cpu = machine::cpu_model(),
          .kernel = machine::kernel()};
}

std::map<int, std::string> pods_by_rank(const harness::Settings& settings) {
  std::map<int, std::string> pods;
  if (!settings.table) return pods;
  for (const auto& server : settings.table->servers) {
    for (const int rank : server.ranks) pods[rank] = server.pod;
  }
  return pods;
}

// The measurements of one round, which come in a part from each rank.
class Results {
 public:
  void expect(const commtest::accept::Probe& probe, const std::map<int, Json>& orders) {
    for (const auto& order : orders) probe_of_[order.first] = all_.size();
    all_.push_back({probe});
    parts_missing_.push_back(orders.size());
  }

  void add(int rank, const Measurement& part) {
    const auto entry = probe_of_.extract(rank);
    if (entry.empty()) return;
    Measurement& whole = all_[entry.mapped()];
    whole.figures = commtest::accept::worse(whole.figures, part.figures);
    if (whole.silence.empty()) whole.silence = part.silence;
    if (whole.corruption.empty()) whole.corruption = part.corruption;
    if (--parts_missing_[entry.mapped()] == 0) news_.push_back(whole);
  }

  // Adds the ranks that have yet to report to `stuck`.
  void give_up(std::set<int>& stuck) {
    while (!complete()) {
      const int rank = probe_of_.begin()->first;
      stuck.insert(rank);
      add(rank, {.silence = fmt::format("rank {} did not report back", rank)});
    }
  }

  void publish_news(harness::Context& t) {
    if (!news_.empty()) t.publish(measurements_entry(std::exchange(news_, {})));
  }

  bool complete() const { return probe_of_.empty(); }
  const std::vector<Measurement>& all() const { return all_; }

 private:
  std::vector<Measurement> all_;
  std::vector<std::size_t> parts_missing_;
  std::map<int, std::size_t> probe_of_;  // by the ranks that have yet to report
  std::vector<Measurement> news_;
};

}  // namespace

Coordinator::Coordinator(harness::Context& t, Stage stage, double patience)
    : t_(t), stage_(stage), patience_(patience), router_(static_cast<int>(stage)) {}

void Coordinator::serve() {
  auto message = router_.receive(monotonic_seconds() + patience_);
  if (!message) {
    t_.publish(stray_entry(t_.rank(), this_host()));
    message = router_.receive(kNever);
  }
  for (; !message->body.contains("dismissed"); message = router_.receive(kNever)) {
    router_.send(0, message->via, obey(message->body));
  }
  if (message->body.at("failed")) t_.skip("the case failed on rank 0");
}

Json Coordinator::obey(const Json& order) {
  if (order.contains("identify")) return {{"host", this_host()}};
  const int serial = order.at("serial");
  const Measurement part = stage_ == Stage::hosts
                               ? probe_host(t_, order.at("ranks"))
                               : probe_link(t_, {order.at("partner"), serial,
                                                 stage_ == Stage::links, order.at("patience")});
  return {{"serial", serial}, {"part", part}};
}

Discovery Coordinator::discover_hosts() {
  const Json order = {{"identify", true}};
  std::map<int, HostProfile> identities = {{0, this_host()}};
  for (int rank = 1; rank < t_.size(); ++rank) router_.send(rank, rank, order);
  collect_identities(identities);

  Discovery discovery{.hosts = group_into_hosts(identities), .callers = {0}};
  const auto absent = [&] {
    RankSet ranks;
    for (int rank = 0; rank < t_.size(); ++rank) {
      if (!identities.contains(rank)) ranks.add(rank);
    }
    return ranks;
  };
  if (!absent().empty()) {
    std::vector<std::string> relays;
    for (int host = 1; host <= kRelays && host < std::ssize(ranks_); ++host) {
      relays.push_back(discovery.hosts[host].name);
      for (const int rank : absent().list()) router_.send(rank, ranks_[host].front(), order);
    }
    collect_identities(identities);
    discovery.hosts = group_into_hosts(identities);
    for (const std::string& relay : relays) {
      discovery.callers.push_back(std::ranges::find(discovery.hosts, relay, &HostProfile::name) -
                                  discovery.hosts.begin());
    }
  }
  discovery.absent = absent();
  t_.publish(discovery_entry(discovery));
  return discovery;
}

void Coordinator::collect_identities(std::map<int, HostProfile>& identities) {
  while (std::ssize(identities) < t_.size()) {
    const auto message = router_.receive(monotonic_seconds() + patience_);
    if (!message) return;
    identities.emplace(message->from, message->body.at("host"));
    via_.emplace(message->from, message->via);
  }
}

std::vector<HostProfile> Coordinator::group_into_hosts(
    const std::map<int, HostProfile>& identities) {
  auto pods = pods_by_rank(t_.settings());
  std::vector<HostProfile> hosts;
  std::map<std::string, std::size_t> index;
  ranks_.clear();
  for (const auto& [rank, identity] : identities) {
    const auto [entry, is_new] = index.emplace(identity.name, hosts.size());
    if (is_new) {
      hosts.push_back(identity);
      hosts.back().pod = pods[rank];
      ranks_.emplace_back();
    } else {
      ++hosts[entry->second].ranks;
    }
    ranks_[entry->second].push_back(rank);
  }
  return hosts;
}

std::vector<Measurement> Coordinator::detours() const {
  std::vector<Measurement> silences;
  for (int host = 1; host < std::ssize(ranks_); ++host) {
    const int rank = ranks_[host].front();
    if (via_.at(rank) == rank) continue;
    silences.push_back({.probe = {{0, host}},
                        .silence = fmt::format("rank {} answers rank 0 only through rank {}", rank,
                                               via_.at(rank))});
  }
  return silences;
}

Coordinator::Orders Coordinator::orders_for(Pair pair) const {
  const std::vector<int>& low = ranks_[pair.low];
  Orders orders;
  if (!pair.is_link()) {
    for (const int rank : low) orders[rank] = {{"serial", serial_}, {"ranks", low}};
    return orders;
  }
  const auto facing = [&](int partner) {
    return Json{{"serial", serial_}, {"partner", partner}, {"patience", patience_}};
  };
  const int high = ranks_[pair.high].front();
  return {{low.front(), facing(high)}, {high, facing(low.front())}};
}

// Messages that need a relay go first, or the relay would be busy with its own order.
void Coordinator::give(const Orders& orders) {
  for (const bool relayed : {true, false}) {
    for (const auto& [rank, order] : orders) {
      if (rank != 0 && (via_.at(rank) != rank) == relayed) router_.send(rank, via_.at(rank), order);
    }
  }
}

std::vector<Measurement> Coordinator::measure(const Round& round) {
  ++serial_;
  Results results;
  Orders orders;
  Round begun;
  for (const auto& probe : round) {
    Orders more = orders_for(probe.pair);
    // A rank that hangs in one probe would make each of its other links look dead.
    const auto is_stuck = [&](const auto& order) { return stuck_.contains(order.first); };
    if (std::ranges::any_of(more, is_stuck)) continue;
    results.expect(probe, more);
    orders.merge(more);
    begun.push_back(probe);
  }
  if (begun.empty()) return {};
  t_.publish(round_entry(stage_, begun));
  give(orders);
  const double deadline = monotonic_seconds() + kPatiencesPerRound * patience_;
  if (orders.contains(0)) results.add(0, obey(orders[0]).at("part"));

  while (!results.complete()) {
    auto message = router_.receive(0);
    if (!message) {
      results.publish_news(t_);
      message = router_.receive(deadline);
    }
    if (!message) {
      results.give_up(stuck_);
    } else if (message->body.value("serial", 0) == serial_) {
      results.add(message->from, message->body.at("part"));
    } else {
      stuck_.erase(message->from);
    }
  }
  results.publish_news(t_);
  return results.all();
}

void Coordinator::dismiss() {
  Orders orders;
  for (int rank = 1; rank < t_.size(); ++rank) {
    via_.emplace(rank, rank);  // an absent rank may only be late
    orders[rank] = {{"dismissed", true}, {"failed", !t_.outcome().problems.empty()}};
  }
  give(orders);
}

}  // namespace commtest::suites::accept
