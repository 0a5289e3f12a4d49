#pragma once

#include <string>

namespace CLI {
class App;
}

namespace commtest::cmd {

// Adds a flag that takes "5" or "5%" and stores 0.05. The help gets `fraction` as the default.
void add_percent_option(CLI::App& app, const std::string& flag, double& fraction,
                        const std::string& help);

}  // namespace commtest::cmd
