#include "core/ranktable/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "core/support/json_file.hpp"
#include "core/support/text.hpp"

namespace commtest::ranktable {
namespace {

constexpr std::size_t kPlacesKept = 100;
constexpr std::size_t kPlacesShown = 8;
constexpr std::size_t kLongestValue = 160;

const Json* value_at(const Entry& entry, std::string_view key) {
  if (key.empty()) return entry.json;
  const auto found = entry.json->find(key);
  return found == entry.json->end() ? nullptr : &*found;
}

bool is_short_scalar(const Json& value) {
  return value.is_string() ? value.get_ref<const std::string&>().size() <= kLongestValue
                           : value.is_primitive();
}

}  // namespace

std::string excerpt(const Json& value) {
  if (is_short_scalar(value)) return dump_json(value);
  if (value.is_array()) return fmt::format("an array of {}", value.size());
  if (value.is_object()) return "an object";
  return dump_json(value.get_ref<const std::string&>().substr(0, kLongestValue)) + "...";
}

std::string pointer_step(std::string_view key) {
  return (Json::json_pointer() / std::string(key)).to_string();
}

Findings::Group& Findings::count(const Rule& rule, std::string_view key) {
  const auto [slot, is_new] =
      index_.try_emplace({rule.severity, rule.kind, std::string(key), rule.mend}, groups_.size());
  if (is_new) groups_.push_back({rule});
  Group& group = groups_[slot->second];
  ++group.count;
  return group;
}

void Findings::add(const Rule& rule, const Entry& entry, std::string_view key,
                   std::string_view cause) {
  Group& group = count(rule, key);
  if (group.count > kPlacesKept) return;
  const std::string pointer = entry.pointer + (key.empty() ? "" : pointer_step(key));
  const Json* value = value_at(entry, key);
  Json place = {{"pointer", pointer}, {"value", nullptr}, {"cause", cause}};
  std::string line = pointer.empty() ? "the root" : pointer;
  if (value != nullptr) {
    place["value"] = is_short_scalar(*value) ? *value : Json(excerpt(*value));
    if (!value->is_object()) line += " = " + excerpt(*value);
  }
  group.places.push_back(std::move(place));
  if (group.count <= kPlacesShown) group.lines.push_back(fmt::format("{}: {}", line, cause));
}

void Findings::add_at(const Rule& rule, std::string_view text, std::size_t offset,
                      std::string_view cause) {
  const std::string_view before = text.substr(0, offset);
  const auto line = std::ranges::count(before, '\n') + 1;
  const auto column = before.size() - (before.rfind('\n') + 1) + 1;
  Group& group = count(rule, "");
  group.places.push_back(
      {{"pointer", ""}, {"value", nullptr}, {"line", line}, {"column", column}, {"cause", cause}});
  group.lines.push_back(fmt::format("line {}, column {}: {}", line, column, cause));
}

void Findings::add_for_file(const Rule& rule, std::string_view cause) {
  Group& group = count(rule, "");
  group.places.push_back({{"pointer", ""}, {"value", nullptr}, {"cause", cause}});
  group.lines.emplace_back(cause);
}

std::vector<report::Finding> Findings::list() const {
  std::vector<report::Finding> findings;
  for (const Group& group : groups_) {
    std::string message = fmt::format("{}\n", fmt::join(group.lines, "\n"));
    if (group.count > group.lines.size()) {
      message += fmt::format("and {} more like these\n", group.count - group.lines.size());
    }
    message += "mend: " + group.rule.mend;
    Json extra = group.places.front();
    extra["mend"] = group.rule.mend;
    extra["count"] = group.count;
    extra["places"] = group.places;
    findings.push_back({.severity = group.rule.severity,
                        .kind = std::string(group.rule.kind),
                        .message = printable(message),
                        .extra = std::move(extra)});
  }
  std::ranges::stable_sort(findings, std::greater(), &report::Finding::severity);
  return findings;
}

}  // namespace commtest::ranktable
