// Threads that send and receive at once.

#include <sched.h>

#include <algorithm>
#include <array>

#include "suites/threads/team.hpp"
#include "suites/threads/topics.hpp"

namespace commtest::suites::threads {
namespace {

// What keeps one thread's messages from another's.
struct Lane {
  MPI_Comm comm;
  int tag;
};

void check_envelope(Context& t, const MPI_Status& status, int source, int tag, int count) {
  int received = -1;
  SETUP_MPI(t, MPI_Get_count(&status, MPI_INT, &received));
  t.equal("the source in the status", status.MPI_SOURCE, source, "source");
  t.equal("the tag in the status", status.MPI_TAG, tag, "tag");
  t.equal("the count in the status", received, count, "count");
}

// Sends to the next rank, whose receive may not be posted yet.
using Send = void (*)(Context&, const std::vector<int>&, Lane, MPI_Request*);

constexpr std::pair<const char*, Send> kSends[] = {
    {"MPI_Send",
     [](Context& t, const std::vector<int>& data, Lane lane, MPI_Request* /*request*/) {
       CHECK_MPI(t, MPI_Send(data.data(), data.size(), MPI_INT, next_rank(t), lane.tag, lane.comm));
     }},
    {"MPI_Ssend",
     [](Context& t, const std::vector<int>& data, Lane lane, MPI_Request* /*request*/) {
       CHECK_MPI(t,
                 MPI_Ssend(data.data(), data.size(), MPI_INT, next_rank(t), lane.tag, lane.comm));
     }},
    {"MPI_Bsend",
     [](Context& t, const std::vector<int>& data, Lane lane, MPI_Request* /*request*/) {
       CHECK_MPI(t,
                 MPI_Bsend(data.data(), data.size(), MPI_INT, next_rank(t), lane.tag, lane.comm));
     }},
    {"MPI_Isend",
     [](Context& t, const std::vector<int>& data, Lane lane, MPI_Request* request) {
       CHECK_MPI(t, MPI_Isend(data.data(), data.size(), MPI_INT, next_rank(t), lane.tag, lane.comm,
                              request));
     }},
    {"MPI_Send_init",
     [](Context& t, const std::vector<int>& data, Lane lane, MPI_Request* request) {
       CHECK_MPI(t, MPI_Send_init(data.data(), data.size(), MPI_INT, next_rank(t), lane.tag,
                                  lane.comm, request));
       CHECK_MPI(t, MPI_Start(request));
     }}};

constexpr int kStreamRounds = 6;

int count_in_round(int round, int thread) {
  return ((round + thread) % 3 == 0 ? kRendezvous : kEager) + thread;
}

void stream(Context& t, int thread, Lane lane, Send send) {
  for (int round = 0; round < rounds(t, kStreamRounds); ++round) {
    const int count = count_in_round(round, thread);
    const std::vector<int> out = kit::numbered(count, serial_of(t.rank(), thread, round));
    std::vector<int> in = kit::unwritten(count);
    MPI_Request receiving = MPI_REQUEST_NULL;
    MPI_Request sending = MPI_REQUEST_NULL;
    MPI_Status status{};
    CHECK_MPI(
        t, MPI_Irecv(in.data(), count, MPI_INT, previous_rank(t), lane.tag, lane.comm, &receiving));
    send(t, out, lane, &sending);
    CHECK_SYNC_MPI(t, MPI_Wait(&receiving, &status));
    CHECK_SYNC_MPI(t, MPI_Wait(&sending, MPI_STATUS_IGNORE));
    if (sending != MPI_REQUEST_NULL) CHECK_MPI(t, MPI_Request_free(&sending));
    kit::check_numbered(t, "the message", in, serial_of(previous_rank(t), thread, round));
    check_envelope(t, status, previous_rank(t), lane.tag, count);
  }
}

void streams(Context& t, bool share_communicator) {
  const std::vector<mpi::Comm> comms = comm_for_each_thread(t);
  // For every message, since nothing says when the room of one is free again.
  std::vector<char> room(kThreads * rounds(t, kStreamRounds) *
                         ((kRendezvous + kThreads) * sizeof(int) + MPI_BSEND_OVERHEAD));
  SETUP_MPI(t, MPI_Buffer_attach(room.data(), room.size()));
  for (const auto& row : kSends) {
    t.trial({row.first}, [&] {
      run_threads(t, row.first, [&](Context& t, Thread& thread) {
        const int index = thread.index();
        stream(t, index, share_communicator ? Lane{comms[0], index} : Lane{comms[index], 0},
               row.second);
      });
    });
  }
  void* address = nullptr;
  int bytes = 0;
  CHECK_MPI(t, MPI_Buffer_detach(&address, &bytes));
}

// Takes whatever message comes next. A matched probe gives it just the room that it announces.
using Receive = void (*)(Context&, MPI_Comm, std::vector<int>&, MPI_Status&);

int count_in(Context& t, const MPI_Status& status) {
  int count = 0;
  SETUP_MPI(t, MPI_Get_count(&status, MPI_INT, &count));
  return std::clamp(count, 0, 2 * kRendezvous);
}

constexpr std::pair<const char*, Receive> kReceives[] = {
    {"MPI_Recv",
     [](Context& t, MPI_Comm comm, std::vector<int>& in, MPI_Status& status) {
       in = kit::unwritten(kRendezvous + kThreads);
       CHECK_MPI(
           t, MPI_Recv(in.data(), in.size(), MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &status));
     }},
    {"MPI_Mprobe",
     [](Context& t, MPI_Comm comm, std::vector<int>& in, MPI_Status& status) {
       MPI_Message message = MPI_MESSAGE_NULL;
       if (!CHECK_MPI(t, MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &message, &status))) return;
       in = kit::unwritten(count_in(t, status));
       sched_yield();  // so that another thread probes in between
       CHECK_MPI(t, MPI_Mrecv(in.data(), in.size(), MPI_INT, &message, MPI_STATUS_IGNORE));
     }},
    {"MPI_Improbe", [](Context& t, MPI_Comm comm, std::vector<int>& in, MPI_Status& status) {
       MPI_Message message = MPI_MESSAGE_NULL;
       for (int found = 0; found == 0; sched_yield()) {
         if (!CHECK_MPI(t,
                        MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &found, &message, &status)))
           return;
       }
       in = kit::unwritten(count_in(t, status));
       MPI_Request request = MPI_REQUEST_NULL;
       CHECK_MPI(t, MPI_Imrecv(in.data(), in.size(), MPI_INT, &message, &request));
       CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
     }}};

// Each thread sends a series, and takes as many messages of any series. The tag names the message.
std::vector<int> compete(Context& t, int thread, MPI_Comm comm, int length, Receive receive) {
  std::vector<std::vector<int>> out(length);
  std::vector<MPI_Request> requests(length, MPI_REQUEST_NULL);
  for (int round = 0; round < length; ++round) {
    out[round] = kit::numbered(count_in_round(round, thread), serial_of(t.rank(), thread, round));
    CHECK_MPI(t, MPI_Isend(out[round].data(), out[round].size(), MPI_INT, next_rank(t),
                           round * kThreads + thread, comm, &requests[round]));
  }
  std::vector<int> tags;
  std::array<int, kThreads> rounds_seen{};
  for (int i = 0; i < length; ++i) {
    std::vector<int> in;
    MPI_Status status{};
    receive(t, comm, in, status);
    const int tag = tags.emplace_back(status.MPI_TAG);
    if (tag < 0) continue;
    const int sender = tag % kThreads;
    const int round = tag / kThreads;
    check_envelope(t, status, previous_rank(t), tag, count_in_round(round, sender));
    in.resize(count_in_round(round, sender));
    kit::check_numbered(t, "the message", in, serial_of(previous_rank(t), sender, round));
    t.check(std::exchange(rounds_seen.at(sender), round + 1) <= round, "the order of messages",
            {ProblemKind::wrong_order, "one overtakes an earlier one of the same thread"});
  }
  CHECK_SYNC_MPI(t, MPI_Waitall(length, requests.data(), MPI_STATUSES_IGNORE));
  return tags;
}

void one_queue(Context& t, std::span<const std::pair<const char*, Receive>> rows) {
  const int length = rounds(t, 12);
  for (const auto& row : rows) {
    t.trial({row.first}, [&] {
      const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
      std::array<std::vector<int>, kThreads> tags;
      run_threads(t, row.first, [&](Context& t, Thread& thread) {
        tags.at(thread.index()) = compete(t, thread.index(), comm, length, row.second);
      });
      RankSet received;
      for (const std::vector<int>& some : tags) {
        for (const int tag : some) received.add(std::max(tag, 0));
      }
      t.equal("the tags that the threads received", received, RankSet::all(kThreads * length));
    });
  }
}

// Completes some of the requests, or none.
using Complete = bool (*)(Context&, std::vector<MPI_Request>&);
constexpr int kPending = 8;

constexpr std::pair<const char*, Complete> kCompletions[] = {
    {"MPI_Waitall",
     [](Context& t, std::vector<MPI_Request>& all) {
       return CHECK_MPI(t, MPI_Waitall(kPending, all.data(), MPI_STATUSES_IGNORE));
     }},
    {"MPI_Waitany",
     [](Context& t, std::vector<MPI_Request>& all) {
       int index = 0;
       return CHECK_MPI(t, MPI_Waitany(kPending, all.data(), &index, MPI_STATUS_IGNORE));
     }},
    {"MPI_Waitsome",
     [](Context& t, std::vector<MPI_Request>& all) {
       int count = 0;
       std::array<int, kPending> indices{};
       return CHECK_MPI(
           t, MPI_Waitsome(kPending, all.data(), &count, indices.data(), MPI_STATUSES_IGNORE));
     }},
    {"MPI_Testall",
     [](Context& t, std::vector<MPI_Request>& all) {
       int flag = 0;
       return CHECK_MPI(t, MPI_Testall(kPending, all.data(), &flag, MPI_STATUSES_IGNORE));
     }},
    {"MPI_Testany",
     [](Context& t, std::vector<MPI_Request>& all) {
       int index = 0;
       int flag = 0;
       return CHECK_MPI(t, MPI_Testany(kPending, all.data(), &index, &flag, MPI_STATUS_IGNORE));
     }},
    {"MPI_Testsome", [](Context& t, std::vector<MPI_Request>& all) {
       int count = 0;
       std::array<int, kPending> indices{};
       return CHECK_MPI(
           t, MPI_Testsome(kPending, all.data(), &count, indices.data(), MPI_STATUSES_IGNORE));
     }}};

// Any thread's progress may finish another's requests. The first half are receives.
void complete_own(Context& t, int thread, MPI_Comm comm, int round, Complete complete) {
  constexpr int kHalf = kPending / 2;
  std::vector<std::vector<int>> data(kPending);
  std::vector<MPI_Request> requests(kPending, MPI_REQUEST_NULL);
  for (int i = 0; i < kHalf; ++i) {
    const int count = i == round % kHalf ? kRendezvous : kEager;
    data[i] = kit::unwritten(count);
    data[kHalf + i] = kit::numbered(count, serial_of(t.rank(), thread, round * kHalf + i));
    CHECK_MPI(
        t, MPI_Irecv(data[i].data(), count, MPI_INT, previous_rank(t), thread, comm, &requests[i]));
    CHECK_MPI(t, MPI_Issend(data[kHalf + i].data(), count, MPI_INT, next_rank(t), thread, comm,
                            &requests[kHalf + i]));
  }
  while (std::ranges::count(requests, MPI_REQUEST_NULL) < kPending) {
    const std::vector<MPI_Request> before = requests;
    if (!complete(t, requests)) {
      PMPI_Waitall(kPending, requests.data(), MPI_STATUSES_IGNORE);
      return;
    }
    if (requests == before) sched_yield();
    for (int i = 0; i < kHalf; ++i) {
      if (requests[i] == before[i]) continue;
      kit::check_numbered(t, "a completed receive", data[i],
                          serial_of(previous_rank(t), thread, round * kHalf + i));
    }
  }
}

void completions(Context& t) {
  const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
  for (const auto& row : kCompletions) {
    t.trial({row.first}, [&] {
      run_threads(t, row.first, [&](Context& t, Thread& thread) {
        for (int round = 0; round < rounds(t, 2); ++round)
          complete_own(t, thread.index(), comm, round, row.second);
      });
    });
  }
}

// Another thread may take the message that a probe has found, but the status must describe it. The
// count of each message is its tag.
void probes_beside_receives(Context& t) {
  const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_SELF);
  race(t, "MPI_Iprobe", [&](Context& t, int thread, int /*round*/) {
    const int tag = thread + 1;
    const std::array<int, kThreads> out{};
    std::array<int, kThreads> in{};
    MPI_Request request = MPI_REQUEST_NULL;
    SETUP_MPI(t, MPI_Isend(out.data(), tag, MPI_INT, 0, tag, comm, &request));
    int found = 0;
    MPI_Status status{};
    if (CHECK_MPI(t, MPI_Iprobe(0, MPI_ANY_TAG, comm, &found, &status)) && found != 0)
      check_envelope(t, status, 0, std::clamp(status.MPI_TAG, 1, kThreads), status.MPI_TAG);
    SETUP_MPI(t, MPI_Recv(in.data(), tag, MPI_INT, 0, tag, comm, MPI_STATUS_IGNORE));
    SETUP_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
  });
}

}  // namespace

harness::Cases message_cases() {
  return {
      {.id = "threads.messages.own-tags",
       .claim = "Threads that share a communicator get the messages with their tags, in order.",
       .source = source::kGeneral,
       .run = [](Context& t) { streams(t, true); }},
      {.id = "threads.messages.own-communicators",
       .claim = "Threads that share a tag get the messages on their communicators, in order.",
       .source = source::kGeneral,
       .run = [](Context& t) { streams(t, false); }},
      {.id = "threads.messages.wildcards",
       .claim = "Of threads that receive any message, exactly one gets each.",
       .source = source::kGeneral,
       .run = [](Context& t) { one_queue(t, std::span(kReceives).first(1)); }},
      {.id = "threads.messages.matched-probes",
       .claim = "A thread receives the very message that it has matched, and no other thread does.",
       .source = "Matching Probe",
       .run = [](Context& t) { one_queue(t, std::span(kReceives).subspan(1)); }},
      {.id = "threads.messages.probes",
       .claim = "A probe describes a message that was sent, while other threads receive.",
       .source = source::kClarifications,
       .run = probes_beside_receives},
      {.id = "threads.messages.completions",
       .claim = "Threads that wait or test at once each complete their own requests, and only "
                "when the data is there.",
       .source = source::kClarifications,
       .run = completions}};
}

}  // namespace commtest::suites::threads
