#include "core/launch/installation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "core/imports/link_map.hpp"
#include "core/launch/dialect.hpp"
#include "core/launch/library_environment.hpp"
#include "core/support/paths.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr const char* kHowToChoose =
    "Load an MPI module, or give --mpi a prefix that holds lib/libmpi.so, a library or a launcher";

// Debian keeps several MPIs under one prefix, and tells their launchers apart by a suffix.
constexpr std::array kLauncherNames = {"mpiexec", "mpirun", "mpiexec.openmpi", "mpiexec.mpich",
                                       "mpiexec.hydra"};

// A release keeps the library of the standard ABI beside that of its own.
bool same_install(const fs::path& one, const fs::path& other) {
  const auto is_standard = [](const fs::path& library) {
    return library.filename().string().starts_with("libmpi_abi.");
  };
  return same_file(one, other) ||
         (is_standard(one) != is_standard(other) &&
          (same_file(one.parent_path(), other.parent_path()) ||
           same_file(real_path(one).parent_path(), real_path(other).parent_path())));
}

// In order, and none if the folder is absent.
Paths entries_matching(const fs::path& folder, std::initializer_list<const char*> globs) {
  std::set<fs::path> found;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    if (matches_any(entry.path().filename(), globs) && entry.exists(absent))
      found.insert(entry.path());
  }
  return {found.begin(), found.end()};
}

// Where a folder holds both families, as Debian's does, the launcher's real name decides.
fs::path library_among(const Paths& folders, const fs::path& launcher) {
  const std::string name = real_path(launcher).filename();
  const bool hydra = matches_any(name, {"*hydra*", "*gforker"});
  const bool open_mpi = matches_any(name, {"prte*", "orte*"});
  for (const fs::path& folder : folders) {
    Paths all = entries_matching(folder, {"libmpi*.so*"});
    std::erase_if(all, [](const fs::path& file) {
      return !matches_any(file.filename(), {"libmpi.so*", "libmpich.so*", "libmpi_abi.so*"}) &&
             !imports::is_named_as_crays(file);
    });
    for (const char* glob : {"libmpi.so.40", "libmpi*.so.12", "libmpi.so.[0-9]*", "*"}) {
      for (const fs::path& file : all) {
        const std::string real_name = real_path(file).filename();
        const bool foreign = hydra ? real_name.starts_with("libmpi.so.40")
                                   : open_mpi && real_name.starts_with("libmpich");
        if (glob_matches(glob, file.filename()) && !foreign)
          return real_path(folder) / file.filename();
      }
    }
  }
  return {};
}

fs::path library_under(const fs::path& prefix, const fs::path& launcher) {
  Paths folders = {prefix / "lib", prefix / "lib64", prefix / "lib/release"};
  std::ranges::move(entries_matching(prefix / "lib", {"*-linux-gnu*"}),
                    std::back_inserter(folders));
  return library_among(folders, launcher);
}

// Empty if that cannot be told, as for srun or a wrapper script.
fs::path library_of(const fs::path& launcher) {
  if (!is_launcher(launcher)) return {};
  return library_under(real_path(launcher).parent_path().parent_path(), launcher);
}

fs::path library_asked_for(const LibraryClues& clues) {
  std::error_code absent;
  const fs::path asked = clues.asked;
  fs::path library;
  if (fs::is_directory(asked, absent)) {
    library = library_under(asked, asked / "bin/mpiexec");
    if (library.empty()) library = library_among({asked}, {});
  } else if (is_launcher(asked)) {
    library = library_of(find_program(asked, clues.environment));
  } else if (fs::exists(asked, absent)) {
    library = real_path(fs::absolute(asked).parent_path()) / asked.filename();
  }
  if (!library.empty()) return library;
  const bool exists = fs::exists(asked, absent) || !find_program(asked, clues.environment).empty();
  throw UsageError(fmt::format("{} {}: {}. {}", clues.asked_by, clues.asked,
                               exists ? "no MPI library was found there" : "no such file or folder",
                               kHowToChoose));
}

struct GivenLauncher {
  const char* role;
  fs::path program;
  fs::path library;
};

std::vector<GivenLauncher> given_launchers(const LibraryClues& clues) {
  const auto variable = clues.environment.find("OMPI_LIBDIR_LOC");
  // Open MPI 5's mpirun turns into a prte that may have a prefix of its own, and leaves this.
  const bool by_prte = fs::path(clues.outer_launcher).filename().string().starts_with("prte");
  std::vector<GivenLauncher> given = {{"the launcher of this job", clues.outer_launcher,
                                       by_prte && variable != clues.environment.end()
                                           ? library_among({variable->second}, clues.outer_launcher)
                                           : library_of(clues.outer_launcher)}};
  const fs::path program = find_program(launcher_among(clues.launcher), clues.environment);
  given.push_back({"--launcher", program, library_of(program)});
  std::erase_if(given, [](const GivenLauncher& launcher) { return launcher.library.empty(); });
  return given;
}

Paths paths_under(const char* variable, const Environment& environment) {
  const std::vector<std::string> folders = folders_in(variable, environment);
  return {folders.begin(), folders.end()};
}

// Cray's modules leave LD_LIBRARY_PATH alone, and without them the loader has a default release.
fs::path library_of_cray(const LibraryClues& clues) {
  Paths folders = paths_under("CRAY_MPICH_DIR", clues.environment);
  for (fs::path& prefix : folders) prefix /= "lib";
  std::ranges::move(paths_under("CRAY_LD_LIBRARY_PATH", clues.environment),
                    std::back_inserter(folders));
  if (fs::path library = library_among(folders, {}); !library.empty()) return library;
  for (const std::string& folder : clues.system_folders()) {
    const Paths all = entries_matching(folder, {"libmpi_*.so.12"});
    if (const auto found = std::ranges::find_if(all, imports::is_named_as_crays);
        found != all.end())
      return *found;
  }
  return {};
}

fs::path default_library(const LibraryClues& clues) {
  if (is_there(clues.pinned)) return clues.pinned;
  std::string found = "PATH has no mpiexec";
  for (const char* name : {"mpiexec", "mpirun"}) {
    const std::string launcher = find_program(name, clues.environment);
    if (launcher.empty()) continue;
    if (fs::path library = library_of(launcher); !library.empty()) return library;
    found = fmt::format("{} has none under its prefix", launcher);
    break;
  }
  // A library that was built for srun or PALS alone has no launcher.
  fs::path library = library_among(paths_under("LD_LIBRARY_PATH", clues.environment), {});
  if (library.empty()) library = library_of_cray(clues);
  if (!library.empty()) return library;
  throw UsageError(fmt::format(
      "no MPI library was found: {}, and LD_LIBRARY_PATH has no libmpi. {}", found, kHowToChoose));
}

void find_own_launcher(const LibraryClues& clues, Installation& installation) {
  const fs::path library = installation.library;
  const auto consider = [&](const std::string& name, bool must_be_sure) {
    const std::string program = find_program(name, clues.environment);
    if (program.empty() || !installation.launcher.empty()) return;
    const fs::path owner = library_of(program);
    if (owner.empty() ? !must_be_sure : same_install(owner, library)) {
      installation.launcher = program;
      installation.foreign_launcher.clear();
    } else if (!owner.empty() && installation.foreign_launcher.empty()) {
      installation.foreign_launcher = fmt::format("{} belongs to {}", program, owner.string());
    }
  };
  if (is_launcher(clues.asked)) consider(clues.asked, true);
  const Paths prefixes = prefixes_of(library);
  for (const fs::path& prefix : prefixes) {
    for (const char* name : kLauncherNames)
      consider(prefix / "bin" / name, prefix != prefixes.front());
  }
  for (const char* name : kLauncherNames) consider(name, false);
}

}  // namespace

Installation find_installation(const LibraryClues& clues) {
  const std::vector<GivenLauncher> given = given_launchers(clues);
  const fs::path library = !clues.asked.empty() ? library_asked_for(clues)
                           : !given.empty()     ? given.front().library
                                                : default_library(clues);
  for (const auto& [role, program, owner] : given) {
    if (same_install(owner, library)) continue;
    throw WrongLauncher(
        fmt::format("{}, {}, belongs to {}, but {} chose {}. Use the library's own launcher, or "
                    "leave one of the two out",
                    role, program.string(), owner.string(),
                    clues.asked.empty() ? given.front().role : clues.asked_by, library.string()));
  }
  const fs::path loaded = library_among(paths_under("LD_LIBRARY_PATH", clues.environment), {});
  Installation installation{
      .library = library,
      .environment = environment_for(library, !loaded.empty() && !same_install(loaded, library),
                                     clues.environment)};
  find_own_launcher(clues, installation);
  return installation;
}

}  // namespace commtest::launch
