#include "suites/accept/coordinator.hpp"

#include <fmt/format.h>

#include <limits>
#include <set>

#include "core/mpi/library.hpp"
#include "core/support/clock.hpp"
#include "core/support/machine.hpp"
#include "suites/accept/probes.hpp"
#include "suites/accept/questions.hpp"

namespace commtest::suites::accept {
namespace {

using commtest::accept::Discovery;
using commtest::accept::Pair;

constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr int kRelays = 3;
// Each end of a link may wait a while for the other, and then take its samples.
constexpr double kPatiencesPerRound = 5;
constexpr double kPatiencesForTraffic = 10;
// Pairs that load the links together must overlap, though rank 0 gives them their orders in turn.
constexpr double kLoadSeconds = 0.2;
constexpr double kLoadSecondsPerRank = 0.0002;

// Of the current round. It goes on from case to case, since they may share a job.
int serial = 0;

HostProfile this_host() {
  const char* launcher_name = std::getenv("PMIX_HOSTNAME");
  if (launcher_name == nullptr) launcher_name = std::getenv("PMI_HOSTNAME");
  return {.name = machine::host_name(),
          .library = mpi::identify_library().title(),
          .cpu = machine::cpu_model(),
          .kernel = machine::kernel(),
          .cores = machine::cores(),
          .memory_mib = machine::memory_mib(),
          .interfaces = machine::interfaces(),
          .launcher_name = launcher_name == nullptr ? "" : launcher_name};
}

std::map<int, std::string> pods_by_rank(const harness::Settings& settings) {
  std::map<int, std::string> pods;
  if (!settings.table) return pods;
  for (const auto& server : settings.table->servers) {
    for (const int rank : server.ranks) pods[rank] = server.pod;
  }
  return pods;
}

}  // namespace

// The measurements of one round, which come in a part from each rank.
class Results {
 public:
  explicit Results(bool are_published) : are_published_(are_published) {}

  void expect(const commtest::accept::Probe& probe, const std::map<int, Json>& orders) {
    for (const auto& order : orders) probe_of_[order.first] = all_.size();
    all_.push_back({probe});
    parts_missing_.push_back(orders.size());
  }

  void add(int rank, const Measurement& part) {
    const auto entry = probe_of_.extract(rank);
    if (entry.empty()) return;
    Measurement& whole = all_[entry.mapped()];
    const double rate = part.figures[commtest::accept::kRate];
    if (rate > 0 && (whole.where.empty() || rate < whole.figures[commtest::accept::kRate]))
      whole.where = part.where;
    whole.figures = commtest::accept::worse(whole.figures, part.figures);
    whole.segments = whole.segments + part.segments;
    if (whole.silence.empty()) whole.silence = part.silence;
    if (whole.corruption.empty()) whole.corruption = part.corruption;
    if (--parts_missing_[entry.mapped()] == 0) news_.push_back(whole);
  }

  // On the ranks that have yet to report.
  void give_up() {
    while (!complete()) {
      const int rank = probe_of_.begin()->first;
      add(rank, {.silence = fmt::format("rank {} did not report back", rank)});
    }
  }

  void publish_news(harness::Context& t) {
    if (are_published_ && !news_.empty()) t.publish(measurements_entry(std::exchange(news_, {})));
  }

  bool complete() const { return probe_of_.empty(); }
  const std::vector<Measurement>& all() const { return all_; }

 private:
  bool are_published_;
  std::vector<Measurement> all_;
  std::vector<std::size_t> parts_missing_;
  std::map<int, std::size_t> probe_of_;  // by the ranks that have yet to report
  std::vector<Measurement> news_;
};

Coordinator::Coordinator(harness::Context& t, int channel, double patience)
    : t_(t), patience_(patience), router_(channel) {}

void Coordinator::serve() {
  auto message = router_.receive(monotonic_seconds() + patience_);
  if (!message) {
    t_.publish(stray_entry(t_.rank(), this_host()));
    message = router_.receive(kNever);
  }
  for (; !message->body.contains("dismissed"); message = router_.receive(kNever)) {
    t_.renew_deadline();
    if (!message->body.contains("wait")) router_.send(0, message->via, obey(message->body));
  }
}

Json Coordinator::obey(const Json& order) {
  if (order.contains("identify")) return {{"host", this_host()}};
  if (order.contains("question")) {
    const auto tick = [&] { t_.rank() == 0 ? keep_alive() : t_.renew_deadline(); };
    return {{"serial", order.at("serial")}, {"part", answer(order["question"], tick)}};
  }
  const Stage stage = order.at("stage");
  Measurement part;
  if (stage == Stage::hosts) {
    part = probe_host(t_, order.at("ranks"));
  } else if (stage == Stage::traffic) {
    part =
        probe_traffic(t_, order.at("ranks").get<RankSet>(), order.at("shift"), order.at("seconds"));
  } else {
    part =
        probe_link(t_, {order.at("low"), order.at("high"), order.at("serial"),
                        stage != Stage::reach, order.at("patience"), order.value("seconds", 0.0)});
  }
  return {{"serial", order.at("serial")}, {"part", part}};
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
  fewest_ranks_ = std::ssize(std::ranges::min(ranks_, {}, &std::vector<int>::size));
  t_.publish(discovery_entry(discovery));
  return discovery;
}

void Coordinator::collect_identities(std::map<int, HostProfile>& identities) {
  while (std::ssize(identities) < t_.size()) {
    const auto message = router_.receive(monotonic_seconds() + patience_);
    if (!message) return;
    t_.renew_deadline();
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

Json Coordinator::traffic_order(const std::vector<int>& hosts, double seconds) const {
  RankSet ranks;
  for (const int host : hosts) ranks.add(RankSet::of(ranks_[host]));
  // Where ranks are dealt round the hosts, a host's second rank is a whole round after its first.
  const std::vector<int>& first = ranks_[hosts.front()];
  const bool are_adjacent = first.back() - first.front() < std::ssize(first);
  return {{"stage", Stage::traffic},
          {"serial", serial},
          {"ranks", ranks},
          {"shift", hosts.size() == 1 ? 0
                    : are_adjacent    ? first.size()
                                      : 1},
          {"seconds", seconds}};
}

// Every link has as many ranks at each end, so that their figures compare.
Coordinator::Orders Coordinator::orders_for(Stage stage, Pair pair) const {
  std::vector<int> low = ranks_[pair.low];
  std::vector<int> high = pair.is_link() ? ranks_[pair.high] : std::vector<int>();
  Json order = {{"stage", stage}, {"serial", serial}};
  if (stage == Stage::traffic) {
    order =
        traffic_order(pair.is_link() ? std::vector{pair.low, pair.high} : std::vector{pair.low}, 0);
  } else if (pair.is_link()) {
    low.resize(fewest_ranks_);
    high.resize(fewest_ranks_);
    order.update({{"low", low}, {"high", high}, {"patience", patience_}});
    if (stage == Stage::load) order["seconds"] = kLoadSeconds + kLoadSecondsPerRank * t_.size();
  } else {
    order["ranks"] = low;
  }
  Orders orders;
  for (const auto* ranks : {&low, &high}) {
    for (const int rank : *ranks) orders[rank] = order;
  }
  return orders;
}

// Messages that need a relay go first, or the relay would be busy with its own order.
void Coordinator::give(const Orders& orders) {
  for (const bool relayed : {true, false}) {
    for (const auto& [rank, order] : orders) {
      if (rank != 0 && (via_.at(rank) != rank) == relayed) router_.send(rank, via_.at(rank), order);
    }
  }
}

void Coordinator::tell_everyone(const Json& order) {
  Orders orders;
  for (const auto& way : via_) orders[way.first] = order;
  give(orders);
}

void Coordinator::keep_alive() {
  t_.renew_deadline();
  if (monotonic_seconds() < last_sign_of_life_ + patience_) return;
  last_sign_of_life_ = monotonic_seconds();
  tell_everyone({{"wait", true}});
}

void Coordinator::carry_out(const Orders& orders, double seconds,
                            const std::function<void(int, const Json&)>& take,
                            const std::function<void()>& when_idle) {
  keep_alive();
  give(orders);
  std::set<int> awaited;
  for (const auto& order : orders) awaited.insert(order.first);
  if (awaited.erase(0) > 0) take(0, obey(orders.at(0)).at("part"));
  const double deadline = monotonic_seconds() + seconds;
  while (!awaited.empty()) {
    auto message = router_.receive(0);
    if (!message) {
      when_idle();
      keep_alive();
      message = router_.receive(std::min(deadline, monotonic_seconds() + patience_));
    }
    if (!message) {
      if (monotonic_seconds() > deadline) break;
    } else if (message->body.value("serial", 0) != serial) {
      stuck_ = stuck_.without({message->from});
    } else if (awaited.erase(message->from) > 0) {
      take(message->from, message->body.at("part"));
    }
  }
  for (const int rank : awaited) stuck_.add(rank);
}

void Coordinator::take_probes(const Orders& orders, double patiences, Results& results) {
  carry_out(
      orders, patiences * patience_, [&](int rank, const Json& part) { results.add(rank, part); },
      [&] { results.publish_news(t_); });
  results.give_up();
  results.publish_news(t_);
}

std::vector<Json> Coordinator::ask(const std::vector<int>& hosts, const Json& question,
                                   double seconds) {
  ++serial;
  Orders orders;
  for (const int host : hosts)
    orders[ranks_[host].front()] = {{"serial", serial}, {"question", question}};
  std::map<int, Json> by_rank;
  carry_out(
      orders, seconds + kPatiencesPerRound * patience_,
      [&](int rank, const Json& part) { by_rank[rank] = part; }, [] {});
  std::vector<Json> answers;
  answers.reserve(hosts.size());
  for (const int host : hosts) answers.push_back(std::move(by_rank[ranks_[host].front()]));
  return answers;
}

std::vector<Measurement> Coordinator::measure(Stage stage, const Round& round) {
  ++serial;
  // Rates under load say nothing of a link by itself.
  Results results(stage != Stage::load);
  Orders orders;
  Round begun;
  for (const auto& probe : round) {
    Orders more = orders_for(stage, probe.pair);
    // A rank that hangs in one probe would make each of its other links look dead.
    const auto is_stuck = [&](const auto& order) { return stuck_.contains(order.first); };
    if (std::ranges::any_of(more, is_stuck)) continue;
    results.expect(probe, more);
    orders.merge(more);
    begun.push_back(probe);
  }
  if (begun.empty()) return {};
  if (stage != Stage::load) t_.publish(round_entry(stage, begun));
  take_probes(orders, stage == Stage::traffic ? kPatiencesForTraffic : kPatiencesPerRound, results);
  return results.all();
}

std::map<int, std::string> Coordinator::carry_traffic(double seconds) {
  ++serial;
  const std::vector<int> hosts = commtest::accept::first_numbers(ranks_.size());
  const Json order = traffic_order(hosts, seconds);
  Results results(false);
  Orders orders;
  for (const int host : hosts) {
    Orders own;
    for (const int rank : ranks_[host]) own[rank] = order;
    results.expect({{host, host}}, own);
    orders.merge(own);
  }
  take_probes(orders, kPatiencesPerRound, results);
  std::map<int, std::string> sightings;
  for (const Measurement& part : results.all()) {
    if (!part.corruption.empty()) sightings[part.probe.pair.low] = part.corruption;
  }
  return sightings;
}

void Coordinator::dismiss() { tell_everyone({{"dismissed", true}}); }

}  // namespace commtest::suites::accept
