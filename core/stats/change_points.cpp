#include "core/stats/change_points.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/stats/shift.hpp"

// Splits are proposed by a rank test, in the whole history and in windows of it, so that a slow
// spell in a long history shows too. Each is then moved to where it fits best, and kept only if it
// stands up between its neighbours.
namespace commtest::stats {
namespace {

constexpr std::size_t kShortestSegment = 3;
constexpr std::size_t kShortestWindow = 24;
constexpr std::size_t kValuesForShift = 50;  // on each side of a step
constexpr double kOutlierInDeviations = 4;   // median absolute deviations
constexpr double kUsualState = 0.4;          // the distance from the history's median

struct Split {
  std::size_t index = 0;
  double p = 1;
};

// From 0, with the mean rank for ties.
std::vector<double> ranks_of(Values values) {
  std::vector<double> order(values.begin(), values.end());
  std::ranges::sort(order);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto ties = std::ranges::equal_range(order, value);
    ranks.push_back(static_cast<double>(ties.begin() - order.begin()) +
                    static_cast<double>(ties.size() - 1) / 2);
  }
  return ranks;
}

// The two-sided rank test of the first `head` of `length` values against the others.
double split_p(std::size_t head, std::size_t length, double head_ranks) {
  const double pairs = head_ranks - static_cast<double>(head * (head - 1)) / 2;
  const auto all_pairs = static_cast<double>(head * (length - head));
  return 2 * rank_tail(head, length - head, std::min(pairs, all_pairs - pairs));
}

Split best_split(Values values) {
  const std::vector<double> ranks = ranks_of(values);
  const std::size_t length = values.size();
  std::size_t best = 0;
  double best_score = 0;
  double best_ranks = 0;
  double head_ranks = 0;
  for (std::size_t head = 1; head + kShortestSegment <= length; ++head) {
    head_ranks += ranks[head - 1];
    const double excess = head_ranks - static_cast<double>(head * (length - 1)) / 2;
    const double score = excess * excess / static_cast<double>(head * (length - head));
    if (head < kShortestSegment || score <= best_score) continue;
    best = head;
    best_score = score;
    best_ranks = head_ranks;
  }
  return best == 0 ? Split() : Split{best, split_p(best, length, best_ranks)};
}

struct Window {
  std::size_t first;
  std::size_t length;
};

// The whole, then halves, quarters and so on, each overlapping the next by half.
std::vector<Window> windows_of(std::size_t length) {
  std::vector<Window> windows = {{0, length}};
  for (std::size_t parts = 2; length / parts >= kShortestWindow; parts *= 2) {
    const std::size_t width = length / parts;
    for (std::size_t i = 0; i <= 2 * (parts - 1); ++i) {
      windows.push_back({(length - width) * i / (2 * (parts - 1)), width});
    }
  }
  return windows;
}

// Bonferroni's correction for every split of every window.
double alpha_per_split(std::size_t length, double alpha) {
  std::size_t splits = 0;
  for (const Window& window : windows_of(length)) {
    splits += window.length + 1 - 2 * kShortestSegment;
  }
  return alpha / static_cast<double>(splits);
}

// Where two constant levels fit best, with a cap on what one outlier may cost.
std::size_t best_fit(Values values, std::size_t index) {
  const double before = median(values.first(index));
  const double after = median(values.subspan(index));
  std::vector<double> deviations;
  for (std::size_t i = 0; i < values.size(); ++i) {
    deviations.push_back(std::abs(values[i] - (i < index ? before : after)));
  }
  const double cap = std::max(kOutlierInDeviations * median(deviations), std::abs(after - before));
  const auto loss = [&](double error) { return std::min(error * error, cap * cap); };
  double cost = 0;
  double least = HUGE_VAL;
  for (std::size_t head = 1; head + kShortestSegment <= values.size(); ++head) {
    cost += loss(values[head - 1] - before) - loss(values[head - 1] - after);
    if (head < kShortestSegment || cost >= least) continue;
    least = cost;
    index = head;
  }
  return index;
}

class Segmentation {
 public:
  Segmentation(Values history, StepCriteria criteria)
      : history_(history),
        alpha_(alpha_per_split(history.size(), criteria.alpha)),
        smallest_shift_(criteria.smallest_shift),
        edges_{0, history.size()} {
    for (std::size_t segment = 0; segment + 1 < edges_.size();) {
      if (!split(segment)) ++segment;
    }
    do {
      for (std::size_t edge = 1; edge + 1 < edges_.size(); ++edge) {
        edges_[edge] = edges_[edge - 1] + best_fit(around(edge), head(edge));
      }
    } while (drop_weakest());
  }

  std::vector<ChangePoint> change_points() const {
    std::vector<ChangePoint> points;
    for (std::size_t edge = 1; edge + 1 < edges_.size(); ++edge) {
      points.push_back({edges_[edge], shift_at(edge)});
    }
    return points;
  }

 private:
  Values between(std::size_t first_edge, std::size_t last_edge) const {
    return history_.subspan(edges_[first_edge], edges_[last_edge] - edges_[first_edge]);
  }
  Values around(std::size_t edge) const { return between(edge - 1, edge + 1); }
  std::size_t head(std::size_t edge) const { return edges_[edge] - edges_[edge - 1]; }

  bool split(std::size_t segment) {
    const Values values = between(segment, segment + 1);
    Split best;
    for (const Window& window : windows_of(values.size())) {
      const Split found = best_split(values.subspan(window.first, window.length));
      if (found.p < best.p) best = {window.first + found.index, found.p};
    }
    if (best.p > alpha_) return false;
    edges_.insert(edges_.begin() + segment + 1, edges_[segment] + best.index);
    return true;
  }

  double shift_at(std::size_t edge) const {
    const Values before = between(edge - 1, edge);
    const Values after = between(edge, edge + 1);
    return shift_between(before.last(std::min(before.size(), kValuesForShift)),
                         after.first(std::min(after.size(), kValuesForShift)));
  }

  double p_at(std::size_t edge) const {
    const std::vector<double> ranks = ranks_of(around(edge));
    return split_p(head(edge), ranks.size(),
                   std::accumulate(ranks.begin(), ranks.begin() + head(edge), 0.0));
  }

  // What one value is worth as evidence, from 1 down, if it resembles the one before it: a machine
  // that keeps a state for several nights makes runs that independent nights would not.
  double independence() const {
    std::vector<double> residuals;
    for (std::size_t edge = 0; edge + 1 < edges_.size(); ++edge) {
      const Values segment = between(edge, edge + 1);
      const double centre = static_cast<double>(segment.size() - 1) / 2;
      for (const double rank : ranks_of(segment)) residuals.push_back(rank / centre - 1);
    }
    const double squares =
        std::inner_product(residuals.begin(), residuals.end(), residuals.begin(), 0.0);
    if (squares == 0) return 1;
    const double lagged =
        std::inner_product(residuals.begin() + 1, residuals.end(), residuals.begin(), 0.0);
    const double correlation = std::max(lagged / squares, 0.0);
    return (1 - correlation) / (1 + correlation);
  }

  bool drop_weakest() {
    const double worth = independence();
    Split weakest{.p = alpha_};
    for (std::size_t edge = 1; edge + 1 < edges_.size(); ++edge) {
      const bool large = std::abs(shift_at(edge)) >= smallest_shift_;
      const double p = large ? std::pow(p_at(edge), worth) : 1;
      if (p > weakest.p) weakest = {edge, p};
    }
    if (weakest.index != 0) edges_.erase(edges_.begin() + weakest.index);
    return weakest.index != 0;
  }

  Values history_;
  double alpha_;
  double smallest_shift_;
  std::vector<std::size_t> edges_;  // 0, the start of each later segment, and the length
};

std::vector<ChangePoint> steps_in(Values history, StepCriteria criteria) {
  if (!can_show_change(history.size(), criteria.alpha)) return {};
  return Segmentation(history, criteria).change_points();
}

// Values from a much slower state of the machine, strewn over a history, hide a small step. They
// are left out by size alone, whatever their place, so a flat history stays flat.
std::vector<ChangePoint> steps_in_usual_state(Values history, StepCriteria criteria) {
  const double usual = median(history);
  std::vector<double> kept;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < history.size(); ++i) {
    if (std::abs(history[i] - usual) > kUsualState) continue;
    kept.push_back(history[i]);
    places.push_back(i);
  }
  std::vector<ChangePoint> points = steps_in(kept, criteria);
  for (auto& point : points) point.index = places[point.index];
  return points;
}

}  // namespace

std::vector<ChangePoint> find_change_points(Values history, StepCriteria criteria) {
  std::vector<ChangePoint> points = steps_in(history, criteria);
  return points.empty() && !history.empty() ? steps_in_usual_state(history, criteria) : points;
}

bool can_show_change(std::size_t length, double alpha) {
  return length >= 2 * kShortestSegment &&
         2 * rank_tail(length / 2, length - length / 2, 0) <= alpha_per_split(length, alpha);
}

}  // namespace commtest::stats
