#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/html/element.hpp"

namespace commtest::html {

struct Point {
  double x = 0;
  double ns = 0;
  double low_ns = 0;  // of its interval; 0 if it has none
  double high_ns = 0;
  std::string label;  // for the axis and the tooltip
  bool is_bad = false;
};

// Times or their ratios, on a logarithmic axis, against x.
struct Chart {
  struct Marker {
    double x = 0;
    std::string label;
    bool is_alarm = true;
  };

  std::string title;
  std::string subtitle;
  std::vector<Point> series;   // by rising x
  std::vector<Point> earlier;  // a thin line to compare with
  std::vector<Marker> markers;
  std::optional<double> ratio_limit;  // if the points are ratios: the one that must be ruled out

  // Of each run of neighbours it keeps the slowest point, until at most so many are left.
  void thin(std::size_t most_points);
  void draw(Element parent) const;
};

}  // namespace commtest::html
