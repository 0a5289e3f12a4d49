#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/accept/model.hpp"

namespace commtest::accept {

// All that was measured of one link, or of one host by itself.
struct Record {
  Pair pair;
  int group = 0;
  Figures screened{};  // the best of the first looks
  Figures best{};      // noise only ever slows a measurement down
  int retries = 0;
  int silences = 0;        // in a row, up to now
  std::string silence;     // the latest, even if the link has answered since
  std::string corruption;  // the first
  std::string where;       // of the best rate
  Segments segments;       // of the retries if there are any, since first looks share the network
};

// Links of one tier, or hosts with one number of ranks.
struct PeerGroup {
  std::string name;
  bool is_link = false;
  std::vector<int> records;
  std::vector<Figures> controls;
};

class Evidence {
 public:
  explicit Evidence(std::vector<HostProfile> hosts);

  void add(const Measurement& measurement);
  // A wrong result that this host saw in traffic among all hosts, any of which may have caused it.
  void add_sighting(int host, const std::string& text) { sightings_.emplace(host, text); }

  // The ports that carried the host's traffic, for messages.
  void name_carriers(int host, const std::string& ports) { carriers_[host] = ports; }

  const std::map<int, std::string>& carriers() const { return carriers_; }
  const std::vector<HostProfile>& hosts() const { return hosts_; }
  int host_count() const { return static_cast<int>(hosts_.size()); }
  const std::vector<Record>& records() const { return records_; }
  const std::vector<PeerGroup>& groups() const { return groups_; }
  const std::vector<int>& links_of(int host) const { return links_of_[host]; }  // into records()
  const std::map<int, std::string>& sightings() const { return sightings_; }
  const Record* find(Pair pair) const;

  // What a healthy member of each group showed at first, even if half of the hosts are slow.
  std::vector<Figures> typical() const;

 private:
  Record& record_of(Pair pair);
  std::string group_name(Pair pair) const;

  std::vector<HostProfile> hosts_;
  bool has_pods_;
  std::vector<Record> records_;
  std::vector<PeerGroup> groups_;
  std::map<Pair, int> index_;
  std::map<int, std::string> sightings_;
  std::map<int, std::string> carriers_;
  std::vector<std::vector<int>> links_of_;
};

}  // namespace commtest::accept
