#include "suites/spawn/link.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "suites/kit/numbered.hpp"

namespace commtest::suites::spawn {
namespace {

// Counts of MPI_INT.
constexpr int kEager = 3;
constexpr int kRendezvous = 40000;

int serial_of(bool is_first, int rank) { return 2 * rank + (is_first ? 1 : 2); }
int own_serial(const Link& link) { return serial_of(link.is_first, mpi::rank_in(link.local)); }
int remote_serial(const Link& link, int rank) { return serial_of(!link.is_first, rank); }

void check_groups(Context& t, const Link& link) {
  int flag = 0;
  int remote_size = -1;
  CHECK_MPI(t, MPI_Comm_test_inter(link.inter, &flag));
  if (!t.equal("the flag of MPI_Comm_test_inter", flag != 0, true)) return;
  CHECK_MPI(t, MPI_Comm_remote_size(link.inter, &remote_size));
  t.equal("MPI_Comm_remote_size", remote_size, link.remote_size);
  t.equal("MPI_Comm_rank", mpi::rank_in(link.inter), mpi::rank_in(link.local));
  mpi::Group expected;
  mpi::Group local;
  mpi::Group remote;
  mpi::Group both;
  int relation = MPI_UNEQUAL;
  int members = -1;
  SETUP_MPI(t, MPI_Comm_group(link.local, expected.address()));
  if (!CHECK_MPI(t, MPI_Comm_group(link.inter, local.address())) ||
      !CHECK_MPI(t, MPI_Comm_remote_group(link.inter, remote.address())))
    return;
  CHECK_MPI(t, MPI_Group_compare(local, expected, &relation));
  t.check(relation == MPI_IDENT, "MPI_Comm_group",
          {ProblemKind::wrong_value, "is not the group that made the call"});
  if (!CHECK_MPI(t, MPI_Group_union(local, remote, both.address()))) return;
  CHECK_MPI(t, MPI_Group_size(both, &members));
  t.equal("the size of MPI_Group_union", members, mpi::size_of(link.local) + link.remote_size,
          "size");
}

// Each pair of small groups, and a sample of large ones.
bool are_partners(const Link& link, int remote) {
  constexpr int kSmall = 4;
  const int fewer = std::min(mpi::size_of(link.local), link.remote_size);
  return fewer <= kSmall || mpi::rank_in(link.local) % fewer == remote % fewer;
}

void check_sender(Context& t, const Link& link, int serial, const MPI_Status& status) {
  t.equal("the message from the source in the status", serial,
          remote_serial(link, status.MPI_SOURCE));
}

// In these two, rank 0 of each group hears from all of the other. Here the messages come first.
void receive_from_any(Context& t, const Link& link) {
  const int mine = own_serial(link);
  MPI_Request request = MPI_REQUEST_NULL;
  SETUP_MPI(t, MPI_Isend(&mine, 1, MPI_INT, 0, 2, link.inter, &request));
  SETUP_MPI(t, MPI_Barrier(link.inter));
  for (int i = 0; mpi::rank_in(link.local) == 0 && i < link.remote_size; ++i) {
    int theirs = -1;
    MPI_Status status{};
    if (CHECK_MPI(t, MPI_Recv(&theirs, 1, MPI_INT, MPI_ANY_SOURCE, 2, link.inter, &status)))
      check_sender(t, link, theirs, status);
  }
  CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
}

// Here the receives do.
void await_any(Context& t, const Link& link) {
  const int mine = own_serial(link);
  const int count = mpi::rank_in(link.local) == 0 ? link.remote_size : 0;
  std::vector<int> theirs = kit::unwritten(count);
  std::vector<MPI_Request> requests(count, MPI_REQUEST_NULL);
  std::vector<MPI_Status> statuses(count);
  for (int i = 0; i < count; ++i)
    CHECK_MPI(t, MPI_Irecv(&theirs[i], 1, MPI_INT, MPI_ANY_SOURCE, 4, link.inter, &requests[i]));
  SETUP_MPI(t, MPI_Barrier(link.inter));
  SETUP_MPI(t, MPI_Send(&mine, 1, MPI_INT, 0, 4, link.inter));
  if (count == 0 || !CHECK_SYNC_MPI(t, MPI_Waitall(count, requests.data(), statuses.data())))
    return;
  for (int i = 0; i < count; ++i) check_sender(t, link, theirs[i], statuses[i]);
}

void broadcast_each_way(Context& t, const Link& link) {
  for (const bool from_first : {true, false}) {
    const bool is_source = link.is_first == from_first;
    const int last = (is_source ? mpi::size_of(link.local) : link.remote_size) - 1;
    const int root = !is_source                         ? last
                     : mpi::rank_in(link.local) == last ? MPI_ROOT
                                                        : MPI_PROC_NULL;
    std::vector<int> data =
        is_source ? kit::numbered(kEager, own_serial(link)) : kit::unwritten(kEager);
    if (CHECK_MPI(t, MPI_Bcast(data.data(), kEager, MPI_INT, root, link.inter)) && !is_source)
      kit::check_numbered(t, "MPI_Bcast", data, remote_serial(link, last));
  }
}

void gather_and_reduce(Context& t, const Link& link) {
  const int mine = own_serial(link);
  std::vector<int> expected;
  int expected_xor = 0;
  for (int rank = 0; rank < link.remote_size; ++rank)
    expected_xor ^= expected.emplace_back(remote_serial(link, rank));
  std::vector<int> all = kit::unwritten(link.remote_size);
  int result = -1;
  CHECK_MPI(t, MPI_Barrier(link.inter));
  if (CHECK_MPI(t, MPI_Allgather(&mine, 1, MPI_INT, all.data(), 1, MPI_INT, link.inter)))
    t.check(all == expected, "MPI_Allgather", {ProblemKind::wrong_value, "gives wrong data"});
  if (CHECK_MPI(t, MPI_Allreduce(&mine, &result, 1, MPI_INT, MPI_BXOR, link.inter)))
    t.equal("the result of MPI_Allreduce", result, expected_xor);
}

void merge_each_way(Context& t, const Link& link) {
  const int own_size = mpi::size_of(link.local);
  const int mine = own_serial(link);
  for (const bool first_is_low : {true, false}) {
    const bool is_low = link.is_first == first_is_low;
    mpi::Comm whole;
    if (!CHECK_MPI(t, MPI_Intercomm_merge(link.inter, is_low ? 0 : 1, whole.address()))) continue;
    const int low_size = is_low ? own_size : link.remote_size;
    std::vector<int> expected(own_size + link.remote_size);
    for (int rank = 0; rank < std::ssize(expected); ++rank)
      expected[rank] = rank < low_size ? serial_of(first_is_low, rank)
                                       : serial_of(!first_is_low, rank - low_size);
    std::vector<int> all = kit::unwritten(mpi::size_of(whole));
    CHECK_MPI(t, MPI_Allgather(&mine, 1, MPI_INT, all.data(), 1, MPI_INT, whole));
    t.check(all == expected, "MPI_Intercomm_merge",
            {ProblemKind::wrong_order, "does not give the low group and then the high one"});
  }
}

// The first group comes first.
mpi::Comm merged(Context& t, const Link& link) {
  mpi::Comm whole;
  SETUP_MPI(t, MPI_Intercomm_merge(link.inter, link.is_first ? 0 : 1, whole.address()));
  SETUP_MPI(t, MPI_Comm_set_errhandler(whole, MPI_ERRORS_RETURN));
  return whole;
}

void use_duplicate(Context& t, const Link& link) {
  mpi::Comm copy;
  if (CHECK_MPI(t, MPI_Comm_dup(link.inter, copy.address())))
    exchange_messages(t, {copy, link.local, link.remote_size, link.is_first});
}

void use_reversed(Context& t, const Link& link) {
  const int key = -mpi::rank_in(link.local);
  const mpi::Comm local = mpi::split(t, link.local, 0, key);
  mpi::Comm reversed;
  if (CHECK_MPI(t, MPI_Comm_split(link.inter, 0, key, reversed.address())))
    exchange_messages(t, {reversed, local, link.remote_size, link.is_first});
}

// Even and odd ranks of the merged communicator, so that a group holds members of both.
void use_mixed_groups(Context& t, const Link& link) {
  const mpi::Comm whole = merged(t, link);
  const int parity = mpi::rank_in(whole) % 2;
  const mpi::Comm local = mpi::split(t, whole, parity, 0);
  mpi::Comm inter;
  if (CHECK_MPI(t, MPI_Intercomm_create(local, 0, whole, 1 - parity, 0, inter.address())))
    exchange_messages(t, {inter, local, mpi::size_of(whole) - mpi::size_of(local), parity == 0});
}

// Collective over `comm`. Freeing a window would wait for the processes that have none.
bool all_have(Context& t, MPI_Comm comm, int error_class, mpi::Win& win) {
  int worst = error_class;
  SETUP_MPI(t, PMPI_Allreduce(&error_class, &worst, 1, MPI_INT, MPI_MAX, comm));
  if (worst != MPI_SUCCESS) {
    win.release();
    return false;
  }
  SETUP_MPI(t, MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN));
  return true;
}

// A library may be configured with no component that has windows over the network between the two.
void put_across(Context& t, const Link& link) {
  const mpi::Comm whole = merged(t, link);
  const int rank = mpi::rank_in(whole);
  const int size = mpi::size_of(whole);
  int* base = nullptr;
  mpi::Win win;
  const int error_class = TRY_MPI(t, MPI_Win_allocate(16 * sizeof(int), sizeof(int), MPI_INFO_NULL,
                                                      whole, &base, win.address()));
  t.warn_unless(error_class == MPI_SUCCESS, "MPI_Win_allocate",
                {ProblemKind::wrong_error, "makes no window that spans both groups", "MPI_SUCCESS",
                 mpi::class_name(error_class)});
  if (!all_have(t, whole, error_class, win)) return;
  std::ranges::copy(kit::unwritten(kEager), base);
  const std::vector<int> out = kit::numbered(kEager, rank);
  CHECK_SYNC_MPI(t, MPI_Win_fence(0, win));
  CHECK_MPI(t, MPI_Put(out.data(), kEager, MPI_INT, (rank + 1) % size, 0, kEager, MPI_INT, win));
  CHECK_SYNC_MPI(t, MPI_Win_fence(0, win));
  kit::check_numbered(t, "MPI_Put", {base, kEager}, (rank + size - 1) % size);
}

// The library may keep the groups apart. Those that it puts together must see one memory.
void share_memory(Context& t, const Link& link) {
  const mpi::Comm whole = merged(t, link);
  mpi::Comm near;
  if (!CHECK_MPI(
          t, MPI_Comm_split_type(whole, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, near.address())))
    return;
  int* base = nullptr;
  mpi::Win win;
  const int error_class = TRY_MPI(
      t,
      MPI_Win_allocate_shared(sizeof(int), sizeof(int), MPI_INFO_NULL, near, &base, win.address()));
  mpi::check_class(t, "MPI_Win_allocate_shared", error_class, MPI_SUCCESS);
  if (!all_have(t, near, error_class, win)) return;
  CHECK_SYNC_MPI(t, MPI_Win_fence(0, win));
  *base = mpi::rank_in(near) + 1;
  CHECK_SYNC_MPI(t, MPI_Win_fence(0, win));
  for (int rank = 0; rank < mpi::size_of(near); ++rank) {
    MPI_Aint bytes = 0;
    int unit = 0;
    int* theirs = nullptr;
    if (!CHECK_MPI(t, MPI_Win_shared_query(win, rank, &bytes, &unit, &theirs))) continue;
    t.check(
        theirs != nullptr && *theirs == rank + 1, "MPI_Win_shared_query",
        harness::Symptom{ProblemKind::wrong_value, "gives memory that lacks what its owner stored"}
            .about("baseptr"));
  }
  CHECK_SYNC_MPI(t, MPI_Win_fence(0, win));
}

constexpr Use kUses[] = {
    {"MPI_Comm_remote_group", check_groups}, {"MPI_Sendrecv", exchange_messages},
    {"MPI_Recv", receive_from_any},          {"MPI_Irecv", await_any},
    {"MPI_Bcast", broadcast_each_way},       {"MPI_Allgather", gather_and_reduce},
    {"MPI_Intercomm_merge", merge_each_way}, {"MPI_Comm_dup", use_duplicate},
    {"MPI_Comm_split", use_reversed},        {"MPI_Intercomm_create", use_mixed_groups},
    {"MPI_Win_allocate", put_across},        {"MPI_Win_allocate_shared", share_memory}};

int count_deletion(MPI_Comm /*comm*/, int /*keyval*/, void* count, void* /*extra*/) {
  ++*static_cast<int*>(count);
  return MPI_SUCCESS;
}

}  // namespace

std::span<const Use> uses() { return kUses; }

void exchange_messages(Context& t, const Link& link) {
  for (const int count : {kEager, kRendezvous}) {
    const std::vector<int> out = kit::numbered(count, own_serial(link));
    for (int remote = 0; remote < link.remote_size; ++remote) {
      if (!are_partners(link, remote)) continue;
      std::vector<int> in = kit::unwritten(count);
      if (CHECK_MPI(t, MPI_Sendrecv(out.data(), count, MPI_INT, remote, 1, in.data(), count,
                                    MPI_INT, remote, 1, link.inter, MPI_STATUS_IGNORE)))
        kit::check_numbered(t, "MPI_Sendrecv", in, remote_serial(link, remote));
    }
  }
}

// The sender frees its request, so only MPI_Comm_disconnect tells it that the buffer is its own
// again. A library that is wrong about that may use the buffer and the count later.
void disconnect(Context& t, const Link& link, MPI_Comm* handle, Traffic traffic) {
  static std::vector<int> out(kRendezvous);
  static int deletions;
  deletions = 0;
  mpi::CommKeyval key;
  SETUP_MPI(t,
            MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, count_deletion, key.address(), nullptr));
  SETUP_MPI(t, MPI_Comm_set_attr(link.inter, key, &deletions));
  const bool has_message = traffic == Traffic::under_way && mpi::rank_in(link.local) == 0;
  if (has_message && link.is_first) {
    std::ranges::copy(kit::numbered(kRendezvous, own_serial(link)), out.begin());
    MPI_Request request = MPI_REQUEST_NULL;
    SETUP_MPI(t, MPI_Isend(out.data(), kRendezvous, MPI_INT, 0, 3, link.inter, &request));
    SETUP_MPI(t, MPI_Request_free(&request));
  } else if (has_message) {
    // Too short a time can hide a defect, but make none up.
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    std::vector<int> in = kit::unwritten(kRendezvous);
    SETUP_MPI(t, MPI_Recv(in.data(), kRendezvous, MPI_INT, 0, 3, link.inter, MPI_STATUS_IGNORE));
    t.check(in == kit::numbered(kRendezvous, remote_serial(link, 0)), "MPI_Comm_disconnect",
            {ProblemKind::early_completion, "returns before a message has left its buffer"});
  }
  if (!CHECK_MPI(t, MPI_Comm_disconnect(handle))) return;
  std::ranges::fill(out, 0);
  t.check(*handle == MPI_COMM_NULL, "the handle after MPI_Comm_disconnect",
          {ProblemKind::wrong_handle, "is not MPI_COMM_NULL"});
  t.check(deletions == 1, "the delete callback in MPI_Comm_disconnect",
          mismatch(deletions == 0 ? ProblemKind::missing_callback : ProblemKind::extra_callback,
                   "1", std::to_string(deletions)));
}

}  // namespace commtest::suites::spawn
