#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/harness/case.hpp"
#include "core/report/model.hpp"
#include "core/report/published.hpp"

namespace commtest::accept {

// A case whose job ended early, in a way that no known issue describes.
struct UnfinishedCase {
  std::string case_id;
  harness::Problem trouble;
  std::vector<std::string> suspects;  // the hosts on which it began, if known
};

struct StageResult {
  std::vector<report::Published> published;
  std::vector<UnfinishedCase> unfinished;
  std::set<std::string> put_off;  // the cases that got no job because of those
};

// What some cases gave on one group of hosts.
struct GroupResult {
  std::vector<report::CaseResult> results;
  std::vector<report::Published> published;
  std::string trouble;  // why the first that did not finish stopped; empty if all did
};

// What an acceptance needs of whoever starts its jobs.
class Runner {
 public:
  virtual ~Runner() = default;

  // Those among which jobs may be placed. In the user's own job they are known after run_all().
  virtual std::vector<harness::HostSlots> hosts() const = 0;
  // Whether the first job cannot be started again, so that it must take all the cases.
  virtual bool has_home_job() const = 0;
  virtual bool can_start_jobs() const = 0;
  virtual bool is_interrupted() const = 0;

  // These three put results into the report. announce() lists the cases as `not-run`, and
  // run_stage() starts no job after an unfinished case.
  virtual std::vector<report::Published> run_all(const harness::Cases& cases) = 0;
  virtual void announce(const harness::Cases& cases) = 0;
  virtual StageResult run_stage(const harness::Cases& cases) = 0;

  // Runs the cases on each group of hosts at once, and leaves the report as it is.
  virtual std::vector<GroupResult> try_on(
      const std::vector<std::vector<harness::HostSlots>>& groups, const harness::Cases& cases) = 0;

  // For later jobs: their hosts and rank table, and how much of the burn-in is behind them.
  virtual void place_on(std::vector<harness::HostSlots> hosts,
                        std::optional<harness::TableLayout> table) = 0;
  virtual void resume_burn_in_at(double seconds) = 0;
};

}  // namespace commtest::accept
