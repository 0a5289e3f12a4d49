#include "core/report/benchmark.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/json_fields.hpp"
#include "core/support/json_struct.hpp"

namespace commtest::report {
namespace {

template <class Owner>
using Figure = std::pair<const char*, std::optional<double> Owner::*>;

constexpr Figure<Timing> kTimes[] = {
    {"low_ns", &Timing::low_ns},   {"high_ns", &Timing::high_ns},
    {"p95_ns", &Timing::p95_ns},   {"p99_ns", &Timing::p99_ns},
    {"mean_ns", &Timing::mean_ns}, {"control_ns", &Timing::control_ns}};

constexpr Figure<Benchmark> kRates[] = {{"bytes_per_second", &Benchmark::bytes_per_second},
                                        {"bus_bytes_per_second", &Benchmark::bus_bytes_per_second}};

void encode_timing(Json& json, const Timing& timing) {
  json["median_ns"] = timing.median_ns;
  for (const auto& [key, member] : kTimes) {
    if (timing.*member) json[key] = *(timing.*member);
  }
  if (timing.calls != 0) json["calls"] = timing.calls;
  json.update(timing.extra);
}

double read_figure(JsonFields& fields, const char* key) {
  const auto value = fields.required<double>(key);
  if (value < 0) throw fields.error(key, fmt::format("expected 0 or more, found {}", value));
  return value;
}

// Call it last: what has not been read by then is kept as `extra`.
void decode_timing(JsonFields& fields, Timing& timing) {
  timing.median_ns = read_figure(fields, "median_ns");
  for (const auto& [key, member] : kTimes) {
    if (fields.has(key)) timing.*member = read_figure(fields, key);
  }
  fields.optional("calls", timing.calls);
  timing.extra = fields.unread();
}

SlowestRank decode_slowest(JsonFields fields) {
  return {fields.required<int>("rank"), fields.required<std::string>("host"),
          read_figure(fields, "median_ns"), fields.unread()};
}

// A spreadsheet runs a cell that starts like a formula, quoted or not.
std::string csv_text(const std::string& text) {
  const bool formula = text.find_first_of("=+-@\t\r") == 0;
  if (!formula && text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = formula ? "\"'" : "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string csv_number(std::optional<double> value) {
  return value ? fmt::format(",{}", *value) : ",";
}

std::string csv_row(const Benchmark& benchmark) {
  std::string row =
      fmt::format("{},{},{}", csv_text(benchmark.name), benchmark.bytes, benchmark.median_ns);
  for (const auto& figure : kTimes) row += csv_number(benchmark.*figure.second);
  for (const auto& figure : kRates) row += csv_number(benchmark.*figure.second);
  const auto& slowest = benchmark.slowest;
  return row +
         fmt::format(",{},{},{},{}\n", benchmark.calls,
                     std::max<std::size_t>(benchmark.launches.size(), 1),
                     slowest ? fmt::format("{},{}", slowest->rank, csv_text(slowest->host)) : ",",
                     benchmark.oversubscribed);
}

}  // namespace

void to_json(Json& json, const Benchmark& benchmark) {
  COMMTEST_JSON_WRITE(json, benchmark, name, bytes);
  encode_timing(json, benchmark);
  for (const auto& [key, member] : kRates) {
    if (benchmark.*member) json[key] = *(benchmark.*member);
  }
  if (!benchmark.method.empty()) json["method"] = benchmark.method;
  if (!benchmark.stopped_by.empty()) json["stopped_by"] = benchmark.stopped_by;
  if (benchmark.slowest) {
    Json& slowest = json["slowest"];
    COMMTEST_JSON_WRITE(slowest, *benchmark.slowest, rank, host, median_ns);
    slowest.update(benchmark.slowest->extra);
  }
  if (benchmark.oversubscribed) json["oversubscribed"] = true;
  for (const Timing& launch : benchmark.launches) {
    encode_timing(json["launches"].emplace_back(), launch);
  }
}

Benchmark decode_benchmark(JsonFields fields) {
  Benchmark benchmark;
  benchmark.name = fields.required<std::string>("name");
  COMMTEST_JSON_READ(fields, benchmark, bytes, method, stopped_by, oversubscribed);
  for (const auto& [key, member] : kRates) {
    if (fields.has(key)) benchmark.*member = read_figure(fields, key);
  }
  if (fields.has("slowest")) benchmark.slowest = decode_slowest(fields.object("slowest"));
  for (JsonFields& launch : fields.objects("launches")) {
    decode_timing(launch, benchmark.launches.emplace_back());
  }
  decode_timing(fields, benchmark);
  return benchmark;
}

std::string render_csv(const std::vector<Benchmark>& benchmarks) {
  std::string text = "name,bytes,median_ns";
  for (const auto& figure : kTimes) text += fmt::format(",{}", figure.first);
  for (const auto& figure : kRates) text += fmt::format(",{}", figure.first);
  text += ",calls,launches,slowest_rank,slowest_host,oversubscribed\n";
  for (const auto& benchmark : benchmarks) text += csv_row(benchmark);
  return text;
}

}  // namespace commtest::report
