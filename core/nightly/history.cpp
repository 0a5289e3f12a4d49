#include "core/nightly/history.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <set>
#include <span>

#include "core/report/json.hpp"
#include "core/support/errors.hpp"
#include "core/support/paths.hpp"

namespace commtest::nightly {
namespace {

constexpr std::size_t kRecentNights = 20;
constexpr std::size_t kFirstNights = 3;
// A failure that comes back after so many nights without it is new again.
constexpr int kNightsUntilMended = 10;

using Numbered = std::pair<int, std::filesystem::path>;

std::vector<Numbered> nights_in(const std::filesystem::path& series) {
  std::vector<Numbered> found;
  if (!is_there(series)) return found;
  for (const auto& entry : std::filesystem::directory_iterator(series)) {
    const std::string name = entry.path().filename();
    int number = 0;
    if (*std::from_chars(name.data(), name.data() + name.size(), number).ptr == '-' && number > 0)
      found.emplace_back(number, entry.path());
  }
  std::ranges::sort(found);
  return found;
}

tracking::Launches pool_of(std::span<const tracking::Launches* const> nights) {
  tracking::Launches all = *nights.front();
  for (const tracking::Launches* night : nights.subspan(1)) all.add(*night);
  return all;
}

bool is_mended(const std::string& id, std::span<const Night> since) {
  int in_a_row = 0;
  for (const Night& night : since) {
    const Facts& facts = night.facts;
    if (has_name(facts.old_failures, id) || has_name(facts.new_failures, id)) {
      in_a_row = 0;
    } else if (facts.is_whole && facts.ran_suites && ++in_a_row == kNightsUntilMended) {
      return true;
    }
  }
  return false;
}

}  // namespace

History::History(std::filesystem::path series) : path_(std::move(series)) {
  const std::vector<Numbered> folders = nights_in(path_);
  if (!folders.empty()) last_number_ = folders.back().first;
  std::vector<std::optional<Night>> nights(folders.size());
  Names errors(folders.size());
  tracking::in_parallel(folders.size(), [&](std::size_t i) {
    try {
      nights[i] = read_night(folders[i].second);
    } catch (const UsageError& error) {
      errors[i] = error.what();
    }
  });
  for (std::size_t i = 0; i < folders.size(); ++i)
    nights[i] ? nights_.push_back(std::move(*nights[i])) : damage_.push_back(errors[i]);
}

void History::add(Night night) {
  nights_.push_back(std::move(night));
  ++last_number_;
}

const Night* History::last_good() const {
  const auto found = std::ranges::find_if(nights_.rbegin(), nights_.rend(), &Night::is_good);
  return found == nights_.rend() ? nullptr : &*found;
}

int History::good_nights() const {
  return static_cast<int>(std::ranges::count_if(nights_, &Night::is_good));
}

std::optional<Usual> History::usual(const tracking::Launches& tonight) const {
  std::vector<const tracking::Launches*> good;
  for (const Night& night : nights_) {
    if (!night.is_good()) continue;
    if (has_name(night.facts.accepted_benchmarks, tonight.name)) good.clear();
    for (const tracking::Launches& launches : night.recording.benchmarks) {
      if (launches.name == tonight.name && launches.ranks == tonight.ranks &&
          launches.method == tonight.method)
        good.push_back(&launches);
    }
  }
  if (good.empty()) return {};
  Usual usual{pool_of(std::span(good).last(std::min(good.size(), kRecentNights))), {}};
  if (good.size() > kFirstNights) usual.first = pool_of(std::span(good).first(kFirstNights));
  return usual;
}

report::Report History::report_of(const Night& night, const char* file) {
  try {
    return report::read_report(path_ / night.facts.name / file);
  } catch (const UsageError& error) {
    damage_.emplace_back(error.what());
    return {};
  }
}

report::Report History::accepted_failures() {
  report::Report all;
  for (std::size_t i = 0; i < nights_.size(); ++i) {
    const auto stands = [&](const std::string& id) {
      return !is_mended(id, std::span(nights_).subspan(i + 1));
    };
    if (std::ranges::none_of(nights_[i].facts.accepted_cases, stands)) continue;
    report::Report accepted = report_of(nights_[i], kAcceptedFile);
    for (report::CaseResult& result : accepted.cases) {
      if (!stands(result.id)) continue;
      all.run.ranks = accepted.run.ranks;
      all.cases.push_back(std::move(result));
    }
  }
  return all;
}

std::map<std::string, double> History::usual_ratios() const {
  std::map<std::string, std::vector<double>> first;
  Names gains;  // of the good night before; one night's gain may be chance
  for (const Night& night : nights_) {
    if (!night.is_good()) continue;
    for (const auto& [name, ratio] : night.ratios) {
      std::vector<double>& ratios = first[name];
      const bool gain_lasts = has_name(night.gains, name) && has_name(gains, name);
      if (gain_lasts || night.facts.accepted_ratios.contains(name)) ratios.clear();
      if (ratios.size() < kFirstNights) ratios.push_back(ratio);
    }
    gains = night.gains;
  }
  std::map<std::string, double> usual;
  for (const auto& [name, ratios] : first) usual[name] = std::ranges::max(ratios);
  return usual;
}

report::Report History::last_good_cases() {
  const Night* const night = last_good();
  if (night == nullptr || !is_there(path_ / night->facts.name / kCasesFile)) return {};
  return report_of(*night, kCasesFile);
}

}  // namespace commtest::nightly
