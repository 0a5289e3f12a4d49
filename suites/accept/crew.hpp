#pragma once

#include <map>
#include <set>
#include <vector>

#include "core/accept/logbook.hpp"
#include "core/harness/context.hpp"
#include "suites/accept/post.hpp"

namespace commtest::suites::accept {

using commtest::accept::Host;
using commtest::accept::Measurement;
using commtest::accept::Round;
using commtest::accept::Stage;

// The ranks of a job, which take probes as rank 0 orders. The first rank of each host measures its
// links. Rank 0 waits for nobody without a deadline, and publishes whatever it learns at once.
class Crew {
 public:
  // `patience` is how many seconds one message may take. Rank 0's value counts.
  Crew(harness::Context& t, Stage stage, double patience);

  // For every rank but 0: obeys until dismissed, and skips the case if rank 0 says it failed.
  void serve();

  // The rest is for rank 0. The roll call finds the hosts, and a way to each if there is one.
  commtest::accept::Roll call_roll();
  // The links of rank 0 that the roll call had to go around.
  std::vector<Measurement> detours() const;
  std::vector<Measurement> measure(const Round& round);
  void dismiss();

 private:
  using Orders = std::map<int, Json>;  // by rank

  Json obey(const Json& order);
  void collect_identities(std::map<int, Host>& identities);
  std::vector<Host> group_into_hosts(const std::map<int, Host>& identities);
  Orders orders_for(commtest::accept::Pair pair) const;
  void give(const Orders& orders);

  harness::Context& t_;
  Stage stage_;
  double patience_;
  Post post_;
  int serial_ = 0;                       // of the current round
  std::map<int, int> via_;               // for each rank that answers: the next hop from rank 0
  std::vector<std::vector<int>> ranks_;  // by host
  std::set<int> stuck_;                  // ranks that owe the report of an earlier round
};

}  // namespace commtest::suites::accept
