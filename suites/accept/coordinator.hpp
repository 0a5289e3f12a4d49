#pragma once

#include <functional>
#include <map>
#include <vector>

#include "core/accept/measurement_log.hpp"
#include "core/harness/context.hpp"
#include "suites/accept/router.hpp"

namespace commtest::suites::accept {

using commtest::accept::HostProfile;
using commtest::accept::Measurement;
using commtest::accept::Round;
using commtest::accept::Stage;

class Results;

// The ranks of a job, which take probes as rank 0 orders. Rank 0 waits for nobody without a
// deadline, and publishes whatever it learns at once. The case's own deadline starts anew as long
// as rank 0 lives.
class Coordinator {
 public:
  // `channel` is a small number of the case's own. `patience` is how many seconds one message may
  // take; rank 0's value counts.
  Coordinator(harness::Context& t, int channel, double patience);

  // For every rank but 0: obeys until dismissed.
  void serve();

  // The rest is for rank 0. Discovery finds the hosts, and a way to each if there is one.
  commtest::accept::Discovery discover_hosts();
  // The links of rank 0 that discovery had to go around.
  std::vector<Measurement> detours() const;
  std::vector<Measurement> measure(Stage stage, const Round& round);
  // Everyday traffic among all ranks. Returns the first wrong result on each host that saw one.
  std::map<int, std::string> carry_traffic(double seconds);
  // Puts one of questions.hpp to these hosts at once. A host that has not answered after `seconds`
  // and some patience is stuck, and has null.
  std::vector<Json> ask(const std::vector<int>& hosts, const Json& question, double seconds = 0);
  // The ranks that owe the report of an earlier round.
  const RankSet& stuck() const { return stuck_; }
  void dismiss();

 private:
  using Orders = std::map<int, Json>;  // by rank

  Json obey(const Json& order);
  void collect_identities(std::map<int, HostProfile>& identities);
  std::vector<HostProfile> group_into_hosts(const std::map<int, HostProfile>& identities);
  Orders orders_for(Stage stage, commtest::accept::Pair pair) const;
  Json traffic_order(const std::vector<int>& hosts, double seconds) const;
  void give(const Orders& orders);
  void tell_everyone(const Json& order);
  void keep_alive();
  // `take` gets each rank's part. Ranks that give none in time are stuck.
  void carry_out(const Orders& orders, double seconds,
                 const std::function<void(int rank, const Json& part)>& take,
                 const std::function<void()>& when_idle);
  void take_probes(const Orders& orders, double patiences, Results& results);

  harness::Context& t_;
  double patience_;
  Router router_;
  double last_sign_of_life_ = 0;
  std::map<int, int> via_;               // for each rank that answers: the next hop from rank 0
  std::vector<std::vector<int>> ranks_;  // by host
  std::ptrdiff_t fewest_ranks_ = 0;      // on any host
  RankSet stuck_;
};

}  // namespace commtest::suites::accept
