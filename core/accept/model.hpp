#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <map>
#include <string>
#include <vector>

#include "core/accept/counters.hpp"
#include "core/support/machine.hpp"

// The vocabulary of cluster acceptance. docs/acceptance-method.md describes the method.
namespace commtest::accept {

// Hosts are known by their index in a list of these.
struct HostProfile {
  std::string name;
  std::string pod;  // empty if no rank table gives one
  int ranks = 1;
  std::string library;
  std::string cpu;
  std::string kernel;
  int cores = 0;
  long long memory_mib = 0;
  std::map<std::string, machine::Interface> interfaces;
  std::string launcher_name;  // what the launcher calls it, if it says
};

// The link between two hosts, or one host by itself.
struct Pair {
  int low = 0;
  int high = 0;

  static Pair of(int one, int other) { return {std::min(one, other), std::max(one, other)}; }
  bool is_link() const { return low != high; }
  int other_than(int host) const { return host == low ? high : low; }
  auto operator<=>(const Pair&) const = default;
};

// A rate in megabytes a second, a delay in microseconds, and for a link the rate of all ranks in
// both directions at once. 0 stands for "none".
using Figures = std::array<double, 3>;
constexpr int kRate = 0;
constexpr int kDelay = 1;
constexpr int kDuplex = 2;
constexpr std::array<int, 3> kFigures = {kRate, kDelay, kDuplex};

// How many times slower `value` is than `reference`; 0 if either is missing.
inline double slowdown(int figure, double value, double reference) {
  if (value <= 0 || reference <= 0) return 0;
  return figure == kDelay ? value / reference : reference / value;
}

// Each of these two takes the other value where one is missing.
inline Figures better(Figures one, const Figures& other) {
  for (const int f : kFigures) {
    if (one[f] <= 0 || slowdown(f, one[f], other[f]) > 1) one[f] = other[f];
  }
  return one;
}

inline Figures worse(Figures one, const Figures& other) {
  for (const int f : kFigures) {
    if (one[f] <= 0 || slowdown(f, other[f], one[f]) > 1) one[f] = other[f];
  }
  return one;
}

enum class Purpose {
  screen,   // a first look
  retry,    // a suspect again
  control,  // a typical peer, to show what the machine can do at the time of a retry
};

struct Probe {
  Pair pair;
  Purpose purpose = Purpose::screen;
};

// Probes that run at the same time. No host is in two of them.
using Round = std::vector<Probe>;

struct Measurement {
  Probe probe;
  Figures figures{};
  std::string silence;     // what did not arrive; empty if the probe finished
  std::string corruption;  // the first wrong data; empty if all was right
  std::string where;       // the rate was lowest: "towards n1", "on CPU 3 of socket 0"
  Segments segments;       // of both hosts meanwhile
};

// What links, or hosts by themselves, are held to.
struct Standard {
  Figures tolerance{};                      // the largest slowdown against peers or baseline
  Figures limit{};                          // absolute
  std::map<std::string, Figures> baseline;  // by the name of a peer group
};

struct Criteria {
  Standard links{.tolerance = {1.4, 3, 1.6}};
  Standard hosts{.tolerance = {2, 3}};
  double uplink_tolerance = 1.5;  // the largest slowdown across the halves of the cluster

  const Standard& of(bool is_link) const { return is_link ? links : hosts; }
  Standard& of(bool is_link) { return is_link ? links : hosts; }
};

// The names of one figure.
struct Metric {
  bool is_link;
  int figure;
  const char* key;        // in reports
  const char* limit;      // in a policy's limits
  const char* tolerance;  // in a policy's tolerances
  const char* label;      // in messages
};

constexpr std::array<Metric, 5> kMetrics = {{
    {true, kRate, "link_mbytes_per_s", "min_link_mbytes_per_s", "link_bandwidth", "bandwidth"},
    {true, kDelay, "link_latency_us", "max_link_latency_us", "link_latency", "latency"},
    {true, kDuplex, "link_duplex_mbytes_per_s", "min_link_duplex_mbytes_per_s", "link_duplex",
     "two-way bandwidth of all ranks"},
    {false, kRate, "reduce_mbytes_per_s", "min_reduce_mbytes_per_s", "reduce_bandwidth",
     "local reduction bandwidth"},
    {false, kDelay, "allreduce_us", "max_allreduce_us", "allreduce_time",
     "time of an allreduce inside the host"},
}};

constexpr const Metric& metric(bool is_link, int figure) {
  return kMetrics.at((is_link ? 0 : 3) + figure);
}

// The value that this share of `values` is no better than; 0 if all are missing.
double quantile(int figure, std::vector<double> values, double share);

// 0, 1, 2 and so on: all hosts, by their places.
std::vector<int> first_numbers(std::size_t count);

}  // namespace commtest::accept
