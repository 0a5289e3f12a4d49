#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/nightly/night.hpp"

namespace commtest::nightly {

// What the script nightly.sh of release 0.2 left in a folder: accepted.json, and the reports of
// `bench` under history/ and baseline/. Those files stay as they are.
class ScriptFolder {
 public:
  explicit ScriptFolder(const std::filesystem::path& folder);

  bool empty() const { return timings_.empty() && accepted_.empty(); }

  // The words after `bench` in its last night's command; none if it has no night.
  std::vector<std::string> last_flags() const;

  // That of accepted.json. With another, the suites would draw trials that it did not accept.
  std::optional<std::uint64_t> seed() const;

  // Stores each as a night of a new series, and says so. Its timings are judged anew, since the
  // script took any into its baseline. Throws std::system_error.
  std::vector<report::Finding> convert(const std::filesystem::path& series, int number,
                                       double threshold,
                                       std::string (*render_page)(const report::Report&)) const;

 private:
  std::vector<std::filesystem::path> timings_;  // oldest first
  std::filesystem::path accepted_;
};

}  // namespace commtest::nightly
