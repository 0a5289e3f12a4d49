// Requests that are cancelled, freed or started again.

#include <array>

#include "core/mpi/comms.hpp"
#include "suites/p2p/pair.hpp"
#include "suites/p2p/topics.hpp"

namespace commtest::suites::p2p {
namespace {

bool was_cancelled(Context& t, const MPI_Status& status) {
  int flag = -1;
  CHECK_MPI(t, MPI_Test_cancelled(&status, &flag));
  return flag != 0;
}

void expect_cancelled(Context& t, const MPI_Status& status, bool expected) {
  t.check(
      was_cancelled(t, status) == expected, "MPI_Test_cancelled",
      {ProblemKind::wrong_value, expected ? "denies that a receive without a message was cancelled"
                                          : "calls an operation cancelled that took place"});
}

void send_when_signalled(Context& t, const Pair& pair, int count, int serial) {
  pair.await();
  CHECK_MPI(t, MPI_Send(Ints(count, serial).data(), count, MPI_INT, pair.peer, 0, pair.comm));
}

// The cancelled receive would win the message if it were still there.
void cancel_unmatched(Context& t) {
  in_pairs(t, [&](const Pair& pair) {
    for (const int source : {pair.peer, +MPI_ANY_SOURCE}) {
      if (pair.sends) {
        send_when_signalled(t, pair, kEager, 1);
        continue;
      }
      std::array messages = {Ints(kEager), Ints(kEager)};
      std::array<MPI_Request, 2> requests{};
      MPI_Status status = spoilt_status();
      for (const int i : {0, 1})
        SETUP_MPI(
            t, MPI_Irecv(messages[i].data(), kEager, MPI_INT, source, 0, pair.comm, &requests[i]));
      CHECK_MPI(t, MPI_Cancel(&requests[0]));
      expect_null(t, "MPI_Cancel", requests[0], false);
      int done = source == MPI_ANY_SOURCE ? 0 : CHECK_MPI(t, MPI_Wait(&requests[0], &status));
      while (done == 0 && CHECK_MPI(t, MPI_Test(&requests[0], &done, &status))) continue;
      expect_cancelled(t, status, true);
      expect_null(t, "completing a cancelled receive", requests[0]);
      pair.signal();
      CHECK_MPI(t, MPI_Wait(&requests[1], &status));
      expect_cancelled(t, status, false);
      messages[0].expect_blank(t, "a cancelled receive");
      messages[1].expect(t, "the receive after a cancelled one", 1);
    }
  });
}

// Either the cancellation succeeds or the communication does, but not both.
void cancel_matched(Context& t) {
  in_pairs(t, [&](const Pair& pair) {
    for (const int count : {kEager, kRendezvous}) {
      const auto scope = t.with("count", count);
      if (pair.sends) {
        pair.await();
        CHECK_MPI(t, MPI_Ssend(Ints(count, 1).data(), count, MPI_INT, pair.peer, 0, pair.comm));
        pair.signal();
        continue;
      }
      Ints message(count);
      MPI_Request request = MPI_REQUEST_NULL;
      MPI_Status status = spoilt_status();
      SETUP_MPI(t, MPI_Irecv(message.data(), count, MPI_INT, pair.peer, 0, pair.comm, &request));
      pair.signal();
      pair.await();
      CHECK_MPI(t, MPI_Cancel(&request));
      CHECK_SYNC_MPI(t, MPI_Wait(&request, &status));
      message.expect(t, "MPI_Cancel of a matched receive", 1);
      expect_status(t, "MPI_Cancel of a matched receive", status, pair.peer, 0, count);
      expect_cancelled(t, status, false);
    }
  });
}

void cancel_persistent(Context& t) {
  in_pairs(t, [&](const Pair& pair) {
    Ints message(kEager);
    MPI_Request request = MPI_REQUEST_NULL;
    if (!pair.sends)
      SETUP_MPI(t,
                MPI_Recv_init(message.data(), kEager, MPI_INT, pair.peer, 0, pair.comm, &request));
    for (const int serial : {1, 2}) {
      if (pair.sends) {
        send_when_signalled(t, pair, kEager, serial);
        continue;
      }
      MPI_Status status = spoilt_status();
      CHECK_MPI(t, MPI_Start(&request));
      CHECK_MPI(t, MPI_Cancel(&request));
      CHECK_MPI(t, MPI_Wait(&request, &status));
      expect_cancelled(t, status, true);
      CHECK_MPI(t, MPI_Start(&request));
      pair.signal();
      CHECK_MPI(t, MPI_Wait(&request, &status));
      expect_cancelled(t, status, false);
      message.expect(t, "a persistent receive that was cancelled before", serial);
    }
    if (!pair.sends) CHECK_MPI(t, MPI_Request_free(&request));
  });
}

void freed_send_arrives(Context& t) {
  in_pairs(t, [&](const Pair& pair) {
    for (const int count : {kEager, kRendezvous}) {
      for (const bool is_persistent : {false, true}) {
        Ints message(count);
        MPI_Request request = MPI_REQUEST_NULL;
        if (pair.sends) {
          message.fill(1);
          if (!is_persistent)
            SETUP_MPI(t,
                      MPI_Isend(message.data(), count, MPI_INT, pair.peer, 0, pair.comm, &request));
          if (is_persistent)
            SETUP_MPI(t, MPI_Send_init(message.data(), count, MPI_INT, pair.peer, 0, pair.comm,
                                       &request));
          if (is_persistent) SETUP_MPI(t, MPI_Start(&request));
          CHECK_MPI(t, MPI_Request_free(&request));
          expect_null(t, "MPI_Request_free", request);
        }
        pair.meet();
        if (!pair.sends && CHECK_MPI(t, MPI_Recv(message.data(), count, MPI_INT, pair.peer, 0,
                                                 pair.comm, MPI_STATUS_IGNORE)))
          message.expect(t, "a send whose request was freed", 1);
        pair.meet();
      }
    }
  });
}

// Each start has another length and tag on the sender's side, which the status must follow.
void restarted_receive(Context& t) {
  in_pairs(t, [&](const Pair& pair) {
    Ints message(kRendezvous);
    MPI_Request request = MPI_REQUEST_NULL;
    if (!pair.sends)
      SETUP_MPI(t, MPI_Recv_init(message.data(), kRendezvous, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG,
                                 pair.comm, &request));
    int start = 0;
    for (const int count : {5, kRendezvous, 0, 2000, 1}) {
      const auto scope = t.scope(fmt::format("start {}", ++start));
      if (pair.sends) {
        CHECK_MPI(t,
                  MPI_Send(Ints(count, start).data(), count, MPI_INT, pair.peer, start, pair.comm));
        continue;
      }
      MPI_Status status = spoilt_status();
      std::fill_n(message.data(), kRendezvous, Ints::kBlank);
      CHECK_MPI(t, MPI_Start(&request));
      CHECK_SYNC_MPI(t, MPI_Wait(&request, &status));
      message.expect(t, "MPI_Recv_init", start, count);
      expect_status(t, "MPI_Recv_init", status, pair.peer, start, count);
    }
    if (pair.sends) return;
    CHECK_MPI(t, MPI_Request_free(&request));
    expect_null(t, "MPI_Request_free", request);
  });
}

void started_together(Context& t) {
  constexpr int kEach = 4;
  in_pairs(t, [&](const Pair& pair) {
    std::vector<Ints> messages;
    std::array<MPI_Request, 2 * kEach> requests{};
    for (int i = 0; i < 2 * kEach; ++i) messages.emplace_back(i / 2 == 1 ? kRendezvous : i / 2 + 1);
    for (int i = 0; i < 2 * kEach; ++i) {
      Ints& one = messages[i];
      if (i % 2 == 0)
        SETUP_MPI(t, MPI_Send_init(one.data(), one.count(), MPI_INT, pair.peer, i / 2, pair.comm,
                                   &requests[i]));
      if (i % 2 == 1)
        SETUP_MPI(t, MPI_Recv_init(one.data(), one.count(), MPI_INT, pair.peer, i / 2, pair.comm,
                                   &requests[i]));
    }
    CHECK_MPI(t, MPI_Startall(0, requests.data()));
    for (const int start : {10, 20, 30}) {
      for (int i = 0; i < kEach; ++i) messages[2 * i].fill(start + i);
      CHECK_MPI(t, MPI_Startall(2 * kEach, requests.data()));
      CHECK_SYNC_MPI(t, MPI_Waitall(2 * kEach, requests.data(), MPI_STATUSES_IGNORE));
      for (int i = 0; i < kEach; ++i) messages[2 * i + 1].expect(t, "MPI_Startall", start + i);
    }
    for (MPI_Request& request : requests) CHECK_MPI(t, MPI_Request_free(&request));
  });
}

}  // namespace

harness::Cases request_cases() {
  return {
      {.id = "p2p.cancel.unmatched",
       .claim = "A receive without a message can be cancelled, and the next one gets the message.",
       .source = "Cancel",
       .needs = {.ranks = 2},
       .run = cancel_unmatched},
      {.id = "p2p.cancel.matched",
       .claim = "A receive that has its message is not cancelled.",
       .source = "Cancel",
       .needs = {.ranks = 2},
       .run = cancel_matched},
      {.id = "p2p.cancel.persistent",
       .claim = "A persistent receive that was cancelled can be started again.",
       .source = "Cancel",
       .needs = {.ranks = 2},
       .run = cancel_persistent},
      {.id = "p2p.request.freed",
       .claim = "A send arrives although its request was freed.",
       .source = "Persistent Communication Requests",
       .needs = {.ranks = 2},
       .run = freed_send_arrives},
      {.id = "p2p.request.restarted",
       .claim = "Each start of a persistent receive has its own message and status.",
       .source = "Persistent Communication Requests",
       .needs = {.ranks = 2},
       .run = restarted_receive},
      {.id = "p2p.request.startall",
       .claim = "MPI_Startall starts sends and receives together, with the data of that moment.",
       .source = "Persistent Communication Requests",
       .needs = {.ranks = 2},
       .run = started_together},
  };
}

}  // namespace commtest::suites::p2p
