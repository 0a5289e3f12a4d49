#include "core/known/issue.hpp"

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/harness/variant.hpp"
#include "core/stats/summary.hpp"
#include "core/support/text.hpp"

namespace commtest::known {

Version version_numbers(std::string_view text) {
  Version numbers;
  for (const char *next = text.data(), *end = next + text.size(); next < end; ++next) {
    int number = 0;
    const auto parsed = std::from_chars(next, end, number);
    if (parsed.ec != std::errc()) break;
    numbers.push_back(number);
    next = parsed.ptr;
    if (next == end || *next != '.') break;
  }
  while (numbers.size() > 1 && numbers.back() == 0) numbers.pop_back();
  return numbers;
}

namespace {

bool is_of_same_series(Version one, Version other) {
  one.resize(2);
  other.resize(2);
  return one == other;
}

// A series that has no fix of its own has that of the series before, if it came after all fixes.
bool has_fix(const Releases& range, const Version& version) {
  bool follows_all = !range.fixed.empty();
  for (const std::string& text : range.fixed) {
    const Version fix = version_numbers(text);
    if (is_of_same_series(fix, version)) return version >= fix;
    follows_all = follows_all && version >= fix;
  }
  return follows_all;
}

// Under a forced network path, ranks that share a host meet the defects that take two hosts, but
// for those that take several ranks on each.
int fewest_hosts(const harness::Expectation& expected, const std::vector<std::string>& forced) {
  const auto is_network = [](const std::string& name) { return name.starts_with("net/"); };
  return expected.min_ranks_per_host == 1 && std::ranges::any_of(forced, is_network)
             ? 1
             : expected.min_hosts;
}

}  // namespace

bool Workaround::works_on(const Version& version) const {
  std::map<Version, bool> tried;
  for (const auto& [release, result] : works) tried[version_numbers(release)] = result;
  const auto later = tried.lower_bound(version);
  if (later == tried.end() || !later->second) return false;
  return later->first == version || (later != tried.begin() && std::prev(later)->second);
}

void Issue::apply_to(const harness::Library& under_test) {
  Version version;
  const auto range_for = [&](const std::string& name, const std::string& release) {
    version = version_numbers(release);
    const bool is_standard_abi = under_test.abi == harness::kStandardAbi;
    return std::ranges::find_if(releases, [&](const Releases& one) {
      return strcasecmp(name.c_str(), one.library.c_str()) == 0 &&
             one.is_standard_abi.value_or(is_standard_abi) == is_standard_abi &&
             version >= one.from.value_or(version) && version <= one.to.value_or(version);
    });
  };
  auto range = range_for(under_test.name, under_test.version);
  const bool is_of_base = range == releases.end() && !under_test.mpich_base.empty();
  if (is_of_base) range = range_for("MPICH", under_test.mpich_base);
  standing = range == releases.end()    ? Standing::foreign
             : has_fix(*range, version) ? Standing::fixed
                                        : Standing::holds;
  if (standing != Standing::holds) return;
  if (!range->algorithms.empty()) algorithms = range->algorithms;
  const auto is_no_later = [&](const std::string& seen) {
    return version_numbers(seen) <= version;
  };
  // A vendor may have mended it, and MPICH's releases and settings are no advice to its users.
  is_due = !is_of_base && (range->seen.empty() || std::ranges::any_of(range->seen, is_no_later));
  if (is_of_base) return;
  for (const std::string& fix : range->fixed) {
    if (version_numbers(fix) > version &&
        (defect.fixed.empty() || version_numbers(fix) < version_numbers(defect.fixed)))
      defect.fixed = fix;
  }
  for (const Workaround& workaround : workarounds) {
    if (workaround.library != range->library || !workaround.works_on(version)) continue;
    defect.workaround = workaround.variables;
    defect.workaround_effect = workaround.effect;
    break;
  }
}

bool Issue::shows_under(const std::vector<std::string>& forced_algorithms) const {
  return algorithms.empty() || std::ranges::find_first_of(algorithms, forced_algorithms,
                                                          glob_matches) != algorithms.end();
}

harness::Expectation Issue::expected_under(
    const std::vector<std::string>& forced_algorithms) const {
  harness::Expectation there = expected;
  there.min_hosts = fewest_hosts(expected, forced_algorithms);
  return there;
}

bool Issue::may_show_in(const PlannedJob& job) const {
  return standing == Standing::holds && shows_under(job.forced_algorithms) &&
         (!job.ranks || expected.shows_at(*job.ranks)) &&
         (fewest_hosts(expected, job.forced_algorithms) <= 1 || !job.uses_one_host);
}

bool Issue::ends_whole_case(const std::string& case_id) const {
  return std::ranges::any_of(expected.trials, [&](const harness::TrialPattern& pattern) {
    return pattern.ends_job && !pattern.is_held() && pattern.concerns(case_id);
  });
}

const Issue* issue_for(const Issues& issues, const std::string& case_id,
                       const harness::Problem& problem, harness::JobSize job, Standing standing) {
  const auto found = std::ranges::find_if(issues, [&](const Issue& issue) {
    // A site may have chosen the component itself, which commtest cannot tell.
    const bool is_meant = issue.shows_under({problem.algorithm})
                              ? issue.standing == standing
                              : standing == Standing::foreign &&
                                    issue.standing == Standing::holds &&
                                    harness::is_component(issue.algorithms.front());
    return is_meant && issue.expected.covers(case_id, problem) &&
           issue.expected_under({problem.algorithm}).shows_in(job);
  });
  return found == issues.end() ? nullptr : &*found;
}

const Issue* issue_named(const Issues& issues, const std::string& id) {
  const auto found = std::ranges::find_if(issues, [&](const Issue& issue) {
    return issue.standing == Standing::holds && issue.defect.id == id;
  });
  return found == issues.end() ? nullptr : &*found;
}

void apply_all(Issues& issues, const harness::Library& under_test) {
  std::map<std::string, int> added;  // by the release
  for (Issue& issue : issues) {
    issue.apply_to(under_test);
    if (issue.is_due || !issue.algorithms.empty()) continue;
    for (const Releases& range : issue.releases) {
      for (const std::string& seen : range.seen)
        added[seen] += range.library == under_test.name ? 1 : 0;
    }
  }
  for (Issue& issue : issues) issue.defect.fixed_adds = added[issue.defect.fixed];
}

std::vector<report::KnownDefect> due_defects(const Issues& issues) {
  std::vector<report::KnownDefect> defects;
  for (const Issue& issue : issues) {
    if (issue.standing == Standing::holds && issue.is_due && issue.algorithms.empty())
      defects.push_back(issue.defect);
  }
  return defects;
}

harness::Library library_of(const report::Run& run) {
  for (const harness::Variant& variant : run.variants) {
    if (variant.library.title() == run.mpi_library) return variant.library;
  }
  return harness::library_titled(run.mpi_library);
}

void complete_defects(const Issues& records, report::Report& report) {
  change_defects(report, [&](report::KnownDefect& defect) {
    const auto record = std::ranges::find(records, defect, &Issue::defect);
    if (!defect.impact.empty() || record == records.end()) return;
    const report::KnownDefect stored = std::exchange(defect, record->defect);
    defect.reason = stored.reason;
    defect.link = stored.link;
    defect.intermittent = stored.intermittent;
  });
}

bool Issue::exceeds_rate(int showings, int runs) const {
  constexpr double kChance = 0.01;
  return stats::chance_of_at_least(showings, runs, max_rate) < kChance;
}

int Issue::runs_after_showing() const {
  constexpr int kMost = 9;
  int more = 0;
  while (more < kMost && exceeds_rate(2, more + 2)) ++more;
  return more;
}

}  // namespace commtest::known
