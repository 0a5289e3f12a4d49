#include "cmd/percent.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "core/support/errors.hpp"

namespace commtest::cmd {

void add_percent_option(CLI::App& app, const std::string& flag, double& fraction,
                        const std::string& help) {
  static constexpr double kLargest = 10000;
  const auto parse = [flag, &fraction](const std::string& text) {
    double percent = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), percent);
    const std::string_view unit = end;
    if (error != std::errc() || !(unit.empty() || unit == "%") ||
        !(percent >= 0 && percent <= kLargest)) {
      throw UsageError(
          fmt::format("{} takes a percentage from 0 to {}, such as 5 or 2.5%, not \"{}\"", flag,
                      kLargest, text));
    }
    fraction = percent / 100;
  };
  app.add_option_function<std::string>(flag, parse,
                                       fmt::format("{} (default: {:g}%)", help, 100 * fraction))
      ->type_name("PERCENT");
}

}  // namespace commtest::cmd
