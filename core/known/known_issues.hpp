#pragma once

#include <regex.h>

#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/harness/library.hpp"
#include "core/report/model.hpp"

// The entries that docs/known-issues.md describes.
namespace commtest::known {

struct Issue {
  report::KnownDefect defect;
  std::string library;
  std::vector<int> first_version;
  std::vector<int> last_version;
  std::vector<std::string> cases;  // globs
  std::vector<report::Status> statuses;
  std::shared_ptr<regex_t> symptom;
  int min_ranks = 1;
  int max_ranks = std::numeric_limits<int>::max();
  int min_hosts = 1;
  std::optional<double> deadline_seconds;

  bool concerns(const harness::Library& under_test) const;
  bool concerns(const std::string& case_id) const;
  bool shows_at(int ranks) const { return ranks >= min_ranks && ranks <= max_ranks; }
  bool shows_on(std::size_t hosts) const { return std::cmp_greater_equal(hosts, min_hosts); }
  bool describes(const harness::Problem& problem) const;
  bool ends_job() const;
};

using Issues = std::vector<Issue>;

// These throw UsageError that names the file and the place in it.
Issues parse_issues(std::string_view text, const std::string& source);
Issues load_issues(const std::vector<std::string>& paths);  // the built-in ones, then these files

}  // namespace commtest::known
