#pragma once

#include "core/mpi/optional.hpp"

namespace commtest::suites::env {

// New in MPI 4.0.
COMMTEST_OPTIONAL(MPI_Buffer_attach_c, int(void*, MPI_Count));
COMMTEST_OPTIONAL(MPI_Buffer_detach_c, int(void*, MPI_Count*));
COMMTEST_OPTIONAL(MPI_Info_create_env, int(int, char**, MPI_Info*));
COMMTEST_OPTIONAL(MPI_T_category_get_events, int(int, int, int*));
COMMTEST_OPTIONAL(MPI_T_category_get_num_events, int(int, int*));
COMMTEST_OPTIONAL(MPI_T_event_get_index, int(const char*, int*));
COMMTEST_OPTIONAL(MPI_T_event_get_info, int(int, char*, int*, int*, MPI_Datatype*, MPI_Aint*, int*,
                                            MPI_T_enum*, MPI_Info*, char*, int*, int*));
COMMTEST_OPTIONAL(MPI_T_event_get_num, int(int*));
COMMTEST_OPTIONAL(MPI_T_event_handle_alloc, int(int, void*, MPI_Info, void**));
COMMTEST_OPTIONAL(MPI_T_source_get_info,
                  int(int, char*, int*, char*, int*, int*, MPI_Count*, MPI_Count*, MPI_Info*));
COMMTEST_OPTIONAL(MPI_T_source_get_num, int(int*));
COMMTEST_OPTIONAL(MPI_T_source_get_timestamp, int(int, MPI_Count*));

// New in MPI 4.1.
COMMTEST_OPTIONAL(MPI_Buffer_flush, int());
COMMTEST_OPTIONAL(MPI_Buffer_iflush, int(MPI_Request*));
COMMTEST_OPTIONAL(MPI_Comm_attach_buffer, int(MPI_Comm, void*, int));
COMMTEST_OPTIONAL(MPI_Comm_attach_buffer_c, int(MPI_Comm, void*, MPI_Count));
COMMTEST_OPTIONAL(MPI_Comm_detach_buffer, int(MPI_Comm, void*, int*));
COMMTEST_OPTIONAL(MPI_Comm_detach_buffer_c, int(MPI_Comm, void*, MPI_Count*));
COMMTEST_OPTIONAL(MPI_Comm_flush_buffer, int(MPI_Comm));
COMMTEST_OPTIONAL(MPI_Comm_iflush_buffer, int(MPI_Comm, MPI_Request*));
COMMTEST_OPTIONAL(MPI_Get_hw_resource_info, int(MPI_Info*));
COMMTEST_OPTIONAL(MPI_Remove_error_class, int(int));
COMMTEST_OPTIONAL(MPI_Remove_error_code, int(int));
COMMTEST_OPTIONAL(MPI_Remove_error_string, int(int));
COMMTEST_OPTIONAL(MPI_Status_get_error, int(const MPI_Status*, int*));
COMMTEST_OPTIONAL(MPI_Status_get_source, int(const MPI_Status*, int*));
COMMTEST_OPTIONAL(MPI_Status_get_tag, int(const MPI_Status*, int*));
COMMTEST_OPTIONAL(MPI_Status_set_elements_c, int(MPI_Status*, MPI_Datatype, MPI_Count));
COMMTEST_OPTIONAL(MPI_Status_set_error, int(MPI_Status*, int));
COMMTEST_OPTIONAL(MPI_Status_set_source, int(MPI_Status*, int));
COMMTEST_OPTIONAL(MPI_Status_set_tag, int(MPI_Status*, int));
COMMTEST_OPTIONAL(MPI_Type_get_value_index, int(MPI_Datatype, MPI_Datatype, MPI_Datatype*));

// Deprecated since MPI 4.1.
COMMTEST_OPTIONAL(MPI_Get_elements_x, int(const MPI_Status*, MPI_Datatype, MPI_Count*));
COMMTEST_OPTIONAL(MPI_Status_set_elements_x, int(MPI_Status*, MPI_Datatype, MPI_Count));

// New in MPI 5.0.
COMMTEST_OPTIONAL(MPI_Abi_get_fortran_booleans, int(int, void*, void*, int*));
COMMTEST_OPTIONAL(MPI_Abi_get_fortran_info, int(MPI_Info*));
COMMTEST_OPTIONAL(MPI_Abi_get_info, int(MPI_Info*));
COMMTEST_OPTIONAL(MPI_Abi_get_version, int(int*, int*));

}  // namespace commtest::suites::env
