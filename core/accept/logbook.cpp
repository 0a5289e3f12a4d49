#include "core/accept/logbook.hpp"

#include <nlohmann/json.hpp>

#include <set>
#include <tuple>

namespace commtest::accept {
namespace {

// Each type travels as an array of its fields, which are listed once for both directions.
auto fields(auto& host, const Host* /*type*/) {
  return std::tie(host.name, host.pod, host.ranks, host.library, host.cpu, host.kernel);
}

auto fields(auto& m, const Measurement* /*type*/) {
  return std::tie(m.probe.pair.low, m.probe.pair.high, m.probe.purpose, m.figures, m.silence,
                  m.corruption);
}

auto fields(auto& c, const Criteria* /*type*/) {
  return std::tie(c.links.tolerance, c.links.limit, c.links.baseline, c.hosts.tolerance,
                  c.hosts.limit, c.hosts.baseline);
}

void encode(Json& json, const auto& value) {
  json = Json::array();
  std::apply([&](const auto&... field) { (json.push_back(Json(field)), ...); },
             fields(value, &value));
}

void decode(const Json& json, auto& value) {
  std::size_t index = 0;
  std::apply([&](auto&... field) { (json.at(index++).get_to(field), ...); }, fields(value, &value));
}

}  // namespace

Json roll_entry(const Roll& roll) {
  return {{"roll", roll.hosts}, {"absent", roll.absent.list()}, {"callers", roll.callers}};
}

Json stray_entry(int rank, const Host& host) { return {{"stray", rank}, {"host", host}}; }

Json round_entry(Stage stage, const Round& round) {
  Json pairs = Json::array();
  for (const Probe& probe : round) pairs.push_back({probe.pair.low, probe.pair.high});
  return {{"stage", stage}, {"round", std::move(pairs)}};
}

Json measurements_entry(const std::vector<Measurement>& measurements) {
  return {{"measurements", measurements}};
}

void Logbook::add(const Json& entry) {
  if (entry.contains("stray")) {
    strays_[entry["stray"]] = entry.at("host");
  } else if (entry.contains("roll")) {
    open({entry["roll"], RankSet::of(entry.at("absent")), entry.at("callers")});
  } else if (entry.contains("round")) {
    if (entry.at("stage").get<Stage>() == Stage::links) ++link_rounds_;
    for (const Json& pair : entry["round"]) running_.push_back({pair.at(0), pair.at(1)});
  } else if (evidence_) {
    std::set<Pair> ended;
    for (const auto& measurement : entry.at("measurements").get<std::vector<Measurement>>()) {
      evidence_->add(measurement);
      ended.insert(measurement.probe.pair);
    }
    std::erase_if(running_, [&](Pair pair) { return ended.contains(pair); });
  }
}

void Logbook::open(Roll roll) {
  // Each case calls the roll. What earlier ones measured holds only for the same hosts.
  if (evidence_ && roll.absent.empty() &&
      std::ranges::equal(evidence_->hosts(), roll.hosts, {}, &Host::name, &Host::name)) {
    return;
  }
  running_.clear();
  const auto answering = std::ssize(roll.hosts);
  std::map<int, RankSet> absent;  // by host
  for (const int rank : roll.absent.list()) {
    const auto stray = strays_.find(rank);
    if (stray == strays_.end()) {
      lost_ranks_.add(rank);
      continue;
    }
    auto host = std::ranges::find(roll.hosts, stray->second.name, &Host::name);
    if (host == roll.hosts.end()) {
      host = roll.hosts.insert(host, stray->second);
    } else {
      ++host->ranks;
    }
    absent[static_cast<int>(host - roll.hosts.begin())].add(rank);
  }
  evidence_.emplace(std::move(roll.hosts));
  for (const auto& [host, ranks] : absent) {
    // Where other ranks of the host did answer, no link is in question.
    for (const int caller : host < answering ? std::vector{host} : roll.callers) {
      evidence_->add({{Pair::of(caller, host)}, {}, "no answer from " + ranks.phrase()});
    }
  }
}

void to_json(Json& json, const Host& host) { encode(json, host); }
void from_json(const Json& json, Host& host) { decode(json, host); }
void to_json(Json& json, const Measurement& measurement) { encode(json, measurement); }
void from_json(const Json& json, Measurement& measurement) { decode(json, measurement); }
void to_json(Json& json, const Criteria& criteria) { encode(json, criteria); }
void from_json(const Json& json, Criteria& criteria) { decode(json, criteria); }

}  // namespace commtest::accept
