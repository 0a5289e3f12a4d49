// Misbehaviour of process sets: their names and their sizes.
#include <cstdio>

#include "tests/faults/fault.hpp"

#ifdef MPI_SESSION_NULL

using namespace fault;

namespace {

// It is listed first, so that the other sets keep their numbers if the list grows.
constexpr const char* kExtra = "extra-set-comes-first";
constexpr std::string_view kExtraName = "runtime://placement/this-process-and-no-other-one";
constexpr const char* kSelf = "mpi://SELF";

const char* library_name(const char* name) {
  return active(kExtra) && name != nullptr && name == kExtraName ? kSelf : name;
}

}  // namespace

int MPI_Session_get_num_psets(MPI_Session session, MPI_Info info, int* count) {
  const int code = PMPI_Session_get_num_psets(session, info, count);
  if (active(kExtra) && code == MPI_SUCCESS) ++*count;
  return code;
}

int MPI_Session_get_nth_pset(MPI_Session session, MPI_Info info, int n, int* length, char* name) {
  if (length == nullptr) return PMPI_Session_get_nth_pset(session, info, n, length, name);
  if (active(kExtra) && n == 0 && *length >= 0) {
    *length = std::snprintf(name, *length, "%.*s", static_cast<int>(kExtraName.size()),
                            kExtraName.data()) +
              1;
    return MPI_SUCCESS;
  }
  if (active(kExtra) && n > 0) --n;
  const bool asks_length = *length == 0;
  const int code = PMPI_Session_get_nth_pset(session, info, n, length, name);
  if (active("name-length-omits-terminator") && code == MPI_SUCCESS && asks_length) --*length;
  return code;
}

int MPI_Session_get_pset_info(MPI_Session session, const char* name, MPI_Info* info) {
  if (active("self-set-has-world-size") && name != nullptr && std::string_view(name) == kSelf) {
    name = "mpi://WORLD";
  }
  return PMPI_Session_get_pset_info(session, library_name(name), info);
}

int MPI_Group_from_session_pset(MPI_Session session, const char* name, MPI_Group* group) {
  return PMPI_Group_from_session_pset(session, library_name(name), group);
}

#endif
