#include "suites/engine_ctx/hccl_library.hpp"

#include <dlfcn.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <filesystem>
#include <vector>

#include "suites/engine_ctx/provider.hpp"

namespace commtest::suites::engine_ctx {
namespace {

namespace fs = std::filesystem;

class Loader {
 public:
  explicit Loader(const std::string& folder) {
    const char* home = std::getenv("ASCEND_HOME_PATH");
    if (!folder.empty()) {
      folders_ = {folder, fs::path(folder) / "lib64"};
    } else if (home != nullptr && *home != '\0') {
      folders_ = {fs::path(home) / "lib64"};
    } else {
      folders_ = {""};
    }
  }

  // Returns whether it loaded. A library loaded earlier satisfies those that depend on it.
  bool open(const char* file) {
    for (const fs::path& folder : folders_) {
      const fs::path path = folder / file;
      if (void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL)) {
        handles_.push_back(handle);
        loaded_.push_back(path);
        return true;
      }
      // The loader's text names a missing dependency in place of the file that needs it.
      const std::string cause = dlerror();
      failures_.push_back(cause.starts_with(path.string()) ? cause : path.string() + ": " + cause);
    }
    return false;
  }

  template <class Function>
  void optional(Function*& function, const char* symbol) const {
    for (void* handle : handles_) {
      if (function == nullptr) function = reinterpret_cast<Function*>(dlsym(handle, symbol));
    }
  }

  template <class Function>
  void required(Function*& function, const char* symbol) const {
    optional(function, symbol);
    if (function != nullptr) return;
    throw Unavailable(Unavailable::Kind::unsupported,
                      fmt::format("{} is in none of {}", symbol, fmt::join(loaded_, ", ")));
  }

  Unavailable missing(const char* what) const {
    return {Unavailable::Kind::unsupported,
            fmt::format("{} was not found; set ASCEND_HOME_PATH or give --engine-library-dir. "
                        "Tried {}",
                        what, fmt::join(failures_, "; "))};
  }

 private:
  std::vector<fs::path> folders_;
  std::vector<void*> handles_;
  std::vector<std::string> loaded_;
  std::vector<std::string> failures_;
};

}  // namespace

HcclLibrary load_hccl(const std::string& folder) {
  Loader loader(folder);
  const bool runtime = loader.open("libacl_rt.so") || loader.open("libascendcl.so");
  const bool hcomm = loader.open("libhcomm.so");
  const bool hccl = loader.open("libhccl.so");
  if (!hcomm && !hccl) throw loader.missing("HCCL");
  if (!runtime) throw loader.missing("The Ascend runtime");

  HcclLibrary library{};
#define BIND(need, function) loader.need(library.function, #function)
  BIND(required, aclInit);
  BIND(required, aclFinalize);
  BIND(required, aclrtGetDeviceCount);
  BIND(required, aclrtSetDevice);
  BIND(required, aclrtResetDevice);
  BIND(required, aclrtMemcpy);
  BIND(optional, aclrtGetSocName);
  BIND(optional, aclrtGetUserDevIdByPhyDevId);
  BIND(optional, aclrtGetLogicDevIdByPhyDevId);
  BIND(required, HcclCommInitClusterInfo);
  BIND(required, HcclGetRootInfo);
  BIND(required, HcclCommInitRootInfo);
  BIND(required, HcclCommDestroy);
  BIND(required, HcclGetRankId);
  BIND(required, HcclGetRankSize);
  BIND(required, HcclEngineCtxCreate);
  BIND(required, HcclEngineCtxGet);
  BIND(required, HcclEngineCtxCopy);
  BIND(optional, HcclEngineCtxDestroy);
#undef BIND
  if (Dl_info origin; dladdr(reinterpret_cast<void*>(library.HcclEngineCtxCreate), &origin) != 0) {
    library.path = origin.dli_fname;
  }
  return library;
}

}  // namespace commtest::suites::engine_ctx
