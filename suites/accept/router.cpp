#include "suites/accept/router.hpp"

#include <mpi.h>

#include <list>
#include <string>
#include <thread>

#include "core/support/clock.hpp"
#include "core/support/json_file.hpp"

namespace commtest::suites::accept {
namespace {

constexpr int kFirstTag = 11000;
constexpr std::chrono::milliseconds kNap(2);
// One call may advance a transport by only one step, and some are polled only now and then.
constexpr int kLooksPerNap = 16;

struct PendingSend {
  std::string text;
  MPI_Request request = MPI_REQUEST_NULL;
};

// A send over a dead link never ends, so its buffer must outlive the case.
std::list<PendingSend>& pending_sends() {
  static std::list<PendingSend> sends;
  return sends;
}

void drop_delivered() {
  pending_sends().remove_if([](PendingSend& send) {
    int done = 0;
    return PMPI_Test(&send.request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done != 0;
  });
}

}  // namespace

Router::Router(int channel) : tag_(kFirstTag + channel) { PMPI_Comm_rank(MPI_COMM_WORLD, &rank_); }

void Router::send(int to, int via, const Json& body) {
  dispatch(via, {{"from", rank_}, {"to", to}, {"body", body}});
}

std::optional<Message> Router::receive(double deadline) {
  while (true) {
    for (int looks = 0; looks < kLooksPerNap; ++looks) {
      if (auto message = look()) return message;
    }
    drop_delivered();
    if (monotonic_seconds() > deadline) return std::nullopt;
    std::this_thread::sleep_for(kNap);
  }
}

void Router::dispatch(int rank, const Json& envelope) const {
  PendingSend& send = pending_sends().emplace_back(PendingSend{dump_json(envelope)});
  PMPI_Isend(send.text.data(), static_cast<int>(send.text.size()), MPI_CHAR, rank, tag_,
             MPI_COMM_WORLD, &send.request);
}

std::optional<Message> Router::look() {
  int arrived = 0;
  MPI_Status status;
  PMPI_Iprobe(MPI_ANY_SOURCE, tag_, MPI_COMM_WORLD, &arrived, &status);
  if (arrived == 0) return std::nullopt;
  int size = 0;
  PMPI_Get_count(&status, MPI_CHAR, &size);
  std::string text(size, '\0');
  PMPI_Recv(text.data(), size, MPI_CHAR, status.MPI_SOURCE, tag_, MPI_COMM_WORLD,
            MPI_STATUS_IGNORE);

  const Json envelope = Json::parse(text);
  const int to = envelope.at("to");
  if (to == rank_) return Message{envelope.at("from"), status.MPI_SOURCE, envelope.at("body")};
  dispatch(to, envelope);
  return std::nullopt;
}

}  // namespace commtest::suites::accept
