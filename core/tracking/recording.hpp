#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/report/model.hpp"
#include "core/stats/control.hpp"
#include "core/tracking/failures.hpp"

// Stored reports, cut down to what `compare` and `trend` use.
namespace commtest::tracking {

// A field of a benchmark that ran on other ranks than the cases of its report.
constexpr const char* kRanksOfBenchmark = "ranks";

// One benchmark's launches.
struct Launches {
  std::string name;
  std::uint64_t bytes = 0;
  std::string method;  // empty if the report does not say
  int ranks = 0;
  std::vector<double> levels;    // the logarithm of each launch's median
  std::vector<double> controls;  // and of its control, for the launches that have one

  void add(const Launches& more);
  bool controlled() const { return controls.size() == levels.size(); }
  std::vector<stats::Controlled> pairs() const;  // needs controlled()
};

// What might explain a change, by name: the library, the hosts, and the run's `environment` and
// `settings`.
using Environment = std::map<std::string, std::string>;

struct Recording {
  std::string path;
  std::string started;
  int ranks = 0;
  bool complete = true;
  bool has_error = false;  // a finding that failed the run
  Environment environment;
  std::vector<std::pair<std::string, CaseHistory>> cases;
  std::vector<Launches> benchmarks;
};

struct Archive {
  std::vector<Recording> recordings;    // oldest first
  std::vector<std::string> unreadable;  // for each other file, its name and the cause
  bool newest_is_unreadable = false;    // by the time at which the files were written
};

// Calls `read` with each index below `count`, from several threads.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& read);

// The path itself, or if it is a folder every *.json file under it. Throws UsageError.
std::vector<std::string> report_files(const std::string& path);

// Keeps the benchmarks that match one of the globs, or all if there are none.
Recording condense(const report::Report& report, std::string path,
                   const std::vector<std::string>& globs);

// `files` are those of `path`. Throws UsageError if not one is a report, or if a glob matches no
// benchmark.
Archive read_archive(const std::string& path, const std::vector<std::string>& files,
                     const std::vector<std::string>& globs);

// A warning for each file that could not be used.
void flag_unreadable(const Archive& archive, report::Report& result);

struct Difference {
  std::string key;
  std::string before;  // empty if it was not set
  std::string after;

  std::string text() const;
};

std::vector<Difference> differences(const Environment& before, const Environment& after);
void to_json(Json& json, const Difference& difference);

// For storing: more digits would only be noise.
double rounded(double value, double steps_per_unit);

// For storing a difference of logarithms. A ratio keeps five digits however small it is, and stays
// finite, which a bound from two launches would not.
double ratio_of(double shift);
double change_of(double shift);  // 0.2 is 20% slower

}  // namespace commtest::tracking
