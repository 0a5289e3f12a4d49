#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/support/json_fwd.hpp"

namespace commtest {
class JsonFields;
}

// docs/benchmarks.md describes the fields. A report needs only the name and the median.
namespace commtest::report {

// The summary of one launch, or of all.
struct Timing {
  double median_ns = 0;
  std::optional<double> low_ns;
  std::optional<double> high_ns;
  std::optional<double> p95_ns;
  std::optional<double> p99_ns;
  std::optional<double> mean_ns;
  std::optional<double> control_ns;
  std::int64_t calls = 0;
  Json extra = Json::object();
};

struct SlowestRank {
  int rank = 0;
  std::string host;
  double median_ns = 0;
  Json extra = Json::object();
};

struct Benchmark : Timing {
  std::string name;
  std::uint64_t bytes = 0;
  std::string method;
  std::string stopped_by;  // "precision" or "time"
  std::optional<double> bytes_per_second;
  std::optional<double> bus_bytes_per_second;
  std::optional<SlowestRank> slowest;
  bool oversubscribed = false;
  std::vector<Timing> launches;  // empty if there was only one
};

void to_json(Json& json, const Benchmark& benchmark);
Benchmark decode_benchmark(JsonFields fields);

// One row for each benchmark.
std::string render_csv(const std::vector<Benchmark>& benchmarks);

}  // namespace commtest::report
