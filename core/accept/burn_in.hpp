#pragma once

#include <ctime>
#include <set>
#include <string>
#include <vector>

#include "core/accept/findings.hpp"
#include "core/accept/measurement_log.hpp"

namespace commtest::accept {

// The keys of Finding::extra that say when a fault of a burn-in began.
constexpr const char* kTimeKey = "time";
constexpr const char* kSecondsKey = "seconds_into_burn_in";

// An entry that tells how far the burn-in has come. `activity` is for the progress line.
Json progress_entry(double seconds, double duration, bool is_milestone);

// The driver's side of a burn-in, over all its jobs. Each discovery begins a new look at the hosts.
class BurnInLog {
 public:
  explicit BurnInLog(const Criteria& criteria) : criteria_(criteria) {}

  void add(const Json& entry, std::time_t arrived);

  double seconds() const { return now_.seconds; }  // that it has run

  // What the looks since the last call show, and `earlier` findings do not.
  Findings new_findings(const Findings& earlier);

  // Adds the time of the latest sign of life.
  void stamp(report::Finding& finding) const { stamp(finding, now_); }

 private:
  struct Moment {
    double seconds = 0;
    std::time_t time = 0;
  };
  struct Look {
    Moment began;
    MeasurementLog log;
  };

  static void stamp(report::Finding& finding, Moment moment);

  const Criteria& criteria_;
  Moment now_;
  std::vector<Look> looks_;
};

}  // namespace commtest::accept
