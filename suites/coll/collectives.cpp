#include "suites/coll/collectives.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/mpi/library.hpp"
#include "core/support/text.hpp"

namespace commtest::suites::coll {

const std::vector<Collective>& collectives() {
  using enum Pattern;
  using enum Counts;
  static const std::vector<Collective> all = {
      {"MPI_Bcast", broadcast, one, one, "Broadcast"},
      {"MPI_Gather", gather, one, one, "Gather"},
      {"MPI_Gatherv", gather, one, v, "Gather"},
      {"MPI_Scatter", scatter, one, one, "Scatter"},
      {"MPI_Scatterv", scatter, v, one, "Scatter"},
      {"MPI_Allgather", allgather, one, one, "Gather-to-all"},
      {"MPI_Allgatherv", allgather, one, v, "Gather-to-all"},
      {"MPI_Alltoall", alltoall, one, one, "All-to-All Scatter/Gather"},
      {"MPI_Alltoallv", alltoall, v, v, "All-to-All Scatter/Gather"},
      {"MPI_Alltoallw", alltoall, w, w, "All-to-All Scatter/Gather"},
      {"MPI_Neighbor_allgather", allgather, one, one, "Neighborhood Gather"},
      {"MPI_Neighbor_allgatherv", allgather, one, v, "Neighborhood Gather"},
      {"MPI_Neighbor_alltoall", alltoall, one, one, "Neighbor Alltoall"},
      {"MPI_Neighbor_alltoallv", alltoall, v, v, "Neighbor Alltoall"},
      {"MPI_Neighbor_alltoallw", alltoall, w, w, "Neighbor Alltoall"},
  };
  return all;
}

const Collective& collective_named(const std::string& name) {
  const auto found = std::ranges::find(collectives(), name, &Collective::name);
  if (found == collectives().end()) throw std::invalid_argument("no collective is called " + name);
  return *found;
}

std::string Collective::topic() const {
  return "coll." + lower_case(name.substr(name.find('_') + 1));
}

std::string Function::name() const {
  return kit::name_of_form(collective->name, mode, large_count);
}

Functions forms_in_library(const Collective& collective) {
  Functions forms;
  for (const bool large_count : {false, true}) {
    for (const Mode mode : {Mode::blocking, Mode::nonblocking, Mode::persistent})
      forms.push_back({&collective, mode, large_count});
  }
  std::erase_if(forms, [](const Function& form) { return !mpi::has_symbol(form.name()); });
  return forms;
}

}  // namespace commtest::suites::coll
