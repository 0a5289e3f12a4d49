#include "core/accept/measurement_log.hpp"

#include <nlohmann/json.hpp>

#include <set>
#include <tuple>

namespace commtest::accept {
namespace {

// Each type travels as an array of its fields, which are listed once for both directions.
auto fields(auto& host, const HostProfile* /*type*/) {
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

Json discovery_entry(const Discovery& discovery) {
  return {{"discovery", discovery.hosts},
          {"absent", discovery.absent.list()},
          {"callers", discovery.callers}};
}

Json stray_entry(int rank, const HostProfile& host) { return {{"stray", rank}, {"host", host}}; }

Json round_entry(Stage stage, const Round& round) {
  Json pairs = Json::array();
  for (const Probe& probe : round) pairs.push_back({probe.pair.low, probe.pair.high});
  return {{"stage", stage}, {"round", std::move(pairs)}};
}

Json measurements_entry(const std::vector<Measurement>& measurements) {
  return {{"measurements", measurements}};
}

void MeasurementLog::add(const Json& entry) {
  if (entry.contains("stray")) {
    strays_[entry["stray"]] = entry.at("host");
  } else if (entry.contains("discovery")) {
    open({entry["discovery"], RankSet::of(entry.at("absent")), entry.at("callers")});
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

void MeasurementLog::open(Discovery discovery) {
  // Each case discovers the hosts. What earlier ones measured holds only for the same hosts.
  if (evidence_ && discovery.absent.empty() &&
      std::ranges::equal(evidence_->hosts(), discovery.hosts, {}, &HostProfile::name,
                         &HostProfile::name)) {
    return;
  }
  running_.clear();
  const auto answering = std::ssize(discovery.hosts);
  std::map<int, RankSet> absent;  // by host
  for (const int rank : discovery.absent.list()) {
    const auto stray = strays_.find(rank);
    if (stray == strays_.end()) {
      lost_ranks_.add(rank);
      continue;
    }
    auto host = std::ranges::find(discovery.hosts, stray->second.name, &HostProfile::name);
    if (host == discovery.hosts.end()) {
      host = discovery.hosts.insert(host, stray->second);
    } else {
      ++host->ranks;
    }
    absent[static_cast<int>(host - discovery.hosts.begin())].add(rank);
  }
  evidence_.emplace(std::move(discovery.hosts));
  for (const auto& [host, ranks] : absent) {
    // Where other ranks of the host did answer, no link is in question.
    for (const int caller : host < answering ? std::vector{host} : discovery.callers) {
      evidence_->add({{Pair::of(caller, host)}, {}, "no answer from " + ranks.phrase()});
    }
  }
}

void to_json(Json& json, const HostProfile& host) { encode(json, host); }
void from_json(const Json& json, HostProfile& host) { decode(json, host); }
void to_json(Json& json, const Measurement& measurement) { encode(json, measurement); }
void from_json(const Json& json, Measurement& measurement) { decode(json, measurement); }
void to_json(Json& json, const Criteria& criteria) { encode(json, criteria); }
void from_json(const Json& json, Criteria& criteria) { decode(json, criteria); }

}  // namespace commtest::accept
