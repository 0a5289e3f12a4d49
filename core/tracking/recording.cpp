#include "core/tracking/recording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <filesystem>
#include <future>
#include <thread>

#include "core/report/json.hpp"
#include "core/support/errors.hpp"
#include "core/support/json_fields.hpp"
#include "core/support/text.hpp"

namespace commtest::tracking {
namespace {

constexpr unsigned kMostReaders = 8;
constexpr const char* kSettingMark = "setting ";

Environment environment_of(const report::Report& report) {
  const report::Run& run = report.run;
  Environment environment = run.environment;
  environment.erase("scheduler_job");  // new in every run
  for (const auto& [name, value] : run.settings) environment[kSettingMark + name] = value;
  // Open MPI puts the working folder at the end of this list.
  if (const auto path = environment.find(std::string(kSettingMark) + "mca_base_param_file_path");
      path != environment.end())
    path->second = path->second.substr(0, path->second.rfind(':'));
  environment["library"] = run.mpi_library;
  environment["commtest"] = run.tool_version;
  environment["hosts"] = fmt::format("{}", fmt::join(run.hosts, ","));
  environment["ranks_per_host"] = fmt::format("{}", fmt::join(run.ranks_per_host, ","));
  if (std::ranges::any_of(report.benchmarks, &report::Benchmark::oversubscribed)) {
    environment["oversubscribed"] = "yes";
  }
  return environment;
}

Launches launches_of(const report::Benchmark& benchmark, int ranks) {
  Launches launches{benchmark.name, benchmark.bytes, benchmark.method, ranks};
  JsonFields(benchmark.extra, "benchmark " + benchmark.name)
      .optional(kRanksOfBenchmark, launches.ranks);
  const auto add = [&](const report::Timing& launch) {
    if (launch.median_ns <= 0) return;
    launches.levels.push_back(std::log(launch.median_ns));
    if (launch.control_ns > 0) launches.controls.push_back(std::log(*launch.control_ns));
  };
  if (benchmark.launches.empty()) add(benchmark);
  std::ranges::for_each(benchmark.launches, add);
  return launches;
}

struct Reading {
  std::optional<Recording> recording;
  std::string error;
  std::filesystem::file_time_type written;
};

std::vector<Reading> read_all(const std::vector<std::string>& files,
                              const std::vector<std::string>& globs) {
  std::vector<Reading> readings(files.size());
  in_parallel(files.size(), [&](std::size_t i) {
    std::error_code named_below;
    readings[i].written = std::filesystem::last_write_time(files[i], named_below);
    try {
      readings[i].recording = condense(report::read_report(files[i]), files[i], globs);
    } catch (const UsageError& error) {
      readings[i].error = error.what();
    }
  });
  return readings;
}

void require_match(const Archive& archive, const std::string& glob) {
  for (const Recording& recording : archive.recordings) {
    for (const Launches& benchmark : recording.benchmarks) {
      if (glob_matches(glob, benchmark.name)) return;
    }
  }
  throw UsageError(fmt::format("--filter {} matches no benchmark in {}{}", glob,
                               archive.recordings.front().path,
                               archive.recordings.size() > 1 ? " or the reports beside it" : ""));
}

}  // namespace

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& read) {
  std::atomic<std::size_t> next = 0;
  const auto read_some = [&] {
    for (std::size_t i = next++; i < count; i = next++) read(i);
  };
  std::vector<std::future<void>> readers(
      std::clamp(std::thread::hardware_concurrency(), 1U, kMostReaders));
  for (auto& reader : readers) reader = std::async(std::launch::async, read_some);
  for (auto& reader : readers) reader.get();
}

void Launches::add(const Launches& more) {
  levels.insert(levels.end(), more.levels.begin(), more.levels.end());
  controls.insert(controls.end(), more.controls.begin(), more.controls.end());
}

std::vector<stats::Controlled> Launches::pairs() const {
  std::vector<stats::Controlled> all;
  all.reserve(levels.size());
  for (std::size_t i = 0; i < levels.size(); ++i) all.push_back({levels[i], controls[i]});
  return all;
}

std::vector<std::string> report_files(const std::string& path) {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  try {
    if (!fs::is_directory(path)) return {path};
    for (const auto& entry : fs::recursive_directory_iterator(path)) {
      std::error_code dangling;  // such a link is named when it is read
      if (entry.path().extension() != ".json" || entry.is_directory(dangling)) continue;
      if (entry.is_other(dangling)) continue;  // reading a pipe could wait for ever
      files.push_back(entry.path());
    }
  } catch (const fs::filesystem_error& error) {
    throw UsageError(fmt::format("cannot read {}: {}", path, error.code().message()));
  }
  std::ranges::sort(files);
  return files;
}

Recording condense(const report::Report& report, std::string path,
                   const std::vector<std::string>& globs) {
  Recording recording{
      std::move(path),
      report.run.started,
      report.run.ranks,
      report.run.complete,
      std::ranges::count(report.findings, report::Severity::error, &report::Finding::severity) > 0,
      environment_of(report)};
  for (const auto& result : report.cases)
    recording.cases.emplace_back(result.id, CaseHistory::of(result));
  for (const auto& benchmark : report.benchmarks) {
    const auto matches = [&](const std::string& glob) {
      return glob_matches(glob, benchmark.name);
    };
    if (!globs.empty() && std::ranges::none_of(globs, matches)) continue;
    Launches launches = launches_of(benchmark, report.run.ranks);
    if (!launches.levels.empty()) recording.benchmarks.push_back(std::move(launches));
  }
  return recording;
}

Archive read_archive(const std::string& path, const std::vector<std::string>& files,
                     const std::vector<std::string>& globs) {
  if (files.empty()) throw UsageError(fmt::format("the folder {} holds no *.json file", path));
  std::vector<Reading> readings = read_all(files, globs);
  Archive archive;
  archive.newest_is_unreadable =
      !std::ranges::max_element(readings, {}, [](const Reading& reading) {
         return std::pair(reading.written, !reading.recording);
       })->recording;
  for (Reading& reading : readings) {
    if (reading.recording) {
      archive.recordings.push_back(std::move(*reading.recording));
    } else {
      archive.unreadable.push_back(std::move(reading.error));
    }
  }
  if (archive.recordings.empty()) throw UsageError(archive.unreadable.front());
  std::ranges::stable_sort(archive.recordings, {}, &Recording::started);
  for (const auto& glob : globs) require_match(archive, glob);
  return archive;
}

void flag_unreadable(const Archive& archive, report::Report& result) {
  for (const auto& error : archive.unreadable) {
    result.findings.push_back(
        {report::Severity::warning, "unreadable-report", {}, "Left out: " + error});
  }
}

std::string Difference::text() const {
  const auto shown = [](const std::string& value) { return value.empty() ? "(unset)" : value; };
  return fmt::format("{}: {} -> {}", key, shown(before), shown(after));
}

std::vector<Difference> differences(const Environment& before, const Environment& after) {
  std::map<std::string, Difference> all;
  for (const auto& [key, value] : before) all[key].before = value;
  for (const auto& [key, value] : after) all[key].after = value;
  const auto has_settings = [](const Environment& side) {
    const auto first = side.lower_bound(kSettingMark);
    return first != side.end() && first->first.starts_with(kSettingMark);
  };
  const bool settings_compare =
      has_settings(before) && has_settings(after) && all["library"].before == all["library"].after;
  std::vector<Difference> found;
  for (const auto& [key, values] : all) {
    // Another release has other control variables, and an older report has none.
    if (key.starts_with(kSettingMark) && !settings_compare) continue;
    if (values.before != values.after) found.push_back({key, values.before, values.after});
  }
  return found;
}

void to_json(Json& json, const Difference& difference) {
  json = {{"key", difference.key}, {"before", difference.before}, {"after", difference.after}};
}

double rounded(double value, double steps_per_unit) {
  return std::round(value * steps_per_unit) / steps_per_unit;
}

double ratio_of(double shift) {
  constexpr double kLargestShift = 100;
  const double ratio = std::exp(std::clamp(shift, -kLargestShift, kLargestShift));
  return rounded(ratio, std::pow(10, 4 - std::floor(std::log10(ratio))));
}

double change_of(double shift) { return rounded(ratio_of(shift) - 1, 1e4); }

}  // namespace commtest::tracking
