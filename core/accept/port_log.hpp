#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/accept/counters.hpp"

namespace commtest::accept {

using Readings = std::map<std::string, Counters>;  // by the name of the host

// How one host's ports were used in the link tests.
struct PortUse {
  Ports ports;                        // with the bytes of those tests alone
  std::vector<std::string> carriers;  // the slowest first; none if no port accounts for the data
  bool is_over_ip = false;            // and not by RDMA

  PortUse(const Counters& before, const Counters& after);
  bool carries(const std::string& port) const;
  std::string names() const;  // "eth0 and eth1"
};

// The counters of all hosts over a run.
class PortLog {
 public:
  enum class Moment { before_links, after_links, later };

  void add(Moment moment, const Readings& readings);
  // What plain TCP reaches over an interface, in megabytes a second.
  void add_plain_rates(std::map<std::string, double> rates) { plain_rates_ = std::move(rates); }

  const std::map<std::string, PortUse>& uses() const { return uses_; }  // in the first link tests
  const std::map<std::string, double>& plain_rates() const { return plain_rates_; }

  // By host and port, how far each count of faults has grown from the first reading to the last.
  std::map<std::string, Ports> growth() const;

 private:
  Readings first_;
  Readings last_;
  std::map<std::string, PortUse> uses_;
  std::map<std::string, double> plain_rates_;
};

// The interfaces between two hosts of which only a measurement tells the faster; none or several.
std::vector<std::string> interfaces_to_compare(const PortUse& one, const PortUse& other);

}  // namespace commtest::accept
