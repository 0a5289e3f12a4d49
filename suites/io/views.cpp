#include "suites/io/views.hpp"

#include <algorithm>

namespace commtest::suites::io {
namespace {

constexpr std::int64_t kWidestGenerated = 2048;

Types types_of(std::string_view etype, std::string_view filetype, std::string_view datatype) {
  return {&model_of(etype), &model_of(filetype), &model_of(datatype)};
}

Recipe with_leaves(Recipe recipe, const Recipe& leaf) {
  if (recipe.constructor == nullptr) return leaf;
  for (Recipe& old : recipe.olds) old = with_leaves(std::move(old), leaf);
  return recipe;
}

// So that any number of them can follow each other.
bool can_be_tiled(const TypeMap& map) {
  return map.size > 0 && !map.is_subtle && map.extent() <= kWidestGenerated &&
         map.true_ub - map.true_lb <= map.extent() && !map.overlaps(1);
}

bool can_be_filetype(const TypeMap& map, std::int64_t etype_extent) {
  const auto is_whole = [&](std::int64_t bytes) { return bytes % etype_extent == 0; };
  return can_be_tiled(map) && map.lb >= 0 && map.lb <= map.true_lb && map.true_ub <= map.ub &&
         is_whole(map.lb) && is_whole(map.extent()) &&
         std::ranges::is_sorted(map.runs, {}, &TypeMap::Run::offset) &&
         std::ranges::all_of(map.runs, is_whole, &TypeMap::Run::offset);
}

}  // namespace

const std::vector<Types>& plain_types() {
  const std::string record = "struct(2, {1, 1}, {0, 4}, {MPI_SHORT, MPI_INT})";
  static const std::vector<Types> all = {
      types_of("MPI_BYTE", "MPI_BYTE", "MPI_SHORT"),
      types_of("MPI_INT", "contiguous(7, MPI_INT)", "MPI_INT"),
      types_of("MPI_INT", "resized(vector(2, 3, 5, MPI_INT), 0, 44)", "MPI_INT"),
      types_of("MPI_INT", "MPI_INT", "vector(3, 1, 2, MPI_INT)"),
      types_of("MPI_DOUBLE", "subarray(2, {4, 6}, {2, 4}, {1, 2}, MPI_ORDER_C, MPI_DOUBLE)",
               "indexed(2, {1, 2}, {4, 1}, MPI_DOUBLE)"),
      types_of(record, "vector(2, 2, 3, " + record + ")", record),
  };
  return all;
}

const std::vector<Types>& long_types() {
  static const std::vector<Types> all = {
      types_of("MPI_BYTE", "contiguous(5000, MPI_BYTE)", "MPI_BYTE"),
      types_of("MPI_FLOAT", "resized(contiguous(1021, MPI_FLOAT), 0, 4100)", "MPI_FLOAT"),
      types_of("MPI_INT", "contiguous(1024, MPI_INT)", "vector(3, 517, 520, MPI_INT)"),
      types_of("MPI_DOUBLE", "vector(4, 100, 103, MPI_DOUBLE)", "vector(2, 77, 78, MPI_DOUBLE)"),
  };
  return all;
}

const std::vector<Types>& portable_types() {
  static const std::vector<Types> all = {
      types_of("MPI_INT", "MPI_INT", "MPI_INT"),
      types_of("MPI_DOUBLE", "vector(2, 3, 5, MPI_DOUBLE)", "MPI_DOUBLE"),
      types_of("MPI_SHORT", "MPI_SHORT", "vector(3, 1, 2, MPI_SHORT)"),
  };
  return all;
}

std::string made_of(const Recipe& recipe, const std::string& leaf) {
  return with_leaves(recipe, Recipe::parse(leaf)).text();
}

// The places of the etypes show best in a stand-in that has no gaps of its own.
const Model& generated_filetype(Generator& generator, const Constructor& constructor, int depth,
                                const Model& etype) {
  const std::int64_t extent = etype.map.extent();
  const Recipe stand_in =
      etype.map.is_dense() ? etype.recipe
                           : Recipe::parse("contiguous(" + std::to_string(extent) + ", MPI_BYTE)");
  while (true) {
    const Recipe& recipe = generator.make(constructor, depth).recipe;
    if (!can_be_filetype(map_of(with_leaves(recipe, stand_in)), extent)) continue;
    const Model& made = model_of(with_leaves(recipe, etype.recipe).text());
    if (can_be_tiled(made.map) && made.map.extent() % extent == 0) return made;
  }
}

const Model& generated_datatype(Generator& generator, const Constructor& constructor, int depth,
                                const Model& etype) {
  while (true) {
    const Recipe recipe = with_leaves(generator.make(constructor, depth).recipe, etype.recipe);
    if (can_be_tiled(map_of(recipe))) return model_of(recipe.text());
  }
}

}  // namespace commtest::suites::io
