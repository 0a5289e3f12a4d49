#include "core/nightly/history.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "core/html/html.hpp"
#include "core/html/sections.hpp"
#include "core/nightly/folder.hpp"
#include "core/support/text.hpp"
#include "core/tracking/trend.hpp"

namespace commtest::html {
namespace {

using nightly::Facts;
using nightly::Names;
using nightly::Night;
using Nights = std::vector<Night>;

constexpr std::size_t kMostPointsOfChart = 400;
constexpr std::size_t kMostPointsOfPage = 16'000;
constexpr std::size_t kFewestPointsOfChart = 10;
constexpr std::size_t kMostSpells = 3;
constexpr std::size_t kNightsInSight = 14;
constexpr std::size_t kMostNightsListed = 2000;
constexpr std::size_t kMostNoteBytes = 200;

class HistoryPage {
 public:
  HistoryPage(Element body, const nightly::History& history)
      : body_(body), nights_(history.nights()), series_(history.path().filename()) {}

  void add_tonight(const report::Report& tonight) const {
    add_verdict(body_, tonight);
    add_attention(body_, tonight);
    body_.add("h2", "Tonight");
    link(body_.add("p").write("All its cases and known defects: "), nights_.back());
    for (const report::Finding& finding : tonight.findings) {
      if (finding.severity == report::Severity::info && !finding.extra.contains("case") &&
          finding.kind != "stale-known-issue")
        body_.add("pre", finding.message);
    }
    if (tonight.extra.contains("comparison"))
      add_comparison_table(body_, tonight.extra.at("comparison"));
    if (tonight.extra.contains("ab"))
      add_ab(body_.folded("Beside the base library"), tonight.extra.at("ab"));
  }

  void add_charts() const {
    tracking::Archive archive;
    for (const Night& night : nights_) archive.recordings.push_back(night.recording);
    report::Report analysis;
    tracking::trend(archive, tracking::kDefaultTrendThreshold, analysis);
    const Json& trend = analysis.extra.at("trend");
    const Json& benchmarks = trend.at("benchmarks");
    if (benchmarks.empty()) return;
    body_.add("h2", "Benchmarks over " + counted(std::ssize(nights_), "night"));
    body_.add("p",
              "The band is each night's 95% interval. A red dot is a regression, and a dashed line "
              "a lasting change.",
              "faint");
    const Element charts = body_.add("div", "", "charts");
    for (const Json& benchmark : benchmarks) {
      Chart chart = history_of(benchmark, trend.at("nights"));
      for (Point& point : chart.series) {
        const Facts& facts = nights_.at(static_cast<std::size_t>(point.x)).facts;
        point.is_bad = std::ranges::count(facts.slower, chart.title) > 0;
        if (std::ranges::count(facts.accepted_benchmarks, chart.title) > 0)
          chart.markers.push_back({point.x, "accepted", false});
      }
      chart.thin(std::clamp(kMostPointsOfPage / benchmarks.size(), kFewestPointsOfChart,
                            kMostPointsOfChart));
      chart.draw(charts);
    }
  }

  void add_comings_and_goings() const {
    const Spells failures = spells_of({&Facts::new_failures, &Facts::old_failures});
    const Spells defects = spells_of({&Facts::defects});
    body_.add("h2", "Failures and defects over time");
    if (failures.empty()) body_.add("p", "No case has failed but for a known defect.");
    add_spells(body_, "Failing case", failures);
    if (!defects.empty()) {
      add_spells(body_.folded(counted(std::ssize(defects), "known defect")), "Known defect",
                 defects);
    }
  }

  void add_nights() const {
    body_.add("h2", "Nights");
    const std::vector<std::string> headings = {"Night", "Verdict", ""};
    Element table = body_.table(headings, "nights");
    const std::size_t listed = std::min(nights_.size(), kMostNightsListed);
    for (std::size_t age = 0; age < listed; ++age) {
      if (age == kNightsInSight) {
        table = body_.folded(counted(static_cast<long long>(listed - age), "earlier night"))
                    .table(headings, "nights");
      }
      add_night(table.add("tr"), nights_[nights_.size() - 1 - age]);
    }
  }

 private:
  // Nights in a row on which something showed. Those that ran no suite, or were cut off, end none.
  struct Spell {
    const Night* came;
    const Night* went = nullptr;  // the first without it
  };
  using Spells = std::vector<std::pair<std::string, std::vector<Spell>>>;

  Spells spells_of(std::initializer_list<Names Facts::*> lists) const {
    std::map<std::string_view, std::pair<const Night*, std::vector<Spell>>> seen;  // and when last
    for (const Night& night : nights_) {
      for (const auto list : lists) {
        for (const std::string& id : night.facts.*list) {
          auto& [last, spells] = seen[id];
          last = &night;
          if (spells.empty() || spells.back().went != nullptr) spells.push_back({&night});
        }
      }
      for (auto& [id, sightings] : seen) {
        auto& [last, spells] = sightings;
        if (last != &night && spells.back().went == nullptr && night.facts.is_whole &&
            (night.facts.ran_suites || !last->facts.ran_suites))
          spells.back().went = &night;
      }
    }
    Spells all;
    for (auto& [id, sightings] : seen) all.emplace_back(id, std::move(sightings.second));
    std::ranges::stable_sort(all, std::greater(), [](const auto& entry) {
      const Spell& last = entry.second.back();
      return last.went != nullptr ? last.went : last.came;
    });
    return all;
  }

  void add_spells(Element parent, const char* heading, const Spells& all) const {
    if (all.empty()) return;
    const Element table = parent.table({heading, "Came", "Went"});
    for (const auto& [id, spells] : all) {
      const Element row = table.add("tr");
      const Element name = row.cell(id);
      if (spells.size() > kMostSpells) {
        name.add("div",
                 fmt::format("{} times since {}", spells.size(), spells.front().came->facts.name),
                 "faint");
      }
      const Element came = row.cell("");
      const Element went = row.cell("");
      for (const Spell& spell : std::span(spells).last(std::min(spells.size(), kMostSpells))) {
        link(came.add("div"), *spell.came);
        if (spell.went != nullptr) link(went.add("div"), *spell.went);
      }
      if (spells.back().went == nullptr) went.add("div", "still there", "warn");
    }
  }

  void add_night(Element row, const Night& night) const {
    const Facts& facts = night.facts;
    link(row.cell(""), night);
    const bool is_bad = night.verdict == report::Verdict::bad;
    row.cell(facts.is_whole ? name(night.verdict) : "cut off",
             night.is_good() ? "good" : (is_bad ? "bad" : "warn"));
    const Element notes = row.cell("");
    Names accepted = facts.accepted_cases;
    std::ranges::copy(facts.accepted_benchmarks, std::back_inserter(accepted));
    std::ranges::copy(std::views::keys(facts.accepted_ratios), std::back_inserter(accepted));
    for (const auto& [lead, names] :
         {std::pair<const char*, const Names&>("new failures", facts.new_failures),
          {"slower", facts.slower},
          {"accepted", accepted},
          {"changed", facts.changes}}) {
      if (names.empty()) continue;
      const std::string text = some_names(names);
      notes.add("div", fmt::format("{}: {}{}", lead, text.substr(0, kMostNoteBytes),
                                   text.size() > kMostNoteBytes ? "..." : ""));
    }
  }

  // One that was killed has no page.
  void link(Element parent, const Night& night) const {
    if (night.facts.cases_bytes == 0) {
      parent.write(night.facts.name);
      return;
    }
    parent.add("a", night.facts.name)
        .set("href", fmt::format("{}/{}/{}", series_, night.facts.name, nightly::kNightPage));
  }

  Element body_;
  const Nights& nights_;
  std::string series_;
};

void add_series(Element body, const nightly::Folder& folder) {
  body.add("h2", "Series");
  const Element table = body.table({"Folder", "Flags", ""});
  for (const nightly::Series& series : std::views::reverse(folder.series())) {
    const Element row = table.add("tr");
    row.cell("").add("a", series.name()).set("href", series.name() + "/");
    row.cell(nightly::flags_text(series.in_force()));
    row.cell(&series == &folder.series().back() ? "on this page" : "", "faint");
  }
}

}  // namespace

std::string render_history(const report::Report& tonight, const nightly::History& history,
                           const nightly::Folder& folder) {
  return page_of(headline(tonight), [&](Element body) {
    const HistoryPage page(body, history);
    page.add_tonight(tonight);
    page.add_charts();
    page.add_comings_and_goings();
    page.add_nights();
    add_series(body, folder);
  });
}

}  // namespace commtest::html
