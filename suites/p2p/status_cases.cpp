// The status of messages that never were, or did not fit.

#include <algorithm>
#include <array>

#include "suites/p2p/pair.hpp"
#include "suites/p2p/topics.hpp"

namespace commtest::suites::p2p {
namespace {

void expect_from_nobody(Context& t, const char* call, MPI_Status& status, const Ints& buffer) {
  expect_status(t, call, status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
  buffer.expect_blank(t, call);
  status = spoilt_status();
}

void receives_from_nobody(Context& t) {
  const MPI_Comm comm = MPI_COMM_WORLD;
  Ints buffer(kEager);
  int* const data = buffer.data();
  MPI_Status status = spoilt_status();
  MPI_Request request = MPI_REQUEST_NULL;
  const auto wait = [&] { return CHECK_SYNC_MPI(t, MPI_Wait(&request, &status)); };
  if (CHECK_MPI(t, MPI_Recv(data, kEager, MPI_INT, MPI_PROC_NULL, 7, comm, &status)))
    expect_from_nobody(t, "MPI_Recv", status, buffer);
  if (CHECK_MPI(t, MPI_Irecv(data, kEager, MPI_INT, MPI_PROC_NULL, 7, comm, &request)) && wait())
    expect_from_nobody(t, "MPI_Irecv", status, buffer);
  if (CHECK_MPI(t, MPI_Recv_init(data, kEager, MPI_INT, MPI_PROC_NULL, 7, comm, &request))) {
    for (int start = 0; start < 2; ++start) {
      if (CHECK_SYNC_MPI(t, MPI_Start(&request)) && wait())
        expect_from_nobody(t, "MPI_Recv_init", status, buffer);
    }
    CHECK_MPI(t, MPI_Request_free(&request));
  }
}

void probes_of_nobody(Context& t) {
  const MPI_Comm comm = MPI_COMM_WORLD;
  Ints buffer(kEager);
  MPI_Status status = spoilt_status();
  int flag = 0;
  if (CHECK_MPI(t, MPI_Probe(MPI_PROC_NULL, 7, comm, &status)))
    expect_from_nobody(t, "MPI_Probe", status, buffer);
  if (CHECK_MPI(t, MPI_Iprobe(MPI_PROC_NULL, 7, comm, &flag, &status)) &&
      t.equal("the flag of MPI_Iprobe", flag != 0, true))
    expect_from_nobody(t, "MPI_Iprobe", status, buffer);
  for (const bool blocks : {true, false}) {
    const char* const probe = blocks ? "MPI_Mprobe" : "MPI_Improbe";
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Request request = MPI_REQUEST_NULL;
    flag = blocks ? CHECK_MPI(t, MPI_Mprobe(MPI_PROC_NULL, 7, comm, &message, &status)) : 0;
    if (!blocks) CHECK_MPI(t, MPI_Improbe(MPI_PROC_NULL, 7, comm, &flag, &message, &status));
    if (!t.check(flag != 0 && message == MPI_MESSAGE_NO_PROC, probe,
                 {ProblemKind::wrong_handle, "does not give MPI_MESSAGE_NO_PROC"}))
      continue;
    expect_from_nobody(t, probe, status, buffer);
    const char* const receive = blocks ? "MPI_Mrecv" : "MPI_Imrecv";
    if (blocks) CHECK_MPI(t, MPI_Mrecv(buffer.data(), kEager, MPI_INT, &message, &status));
    if (!blocks && CHECK_MPI(t, MPI_Imrecv(buffer.data(), kEager, MPI_INT, &message, &request)))
      CHECK_SYNC_MPI(t, MPI_Wait(&request, &status));
    expect_from_nobody(t, receive, status, buffer);
    t.check(message == MPI_MESSAGE_NULL, receive,
            {ProblemKind::wrong_handle, "does not set the message to MPI_MESSAGE_NULL"});
  }
}

void sends_to_nobody(Context& t) {
  const MPI_Comm comm = MPI_COMM_WORLD;
  Ints message(kRendezvous, 1);
  int* const data = message.data();
  CHECK_MPI(t, MPI_Send(data, kRendezvous, MPI_INT, MPI_PROC_NULL, 0, comm));
  CHECK_MPI(t, MPI_Ssend(data, kRendezvous, MPI_INT, MPI_PROC_NULL, 0, comm));
  CHECK_MPI(t, MPI_Rsend(data, kRendezvous, MPI_INT, MPI_PROC_NULL, 0, comm));
  std::array requests = {MPI_Request{MPI_REQUEST_NULL}, MPI_Request{MPI_REQUEST_NULL},
                         MPI_Request{MPI_REQUEST_NULL}};
  CHECK_MPI(t, MPI_Isend(data, kRendezvous, MPI_INT, MPI_PROC_NULL, 0, comm, &requests[0]));
  CHECK_MPI(t, MPI_Issend(data, kRendezvous, MPI_INT, MPI_PROC_NULL, 0, comm, &requests[1]));
  if (!CHECK_MPI(t,
                 MPI_Send_init(data, kRendezvous, MPI_INT, MPI_PROC_NULL, 0, comm, &requests[2])))
    return;
  for (int start = 0; start < 2; ++start) {
    CHECK_MPI(t, MPI_Start(&requests[2]));
    CHECK_MPI(t, MPI_Waitall(3, requests.data(), MPI_STATUSES_IGNORE));
    for (const int i : {0, 1, 2}) expect_null(t, "MPI_Waitall", requests[i], i < 2);
  }
  CHECK_MPI(t, MPI_Request_free(&requests[2]));
}

// A shift along a line, whose two ends have no neighbour.
void shift_with_open_ends(Context& t) {
  const int left = t.rank() > 0 ? t.rank() - 1 : MPI_PROC_NULL;
  const int right = t.rank() + 1 < t.size() ? t.rank() + 1 : MPI_PROC_NULL;
  const bool is_first = t.rank() == 0;
  for (const int count : {kEager, kRendezvous}) {
    const auto scope = t.with("count", count);
    Ints out(count, t.rank() % 1000);
    Ints in(count);
    const int serial = (is_first ? 0 : left) % 1000;
    MPI_Status status = spoilt_status();
    CHECK_MPI(t, MPI_Sendrecv(out.data(), count, MPI_INT, right, 3, in.data(), count, MPI_INT, left,
                              3, MPI_COMM_WORLD, &status));
    in.expect(t, "MPI_Sendrecv", serial, is_first ? 0 : count);
    expect_status(t, "MPI_Sendrecv", status, left, is_first ? MPI_ANY_TAG : 3,
                  is_first ? 0 : count);
    status = spoilt_status();
    CHECK_MPI(t, MPI_Sendrecv_replace(out.data(), count, MPI_INT, right, 3, left, 3, MPI_COMM_WORLD,
                                      &status));
    out.expect(t, "MPI_Sendrecv_replace", serial);
    expect_status(t, "MPI_Sendrecv_replace", status, left, is_first ? MPI_ANY_TAG : 3,
                  is_first ? 0 : count);
  }
}

// The two directions have their own tags and lengths.
void unequal_exchange(Context& t) {
  in_pairs(t, [&](const Pair& pair) {
    for (const int longer : {kEager + 2, kRendezvous}) {
      const int mine = pair.sends ? longer : kEager;
      const int theirs = pair.sends ? kEager : longer;
      const int sendtag = pair.sends ? 1 : 2;
      const int recvtag = 3 - sendtag;
      Ints out(mine, sendtag);
      Ints in(longer);
      MPI_Status status = spoilt_status();
      CHECK_MPI(t, MPI_Sendrecv(out.data(), mine, MPI_INT, pair.peer, sendtag, in.data(), longer,
                                MPI_INT, pair.peer, recvtag, pair.comm, &status));
      in.expect(t, "MPI_Sendrecv", recvtag, theirs);
      expect_status(t, "MPI_Sendrecv", status, pair.peer, recvtag, theirs);
      if (!pair.sends) {
        CHECK_MPI(t, MPI_Sendrecv(out.data(), mine, MPI_INT, pair.peer, sendtag, in.data(), longer,
                                  MPI_INT, pair.peer, recvtag, pair.comm, &status));
        continue;
      }
      CHECK_MPI(t, MPI_Sendrecv_replace(out.data(), mine, MPI_INT, pair.peer, sendtag, pair.peer,
                                        recvtag, pair.comm, &status));
      expect_status(t, "MPI_Sendrecv_replace", status, pair.peer, recvtag, theirs);
      Ints head(theirs, sendtag);
      std::swap_ranges(out.data(), out.data() + theirs, head.data());
      head.expect(t, "MPI_Sendrecv_replace", recvtag);
      out.expect(t, "MPI_Sendrecv_replace, beyond a shorter message", sendtag);
    }
  });
}

void error_field_is_kept(Context& t) {
  const int spoilt = spoilt_status().MPI_ERROR;
  int value = 0;
  std::array<MPI_Request, 2> requests{};
  std::array statuses = {spoilt_status(), spoilt_status(), spoilt_status()};
  const auto expect_kept = [&](const char* call, const MPI_Status& status) {
    t.check(status.MPI_ERROR == spoilt, call,
            {ProblemKind::stray_write, "changes MPI_ERROR, though it returns its own error code"});
  };
  for (const int i : {0, 1})
    SETUP_MPI(t, MPI_Isend(&spoilt, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[i]));
  CHECK_MPI(t, MPI_Probe(0, 0, MPI_COMM_SELF, &statuses[0]));
  expect_kept("MPI_Probe", statuses[0]);
  CHECK_MPI(t, MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &statuses[1]));
  expect_kept("MPI_Recv", statuses[1]);
  MPI_Request request = MPI_REQUEST_NULL;
  SETUP_MPI(t, MPI_Irecv(&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request));
  CHECK_MPI(t, MPI_Wait(&request, &statuses[2]));
  expect_kept("MPI_Wait", statuses[2]);
  CHECK_MPI(t, MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE));
}

void status_can_be_set(Context& t) {
  MPI_Status status{};
  for (const int count : {0, 1, 12345, 1 << 28}) {
    for (const int cancelled : {1, 0}) {
      int counted = -1;
      int flag = -1;
      CHECK_MPI(t, MPI_Status_set_elements(&status, MPI_INT, count));
      CHECK_MPI(t, MPI_Status_set_cancelled(&status, cancelled));
      CHECK_MPI(t, MPI_Get_count(&status, MPI_INT, &counted));
      t.equal("MPI_Get_count after MPI_Status_set_elements", counted, count);
      CHECK_MPI(t, MPI_Test_cancelled(&status, &flag));
      t.equal("MPI_Test_cancelled after MPI_Status_set_cancelled", flag != 0, cancelled != 0);
    }
  }
}

enum class Overflow { recv, wait, waitany, mrecv, waitall, waitall_persistent };

void receive_too_much(Context& t, const Pair& pair, Overflow how, int room) {
  Ints message(room);
  int* const data = message.data();
  std::array statuses = {spoilt_status(), spoilt_status()};
  std::array<MPI_Request, 2> requests{};
  MPI_Message matched = MPI_MESSAGE_NULL;
  Ints next(1);
  const int peer = pair.peer;
  if (how == Overflow::wait || how == Overflow::waitany || how == Overflow::waitall)
    SETUP_MPI(t, MPI_Irecv(data, room, MPI_INT, peer, 1, pair.comm, &requests[0]));
  if (how == Overflow::waitall_persistent) {
    SETUP_MPI(t, MPI_Recv_init(data, room, MPI_INT, peer, 1, pair.comm, &requests[0]));
    SETUP_MPI(t, MPI_Start(&requests[0]));
  }
  SETUP_MPI(t, MPI_Irecv(next.data(), 1, MPI_INT, peer, 2, pair.comm, &requests[1]));
  pair.signal();
  if (how == Overflow::recv)
    CHECK_MPI_CLASS(t, MPI_Recv(data, room, MPI_INT, peer, 1, pair.comm, &statuses[0]),
                    MPI_ERR_TRUNCATE);
  if (how == Overflow::wait)
    CHECK_MPI_CLASS(t, MPI_Wait(&requests[0], &statuses[0]), MPI_ERR_TRUNCATE);
  if (int index = 0; how == Overflow::waitany)
    CHECK_MPI_CLASS(t, MPI_Waitany(1, requests.data(), &index, &statuses[0]), MPI_ERR_TRUNCATE);
  if (how == Overflow::mrecv) {
    SETUP_MPI(t, MPI_Mprobe(peer, 1, pair.comm, &matched, MPI_STATUS_IGNORE));
    CHECK_MPI_CLASS(t, MPI_Mrecv(data, room, MPI_INT, &matched, &statuses[0]), MPI_ERR_TRUNCATE);
  }
  if (how >= Overflow::waitall) {
    const auto scope =
        t.scope(how == Overflow::waitall ? "of MPI_Irecv" : "of MPI_Recv_init",
                {{"request", how == Overflow::waitall ? "MPI_Irecv" : "MPI_Recv_init"}});
    if (CHECK_MPI_CLASS(t, MPI_Waitall(2, requests.data(), statuses.data()), MPI_ERR_IN_STATUS)) {
      t.equal("MPI_ERROR of the truncated receive",
              mpi::class_name(mpi::error_class(statuses[0].MPI_ERROR)), "MPI_ERR_TRUNCATE");
      t.check(statuses[1].MPI_ERROR == MPI_SUCCESS ||
                  mpi::error_class(statuses[1].MPI_ERROR) == MPI_ERR_PENDING,
              "MPI_ERROR of the receive beside it",
              {ProblemKind::wrong_error, "is neither MPI_SUCCESS nor MPI_ERR_PENDING"});
    }
  }
  message.expect_guards(t, "a truncated receive");
  CHECK_MPI(t, MPI_Wait(&requests[1], MPI_STATUS_IGNORE));
  next.expect(t, "the receive after a truncated one", 2);
  if (how == Overflow::waitall_persistent && requests[0] != MPI_REQUEST_NULL)
    PMPI_Request_free(&requests[0]);
}

// The standard only advises the error, and that memory past the buffer stays untouched.
void truncation(Context& t) {
  using enum Overflow;
  t.only_warn();
  in_pairs(t, [&](const Pair& pair) {
    for (const auto& [count, room] : {std::pair(kEager, kEager - 1),
                                      {1, 0},
                                      {kRendezvous, kRendezvous - 1},
                                      {kRendezvous, kEager}}) {
      const auto scope = t.scope(fmt::format("{} ints into room for {}", count, room),
                                 {{"count", std::to_string(room)}});
      for (const Overflow how : {recv, wait, waitany, mrecv, waitall, waitall_persistent}) {
        if (!pair.sends) {
          receive_too_much(t, pair, how, room);
          continue;
        }
        pair.await();
        TRY_MPI(t, MPI_Send(Ints(count, 1).data(), count, MPI_INT, pair.peer, 1, pair.comm));
        CHECK_MPI(t, MPI_Send(Ints(1, 2).data(), 1, MPI_INT, pair.peer, 2, pair.comm));
      }
    }
  });
}

}  // namespace

harness::Cases status_cases() {
  return {
      {.id = "p2p.proc_null.send",
       .claim = "Sends to MPI_PROC_NULL succeed at once.",
       .source = "Null Processes",
       .run = sends_to_nobody},
      {.id = "p2p.proc_null.receive",
       .claim = "A receive from MPI_PROC_NULL writes nothing, and its status says MPI_PROC_NULL, "
                "MPI_ANY_TAG and 0.",
       .source = "Null Processes",
       .run = receives_from_nobody},
      {.id = "p2p.proc_null.probe",
       .claim = "Probes of MPI_PROC_NULL give that status, and matched ones MPI_MESSAGE_NO_PROC.",
       .source = "Null Processes",
       .run = probes_of_nobody},
      {.id = "p2p.proc_null.shift",
       .claim = "The send-receive calls shift data along a line with open ends.",
       .source = "Null Processes",
       .run = shift_with_open_ends},
      {.id = "p2p.status.exchange",
       .claim = "The status of a send-receive is that of its receive, which may be shorter.",
       .source = "Return Status",
       .needs = {.ranks = 2},
       .run = unequal_exchange},
      {.id = "p2p.status.error_field",
       .claim = "A call that returns one status leaves its MPI_ERROR alone.",
       .source = "Return Status",
       .run = error_field_is_kept},
      {.id = "p2p.status.set",
       .claim = "A count and a cancellation that are set in a status read back.",
       .source = "Return Status",
       .run = status_can_be_set},
      {.id = "p2p.status.truncation",
       .claim = "It is a warning if a message that does not fit gives no MPI_ERR_TRUNCATE, or is "
                "written past the buffer.",
       .source = "Return Status",
       .needs = {.ranks = 2},
       .effect = harness::Effect::erroneous,
       .run = truncation},
  };
}

}  // namespace commtest::suites::p2p
