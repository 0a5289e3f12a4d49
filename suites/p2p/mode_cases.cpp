// What each send mode promises beyond delivery.

#include <array>

#include "suites/p2p/pair.hpp"
#include "suites/p2p/topics.hpp"

namespace commtest::suites::p2p {
namespace {

constexpr std::array kSynchronousCounts = {0, 1, 1000, kRendezvous};

void expect_unfinished(Context& t, const char* call, bool is_finished) {
  t.check(!is_finished, call,
          {ProblemKind::early_completion, "completes before its receive is posted"});
}

void receive_late(Context& t, const Pair& pair, int count, int serial) {
  Ints message(count);
  CHECK_SYNC_MPI(
      t, MPI_Recv(message.data(), count, MPI_INT, pair.peer, 0, pair.comm, MPI_STATUS_IGNORE));
  message.expect(t, "a synchronous send", serial);
}

void blocking_ssend(Context& t) {
  in_pairs(t, [&](const Pair& pair) {
    for (const int count : kSynchronousCounts) {
      const auto scope = t.with("count", count);
      if (pair.sends) {
        Ints message(count, 1);
        CHECK_MPI(t, MPI_Ssend(message.data(), count, MPI_INT, pair.peer, 0, pair.comm));
        pair.signal();
        continue;
      }
      CHECK_MPI(t, MPI_Probe(pair.peer, 0, pair.comm, MPI_STATUS_IGNORE));
      expect_unfinished(t, "MPI_Ssend", pair.is_signalled_within(kSecondsToErr));
      receive_late(t, pair, count, 1);
      pair.await();
    }
  });
}

// A probe is no receive, so the send must outlast it.
void check_pending_ssend(Context& t, const Pair& pair, const char* call, MPI_Request& request,
                         int count, int serial) {
  if (pair.sends) {
    pair.await();
    expect_unfinished(t, call, completes_soon(t, request));
    pair.signal();
    CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
  } else {
    CHECK_SYNC_MPI(t, MPI_Probe(pair.peer, 0, pair.comm, MPI_STATUS_IGNORE));
    pair.signal();
    pair.await();
    receive_late(t, pair, count, serial);
  }
}

void nonblocking_ssend(Context& t) {
  in_pairs(t, [&](const Pair& pair) {
    for (const int count : kSynchronousCounts) {
      const auto scope = t.with("count", count);
      Ints message(count, 1);
      MPI_Request request = MPI_REQUEST_NULL;
      if (pair.sends)
        CHECK_MPI(t, MPI_Issend(message.data(), count, MPI_INT, pair.peer, 0, pair.comm, &request));
      check_pending_ssend(t, pair, "MPI_Issend", request, count, 1);
    }
  });
}

void persistent_ssend(Context& t) {
  in_pairs(t, [&](const Pair& pair) {
    for (const int count : {0, 1, kRendezvous}) {
      const auto scope = t.with("count", count);
      Ints message(count);
      MPI_Request request = MPI_REQUEST_NULL;
      if (pair.sends)
        CHECK_MPI(
            t, MPI_Ssend_init(message.data(), count, MPI_INT, pair.peer, 0, pair.comm, &request));
      for (const int start : {1, 2}) {
        message.fill(start);
        if (pair.sends)
          CHECK_SYNC_MPI(t, start == 1 ? MPI_Start(&request) : MPI_Startall(1, &request));
        check_pending_ssend(t, pair, "MPI_Ssend_init", request, count, start);
      }
      if (pair.sends) CHECK_MPI(t, MPI_Request_free(&request));
    }
  });
}

void ssend_to_self(Context& t) {
  for (const int count : kSynchronousCounts) {
    const auto scope = t.with("count", count);
    Ints message(count, 1);
    MPI_Request request = MPI_REQUEST_NULL;
    if (!CHECK_MPI(
            t, MPI_Issend(message.data(), count, MPI_INT, t.rank(), 0, MPI_COMM_WORLD, &request)))
      continue;
    expect_unfinished(t, "MPI_Issend", completes_soon(t, request));
    receive_late(t, {MPI_COMM_WORLD, t.rank()}, count, 1);
    CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
  }
}

// Three messages from one buffer, in the very room that the standard says they take.
void send_buffered(Context& t, const Pair& pair, int count) {
  int packed = 0;
  SETUP_MPI(t, MPI_Pack_size(count, MPI_INT, pair.comm, &packed));
  const int size = 3 * (packed + MPI_BSEND_OVERHEAD);
  Ints room((size + 3) / 4);
  CHECK_MPI(t, MPI_Buffer_attach(room.data(), size));
  Ints message(count, 1);
  MPI_Request request = MPI_REQUEST_NULL;
  std::array<int, 3> are_sent{};
  are_sent[0] = CHECK_MPI(t, MPI_Bsend(message.data(), count, MPI_INT, pair.peer, 0, pair.comm));
  message.fill(2);
  are_sent[1] =
      CHECK_MPI(t, MPI_Ibsend(message.data(), count, MPI_INT, pair.peer, 0, pair.comm, &request)) &&
      CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
  message.fill(3);
  are_sent[2] = CHECK_MPI(t, MPI_Bsend_init(message.data(), count, MPI_INT, pair.peer, 0, pair.comm,
                                            &request)) &&
                CHECK_SYNC_MPI(t, MPI_Start(&request)) &&
                CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
  message.fill(4);
  PMPI_Send(are_sent.data(), 3, MPI_INT, pair.peer, 0, pair.signals);

  void* address = nullptr;
  int detached = 0;
  CHECK_MPI(t, MPI_Buffer_detach(&address, &detached));
  t.check(address == room.data(), "MPI_Buffer_detach",
          {ProblemKind::wrong_value, "gives another address than was attached"});
  t.check(detached == size, "MPI_Buffer_detach",
          harness::shown_by(ProblemKind::wrong_value, "gives another size than was attached", "",
                            std::to_string(size), std::to_string(detached)));
  room.expect_guards(t, "the attached buffer");
  room.fill(5);  // the messages have left it
  if (request != MPI_REQUEST_NULL) CHECK_MPI(t, MPI_Request_free(&request));
  pair.await();
}

void bsend_is_local(Context& t) {
  in_pairs(t, [&](const Pair& pair) {
    for (const int count : {1, 1001, kRendezvous}) {
      const auto scope = t.with("count", count);
      if (pair.sends) {
        send_buffered(t, pair, count);
        continue;
      }
      std::array<int, 3> are_sent{};
      PMPI_Recv(are_sent.data(), 3, MPI_INT, pair.peer, 0, pair.signals, MPI_STATUS_IGNORE);
      for (const int serial : {1, 2, 3}) {
        Ints message(count);
        if (are_sent[serial - 1] == 0) continue;
        CHECK_MPI(t, MPI_Recv(message.data(), count, MPI_INT, pair.peer, 0, pair.comm,
                              MPI_STATUS_IGNORE));
        message.expect(t, "a buffered send", serial);
      }
      pair.signal();
    }
  });
}

void bsend_just_fits(Context& t) {
  for (const int count : {0, 1, 1001, kRendezvous}) {
    const auto scope = t.with("count", count);
    int size = 0;
    SETUP_MPI(t, MPI_Pack_size(count, MPI_INT, MPI_COMM_SELF, &size));
    size += MPI_BSEND_OVERHEAD;
    Ints room((size + 3) / 4);
    Ints received(count);
    void* address = nullptr;
    CHECK_MPI(t, MPI_Buffer_attach(room.data(), size));
    if (CHECK_MPI(t, MPI_Bsend(Ints(count, 1).data(), count, MPI_INT, 0, 0, MPI_COMM_SELF)) &&
        CHECK_SYNC_MPI(
            t, MPI_Recv(received.data(), count, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE))) {
      received.expect(t, "MPI_Bsend", 1);
    }
    CHECK_MPI(t, MPI_Buffer_detach(&address, &size));
    room.expect_guards(t, "the attached buffer");
  }
}

// The receiver of a posted receive is busy in another call, which must let the send end.
void progress_in_other_calls(Context& t) {
  in_pairs(t, [&](const Pair& pair) {
    Ints message(kRendezvous);
    int last = 0;
    if (pair.sends) {
      message.fill(1);
      CHECK_MPI(t, MPI_Ssend(message.data(), kRendezvous, MPI_INT, pair.peer, 0, pair.comm));
      CHECK_MPI(t, MPI_Send(&last, 1, MPI_INT, pair.peer, 1, pair.comm));
      return;
    }
    MPI_Request request = MPI_REQUEST_NULL;
    CHECK_MPI(t,
              MPI_Irecv(message.data(), kRendezvous, MPI_INT, pair.peer, 0, pair.comm, &request));
    CHECK_MPI(t, MPI_Recv(&last, 1, MPI_INT, pair.peer, 1, pair.comm, MPI_STATUS_IGNORE));
    CHECK_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
    message.expect(t, "MPI_Irecv", 1);
  });
}

}  // namespace

harness::Cases mode_cases() {
  const char* const source = "Communication Modes";
  return {
      {.id = "p2p.mode.ssend",
       .claim = "MPI_Ssend returns only after its receive is posted, also for an empty message.",
       .source = source,
       .needs = {.ranks = 2},
       .run = blocking_ssend},
      {.id = "p2p.mode.issend",
       .claim = "The request of MPI_Issend completes no sooner, whatever probes see the message.",
       .source = source,
       .needs = {.ranks = 2},
       .run = nonblocking_ssend},
      {.id = "p2p.mode.ssend_init",
       .claim = "Each start of MPI_Ssend_init waits for its receive.",
       .source = source,
       .needs = {.ranks = 2},
       .run = persistent_ssend},
      {.id = "p2p.mode.issend_to_self",
       .claim = "A synchronous send to the rank itself waits for its receive.",
       .source = source,
       .run = ssend_to_self},
      {.id = "p2p.mode.bsend",
       .claim = "Buffered sends complete with no receive, within the room that MPI_Pack_size and "
                "MPI_BSEND_OVERHEAD give; MPI_Buffer_detach returns that room.",
       .source = source,
       .needs = {.ranks = 2},
       .run = bsend_is_local},
      {.id = "p2p.mode.bsend_fit",
       .claim = "One message fits a buffer of just its packed size and MPI_BSEND_OVERHEAD.",
       .source = source,
       .run = bsend_just_fits},
      {.id = "p2p.mode.progress",
       .claim = "A send to a posted receive completes while the receiver is in another call.",
       .source = source,
       .needs = {.ranks = 2},
       .run = progress_in_other_calls},
  };
}

}  // namespace commtest::suites::p2p
