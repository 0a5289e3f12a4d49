#include "suites/p2p/pair.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "core/mpi/comms.hpp"
#include "core/support/clock.hpp"

namespace commtest::suites::p2p {
namespace {

constexpr int kSerialStep = 100000;

std::string rank_text(int rank) {
  if (rank == MPI_PROC_NULL) return "MPI_PROC_NULL";
  return rank == MPI_ANY_SOURCE ? "MPI_ANY_SOURCE" : std::to_string(rank);
}

std::string tag_text(int tag) { return tag == MPI_ANY_TAG ? "MPI_ANY_TAG" : std::to_string(tag); }

}  // namespace

void Pair::signal() const { PMPI_Send(nullptr, 0, MPI_INT, peer, 0, signals); }

void Pair::await() const { PMPI_Recv(nullptr, 0, MPI_INT, peer, 0, signals, MPI_STATUS_IGNORE); }

bool Pair::is_signalled_within(double seconds) const {
  int has_come = 0;
  for (const double end = monotonic_seconds() + seconds;
       has_come == 0 && monotonic_seconds() < end;)
    PMPI_Iprobe(peer, 0, signals, &has_come, MPI_STATUS_IGNORE);
  return has_come != 0;
}

void Pair::meet() const {
  PMPI_Sendrecv(nullptr, 0, MPI_INT, peer, 0, nullptr, 0, MPI_INT, peer, 0, signals,
                MPI_STATUS_IGNORE);
}

void in_pairs(Context& t, const std::function<void(const Pair&)>& body) {
  const mpi::Comm signals = mpi::duplicate(t, MPI_COMM_WORLD);
  for (const int distance : std::set{1, t.size() / 2}) {
    const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
    const bool is_low = t.rank() / distance % 2 == 0;
    const int peer = t.rank() + (is_low ? distance : -distance);
    if (peer < t.size()) body({comm, peer, is_low == (distance == 1), signals});
  }
}

int largest_tag(Context& t) {
  int* upper_bound = nullptr;
  int is_set = 0;
  SETUP_MPI(t, MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &upper_bound, &is_set));
  return is_set != 0 ? *upper_bound : 32767;
}

Ints::Ints(int count) : values_(count + 2 * kGuard, kBlank) {}

void Ints::fill(int serial) {
  for (int i = 0; i < count(); ++i) data()[i] = serial * kSerialStep + i;
}

bool Ints::expect(Context& t, std::string_view subject, int serial, int length) const {
  if (length < 0) length = count();
  for (int i = -kGuard; i < count() + kGuard; ++i) {
    const bool is_data = i >= 0 && i < length;
    const int right = is_data ? serial * kSerialStep + i : kBlank;
    const int found = values_[kGuard + i];
    if (found == right) continue;
    const auto [kind, text] =
        !is_data          ? std::pair(ProblemKind::stray_write, "writes where no data belongs")
        : found == kBlank ? std::pair(ProblemKind::unwritten, "leaves data unwritten")
        : found % kSerialStep == i
            ? std::pair(ProblemKind::wrong_order, "gives the data of another message")
            : std::pair(ProblemKind::wrong_value, "gives wrong data");
    return t.fail(subject,
                  harness::shown_by(kind, text, fmt::format("element {} of {}", i, count()),
                                    std::to_string(right), std::to_string(found)));
  }
  return t.passed();
}

void Ints::expect_guards(Context& t, std::string_view subject) const {
  Ints outside = *this;
  std::fill_n(outside.data(), count(), kBlank);
  outside.expect_blank(t, subject);
}

MPI_Status spoilt_status() {
  MPI_Status status;
  std::memset(&status, 0x15, sizeof status);
  return status;
}

void expect_status(Context& t, std::string_view subject, const MPI_Status& status, int source,
                   int tag, int count) {
  const auto expect = [&](const char* field, const std::string& right, const std::string& found) {
    if (found == right) return t.passed();
    return t.fail(
        subject, harness::shown_by(ProblemKind::wrong_value, fmt::format("gives a wrong {}", field),
                                   "", right, found)
                     .about(field));
  };
  int counted = -1;
  CHECK_SYNC_MPI(t, MPI_Get_count(&status, MPI_INT, &counted));
  expect("MPI_SOURCE", rank_text(source), rank_text(status.MPI_SOURCE));
  expect("MPI_TAG", tag_text(tag), tag_text(status.MPI_TAG));
  expect("count", std::to_string(count), std::to_string(counted));
}

void expect_null(Context& t, std::string_view subject, MPI_Request request, bool is_null) {
  t.check(
      (request == MPI_REQUEST_NULL) == is_null, subject,
      {ProblemKind::wrong_handle, is_null ? "does not set the request to MPI_REQUEST_NULL"
                                          : "sets a request that lives on to MPI_REQUEST_NULL"});
}

bool completes_soon(Context& t, MPI_Request& request) {
  int done = 0;
  const double end = monotonic_seconds() + kSecondsToErr;
  do {
    SETUP_MPI(t, MPI_Test(&request, &done, MPI_STATUS_IGNORE));
  } while (done == 0 && monotonic_seconds() < end);
  return done != 0;
}

}  // namespace commtest::suites::p2p
