#include "core/ranktable/load.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "core/ranktable/check.hpp"
#include "core/support/errors.hpp"

namespace commtest::ranktable {

LoadedTable load_for_run(const std::string& path) {
  using report::Severity;
  Checked checked = check_file(path);
  if (!checked.placed()) {
    throw UsageError(fmt::format("cannot use rank table {}:{}", path, list_errors(checked)));
  }
  LoadedTable loaded{placement_of(*checked.table)};
  loaded.layout.path = std::filesystem::absolute(path);
  for (report::Finding& finding : checked.findings) {
    if (finding.severity == Severity::info) continue;
    const bool refused = finding.severity == Severity::error;
    finding.message = fmt::format("{} {}:\n{}", refused ? "HCCL would refuse" : "in rank table",
                                  path, finding.message);
    finding.extra["rule"] = finding.kind;
    finding.kind = refused ? kRefused : "ranktable-warning";
    finding.severity = Severity::warning;
    loaded.warnings.push_back(std::move(finding));
  }
  return loaded;
}

}  // namespace commtest::ranktable
