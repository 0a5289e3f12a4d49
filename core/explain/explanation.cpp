#include "core/explain/explanation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "core/explain/programs.hpp"
#include "core/report/console.hpp"
#include "core/report/defects.hpp"
#include "core/support/text.hpp"

namespace commtest::explain {
namespace {

using known::Issue;
using Lines = std::vector<std::string>;

constexpr std::size_t kTextWidth = 88;
constexpr std::size_t kMostRules = 3;

enum class Wrap { yes, no };

std::string field(std::string_view label, const Lines& entries, Wrap wrap = Wrap::yes) {
  std::string out;
  for (const std::string& entry : entries) {
    const std::string text = one_line(entry);
    for (const std::string& line : wrap == Wrap::yes ? wrapped(text, kTextWidth) : Lines{text})
      out += fmt::format("{:<11} {}\n", out.empty() ? label : "", line);
  }
  return out;
}

std::string listed(const Lines& words, const char* last_joint) {
  if (words.size() < 2) return words.empty() ? "" : words.front();
  return fmt::format("{} {} {}", fmt::join(words.begin(), words.end() - 1, ", "), last_joint,
                     words.back());
}

std::string range_text(std::optional<std::int64_t> from, std::optional<std::int64_t> to) {
  if (from && to) return from == to ? std::to_string(*to) : fmt::format("{} to {}", *from, *to);
  return from ? fmt::format("{} or more", *from) : fmt::format("at most {}", to.value_or(0));
}

// The jobs in which it shows; empty if all.
Lines jobs_of(const Issue& record) {
  const harness::Expectation& expected = record.expected;
  const bool has_most = expected.max_ranks < std::numeric_limits<int>::max();
  Lines parts;
  if (expected.min_ranks > 1 || has_most) {
    parts.push_back(fmt::format(
        "on {} rank{}",
        range_text(expected.min_ranks, has_most ? std::optional(expected.max_ranks) : std::nullopt),
        expected.max_ranks == 1 ? "" : "s"));
  }
  if (expected.min_hosts > 1)
    parts.push_back(fmt::format("on {} or more hosts", expected.min_hosts));
  if (expected.min_ranks_per_host > 1)
    parts.push_back(fmt::format("with {} or more ranks on a host", expected.min_ranks_per_host));
  if (!record.algorithms.empty())
    parts.push_back(fmt::format("under the {} {}",
                                harness::kind_of_forced(record.algorithms.front()),
                                listed(record.algorithms, "or")));
  return parts;
}

std::string match_text(const harness::Match& match) {
  Lines values = match.globs;
  for (std::string& value : values) {
    for (auto star = value.find('*'); star != std::string::npos; star = value.find('*'))
      value.replace(star, 1, "...");
    if (value.empty()) value = "none";
  }
  if (match.from || match.to) values.push_back(range_text(match.from, match.to));
  if (match.regex) values.emplace_back("by a pattern");
  return (match.is_negated ? "not " : "") + listed(values, "or");
}

Lines when_lines(const Issue& record) {
  const Lines jobs = jobs_of(record);
  Lines lines = {jobs.empty() ? "The size of the job is not known to matter."
                              : fmt::format("Only {}.", listed(jobs, "and"))};
  if (record.defect.intermittent) lines.front() += " It does not show in every run.";
  for (const harness::TrialPattern& pattern : record.expected.trials) {
    Lines arguments;
    for (const auto& [name, match] : pattern.arguments) {
      // Single sizes are those that a case happens to use.
      if (!matches_any(name, {"count", "bytes"}) || match.globs.empty())
        arguments.push_back(fmt::format("{}: {}", name, match_text(match)));
    }
    const std::string line = fmt::format("Seen with {}.", fmt::join(arguments, "; "));
    if (!arguments.empty() && std::ranges::count(lines, line) == 0) lines.push_back(line);
  }
  return lines;
}

Lines calls_lines(const report::KnownDefect& defect) {
  Lines lines;
  if (!defect.functions.empty()) lines.push_back(listed(defect.functions, "or"));
  for (const Lines& names : defect.also_uses)
    lines.push_back("together with " + listed(names, "or"));
  return lines;
}

std::string rule_of(const harness::Case& test) {
  return fmt::format("{} ({})", test.claim, test.source);
}

Lines release_lines(const Issue& record, const Site& site) {
  Lines lines;
  for (const known::Releases& range : record.releases) {
    const std::string seen =
        range.seen.empty() ? "" : " Seen in " + listed(range.seen, "and") + '.';
    const std::string under =
        range.algorithms.empty() ? "" : ", only under " + listed(range.algorithms, "or");
    lines.push_back(fmt::format("{}{}:{} {}.", range.library, under, seen,
                                range.fixed.empty() ? "No release is known to fix it"
                                                    : "Fixed in " + listed(range.fixed, "and")));
  }
  if (!site.library) return lines;
  const char* const standing = record.standing == known::Standing::fixed ? "has the fix"
                               : record.standing == known::Standing::foreign
                                   ? "is not known to have it"
                               : record.is_due ? "has it"
                                               : "is older than these, and may have it";
  lines.push_back(fmt::format("Yours, {}, {}.", site.library->title(), standing));
  return lines;
}

Lines setting_lines(const Issue& record) {
  Lines lines;
  for (const known::Workaround& workaround : record.workarounds) {
    Lines releases;
    for (const auto& [release, works] : workaround.works) {
      if (works) releases.push_back(release);
    }
    lines.push_back(report::export_line(workaround.variables));
    lines.push_back(fmt::format("# Measured on {} {}; {}.", workaround.library,
                                listed(releases, "and"), workaround.effect));
  }
  if (!lines.empty()) return lines;
  if (!record.defect.workaround.empty()) return {report::export_line(record.defect.workaround)};
  if (record.algorithms.empty()) return {"None is known to avoid it."};
  return {fmt::format("Do not force that {0}. --{0}s names others.",
                      harness::kind_of_forced(record.algorithms.front()))};
}

std::string tracker_of(const std::string& library) {
  if (library == "Open MPI") return "https://github.com/open-mpi/ompi/issues";
  if (library == "MPICH") return "https://github.com/pmodels/mpich/issues";
  return "the makers of " + library;
}

Lines upstream_lines(const Issue& record, const Site& site) {
  if (!record.defect.link.empty()) return {record.defect.link};
  const bool is_own = site.library && record.standing == known::Standing::holds;
  const known::Releases& first = record.releases.front();
  const std::string release =
      is_own ? site.library->title()
             : first.library + (first.seen.empty() ? "" : ' ' + first.seen.back());
  return {fmt::format(
      "No report is known. Send a new one to {} with: the first line above as its title; the "
      "release ({}) and how it was installed; the system, the processor and the network; the rule; "
      "and the program or the command below, with its output.",
      tracker_of(is_own ? site.library->name : first.library), release)};
}

Lines use_lines(const Issue& record, const imports::MpiUse& use) {
  if (use.programs().empty()) return {};
  Lines lines = report::program_lines(use.programs());
  const Lines lacking = use.lacking_for(record.defect);
  lines.push_back(lacking.empty()
                      ? "It can meet this defect."
                      : fmt::format("It does not call or use {}.", listed(lacking, "or")));
  return lines;
}

std::string command_for(const Issue& record, const harness::Cases& cases) {
  const harness::Expectation& expected = record.expected;
  const int ranks = std::clamp(std::max(4, expected.min_hosts * expected.min_ranks_per_host),
                               expected.min_ranks, expected.max_ranks);
  Lines words = {"commtest", "-n", std::to_string(ranks)};
  if (expected.min_hosts > 1) words.insert(words.end(), {"--hostfile", "HOSTS"});
  if (!record.algorithms.empty())
    words.push_back(fmt::format("--{}s", harness::kind_of_forced(record.algorithms.front())));
  Lines globs;
  for (const harness::TrialPattern& pattern : expected.trials) {
    for (const std::string& glob : pattern.cases) {
      const auto matches = [&](const harness::Case& test) { return glob_matches(glob, test.id); };
      if (std::ranges::count(globs, glob) > 0 || std::ranges::none_of(cases, matches)) continue;
      globs.push_back(glob);
      words.insert(words.end(), {"--filter", glob});
    }
  }
  return shell_line(words);
}

// Those that the site's library may have, as a list is to show them; or all, if there is no
// library.
known::Issues those_that_hold(known::Issues records, const Site& site) {
  if (site.library) known::apply_all(records, *site.library);
  for (Issue& record : records) {
    site.use.mark(record.defect);
    if (!record.algorithms.empty())
      record.defect.reason += fmt::format(" Only under {}.", listed(record.algorithms, "or"));
    if (!record.is_due) record.defect.reason += " Seen only in later releases.";
  }
  std::erase_if(records,
                [](const Issue& record) { return record.standing != known::Standing::holds; });
  return records;
}

}  // namespace

std::string explain_defect(Issue record, const harness::Cases& cases, const Site& site) {
  const Lines settings = setting_lines(record);
  if (site.library) record.apply_to(*site.library);
  const report::KnownDefect& defect = record.defect;
  Lines rules;
  for (const harness::Case& test : cases) {
    if (record.expected.concerns(test.id) && rules.size() < kMostRules &&
        std::ranges::count(rules, rule_of(test)) == 0)
      rules.push_back(rule_of(test));
  }
  std::string out = fmt::format("{} [{}]\n\n", one_line(defect.reason), one_line(defect.id));
  out += field("Impact", {report::impact_title(defect.impact)});
  if (!record.details.empty()) out += field("Details", {record.details});
  out += field("Calls", calls_lines(defect)) + field("When", when_lines(record));
  out += field("Your code", use_lines(record, site.use)) + field("Rule", rules);
  out += field("Releases", release_lines(record, site)) + field("Setting", settings, Wrap::no);
  out += field("Upstream", upstream_lines(record, site));
  out += field("Check", {command_for(record, cases)}, Wrap::no);
  try {
    const std::string program = program_of(record);
    return out + field("Program", {shell_line({"commtest", "repro", defect.id}) + " > repro.c"}) +
           '\n' + program;
  } catch (const std::invalid_argument& reason) {
    return out + field("Program", {fmt::format("There is none. {}", reason.what())}, Wrap::no);
  }
}

std::string explain_case(const harness::Case& test, known::Issues records, const Site& site) {
  Lines defects;
  std::erase_if(records, [&](const Issue& record) { return !record.expected.concerns(test.id); });
  for (const Issue& record : those_that_hold(std::move(records), site)) {
    const report::KnownDefect& defect = record.defect;
    defects.push_back(fmt::format("{}{} [{}]",
                                  !defect.touches_program   ? ""
                                  : *defect.touches_program ? "can meet: "
                                                            : "does not call: ",
                                  defect.reason, defect.id));
  }
  const std::string whose = site.library ? site.library->title() : "any library";
  defects.insert(defects.begin(), defects.empty() ? "None is on record for " + whose + '.'
                                                  : "On record for " + whose + ':');
  const int ranks = std::max(4, test.needs.ranks);
  return fmt::format("{} is a case of the suite {}.\n\n", test.id, test.suite()) +
         field("Claim", {test.claim}) + field("Source", {test.source}) +
         field("Defects", defects, Wrap::no) +
         field("Check", {fmt::format("commtest -n {} --filter {}", ranks, test.id)}, Wrap::no);
}

std::string explain_library(known::Issues records, const Site& site, bool with_algorithms,
                            bool colour) {
  const std::string title = site.library.value_or(harness::Library()).title();
  report::Defects defects;
  int forced = 0;
  for (const Issue& record : those_that_hold(std::move(records), site)) {
    if (!record.algorithms.empty() && !with_algorithms) {
      ++forced;
      continue;
    }
    defects.push_back(record.defect);
  }
  std::string out = report::render_defects(title, defects, site.use.programs(), colour);
  if (defects.empty()) {
    out += printable(fmt::format(
        "No defect is on record for {}. That says nothing of it: `commtest -n 4` tests it.\n",
        title));
  }
  if (forced > 0)
    out += fmt::format(
        "{} more show under algorithms or components that are forced; --verbose lists them.\n",
        forced);
  return out;
}

}  // namespace commtest::explain
