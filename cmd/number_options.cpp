#include "cmd/number_options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <map>
#include <optional>

#include "core/support/errors.hpp"
#include "core/support/text.hpp"

namespace commtest::cmd {
namespace {

template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
  Number value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

UsageError bad_number(const std::string& flag, const std::string& wanted, const std::string& text) {
  return UsageError(fmt::format("{} takes {}, not \"{}\"", flag, wanted, text));
}

}  // namespace

CLI::Option* add_whole_option(CLI::App& app, const std::string& flag, std::uint64_t least,
                              std::uint64_t most, const std::function<void(std::uint64_t)>& store,
                              const std::string& help) {
  const auto parse = [=](const std::string& text) {
    const auto value = whole_text_as<std::uint64_t>(text);
    if (!value || *value < least || *value > most)
      throw bad_number(flag, fmt::format("a whole number from {} to {}", least, most), text);
    store(*value);
  };
  return app.add_option_function<std::string>(flag, parse, help)->type_name("N");
}

CLI::Option* add_seconds_option(CLI::App& app, const std::string& flag, double longest,
                                const std::function<void(double)>& store, const std::string& help) {
  const auto parse = [=](const std::string& text) {
    const double seconds = whole_text_as<double>(text).value_or(0);
    if (!(seconds > 0 && seconds <= longest)) {
      throw bad_number(flag, fmt::format("seconds above 0 and up to {}, such as 0.5", longest),
                       text);
    }
    store(seconds);
  };
  return app.add_option_function<std::string>(flag, parse, help)->type_name("SECONDS");
}

CLI::Option* add_duration_option(CLI::App& app, const std::string& flag, double& seconds,
                                 const std::string& help) {
  static const std::map<std::string, double> kUnits = {
      {"", 1}, {"s", 1}, {"sec", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
  const auto parse = [flag, &seconds](const std::string& text) {
    constexpr const char* kDigits = "0123456789.";
    double sum = 0;
    for (std::size_t at = 0, end = 0; at < text.size() && sum >= 0; at = end) {
      const std::size_t unit = std::min(text.find_first_not_of(kDigits, at), text.size());
      end = std::min(text.find_first_of(kDigits, unit), text.size());
      const auto number = whole_text_as<double>(std::string_view(text).substr(at, unit - at));
      const auto factor = kUnits.find(lower_case(text.substr(unit, end - unit)));
      // The 30 of "1h30" would not be seconds.
      const bool is_clear = number && factor != kUnits.end() && (at == 0 || unit < end);
      sum = is_clear ? sum + *number * factor->second : -1;
    }
    if (sum <= 0 || sum > 7 * kUnits.at("d"))
      throw bad_number(flag, "a time of up to 7d, such as 90s, 30m or 1h30m", text);
    seconds = sum;
  };
  return app.add_option_function<std::string>(flag, parse, help)->type_name("TIME");
}

void add_percent_option(CLI::App& app, const std::string& flag, double& fraction,
                        const std::string& help) {
  static constexpr double kLargest = 10000;
  const auto parse = [flag, &fraction](const std::string& text) {
    const std::string digits = text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0));
    const double percent = whole_text_as<double>(digits).value_or(-1);
    if (!(percent >= 0 && percent <= kLargest)) {
      throw bad_number(flag, fmt::format("a percentage from 0 to {}, such as 5 or 2.5%", kLargest),
                       text);
    }
    fraction = percent / 100;
  };
  app.add_option_function<std::string>(flag, parse,
                                       fmt::format("{} (default: {:g}%)", help, 100 * fraction))
      ->type_name("PERCENT");
}

}  // namespace commtest::cmd
