// Partitioned requests, which exist so that threads can share one message.

#include <sched.h>

#include <algorithm>
#include <array>

#include "core/mpi/optional.hpp"
#include "suites/threads/team.hpp"
#include "suites/threads/topics.hpp"

namespace commtest::suites::threads {
namespace {

constexpr int kPartitionsEach = 4;
constexpr int kPartitions = kThreads * kPartitionsEach;

// Marks the partitions from `first` that are one thread's.
using Mark = void (*)(Context&, int first, MPI_Request);

constexpr std::pair<const char*, Mark> kMarks[] = {
    {"MPI_Pready",
     [](Context& t, int first, MPI_Request request) {
       for (int i = 0; i < kPartitionsEach; ++i) CHECK_MPI(t, MPI_Pready(first + i, request));
     }},
    {"MPI_Pready_range",
     [](Context& t, int first, MPI_Request request) {
       CHECK_MPI(t, MPI_Pready_range(first, first + kPartitionsEach - 1, request));
     }},
    {"MPI_Pready_list", [](Context& t, int first, MPI_Request request) {
       std::array<int, kPartitionsEach> list = {first + 2, first, first + 3, first + 1};
       CHECK_MPI(t, MPI_Pready_list(kPartitionsEach, list.data(), request));
     }}};

// Each thread fills and marks its share, and then polls for a share of the previous rank's message.
void share_message(Context& t, MPI_Comm comm, int count, const char* function, Mark mark) {
  std::vector<int> out = kit::unwritten(kPartitions * count);
  std::vector<int> in = out;
  std::array<MPI_Request, 2> requests = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  SETUP_MPI(t, MPI_Psend_init(out.data(), kPartitions, count, MPI_INT, next_rank(t), 0, comm,
                              MPI_INFO_NULL, &requests[0]));
  SETUP_MPI(t, MPI_Precv_init(in.data(), kPartitions, count, MPI_INT, previous_rank(t), 0, comm,
                              MPI_INFO_NULL, &requests[1]));
  for (MPI_Request& request : requests) SETUP_MPI(t, MPI_Start(&request));
  run_threads(t, function, [&](Context& t, Thread& thread) {
    const int first = thread.index() * kPartitionsEach;
    for (int i = first; i < first + kPartitionsEach; ++i)
      std::ranges::copy(kit::numbered(count, serial_of(t.rank(), 0, i)), &out[i * count]);
    mark(t, first, requests[0]);
    for (int i = thread.index(); i < kPartitions; i += kThreads) {
      for (int flag = 0; flag == 0; sched_yield()) {
        if (!CHECK_MPI(t, MPI_Parrived(requests[1], i, &flag))) return;
      }
      kit::check_numbered(t, "a partition that has arrived",
                          std::span(in).subspan(i * count, count),
                          serial_of(previous_rank(t), 0, i));
    }
  });
  for (MPI_Request& request : requests) CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
  for (MPI_Request& request : requests) CHECK_MPI(t, MPI_Request_free(&request));
}

void partitions_at_once(Context& t) {
  const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
  for (const auto& row : kMarks) {
    for (const int count : {kEager, kRendezvous / 4}) {
      t.trial({row.first, {{"count", count}}}, [&] {
        for (int round = 0; round < rounds(t, 1); ++round)
          share_message(t, comm, count, row.first, row.second);
      });
    }
  }
}

}  // namespace

harness::Cases partition_cases() {
  return {{.id = "threads.partitions.shared",
           .claim = "Threads mark and await the partitions of one message at once.",
           .source = "Partitioned Point-to-Point Communication",
           .needs = {.symbols = {"MPI_Psend_init"}},
           .run = partitions_at_once}};
}

}  // namespace commtest::suites::threads
