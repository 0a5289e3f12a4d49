#pragma once

#include <string>

namespace commtest::harness {

// A key of Problem::trial: other trials were in flight beside it, which its program leaves out.
constexpr const char* kInFlight = "in flight";

// The part of a C program that shows one problem. report::render_program() adds the rest, which has
// the variables `rank` and `wrong`, and the functions ok(code) and expect(what, observed,
// expected).
struct Program {
  int ranks = 1;
  std::string definitions;
  std::string statements;  // between MPI_Init and MPI_Finalize
};

}  // namespace commtest::harness
