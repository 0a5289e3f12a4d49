#include "core/loader/cxx_runtime.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstring>
#include <filesystem>

namespace commtest::loader {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRuntime = "libstdc++.so.6";
constexpr const char* kUnwinder = "libgcc_s.so.1";

// "libstdc++.so.6.0.33": the release is in the name of the file that the link leads to.
std::string release_of(const fs::path& runtime) {
  std::error_code absent;
  return fs::canonical(runtime, absent).filename();
}

std::vector<fs::path> search_path() {
  void* const program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo sizes{};
  dlinfo(program, RTLD_DI_SERINFOSIZE, &sizes);
  std::vector<Dl_serinfo> room(sizes.dls_size / sizeof sizes + 1, sizes);
  if (dlinfo(program, RTLD_DI_SERINFO, room.data()) != 0) return {};
  const Dl_serpath* const folders = room.front().dls_serpath;
  std::vector<fs::path> paths;
  for (unsigned i = 0; i < sizes.dls_cnt; ++i) paths.emplace_back(folders[i].dls_name);
  return paths;
}

}  // namespace

std::vector<std::string> newer_cxx_runtime(const std::string& library_folder) {
  void* const in_use = dlopen(kRuntime, RTLD_LAZY | RTLD_NOLOAD);
  const link_map* file = nullptr;
  if (in_use == nullptr || dlinfo(in_use, RTLD_DI_LINKMAP, static_cast<void*>(&file)) != 0)
    return {};
  std::string newest = release_of(file->l_name);
  if (newest == kRuntime) return {};  // a copy that does not tell its release

  std::vector<fs::path> folders = search_path();
  folders.insert(folders.begin(), library_folder);
  std::vector<std::string> files;
  for (const fs::path& folder : folders) {
    const std::string release = release_of(folder / kRuntime);
    if (strverscmp(release.c_str(), newest.c_str()) <= 0) continue;
    newest = release;
    files = {folder / kRuntime};
    if (fs::exists(folder / kUnwinder)) files.push_back(folder / kUnwinder);
  }
  return files;
}

}  // namespace commtest::loader
