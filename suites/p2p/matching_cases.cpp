// Which receive or probe gets which message.

#include <array>
#include <deque>

#include "core/mpi/comms.hpp"
#include "suites/p2p/pair.hpp"
#include "suites/p2p/topics.hpp"

namespace commtest::suites::p2p {
namespace {

struct Envelope {
  int tag;
  int count = kEager;
};
using Envelopes = std::vector<Envelope>;

// Sends that are under way. Their data has their place in the list as its serial.
class Outbox {
 public:
  Outbox(Context& t, MPI_Comm comm, int peer, const Envelopes& envelopes) : t_(t) {
    for (const auto [tag, count] : envelopes) {
      const auto serial = static_cast<int>(messages_.size());
      int* const data = messages_.emplace_back(count, serial).data();
      MPI_Request* const request = &requests_.emplace_back(MPI_REQUEST_NULL);
      if (serial % 3 == 1) SETUP_MPI(t, MPI_Issend(data, count, MPI_INT, peer, tag, comm, request));
      if (serial % 3 != 1) SETUP_MPI(t, MPI_Isend(data, count, MPI_INT, peer, tag, comm, request));
    }
  }

  void wait() {
    CHECK_MPI(t_, MPI_Waitall(std::ssize(requests_), requests_.data(), MPI_STATUSES_IGNORE));
  }

 private:
  Context& t_;
  std::deque<Ints> messages_;
  std::vector<MPI_Request> requests_;
};

// The receiver's part runs when all the envelopes have arrived.
void with_waiting(Context& t, const Envelopes& envelopes,
                  const std::function<void(const Pair&)>& receive) {
  constexpr int kLastTag = 999;
  in_pairs(t, [&](const Pair& pair) {
    if (pair.sends) {
      Outbox outbox(t, pair.comm, pair.peer, envelopes);
      PMPI_Send(nullptr, 0, MPI_INT, pair.peer, kLastTag, pair.comm);
      return outbox.wait();
    }
    PMPI_Recv(nullptr, 0, MPI_INT, pair.peer, kLastTag, pair.comm, MPI_STATUS_IGNORE);
    receive(pair);
  });
}

// The call is spelled out twice, so that a hang names the wildcard.
bool receive(Context& t, Ints& message, int source, int tag, MPI_Comm comm, MPI_Status& status) {
  int* const data = message.data();
  const int count = message.count();
  return source == MPI_ANY_SOURCE
             ? CHECK_MPI(t, MPI_Recv(data, count, MPI_INT, MPI_ANY_SOURCE, tag, comm, &status))
             : CHECK_MPI(t, MPI_Recv(data, count, MPI_INT, source, tag, comm, &status));
}

void expect_next(Context& t, const Pair& pair, int source, int tag, const Envelopes& envelopes,
                 int serial) {
  const auto scope = t.scope(fmt::format("message {} of {}", serial, envelopes.size()));
  Ints message(std::ranges::max(envelopes, {}, &Envelope::count).count);
  MPI_Status status = spoilt_status();
  if (!receive(t, message, source, tag, pair.comm, status)) return;
  message.expect(t, "MPI_Recv", serial, envelopes[serial].count);
  expect_status(t, "MPI_Recv", status, pair.peer, envelopes[serial].tag, envelopes[serial].count);
}

void waiting_messages_keep_order(Context& t) {
  const Envelopes same = {{5, kRendezvous}, {5, 1}, {5, 0}, {5, kRendezvous}, {5, 2000}, {5, 2}};
  const Envelopes mixed = {{9, kRendezvous}, {3, 1}, {7}, {0, kRendezvous}, {3, 2}, {1}};
  for (const bool any_source : {false, true}) {
    for (const Envelopes* envelopes : {&same, &mixed}) {
      with_waiting(t, *envelopes, [&](const Pair& pair) {
        for (int i = 0; i < std::ssize(*envelopes); ++i)
          expect_next(t, pair, any_source ? MPI_ANY_SOURCE : pair.peer,
                      envelopes == &same ? 5 : MPI_ANY_TAG, *envelopes, i);
      });
    }
  }
}

void tags_select(Context& t) {
  const int highest = largest_tag(t);
  const Envelopes envelopes = {
      {0},           {256, kRendezvous},    {highest}, {highest & 0xfffe}, {0},
      {highest / 2}, {highest, kRendezvous}};
  with_waiting(t, envelopes, [&](const Pair& pair) {
    for (const int i : {5, 3, 2, 6, 1, 0, 4})
      expect_next(t, pair, i % 2 == 0 ? pair.peer : MPI_ANY_SOURCE, envelopes[i].tag, envelopes, i);
  });
}

void posted_receives_keep_order(Context& t) {
  constexpr int kPosted = 9;
  for (const int count : {kEager, kRendezvous}) {
    in_pairs(t, [&](const Pair& pair) {
      if (pair.sends) {
        pair.await();
        return Outbox(t, pair.comm, pair.peer, Envelopes(kPosted, {4, count})).wait();
      }
      std::vector<Ints> messages(kPosted, Ints(count));
      std::array<MPI_Request, kPosted> requests{};
      for (int i = 0; i < kPosted; ++i) {
        const int source = i % 2 == 0 ? MPI_ANY_SOURCE : pair.peer;
        const int tag = i % 3 == 2 || i == 0 ? MPI_ANY_TAG : 4;
        SETUP_MPI(
            t, MPI_Irecv(messages[i].data(), count, MPI_INT, source, tag, pair.comm, &requests[i]));
      }
      pair.signal();
      for (int i = kPosted - 1; i >= 0; --i) {
        CHECK_SYNC_MPI(t, MPI_Wait(&requests[i], MPI_STATUS_IGNORE));
        messages[i].expect(t, "MPI_Irecv", i);
      }
    });
  }
}

void many_messages(Context& t) {
  const int total =
      t.settings().thorough ? 70000 : 1100;  // the former outruns 16-bit sequence numbers
  Envelopes envelopes;
  for (int i = 0; i < total; ++i) envelopes.push_back({i % 7, 1});
  in_pairs(t, [&](const Pair& pair) {
    if (pair.sends) {
      Outbox outbox(t, pair.comm, pair.peer, envelopes);
      pair.signal();
      return outbox.wait();
    }
    // A library may run out of room for so many, and then holds the signal back too.
    constexpr double kSecondsToArrive = 1;
    pair.is_signalled_within(kSecondsToArrive);
    for (int i = 0; i < total; ++i) {
      int first = -1;
      MPI_Status status;
      CHECK_MPI(t, MPI_Recv(&first, 1, MPI_INT, pair.peer, MPI_ANY_TAG, pair.comm, &status));
      t.check(first == *Ints(1, i).data() && status.MPI_TAG == envelopes[i].tag, "MPI_Recv",
              {ProblemKind::wrong_order, "takes many waiting messages out of order"});
    }
    pair.await();
  });
}

void from_every_source(Context& t) {
  const mpi::Comm comm = mpi::split(t, MPI_COMM_WORLD, t.rank() / 16, -t.rank());
  const int rank = mpi::rank_in(comm);
  const int size = mpi::size_of(comm);
  const Envelopes envelopes = {{rank + 1, kEager + rank}, {rank, 2000 + rank}, {100, rank}};
  Outbox outbox(t, comm, size - 1, envelopes);
  std::vector<int> heard(size);
  for (int i = 0; rank == size - 1 && i < size * std::ssize(envelopes); ++i) {
    Ints message(2000 + size);
    MPI_Status status = spoilt_status();
    // The first envelopes are picked by their source, from the last rank down.
    const int wanted = i < size ? size - 1 - i : MPI_ANY_SOURCE;
    receive(t, message, wanted, MPI_ANY_TAG, comm, status);
    const int source = i < size ? wanted : status.MPI_SOURCE;
    if (!t.check(source >= 0 && source < size && heard[source] < std::ssize(envelopes), "MPI_Recv",
                 {ProblemKind::wrong_value, "names a source that has no message left"})) {
      continue;
    }
    const int serial = heard[source]++;
    const int count = envelopes[serial].count - rank + source;
    message.expect(t, "MPI_Recv", serial, count);
    expect_status(t, "MPI_Recv", status, source, serial == 2 ? 100 : source + 1 - serial, count);
  }
  outbox.wait();
}

void expect_no_message(Context& t, MPI_Comm comm, int source, int tag, const char* which) {
  int is_there = 1;
  CHECK_MPI(t, MPI_Iprobe(source, tag, comm, &is_there, MPI_STATUS_IGNORE));
  t.check(is_there == 0, "MPI_Iprobe",
          {ProblemKind::unexpected, fmt::format("finds a message {}", which)});
  MPI_Message message = MPI_MESSAGE_NULL;
  is_there = 1;
  CHECK_MPI(t, MPI_Improbe(source, tag, comm, &is_there, &message, MPI_STATUS_IGNORE));
  t.check(is_there == 0, "MPI_Improbe",
          {ProblemKind::unexpected, fmt::format("finds a message {}", which)});
}

void probes_only_look(Context& t) {
  const Envelopes envelopes = {{8, 5}, {2, kRendezvous}, {8, 0}, {2, 7}};
  const mpi::Comm other = mpi::duplicate(t, MPI_COMM_WORLD);
  with_waiting(t, envelopes, [&](const Pair& pair) {
    expect_no_message(t, pair.comm, pair.peer, 3, "with another tag");
    expect_no_message(t, pair.comm, t.rank(), MPI_ANY_TAG, "from another source");
    expect_no_message(t, other, MPI_ANY_SOURCE, MPI_ANY_TAG, "on another communicator");
    for (const auto& [tag, serial] :
         {std::pair(2, 1), {MPI_ANY_TAG, 0}, {MPI_ANY_TAG, 2}, {2, 3}}) {
      for (const int source : {pair.peer, +MPI_ANY_SOURCE}) {
        MPI_Status status = spoilt_status();
        CHECK_MPI(t, MPI_Probe(source, tag, pair.comm, &status));
        expect_status(t, "MPI_Probe", status, pair.peer, envelopes[serial].tag,
                      envelopes[serial].count);
        status = spoilt_status();
        for (int is_there = 0;
             is_there == 0 && CHECK_MPI(t, MPI_Iprobe(source, tag, pair.comm, &is_there, &status));)
          continue;
        expect_status(t, "MPI_Iprobe", status, pair.peer, envelopes[serial].tag,
                      envelopes[serial].count);
      }
      expect_next(t, pair, pair.peer, envelopes[serial].tag, envelopes, serial);
    }
    expect_no_message(t, pair.comm, MPI_ANY_SOURCE, MPI_ANY_TAG, "that was received");
  });
}

void matched_probes_take(Context& t) {
  const Envelopes envelopes = {{1, 5}, {1, kRendezvous}, {1, 0}, {1, 7}, {1, 9}};
  with_waiting(t, envelopes, [&](const Pair& pair) {
    std::array<MPI_Message, 4> messages{};
    for (int i = 0; i < std::ssize(messages); ++i) {
      MPI_Status status = spoilt_status();
      int is_there = i % 2;
      if (is_there != 0)
        CHECK_MPI(t, MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, pair.comm, &messages[i], &status));
      while (is_there == 0 &&
             CHECK_MPI(t, MPI_Improbe(pair.peer, 1, pair.comm, &is_there, &messages[i], &status)))
        continue;
      expect_status(t, i % 2 != 0 ? "MPI_Mprobe" : "MPI_Improbe", status, pair.peer, 1,
                    envelopes[i].count);
    }
    expect_next(t, pair, pair.peer, 1, envelopes, 4);
    expect_no_message(t, pair.comm, pair.peer, 1, "that a matched probe has taken");
    for (const int i : {3, 1, 0, 2}) {
      const char* const call = i < 2 ? "MPI_Imrecv" : "MPI_Mrecv";
      Ints data(kRendezvous);
      MPI_Status status = spoilt_status();
      MPI_Request request = MPI_REQUEST_NULL;
      if (i < 2)
        CHECK_MPI(t, MPI_Imrecv(data.data(), kRendezvous, MPI_INT, &messages[i], &request));
      if (i >= 2) CHECK_MPI(t, MPI_Mrecv(data.data(), kRendezvous, MPI_INT, &messages[i], &status));
      t.check(messages[i] == MPI_MESSAGE_NULL, call,
              {ProblemKind::wrong_handle, "does not set the message to MPI_MESSAGE_NULL"});
      if (i < 2) CHECK_SYNC_MPI(t, MPI_Wait(&request, &status));
      data.expect(t, call, i, envelopes[i].count);
      expect_status(t, call, status, pair.peer, 1, envelopes[i].count);
    }
  });
}

}  // namespace

harness::Cases matching_cases() {
  return {
      {.id = "p2p.order.waiting",
       .claim =
           "Messages of one sender do not overtake each other, whatever their sizes, modes and "
           "tags.",
       .source = "Semantics of Point-to-Point Communication",
       .needs = {.ranks = 2},
       .run = waiting_messages_keep_order},
      {.id = "p2p.order.posted",
       .claim =
           "The receive that was posted first gets the first message, with wildcards or without.",
       .source = "Semantics of Point-to-Point Communication",
       .needs = {.ranks = 2},
       .run = posted_receives_keep_order},
      {.id = "p2p.order.tags",
       .claim = "A tag selects its message among others, for all tags up to MPI_TAG_UB.",
       .source = "Semantics of Point-to-Point Communication",
       .needs = {.ranks = 2},
       .run = tags_select},
      {.id = "p2p.order.many",
       .claim = "A thousand waiting messages keep their order.",
       .source = "Semantics of Point-to-Point Communication",
       .needs = {.ranks = 2},
       .run = many_messages},
      {.id = "p2p.order.sources",
       .claim = "A source selects its message, and MPI_ANY_SOURCE keeps the order of each sender.",
       .source = "Semantics of Point-to-Point Communication",
       .run = from_every_source},
      {.id = "p2p.probe.looks",
       .claim = "A probe describes the message that a receive would get, and leaves it there.",
       .source = "Probe and Cancel",
       .needs = {.ranks = 2},
       .run = probes_only_look},
      {.id = "p2p.probe.matched",
       .claim = "A matched probe takes its message out of matching, for a receive in any order.",
       .source = "Probe and Cancel",
       .needs = {.ranks = 2},
       .run = matched_probes_take},
  };
}

}  // namespace commtest::suites::p2p
