#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/nightly/night.hpp"

namespace commtest::nightly {

// What one benchmark took on the good nights since it was last accepted.
struct Usual {
  tracking::Launches recent;
  // Of the first few. They stay, so that a drift cannot take the baseline along.
  std::optional<tracking::Launches> first;
};

// The earlier nights of one series, and what they make tonight expect.
class History {
 public:
  // A night that cannot be read is left out, and named in damage().
  explicit History(std::filesystem::path series);

  const std::filesystem::path& path() const { return path_; }
  const std::vector<Night>& nights() const { return nights_; }  // oldest first
  const Names& damage() const { return damage_; }               // each with its file and cause
  int next_number() const { return last_number_ + 1; }
  void add(Night night);

  const Night* last_good() const;  // null if there is none
  int good_nights() const;

  // By the same method, on as many ranks.
  std::optional<Usual> usual(const tracking::Launches& tonight) const;

  // The failures that were accepted, but for the cases that have passed for long since.
  report::Report accepted_failures();
  // Of this library's times to the base's: the highest on the first good nights since an acceptance
  // or a gain.
  std::map<std::string, double> usual_ratios() const;

  // Of the last good night; empty if there is none, or they are gone.
  report::Report last_good_cases();

 private:
  report::Report report_of(const Night& night, const char* file);

  std::filesystem::path path_;
  std::vector<Night> nights_;
  Names damage_;
  int last_number_ = 0;
};

}  // namespace commtest::nightly
