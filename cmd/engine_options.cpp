#include "cmd/engine_options.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "core/harness/suite_options.hpp"
#include "core/ranktable/load.hpp"
#include "core/support/errors.hpp"
#include "suites/engine_ctx/options.hpp"

namespace commtest::cmd {
namespace {

namespace engine_ctx = suites::engine_ctx;

constexpr const char* kSuite = "engine-ctx";
constexpr const char* kEmbedded = "embedded";
constexpr const char* kHccl = "hccl";

// HCCL gets the table only with a fingerprint: some tables that it refuses block it for half an
// hour.
void vouch_for_table(const std::string& path, const report::Report& report,
                     engine_ctx::Options& options) {
  const auto& findings = report.findings;
  if (std::ranges::find(findings, ranktable::kRefused, &report::Finding::kind) != findings.end()) {
    options.table_refusal = fmt::format(
        "HCCL would refuse the rank table {}, so it was not given it; mend what "
        "`commtest ranktable check` lists",
        path);
  } else if (const auto text = engine_ctx::read_table(path)) {
    options.table_fingerprint = engine_ctx::fingerprint_of(*text);
  } else {
    throw UsageError(fmt::format("HCCL needs the rank table in a regular file, not {}", path));
  }
}

}  // namespace

void EngineOptions::add_options(CLI::App& app) {
  app.add_option("--engine-provider", provider,
                 "What engine-ctx tests: embedded (the default), or hccl for the vendor's library")
      ->type_name("NAME")
      ->check(CLI::IsMember({kEmbedded, kHccl}).description(""))
      ->group(kSuite);
  app.add_option("--engine-library-dir", library_folder,
                 "The folder of libhccl.so on the ranks' hosts (default: $ASCEND_HOME_PATH/lib64)")
      ->type_name("DIR")
      ->group(kSuite);
}

std::vector<std::string> EngineOptions::suites_named() const {
  if (provider != kHccl) return {};
  return {kSuite};
}

void EngineOptions::apply(Session& session) const {
  harness::Settings& settings = session.settings();
  session.report().run.environment["engine_provider"] = provider;
  if (provider != kHccl) {
    if (library_folder.empty()) return;
    throw UsageError("--engine-library-dir needs --engine-provider hccl");
  }
  engine_ctx::Options options{engine_ctx::ProviderKind::hccl};
  // A launcher need not pass the variable on to other hosts.
  const char* home = std::getenv("ASCEND_HOME_PATH");
  if (!library_folder.empty()) {
    options.library_folder = std::filesystem::absolute(library_folder);
  } else if (home != nullptr && *home != '\0') {
    options.library_folder = std::filesystem::absolute(home);
  }
  if (settings.table) vouch_for_table(settings.table->path, session.report(), options);
  set_options(settings, options);
}

std::vector<std::string> self_tested_suites(const harness::Settings& settings,
                                            const report::Report& report) {
  if (harness::options_of<engine_ctx::Options>(settings).provider ==
          engine_ctx::ProviderKind::hccl ||
      std::ranges::count(report.cases, kSuite, &report::CaseResult::suite) == 0)
    return {};
  return {kSuite};
}

}  // namespace commtest::cmd
