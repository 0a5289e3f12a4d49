#include "core/tracking/trend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/report/benchmark_tables.hpp"
#include "core/stats/change_points.hpp"
#include "core/support/text.hpp"

namespace commtest::tracking {
namespace {

using report::Severity;

// The chance that a folder without any change shows a change point.
constexpr double kAlpha = 0.01;
// How far a change point may lie from the true night.
constexpr std::size_t kNearbyNights = 2;

struct Night {
  std::size_t index;  // in the archive
  const Recording* recording;
  const Launches* launches;
};

// One benchmark at one number of ranks and by one method.
using Series = std::vector<Night>;

std::vector<Series> series_in(const Archive& archive) {
  std::vector<Series> all;
  std::map<std::tuple<std::string_view, int, std::string_view>, std::size_t> places;
  for (std::size_t index = 0; index < archive.recordings.size(); ++index) {
    const Recording& recording = archive.recordings[index];
    for (const Launches& launches : recording.benchmarks) {
      const auto [place, first] =
          places.try_emplace({launches.name, launches.ranks, launches.method}, all.size());
      if (first) all.emplace_back();
      all[place->second].push_back({index, &recording, &launches});
    }
  }
  return all;
}

// Of each night: the median of its launches, and the interval of that.
struct Levels {
  std::vector<double> medians;
  std::vector<double> lows;
  std::vector<double> highs;

  void add(stats::Values launches) {
    const stats::Interval interval = stats::median_interval(launches);
    medians.push_back(stats::median(launches));
    lows.push_back(interval.low);
    highs.push_back(interval.high);
  }
};

Levels raw_levels(const Series& series) {
  Levels levels;
  for (const Night& night : series) levels.add(night.launches->levels);
  return levels;
}

// Each night as it would have been at the history's median control. A night without a control
// stays as it was; if most are such, there are no adjusted levels.
std::optional<Levels> adjusted_levels(const Series& series) {
  std::vector<stats::Controlled> history;
  std::size_t nights = 0;
  for (const Night& night : series) {
    if (!night.launches->controlled()) continue;
    ++nights;
    std::ranges::copy(night.launches->pairs(), std::back_inserter(history));
  }
  if (2 * nights <= series.size()) return {};
  const std::vector<double> adjusted = stats::at_usual_control(history);
  auto next = adjusted.begin();
  Levels levels;
  for (const Night& night : series) {
    std::vector<double> launches = night.launches->levels;
    if (night.launches->controlled()) std::ranges::generate(launches, [&] { return *next++; });
    levels.add(launches);
  }
  return levels;
}

Json nanoseconds(const std::vector<double>& levels) {
  Json times = Json::array();
  for (const double level : levels) times.push_back(rounded(std::exp(level), 100));
  return times;
}

// What changed on the night of `series[index]`, or failing that on the nearest night with a change.
std::pair<const Recording*, std::vector<Difference>> cause_near(const Series& series,
                                                                std::size_t index) {
  for (std::size_t distance = 0; distance <= kNearbyNights; ++distance) {
    for (const std::size_t night : {index - distance, index + distance}) {
      const Recording* recording = series.at(night).recording;
      auto changed =
          differences(series.at(night - 1).recording->environment, recording->environment);
      if (!changed.empty()) return {recording, std::move(changed)};
    }
  }
  return {};
}

struct Step {
  stats::ChangePoint point;
  double before;  // the level
  bool stands;    // it is a slowdown that no later step has undone
};

std::vector<Step> steps_in(stats::Values levels, stats::StepCriteria criteria) {
  const auto points = stats::find_change_points(levels, criteria);
  std::vector<Step> steps;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::size_t first = i == 0 ? 0 : points[i - 1].index;
    double since = 0;
    bool stands = true;
    for (std::size_t later = i; later < points.size(); ++later) {
      since += points[later].shift;
      stands = stands && since >= criteria.smallest_shift;
    }
    steps.push_back(
        {points[i], stats::median(levels.subspan(first, points[i].index - first)), stands});
  }
  return steps;
}

Json report_step(const Series& series, const Step& step, report::Report& result) {
  const Night& night = series[step.point.index];
  const double before = std::exp(step.before);
  const double after = std::exp(step.before + step.point.shift);
  const double change = change_of(step.point.shift);
  const auto [changed_in, changed] = cause_near(series, step.point.index);
  Json point = {{"night", night.index},
                {"started", night.recording->started},
                {"file", night.recording->path},
                {"change", change},
                {"before_ns", rounded(before, 100)},
                {"after_ns", rounded(after, 100)},
                {"stands", step.stands},
                {"environment", changed}};

  std::string message = fmt::format(
      "{} got {} on {} ({}): {}, from {} to {}{}\n", night.launches->name,
      change > 0 ? "slower" : "faster", night.recording->started, night.recording->path,
      report::change_text(change), report::duration_text(before), report::duration_text(after),
      change > 0 && !step.stands ? "; it has since recovered" : "");
  if (changed.empty()) {
    message += "Nothing that the reports record changed around that night.";
  } else {
    point["environment_changed"] = changed_in->started;
    message += changed_in == night.recording ? "Changed that night:"
                                             : fmt::format("Changed on {}:", changed_in->started);
    for (const Difference& difference : changed) message += "\n  " + difference.text();
  }
  Json fields = point;
  fields["benchmark"] = night.launches->name;
  result.findings.push_back(
      {step.stands ? Severity::error : Severity::info, "change-point", {}, message, fields});
  return point;
}

Json analyse(const Series& series, stats::StepCriteria criteria, report::Report& result) {
  const Levels raw = raw_levels(series);
  const std::optional<Levels> adjusted = adjusted_levels(series);
  const Levels& deciding = adjusted ? *adjusted : raw;
  Json json = {{"name", series.front().launches->name},
               {"bytes", series.front().launches->bytes},
               {"ranks", series.front().launches->ranks},
               {"testable", stats::can_show_change(series.size(), criteria.alpha)}};
  Json& nights = json["nights"];
  for (const Night& night : series) nights.push_back(night.index);
  json["median_ns"] = nanoseconds(raw.medians);
  if (adjusted) json["adjusted_ns"] = nanoseconds(adjusted->medians);
  json["low_ns"] = nanoseconds(deciding.lows);
  json["high_ns"] = nanoseconds(deciding.highs);
  Json& points = json["change_points"] = Json::array();
  for (const Step& step : steps_in(deciding.medians, criteria)) {
    points.push_back(report_step(series, step, result));
  }
  return json;
}

void flag_too_short(std::size_t longest, double alpha, report::Report& result) {
  std::size_t needed = longest;
  while (!stats::can_show_change(needed, alpha)) ++needed;
  if (needed == longest) return;
  result.findings.push_back(
      report::inconclusive({}, fmt::format("The longest history has {}; a change point needs {}.",
                                           counted(longest, "night"), needed)));
}

// A history that looks flat says nothing of a night that gave no timings to trust.
void flag_newest(const Archive& archive, report::Report& result) {
  if (archive.newest_is_unreadable)
    result.findings.push_back(report::inconclusive({}, "The newest file cannot be read."));
  if (archive.recordings.empty()) return;
  const Recording& newest = archive.recordings.back();
  const auto failed = [](const auto& entry) { return fails_run(entry.second.status, false); };
  if (!newest.complete || newest.has_error || std::ranges::any_of(newest.cases, failed))
    result.findings.push_back(
        report::inconclusive({}, "The newest run failed: see `commtest report` on " + newest.path));
}

}  // namespace

void trend(const Archive& archive, double threshold, report::Report& result) {
  const std::vector<Series> all = series_in(archive);
  const stats::StepCriteria criteria{kAlpha / std::max<std::size_t>(all.size(), 1),
                                     std::log1p(threshold)};
  Json nights = Json::array();
  for (const Recording& recording : archive.recordings) {
    nights.push_back({{"started", recording.started}, {"file", recording.path}});
  }
  Json benchmarks = Json::array();
  std::size_t longest = 0;
  for (const Series& series : all) {
    benchmarks.push_back(analyse(series, criteria, result));
    longest = std::max(longest, series.size());
  }
  flag_too_short(longest, criteria.alpha, result);
  flag_newest(archive, result);
  flag_unreadable(archive, result);
  Json& json = result.extra["trend"];
  json["threshold"] = threshold;
  json["nights"] = std::move(nights);
  json["benchmarks"] = std::move(benchmarks);
}

}  // namespace commtest::tracking
