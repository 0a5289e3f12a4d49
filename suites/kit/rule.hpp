#pragma once

#include <initializer_list>
#include <string>

#include "core/harness/case.hpp"

namespace commtest::kit {

// A case, in the short form that suits a table.
struct Rule {
  const char* name;
  void (*run)(harness::Context&);
  const char* claim;
  int ranks = 1;
  const char* symbol = nullptr;  // an optional call that it makes
  harness::Effect effect = harness::Effect::harmless;
};

// The rules of one section of the standard, as "<topic>.<name>".
inline harness::Cases rules_of(const char* source, const std::string& topic,
                               std::initializer_list<Rule> rules) {
  harness::Cases cases;
  for (const Rule& rule : rules) {
    cases.push_back({.id = topic + "." + rule.name,
                     .claim = rule.claim,
                     .source = source,
                     .needs = {.ranks = rule.ranks},
                     .effect = rule.effect,
                     .run = rule.run});
    if (rule.symbol != nullptr) cases.back().needs.symbols = {rule.symbol};
  }
  return cases;
}

}  // namespace commtest::kit
