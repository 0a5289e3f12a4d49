// The buffers of MPI 4.1 for buffered sends. That of a session is in its suite.

#include "core/mpi/comms.hpp"
#include "suites/env/calls.hpp"
#include "suites/env/topics.hpp"
#include "suites/kit/send_buffer.hpp"

namespace commtest::suites::env {
namespace {

kit::SendBufferCalls buffer_of(Context& t, MPI_Comm comm, bool large_count) {
  return {[=, &t](void* buffer, int size) {
            return large_count ? CHECK_MPI(t, MPI_Comm_attach_buffer_c(comm, buffer, size))
                               : CHECK_MPI(t, MPI_Comm_attach_buffer(comm, buffer, size));
          },
          [=, &t](void** buffer, MPI_Count* size) {
            if (large_count) return CHECK_MPI(t, MPI_Comm_detach_buffer_c(comm, buffer, size));
            int small = -1;
            const bool is_detached = CHECK_MPI(t, MPI_Comm_detach_buffer(comm, buffer, &small));
            *size = small;
            return is_detached;
          },
          [=, &t] { return CHECK_MPI(t, MPI_Comm_flush_buffer(comm)); },
          [=, &t](MPI_Request* request) {
            return CHECK_MPI(t, MPI_Comm_iflush_buffer(comm, request));
          }};
}

void communicator_has_buffer(Context& t) {
  for (const bool large_count : {false, true}) {
    for (const bool is_automatic : {false, true}) {
      t.trial({large_count ? "MPI_Comm_attach_buffer_c" : "MPI_Comm_attach_buffer",
               {{"buffer", is_automatic ? "MPI_BUFFER_AUTOMATIC" : "given"}}},
              [&] {
                const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
                (is_automatic ? kit::check_automatic_buffer : kit::check_send_buffer)(
                    t, comm, buffer_of(t, comm, large_count));
              });
    }
  }
}

void process_has_buffer(Context& t) {
  const kit::SendBufferCalls calls = {
      [&](void* buffer, int size) { return CHECK_MPI(t, MPI_Buffer_attach_c(buffer, size)); },
      [&](void** buffer, MPI_Count* size) {
        return CHECK_MPI(t, MPI_Buffer_detach_c(buffer, size));
      },
      [&] { return CHECK_MPI(t, MPI_Buffer_flush()); },
      [&](MPI_Request* request) { return CHECK_MPI(t, MPI_Buffer_iflush(request)); }};
  const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
  t.trial({"MPI_Buffer_attach_c", {{"buffer", "given"}}},
          [&] { kit::check_send_buffer(t, comm, calls); });
  t.trial({"MPI_Buffer_attach_c", {{"buffer", "MPI_BUFFER_AUTOMATIC"}}},
          [&] { kit::check_automatic_buffer(t, comm, calls); });
}

}  // namespace

harness::Cases buffer_cases() {
  const char* const source = "Buffer Allocation and Usage";
  return {{.id = "env.buffer.communicator",
           .claim = "Buffered sends use the buffer of their communicator, which can be automatic, "
                    "flushed and detached.",
           .source = source,
           .needs = {.symbols = {"MPI_Comm_attach_buffer", "MPI_Comm_attach_buffer_c",
                                 "MPI_Comm_detach_buffer", "MPI_Comm_detach_buffer_c",
                                 "MPI_Comm_flush_buffer", "MPI_Comm_iflush_buffer"}},
           .run = communicator_has_buffer},
          {.id = "env.buffer.process",
           .claim = "So can the buffer of the process.",
           .source = source,
           .needs = {.symbols = {"MPI_Buffer_attach_c", "MPI_Buffer_detach_c", "MPI_Buffer_flush",
                                 "MPI_Buffer_iflush"}},
           .run = process_has_buffer}};
}

}  // namespace commtest::suites::env
