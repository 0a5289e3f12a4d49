#include "core/launch/installation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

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

fs::path real_path(const fs::path& path) {
  std::error_code absent;
  return fs::canonical(path, absent);
}

bool same_file(const fs::path& one, const fs::path& other) {
  std::error_code absent;
  return fs::equivalent(one, other, absent);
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

bool is_launcher(const fs::path& program) {
  return matches_any(program.filename(), {"mpiexec*", "mpirun*", "prte*", "orte*", "*hydra*"});
}

// Where a folder holds both families, as Debian's does, the launcher's real name decides.
fs::path library_among(const Paths& folders, const fs::path& launcher) {
  const std::string name = real_path(launcher).filename();
  const bool hydra = matches_any(name, {"*hydra*", "*gforker"});
  const bool open_mpi = matches_any(name, {"prte*", "orte*"});
  for (const fs::path& folder : folders) {
    const Paths all = entries_matching(folder, {"libmpi.so*", "libmpich.so*", "libmpi_cray.so*"});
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
  // It need not be the first word, as in "env A=1 mpirun".
  for (const std::string& word : clues.launcher) {
    const fs::path program = is_launcher(word) ? find_program(word, clues.environment) : "";
    if (program.empty()) continue;
    given.push_back({"--launcher", program, library_of(program)});
    break;
  }
  std::erase_if(given, [](const GivenLauncher& launcher) { return launcher.library.empty(); });
  return given;
}

Paths library_search_path(const Environment& environment) {
  const std::vector<std::string> folders = folders_in("LD_LIBRARY_PATH", environment);
  return {folders.begin(), folders.end()};
}

fs::path default_library(const LibraryClues& clues) {
  if (std::error_code absent; fs::exists(clues.pinned, absent)) return clues.pinned;
  std::string found = "PATH has no mpiexec";
  for (const char* name : {"mpiexec", "mpirun"}) {
    const std::string launcher = find_program(name, clues.environment);
    if (launcher.empty()) continue;
    if (fs::path library = library_of(launcher); !library.empty()) return library;
    found = fmt::format("{} has none under its prefix", launcher);
    break;
  }
  // A library that was built for srun alone has no launcher.
  if (fs::path library = library_among(library_search_path(clues.environment), {});
      !library.empty()) {
    return library;
  }
  throw UsageError(fmt::format(
      "no MPI library was found: {}, and LD_LIBRARY_PATH has no libmpi. {}", found, kHowToChoose));
}

// The folders that may be the library's prefix, nearest first: it may lie in lib/release.
Paths prefixes_of(const fs::path& library) {
  const fs::path real = real_path(library).parent_path().parent_path();
  return {library.parent_path().parent_path(), real, real.parent_path()};
}

void find_own_launcher(const LibraryClues& clues, Installation& installation) {
  const fs::path library = installation.library;
  const auto consider = [&](const std::string& name, bool must_be_sure) {
    const std::string program = find_program(name, clues.environment);
    if (program.empty() || !installation.launcher.empty()) return;
    const fs::path owner = library_of(program);
    if (owner.empty() ? !must_be_sure : same_file(owner, library)) {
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

Environment environment_for(const fs::path& library, const Environment& users) {
  Environment needed;
  // Otherwise the library could get its own parts, such as libopen-pal, from a module that is
  // loaded.
  const fs::path loaded = library_among(library_search_path(users), {});
  if (!loaded.empty() && !same_file(loaded, library)) {
    needed["LD_LIBRARY_PATH"] =
        fmt::format("{}:{}", library.parent_path().string(), users.at("LD_LIBRARY_PATH"));
  }
  // Intel MPI finds its tuning files and its fabric providers through this.
  for (const fs::path& prefix : prefixes_of(library)) {
    if (std::error_code absent; !fs::exists(prefix / "bin/hydra_bstrap_proxy", absent)) continue;
    const auto root = users.find("I_MPI_ROOT");
    if (root == users.end() || !same_file(root->second, prefix)) needed["I_MPI_ROOT"] = prefix;
    break;
  }
  return needed;
}

}  // namespace

Installation find_installation(const LibraryClues& clues) {
  const std::vector<GivenLauncher> given = given_launchers(clues);
  const fs::path library = !clues.asked.empty() ? library_asked_for(clues)
                           : !given.empty()     ? given.front().library
                                                : default_library(clues);
  for (const auto& [role, program, owner] : given) {
    if (same_file(owner, library)) continue;
    throw WrongLauncher(
        fmt::format("{}, {}, belongs to {}, but {} chose {}. Use the library's own launcher, or "
                    "leave one of the two out",
                    role, program.string(), owner.string(),
                    clues.asked.empty() ? given.front().role : clues.asked_by, library.string()));
  }
  Installation installation{.library = library,
                            .environment = environment_for(library, clues.environment)};
  find_own_launcher(clues, installation);
  return installation;
}

}  // namespace commtest::launch
