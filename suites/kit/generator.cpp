#include "suites/kit/generator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <numeric>

namespace commtest::kit {
namespace {

constexpr std::size_t kMostGeneratedRuns = 96;
constexpr std::int64_t kMostElements = 400;

// Each has the same size in external32.
constexpr std::array kBasics = {"MPI_INT",  "MPI_INT",        "MPI_DOUBLE",   "MPI_CHAR",
                                "MPI_BYTE", "MPI_SHORT",      "MPI_FLOAT",    "MPI_INT64_T",
                                "MPI_2INT", "MPI_DOUBLE_INT", "MPI_SHORT_INT"};

template <class T>
std::string list(const std::vector<T>& values) {
  return fmt::format("{{{}}}", fmt::join(values, ", "));
}

std::int64_t rounded_up(std::int64_t bytes, int alignment) {
  return bytes + ((alignment - bytes % alignment) % alignment);
}

// The order in which blocks are laid out in memory.
std::vector<int> order_of(int blocks, Random& random) {
  std::vector<int> order(blocks);
  std::iota(order.begin(), order.end(), 0);
  for (int i = random.one_in(2) ? 0 : blocks - 1; i > 0; --i)
    std::swap(order[i], order[random.below(i + 1)]);
  return order;
}

}  // namespace

std::int64_t Generator::one_of(std::initializer_list<std::int64_t> choices) {
  return choices.begin()[random_.below(choices.size())];
}

const Model& Generator::make(int depth) {
  return make(constructors()[random_.below(constructors().size())], depth);
}

const Model& Generator::make(const Constructor& constructor, int depth) {
  while (true) {
    const std::string text = fmt::format("{}({})", constructor.word, arguments(constructor, depth));
    const TypeMap map = map_of(Recipe::parse(text));
    if (!map.is_subtle && map.runs.size() <= kMostGeneratedRuns &&
        map.elements() <= kMostElements && !map.overlaps(3))
      return model_of(text);
  }
}

// The bounds of a type without data are not defined, so none is built upon.
const Model& Generator::old_type(int depth) {
  if (depth <= 0) return model_of(kBasics[random_.below(kBasics.size())]);
  while (true) {
    if (const Model& old = make(depth - 1); old.map.size > 0) return old;
  }
}

// Every draw has a statement of its own, since compilers differ in the order of arguments.
std::string Generator::arguments(const Constructor& constructor, int depth) {
  const std::string_view word = constructor.word;
  if (word == "struct") return structure(depth);
  const Model& old = old_type(depth);
  const TypeMap& map = old.map;
  if (word == "dup") return old.text;
  if (word == "contiguous") return fmt::format("{}, {}", one_of({0, 1, 1, 2, 2, 3, 5}), old.text);
  if (word == "subarray") return fmt::format("{}, {}", subarray(), old.text);
  if (word == "darray") return fmt::format("{}, {}", darray(), old.text);
  if (word == "resized") {
    const std::int64_t lb = one_of({0, map.true_lb, map.true_lb - 8, map.true_lb + map.alignment});
    const std::int64_t tight = rounded_up(map.true_ub - map.true_lb, map.alignment);
    const std::int64_t extent =
        one_of({tight, tight + map.alignment, 2 * tight + 8, map.alignment});
    return fmt::format("{}, {}, {}", old.text, lb, extent);
  }
  return fmt::format("{}, {}", blocks(constructor, old), old.text);
}

std::string Generator::blocks(const Constructor& constructor, const Model& old) {
  const std::string_view parameters = constructor.parameters;
  const bool in_bytes = constructor.word.starts_with('h');
  const std::int64_t element = in_bytes ? old.map.extent() : 1;
  const std::int64_t least_gap = in_bytes ? old.map.alignment : 1;
  const auto count = static_cast<int>(one_of({0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 5}));
  const std::int64_t length = one_of({0, 1, 1, 1, 1, 2, 2, 2, 3});
  if (parameters.front() == 'i') {
    const std::int64_t stride = length * element + least_gap * one_of({0, 1, 1, 3});
    return fmt::format("{}, {}, {}", count, length, stride * one_of({1, 1, -1}));
  }
  const bool has_lengths = parameters[1] == 'I';
  Numbers lengths(count, length);
  Numbers places(count);
  std::int64_t next = least_gap * one_of({0, 0, 2, -3});
  for (const int block : order_of(count, random_)) {
    if (has_lengths) lengths[block] = one_of({0, 1, 1, 2, 3});
    places[block] = next + (lengths[block] == 0 ? element * one_of({0, 20, -20}) : 0);
    next += lengths[block] * element + least_gap * one_of({0, 0, 1, 2});
  }
  return fmt::format("{}, {}, {}", count, has_lengths ? list(lengths) : std::to_string(length),
                     list(places));
}

std::string Generator::structure(int depth) {
  const auto count = static_cast<int>(one_of({0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4}));
  Numbers lengths(count);
  Numbers places(count);
  std::vector<std::string> olds(count);
  std::int64_t next = one_of({0, 0, 8, 1, -16});
  for (const int block : order_of(count, random_)) {
    const Model& old = old_type(random_.one_in(3) ? 0 : depth);
    olds[block] = old.text;
    lengths[block] = one_of({0, 1, 1, 1, 1, 2, 2, 3});
    places[block] = rounded_up(next - old.map.lb, old.map.alignment);
    next = places[block] + old.map.lb + lengths[block] * old.map.extent() + one_of({0, 0, 0, 8});
  }
  return fmt::format("{}, {}, {}, {}", count, list(lengths), list(places), list(olds));
}

std::string Generator::subarray() {
  Numbers sizes;
  Numbers subsizes;
  Numbers starts;
  for (auto left = one_of({1, 2, 2, 3, 3, 4}); left > 0; --left) {
    sizes.push_back(1 + random_.below(5));
    subsizes.push_back(1 + random_.below(sizes.back()));
    starts.push_back(random_.below(1 + sizes.back() - subsizes.back()));
  }
  return fmt::format("{}, {}, {}, {}, {}", sizes.size(), list(sizes), list(subsizes), list(starts),
                     random_.one_in(2) ? "MPI_ORDER_C" : "MPI_ORDER_FORTRAN");
}

std::string Generator::darray() {
  constexpr std::array kDistributions = {"MPI_DISTRIBUTE_NONE", "MPI_DISTRIBUTE_BLOCK",
                                         "MPI_DISTRIBUTE_CYCLIC"};
  Numbers sizes;
  Numbers grid;
  std::vector<std::string> distributions;
  std::vector<std::string> dargs;
  std::int64_t processes = 1;
  for (auto left = one_of({1, 1, 2, 2, 3}); left > 0; --left) {
    const std::int64_t kind = one_of({0, 1, 1, 2, 2, 2});
    sizes.push_back(1 + random_.below(9));
    grid.push_back(kind == 0 ? 1 : 1 + random_.below(3));
    processes *= grid.back();
    distributions.emplace_back(kDistributions.at(kind));
    const std::int64_t darg =
        (kind == 1 ? (sizes.back() + grid.back() - 1) / grid.back() : 1) + random_.below(3);
    dargs.push_back(kind == 0 || random_.one_in(3) ? "MPI_DISTRIBUTE_DFLT_DARG"
                                                   : std::to_string(darg));
  }
  const int rank = random_.below(processes);
  return fmt::format("{}, {}, {}, {}, {}, {}, {}, {}", processes, rank, sizes.size(), list(sizes),
                     list(distributions), list(dargs), list(grid),
                     random_.one_in(2) ? "MPI_ORDER_C" : "MPI_ORDER_FORTRAN");
}

}  // namespace commtest::kit
