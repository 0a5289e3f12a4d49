#include "suites/kit/typing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace commtest::kit {
namespace {

Typings addresses_of(const std::vector<Typing>& table) {
  Typings all;
  for (const Typing& typing : table) all.push_back(&typing);
  return all;
}

}  // namespace

Description Form::describe(std::int64_t units, bool is_alone) const {
  if (whole != nullptr && is_alone && units > 0)
    return {&model_of(fmt::format(fmt::runtime(whole), units)), 1};
  return {&model_of(recipe), units * per_unit};
}

std::string Form::text() const {
  return whole == nullptr ? recipe : fmt::format(fmt::runtime(whole), "n");
}

const std::vector<Typing>& typings() {
  constexpr const char* kSpaced = "resized(MPI_INT, 0, 12)";
  static const std::vector<Typing> all = {
      {"ints", 4, {"MPI_INT"}, {"MPI_INT"}},
      {"bytes", 1, {"MPI_BYTE"}, {"MPI_BYTE"}},
      {"doubles", 8, {"MPI_DOUBLE"}, {"MPI_DOUBLE"}},
      {"pairs to ints", 8, {"contiguous(2, MPI_INT)"}, {"MPI_INT", 2}},
      {"ints to one element", 4, {"MPI_INT"}, {"MPI_INT", 1, "contiguous({}, MPI_INT)"}},
      {"long runs",
       260,
       {"vector(5, 13, 14, MPI_FLOAT)"},
       {"resized(contiguous(65, MPI_FLOAT), 0, 272)"}},
      {"ints to vectors", 8, {"MPI_INT", 2}, {"vector(2, 1, 3, MPI_INT)"}},
      {"spaced to ints", 4, {kSpaced}, {"MPI_INT"}},
      {"spaced", 4, {kSpaced}, {kSpaced}},
      {"a column to shorts", 6, {"MPI_SHORT", 3, "vector({}, 3, 5, MPI_SHORT)"}, {"MPI_SHORT", 3}},
      {"records", 12, {"MPI_DOUBLE_INT"}, {"struct(2, {1, 1}, {8, 0}, {MPI_DOUBLE, MPI_INT})"}},
      {"shifted",
       8,
       {"hindexed(1, {2}, {8}, MPI_INT)"},
       {"resized(hindexed(2, {1, 1}, {4, -8}, MPI_INT), -8, 20)"}},
  };
  return all;
}

Typings empty_typings() {
  static const std::vector<Typing> empty = {
      {"nothing to an empty type", 1, {"MPI_INT", 0}, {"contiguous(0, MPI_INT)", 1}},
      {"an empty type to nothing", 1, {"contiguous(0, MPI_INT)", 1}, {"MPI_INT", 0}},
      {"empty types", 1, {"vector(0, 1, 2, MPI_INT)", 1}, {"vector(2, 0, 2, MPI_INT)", 1}},
  };
  return addresses_of(empty);
}

const Typing& typing_named(std::string_view name) {
  for (const Typings& list : {all_typings(), empty_typings()}) {
    const auto found = std::ranges::find(list, name, &Typing::name);
    if (found != list.end()) return **found;
  }
  throw std::invalid_argument(fmt::format("no typing is called {}", name));
}

Typings all_typings() { return addresses_of(typings()); }

Typings cheap_typings() {
  constexpr int kWithLongRuns = 6;
  Typings all = all_typings();
  all.resize(kWithLongRuns);
  return all;
}

Typings typings_named(std::initializer_list<const char*> names) {
  Typings named;
  for (const char* name : names) named.push_back(&typing_named(name));
  return named;
}

}  // namespace commtest::kit
