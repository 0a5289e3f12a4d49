#pragma once

#include "core/support/embedded.hpp"

namespace commtest::loader {

// Loads a shared object that is built into this program, and returns the address of one symbol. No
// file is written. The object stays loaded, and lends its symbols to nobody.
const void* load_module(const EmbeddedFile& image, const char* symbol);

}  // namespace commtest::loader
