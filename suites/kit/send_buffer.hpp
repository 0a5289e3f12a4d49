#pragma once

#include <mpi.h>

#include <functional>

#include "core/harness/context.hpp"

namespace commtest::kit {

// The calls of MPI 4.1 on one buffer for buffered sends: that of a communicator, a session or the
// process. Each is under judgement, and returns whether it succeeded.
struct SendBufferCalls {
  std::function<bool(void* buffer, int size)> attach;
  std::function<bool(void** buffer, MPI_Count* size)> detach;
  std::function<bool()> flush;
  std::function<bool(MPI_Request*)> iflush;
};

// Collective over `comm`, whose buffered sends must use that buffer.
void check_send_buffer(harness::Context& t, MPI_Comm comm, const SendBufferCalls& calls);

// The same for MPI_BUFFER_AUTOMATIC.
void check_automatic_buffer(harness::Context& t, MPI_Comm comm, const SendBufferCalls& calls);

}  // namespace commtest::kit
