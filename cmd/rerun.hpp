#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/harness/case.hpp"
#include "core/harness/variant.hpp"

namespace CLI {
class App;
}

namespace commtest::cmd {

struct SessionOptions;

// For each case, the command whose --filter selects it, or null if only the user's whole command
// line runs it again.
using CommandFor = std::function<const CLI::App*(const harness::Case&)>;

// The words after `commtest` that make `target` run as the user's command did: its name, and those
// of the user's flags that it has and that bear on how one case runs. Those that name
// hosts are among them only `with_hosts`.
std::vector<std::string> words_for_rerun(const SessionOptions& options, const CLI::App& target,
                                         bool with_hosts);

// The flags that give the library of the user's command, and those that give just these hosts.
std::vector<std::string> words_for_library(const SessionOptions& options);
std::vector<std::string> words_for_hosts(const std::vector<harness::HostSlots>& hosts);

}  // namespace commtest::cmd
