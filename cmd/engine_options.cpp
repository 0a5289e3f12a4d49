#include "cmd/engine_options.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "core/ranktable/load.hpp"
#include "core/support/errors.hpp"
#include "suites/engine_ctx/options.hpp"

namespace commtest::cmd {
namespace {

namespace option = suites::engine_ctx::option;

// HCCL gets the table only with a fingerprint: some tables that it refuses block it for half an
// hour.
void vouch_for_table(harness::Settings& settings, const report::Report& report) {
  const std::string& path = settings.table->path;
  const auto& findings = report.findings;
  if (std::ranges::find(findings, ranktable::kRefused, &report::Finding::kind) != findings.end()) {
    settings.options[option::kTableRefusal] = fmt::format(
        "HCCL would refuse the rank table {}, so it was not given it; mend what "
        "`commtest ranktable check` lists",
        path);
  } else if (const auto text = option::read_table(path)) {
    settings.options[option::kTableFingerprint] = option::fingerprint(*text);
  } else {
    throw UsageError(fmt::format("HCCL needs the rank table in a regular file, not {}", path));
  }
}

}  // namespace

void EngineOptions::add_options(CLI::App& app) {
  constexpr const char* kGroup = "engine-ctx";
  app.add_option("--engine-provider", provider,
                 "What engine-ctx tests: embedded (the default), or hccl for the vendor's library")
      ->type_name("NAME")
      ->check(CLI::IsMember({option::kEmbedded, option::kHccl}).description(""))
      ->group(kGroup);
  app.add_option("--engine-library-dir", library_folder,
                 "The folder of libhccl.so on the ranks' hosts (default: $ASCEND_HOME_PATH/lib64)")
      ->type_name("DIR")
      ->group(kGroup);
}

void EngineOptions::apply(Session& session) const {
  harness::Settings& settings = session.settings();
  settings.options[option::kProvider] = provider;
  session.report().run.environment["engine_provider"] = provider;
  if (provider != option::kHccl) {
    if (library_folder.empty()) return;
    throw UsageError("--engine-library-dir needs --engine-provider hccl");
  }
  // A launcher need not pass the variable on to other hosts.
  const char* home = std::getenv("ASCEND_HOME_PATH");
  if (!library_folder.empty()) {
    settings.options[option::kLibraryFolder] = std::filesystem::absolute(library_folder);
  } else if (home != nullptr && *home != '\0') {
    settings.options[option::kLibraryFolder] = std::filesystem::absolute(home);
  }
  if (settings.table) vouch_for_table(settings, session.report());
}

}  // namespace commtest::cmd
