#include "suites/kit/type_map.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <stdexcept>

#include "suites/kit/datatypes.hpp"

namespace commtest::kit {
namespace {

constexpr std::int64_t kMostRuns = 1 << 23;

void require_sound(bool holds) {
  if (!holds) throw std::invalid_argument("the datatype is erroneous, or too intricate");
}

struct Span {
  std::int64_t low;
  std::int64_t high;

  Span padded(int alignment) const {
    return {low, high + (alignment - (high - low) % alignment) % alignment};
  }
  bool operator==(const Span&) const = default;
};

class MapBuilder {
 public:
  // `count` elements of `old`, one extent apart.
  void append(const TypeMap& old, std::int64_t offset, std::int64_t count) {
    require_sound(count >= 0);
    if (count == 0) return;
    const std::int64_t last = (count - 1) * old.extent();
    const auto widen = [&](std::optional<Span>& span, std::int64_t low, std::int64_t high) {
      const Span more = {offset + low + std::min<std::int64_t>(last, 0),
                         offset + high + std::max<std::int64_t>(last, 0)};
      span = span ? Span{std::min(span->low, more.low), std::max(span->high, more.high)} : more;
    };
    widen(of_olds_, old.lb, old.ub);
    if (old.has_markers) widen(markers_, old.lb, old.ub);
    map_.is_subtle = map_.is_subtle || old.is_subtle;
    if (old.size == 0) return;
    widen(data_, old.true_lb, old.true_ub);
    map_.size += count * old.size;
    map_.alignment = std::max(map_.alignment, old.alignment);

    if (old.is_dense()) add_run({offset + old.true_lb, count * old.size});
    for (std::int64_t i = 0; i < count && !old.is_dense(); ++i) {
      for (const auto& run : old.runs)
        add_run({offset + i * old.extent() + run.offset, run.length});
    }
    const bool is_uniform = old.signature.size() == 1;
    for (std::int64_t i = 0; i < (is_uniform ? 1 : count); ++i) {
      for (const auto& [basic, many] : old.signature)
        add_stretch(basic, is_uniform ? many * count : many);
    }
  }

  void mark(std::int64_t lb, std::int64_t extent) { of_olds_ = markers_ = Span{lb, lb + extent}; }

  TypeMap finish(bool pads) && {
    const Span data = data_.value_or(Span{});
    const Span bounds = markers_.value_or(data.padded(map_.alignment));
    const Span plain = of_olds_.value_or(Span{}).padded(pads && !markers_ ? map_.alignment : 1);
    map_.lb = bounds.low;
    map_.ub = bounds.high;
    map_.true_lb = data.low;
    map_.true_ub = data.high;
    map_.has_markers = markers_.has_value();
    map_.is_subtle = map_.is_subtle || plain != bounds;
    return std::move(map_);
  }

 private:
  void add_run(TypeMap::Run run) {
    auto& runs = map_.runs;
    if (!runs.empty() && runs.back().offset + runs.back().length == run.offset) {
      runs.back().length += run.length;
    } else {
      runs.push_back(run);
    }
    require_sound(++steps_ < kMostRuns);
  }

  void add_stretch(const Type* basic, std::int64_t count) {
    auto& signature = map_.signature;
    if (signature.empty() || signature.back().basic != basic) signature.push_back({basic, 0});
    signature.back().count += count;
    require_sound(std::ssize(signature) < kMostRuns);
  }

  TypeMap map_;
  std::int64_t steps_ = 0;
  std::optional<Span> data_;
  std::optional<Span> markers_;
  std::optional<Span> of_olds_;
};

TypeMap map_of_predefined(const Type& type) {
  if (type.family != kValueAndIndex) {
    return {{{0, type.extent}}, {{&type, 1}},    type.extent, 0, type.extent, 0,
            type.extent,        type.alignment()};
  }
  const std::string value =
      type.name == "MPI_2INT" ? "MPI_INT" : type.name.substr(0, type.name.rfind('_'));
  MapBuilder pair;
  pair.append(map_of_predefined(type_named(value)), 0, 1);
  pair.append(map_of_predefined(type_named("MPI_INT")), type.fields[1].offset, 1);
  return std::move(pair).finish(true);
}

struct Dimension {
  std::int64_t size;
  std::vector<Span> chosen;  // indices, each up to but not including `high`
};

// `dimensions` has the fastest one last.
void append_array(MapBuilder& map, const TypeMap& old, const std::vector<Dimension>& dimensions,
                  std::size_t depth = 0, std::int64_t row = 0) {
  const Dimension& dimension = dimensions[depth];
  for (const auto [low, high] : dimension.chosen) {
    if (depth + 1 == dimensions.size()) {
      map.append(old, (row * dimension.size + low) * old.extent(), high - low);
      continue;
    }
    for (std::int64_t index = low; index < high; ++index)
      append_array(map, old, dimensions, depth + 1, row * dimension.size + index);
  }
}

std::vector<Dimension> subarray_dimensions(const std::vector<Numbers>& arguments) {
  std::vector<Dimension> dimensions;
  for (std::size_t i = 0; i < arguments[1].size(); ++i) {
    const std::int64_t start = arguments[3][i];
    dimensions.push_back({arguments[1][i], {{start, start + arguments[2][i]}}});
  }
  return dimensions;
}

// The process grid is in row-major order, whatever the order of the array.
std::vector<Dimension> darray_dimensions(const std::vector<Numbers>& arguments) {
  std::int64_t rank = arguments[1][0];
  std::vector<Dimension> dimensions(arguments[3].size());
  for (std::size_t i = dimensions.size(); i-- > 0;) {
    const std::int64_t size = arguments[3][i];
    const std::int64_t distribution = arguments[4][i];
    const std::int64_t processes = arguments[6][i];
    std::int64_t block = arguments[5][i];
    require_sound(processes > 0);
    if (block == MPI_DISTRIBUTE_DFLT_DARG)
      block = distribution == MPI_DISTRIBUTE_CYCLIC ? 1 : (size + processes - 1) / processes;
    if (distribution == MPI_DISTRIBUTE_NONE) block = size;
    require_sound(block > 0 && size / block < kMostRuns);
    dimensions[i].size = size;
    for (std::int64_t low = rank % processes * block; low < size; low += processes * block)
      dimensions[i].chosen.push_back({low, std::min(low + block, size)});
    rank /= processes;
  }
  return dimensions;
}

void append_blocks(MapBuilder& map, const Recipe& recipe, const std::vector<TypeMap>& olds) {
  const bool is_vector = recipe.is("vector") || recipe.is("hvector");
  const bool in_bytes =
      recipe.constructor->parameters.find_first_of("aA") != std::string_view::npos;
  const Numbers& lengths = recipe.numbers[1];
  const Numbers& places = recipe.numbers[2];
  require_sound(recipe.numbers[0][0] < kMostRuns);
  for (std::int64_t i = 0; i < recipe.numbers[0][0]; ++i) {
    const TypeMap& old = olds[olds.size() == 1 ? 0 : i];
    const std::int64_t place = is_vector ? i * places[0] : places[i];
    map.append(old, in_bytes ? place : place * old.extent(), lengths[lengths.size() == 1 ? 0 : i]);
  }
}

}  // namespace

std::int64_t TypeMap::elements() const {
  std::int64_t count = 0;
  for (const Stretch& stretch : signature) count += stretch.count;
  return count;
}

bool TypeMap::overlaps(std::int64_t count) const {
  std::vector<Run> all;
  for (std::int64_t i = 0; i < count; ++i) {
    for (const Run& run : runs) all.push_back({i * extent() + run.offset, run.length});
  }
  std::ranges::sort(all, {}, &Run::offset);
  return std::ranges::adjacent_find(all, [](Run one, Run next) {
           return one.offset + one.length > next.offset;
         }) != all.end();
}

TypeMap map_of(const Recipe& recipe) {
  if (recipe.constructor == nullptr) return map_of_predefined(type_named(recipe.name));
  std::vector<TypeMap> olds;
  for (const Recipe& old : recipe.olds) olds.push_back(map_of(old));
  const std::vector<Numbers>& arguments = recipe.numbers;
  MapBuilder map;
  if (recipe.is("dup")) return olds.front();
  if (recipe.is("contiguous")) {
    map.append(olds.front(), 0, arguments[0][0]);
  } else if (recipe.is("resized")) {
    map.append(olds.front(), 0, 1);
    map.mark(arguments[0][0], arguments[1][0]);
  } else if (recipe.is("subarray") || recipe.is("darray")) {
    auto dimensions = (recipe.is("darray") ? darray_dimensions : subarray_dimensions)(arguments);
    require_sound(!dimensions.empty());
    if (arguments.back()[0] == MPI_ORDER_FORTRAN) std::ranges::reverse(dimensions);
    append_array(map, olds.front(), dimensions);
    std::int64_t extent = olds.front().extent();
    for (const Dimension& dimension : dimensions) extent *= dimension.size;
    map.mark(0, extent);
  } else {
    append_blocks(map, recipe, olds);
  }
  return std::move(map).finish(recipe.is("struct"));
}

const Model& Model::beginning(std::int64_t elements) const {
  if (map.signature.size() <= 1) {
    const std::string basic = map.size == 0 ? "MPI_INT" : map.signature.front().basic->name;
    return model_of(fmt::format("contiguous({}, {})", elements, basic));
  }
  Numbers lengths;
  Numbers places;
  std::vector<std::string> basics;
  std::int64_t end = 0;
  for (const auto& [basic, all] : map.signature) {
    const std::int64_t count = std::min(all, elements);
    if (count == 0) break;
    elements -= count;
    lengths.push_back(count);
    places.push_back(Span{0, end}.padded(basic->alignment()).high);
    basics.push_back(basic->name);
    end = places.back() + count * basic->extent;
  }
  return model_of(fmt::format("struct({}, {{{}}}, {{{}}}, {{{}}})", lengths.size(),
                              fmt::join(lengths, ", "), fmt::join(places, ", "),
                              fmt::join(basics, ", ")));
}

const Model& model_of(std::string_view recipe) {
  static std::map<std::string, Model, std::less<>> made;
  if (const auto known = made.find(recipe); known != made.end()) return known->second;
  const Recipe parsed = Recipe::parse(recipe);
  return made[std::string(recipe)] = {parsed, parsed.text(), map_of(parsed)};
}

}  // namespace commtest::kit
