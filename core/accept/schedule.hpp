#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/accept/model.hpp"

namespace commtest::accept {

constexpr int kAllPairsUpTo = 32;  // hosts

// Calls `visit` for each round of first looks at links. All pairs take as many rounds as there are
// hosts. A larger cluster, unless `thorough`, gets log2(hosts) + 2 rounds of pairs drawn by the
// seed; with pods, half of those rounds stay inside the pods.
void sweep(const std::vector<HostProfile>& hosts, bool thorough, std::uint64_t seed,
           const std::function<void(const Round&)>& visit);

// Up to `count` rounds in which all hosts are paired at random, and no pair comes twice.
std::vector<Round> random_rounds(std::size_t hosts, std::size_t count, std::uint64_t seed);

// Puts the probes into rounds of at most `width`, each in the first round that has room for it.
std::vector<Round> pack(const std::vector<Probe>& probes, std::size_t width);

}  // namespace commtest::accept
