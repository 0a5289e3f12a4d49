#include <fmt/format.h>
#include <mpi.h>

#include <algorithm>
#include <cstdint>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "core/mpi/yielding.hpp"
#include "core/support/clock.hpp"
#include "suites/accept/probes.hpp"

namespace commtest::suites::accept {
namespace {

using commtest::accept::Measurement;

// Of ints: 4 bytes, 1 KiB, 64 KiB and 4 MiB.
constexpr std::array kCounts = {1, 256, 16 << 10, 1 << 20};
constexpr int kRootsOfSmallBroadcasts = 4;
constexpr int kMessageTag = 10;

// The calls of everyday traffic on one communicator. Each has data of its own.
class Traffic {
 public:
  Traffic(harness::Context& t, MPI_Comm comm, Measurement& result)
      : t_(t), comm_(comm), rank_(mpi::rank_in(comm)), size_(mpi::size_of(comm)), result_(result) {}

  void pass(int number) {
    for (const int count : kCounts) {
      const auto scope = t_.with("count", count);
      ring(count);
      const int roots = count == kCounts.back() ? 1 : std::min(size_, kRootsOfSmallBroadcasts);
      for (int root = 0; root < roots; ++root) broadcast(count, (number + root) % size_);
      allreduce<int>(count, MPI_INT, "MPI_INT");
      allreduce<double>((count + 1) / 2, MPI_DOUBLE, "MPI_DOUBLE");
    }
    // All blocks together stay within twice the largest message.
    const int largest = std::max(1, 2 * kCounts.back() / std::max(2, size_));
    for (const int count : {1, std::min(kCounts[1], largest), largest}) {
      const auto scope = t_.with("count", count);
      allgather(count);
      alltoall(count);
    }
  }

 private:
  int value(int from, int to, std::size_t index) const {
    return static_cast<int>(static_cast<std::uint32_t>(index + 1) * 2654435761U + salt_ * 40503U +
                            from * 7919U + to * 104729U);
  }

  void begin(std::size_t sent, std::size_t received) {
    t_.renew_deadline();
    ++salt_;
    in_.resize(sent);
    out_.assign(received, 0);
  }

  void fill(std::vector<int>& data, std::size_t start, int count, int to = 0) const {
    for (int i = 0; i < count; ++i) data[start + i] = value(rank_, to, i);
  }

  void ring(int count) {
    const int next = (rank_ + 1) % size_;
    const int previous = (rank_ + size_ - 1) % size_;
    MPI_Request request = MPI_REQUEST_NULL;
    begin(count, count);
    fill(in_, 0, count);
    SETUP_MPI(t_, MPI_Irecv(out_.data(), count, MPI_INT, previous, kMessageTag, comm_, &request));
    SETUP_MPI(t_, MPI_Send(in_.data(), count, MPI_INT, next, kMessageTag, comm_));
    SETUP_MPI(t_, MPI_Wait(&request, MPI_STATUS_IGNORE));
    verify("MPI_Send", out_, [&](std::size_t i) { return value(previous, 0, i); });

    begin(count, count);
    fill(in_, 0, count);
    SETUP_MPI(t_, MPI_Isend(in_.data(), count, MPI_INT, previous, kMessageTag, comm_, &request));
    SETUP_MPI(t_,
              MPI_Recv(out_.data(), count, MPI_INT, next, kMessageTag, comm_, MPI_STATUS_IGNORE));
    SETUP_MPI(t_, MPI_Wait(&request, MPI_STATUS_IGNORE));
    verify("MPI_Recv", out_, [&](std::size_t i) { return value(next, 0, i); });
  }

  void broadcast(int count, int root) {
    begin(0, count);
    if (rank_ == root) fill(out_, 0, count);
    SETUP_MPI(t_, MPI_Bcast(out_.data(), count, MPI_INT, root, comm_));
    verify("MPI_Bcast", out_, [&](std::size_t i) { return value(root, 0, i); });
  }

  // The terms are small enough for every sum to be exact.
  template <class T>
  void allreduce(int count, MPI_Datatype type, const char* type_name) {
    constexpr int kPeriod = 64;
    const auto scope = t_.with("datatype", type_name);
    begin(0, 0);
    const auto shared = [&](std::size_t i) { return static_cast<T>(value(0, 0, i) % kPeriod); };
    T own_parts = 0;
    for (int rank = 0; rank < size_; ++rank) own_parts += 1 + rank % kPeriod;
    std::vector<T> terms(count);
    std::vector<T> sums(count);
    for (int i = 0; i < count; ++i) terms[i] = shared(i) + 1 + rank_ % kPeriod;
    SETUP_MPI(t_, MPI_Allreduce(terms.data(), sums.data(), count, type, MPI_SUM, comm_));
    verify("MPI_Allreduce", sums, [&](std::size_t i) { return shared(i) * size_ + own_parts; });
  }

  void allgather(int count) {
    begin(count, static_cast<std::size_t>(count) * size_);
    fill(in_, 0, count);
    SETUP_MPI(t_, MPI_Allgather(in_.data(), count, MPI_INT, out_.data(), count, MPI_INT, comm_));
    verify("MPI_Allgather", out_, [&](std::size_t i) { return value(i / count, 0, i % count); });
  }

  void alltoall(int count) {
    const std::size_t all = static_cast<std::size_t>(count) * size_;
    begin(all, all);
    for (int to = 0; to < size_; ++to) fill(in_, static_cast<std::size_t>(to) * count, count, to);
    SETUP_MPI(t_, MPI_Alltoall(in_.data(), count, MPI_INT, out_.data(), count, MPI_INT, comm_));
    verify("MPI_Alltoall", out_, [&](std::size_t i) { return value(i / count, rank_, i % count); });
  }

  template <class T>
  void verify(const char* call, const std::vector<T>& observed, const auto& expected) {
    for (std::size_t i = 0; i < observed.size(); ++i) {
      if (observed[i] == expected(i)) continue;
      const harness::Symptom symptom =
          harness::shown_by(ProblemKind::wrong_value, "gives wrong data",
                            fmt::format("element {} of {}", i, observed.size()),
                            fmt::to_string(expected(i)), fmt::to_string(observed[i]));
      t_.fail(call, symptom);
      if (result_.corruption.empty())
        result_.corruption = fmt::format("{} on rank {}, {}", call, t_.rank(), symptom.example);
      return;
    }
    t_.passed();
  }

  harness::Context& t_;
  MPI_Comm comm_;
  int rank_;
  int size_;
  Measurement& result_;
  std::uint32_t salt_ = 0;
  std::vector<int> in_;
  std::vector<int> out_;
};

}  // namespace

Measurement probe_traffic(harness::Context& t, const RankSet& ranks, int shift, double seconds) {
  const mpi::Yielding yielding;
  std::vector<int> order = ranks.list();
  std::vector<mpi::Comm> comms;
  const bool is_world = ranks.size() == t.size();
  if (!is_world) comms.push_back(communicator_of(t, order));
  std::ranges::rotate(order, order.begin() + shift);
  if (shift > 0) comms.push_back(communicator_of(t, order));

  Measurement result;
  std::vector<Traffic> each;
  if (is_world) each.emplace_back(t, MPI_COMM_WORLD, result);
  for (const mpi::Comm& comm : comms) each.emplace_back(t, comm, result);
  // It gives the root of the large broadcast, so all ranks of a probe must agree on it.
  static int passes_of_world = 0;
  const double end = monotonic_seconds() + seconds;
  for (int more = 1; more != 0;) {
    const int number = is_world ? passes_of_world++ : 0;
    for (Traffic& traffic : each) traffic.pass(number);
    more = monotonic_seconds() < end && result.corruption.empty() ? 1 : 0;
    PMPI_Allreduce(MPI_IN_PLACE, &more, 1, MPI_INT, MPI_LAND,
                   is_world ? MPI_COMM_WORLD : comms.front());
  }
  return result;
}

}  // namespace commtest::suites::accept
