#pragma once

#include <optional>
#include <vector>

#include "core/accept/evidence.hpp"
#include "core/accept/halves.hpp"
#include "core/accept/port_log.hpp"
#include "core/accept/site_check.hpp"
#include "core/accept/survey.hpp"
#include "core/support/json_fwd.hpp"
#include "core/support/rank_set.hpp"

// What rank 0 tells the driver while it measures. Each entry stands by itself, so a crash or a
// timeout loses only the probes that were running.
namespace commtest::accept {

struct Discovery {
  std::vector<HostProfile> hosts;  // those that answered; the first is that of rank 0
  RankSet absent;
  std::vector<int> callers;  // the hosts from which the absent ranks were called
};

Json discovery_entry(const Discovery& discovery);
// From a rank that has not been called: the launcher may still reach a host that MPI does not.
Json stray_entry(int rank, const HostProfile& host);
Json round_entry(Stage stage, const Round& round);
Json measurements_entry(const std::vector<Measurement>& measurements);
Json sightings_entry(const std::map<int, std::string>& sightings);  // as in Evidence
Json readings_entry(PortLog::Moment moment, const Readings& readings);
Json plain_rates_entry(const std::map<std::string, double>& rates);  // as in PortLog
Json halves_entry(const Halves& halves);
Json check_entry(const std::vector<CheckResult>& by_host);  // of the policy's next check

bool is_discovery(const Json& entry);
bool is_reading(const Json& entry);

// The driver's side.
class MeasurementLog {
 public:
  void add(const Json& entry);

  const std::optional<Evidence>& evidence() const { return evidence_; }  // after discovery
  int link_rounds() const { return link_rounds_; }
  const std::vector<Pair>& interrupted() const { return running_; }
  const RankSet& lost_ranks() const { return lost_ranks_; }  // absent, on hosts unknown
  const PortLog& ports() const { return ports_; }
  const std::optional<Halves>& halves() const { return halves_; }
  const std::vector<std::vector<CheckResult>>& checks() const { return checks_; }

 private:
  void open(Discovery discovery);
  void add_readings(const Json& entry);

  std::optional<Evidence> evidence_;
  int link_rounds_ = 0;
  std::vector<Pair> running_;
  std::map<int, HostProfile> strays_;
  RankSet lost_ranks_;
  PortLog ports_;
  std::optional<Halves> halves_;
  std::vector<std::vector<CheckResult>> checks_;
};

// Ranks send each other these too.
COMMTEST_DECLARE_JSON(HostProfile);
COMMTEST_DECLARE_JSON(Measurement);
COMMTEST_DECLARE_JSON(Criteria);

}  // namespace commtest::accept
