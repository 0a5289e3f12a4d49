#pragma once

#include <mpi.h>

#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include "core/mpi/optional.hpp"

// Headers of Open MPI 4 lack these, but a module built with them also serves Open MPI 5.
#if defined(OPEN_MPI) && !defined(MPIX_ERR_PROC_FAILED)
#define MPIX_ERR_PROC_FAILED 75
#define MPIX_ERR_PROC_FAILED_PENDING 76
#define MPIX_ERR_REVOKED 77
#define MPIX_FT (MPI_WIN_MODEL + 1)
#endif

// No real error class is negative.
#ifndef MPIX_ERR_PROC_FAILED
#define MPIX_ERR_PROC_FAILED (-1)
#define MPIX_ERR_PROC_FAILED_PENDING (-2)
#define MPIX_ERR_REVOKED (-3)
#endif

namespace commtest::mpi {

// A library claims ULFM by having all of these. MPICH has a few, as stubs that crash. A case
// that needs FaultTolerance::on may call them without listing them in Needs::symbols.
inline constexpr const char* kUlfmCalls[] = {
    "MPIX_Comm_revoke", "MPIX_Comm_is_revoked", "MPIX_Comm_agree",     "MPIX_Comm_iagree",
    "MPIX_Comm_shrink", "MPIX_Comm_get_failed", "MPIX_Comm_ack_failed"};

// Whether this job says that fault tolerance is off. The opposite proves nothing: only the
// launcher decides whether a death ends the job.
bool fault_tolerance_is_off();

}  // namespace commtest::mpi
