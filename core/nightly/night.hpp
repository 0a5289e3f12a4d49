#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/report/model.hpp"
#include "core/tracking/recording.hpp"

// One night in a folder of its own. Its cases are stored apart from the rest, so that a long
// history is quick to read.
namespace commtest::nightly {

using Names = std::vector<std::string>;
bool has_name(const Names& names, const std::string& name);

constexpr const char* kNightFile = "night.json";
constexpr const char* kCasesFile = "cases.json";
constexpr const char* kAcceptedFile = "accepted.json";
constexpr const char* kNightPage = "index.html";

// The `night` of a report. docs/nightly.md describes the fields.
struct Facts {
  int series = 0;
  std::string name;
  int good_nights = 0;
  bool is_whole = false;
  bool ran_suites = false;
  Names new_failures;
  Names old_failures;
  Names defects;
  Names slower;
  Names changes;
  Names accepted_cases;
  Names accepted_benchmarks;
  std::map<std::string, double> accepted_ratios;
  std::uintmax_t cases_bytes = 0;

  bool accepts() const {
    return !accepted_cases.empty() || !accepted_benchmarks.empty() || !accepted_ratios.empty();
  }
};

// What a night found, before it is stored.
struct Outcome {
  report::Report report;
  Facts facts;
  report::Report accepted;  // the failures that it accepted

  // Fills in what the cases say.
  void note_cases();
  report::Report with_facts() const;
};

// What is kept in memory of an earlier night.
struct Night {
  Facts facts;
  report::Verdict verdict = report::Verdict::bad;
  tracking::Recording recording;
  std::map<std::string, double> ratios;  // of this library's times to the base's
  Names gains;                           // the benchmarks whose ratio fell below the usual one

  bool is_good() const { return verdict == report::Verdict::good && facts.is_whole; }
};

// The report's cases with a failure that nothing explains, and of each only such problems.
report::Report new_failures_in(const report::Report& report);

// Of the new times to the base's, by benchmark; none if the report has no `ab`.
std::map<std::string, double> ratios_in(const report::Report& report);

// "0012-2027-01-02"
std::string night_name(int number, const std::string& started);

// Each throws std::system_error. A night that is begun counts as cut off until it is stored.
void begin_night(const std::filesystem::path& series, const Facts& facts, const report::Run& run);
Night store_night(const std::filesystem::path& series, Outcome outcome, const std::string& page);

// Throws UsageError if it is damaged.
Night read_night(const std::filesystem::path& folder);

}  // namespace commtest::nightly
