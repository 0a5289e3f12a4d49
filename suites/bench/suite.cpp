#include "suites/bench/suite.hpp"

#include <algorithm>

#include "suites/bench/topics.hpp"

namespace commtest::suites::bench {

Entries entries(const harness::Settings& settings) {
  const Options options = Options::load(settings);
  Entries all;
  add_reductions(all, options, settings);
  add_agreement(all, options);
  add_recovery(all, options);
  for (auto& [benchmarks, test] : all) {
    if (test.id.empty()) test.id = "bench." + benchmarks.front();
    std::ranges::replace(test.id, '/', '.');
    test.needs.quiet_machine = true;
    test.timeout_seconds += 2 * options.sampling.max_seconds;
  }
  return all;
}

harness::Cases cases(const harness::Settings& settings) {
  harness::Cases all;
  for (Entry& entry : entries(settings)) all.push_back(std::move(entry.test));
  return all;
}

}  // namespace commtest::suites::bench
