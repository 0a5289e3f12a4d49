// Each call that completes requests, on each kind of receive that has failed.

#include "suites/kit/completion.hpp"
#include "suites/p2p/pair.hpp"
#include "suites/p2p/topics.hpp"

namespace commtest::suites::p2p {
namespace {

// The message is there before its receive, or comes after it.
void receive_too_long(Context& t, const Pair& pair, const char* call, std::string_view kind,
                      bool is_early) {
  if (pair.sends) {
    if (!is_early) pair.await();
    TRY_MPI(t, MPI_Send(Ints(kEager, 1).data(), kEager, MPI_INT, pair.peer, 1, pair.comm));
    return;
  }
  Ints room(kEager - 1);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Message message = MPI_MESSAGE_NULL;
  if (is_early) SETUP_MPI(t, MPI_Probe(pair.peer, 1, pair.comm, MPI_STATUS_IGNORE));
  // The call that starts it may already tell.
  int start = MPI_SUCCESS;
  if (kind == "MPI_Irecv") {
    start = TRY_MPI(
        t, MPI_Irecv(room.data(), room.count(), MPI_INT, pair.peer, 1, pair.comm, &request));
  } else if (kind == "MPI_Imrecv") {
    SETUP_MPI(t, MPI_Mprobe(pair.peer, 1, pair.comm, &message, MPI_STATUS_IGNORE));
    start = TRY_MPI(t, MPI_Imrecv(room.data(), room.count(), MPI_INT, &message, &request));
  } else {
    SETUP_MPI(t,
              MPI_Recv_init(room.data(), room.count(), MPI_INT, pair.peer, 1, pair.comm, &request));
    start = TRY_MPI(t, MPI_Start(&request));
  }
  if (!is_early) pair.signal();
  if (start == MPI_SUCCESS) {
    kit::expect_failure(t, call, request, MPI_ERR_TRUNCATE);
  } else {
    t.equal("the error class", mpi::class_name(start), "MPI_ERR_TRUNCATE");
  }
  room.expect_guards(t, "a truncated receive");
  if (kind == "MPI_Recv_init" && request != MPI_REQUEST_NULL) PMPI_Request_free(&request);
}

void errors_in_each_completion(Context& t) {
  t.only_warn();
  for (const char* call : kit::kCompletions) {
    for (const std::string kind : {"MPI_Irecv", "MPI_Recv_init", "MPI_Imrecv"}) {
      for (const bool is_early : {true, false}) {
        if (kind == "MPI_Imrecv" && !is_early) continue;
        t.trial({call, {{"request", kind}, {"message", is_early ? "early" : "late"}}}, [&] {
          in_pairs(t, [&](const Pair& pair) { receive_too_long(t, pair, call, kind, is_early); });
        });
      }
    }
  }
}

}  // namespace

harness::Cases completion_error_cases() {
  return {
      {.id = "p2p.completion.errors",
       .claim = "It is a warning if a call that completes a truncated receive hides the error.",
       .source = "Nonblocking Communication",
       .needs = {.ranks = 2},
       .effect = harness::Effect::erroneous,
       .run = errors_in_each_completion},
  };
}

}  // namespace commtest::suites::p2p
