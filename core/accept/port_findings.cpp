#include "core/accept/port_findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/accept/wording.hpp"
#include "core/report/acceptance.hpp"
#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

using HostsByText = std::map<std::string, std::vector<std::string>>;

constexpr double kLeastNominalGain = 1.5;
constexpr double kLeastPlainGain = 1.6;
constexpr double kLeastShare = 0.2;
constexpr std::size_t kMostLinesOfPorts = 4;

// A healthy port counts a few, such as the packets of protocols that the host does not speak.
constexpr std::pair<const char*, std::int64_t> kFewestFaults[] = {
    {kResets, 1}, {kErrors, 10}, {kDrops, 100}, {kRetransmissions, 100}};
constexpr int kTimesPeersFaults = 10;

constexpr const char* kCausesOfWrongNetwork =
    "Likely causes: a setting chooses it (btl_tcp_if_include, pml, UCX_NET_DEVICES, UCX_TLS, "
    "FI_PROVIDER, -iface), the library was built without the fabric's support, or its driver or "
    "the limit of locked memory is missing. If this is meant, name the ports under expected_ports "
    "in --policy.";
constexpr const char* kCausesOfSlowNetwork =
    "Likely causes: TCP in place of RDMA, a switch or a PCIe slot that is slower than the port, a "
    "small MTU, or traffic shaping. If this is meant, set limits/min_link_mbytes_per_s in "
    "--policy.";

std::string with_rate(const std::string& name, const Port& port) {
  return port.has_true_rate() ? fmt::format("{} ({} Mbit/s)", name, port.mbits_per_s) : name;
}

std::string faster_by_measurement(const PortUse& use, const std::map<std::string, double>& rates,
                                  double least_gain) {
  for (const auto& [carrier, slow] : rates) {
    for (const auto& [name, fast] : rates) {
      if (!use.carries(carrier) || !use.ports.contains(name) || slow <= 0 ||
          fast < least_gain * slow)
        continue;
      return fmt::format("{}, where plain TCP reaches {}, though it reaches {} on {}", carrier,
                         amount(kRate, slow), amount(kRate, fast), name);
    }
  }
  return "";
}

// What the traffic takes, and why it should not; empty if nothing speaks against it.
std::string objection_to(const PortUse& use, const PortLog& log, const Policy& policy) {
  if (use.carriers.empty()) return "";
  if (const auto& expected = policy.ports; !expected.empty()) {
    for (const std::string& name : use.carriers) {
      if (std::ranges::none_of(expected,
                               [&](const auto& glob) { return glob_matches(glob, name); }))
        return fmt::format("{}, but the policy expects {}", name, fmt::join(expected, " or "));
    }
    return "";
  }
  const Port& slowest = use.ports.at(use.carriers.front());
  const std::string taken = with_rate(use.carriers.front(), slowest);
  const int rate = slowest.has_true_rate() ? slowest.mbits_per_s : 0;
  for (const bool rdma : {true, false}) {
    for (const auto& [name, port] : use.ports) {
      if (!port.is_up || !port.has_true_rate() || port.is_rdma != rdma) continue;
      if (rdma && use.is_over_ip && port.mbits_per_s >= rate)
        return fmt::format("TCP on {}, though {} is up for RDMA", taken, with_rate(name, port));
      if (rate > 0 && port.mbits_per_s >= kLeastNominalGain * rate) {
        return fmt::format("{}, though {} is up{}", taken, with_rate(name, port),
                           use.carries(name) ? "" : " and idle");
      }
    }
  }
  return faster_by_measurement(use, log.plain_rates(), least_plain_gain(policy.criteria));
}

// A finding about all hosts names none.
report::Finding about_network(const char* kind, const std::vector<std::string>& hosts, int of_all,
                              const std::string& text, const char* causes) {
  const bool is_everywhere = std::ssize(hosts) == of_all;
  return {
      report::Severity::error, kind, is_everywhere ? std::vector<std::string>() : hosts,
      fmt::format("on {}, {}\n{}", is_everywhere ? "every host" : some_names(hosts), text, causes)};
}

int fastest_rate(const PortUse& use) {
  return use.carriers.empty() ? 0 : use.ports.at(use.carriers.back()).mbits_per_s;
}

// The hosts whose traffic took ports of the same names and rates.
struct Alike {
  const PortUse* use = nullptr;
  std::vector<std::string> hosts;
  std::vector<double> shares;

  const Port& fastest() const { return use->ports.at(use->carriers.back()); }
  double share() const { return quantile(kRate, shares, 0.5); }

  std::string text() const {
    if (use->carriers.empty())
      return "no port whose counters commtest can read carried the traffic";
    const std::string lead = fmt::format("{} carried the traffic", use->names());
    if (share() <= 0) return lead + ", and gives no rate";
    return fmt::format("{}, at {:.0f}% of {}{} Mbit/s{}", lead, 100 * share(),
                       fastest().is_virtual ? "a nominal " : "", fastest().mbits_per_s,
                       fastest().is_virtual ? ", which means little for a virtual interface" : "");
  }
};

std::vector<Alike> hosts_by_carriers(const Evidence& evidence, const PortLog& log) {
  std::map<std::pair<std::string, int>, Alike> by_carriers;
  for (int host = 0; host < evidence.host_count(); ++host) {
    const auto found = log.uses().find(evidence.hosts()[host].name);
    if (found == log.uses().end()) continue;
    const PortUse& use = found->second;
    Alike& alike = by_carriers[{use.names(), fastest_rate(use)}];
    alike.use = &use;
    alike.hosts.push_back(found->first);
    alike.shares.push_back(share_of_rate(evidence, host, use));
  }
  std::vector<Alike> all;
  all.reserve(by_carriers.size());
  for (auto& entry : by_carriers) all.push_back(std::move(entry.second));
  std::ranges::stable_sort(all, std::greater(), [](const Alike& one) { return one.hosts.size(); });
  return all;
}

// What the host's peers counted: the middle one, or of two the lower, with this host left out.
std::int64_t among_peers(const std::vector<std::int64_t>& sorted, std::int64_t own) {
  if (sorted.size() < 2) return 0;
  const std::size_t middle = (sorted.size() - 2) / 2;
  return sorted[own <= sorted[middle] ? middle + 1 : middle];
}

}  // namespace

double least_plain_gain(const Criteria& criteria) {
  return std::max(kLeastPlainGain, criteria.links.tolerance[kRate]);
}

double share_of_rate(const Evidence& evidence, int host, const PortUse& use) {
  const int mbits = fastest_rate(use);
  double best = 0;
  for (const int link : evidence.links_of(host)) {
    const Figures& figures = evidence.records()[link].best;
    best = std::max({best, figures[kRate], figures[kDuplex] / 2});
  }
  return mbits > 0 ? 8 * best / mbits : 0;
}

Findings network_findings(const Evidence& evidence, const PortLog& log, const Policy& policy) {
  if (evidence.host_count() < 2 || log.uses().empty()) return {};
  HostsByText objections;
  for (const auto& [host, use] : log.uses())
    objections[objection_to(use, log, policy)].push_back(host);
  Findings findings;
  for (const auto& [text, hosts] : objections) {
    if (text.empty()) continue;
    findings.push_back(about_network(report::kWrongNetwork, hosts, evidence.host_count(),
                                     "MPI's traffic takes " + text, kCausesOfWrongNetwork));
  }
  std::vector<std::string> lines;
  for (const Alike& alike : hosts_by_carriers(evidence, log)) {
    if (lines.size() < kMostLinesOfPorts)
      lines.push_back(fmt::format("{}: {}", counted(alike.hosts.size(), "host"), alike.text()));
    if (alike.use->carriers.empty() && !policy.ports.empty()) {
      findings.push_back(
          report::inconclusive({}, fmt::format("the policy expects certain ports, but on {} {}",
                                               some_names(alike.hosts), alike.text())));
    }
    if (alike.share() > 0 && alike.share() < kLeastShare && alike.fastest().has_true_rate() &&
        policy.criteria.links.limit[kRate] <= 0 && objection_to(*alike.use, log, policy).empty()) {
      findings.push_back(about_network(report::kSlowNetwork, alike.hosts, evidence.host_count(),
                                       alike.text(), kCausesOfSlowNetwork));
    }
  }
  findings.push_back(
      {report::Severity::info, "ports", {}, fmt::format("{}", fmt::join(lines, "\n"))});
  return findings;
}

Findings fault_findings(const PortLog& log) {
  const std::map<std::string, Ports> growth = log.growth();
  const auto carries = [&](const std::string& host, const std::string& port) {
    return log.uses().contains(host) && log.uses().at(host).carries(port);
  };
  // Carriers are each other's peers, whatever their names.
  using Peers = std::pair<std::string, std::string>;
  const auto peers_of = [&](const std::string& host, const std::string& port, const char* kind) {
    return Peers(carries(host, port) ? "" : port, kind);
  };
  const auto for_each_count = [&](const auto& visit) {
    for (const auto& [host, ports] : growth) {
      for (const auto& [name, port] : ports) {
        for (const auto& [kind, fewest] : kFewestFaults) {
          if (port.faults.contains(kind)) visit(host, name, kind, port.faults.at(kind), fewest);
        }
      }
    }
  };
  std::map<Peers, std::vector<std::int64_t>> counts;
  for_each_count([&](const auto& host, const auto& port, const char* kind, auto count, auto) {
    counts[peers_of(host, port, kind)].push_back(count);
  });
  for (auto& entry : counts) std::ranges::sort(entry.second);

  Findings findings;
  HostsByText unblamed;
  for_each_count(
      [&](const auto& host, const auto& port, const char* kind, auto count, auto fewest) {
        if (count < fewest) return;
        const std::int64_t usual = among_peers(counts.at(peers_of(host, port, kind)), count);
        if (!carries(host, port) || count <= kTimesPeersFaults * usual) {
          unblamed[fmt::format("{} grew on {}{}", kind, port,
                               carries(host, port) ? "" : ", which MPI does not use,")]
              .push_back(host);
          return;
        }
        findings.push_back(
            {report::Severity::error,
             report::kLossyHost,
             {host},
             fmt::format("{} counted {} on {} during the run: {}, against {} on its peers", host,
                         kind, port, count, usual)});
      });
  for (const auto& [text, hosts] : unblamed) {
    findings.push_back({report::Severity::warning, "port-faults", hosts,
                        fmt::format("{} on {}", text, some_names(hosts))});
  }
  return findings;
}

}  // namespace commtest::accept
