#include "cmd/io_dir.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <optional>

#include "core/harness/suite_options.hpp"
#include "core/support/errors.hpp"
#include "suites/kit/options.hpp"

namespace commtest::cmd {
namespace {

// One for the process: both sides of `ab` use it.
std::optional<kit::ScratchOptions> chosen_scratch;

}  // namespace

void choose_io_dir(const std::string& asked, harness::Settings& settings) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (!asked.empty() && !fs::is_directory(asked, error)) {
    throw UsageError(
        fmt::format("--io-dir {}: {}", asked, error ? error.message() : "it is not a folder"));
  }
  if (!chosen_scratch) {
    kit::ScratchOptions& options = chosen_scratch.emplace();
    options.prefix += kit::unique_name() + "-";
    const fs::path parent = asked.empty() ? fs::current_path(error) : fs::absolute(asked, error);
    if (!error) options.parent = parent;
  }
  set_options(settings, *chosen_scratch);
}

void remove_io_folders() noexcept {
  if (!chosen_scratch) return;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(chosen_scratch->parent, error), end;
       !error && entry != end; entry.increment(error)) {
    std::error_code ignored;
    if (entry->path().filename().native().starts_with(chosen_scratch->prefix))
      std::filesystem::remove_all(entry->path(), ignored);
  }
}

}  // namespace commtest::cmd
