#pragma once

#include <array>
#include <string>
#include <vector>

#include "suites/kit/mode.hpp"

// The reduction functions, each in every form that the library has.
namespace commtest::suites::op {

enum class Call { reduce, allreduce, scan, exscan, reduce_scatter, reduce_scatter_block, local };

constexpr std::array kCollectives = {Call::reduce,         Call::allreduce,
                                     Call::scan,           Call::exscan,
                                     Call::reduce_scatter, Call::reduce_scatter_block};

constexpr std::array kLocal = {Call::local};

std::string name_of(Call call);  // "MPI_Reduce"
std::vector<std::string> names_of_collectives();

using kit::Mode;

struct Function {
  std::string name;  // "MPI_Ireduce_c"
  Call call;
  Mode mode;
  bool large_count;

  bool is_plain() const { return mode == Mode::blocking && !large_count; }
};

const std::vector<Function>& functions();  // those that the library has

}  // namespace commtest::suites::op
