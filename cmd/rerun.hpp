#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/harness/case.hpp"

namespace CLI {
class App;
}

namespace commtest::cmd {

struct SessionOptions;

// For each case, the command whose --filter selects it, or null if only the user's whole command
// line runs it again.
using CommandFor = std::function<const CLI::App*(const harness::Case&)>;

// The words after `commtest` that make `target` run as the user's command did: its name, and those
// of the user's flags that it has and that bear on how one case runs.
std::vector<std::string> words_for_rerun(const SessionOptions& options, const CLI::App& target);

}  // namespace commtest::cmd
