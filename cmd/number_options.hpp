#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace CLI {
class App;
class Option;
}  // namespace CLI

// Flags that take a number. CLI11's own conversions would read "0,5" as 5 and "010" as 8.
namespace commtest::cmd {

// A whole number from `least` to `most`.
CLI::Option* add_whole_option(CLI::App& app, const std::string& flag, std::uint64_t least,
                              std::uint64_t most, const std::function<void(std::uint64_t)>& store,
                              const std::string& help);

// Above 0, and at most `longest`.
CLI::Option* add_seconds_option(CLI::App& app, const std::string& flag, double longest,
                                const std::function<void(double)>& store, const std::string& help);

// Takes "90s", "30m" or "1h30m", up to a week, and stores seconds. A bare number is seconds.
CLI::Option* add_duration_option(CLI::App& app, const std::string& flag, double& seconds,
                                 const std::string& help);

// Takes "5" or "5%" and stores 0.05. The help gets `fraction` as the default.
void add_percent_option(CLI::App& app, const std::string& flag, double& fraction,
                        const std::string& help);

}  // namespace commtest::cmd
