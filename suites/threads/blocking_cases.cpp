// A call that blocks holds up only its own thread. A library that does otherwise hangs here.

#include <array>
#include <atomic>
#include <chrono>
#include <cstring>
#include <thread>

#include "suites/kit/window_maker.hpp"
#include "suites/threads/team.hpp"
#include "suites/threads/topics.hpp"

namespace commtest::suites::threads {
namespace {

// Nothing tells when a thread has blocked. Too short a time can hide a defect, but make none up.
void let_other_thread_block() { std::this_thread::sleep_for(std::chrono::microseconds(500)); }

// One end of a message. The early end cannot finish before the late one has begun.
struct End {
  MPI_Comm comm;
  int peer;
};
using EndCall = void (*)(Context&, End);

constexpr int kSerial = 42;

void send_plainly(Context& t, End end) {
  CHECK_MPI(t, MPI_Send(&kSerial, 1, MPI_INT, end.peer, 0, end.comm));
}

void receive_plainly(Context& t, End end) {
  int value = -1;
  CHECK_MPI(t, MPI_Recv(&value, 1, MPI_INT, end.peer, 0, end.comm, MPI_STATUS_IGNORE));
  t.equal("the message", value, kSerial);
}

void receive_through(Context& t, End end, void (*wait)(Context&, MPI_Request*)) {
  int value = -1;
  MPI_Request request = MPI_REQUEST_NULL;
  SETUP_MPI(t, MPI_Irecv(&value, 1, MPI_INT, end.peer, 0, end.comm, &request));
  wait(t, &request);
  t.equal("the message", value, kSerial);
  PMPI_Wait(&request, MPI_STATUS_IGNORE);
}

struct BlockingMessage {
  const char* function;
  EndCall early;
  EndCall late = send_plainly;
};

constexpr BlockingMessage kBlockingMessages[] = {
    {"MPI_Recv", receive_plainly},
    {"MPI_Ssend",
     [](Context& t, End end) {
       CHECK_MPI(t, MPI_Ssend(&kSerial, 1, MPI_INT, end.peer, 0, end.comm));
     },
     receive_plainly},
    {"MPI_Send",
     [](Context& t, End end) {
       const std::vector<int> out = kit::numbered(kRendezvous, kSerial);
       CHECK_MPI(t, MPI_Send(out.data(), kRendezvous, MPI_INT, end.peer, 0, end.comm));
     },
     [](Context& t, End end) {
       std::vector<int> in = kit::unwritten(kRendezvous);
       CHECK_MPI(
           t, MPI_Recv(in.data(), kRendezvous, MPI_INT, end.peer, 0, end.comm, MPI_STATUS_IGNORE));
       kit::check_numbered(t, "the message", in, kSerial);
     }},
    {"MPI_Sendrecv",
     [](Context& t, End end) {
       int value = -1;
       CHECK_MPI(t, MPI_Sendrecv(nullptr, 0, MPI_INT, MPI_PROC_NULL, 0, &value, 1, MPI_INT,
                                 end.peer, 0, end.comm, MPI_STATUS_IGNORE));
       t.equal("the message", value, kSerial);
     }},
    {"MPI_Probe",
     [](Context& t, End end) {
       CHECK_MPI(t, MPI_Probe(end.peer, 0, end.comm, MPI_STATUS_IGNORE));
       receive_plainly(t, end);
     }},
    {"MPI_Mprobe",
     [](Context& t, End end) {
       int value = -1;
       MPI_Message message = MPI_MESSAGE_NULL;
       if (CHECK_MPI(t, MPI_Mprobe(end.peer, 0, end.comm, &message, MPI_STATUS_IGNORE)))
         CHECK_MPI(t, MPI_Mrecv(&value, 1, MPI_INT, &message, MPI_STATUS_IGNORE));
       t.equal("the message", value, kSerial);
     }},
    {"MPI_Wait",
     [](Context& t, End end) {
       receive_through(t, end, [](Context& t, MPI_Request* request) {
         CHECK_MPI(t, MPI_Wait(request, MPI_STATUS_IGNORE));
       });
     }},
    {"MPI_Waitall",
     [](Context& t, End end) {
       receive_through(t, end, [](Context& t, MPI_Request* request) {
         CHECK_MPI(t, MPI_Waitall(1, request, MPI_STATUSES_IGNORE));
       });
     }},
    {"MPI_Waitany",
     [](Context& t, End end) {
       receive_through(t, end, [](Context& t, MPI_Request* request) {
         int index = 0;
         CHECK_MPI(t, MPI_Waitany(1, request, &index, MPI_STATUS_IGNORE));
       });
     }},
    {"MPI_Waitsome", [](Context& t, End end) {
       receive_through(t, end, [](Context& t, MPI_Request* request) {
         int count = 0;
         int index = 0;
         CHECK_MPI(t, MPI_Waitsome(1, request, &count, &index, MPI_STATUSES_IGNORE));
       });
     }}};

using Step = std::function<void(Context&)>;

// Thread 0 blocks in `early`. Thread 1 then does `between`, and after that `late`.
void block_one_thread(Context& t, const char* function, const Step& early, const Step& between,
                      const Step& late) {
  const auto body = [&](Context& t, Thread& thread) {
    if (thread.index() == 0) {
      early(t);
      return;
    }
    let_other_thread_block();
    between(t);
    late(t);
  };
  run_threads(t, function, body, 2);
}

// The call is blocked on the even ranks, since the odd ones make it only after their second threads
// have worked with those of all ranks.
void block_even_ranks(Context& t, const char* function, MPI_Comm other, const Step& call) {
  const Step nothing = [](Context& /*t*/) {};
  const Step between = [&](Context& t) {
    pass_round(t, other, kRendezvous, 1, 0);
    mpi::Comm copy;
    if (CHECK_MPI(t, MPI_Comm_dup(other, copy.address()))) sum_ranks(t, copy, 1);
  };
  const bool is_early = t.rank() % 2 == 0;
  block_one_thread(t, function, is_early ? call : nothing, between, is_early ? nothing : call);
}

void blocked_by_own_process(Context& t) {
  const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
  const End end = {comm, t.rank()};
  for (const BlockingMessage& row : kBlockingMessages) {
    t.trial({row.function}, [&] {
      block_one_thread(
          t, row.function, [&](Context& t) { row.early(t, end); }, [](Context& /*t*/) {},
          [&](Context& t) { row.late(t, end); });
    });
  }
}

void blocked_in_message(Context& t) {
  const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
  const mpi::Comm other = mpi::duplicate(t, MPI_COMM_WORLD);
  const End end = {comm, t.rank() ^ 1};
  for (const BlockingMessage& row : kBlockingMessages) {
    t.trial({row.function}, [&] {
      block_even_ranks(t, row.function, other, [&](Context& t) {
        if (end.peer < t.size()) (t.rank() % 2 == 0 ? row.early : row.late)(t, end);
      });
    });
  }
}

constexpr std::pair<const char*, void (*)(Context&, MPI_Comm)> kBlockingCollectives[] = {
    {"MPI_Barrier", [](Context& t, MPI_Comm comm) { CHECK_MPI(t, MPI_Barrier(comm)); }},
    {"MPI_Bcast",
     [](Context& t, MPI_Comm comm) {
       int value = t.rank();
       CHECK_MPI(t, MPI_Bcast(&value, 1, MPI_INT, 1, comm));
       t.equal("the value of MPI_Bcast", value, 1);
     }},
    {"MPI_Allreduce", [](Context& t, MPI_Comm comm) { sum_ranks(t, comm, 2); }},
    {"MPI_Comm_dup",
     [](Context& t, MPI_Comm comm) {
       mpi::Comm copy;
       if (CHECK_MPI(t, MPI_Comm_dup(comm, copy.address()))) sum_ranks(t, copy, 3);
     }},
    {"MPI_Comm_split", [](Context& t, MPI_Comm comm) {
       mpi::Comm part;
       if (CHECK_MPI(t, MPI_Comm_split(comm, 0, -t.rank(), part.address()))) sum_ranks(t, part, 4);
     }}};

// Libraries let the constructor on the older communicator go first, so each takes both parts.
void blocked_in_collective(Context& t) {
  const std::array comms = {mpi::duplicate(t, MPI_COMM_WORLD), mpi::duplicate(t, MPI_COMM_WORLD)};
  for (const auto& row : kBlockingCollectives) {
    for (const int blocked : {0, 1}) {
      t.trial({row.first, {{"comm", blocked == 0 ? "the older" : "the newer"}}}, [&] {
        block_even_ranks(t, row.first, comms.at(1 - blocked),
                         [&](Context& t) { row.second(t, comms.at(blocked)); });
      });
    }
  }
}

// The odd rank of a pair puts a value into the even one, which waits for the end of that epoch.
void blocked_in_epoch(Context& t) {
  const mpi::Comm other = mpi::duplicate(t, MPI_COMM_WORLD);
  kit::WindowMaker maker = kit::window_maker(t, kit::Flavour::allocate);
  const kit::Window window = maker.set_up({.bytes = 64, .disp_unit = sizeof(int)});
  const int* const slots = static_cast<const int*>(std::memset(window.base, 0, 64));
  const int peer = t.rank() ^ 1;
  const bool is_origin = peer < t.rank();
  const bool is_target = peer > t.rank() && peer < t.size();
  const auto put = [&](Context& t, int slot) {
    CHECK_MPI(t, MPI_Put(&kSerial, 1, MPI_INT, peer, slot, 1, MPI_INT, window.win));
  };
  t.trial({"MPI_Win_fence"}, [&] {
    SETUP_MPI(t, MPI_Win_fence(0, window.win));
    block_even_ranks(t, "MPI_Win_fence", other, [&](Context& t) {
      if (is_origin) put(t, 0);
      CHECK_MPI(t, MPI_Win_fence(MPI_MODE_NOSUCCEED, window.win));
      if (is_target) t.equal("the value that was put", slots[0], kSerial);
    });
  });
  t.trial({"MPI_Win_wait"}, [&] {
    mpi::Group world;
    mpi::Group partner;
    SETUP_MPI(t, MPI_Comm_group(MPI_COMM_WORLD, world.address()));
    if (peer < t.size()) SETUP_MPI(t, MPI_Group_incl(world, 1, &peer, partner.address()));
    block_even_ranks(t, "MPI_Win_wait", other, [&](Context& t) {
      if (is_origin && CHECK_MPI(t, MPI_Win_start(partner, 0, window.win))) {
        put(t, 1);
        CHECK_MPI(t, MPI_Win_complete(window.win));
      } else if (is_target && CHECK_MPI(t, MPI_Win_post(partner, 0, window.win))) {
        CHECK_MPI(t, MPI_Win_wait(window.win));
        t.equal("the value that was put", slots[1], kSerial);
      }
    });
  });
}

void blocked_in_generalized_request(Context& t) {
  const auto query = [](void* /*state*/, MPI_Status* status) {
    MPI_Status_set_cancelled(status, 0);
    return MPI_Status_set_elements(status, MPI_BYTE, 0);
  };
  const auto release = [](void* /*state*/) -> int { return MPI_SUCCESS; };
  const auto cancel = [](void* /*state*/, int /*complete*/) -> int { return MPI_SUCCESS; };
  MPI_Request request = MPI_REQUEST_NULL;
  SETUP_MPI(t, MPI_Grequest_start(query, release, cancel, nullptr, &request));
  std::atomic<bool> is_due = false;
  block_one_thread(
      t, "MPI_Grequest_complete",
      [&](Context& t) {
        MPI_Request copy = request;
        CHECK_MPI(t, MPI_Wait(&copy, MPI_STATUS_IGNORE));
        t.check(is_due, "MPI_Wait",
                {ProblemKind::early_completion, "returns before MPI_Grequest_complete"});
      },
      [&](Context& /*t*/) { is_due = true; },
      [&](Context& t) { CHECK_MPI(t, MPI_Grequest_complete(request)); });
}

}  // namespace

harness::Cases blocking_cases() {
  return {{.id = "threads.blocked.own-process",
           .claim = "A thread can make the send or receive that another of its process waits for.",
           .source = source::kGeneral,
           .run = blocked_by_own_process},
          {.id = "threads.blocked.generalized-request",
           .claim = "A thread can complete the generalized request that another waits for.",
           .source = "Generalized Requests",
           .run = blocked_in_generalized_request},
          {.id = "threads.blocked.message",
           .claim = "While a thread waits in a send, receive or probe, another communicates.",
           .source = source::kGeneral,
           .needs = {.ranks = 2},
           .run = blocked_in_message},
          {.id = "threads.blocked.collective",
           .claim = "While a thread waits in a collective call, another communicates.",
           .source = source::kGeneral,
           .needs = {.ranks = 2},
           .run = blocked_in_collective},
          {.id = "threads.blocked.epoch",
           .claim = "While a thread waits for the end of an epoch, another communicates.",
           .source = source::kGeneral,
           .needs = {.ranks = 2},
           .run = blocked_in_epoch}};
}

}  // namespace commtest::suites::threads
