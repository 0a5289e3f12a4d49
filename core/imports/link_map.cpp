#include "core/imports/link_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>

#include "core/imports/search_path.hpp"
#include "core/imports/spelling.hpp"
#include "core/support/text.hpp"

namespace commtest::imports {
namespace {

// These need not be found: the program may be read where another MPI is loaded, or none.
bool is_named_as_mpi(const std::string& name) {
  return is_named_as_crays(name) ||
         matches_any(name, {"libmpi.so*", "libmpich.so*", "libmpi_abi.so*", "libmpi_mpifh.so*",
                            "libmpi_usempi*.so*", "libmpifort*.so*", "libmpichfort.so*",
                            "libopen_mpi.so*", "libopen-pal.so*", "libopen-rte.so*"});
}

// The C++ bindings call nearly every function, and mpicxx links them whether they are used or not.
// An executable defines its own copy of an object such as MPI::COMM_WORLD.
bool is_idle_binding(const std::string& name, const ElfFile& user) {
  const auto is_of_bindings = [](const std::string& symbol) {
    return matches_any(symbol, {"_Z*N3MPI*", "_ZNK3MPI*"});
  };
  return matches_any(name, {"libmpi_cxx.so*", "libmpicxx.so*", "libmpichcxx.so*"}) &&
         std::ranges::none_of(user.imported, is_of_bindings) &&
         std::ranges::none_of(user.defined, is_of_bindings);
}

struct Need {
  std::string name;
  std::string user;
  Folders folders;
  Folders rpath;  // that it passes on to its own libraries
};

class Walk {
 public:
  explicit Walk(const std::string& path) {
    ElfFile program = read_elf_file(path);
    std::error_code ignored;
    add(std::move(program), std::filesystem::canonical(path, ignored), {});
    for (; !needs_.empty(); needs_.pop_front()) {
      const std::string trouble = load(needs_.front());
      if (map.trouble.empty()) map.trouble = trouble;
    }
  }

  LinkMap map;

 private:
  void add(ElfFile file, const std::string& path, const Folders& inherited) {
    Folders rpath = file.runpath.empty() ? expanded(file.rpath, path) : Folders();
    rpath.insert(rpath.end(), inherited.begin(), inherited.end());
    Folders folders = file.runpath.empty() ? rpath : Folders();
    for (const Folders& more : {users_, expanded(file.runpath, path), system_})
      folders.insert(folders.end(), more.begin(), more.end());
    for (const std::string& name : file.needed) {
      if (!is_named_as_mpi(name) && !is_idle_binding(name, file) && names_.insert(name).second)
        needs_.push_back({name, std::filesystem::path(path).filename(), folders, rpath});
    }
    map.files.push_back(std::move(file));
  }

  // Returns what went wrong.
  std::string load(const Need& need) {
    const bool has_path = need.name.find('/') != std::string::npos;
    for (const std::string& folder : has_path ? Folders{""} : need.folders) {
      const std::string path = std::filesystem::path(folder) / need.name;
      std::error_code absent;
      if (!std::filesystem::exists(path, absent)) continue;
      try {
        ElfFile file = read_elf_file(path);
        if (file.kind != ElfFile::Kind::dynamic)
          return fmt::format("its library {} shows no symbols", path);
        if (file.machine != map.files[0].machine || file.word_class != map.files[0].word_class)
          continue;
        if (holds_mpi(file)) {
          return matches_any(need.name, {"*libmpi*", "*libfmpi*"})
                     ? ""
                     : fmt::format("the MPI library is linked into {}", path);
        }
        // A cycle of names such as ./a/../libx.so would not end by the names alone.
        if (paths_.insert(std::filesystem::canonical(path, absent)).second)
          add(std::move(file), std::filesystem::absolute(path, absent), need.rpath);
        return "";
      } catch (const NoProgram& flaw) {
        return fmt::format("its library {} {}", path, flaw.what());
      }
    }
    return fmt::format("{} needs {}, which is not found; load its module, or set LD_LIBRARY_PATH",
                       need.user, need.name);
  }

  const Folders users_ = users_folders();
  const Folders system_ = system_folders();
  std::deque<Need> needs_;
  std::set<std::string> names_;
  std::set<std::string> paths_;
};

}  // namespace

LinkMap link_map_of(const std::string& path) { return Walk(path).map; }

// A profiling layer defines the MPI_ names, and imports the PMPI_ ones.
bool holds_mpi(const ElfFile& file) {
  return std::ranges::any_of(file.defined, [](const std::string& symbol) {
    return lower_case(symbol).starts_with('p') && function_key(symbol) == "comm_rank";
  });
}

bool is_named_as_crays(const std::filesystem::path& library) {
  return matches_any(library.filename(),
                     {"libmpi_gnu*.so*", "libmpi_cray.so*", "libmpi_intel.so*", "libmpi_nvidia.so*",
                      "libmpi_amd.so*", "libmpi_aocc.so*"});
}

}  // namespace commtest::imports
