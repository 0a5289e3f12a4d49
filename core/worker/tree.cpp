#include "core/worker/tree.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>

#include "core/support/clock.hpp"
#include "core/worker/channel.hpp"

namespace commtest::worker {
namespace {

constexpr int kFanOut = 8;
constexpr int kMessageTag = 1;
constexpr int kArrivalTag = 2;

// A rank that waits must keep the library progressing, yet leave the core to ranks that work.
void pause_after(double waited_seconds) {
  if (waited_seconds < 200e-6) {
    sched_yield();
  } else {
    usleep(static_cast<useconds_t>(std::min(waited_seconds / 8, 1e-3) * 1e6));
  }
}

}  // namespace

Tree::Tree(Watchdog& watchdog) : watchdog_(watchdog) {
  int size = 0;
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  PMPI_Comm_dup(MPI_COMM_WORLD, &comm_);
  PMPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN);
  members_ = RankSet::all(size);
}

void Tree::gather(harness::Record& record, const Fold& fold) {
  for (const int child : children()) {
    harness::Record part{.kind = record.kind};
    harness::decode_body(receive(child), part);
    fold(record, part);
  }
  if (!is_root()) send(parent(), harness::encode_body(record));
}

void Tree::broadcast(std::string& text) {
  if (!is_root()) text = receive(parent());
  for (const int child : children()) send(child, text);
}

std::vector<int> Tree::children() const {
  std::vector<int> ranks;
  const long long first = members_.index_of(rank_) * static_cast<long long>(kFanOut) + 1;
  for (long long i = first; i < first + kFanOut && i < members_.size(); ++i) {
    ranks.push_back(members_.at(static_cast<int>(i)));
  }
  return ranks;
}

int Tree::parent() const { return members_.at((members_.index_of(rank_) - 1) / kFanOut); }

void Tree::send(int peer, const std::string& text) {
  const int length = static_cast<int>(text.size());
  MPI_Request request = MPI_REQUEST_NULL;
  await(peer, PMPI_Isend(&length, 1, MPI_INT, peer, kMessageTag, comm_, &request), request);
  if (length == 0) return;
  await(peer, PMPI_Isend(text.data(), length, MPI_CHAR, peer, kMessageTag, comm_, &request),
        request);
}

std::string Tree::receive(int peer) {
  int length = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  await(peer, PMPI_Irecv(&length, 1, MPI_INT, peer, kMessageTag, comm_, &request), request);
  std::string text(length, '\0');
  if (length == 0) return text;
  await(peer, PMPI_Irecv(text.data(), length, MPI_CHAR, peer, kMessageTag, comm_, &request),
        request);
  return text;
}

void Tree::await(int peer, int posted, MPI_Request& request) {
  const double since = monotonic_seconds();
  for (int code = posted, done = 0; code == MPI_SUCCESS;) {
    code = PMPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (code == MPI_SUCCESS && done != 0) return;
    if (watchdog_.expired()) relay_arrivals();
    pause_after(monotonic_seconds() - since);
  }
  channel().send_about(peer, harness::Record::Kind::lost);
  for (;;) pause();
}

// In place, ranks on other hosts have no line to the driver. Past the deadline they tell the root
// that they have arrived, which leaves those who have not.
void Tree::relay_arrivals() {
  const int root = members_.at(0);
  if (channel().fd < 0 && std::exchange(announced_step_, channel().step) != channel().step) {
    MPI_Request request = MPI_REQUEST_NULL;
    if (PMPI_Isend(nullptr, 0, MPI_CHAR, root, kArrivalTag, comm_, &request) == MPI_SUCCESS) {
      PMPI_Request_free(&request);
    }
  }
  MPI_Status status;
  for (int found = 0; is_root();) {
    if (PMPI_Iprobe(MPI_ANY_SOURCE, kArrivalTag, comm_, &found, &status) != MPI_SUCCESS) return;
    if (found == 0) return;
    PMPI_Recv(nullptr, 0, MPI_CHAR, status.MPI_SOURCE, kArrivalTag, comm_, MPI_STATUS_IGNORE);
    channel().send_about(status.MPI_SOURCE, harness::Record::Kind::waiting);
  }
}

}  // namespace commtest::worker
