#include "core/loader/module.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <stdexcept>

#include "core/support/files.hpp"

namespace commtest::loader {

const void* load_module(const EmbeddedFile& image, const char* symbol) {
  // The descriptor stays open: the loader would take another file under its number for this one.
  const std::string path =
      file_in_memory(fmt::format("commtest-{}", image.name), image.text, Inherit::no);
  void* const module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* const address = module != nullptr ? dlsym(module, symbol) : nullptr;
  if (address == nullptr) {
    throw std::runtime_error(
        fmt::format("cannot load the worker module {}: {}", image.name, dlerror()));
  }
  return address;
}

}  // namespace commtest::loader
