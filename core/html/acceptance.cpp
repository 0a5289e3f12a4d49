#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/html/sections.hpp"
#include "core/support/text.hpp"

namespace commtest::html {
namespace {

constexpr std::size_t kHostsListed = 200;
constexpr std::size_t kLinksListed = 20;
constexpr double kLetterWidth = 7;
constexpr std::size_t kLabelLetters = 20;

// From pale blue at the typical bandwidth to dark red at half of it: lightness carries the order.
// The scale is square, so that the scatter of healthy links stays pale.
std::string colour_of(double share) {
  if (share <= 0) return "#1a1a1a";
  const double loss = std::pow(std::clamp((1 - share) * 2, 0.0, 1.0), 2);
  const auto mix = [&](int typical, int slow) {
    return std::lround(typical + (slow - typical) * loss);
  };
  return fmt::format("rgb({},{},{})", mix(198, 179), mix(221, 28), mix(240, 22));
}

std::string share_text(double share) {
  return share > 0 ? fmt::format("{:.0f}% of typical", share * 100) : "unreachable or corrupt";
}

bool is_sound(const Json& entry) { return entry.value("state", "ok") == "ok"; }

class HeatMap {
 public:
  explicit HeatMap(const Json& acceptance)
      : hosts_(acceptance.at("hosts")),
        cells_(acceptance.at("heat_map").at("cells")),
        per_cell_(acceptance.at("heat_map").at("hosts_per_cell")),
        step_(std::clamp(800.0 / static_cast<double>(cells_.size()), 12.0, 44.0)) {
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const auto letters = std::min(name_of(i).size(), kLabelLetters);
      margin_ = std::max(margin_, kLetterWidth * static_cast<double>(letters + 2));
    }
  }

  void draw(Element body) const {
    const Element figure = body.add("figure");
    figure.add("figcaption", "Bandwidth between hosts")
        .add("small", per_cell_ == 1
                          ? "As a share of a typical link of the same tier"
                          : fmt::format("The worst link between blocks of {} hosts", per_cell_));
    const Element svg = figure.add("svg", "", "heat-map");
    const double side = corner(cells_.size());
    svg.set("width", side + 190).set("height", side + 30).set("role", "img");
    svg.set("viewBox", fmt::format("0 0 {} {}", side + 190, side + 30));
    for (std::size_t row = 0; row < cells_.size(); ++row) {
      draw_labels(svg, row);
      for (std::size_t column = 0; column < cells_.size(); ++column) draw_cell(svg, row, column);
    }
    double y = margin_;
    for (const double share : {1.0, 0.85, 0.7, 0.5, 0.0}) {
      square(svg, side + 20, y, 14).set("fill", colour_of(share));
      svg.add("text", share_text(share)).set("x", side + 40).set("y", y + 11);
      y += 18;
    }
  }

 private:
  double corner(std::size_t index) const { return margin_ + step_ * static_cast<double>(index); }

  static Element square(Element svg, double x, double y, double side) {
    return svg.add("rect").set("x", x).set("y", y).set("width", side).set("height", side);
  }

  std::string name_of(std::size_t index) const {
    return hosts_.at(index * per_cell_).value("name", "") + (per_cell_ > 1 ? " …" : "");
  }

  void draw_labels(Element svg, std::size_t index) const {
    bool sound = true;
    for (std::size_t i = index * per_cell_; i < std::min(hosts_.size(), (index + 1) * per_cell_);
         ++i) {
      sound = sound && is_sound(hosts_.at(i));
    }
    const std::string name = name_of(index).substr(0, kLabelLetters);
    const double middle = corner(index) + step_ / 2 + 3;
    svg.add("text", name, sound ? "" : "bad")
        .set("x", margin_ - 6)
        .set("y", middle)
        .set("text-anchor", "end");
    svg.add("text", name, sound ? "" : "bad")
        .set("transform", fmt::format("translate({:.1f},{}) rotate(-90)", middle, margin_ - 6));
  }

  void draw_cell(Element svg, std::size_t row, std::size_t column) const {
    const Json& share = cells_.at(row).at(column);
    const Element cell = square(svg, corner(column), corner(row), step_ - 1);
    if (share.is_null()) {
      cell.set("class", "unmeasured");
      return;
    }
    cell.set("fill", colour_of(share));
    cell.add("title",
             fmt::format("{} and {}: {}", name_of(row), name_of(column), share_text(share)));
  }

  const Json& hosts_;
  const Json& cells_;
  std::size_t per_cell_;
  double step_;
  double margin_ = 0;  // for the names
};

void add_figures(Element row, const Json& entry, std::initializer_list<const char*> keys) {
  row.cell(entry.value("state", ""), is_sound(entry) ? "good" : "bad");
  for (const char* key : keys) {
    row.number(entry.contains(key) ? fmt::format("{:.1f}", entry.at(key).get<double>()) : "");
  }
}

void add_hosts(Element body, const Json& acceptance) {
  const Json& hosts = acceptance.at("hosts");
  std::vector<const Json*> order;
  for (const Json& host : hosts) order.push_back(&host);
  std::ranges::stable_partition(order, [](const Json* host) { return !is_sound(*host); });
  order.resize(std::min(order.size(), kHostsListed));

  body.add("h3", order.size() == hosts.size() ? "Hosts"
                                              : fmt::format("{} of {} hosts, the bad ones first",
                                                            order.size(), hosts.size()));
  const Element table =
      body.table({"Host", "Pod", "State", ">Reduce MB/s", ">Allreduce µs", ">Median link MB/s",
                  ">Two-way MB/s", ">Median link µs", ">Cores", ">GiB"});
  for (const Json* host : order) {
    const Element row = table.add("tr");
    row.cell(host->value("name", ""));
    row.cell(host->value("pod", ""));
    add_figures(row, *host,
                {"reduce_mbytes_per_s", "allreduce_us", "link_mbytes_per_s",
                 "link_duplex_mbytes_per_s", "link_latency_us"});
    if (!host->contains("inventory")) continue;
    const Json& inventory =
        acceptance.at("inventories").at(host->at("inventory").get<std::size_t>());
    row.number(std::to_string(inventory.value("cores", 0)));
    row.number(fmt::format("{:.0f}", inventory.value("memory_mib", 0.0) / 1024));
  }
}

void add_links(Element body, const Json& links) {
  body.add("h3", "The worst links");
  const Element table = body.table({"Between", "and", "State", ">MB/s", ">Two-way MB/s", ">µs"});
  for (std::size_t i = 0; i < std::min(links.size(), kLinksListed); ++i) {
    const Element row = table.add("tr");
    for (const Json& host : links[i].at("hosts")) row.cell(host.get<std::string>());
    add_figures(row, links[i],
                {"link_mbytes_per_s", "link_duplex_mbytes_per_s", "link_latency_us"});
  }
}

}  // namespace

void add_acceptance(Element body, const Json& acceptance) {
  body.add("h2", "Hosts and links");
  if (const Json& links = acceptance.at("links"); !links.empty()) {
    const Json& coverage = acceptance.at("coverage");
    body.add("p", fmt::format("{} of {} links were measured, in {}.",
                              coverage.value("links_measured", 0LL),
                              coverage.value("links_possible", 0LL),
                              counted(coverage.value("rounds", 0), "round")));
    HeatMap(acceptance).draw(body);
    add_links(body, links);
  }
  add_hosts(body, acceptance);
}

}  // namespace commtest::html
