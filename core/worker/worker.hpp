#pragma once

#include "core/harness/case.hpp"
#include "core/harness/job_spec.hpp"

// The life of one rank, from MPI_Init to MPI_Finalize. Each function returns its exit code.
namespace commtest::worker {

// In a job that the driver launched. Every rank has the spec, and the journal is standard output.
int run_launched(const harness::JobSpec& spec, harness::Catalogue catalogue);

// Rank 0 of the user's own job. Its standard output leads to the driver.
int lead_in_place(const harness::JobSpec& spec, harness::Catalogue catalogue);

// The other ranks of the user's own job. They read no file, and get the spec from rank 0.
// `opening` is the id of the command's case with Effect::opens, or empty.
int follow_in_place(harness::Catalogue catalogue, const std::string& opening, double start_seconds);

// Rank 0 of the user's own job, when there is nothing to run: lets the other ranks go.
int dismiss_followers(harness::Catalogue catalogue, const std::string& opening);

}  // namespace commtest::worker
