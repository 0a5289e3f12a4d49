#include "suites/comm/constructors.hpp"

#include "core/mpi/library.hpp"
#include "core/mpi/optional.hpp"

namespace commtest::suites::comm {
namespace {

mpi::Group whole_group(Context& t, MPI_Comm comm) {
  mpi::Group group;
  SETUP_MPI(t, MPI_Comm_group(comm, group.address()));
  return group;
}

int wait_after(int code, MPI_Request& request) {
  return code != MPI_SUCCESS ? code : MPI_Wait(&request, MPI_STATUS_IGNORE);
}

}  // namespace

mpi::Comm Copier::operator()(Context& t, MPI_Comm parent) const {
  MPI_Comm made = MPI_COMM_NULL;
  t.entering(call);
  return mpi::Comm(mpi::check_class(t, call, copy(t, parent, &made), MPI_SUCCESS) ? made
                                                                                  : MPI_COMM_NULL);
}

std::vector<Copier> copiers() {
  std::vector<Copier> all = {
      {"MPI_Comm_dup",
       [](Context&, MPI_Comm parent, MPI_Comm* made) { return MPI_Comm_dup(parent, made); }, true},
      {"MPI_Comm_dup_with_info",
       [](Context&, MPI_Comm parent, MPI_Comm* made) {
         return MPI_Comm_dup_with_info(parent, MPI_INFO_NULL, made);
       },
       true},
      {"MPI_Comm_idup",
       [](Context&, MPI_Comm parent, MPI_Comm* made) {
         MPI_Request request = MPI_REQUEST_NULL;
         return wait_after(MPI_Comm_idup(parent, made, &request), request);
       },
       true},
      {"MPI_Comm_split", [](Context&, MPI_Comm parent,
                            MPI_Comm* made) { return MPI_Comm_split(parent, 0, 0, made); }},
      {"MPI_Comm_create",
       [](Context& t, MPI_Comm parent, MPI_Comm* made) {
         return MPI_Comm_create(parent, whole_group(t, parent), made);
       }},
      {"MPI_Comm_create_group",
       [](Context& t, MPI_Comm parent, MPI_Comm* made) {
         return MPI_Comm_create_group(parent, whole_group(t, parent), 0, made);
       }},
      {"MPI_Cart_create",
       [](Context&, MPI_Comm parent, MPI_Comm* made) {
         const int size = mpi::size_of(parent);
         const int periodic = 1;
         return MPI_Cart_create(parent, 1, &size, &periodic, 0, made);
       },
       false, MPI_CART},
      {"MPI_Graph_create",
       [](Context&, MPI_Comm parent, MPI_Comm* made) {
         const std::vector<int> nothing(mpi::size_of(parent));
         return MPI_Graph_create(parent, std::ssize(nothing), nothing.data(), nothing.data(), 0,
                                 made);
       },
       false, MPI_GRAPH},
      {"MPI_Dist_graph_create_adjacent",
       [](Context&, MPI_Comm parent, MPI_Comm* made) {
         const int me = mpi::rank_in(parent);
         return MPI_Dist_graph_create_adjacent(parent, 1, &me, &me, 1, &me, &me, MPI_INFO_NULL, 0,
                                               made);
       },
       false, MPI_DIST_GRAPH},
      {"MPI_Dist_graph_create",
       [](Context&, MPI_Comm parent, MPI_Comm* made) {
         const int me = mpi::rank_in(parent);
         const int one = 1;
         return MPI_Dist_graph_create(parent, 1, &me, &one, &me, &one, MPI_INFO_NULL, 0, made);
       },
       false, MPI_DIST_GRAPH},
  };
  if (mpi::has_symbol("MPI_Comm_idup_with_info")) {
    all.push_back({"MPI_Comm_idup_with_info",
                   [](Context&, MPI_Comm parent, MPI_Comm* made) {
                     MPI_Request request = MPI_REQUEST_NULL;
                     return wait_after(
                         MPI_Comm_idup_with_info(parent, MPI_INFO_NULL, made, &request), request);
                   },
                   true});
  }
  return all;
}

void for_each_copier(Context& t, const std::function<void(const Copier&)>& body) {
  for (const Copier& copier : copiers()) t.trial({copier.call}, [&] { body(copier); });
}

}  // namespace commtest::suites::comm
