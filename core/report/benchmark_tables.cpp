#include "core/report/benchmark_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/json_fields.hpp"
#include "core/support/text.hpp"

namespace commtest::report {
namespace {

using Row = std::vector<std::string>;

// The first row is the heading. The first and the last column are text; the others are numbers.
std::string aligned(const std::vector<Row>& rows) {
  if (rows.size() < 2) return "";
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string out;
  for (const Row& row : rows) {
    out += fmt::format("{:<{}}", printable(row.front()), widths.front());
    for (std::size_t i = 1; i + 1 < row.size(); ++i) {
      out += fmt::format("  {:>{}}", row[i], widths[i]);
    }
    out += "  " + printable(row.back()) + '\n';
  }
  return out;
}

std::string optional_duration(std::optional<double> nanoseconds) {
  return nanoseconds ? duration_text(*nanoseconds) : "-";
}

std::string gigabytes(std::optional<double> bytes) {
  return bytes ? fmt::format("{:.2f}", *bytes / 1e9) : "-";
}

Row benchmark_row(const Benchmark& benchmark) {
  const auto& slowest = benchmark.slowest;
  return {benchmark.name,
          duration_text(benchmark.median_ns),
          benchmark.low_ns && benchmark.high_ns
              ? duration_text(*benchmark.low_ns) + " - " + duration_text(*benchmark.high_ns)
              : "-",
          optional_duration(benchmark.p95_ns),
          optional_duration(benchmark.p99_ns),
          optional_duration(benchmark.mean_ns),
          gigabytes(benchmark.bytes_per_second),
          gigabytes(benchmark.bus_bytes_per_second),
          slowest ? fmt::format("{} on {}", slowest->rank, slowest->host) : "-"};
}

std::string timings_table(const std::vector<Benchmark>& benchmarks) {
  std::vector<Row> rows = {{"benchmark", "median", "interval", "p95", "p99", "OSU mean", "GB/s",
                            "bus GB/s", "slowest rank"}};
  for (const auto& benchmark : benchmarks) rows.push_back(benchmark_row(benchmark));
  return aligned(rows);
}

std::string effect_text(JsonFields& entry, const char* key) {
  if (!entry.has(key)) return "-";
  JsonFields effect = entry.object(key);
  std::string text = change_text(effect.required<double>("change"));
  if (!effect.has("low")) return text;
  return fmt::format("{} [{}, {}]", text, change_text(effect.required<double>("low")),
                     change_text(effect.required<double>("high")));
}

Row comparison_row(JsonFields& entry) {
  bool machine_changed = false;
  entry.optional("machine_changed", machine_changed);
  return {entry.required<std::string>("name"),
          duration_text(entry.object("base").required<double>("median_ns")),
          duration_text(entry.object("new").required<double>("median_ns")),
          effect_text(entry, "raw"),
          effect_text(entry, "adjusted"),
          entry.has("detectable")
              ? fmt::format("{:.1f}%", 100 * entry.required<double>("detectable"))
              : "none",
          entry.required<std::string>("verdict") + (machine_changed ? " (machine changed)" : "")};
}

std::string comparison_table(JsonFields comparison) {
  std::vector<Row> rows = {{"benchmark", "base", "new", "raw change", "adjusted by the control",
                            "detectable", "verdict"}};
  for (JsonFields& entry : comparison.objects("benchmarks")) rows.push_back(comparison_row(entry));
  if (rows.size() == 1) return "";
  return aligned(rows) +
         fmt::format("Threshold {:g}%. The intervals hold together with {:g}% confidence.\n",
                     100 * comparison.required<double>("threshold"),
                     100 * comparison.required<double>("confidence"));
}

Row trend_row(JsonFields& series) {
  const auto medians = series.required<std::vector<double>>("median_ns");
  if (medians.empty()) throw series.error("median_ns", "expected at least one value");
  std::string steps;
  for (JsonFields& point : series.objects("change_points")) {
    steps += fmt::format("{}{} on {}", steps.empty() ? "" : ", ",
                         change_text(point.required<double>("change")),
                         point.required<std::string>("started").substr(0, 10));
  }
  if (steps.empty()) steps = series.required<bool>("testable") ? "none" : "too few nights";
  return {series.required<std::string>("name"), std::to_string(series.required<int>("ranks")),
          std::to_string(medians.size()),       duration_text(medians.front()),
          duration_text(medians.back()),        steps};
}

std::string trend_table(JsonFields trend) {
  std::vector<Row> rows = {{"benchmark", "ranks", "nights", "first", "latest", "change points"}};
  for (JsonFields& series : trend.objects("benchmarks")) rows.push_back(trend_row(series));
  return aligned(rows);
}

}  // namespace

std::string benchmark_tables(const Report& report) {
  JsonFields extra(report.extra, "report");
  std::string out = timings_table(report.benchmarks);
  if (extra.has("comparison")) out += comparison_table(extra.object("comparison"));
  if (extra.has("trend")) out += trend_table(extra.object("trend"));
  return out.empty() ? out : out + '\n';
}

std::string duration_text(double nanoseconds) {
  constexpr const char* kUnits[] = {"ns", "us", "ms", "s"};
  double value = nanoseconds;
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < std::size(kUnits); ++unit) value /= 1000;
  const int decimals = value < 9.995 ? 2 : (value < 99.95 ? 1 : 0);
  return fmt::format("{:.{}f} {}", value, decimals, kUnits[unit]);
}

std::string change_text(double fraction) { return fmt::format("{:+.1f}%", 100 * fraction); }

}  // namespace commtest::report
