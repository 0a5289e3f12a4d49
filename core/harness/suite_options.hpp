#pragma once

#include "core/harness/settings.hpp"
#include "core/support/json_file.hpp"

// A suite's own options are a struct with a JSON mapping and a member `kSuite`, its name.
namespace commtest::harness {

template <class Options>
void set_options(Settings& settings, const Options& options) {
  settings.suite_options[Options::kSuite] = dump_json(options);
}

// The defaults, if the command has set none.
template <class Options>
Options options_of(const Settings& settings) {
  const auto found = settings.suite_options.find(Options::kSuite);
  if (found == settings.suite_options.end()) return {};
  return parse_json(found->second, Options::kSuite).template get<Options>();
}

}  // namespace commtest::harness
