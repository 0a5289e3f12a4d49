#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/accept/evidence.hpp"

namespace commtest::accept {

enum class Stage {
  reach,    // whether each link carries data at all
  hosts,    // each host by itself
  links,    // latency and bandwidth
  traffic,  // everyday calls on each host and pair of hosts, to find where they go wrong
  load,     // all links at once, for load_halves()
};

struct Survey {
  Stage stage = Stage::links;
  Criteria criteria;
  bool thorough = false;
  std::uint64_t seed = 0;
};

// Runs the probes of one round at the same time, and returns a measurement for each.
using Measure = std::function<std::vector<Measurement>(const Round&)>;

// Takes a first look at everything, then measures suspects until each is cleared or confirmed.
void conduct(const Survey& survey, Evidence& evidence, const Measure& measure);

}  // namespace commtest::accept
