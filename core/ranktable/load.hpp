#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/harness/settings.hpp"
#include "core/report/model.hpp"

namespace commtest::ranktable {

// The kind of each warning that means HCCL would refuse the file.
constexpr std::string_view kRefused = "ranktable-refused";

struct LoadedTable {
  harness::TableLayout layout;
  std::vector<report::Finding> warnings;
};

// Takes any table that says where each rank is, and throws UsageError for the others.
LoadedTable load_for_run(const std::string& path);

}  // namespace commtest::ranktable
