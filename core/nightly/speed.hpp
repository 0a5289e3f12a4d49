#pragma once

#include <string>
#include <vector>

#include "core/nightly/history.hpp"
#include "core/tracking/judgement.hpp"

namespace commtest::nightly {

constexpr double kDefaultThreshold = 0.10;

// Holds tonight's timings against the good nights. They come in stages of launches, and only a
// slowdown that a later stage shows again by itself is a regression.
class SpeedCheck {
 public:
  // A slowdown of less than `threshold` is no regression, and one of twice that must be ruled out.
  SpeedCheck(const History& history, double threshold);

  // Returns the benchmarks that it clears of suspicion. Their earlier launches no longer count.
  Names add_stage(const report::Report& timings);
  // Whether another stage could change the verdict, or would start a baseline: that one takes every
  // stage, so that it sees more states of the machine.
  bool wants_more() const;

  Names with(tracking::Change change) const;

  // Adds the findings and extra["comparison"]. The report has its `ab` by now, if any.
  void conclude(Outcome& outcome) const;
  // In place of that: whatever has changed gets tonight as its baseline.
  void accept(Outcome& outcome) const;

 private:
  struct Entry {
    std::optional<Usual> usual;
    tracking::Launches tonight;
    tracking::Judgement judgement;
    bool is_drift = false;     // it is that against the first nights
    bool is_familiar = false;  // it would be a regression, had the base not often been as slow
    bool was_suspected = false;

    const tracking::Launches& base() const { return is_drift ? *usual->first : usual->recent; }
  };

  void judge(Entry& entry, const tracking::Launches& launches, std::size_t benchmarks) const;
  std::string line_of(const Entry& entry) const;
  void add_rows(Outcome& outcome) const;

  const History& history_;
  tracking::Criteria criteria_;
  std::vector<Entry> entries_;
  Names cleared_;
};

}  // namespace commtest::nightly
