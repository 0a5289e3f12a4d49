#pragma once

#include <map>
#include <string>
#include <vector>

#include "suites/accept/coordinator.hpp"
#include "suites/accept/options.hpp"

namespace commtest::suites::accept {

// Rank 0's part in a case. It ends the job once a message has not arrived, since whatever came next
// would hang. The driver judges data and speed.
class Surveyor {
 public:
  Surveyor(harness::Context& t, Coordinator& coordinator, const Options& options);

  commtest::accept::Evidence survey(Stage stage);
  // Each link, the ports that carry them, and all links at once.
  void survey_network();
  void check_traffic();
  void run_site_checks();
  // It ends with the first wrong result.
  void burn_in();

 private:
  using Evidence = commtest::accept::Evidence;
  using Moment = commtest::accept::PortLog::Moment;

  commtest::accept::Survey plan_of(Stage stage) const;
  std::vector<int> all_hosts() const;
  void require_answers();
  std::vector<Json> ask(const std::vector<int>& hosts, const Json& question, double seconds = 0);
  void read_ports(Moment moment);
  Evidence survey_links();
  void compare_interfaces(const Evidence& evidence);
  std::vector<Measurement> load(const Round& round);
  void locate(const std::map<int, std::string>& sightings);
  commtest::accept::Fault check_speed();
  void tell_progress(double seconds);

  harness::Context& t_;
  Coordinator& coordinator_;
  const Options& options_;
  commtest::accept::Discovery discovery_;
  commtest::accept::PortLog ports_;
  int milestone_ = -1;
};

}  // namespace commtest::suites::accept
