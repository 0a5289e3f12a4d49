#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "suites/kit/element.hpp"
#include "suites/kit/recipe.hpp"

// What the standard says that a datatype is. Nothing here calls MPI.
namespace commtest::kit {

struct TypeMap {
  struct Run {  // of bytes that follow each other both in memory and in the type map
    std::int64_t offset;
    std::int64_t length;
  };
  struct Stretch {  // of the type signature
    const Type* basic;
    std::int64_t count;
  };

  std::vector<Run> runs;
  std::vector<Stretch> signature;
  std::int64_t size = 0;
  std::int64_t lb = 0;
  std::int64_t ub = 0;
  std::int64_t true_lb = 0;
  std::int64_t true_ub = 0;
  int alignment = 1;
  bool has_markers = false;  // of MPI_Type_create_resized
  // Whether its bounds, or those of a part, differ from what the bounds of the old types give
  // alone. That takes markers beside unmarked data, or padding that the standard works out anew.
  bool is_subtle = false;

  std::int64_t extent() const { return ub - lb; }
  std::int64_t elements() const;  // basic ones
  bool is_dense() const { return runs.size() == 1 && size == extent(); }
  bool overlaps(std::int64_t count) const;  // then it cannot be received into
};

// Throws std::invalid_argument for a recipe that is erroneous, or has millions of runs.
TypeMap map_of(const Recipe& recipe);

struct Model {
  Recipe recipe;
  std::string text;
  TypeMap map;

  // A type of the same signature, with its fields one after the other.
  const Model& twin() const { return beginning(map.elements()); }
  // The same, for only so many basic elements.
  const Model& beginning(std::int64_t elements) const;
};

const Model& model_of(std::string_view recipe);  // it is kept for the life of the process

}  // namespace commtest::kit
