#pragma once

#include <string>

#include "suites/kit/random.hpp"
#include "suites/kit/type_map.hpp"

namespace commtest::kit {

// Makes up small datatypes, full of what libraries treat specially: empty, adjacent and unordered
// blocks, negative strides and displacements, bounds that cut into the data. All can be received
// into, three elements at a time, and none is subtle.
class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  // Its old types are nested `depth` constructors deep.
  const Model& make(const Constructor& constructor, int depth);
  const Model& make(int depth);

 private:
  const Model& old_type(int depth);
  std::string arguments(const Constructor& constructor, int depth);
  std::string blocks(const Constructor& constructor, const Model& old);
  std::string structure(int depth);
  std::string subarray();
  std::string darray();
  std::int64_t one_of(std::initializer_list<std::int64_t> choices);

  Random random_;
};

}  // namespace commtest::kit
