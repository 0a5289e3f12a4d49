#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/accept/diagnosis.hpp"
#include "core/accept/survey.hpp"
#include "core/report/model.hpp"

// Loading all links at once, to find an uplink that single pairs never fill.
namespace commtest::accept {

// With fewer, a single pair would cross, or a side would have no pair of its own.
constexpr int kFewestHostsForHalves = 4;

// Two groups of hosts, and the mean rate of a pair while many run at once.
struct Halves {
  std::array<std::vector<int>, 2> sides;
  double across = 0;
  double within = 0;  // with as many pairs, so that the hosts have the same load
  bool is_thin = false;
};

// `measure` gives the rate of each pair under load as kDuplex. None if the hosts are too few.
std::optional<Halves> load_halves(const Evidence& evidence, const Survey& survey,
                                  const Measure& measure);

// Takes away the suspects that a thin uplink explains: all their bad links cross it.
void excuse_crossings(const Halves& halves, const Evidence& evidence, Diagnosis& diagnosis);

report::Finding halves_finding(const Halves& halves, const std::vector<HostProfile>& hosts);

// For the report's `acceptance`.
Json halves_summary(const Halves& halves, const std::vector<HostProfile>& hosts);

}  // namespace commtest::accept
