#pragma once

#include <string>

#include "core/accept/diagnosis.hpp"
#include "core/accept/measurement_log.hpp"
#include "core/accept/policy.hpp"
#include "core/report/acceptance.hpp"

// The "acceptance" object of a report, which schemas/report.schema.json describes.
namespace commtest::accept {

constexpr const char* kSummaryKey = report::kAcceptance;

struct Coverage {
  long long links = 0;     // with a bandwidth
  long long possible = 0;  // pairs of hosts
  int rounds = 0;          // of latency and bandwidth, retries included
};

// Its size grows with the number of hosts, not with the number of links. `hosts` are those of
// the evidence and then the others, and `states` has the name of each that is not "ok".
Json summarize(const Evidence& evidence, const Diagnosis& diagnosis, const Coverage& coverage,
               const std::vector<HostProfile>& hosts,
               const std::map<std::string, std::string>& states);

// Adds each host's ports and the figures of its checks, and the halves of the cluster.
void add_hardware(const MeasurementLog& log, const Policy& policy, Json& summary);

// Takes the typical figures of an accepted report. Throws UsageError for any other report.
void adopt_baseline(const report::Report& baseline, const std::string& source, Criteria& criteria);

}  // namespace commtest::accept
