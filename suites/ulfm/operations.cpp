#include "suites/ulfm/operations.hpp"

#include <algorithm>

#include "suites/ulfm/judge.hpp"

namespace commtest::suites::ulfm {
namespace {

constexpr int kTag = 1;

int started(int code, Call& c) { return code == MPI_SUCCESS ? MPI_Start(&c.request) : code; }

int matched_probe(Call& c) {
  MPI_Message message = MPI_MESSAGE_NULL;
  return MPI_Mprobe(c.peer, kTag, c.comm, &message, MPI_STATUS_IGNORE);
}

// The buffer stays attached: detaching waits for a message that may never leave.
int buffered_send(Call& c) {
  static std::vector<char> buffer(1 << 16);
  [[maybe_unused]] static const int attached =
      MPI_Buffer_attach(buffer.data(), static_cast<int>(buffer.size()));
  return MPI_Bsend(c.out.data(), 1, MPI_INT, c.peer, kTag, c.comm);
}

// A row of a table: the function, who is stuck in it, and its arguments from the Call `c`.
#define ROW(function, stuck, ...) \
  {#function, Stuck::stuck, [](Call& c) { return function(__VA_ARGS__); }}
#define PERSISTENT_ROW(function, stuck, ...) \
  {#function, Stuck::stuck, [](Call& c) { return started(function(__VA_ARGS__, &c.request), c); }}

#define OUT c.out.data(), c.count, MPI_INT
#define IN c.in.data(), c.count, MPI_INT
#define OUT_V c.out.data(), c.counts.data(), c.offsets.data(), MPI_INT
#define IN_V c.in.data(), c.counts.data(), c.offsets.data(), MPI_INT
#define OUT_W c.out.data(), c.counts.data(), c.byte_offsets.data(), c.types.data()
#define IN_W c.in.data(), c.counts.data(), c.byte_offsets.data(), c.types.data()
#define SUM c.out.data(), c.in.data(), c.count, MPI_INT, MPI_SUM
#define SUM_V c.out.data(), c.in.data(), c.counts.data(), MPI_INT, MPI_SUM

constexpr Operation kBlockingTransfers[] = {
    ROW(MPI_Send, nobody, OUT, c.peer, kTag, c.comm),
    ROW(MPI_Ssend, all, OUT, c.peer, kTag, c.comm),
    {"MPI_Bsend", Stuck::nobody, buffered_send},
    ROW(MPI_Recv, all, IN, c.peer, kTag, c.comm, MPI_STATUS_IGNORE),
    ROW(MPI_Sendrecv, all, OUT, c.peer, kTag, IN, c.peer, kTag, c.comm, MPI_STATUS_IGNORE),
    ROW(MPI_Sendrecv_replace, all, IN, c.peer, kTag, c.peer, kTag, c.comm, MPI_STATUS_IGNORE),
    ROW(MPI_Probe, all, c.peer, kTag, c.comm, MPI_STATUS_IGNORE),
    {"MPI_Mprobe", Stuck::all, matched_probe},
};

constexpr Operation kNonblockingTransfers[] = {
    ROW(MPI_Isend, nobody, OUT, c.peer, kTag, c.comm, &c.request),
    ROW(MPI_Issend, all, OUT, c.peer, kTag, c.comm, &c.request),
    ROW(MPI_Irecv, all, IN, c.peer, kTag, c.comm, &c.request),
    PERSISTENT_ROW(MPI_Send_init, nobody, OUT, c.peer, kTag, c.comm),
    PERSISTENT_ROW(MPI_Ssend_init, all, OUT, c.peer, kTag, c.comm),
    PERSISTENT_ROW(MPI_Recv_init, all, IN, c.peer, kTag, c.comm),
};

// The blocking function, the nonblocking one, who is stuck, and the arguments that they share.
#define COLLECTIVES(X)                                                               \
  X(MPI_Barrier, MPI_Ibarrier, all, c.comm)                                          \
  X(MPI_Bcast, MPI_Ibcast, all_if_absentee_is_root, IN, c.peer, c.comm)              \
  X(MPI_Scatter, MPI_Iscatter, all_if_absentee_is_root, OUT, IN, c.peer, c.comm)     \
  X(MPI_Scatterv, MPI_Iscatterv, all_if_absentee_is_root, OUT_V, IN, c.peer, c.comm) \
  X(MPI_Gather, MPI_Igather, root, OUT, IN, c.peer, c.comm)                          \
  X(MPI_Gatherv, MPI_Igatherv, root, OUT, IN_V, c.peer, c.comm)                      \
  X(MPI_Reduce, MPI_Ireduce, root, SUM, c.peer, c.comm)                              \
  X(MPI_Allgather, MPI_Iallgather, all, OUT, IN, c.comm)                             \
  X(MPI_Allgatherv, MPI_Iallgatherv, all, OUT, IN_V, c.comm)                         \
  X(MPI_Alltoall, MPI_Ialltoall, all, OUT, IN, c.comm)                               \
  X(MPI_Alltoallv, MPI_Ialltoallv, all, OUT_V, IN_V, c.comm)                         \
  X(MPI_Alltoallw, MPI_Ialltoallw, all, OUT_W, IN_W, c.comm)                         \
  X(MPI_Allreduce, MPI_Iallreduce, all, SUM, c.comm)                                 \
  X(MPI_Reduce_scatter, MPI_Ireduce_scatter, all, SUM_V, c.comm)                     \
  X(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, all, SUM, c.comm)           \
  X(MPI_Scan, MPI_Iscan, higher_ranks, SUM, c.comm)                                  \
  X(MPI_Exscan, MPI_Iexscan, higher_ranks, SUM, c.comm)
#define BLOCKING(function, unused, stuck, ...) ROW(function, stuck, __VA_ARGS__),
#define NONBLOCKING(unused, function, stuck, ...) ROW(function, stuck, __VA_ARGS__, &c.request),

constexpr Operation kBlockingCollectives[] = {COLLECTIVES(BLOCKING)};
constexpr Operation kNonblockingCollectives[] = {COLLECTIVES(NONBLOCKING)};

// A duplicate can be made without hearing from anybody; a split needs every rank's colour.
constexpr Operation kConstructors[] = {
    ROW(MPI_Comm_dup, nobody, c.comm, c.made.address()),
    ROW(MPI_Comm_split, all, c.comm, 0, 0, c.made.address()),
    ROW(MPI_Comm_split_type, all, c.comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, c.made.address()),
};

bool is_among(const Operation& operation, const Names& names) {
  return std::ranges::count(names, operation.name) > 0;
}

bool is_stuck(const Context& t, const Operation& operation, int absentee) {
  switch (operation.stuck) {
    case Stuck::nobody:
      return false;
    case Stuck::root:
      return t.rank() == peer_against(t, operation, absentee);
    case Stuck::higher_ranks:
      return t.rank() > absentee;
    default:
      return true;
  }
}

}  // namespace

Call::Call(const Communicator& team, int peer_or_root, int ints)
    : comm(team.comm), peer(peer_or_root), count(ints) {
  const int blocks = static_cast<int>(std::max(team.local.size(), team.remote.size()));
  out.assign(std::max(blocks, count), 1);
  in.assign(std::max(blocks, count), 0);
  counts.assign(blocks, 1);
  types.assign(blocks, MPI_INT);
  for (int block = 0; block < blocks; ++block) {
    offsets.push_back(block);
    byte_offsets.push_back(block * static_cast<int>(sizeof(int)));
  }
}

Operations blocking_transfers() {
  return {std::begin(kBlockingTransfers), std::end(kBlockingTransfers)};
}
Operations nonblocking_transfers() {
  return {std::begin(kNonblockingTransfers), std::end(kNonblockingTransfers)};
}
Operations blocking_collectives() {
  return {std::begin(kBlockingCollectives), std::end(kBlockingCollectives)};
}
Operations nonblocking_collectives() {
  return {std::begin(kNonblockingCollectives), std::end(kNonblockingCollectives)};
}
Operations constructors() { return {std::begin(kConstructors), std::end(kConstructors)}; }

Operations only(Operations operations, const Names& names) {
  std::erase_if(operations, [&](const Operation& one) { return !is_among(one, names); });
  return operations;
}

Operations except(Operations operations, const Names& names) {
  std::erase_if(operations, [&](const Operation& one) { return is_among(one, names); });
  return operations;
}

Operations operator+(Operations first, const Operations& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

int start(Context& t, const Operation& operation, Call& call) {
  t.entering(operation.name);
  const int code = operation.start(call);
  if (code != MPI_SUCCESS) call.made.release();  // it is undefined
  return mpi::error_class(code);
}

int finish(Context& t, const Operation& operation, Call& call) {
  t.entering(operation.name);
  const int code = MPI_Wait(&call.request, MPI_STATUS_IGNORE);
  if (code == MPI_SUCCESS && call.request != MPI_REQUEST_NULL) MPI_Request_free(&call.request);
  return mpi::error_class(code);
}

int perform(Context& t, const Operation& operation, Call& call) {
  const int at_start = start(t, operation, call);
  return at_start == MPI_SUCCESS ? finish(t, operation, call) : at_start;
}

int peer_against(const Context& t, const Operation& operation, int absentee) {
  return operation.stuck == Stuck::root ? (absentee + 1) % t.size() : absentee;
}

void check_ending(Context& t, const Operation& operation, int absentee, int observed_class,
                  int error_class) {
  if (is_stuck(t, operation, absentee)) {
    check_one_of(t, operation.name, observed_class, {error_class});
  } else {
    check_one_of(t, operation.name, observed_class, {error_class, MPI_SUCCESS});
  }
}

}  // namespace commtest::suites::ulfm
