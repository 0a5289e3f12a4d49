#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/html/chart.hpp"
#include "core/html/sections.hpp"
#include "core/report/algorithm_timings.hpp"
#include "core/report/benchmark_tables.hpp"
#include "core/support/text.hpp"

namespace commtest::html {
namespace {

using report::change_text;
using report::duration_text;

std::string duration_of(const Json& object, const char* key) {
  return object.contains(key) ? duration_text(object.at(key)) : "";
}

std::string interval_of(const Json& timing) {
  if (!timing.contains("low_ns")) return "";
  return duration_of(timing, "low_ns") + " to " + duration_of(timing, "high_ns");
}

std::string effect_of(const Json& benchmark, const char* key) {
  if (!benchmark.contains(key)) return "";
  const Json& effect = benchmark.at(key);
  std::string change = change_text(effect.at("change"));
  if (!effect.contains("low")) return change;
  return fmt::format("{} ({} to {})", change, change_text(effect.at("low")),
                     change_text(effect.at("high")));
}

// Latency against size: benchmarks whose names differ only in the size share a chart.
class SizeCharts {
 public:
  explicit SizeCharts(std::string subtitle, std::optional<double> ratio_limit = {})
      : subtitle_(std::move(subtitle)), ratio_limit_(ratio_limit) {}

  void add(const Json& benchmark, const Json& timing, std::vector<Point> Chart::* line) {
    add(benchmark,
        Point{0, timing.at("median_ns"), timing.value("low_ns", 0.0), timing.value("high_ns", 0.0)},
        line);
  }

  void add(const Json& benchmark, Point point, std::vector<Point> Chart::* line) {
    const auto bytes = benchmark.value("bytes", std::uint64_t{0});
    const auto name = benchmark.at("name").get<std::string>();
    const std::string family = report::without_size(name, bytes);
    if (bytes == 0 || family == name) return;
    point.x = std::log2(bytes);
    point.label = size_text(static_cast<double>(bytes));
    (charts_[family].*line).push_back(std::move(point));
  }

  void draw(Element body) {
    const Element charts = body.add("div", "", "charts");
    for (auto& [family, chart] : charts_) {
      chart.title = family;
      chart.subtitle = subtitle_;
      chart.ratio_limit = ratio_limit_;
      std::ranges::sort(chart.series, {}, &Point::x);
      std::ranges::sort(chart.earlier, {}, &Point::x);
      if (chart.series.size() > 1 || ratio_limit_) chart.draw(charts);
    }
  }

 private:
  std::string subtitle_;
  std::optional<double> ratio_limit_;
  std::map<std::string, Chart> charts_;
};

Element judged_row(Element table, const Json& benchmark) {
  const std::map<std::string, const char*> classes = {
      {"regression", "bad"}, {"improvement", "good"}, {"inconclusive", "warn"}};
  const Element row = table.add("tr");
  const auto verdict = benchmark.value("verdict", "");
  row.cell(benchmark.value("name", ""));
  row.cell(verdict, classes.contains(verdict) ? classes.at(verdict) : "faint");
  return row;
}

void add_changes(Element body, const char* heading, const Json& changes, const char* key) {
  if (changes.empty()) return;
  body.add("h3", heading);
  const Element table = body.table({"", "Before", "After"});
  for (const Json& change : changes) {
    const Element row = table.add("tr");
    for (const char* field : {key, "before", "after"}) row.cell(change.value(field, ""));
  }
}

}  // namespace

Chart history_of(const Json& benchmark, const Json& nights) {
  const auto points = [&](const char* key) {
    std::vector<Point> line;
    for (const Json& night : benchmark.at("nights")) {
      const auto started = nights.at(night.get<std::size_t>()).value("started", "");
      line.push_back({night, benchmark.at(key).at(line.size()), 0, 0, started.substr(0, 10)});
    }
    return line;
  };
  const bool adjusted = benchmark.contains("adjusted_ns");
  Chart chart{benchmark.at("name"), counted(benchmark.value("ranks", 0), "rank"),
              points(adjusted ? "adjusted_ns" : "median_ns")};
  for (std::size_t i = 0; benchmark.contains("low_ns") && i < chart.series.size(); ++i) {
    chart.series[i].low_ns = benchmark.at("low_ns").at(i);
    chart.series[i].high_ns = benchmark.at("high_ns").at(i);
  }
  if (adjusted) {
    chart.earlier = points("median_ns");
    chart.subtitle += "; adjusted by the control, with the raw median in grey";
  }
  for (const Json& step : benchmark.at("change_points")) {
    chart.markers.push_back({step.at("night").get<double>() - 0.5, change_text(step.at("change"))});
  }
  return chart;
}

void add_benchmarks(Element body, const Json& benchmarks) {
  body.add("h2", "Benchmarks");
  SizeCharts charts("Median of the slowest rank, with its 95% interval");
  for (const Json& benchmark : benchmarks) charts.add(benchmark, benchmark, &Chart::series);
  charts.draw(body);

  const Element table = body.table({"Benchmark", ">Median", ">95% interval", ">p95", ">p99",
                                    ">Mean", ">Bus MB/s", "Slowest rank"});
  for (const Json& benchmark : benchmarks) {
    const Element row = table.add("tr");
    const Element name = row.cell(benchmark.value("name", ""));
    if (benchmark.value("oversubscribed", false)) name.add("span", " oversubscribed", "warn");
    row.number(duration_of(benchmark, "median_ns"));
    row.number(interval_of(benchmark));
    for (const char* key : {"p95_ns", "p99_ns", "mean_ns"}) row.number(duration_of(benchmark, key));
    const double bus = benchmark.value("bus_bytes_per_second", 0.0);
    row.number(bus > 0 ? fmt::format("{:.1f}", bus / 1e6) : "");
    const Json slowest = benchmark.value("slowest", Json::object());
    row.cell(slowest.empty()
                 ? ""
                 : fmt::format("{} on {}", slowest.value("rank", 0), slowest.value("host", "")));
  }
}

void add_algorithm_timings(Element body, const std::vector<report::Benchmark>& benchmarks) {
  const std::vector<report::AlgorithmTimings> all = report::algorithm_timings(benchmarks);
  if (!all.empty()) body.add("h2", "Algorithms");
  for (const std::string& line : algorithm_advice(all)) body.add("pre", line, "command");
  for (const report::AlgorithmTimings& some : all) {
    const report::Table table = some.table();
    body.add("h3", table.title);
    const Element rows = body.table(table.headings, "ratios");
    const Element charts = body.add("div", "", "charts");
    for (std::size_t i = 0; i < some.timings.size(); ++i) {
      const report::AlgorithmTiming& timing = some.timings[i];
      const Element row = rows.add("tr");
      for (const std::string& cell : table.rows[i])
        row.cell(cell, timing.objection.empty() ? "" : "faint");
      Chart chart = {timing.name,
                     "Below 1 it gains, above the red line it loses; " + table.rows[i].back()};
      chart.ratio_limit = 1 + report::kClearChange;
      for (const auto& [bytes, ratio] : timing.ratios)
        chart.series.push_back(
            {std::log2(bytes + 1), ratio, 0, 0, size_text(static_cast<double>(bytes))});
      if (timing.gains() || i == 0) chart.draw(charts);
    }
  }
}

void add_comparison_table(Element body, const Json& comparison) {
  const Element table = body.table({"Benchmark", "Verdict", ">Base", ">New", ">Raw change",
                                    ">Adjusted by the control", ">Detectable"});
  for (const Json& benchmark : comparison.at("benchmarks")) {
    const Element row = judged_row(table, benchmark);
    for (const char* side : {"base", "new"})
      row.number(duration_of(benchmark.at(side), "median_ns"));
    for (const char* effect : {"raw", "adjusted"}) row.number(effect_of(benchmark, effect));
    row.number(benchmark.contains("detectable") ? change_text(benchmark.at("detectable"))
                                                : "nothing");
  }
}

void add_comparison(Element body, const Json& comparison) {
  body.add("h2", "Comparison");
  add_comparison_table(body, comparison);
  SizeCharts charts("New, with its 95% interval; the base in grey");
  for (const Json& benchmark : comparison.at("benchmarks")) {
    charts.add(benchmark, benchmark.at("base"), &Chart::earlier);
    charts.add(benchmark, benchmark.at("new"), &Chart::series);
  }
  charts.draw(body);
  add_changes(body, "Cases whose status changed", comparison.value("cases", Json::array()), "id");
  add_changes(body, "Differences in the environment",
              comparison.value("environment", Json::array()), "key");
}

void add_ab(Element body, const Json& ab) {
  body.add("h2", "New against base");
  for (const char* side : {"base", "new"})
    body.add("p", fmt::format("{}: {}", side, report::side_text(ab.at(side))));
  SizeCharts charts("The new time over that of the base, with its interval; the threshold in red",
                    1 + ab.at("threshold").get<double>());
  for (const Json& benchmark : ab.at("benchmarks"))
    charts.add(
        benchmark,
        Point{0, benchmark.at("ratio"), benchmark.value("low", 0.0), benchmark.value("high", 0.0)},
        &Chart::series);
  charts.draw(body);
  const Element table =
      body.table({"Benchmark", "Verdict", ">Base", ">New", ">New / base", ">Pairs"});
  for (const Json& benchmark : ab.at("benchmarks")) {
    const Element row = judged_row(table, benchmark);
    for (const char* side : {"base_ns", "new_ns"}) row.number(duration_of(benchmark, side));
    row.number(report::ratio_text(benchmark));
    row.number(std::to_string(benchmark.at("ratios").size()));
  }
}

void add_trend(Element body, const Json& trend) {
  body.add("h2", "History of " + counted(trend.at("nights").size(), "report"));
  const Element changed = body.add("div", "", "charts");
  std::vector<Chart> flat;
  for (const Json& benchmark : trend.at("benchmarks")) {
    Chart chart = history_of(benchmark, trend.at("nights"));
    if (chart.markers.empty()) {
      flat.push_back(std::move(chart));
    } else {
      chart.draw(changed);
    }
  }
  if (flat.empty()) return;
  const bool all_flat = flat.size() == trend.at("benchmarks").size();
  const Element rest =
      body.folded(counted(flat.size(), "benchmark") + " with no change point", all_flat)
          .add("div", "", "charts");
  for (const Chart& chart : flat) chart.draw(rest);
}

}  // namespace commtest::html
