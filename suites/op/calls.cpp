#include "suites/op/calls.hpp"

#include "core/mpi/library.hpp"

namespace commtest::suites::op {
namespace {

std::vector<Function> find_functions() {
  std::vector<Function> found;
  for (const bool large_count : {false, true}) {
    const auto add_if_defined = [&](Call call, Mode mode) {
      std::string name = kit::name_of_form(name_of(call), mode, large_count);
      if (mpi::has_symbol(name)) found.push_back({std::move(name), call, mode, large_count});
    };
    add_if_defined(Call::local, Mode::blocking);
    for (const Mode mode : {Mode::blocking, Mode::nonblocking, Mode::persistent}) {
      for (const Call call : kCollectives) add_if_defined(call, mode);
    }
  }
  return found;
}

}  // namespace

std::string name_of(Call call) {
  constexpr std::array kNames = {"MPI_Reduce",         "MPI_Allreduce",
                                 "MPI_Scan",           "MPI_Exscan",
                                 "MPI_Reduce_scatter", "MPI_Reduce_scatter_block",
                                 "MPI_Reduce_local"};
  return kNames[static_cast<int>(call)];
}

std::vector<std::string> names_of_collectives() {
  std::vector<std::string> names;
  names.reserve(kCollectives.size());
  for (const Call call : kCollectives) names.push_back(name_of(call));
  return names;
}

const std::vector<Function>& functions() {
  static const std::vector<Function> found = find_functions();
  return found;
}

}  // namespace commtest::suites::op
