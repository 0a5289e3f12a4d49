#pragma once

#include <string>
#include <vector>

#include "suites/io/trial.hpp"
#include "suites/kit/generator.hpp"

// The datatypes of views and buffers. Nothing here calls MPI.
namespace commtest::suites::io {

// With and without gaps in the file and in memory.
const std::vector<Types>& plain_types();
// Likewise, with runs so long that a megabyte takes little time.
const std::vector<Types>& long_types();
// Of one predefined type that external32 gives its native size. None has a displacement in bytes,
// which would mean the same there only by luck.
const std::vector<Types>& portable_types();

// The recipe with `leaf` in place of each predefined type.
std::string made_of(const Recipe& recipe, const std::string& leaf);

// Generated types that the standard allows: of whole etypes, and in the file in ascending order.
const Model& generated_filetype(Generator& generator, const Constructor& constructor, int depth,
                                const Model& etype);
const Model& generated_datatype(Generator& generator, const Constructor& constructor, int depth,
                                const Model& etype);

}  // namespace commtest::suites::io
