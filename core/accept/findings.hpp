#pragma once

#include <vector>

#include "core/accept/diagnosis.hpp"
#include "core/accept/measurement_log.hpp"
#include "core/accept/summary.hpp"
#include "core/report/model.hpp"

namespace commtest::accept {

using Findings = std::vector<report::Finding>;

// Bad hosts and links, wrong results, links that fell silent for a while, and suspicions that were
// not settled.
Findings suspect_findings(const Evidence& evidence, const Diagnosis& diagnosis);

// Ranks that never answered, and what was being measured when the job crashed or ran out of time.
Findings interruption_findings(const MeasurementLog& log);

// Peer groups that are slower as a whole than in the baseline, or that it lacks.
Findings baseline_findings(const Evidence& evidence, const Diagnosis& diagnosis,
                           const Criteria& criteria);

// What was measured, and what could not be judged for lack of peers.
Findings coverage_findings(const Evidence& evidence, const Diagnosis& diagnosis,
                           const Coverage& coverage);

}  // namespace commtest::accept
