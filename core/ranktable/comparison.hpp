#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/harness/settings.hpp"
#include "core/ranktable/hosts.hpp"

namespace commtest::ranktable {

struct Judgement {
  enum class Result { holds, doubtful, wrong, no_claim };

  Result result = Result::holds;
  std::string symptom;
};

// Holds a table against the hosts of a job with as many ranks. Each judgement is about one rank,
// and blames it only if it is the one out of place.
class Comparison {
 public:
  Comparison(harness::TableLayout table, std::vector<HostIdentity> hosts);

  const harness::TableLayout::Server& server_of(int rank) const;

  Judgement is_with_its_server(int rank) const;
  Judgement is_apart_from_other_servers(int rank) const;
  Judgement server_id_names_its_host(int rank) const;
  Judgement host_ip_is_on_its_host(int rank) const;

 private:
  void find_homes();
  bool claims(std::size_t server, const HostIdentity& host) const;
  const HostIdentity& host_of(int rank) const { return hosts_[host_index_[rank]]; }
  const HostIdentity* host_called(const std::string& name_or_address) const;
  Judgement judge_loopback(const std::string& name_or_address) const;

  harness::TableLayout table_;
  std::vector<HostIdentity> hosts_;
  std::vector<std::size_t> server_index_;          // by rank
  std::vector<std::size_t> host_index_;            // by rank
  std::vector<std::size_t> home_;                  // by server: the host that it is taken to be
  std::vector<std::optional<std::size_t>> owner_;  // by host: the server with the best claim
};

}  // namespace commtest::ranktable
