#include "cmd/rerun.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "cmd/session.hpp"

namespace commtest::cmd {

std::vector<std::string> words_for_library(const SessionOptions& options) {
  if (!options.launch.mpi.empty()) return {"--mpi", options.launch.mpi};
  const char* const asked = std::getenv(launch::kLibraryVariable);
  if (asked == nullptr || *asked == '\0') return {};
  return {"--mpi", asked};
}

std::vector<std::string> words_for_hosts(const std::vector<harness::HostSlots>& hosts) {
  if (hosts.empty()) return {};
  const int ranks = hosts.front().ranks;
  const bool are_even =
      std::ranges::count(hosts, ranks, &harness::HostSlots::ranks) == std::ssize(hosts);
  std::string list;
  for (const harness::HostSlots& host : hosts) {
    list += (list.empty() ? "" : ",") + (host.user.empty() ? "" : host.user + "@") + host.name +
            (are_even || host.ranks == 0 ? "" : ":" + std::to_string(host.ranks)) + host.keys;
  }
  if (!are_even || ranks == 0) return {"--hosts", list};
  return {"--hosts", list, "--ranks-per-host", std::to_string(ranks)};
}

std::vector<std::string> words_for_rerun(const SessionOptions& options, const CLI::App& target,
                                         bool with_hosts) {
  std::vector<std::string> words = words_for_library(options);
  if (target.get_parent() != nullptr) words.insert(words.begin(), target.get_name());
  std::set<std::string> replaced = {"--suite", "--filter",   "--repeat", "--launches", "--seed",
                                    "--ranks", "--in-place", "--quiet",  "--mpi",      "--program"};
  if (!with_hosts) replaced.insert({"--hosts", "--hostfile", "--ranks-per-host"});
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
