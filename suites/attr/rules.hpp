#pragma once

#include <initializer_list>

#include "core/harness/case.hpp"
#include "suites/attr/probe.hpp"

namespace commtest::suites::attr {

enum class Objects { all, freeable, not_intercommunicators };

// Holds for every object of a family. It becomes the case attr.<family>.<name>.
struct Rule {
  const char* name;
  const char* claim;
  void (*check)(Probe&);
  Objects objects = Objects::all;
};

// Holds for every way to duplicate an object. It becomes the case attr.<way>.<name>.
struct CopyRule {
  const char* name;
  const char* claim;
  void (*check)(Probe&, const Duplicator&);
  Objects objects = Objects::all;
};

// Each case tries its rule on every shape of the family, with a new probe each time.
harness::Cases cases_for(std::initializer_list<const Family*> families,
                         std::initializer_list<Rule> rules);
harness::Cases copy_cases_for(std::initializer_list<const Family*> families,
                              std::initializer_list<CopyRule> rules);

// The topics of the suite, a file each.
harness::Cases storing_cases();
harness::Cases copying_cases();
harness::Cases constructor_cases();
harness::Cases failing_callback_cases();
harness::Cases nested_call_cases();
harness::Cases random_walk_cases();
harness::Cases predefined_cases();
harness::Cases lifetime_cases();

}  // namespace commtest::suites::attr
