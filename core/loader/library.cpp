#include "core/loader/library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <vector>

#include "core/loader/abi.hpp"
#include "core/loader/cxx_runtime.hpp"
#include "core/support/errors.hpp"

namespace commtest::loader {
namespace {

// Holds the user's LD_PRELOAD while the process starts again.
constexpr const char* kUsersPreload = "COMMTEST_USERS_PRELOAD";

[[noreturn]] void restart_with(const std::vector<std::string>& files, char** argv) {
  const char* const given = std::getenv("LD_PRELOAD");
  const std::string users = given != nullptr ? given : "";
  setenv(kUsersPreload, users.c_str(), 1);
  setenv("LD_PRELOAD", fmt::format("{}:{}", users, fmt::join(files, ":")).c_str(), 1);
  execv("/proc/self/exe", argv);
  throw std::system_error(errno, std::generic_category(), "cannot start again");
}

// Returns whether this process has started again.
bool restore_users_preload() {
  const char* const users = std::getenv(kUsersPreload);
  if (users == nullptr) return false;
  if (*users == '\0') {
    unsetenv("LD_PRELOAD");
  } else {
    setenv("LD_PRELOAD", users, 1);
  }
  unsetenv(kUsersPreload);
  return true;
}

}  // namespace

std::string open_library(const std::string& path, char** argv) {
  const bool restarted = restore_users_preload();
  const std::optional<Rival> rival = rival_of(path);
  if (rival && (restarted || !rival->same_family)) {
    throw UsageError(fmt::format(
        "a layer in LD_PRELOAD has brought in {}, which cannot stand beside {}. Build the layer "
        "with the library under test",
        rival->path, path));
  }
  if (!restarted) {
    std::vector<std::string> first = newer_cxx_runtime(std::filesystem::path(path).parent_path());
    if (rival) first.push_back(path);
    if (!first.empty()) restart_with(first, argv);
  }
  // Global, since the library's own plug-ins and the layers look its symbols up there.
  void* const library = dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL);
  if (library == nullptr) {
    throw UsageError(fmt::format(
        "cannot load {}: {}. Load the library's environment module, or add what it needs to "
        "LD_LIBRARY_PATH",
        path, dlerror()));
  }
  std::string abi = abi_of(library);
  if (abi.empty()) {
    throw UsageError(
        fmt::format("{} is no MPI library: it has no MPI_Init. Name one with --mpi", path));
  }
  return abi;
}

}  // namespace commtest::loader
