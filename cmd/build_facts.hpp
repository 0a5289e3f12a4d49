#pragma once

#include <span>

#include "core/support/embedded.hpp"

// Defined by commtest_embed_modules() in cmake/Targets.cmake.
namespace commtest::cmd {

// The worker modules, each named by its ABI family.
std::span<const EmbeddedFile> module_images();

// The library that the build was configured with; empty if it pins none.
const char* pinned_library();

}  // namespace commtest::cmd
