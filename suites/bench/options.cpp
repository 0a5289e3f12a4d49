#include "suites/bench/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <sstream>

#include "core/support/errors.hpp"
#include "core/support/json_file.hpp"
#include "core/support/text.hpp"
#include "suites/bench/elements.hpp"

namespace commtest::suites::bench {
namespace {

constexpr const char* kKey = "bench.options";
constexpr std::uint64_t kLargestSize = 1 << 30;
constexpr std::size_t kMostSizes = 256;

std::uint64_t parse_size(const std::string& text) {
  static const std::map<std::string, int> shifts = {
      {"", 0},    {"b", 0},    {"k", 10}, {"kb", 10}, {"kib", 10}, {"m", 20},
      {"mb", 20}, {"mib", 20}, {"g", 30}, {"gb", 30}, {"gib", 30}};
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  std::string unit = end;
  std::ranges::transform(unit, unit.begin(), [](unsigned char c) { return std::tolower(c); });
  const auto shift = shifts.find(unit);
  if (error != std::errc() || shift == shifts.end() || number == 0 ||
      number > kLargestSize >> shift->second) {
    throw UsageError(
        fmt::format("--sizes: \"{}\" is not a size from 1 byte to 1G, such as 8, 4K or 1M", text));
  }
  return number << shift->second;
}

template <class Row>
const Row& find_named(std::span<const Row> table, const std::string& name, const char* flag) {
  const auto found = std::ranges::find(table, name, &Row::name);
  if (found != table.end()) return *found;
  std::vector<std::string> names;
  for (const Row& row : table) names.emplace_back(row.name);
  throw UsageError(fmt::format("{}: \"{}\" is unknown; {}", flag, name, suggest(name, names)));
}

}  // namespace

std::vector<std::uint64_t> parse_sizes(const std::string& text) {
  std::set<std::uint64_t> sizes;
  std::string compact = text;
  std::erase(compact, ' ');
  std::istringstream parts(compact + ",");
  for (std::string part; std::getline(parts, part, ',');) {
    const std::size_t colon = part.find(':');
    const std::uint64_t first = parse_size(part.substr(0, colon));
    const std::uint64_t last =
        colon == std::string::npos ? first : parse_size(part.substr(colon + 1));
    if (first > last) throw UsageError(fmt::format("--sizes: the range {} runs backwards", part));
    for (std::uint64_t size = first; size <= last; size *= 2) sizes.insert(size);
  }
  if (sizes.size() > kMostSizes) {
    throw UsageError(fmt::format("--sizes: {} sizes; the limit is {}", sizes.size(), kMostSizes));
  }
  return {sizes.begin(), sizes.end()};
}

void Options::check() const {
  std::vector<ElementType> chosen;
  chosen.reserve(types.size());
  for (const auto& name : types) {
    const ElementType& type = chosen.emplace_back(find_named(element_types(), name, "--types"));
    if (std::ranges::none_of(sizes, [&](std::uint64_t size) { return size % type.size == 0; })) {
      throw UsageError(
          fmt::format("--sizes: none is a multiple of {}'s {} bytes", name, type.size));
    }
  }
  for (const auto& name : operators) {
    const Operator& op = find_named(reduction_operators(), name, "--ops");
    if (std::ranges::none_of(chosen, [&](const ElementType& type) { return op.takes(type); })) {
      throw UsageError(fmt::format("--ops: {} needs an integer type, as in --types int32", name));
    }
  }
}

void Options::store(harness::Settings& settings) const {
  settings.options[kKey] =
      dump_json(Json::array({sizes, types, operators, sampling.precision, sampling.max_seconds}));
}

Options Options::load(const harness::Settings& settings) {
  if (!settings.options.contains(kKey)) return {};
  const Json json = Json::parse(settings.options.at(kKey));
  return {json.at(0), json.at(1), json.at(2), {json.at(3), json.at(4)}};
}

}  // namespace commtest::suites::bench
