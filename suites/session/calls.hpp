#pragma once

#include "core/mpi/optional.hpp"

// All of these are new in MPI 4.0 or later.
namespace commtest::suites::session {

#ifdef MPI_SESSION_NULL
inline MPI_Session null_session() { return MPI_SESSION_NULL; }
#else
// The header of Open MPI 4 has no sessions, and its module also serves later releases.
using MPI_Session = struct ompi_instance_t*;
inline MPI_Session null_session() {
  return static_cast<MPI_Session>(dlsym(RTLD_DEFAULT, "ompi_mpi_instance_null"));
}
#endif

COMMTEST_OPTIONAL(MPI_Group_from_session_pset, int(MPI_Session, const char*, MPI_Group*));
COMMTEST_OPTIONAL(MPI_Intercomm_create_from_groups, int(MPI_Group, int, MPI_Group, int, const char*,
                                                        MPI_Info, MPI_Errhandler, MPI_Comm*));
COMMTEST_OPTIONAL(MPI_Session_attach_buffer, int(MPI_Session, void*, int));
COMMTEST_OPTIONAL(MPI_Session_attach_buffer_c, int(MPI_Session, void*, MPI_Count));
COMMTEST_OPTIONAL(MPI_Session_call_errhandler, int(MPI_Session, int));
COMMTEST_OPTIONAL(MPI_Session_create_errhandler,
                  int(void (*)(MPI_Session*, int*, ...), MPI_Errhandler*));
COMMTEST_OPTIONAL(MPI_Session_detach_buffer, int(MPI_Session, void*, int*));
COMMTEST_OPTIONAL(MPI_Session_detach_buffer_c, int(MPI_Session, void*, MPI_Count*));
COMMTEST_OPTIONAL(MPI_Session_finalize, int(MPI_Session*));
COMMTEST_OPTIONAL(MPI_Session_flush_buffer, int(MPI_Session));
COMMTEST_OPTIONAL(MPI_Session_get_errhandler, int(MPI_Session, MPI_Errhandler*));
COMMTEST_OPTIONAL(MPI_Session_get_info, int(MPI_Session, MPI_Info*));
COMMTEST_OPTIONAL(MPI_Session_get_nth_pset, int(MPI_Session, MPI_Info, int, int*, char*));
COMMTEST_OPTIONAL(MPI_Session_get_num_psets, int(MPI_Session, MPI_Info, int*));
COMMTEST_OPTIONAL(MPI_Session_get_pset_info, int(MPI_Session, const char*, MPI_Info*));
COMMTEST_OPTIONAL(MPI_Session_iflush_buffer, int(MPI_Session, MPI_Request*));
COMMTEST_OPTIONAL(MPI_Session_init, int(MPI_Info, MPI_Errhandler, MPI_Session*));
COMMTEST_OPTIONAL(MPI_Session_set_errhandler, int(MPI_Session, MPI_Errhandler));

}  // namespace commtest::suites::session
