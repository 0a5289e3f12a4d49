#include "cmd/rerun.hpp"

#include <CLI/CLI.hpp>

#include <cstdlib>
#include <set>

#include "cmd/session.hpp"

namespace commtest::cmd {

std::vector<std::string> words_for_rerun(const SessionOptions& options, const CLI::App& target) {
  std::vector<std::string> words;
  if (target.get_parent() != nullptr) words.push_back(target.get_name());
  if (const char* const asked = std::getenv(launch::kLibraryVariable);
      asked != nullptr && *asked != '\0' && options.launch.mpi.empty()) {
    words.insert(words.end(), {"--mpi", asked});
  }
  const std::set<std::string> replaced = {"--suite", "--filter", "--repeat",   "--launches",
                                          "--seed",  "--ranks",  "--in-place", "--quiet"};
  for (const CLI::Option* option : options.command->get_options()) {
    const std::string flag = option->get_name();
    if (option->count() == 0 || replaced.contains(flag) || options.outputs.has_flag(flag) ||
        target.get_option_no_throw(flag) == nullptr) {
      continue;
    }
    // That of `accept` is another flag under the same name.
    if (flag == "--baseline" && options.baselines.empty()) continue;
    if (option->get_expected_max() == 0) {
      words.push_back(flag);
      continue;
    }
    for (const auto& value : option->results()) words.insert(words.end(), {flag, value});
  }
  return words;
}

}  // namespace commtest::cmd
