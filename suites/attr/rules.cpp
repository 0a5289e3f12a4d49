#include "suites/attr/rules.hpp"

namespace commtest::suites::attr {
namespace {

harness::Case sweep(const Family& family, const std::string& topic, const char* name,
                    const char* claim, Objects objects, std::function<void(Probe&)> check) {
  return {.id = fmt::format("attr.{}.{}", topic, name),
          .claim = claim,
          .source = family.source,
          .needs = {.symbols = family.symbols},
          .run = [&family, objects, check = std::move(check)](harness::Context& t) {
            for (const Shape& shape : family.shapes(t)) {
              if (shape.predefined && objects == Objects::freeable) continue;
              if (shape.inter && objects == Objects::not_intercommunicators) continue;
              Probe probe(t, family, shape);
              check(probe);
            }
          }};
}

}  // namespace

harness::Cases cases_for(std::initializer_list<const Family*> families,
                         std::initializer_list<Rule> rules) {
  harness::Cases cases;
  for (const Family* family : families) {
    for (const Rule& rule : rules) {
      cases.push_back(
          sweep(*family, family->topic, rule.name, rule.claim, rule.objects, rule.check));
    }
  }
  return cases;
}

harness::Cases copy_cases_for(std::initializer_list<const Family*> families,
                              std::initializer_list<CopyRule> rules) {
  harness::Cases cases;
  for (const Family* family : families) {
    for (const Duplicator& way : family->duplicators) {
      for (const CopyRule& rule : rules) {
        cases.push_back(sweep(*family, way.topic, rule.name, rule.claim, rule.objects,
                              [&way, check = rule.check](Probe& probe) { check(probe, way); }));
        auto& symbols = cases.back().needs.symbols;
        symbols.insert(symbols.end(), way.symbols.begin(), way.symbols.end());
      }
    }
  }
  return cases;
}

}  // namespace commtest::suites::attr
