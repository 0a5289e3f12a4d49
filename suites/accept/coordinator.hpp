#pragma once

#include <map>
#include <set>
#include <vector>

#include "core/accept/measurement_log.hpp"
#include "core/harness/context.hpp"
#include "suites/accept/router.hpp"

namespace commtest::suites::accept {

using commtest::accept::HostProfile;
using commtest::accept::Measurement;
using commtest::accept::Round;
using commtest::accept::Stage;

// The ranks of a job, which take probes as rank 0 orders. The first rank of each host measures its
// links. Rank 0 waits for nobody without a deadline, and publishes whatever it learns at once.
class Coordinator {
 public:
  // `patience` is how many seconds one message may take. Rank 0's value counts.
  Coordinator(harness::Context& t, Stage stage, double patience);

  // For every rank but 0: obeys until dismissed, and skips the case if rank 0 says it failed.
  void serve();

  // The rest is for rank 0. Discovery finds the hosts, and a way to each if there is one.
  commtest::accept::Discovery discover_hosts();
  // The links of rank 0 that discovery had to go around.
  std::vector<Measurement> detours() const;
  std::vector<Measurement> measure(const Round& round);
  void dismiss();

 private:
  using Orders = std::map<int, Json>;  // by rank

  Json obey(const Json& order);
  void collect_identities(std::map<int, HostProfile>& identities);
  std::vector<HostProfile> group_into_hosts(const std::map<int, HostProfile>& identities);
  Orders orders_for(commtest::accept::Pair pair) const;
  void give(const Orders& orders);

  harness::Context& t_;
  Stage stage_;
  double patience_;
  Router router_;
  int serial_ = 0;                       // of the current round
  std::map<int, int> via_;               // for each rank that answers: the next hop from rank 0
  std::vector<std::vector<int>> ranks_;  // by host
  std::set<int> stuck_;                  // ranks that owe the report of an earlier round
};

}  // namespace commtest::suites::accept
