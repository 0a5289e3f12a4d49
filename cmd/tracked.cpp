#include "cmd/tracked.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include "cmd/name_option.hpp"
#include "cmd/number_options.hpp"
#include "core/support/errors.hpp"
#include "core/support/paths.hpp"
#include "core/support/text.hpp"

namespace commtest::cmd {
namespace {

bool is_tracked(const std::string& flag, const Outputs& outputs) {
  return flag.starts_with("--") && !outputs.has_flag(flag) &&
         !matches_any(flag, {"--accept", "--quiet", "--verbose", "--help"});
}

}  // namespace

void Tracked::add_options(CLI::App& app) {
  app.add_option("--base-mpi", base_mpi,
                 "A library that never changes, to time this one beside as `ab` does")
      ->type_name("PREFIX")
      ->check(not_empty("prefix"));
  app.add_option("--suite", suites, "The conformance suites, or none (default: all)")
      ->type_name("NAME")
      ->delimiter(',')
      ->allow_extra_args(false);
  bench.add_options(app);
  add_whole_option(
      app, "--launches", 1, 1000,
      [this](std::uint64_t count) { launches = static_cast<int>(count); },
      "The launches of the benchmarks, up to three times over (default: 10)");
  add_percent_option(app, "--threshold", threshold,
                     "The smallest slowdown against earlier nights that is a regression");
  session.add_io_option(app);
  session.add_options(app);
  // What --strict fails could never be accepted.
  for (const char* flag : {"--strict", "--in-place"}) app.remove_option(app.get_option(flag));
}

nightly::Flags Tracked::flags() const {
  nightly::Flags given;
  for (const CLI::Option* option : session.command->get_options()) {
    if (option->count() == 0 || !is_tracked(option->get_name(), session.outputs)) continue;
    std::vector<std::string>& values = given[option->get_name()];
    if (option->get_expected_max() > 0) values = option->results();
    if (option->get_delimiter() == ',') values = {fmt::format("{}", fmt::join(values, ","))};
  }
  return given;
}

void Tracked::take(const nightly::Flags& recorded, const std::string& given_in,
                   const std::string& source) {
  std::vector<std::string> words;
  for (const auto& [flag, values] : recorded) {
    const CLI::Option* const option = session.command->get_option_no_throw(flag);
    if (option == nullptr || !is_tracked(option->get_name(), session.outputs))
      throw UsageError(fmt::format("{}: {} is no flag of a series", source, flag));
    if (values.empty()) words.push_back(flag);
    for (const std::string& value : values) {
      const std::string path = std::filesystem::path(given_in) / value;
      const bool is_path = matches_any(option->get_type_name(), {"FILE*", "DIR*", "PREFIX*"});
      words.push_back(fmt::format("{}={}", flag, is_path && is_there(path) ? path : value));
    }
  }
  try {
    session.command->parse(std::vector(words.rbegin(), words.rend()));
  } catch (const std::runtime_error& error) {  // CLI11's, or that of an option's own check
    throw UsageError(fmt::format("{}: {}", source, error.what()));
  }
}

nightly::Flags flags_among(const std::vector<std::string>& words) {
  CLI::App app;
  Tracked tracked;
  tracked.add_options(app);
  try {
    app.allow_extras()->parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    throw UsageError(
        fmt::format("cannot take over the flags {}: {}", shell_line(words), error.what()));
  }
  return tracked.flags();
}

}  // namespace commtest::cmd
