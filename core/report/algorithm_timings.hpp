#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/report/benchmark.hpp"
#include "core/report/table.hpp"

// What `bench --algorithms` found: each algorithm's gain and loss over all sizes.
namespace commtest::report {

// One pair of launches is good for about half of this, and the best of many is flattered.
constexpr double kClearChange = 0.1;

// One algorithm, in the benchmarks whose names differ only in the size.
struct AlgorithmTiming {
  std::string name;
  std::string settings;
  std::string objection;                   // why it must not be used; empty if nothing is known
  std::map<std::uint64_t, double> ratios;  // of its time to the default's, by the size

  bool gains() const;  // clearly, at some size
  bool loses() const;
};

struct AlgorithmTimings {
  std::string benchmark;                 // without the size
  std::vector<AlgorithmTiming> timings;  // the one with the lowest ratio first

  Table table() const;  // a row for each algorithm: its name, its ratios, and a remark
};

// Throws UsageError if a benchmark's `algorithm` is malformed.
std::vector<AlgorithmTimings> algorithm_timings(const std::vector<Benchmark>& benchmarks);

// A line for each setting that gains somewhere, loses nowhere and meets no objection; or one that
// says that there is none.
std::vector<std::string> algorithm_advice(const std::vector<AlgorithmTimings>& all);

// "allreduce/float32/sum" for allreduce/float32/sum/4096.
std::string without_size(std::string benchmark, std::uint64_t bytes);

}  // namespace commtest::report
