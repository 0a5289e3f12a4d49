#include "core/report/benchmark_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/report/algorithm_timings.hpp"
#include "core/support/json_fields.hpp"
#include "core/support/text.hpp"

namespace commtest::report {
namespace {

// The first row is the heading. The first and the last column are text; the others are numbers.
std::string aligned(const std::vector<Row>& rows) {
  if (rows.size() < 2) return "";
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string out;
  for (const Row& row : rows) {
    out += fmt::format("{:<{}}", one_line(row.front()), widths.front());
    for (std::size_t i = 1; i + 1 < row.size(); ++i) {
      out += fmt::format("  {:>{}}", row[i], widths[i]);
    }
    out += "  " + one_line(row.back()) + '\n';
  }
  return out;
}

std::string optional_duration(std::optional<double> nanoseconds) {
  return nanoseconds ? duration_text(*nanoseconds) : "-";
}

std::string gigabytes(std::optional<double> bytes) {
  return bytes ? fmt::format("{:.2f}", *bytes / 1e9) : "-";
}

// A side may be thousands of times faster, and two pairs may leave a factor of millions open.
std::string factor_text(double ratio) {
  return ratio >= 0.1 && ratio < 100 ? fmt::format("{:.3f}", ratio) : fmt::format("{:.3g}", ratio);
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
  for (const auto& benchmark : benchmarks) {
    if (!benchmark.extra.contains("algorithm")) rows.push_back(benchmark_row(benchmark));
  }
  return aligned(rows);
}

// Only the algorithms that gain somewhere have a row.
std::string algorithms_table(const std::vector<Benchmark>& benchmarks) {
  const std::vector<AlgorithmTimings> all = algorithm_timings(benchmarks);
  std::string out;
  int others = 0;
  for (AlgorithmTimings some : all) {
    others += static_cast<int>(
        std::erase_if(some.timings, [](const AlgorithmTiming& one) { return !one.gains(); }));
    if (some.timings.empty()) continue;
    Table table = some.table();
    table.rows.insert(table.rows.begin(), table.headings);
    out += fmt::format("\n{}\n{}", one_line(table.title), aligned(table.rows));
  }
  if (others > 0) {
    out += fmt::format("\n{} gained less than {:.0f}% at every size; --html shows them.\n",
                       counted(others, "timed algorithm"), 100 * kClearChange);
  }
  for (const std::string& line : algorithm_advice(all)) out += one_line(line) + '\n';
  return out;
}

std::string threshold_line(JsonFields& criteria) {
  return fmt::format("Threshold {:g}%. The intervals hold together with {:g}% confidence.\n",
                     100 * criteria.required<double>("threshold"),
                     100 * criteria.required<double>("confidence"));
}

std::string ab_table(const Json& ab) {
  JsonFields fields(ab, "the report's /ab");
  std::vector<Row> rows = {
      {"benchmark", "base", "new", "new / base", "at most", "pairs", "verdict"}};
  for (JsonFields& entry : fields.objects("benchmarks")) {
    rows.push_back({entry.required<std::string>("name"),
                    duration_text(entry.required<double>("base_ns")),
                    duration_text(entry.required<double>("new_ns")),
                    ratio_text(ab.at("benchmarks").at(rows.size() - 1)),
                    entry.has("at_most") ? factor_text(entry.required<double>("at_most")) : "-",
                    std::to_string(entry.required<std::vector<double>>("ratios").size()),
                    entry.required<std::string>("verdict")});
    if (entry.has("accepted_ratio"))
      rows.back().back() += " from " + factor_text(entry.required<double>("accepted_ratio"));
  }
  std::string out = printable(fmt::format("base: {}\nnew:  {}\n", side_text(fields.field("base")),
                                          side_text(fields.field("new"))));
  if (rows.size() == 1) return out;
  return out + aligned(rows) + threshold_line(fields);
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
  return aligned(rows) + threshold_line(comparison);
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
  std::string out;
  if (extra.has("comparison")) out += comparison_table(extra.object("comparison"));
  if (extra.has("ab")) out += (out.empty() ? "" : "\n") + ab_table(extra.field("ab"));
  if (out.empty()) out = timings_table(report.benchmarks) + algorithms_table(report.benchmarks);
  if (extra.has("trend")) out += trend_table(extra.object("trend"));
  return out.empty() ? out : out + '\n';
}

std::string ratio_text(const Json& benchmark) {
  JsonFields fields(benchmark, "a benchmark of the report's /ab");
  const auto text = [&](const char* key) { return factor_text(fields.required<double>(key)); };
  if (!fields.has("low")) return text("ratio");
  return fmt::format("{} [{}, {}]", text("ratio"), text("low"), text("high"));
}

std::string side_text(const Json& side) {
  JsonFields fields(side, "a side of the report's /ab");
  std::vector<std::string> words;
  for (const auto& [name, value] :
       fields.required<std::map<std::string, std::string>>("environment"))
    words.push_back(fmt::format("{}={}", name, value));
  return fmt::format("{} ({}){}{}", fields.required<std::string>("library"),
                     fields.required<std::string>("path"), words.empty() ? "" : " with ",
                     shell_line(words));
}

std::string verdict_text(const Json& benchmark) {
  JsonFields fields(benchmark, "a compared benchmark of the report");
  return fmt::format("{}: {}", fields.required<std::string>("verdict"),
                     fields.has("ratio")
                         ? "new / base is " + ratio_text(benchmark)
                         : effect_text(fields, fields.has("adjusted") ? "adjusted" : "raw"));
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
