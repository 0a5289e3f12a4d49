#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/ranktable/chip.hpp"
#include "core/ranktable/model.hpp"
#include "core/report/model.hpp"

namespace commtest::ranktable {

struct Checked {
  std::unique_ptr<Json> clean;  // with types, version and status mended; the table points into it
  std::optional<Table> table;   // as much as could be read; nothing if this is no rank table
  std::string what;             // "a 1.0 rank table", "an A5 topology file"
  std::optional<std::size_t> ranks;
  std::vector<report::Finding> findings;

  bool placed() const { return table && table->placed; }
  bool refused() const;  // by HCCL
};

// Both apply every rule, and throw UsageError only for input that is unreadable or past a limit.
// `real_path` is for HCCL's rule on file names, which is left out if it is empty.
Checked check_text(std::string_view text, std::optional<Chip> chip = std::nullopt,
                   std::string_view real_path = "");
Checked check_file(const std::string& path, std::optional<Chip> chip = std::nullopt);

// The messages of its errors, each line indented, to follow a line that says what failed.
std::string list_errors(const Checked& checked);

}  // namespace commtest::ranktable
