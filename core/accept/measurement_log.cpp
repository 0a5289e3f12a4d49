#include "core/accept/measurement_log.hpp"

#include <set>

#include "core/support/json_struct.hpp"

namespace commtest::machine {

COMMTEST_JSON_STRUCT(Interface, mtu, mbits_per_s)

}  // namespace commtest::machine

namespace commtest::accept {

COMMTEST_JSON_STRUCT(HostProfile, name, pod, ranks, library, cpu, kernel, cores, memory_mib,
                     interfaces, launcher_name)
COMMTEST_JSON_STRUCT(Pair, low, high)
COMMTEST_JSON_STRUCT(Probe, pair, purpose)
COMMTEST_JSON_STRUCT(Measurement, probe, figures, silence, corruption, where, segments)
COMMTEST_JSON_STRUCT(Standard, tolerance, limit, baseline)
COMMTEST_JSON_STRUCT(Criteria, links, hosts, uplink_tolerance)
COMMTEST_JSON_STRUCT(Halves, sides, across, within, is_thin)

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

Json sightings_entry(const std::map<int, std::string>& sightings) {
  return {{"sightings", sightings}};
}

Json readings_entry(PortLog::Moment moment, const Readings& readings) {
  // An object of so many keys would be slow to read.
  Json list = Json::array();
  for (const auto& [host, counters] : readings) list.push_back(Json::array({host, counters}));
  return {{"readings", std::move(list)}, {"moment", moment}};
}

Json plain_rates_entry(const std::map<std::string, double>& rates) {
  return {{"plain_rates", rates}};
}

Json halves_entry(const Halves& halves) { return {{"halves", halves}}; }

Json check_entry(const std::vector<CheckResult>& by_host) { return {{"check", by_host}}; }

bool is_discovery(const Json& entry) { return entry.contains("discovery"); }

bool is_reading(const Json& entry) { return entry.contains("readings"); }

void MeasurementLog::add(const Json& entry) {
  if (entry.contains("stray")) {
    strays_[entry["stray"]] = entry.at("host");
  } else if (is_discovery(entry)) {
    open({entry["discovery"], RankSet::of(entry.at("absent")), entry.at("callers")});
  } else if (is_reading(entry)) {
    add_readings(entry);
  } else if (entry.contains("plain_rates")) {
    ports_.add_plain_rates(entry["plain_rates"]);
  } else if (entry.contains("halves")) {
    halves_ = entry["halves"].get<Halves>();
  } else if (entry.contains("check")) {
    checks_.push_back(entry["check"]);
  } else if (entry.contains("round")) {
    if (entry.at("stage").get<Stage>() == Stage::links) ++link_rounds_;
    for (const Json& pair : entry["round"]) running_.push_back({pair.at(0), pair.at(1)});
  } else if (evidence_ && entry.contains("sightings")) {
    for (const Json& sighting : entry["sightings"])
      evidence_->add_sighting(sighting.at(0), sighting.at(1));
  } else if (evidence_ && entry.contains("measurements")) {
    std::set<Pair> ended;
    for (const auto& measurement : entry.at("measurements").get<std::vector<Measurement>>()) {
      evidence_->add(measurement);
      ended.insert(measurement.probe.pair);
    }
    std::erase_if(running_, [&](Pair pair) { return ended.contains(pair); });
  }
}

void MeasurementLog::add_readings(const Json& entry) {
  Readings readings;
  for (const Json& reading : entry.at("readings")) readings[reading.at(0)] = reading.at(1);
  ports_.add(entry.at("moment"), readings);
  for (int host = 0; evidence_ && host < evidence_->host_count(); ++host) {
    const auto use = ports_.uses().find(evidence_->hosts()[host].name);
    if (use != ports_.uses().end() && !use->second.carriers.empty())
      evidence_->name_carriers(host, use->second.names());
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
  halves_.reset();
  checks_.clear();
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

}  // namespace commtest::accept
