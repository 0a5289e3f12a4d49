#pragma once

#include <string>
#include <vector>

#include "cmd/session.hpp"

namespace commtest::cmd {

// Which implementation the engine-ctx suite tests.
struct EngineOptions {
  std::string provider = "embedded";
  std::string library_folder;

  void add_options(CLI::App& app);

  // Passes the choice on to the workers, and names it in the report. Throws UsageError.
  void apply(Session& session) const;

  // To choose the vendor's library is to ask for its suite by name.
  std::vector<std::string> suites_named() const;
};

// Those of the report that tested commtest's own code: engine-ctx, with the embedded provider.
std::vector<std::string> self_tested_suites(const harness::Settings& settings,
                                            const report::Report& report);

}  // namespace commtest::cmd
