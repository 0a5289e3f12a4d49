#include "core/launch/library_environment.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/imports/link_map.hpp"
#include "core/support/errors.hpp"
#include "core/support/paths.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLibraryPath = "LD_LIBRARY_PATH";

class Needs {
 public:
  Needs(fs::path library, const Environment& users) : library_(std::move(library)), users_(users) {}

  // Otherwise the library could get its own parts, such as libopen-pal, from the other.
  void search_first(const fs::path& folder) { join(kLibraryPath, folder, value(kLibraryPath)); }

  // OPAL_PREFIX chooses Open MPI's components and its prterun, and HPC-X sets it.
  void add_for_open_mpi() {
    const fs::path own = prefix_with("share/openmpi");
    const fs::path other = value("OPAL_PREFIX");
    if (own.empty() || other.empty() || same_file(own, other)) return;
    for (const auto& [name, path] : users_) {
      const fs::path inside = fs::path(path).lexically_relative(other);
      if (inside.empty() || *inside.begin() == ".." ||
          !matches_any(name, {"OPAL_*", "PMIX_*PREFIX", "PRTE_PREFIX", "OMPI_PRTERUN",
                              "*_MCA_*component_path"})) {
        continue;
      }
      // These two may be installs of their own, which take an empty value for none.
      const bool is_elsewhere = (name.starts_with("PMIX_") && !is_there(own / "share/pmix")) ||
                                (name.starts_with("PRTE_") && !is_there(own / "share/prte"));
      needed_[name] = is_elsewhere ? fs::path() : inside == "." ? own : own / inside;
    }
  }

  // It finds its tuning files through I_MPI_ROOT, and opens libfabric by the bare name.
  void add_for_intel() {
    const fs::path own = prefix_with("bin/hydra_bstrap_proxy");
    if (own.empty() || same_file(own, value("I_MPI_ROOT"))) return;
    needed_["I_MPI_ROOT"] = own;
    if (matches_any(lower_case(value("I_MPI_OFI_LIBRARY_INTERNAL")), {"0", "no", "off", "disable"}))
      return;
    for (const fs::path& fabric : {own / "opt/mpi/libfabric/lib", own / "libfabric/lib"}) {
      if (!is_there(fabric / "libfabric.so.1")) continue;
      search_first(fabric);
      if (users_.contains("I_MPI_ROOT") || !users_.contains("FI_PROVIDER_PATH"))
        needed_["FI_PROVIDER_PATH"] = fabric / "prov";
      return;
    }
  }

  void add_for_cray() {
    const std::vector<std::string> folders = folders_in("CRAY_LD_LIBRARY_PATH", users_);
    const bool is_of_module = std::ranges::any_of(
        folders, [&](const fs::path& folder) { return same_file(folder, library_.parent_path()); });
    // Without them it would get the parts of the system's default release.
    if (is_of_module) join(kLibraryPath, value(kLibraryPath), value("CRAY_LD_LIBRARY_PATH"));
    if (imports::is_named_as_crays(real_path(library_)) &&
        value("MPICH_GPU_SUPPORT_ENABLED") == "1" &&
        value(harness::kPreload).find("libmpi_gtl") == std::string::npos) {
      join(harness::kPreload, value(harness::kPreload), gpu_transport_layer());
    }
  }

  const Environment& variables() const { return needed_; }

 private:
  std::string value(const std::string& name) const {
    if (needed_.contains(name)) return needed_.at(name);
    return users_.contains(name) ? users_.at(name) : "";
  }

  void join(const char* variable, const std::string& head, const std::string& tail) {
    needed_[variable] = head + (head.empty() || tail.empty() ? "" : ":") + tail;
  }

  fs::path prefix_with(const char* part) const {
    for (const fs::path& prefix : prefixes_of(library_)) {
      if (is_there(prefix / part)) return prefix;
    }
    return {};
  }

  // Cray's compilers link it, by the flags in these variables. Without it MPI_Init aborts.
  fs::path gpu_transport_layer() const {
    const std::string target = value("CRAY_ACCEL_TARGET");
    const auto folder = between("-L", value("PE_MPICH_GTL_DIR_" + target), "");
    const auto name = between("-l", value("PE_MPICH_GTL_LIBS_" + target), "");
    if (folder && name) return fs::path(*folder) / fmt::format("lib{}.so", *name);
    throw UsageError(
        "with MPICH_GPU_SUPPORT_ENABLED=1, Cray MPICH needs its GTL library, and no module says "
        "which. Load the craype-accel module of your GPUs, put libmpi_gtl_*.so in LD_PRELOAD, or "
        "set MPICH_GPU_SUPPORT_ENABLED=0");
  }

  fs::path library_;
  const Environment& users_;
  Environment needed_;
};

}  // namespace

Environment environment_for(const fs::path& library, bool has_rival, const Environment& users) {
  Needs needs(library, users);
  needs.add_for_open_mpi();
  needs.add_for_intel();
  needs.add_for_cray();
  if (has_rival) needs.search_first(library.parent_path());
  return needs.variables();
}

std::vector<fs::path> prefixes_of(const fs::path& library) {
  const fs::path real = real_path(library).parent_path().parent_path();
  return {library.parent_path().parent_path(), real, real.parent_path()};
}

}  // namespace commtest::launch
