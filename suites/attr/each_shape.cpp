#include "suites/attr/each_shape.hpp"

namespace commtest::suites::attr {

std::function<void(harness::Context&)> on_each_shape(const Family& family,
                                                     std::function<void(Probe&)> check,
                                                     Objects objects) {
  return [&family, objects, check = std::move(check)](harness::Context& t) {
    for (const Shape& shape : family.shapes(t)) {
      if (shape.predefined && objects == Objects::freeable) continue;
      if (shape.inter && objects == Objects::not_intercommunicators) continue;
      Probe probe(t, family, shape);
      check(probe);
    }
  };
}

std::function<void(harness::Context&)> on_each_shape(const Family& family, const Duplicator& way,
                                                     void (*check)(Probe&, const Duplicator&),
                                                     Objects objects) {
  return on_each_shape(family, [&way, check](Probe& probe) { check(probe, way); }, objects);
}

harness::Needs needs_of(const Family& family, const Duplicator& way) {
  harness::Needs needs = {.symbols = family.symbols};
  needs.symbols.insert(needs.symbols.end(), way.symbols.begin(), way.symbols.end());
  return needs;
}

}  // namespace commtest::suites::attr
