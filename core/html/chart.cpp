#include "core/html/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "core/report/benchmark_tables.hpp"

namespace commtest::html {
namespace {

constexpr double kWidth = 540;
constexpr double kHeight = 240;
constexpr double kLeft = 62;
constexpr double kRight = kWidth - 34;
constexpr double kTop = 16;
constexpr double kBottom = kHeight - 24;
constexpr std::size_t kMaxDots = 60;
constexpr std::size_t kMaxLabels = 6;

class Scale {
 public:
  explicit Scale(const Chart& chart) : is_of_ratios_(chart.ratio_limit) {
    for (const auto* points : {&chart.series, &chart.earlier}) {
      for (const Point& point : *points) {
        first_ = std::min(first_, point.x);
        last_ = std::max(last_, point.x);
        low_ns_ = std::min(
            {low_ns_, floored(point.ns), floored(point.low_ns > 0 ? point.low_ns : point.ns)});
        high_ns_ = std::max({high_ns_, floored(point.ns), point.high_ns});
      }
    }
    if (chart.ratio_limit) {
      low_ns_ = std::min(low_ns_, 1 / *chart.ratio_limit);
      high_ns_ = std::max(high_ns_, *chart.ratio_limit);
    }
    const double room = is_of_ratios_ ? 1.01 : 1.1;
    low_ns_ /= room;
    high_ns_ *= room;
  }

  double x(double value) const {
    return kLeft + (last_ > first_ ? (value - first_) / (last_ - first_) : 0.5) * (kRight - kLeft);
  }
  double y(double ns) const {
    return kBottom -
           std::log(floored(ns) / low_ns_) / std::log(high_ns_ / low_ns_) * (kBottom - kTop);
  }
  std::string at(double value, double ns) const {
    return fmt::format("{:.1f},{:.1f} ", x(value), y(ns));
  }

  std::string text(double value) const {
    return is_of_ratios_ ? fmt::format("{:.3g}", value) : report::duration_text(value);
  }

  // Round times: powers of ten over a wide range, finer steps over a narrow one.
  std::vector<double> ticks() const {
    const double span = high_ns_ / low_ns_;
    if (is_of_ratios_ && span < 2) return ticks_every(span < 1.15 ? 0.02 : span < 1.4 ? 0.05 : 0.1);
    std::vector<double> steps = {1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8};
    if (span > 4) steps = {1, 2, 5};
    if (span > 300) steps = {1};
    std::vector<double> values;
    for (int power = -6; power < 13; ++power) {
      for (const double step : steps) {
        const double value = step * std::pow(10, power);
        if (value >= low_ns_ && value <= high_ns_) values.push_back(value);
      }
    }
    if (values.size() < 2) values = {low_ns_ * 1.05, high_ns_ / 1.05};
    return values;
  }

 private:
  std::vector<double> ticks_every(double step) const {
    std::vector<double> values;
    for (auto i = static_cast<int>(std::ceil(low_ns_ / step)); i * step <= high_ns_; ++i)
      values.push_back(i * step);
    return values;
  }

  double floored(double ns) const { return std::max(ns, is_of_ratios_ ? 1e-6 : 0.1); }

  bool is_of_ratios_;
  double first_ = std::numeric_limits<double>::max();
  double last_ = std::numeric_limits<double>::lowest();
  double low_ns_ = std::numeric_limits<double>::max();
  double high_ns_ = 0;
};

void line(Element svg, const char* css_class, double x1, double y1, double x2, double y2) {
  svg.add("line", "", css_class).set("x1", x1).set("y1", y1).set("x2", x2).set("y2", y2);
}

void label(Element svg, const std::string& text, double x, double y, const char* anchor,
           const char* css_class = "") {
  svg.add("text", text, css_class).set("x", x).set("y", y).set("text-anchor", anchor);
}

void draw_axes(Element svg, const Scale& scale, const std::vector<Point>& points) {
  for (const double ns : scale.ticks()) {
    line(svg, "grid", kLeft, scale.y(ns), kRight, scale.y(ns));
    label(svg, scale.text(ns), kLeft - 6, scale.y(ns) + 4, "end");
  }
  const std::size_t stride = (points.size() + kMaxLabels - 1) / kMaxLabels;
  for (std::size_t i = 0; i < points.size(); i += stride) {
    label(svg, points[i].label, scale.x(points[i].x), kHeight - 6, "middle");
  }
}

void draw_line(Element svg, const Scale& scale, const std::vector<Point>& points,
               const char* css_class) {
  std::string path;
  for (const Point& point : points) path += scale.at(point.x, point.ns);
  if (!points.empty()) svg.add("polyline", "", css_class).set("points", path);
}

void draw_band(Element svg, const Scale& scale, const std::vector<Point>& points) {
  std::string upper;
  std::string lower;
  for (const Point& point : points) {
    if (point.high_ns <= 0) continue;
    upper += scale.at(point.x, point.high_ns);
    lower.insert(0, scale.at(point.x, point.low_ns));
  }
  if (!upper.empty()) svg.add("polygon", "", "band").set("points", upper + lower);
}

}  // namespace

void Chart::thin(std::size_t most_points) {
  for (std::vector<Point>* points : {&series, &earlier}) {
    const std::size_t stride = (points->size() + most_points - 1) / most_points;
    std::vector<Point> kept;
    for (std::size_t i = 0; i < points->size(); i += stride) {
      const auto run = std::span(*points).subspan(i, std::min(stride, points->size() - i));
      kept.push_back(std::ranges::max(
          run, {}, [](const Point& point) { return std::pair(point.is_bad, point.ns); }));
    }
    *points = std::move(kept);
  }
}

void Chart::draw(Element parent) const {
  if (series.empty()) return;
  const Scale scale(*this);
  const Element figure = parent.add("figure");
  figure.add("figcaption", title).add("small", subtitle);
  const Element svg = figure.add("svg");
  svg.set("width", kWidth).set("height", kHeight).set("role", "img").set("aria-label", title);
  svg.set("viewBox", fmt::format("0 0 {} {}", kWidth, kHeight));

  draw_axes(svg, scale, series);
  draw_band(svg, scale, series);
  if (ratio_limit) {
    line(svg, "earlier", kLeft, scale.y(1), kRight, scale.y(1));
    line(svg, "marker", kLeft, scale.y(*ratio_limit), kRight, scale.y(*ratio_limit));
  }
  draw_line(svg, scale, earlier, "earlier");
  draw_line(svg, scale, series, "series");
  for (const Point& point : series) {
    if (series.size() > kMaxDots && !point.is_bad) continue;
    const Element dot = svg.add("circle", "", point.is_bad ? "dot bad" : "dot");
    dot.set("cx", scale.x(point.x)).set("cy", scale.y(point.ns)).set("r", point.is_bad ? 3.5 : 2.5);
    dot.add("title", point.label + ": " + scale.text(point.ns));
  }
  for (const Marker& marker : markers) {
    const double x = scale.x(marker.x);
    line(svg, marker.is_alarm ? "marker" : "earlier", x, kTop, x, kBottom);
    if (marker.is_alarm) {
      label(svg, marker.label, x, kTop - 4, "middle", "bad");
    } else {
      label(svg, marker.label, x - 3, kBottom - 4, "end");
    }
  }
}

}  // namespace commtest::html
