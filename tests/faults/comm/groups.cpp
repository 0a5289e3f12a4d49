// Misbehaviour of groups, comparisons and names.
#include <array>
#include <cstring>
#include <vector>

#include "tests/faults/comm/origin.hpp"

using namespace fault;

int MPI_Group_range_incl(MPI_Group group, int count, int ranges[][3], MPI_Group* made) {
  if (!active("falling-range-rises")) return PMPI_Group_range_incl(group, count, ranges, made);
  std::vector<std::array<int, 3>> rising;
  for (int n = 0; n < count; ++n) {
    const auto [first, last, stride] = ranges[n];
    rising.push_back({first, last, stride});
    if (stride < 0) rising.back() = {first + (last - first) / stride * stride, first, -stride};
  }
  return PMPI_Group_range_incl(group, count, reinterpret_cast<int (*)[3]>(rising.data()), made);
}

int MPI_Group_translate_ranks(MPI_Group from, int count, const int ranks[], MPI_Group to,
                              int translated[]) {
  const int code = PMPI_Group_translate_ranks(from, count, ranks, to, translated);
  for (int n = 0; n < count && active("null-rank-translates-undefined"); ++n) {
    if (ranks[n] == MPI_PROC_NULL) translated[n] = MPI_UNDEFINED;
  }
  return code;
}

int MPI_Comm_compare(MPI_Comm first, MPI_Comm second, int* result) {
  if (active("compare-refuses-from-group") &&
      (came_from(Origin::kFromGroup, first) || came_from(Origin::kFromGroup, second))) {
    return MPI_ERR_ARG;
  }
  const int code = PMPI_Comm_compare(first, second, result);
  if (active("compare-ignores-remote-group") && first != second && is_inter(first) &&
      is_inter(second)) {
    MPI_Group local[2];
    PMPI_Comm_group(first, &local[0]);
    PMPI_Comm_group(second, &local[1]);
    PMPI_Group_compare(local[0], local[1], result);
    if (*result == MPI_IDENT) *result = MPI_CONGRUENT;
    for (MPI_Group& group : local) PMPI_Group_free(&group);
  }
  return code;
}

int MPI_Comm_set_name(MPI_Comm comm, const char* name) {
  if (active("name-loses-leading-spaces")) name += std::strspn(name, " ");
  return PMPI_Comm_set_name(comm, name);
}
