#include "core/accept/summary.hpp"

#include <cmath>
#include <tuple>

#include "core/accept/measurement_log.hpp"
#include "core/accept/port_findings.hpp"
#include "core/accept/wording.hpp"
#include "core/support/json_fields.hpp"

namespace commtest::accept {
namespace {

constexpr int kMapSide = 64;
constexpr std::size_t kLinksListed = kMapSide * (kMapSide - 1) / 2;

double rounded(double value) { return std::round(value * 1000) / 1000; }

void add_figures(Json& object, bool is_link, const Figures& figures) {
  for (const int figure : kFigures) {
    if (figures[figure] > 0) object[metric(is_link, figure).key] = rounded(figures[figure]);
  }
}

// The bandwidth as a share of what is typical of the tier; 0 for a broken link.
std::optional<double> share_of(const Evidence& evidence, const Diagnosis& diagnosis, int link) {
  if (diagnosis.faults[link] > Fault::slow) return 0;
  const Record& record = evidence.records()[link];
  const double typical = diagnosis.references[record.group].typical[kRate];
  if (record.best[kRate] <= 0 || typical <= 0) return std::nullopt;
  return rounded(record.best[kRate] / typical);
}

Json group_list(const Evidence& evidence, const Diagnosis& diagnosis) {
  Json list = Json::array();
  for (const PeerGroup& group : evidence.groups()) {
    Json entry{{"name", group.name}, {"members", group.records.size()}};
    add_figures(entry, group.is_link, diagnosis.references[list.size()].typical);
    list.push_back(std::move(entry));
  }
  return list;
}

Figures median_link(const Evidence& evidence, int host) {
  Figures middle{};
  for (const int figure : kFigures) {
    std::vector<double> values;
    for (const int link : evidence.links_of(host)) {
      values.push_back(evidence.records()[link].best[figure]);
    }
    middle[figure] = quantile(figure, std::move(values), 0.5);
  }
  return middle;
}

// Most hosts are alike, so each inventory stands once in `inventories`.
Json host_list(const Evidence& evidence, const std::vector<HostProfile>& hosts,
               const std::map<std::string, std::string>& states, Json& inventories) {
  Json list = Json::array();
  std::map<std::string, std::size_t> places;
  for (int index = 0; index < std::ssize(hosts); ++index) {
    const HostProfile& host = hosts[index];
    Json entry{{"name", host.name},
               {"ranks", host.ranks},
               {"state", states.contains(host.name) ? states.at(host.name) : "ok"}};
    if (!host.pod.empty()) entry["pod"] = host.pod;
    if (const Record* own = evidence.find({index, index})) add_figures(entry, false, own->best);
    if (index < evidence.host_count()) add_figures(entry, true, median_link(evidence, index));
    if (host.cores > 0) {
      Json inventory = host;
      for (const char* key : {"name", "pod", "ranks", "launcher_name"}) inventory.erase(key);
      const auto [place, is_new] = places.emplace(inventory.dump(), inventories.size());
      if (is_new) inventories.push_back(std::move(inventory));
      entry["inventory"] = place->second;
    }
    list.push_back(std::move(entry));
  }
  return list;
}

Json link_list(const Evidence& evidence, const Diagnosis& diagnosis) {
  std::vector<int> links;
  for (const PeerGroup& group : evidence.groups()) {
    if (group.is_link) links.insert(links.end(), group.records.begin(), group.records.end());
  }
  std::ranges::stable_sort(links, {}, [&](int link) {
    return std::tuple(diagnosis.fault_of(link) == Fault::none,
                      share_of(evidence, diagnosis, link).value_or(1));
  });
  links.resize(std::min(links.size(), kLinksListed));

  Json list = Json::array();
  for (const int link : links) {
    const Record& record = evidence.records()[link];
    Json entry{{"hosts", names_of(evidence.hosts(), record.pair)},
               {"group", evidence.groups()[record.group].name},
               {"state", name(diagnosis.fault_of(link))}};
    add_figures(entry, true, record.best);
    list.push_back(std::move(entry));
  }
  return list;
}

Json heat_map(const Evidence& evidence, const Diagnosis& diagnosis, int hosts) {
  const int per_cell = std::max(1, (hosts + kMapSide - 1) / kMapSide);
  const int side = (hosts + per_cell - 1) / per_cell;
  Json cells(side, Json(side, nullptr));
  for (int host = 0; host < evidence.host_count(); ++host) {
    for (const int link : evidence.links_of(host)) {
      const int partner = evidence.records()[link].pair.other_than(host);
      Json& cell = cells[host / per_cell][partner / per_cell];
      const auto share = share_of(evidence, diagnosis, link);
      if (share && (cell.is_null() || *share < cell.get<double>())) cell = *share;
    }
  }
  return {{"hosts_per_cell", per_cell}, {"cells", std::move(cells)}};
}

}  // namespace

Json summarize(const Evidence& evidence, const Diagnosis& diagnosis, const Coverage& coverage,
               const std::vector<HostProfile>& hosts,
               const std::map<std::string, std::string>& states) {
  Json summary;
  summary["coverage"] = {{"links_measured", coverage.links},
                         {"links_possible", coverage.possible},
                         {"rounds", coverage.rounds}};
  summary["groups"] = group_list(evidence, diagnosis);
  Json inventories = Json::array();
  summary["hosts"] = host_list(evidence, hosts, states, inventories);
  summary["inventories"] = std::move(inventories);
  summary["links"] = link_list(evidence, diagnosis);
  summary["heat_map"] = heat_map(evidence, diagnosis, static_cast<int>(hosts.size()));
  return summary;
}

void add_hardware(const MeasurementLog& log, const Policy& policy, Json& summary) {
  if (!log.evidence()) return;
  const Evidence& evidence = *log.evidence();
  for (int host = 0; host < evidence.host_count(); ++host) {
    Json& entry = summary["hosts"][host];
    const auto use = log.ports().uses().find(evidence.hosts()[host].name);
    if (use != log.ports().uses().end() && !use->second.carriers.empty()) {
      entry["ports"] = use->second.carriers;
      if (const double share = share_of_rate(evidence, host, use->second); share > 0)
        entry["share_of_rate"] = rounded(share);
    }
    for (std::size_t check = 0; check < log.checks().size(); ++check) {
      if (const std::optional<double> figure = log.checks()[check][host].figure)
        entry["checks"][policy.checks[check].name] = *figure;
    }
  }
  if (log.halves()) summary["halves"] = halves_summary(*log.halves(), evidence.hosts());
}

void adopt_baseline(const report::Report& baseline, const std::string& source, Criteria& criteria) {
  if (!baseline.extra.contains(kSummaryKey)) {
    throw UsageError(source +
                     ": it has no measurements of hosts; `commtest accept --json` writes them");
  }
  if (verdict(baseline) == report::Verdict::bad) {
    throw UsageError(source + ": that run was not accepted (" + headline(baseline) + ")");
  }
  JsonFields summary = JsonFields(baseline.extra, source).object(kSummaryKey);
  for (JsonFields& group : summary.objects("groups")) {
    const auto group_name = group.required<std::string>("name");
    for (const Metric& m : kMetrics) {
      if (!group.has(m.key)) continue;
      const auto value = group.required<double>(m.key);
      if (value <= 0) throw group.error(m.key, "expected a number above 0");
      criteria.of(m.is_link).baseline[group_name][m.figure] = value;
    }
  }
  if (criteria.hosts.baseline.empty()) throw summary.error("groups", "it has no figures of hosts");
}

}  // namespace commtest::accept
