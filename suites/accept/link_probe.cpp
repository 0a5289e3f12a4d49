#include <fmt/format.h>
#include <mpi.h>

#include <cstring>
#include <list>
#include <random>
#include <stdexcept>
#include <thread>

#include "core/mpi/checks.hpp"
#include "core/support/clock.hpp"
#include "core/support/machine.hpp"
#include "suites/accept/probes.hpp"

namespace commtest::suites::accept {
namespace {

using commtest::accept::kDelay;
using commtest::accept::kDuplex;
using commtest::accept::kRate;
using commtest::accept::Measurement;
using commtest::accept::quantile;
using commtest::accept::Segments;

constexpr int kSmall = 8;
constexpr int kFirstLarge = 64 << 10;
constexpr int kLargest = 4 << 20;
constexpr int kShifts = 4093;  // each payload starts elsewhere in the pattern, so stale data shows

constexpr std::size_t kMostPings = 200;
constexpr double kPingSeconds = 0.02;
// Messages double until one takes this long, which outlasts the burst of a traffic shaper.
constexpr double kSampleSeconds = 0.015;
constexpr std::size_t kFewestSamples = 5;
constexpr double kBulkSeconds = 0.05;
// How long the first ranks may take by themselves, while the others wait.
constexpr double kPatiencesForFirstRanks = 3;
constexpr std::chrono::milliseconds kNapWhileWaiting(1);

// Below 32767, the least MPI_TAG_UB, and clear of the tags of the Router and of other cases.
int tag_for(const Exchange& exchange) {
  return (exchange.timed ? 22000 : 12000) + 4 * (exchange.serial % 2500);
}

// A message did not arrive in time, or MPI gave up on it.
class Silence : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Request {
  int bytes = 0;  // 0 ends the turn
  int shift = 0;
};

// These outlive an exchange, because the transfers of an abandoned one cannot be taken back.
struct Buffers {
  std::vector<unsigned char> inbox = std::vector<unsigned char>(kLargest);
  Request asked;
  Request heard;
};

Buffers& buffers(bool fresh) {
  static std::list<Buffers> all(1);
  if (fresh) all.emplace_back();
  return all.back();
}

std::int64_t payload_bytes = 0;

const std::vector<unsigned char>& pattern() {
  static const auto bytes = [] {
    std::vector<unsigned char> random_bytes(kLargest + kShifts);
    std::ranges::generate(random_bytes,
                          [random = std::minstd_rand()]() mutable { return random(); });
    return random_bytes;
  }();
  return bytes;
}

// Two partners take turns: one asks for payloads and times them, the other serves. Then the first
// rank of all orders swaps between all partners, and times those.
class Link {
 public:
  Link(harness::Context& t, const Exchange& exchange)
      : t_(t), exchange_(exchange), tag_(tag_for(exchange)) {
    const bool is_low = std::ranges::count(exchange.low, t.rank()) > 0;
    const std::vector<int>& own = is_low ? exchange.low : exchange.high;
    is_first_ = own.front() == t.rank();
    partner_ =
        (is_low ? exchange.high : exchange.low)[std::ranges::find(own, t.rank()) - own.begin()];
  }

  Measurement run() {
    const bool counts_loss = is_first_ && exchange_.timed && exchange_.load_seconds == 0;
    const Segments before = counts_loss ? commtest::accept::read_segments() : Segments();
    try {
      if (exchange_.load_seconds == 0 && (is_first_ || !exchange_.timed)) take_turns();
      if (exchange_.timed) t_.rank() == leader() ? lead_swaps() : follow_swaps();
    } catch (const Silence& silence) {
      result_.silence = silence.what();
      buffers(true);
    }
    if (counts_loss) result_.segments = commtest::accept::read_segments() - before;
    return result_;
  }

 private:
  enum Tag { kRequest, kPayload, kOrder, kSwap };

  int leader() const { return exchange_.low.front(); }

  void take_turns() {
    if (t_.rank() > partner_) serve();
    if (exchange_.timed) {
      result_.figures[kDelay] = latency();
      result_.figures[kRate] = bandwidth(&Link::fetch);
      result_.where = "towards " + machine::host_name();
    } else {
      fetch(kSmall);
      fetch(kFirstLarge);
    }
    next_request(0);
    tell(partner_, kRequest);
    if (t_.rank() < partner_) serve();
  }

  double latency() {
    fetch(kSmall);  // waits for the partner, and for the connection
    std::vector<double> microseconds;
    const double start = monotonic_seconds();
    while (microseconds.size() < kFewestSamples ||
           (microseconds.size() < kMostPings && monotonic_seconds() - start < kPingSeconds)) {
      microseconds.push_back(fetch(kSmall) / 2 * 1e6);
    }
    return quantile(kDelay, microseconds, 0.9);
  }

  // `sample` moves that many bytes, and returns the seconds that it took.
  double bandwidth(double (Link::*sample)(int)) {
    std::vector<double> rates;
    double spent = 0;
    for (int bytes = kFirstLarge; rates.size() < kFewestSamples || spent < kBulkSeconds;) {
      const double seconds = (this->*sample)(bytes);
      if (seconds < kSampleSeconds && bytes < kLargest) {
        bytes *= 2;
        rates.clear();
        spent = 0;
        continue;
      }
      rates.push_back(bytes / seconds / 1e6);
      spent += seconds;
      if (spent > exchange_.patience / 4) break;
    }
    return quantile(kRate, rates, 0.7);
  }

  // Returns the seconds from the request to the end of the payload.
  double fetch(int bytes) {
    MPI_Request request = receive_payload(bytes, kPayload);
    const double start = monotonic_seconds();
    next_request(bytes);
    tell(partner_, kRequest);
    await(request, partner_, bytes, MPI_Test);
    const double seconds = monotonic_seconds() - start;
    verify(buffers_.asked);
    return seconds;
  }

  void serve() {
    while (hear(partner_, kRequest)) {
      MPI_Request request = send_payload(buffers_.heard, kPayload);
      await(request, partner_, buffers_.heard.bytes, MPI_Test);
    }
  }

  std::vector<int> followers() const {
    std::vector<int> ranks(exchange_.low.begin() + 1, exchange_.low.end());
    ranks.insert(ranks.end(), exchange_.high.begin(), exchange_.high.end());
    return ranks;
  }

  void lead_swaps() {
    timed_swap(kSmall);  // waits for the other ranks, and for their connections
    result_.figures[kDuplex] =
        2 * static_cast<double>(exchange_.low.size()) *
        (exchange_.load_seconds > 0 ? sustained() : bandwidth(&Link::timed_swap));
    next_request(0);
    for (const int rank : followers()) tell(rank, kOrder);
  }

  // Unlike bandwidth(), it takes the mean: the best moments are those when other pairs pause. Its
  // first third is for those that start late.
  double sustained() {
    const double start = monotonic_seconds();
    double moved = 0;
    double spent = 0;
    for (int bytes = kFirstLarge;
         spent == 0 || monotonic_seconds() - start < exchange_.load_seconds;) {
      const double seconds = timed_swap(bytes);
      if (monotonic_seconds() - start > exchange_.load_seconds / 3) {
        moved += bytes;
        spent += seconds;
      }
      if (seconds < kSampleSeconds / 2 && bytes < kLargest) bytes *= 2;
    }
    return moved / spent / 1e6;
  }

  // Returns the seconds until the last rank has its payload.
  double timed_swap(int bytes) {
    const double start = monotonic_seconds();
    next_request(bytes);
    for (const int rank : followers()) tell(rank, kOrder);
    swap(buffers_.asked);
    for (const int rank : followers()) hear(rank, kOrder);
    const double seconds = monotonic_seconds() - start;
    verify(buffers_.asked);
    return seconds;
  }

  void follow_swaps() {
    for (bool is_idle = !is_first_ && exchange_.load_seconds == 0; hear(leader(), kOrder, is_idle);
         is_idle = false) {
      buffers_.asked = buffers_.heard;
      swap(buffers_.asked);
      tell(leader(), kOrder);
      verify(buffers_.asked);
    }
  }

  void swap(const Request& what) {
    // Where the later rank receives first, the earlier one's answer to its send may wait behind a
    // whole payload. The directions then take turns, and load an uplink by half.
    const bool sends_first = exchange_.load_seconds > 0;
    MPI_Request out = sends_first ? send_payload(what, kSwap) : MPI_REQUEST_NULL;
    MPI_Request in = receive_payload(what.bytes, kSwap);
    if (!sends_first) out = send_payload(what, kSwap);
    await(in, partner_, what.bytes, MPI_Test);
    await(out, partner_, what.bytes, MPI_Test);
  }

  MPI_Request receive_payload(int bytes, Tag tag) {
    MPI_Request request = MPI_REQUEST_NULL;
    require(TRY_MPI(t_, MPI_Irecv(buffers_.inbox.data(), bytes, MPI_BYTE, partner_, tag_ + tag,
                                  MPI_COMM_WORLD, &request)),
            partner_);
    return request;
  }

  MPI_Request send_payload(const Request& what, Tag tag) {
    MPI_Request request = MPI_REQUEST_NULL;
    require(TRY_MPI(t_, MPI_Isend(pattern_ + what.shift, what.bytes, MPI_BYTE, partner_, tag_ + tag,
                                  MPI_COMM_WORLD, &request)),
            partner_);
    return request;
  }

  void next_request(int bytes) { buffers_.asked = {bytes, (buffers_.asked.shift + 1) % kShifts}; }

  void tell(int rank, Tag tag) {
    MPI_Request request = MPI_REQUEST_NULL;
    require(PMPI_Isend(&buffers_.asked, sizeof(Request), MPI_BYTE, rank, tag_ + tag, MPI_COMM_WORLD,
                       &request),
            rank);
    await(request, rank, sizeof(Request), PMPI_Test);
  }

  // Returns whether the request is for a payload.
  bool hear(int rank, Tag tag, bool is_idle = false) {
    MPI_Request request = MPI_REQUEST_NULL;
    require(PMPI_Irecv(&buffers_.heard, sizeof(Request), MPI_BYTE, rank, tag_ + tag, MPI_COMM_WORLD,
                       &request),
            rank);
    await(request, rank, sizeof(Request), PMPI_Test, is_idle);
    const auto [bytes, shift] = buffers_.heard;
    if (bytes >= 0 && bytes <= kLargest && shift >= 0 && shift < kShifts) return bytes > 0;
    result_.corruption = fmt::format("rank {} received a garbled request", t_.rank());
    throw Silence(result_.corruption);
  }

  // An idle rank leaves the cores to those that are being timed.
  void await(MPI_Request& request, int rank, int bytes, decltype(&MPI_Test) test,
             bool is_idle = false) const {
    const double patience = exchange_.patience * (is_idle ? kPatiencesForFirstRanks : 1);
    const double deadline = monotonic_seconds() + patience;
    for (int done = 0;;
         is_idle ? std::this_thread::sleep_for(kNapWhileWaiting) : std::this_thread::yield()) {
      require(test(&request, &done, MPI_STATUS_IGNORE), rank);
      if (done != 0) return;
      if (monotonic_seconds() > deadline) {
        throw Silence(
            fmt::format("a message of {} bytes between ranks {} and {} did not arrive in {} s",
                        bytes, t_.rank(), rank, patience));
      }
    }
  }

  void require(int code, int rank) const {
    if (code == MPI_SUCCESS) return;
    throw Silence(fmt::format("a message between ranks {} and {} failed with {}", t_.rank(), rank,
                              mpi::class_name(mpi::error_class(code))));
  }

  void verify(const Request& what) {
    const unsigned char* const observed = buffers_.inbox.data();
    const unsigned char* const expected = pattern_ + what.shift;
    const int bytes = what.bytes;
    payload_bytes += bytes;
    if (!result_.corruption.empty() || std::memcmp(observed, expected, bytes) == 0) return;
    const auto [wrong, right] = std::mismatch(observed, observed + bytes, expected);
    result_.corruption =
        fmt::format("byte {} of {} from rank {} to rank {}: expected {:#04x}, observed {:#04x}",
                    wrong - observed, bytes, partner_, t_.rank(), *right, *wrong);
  }

  harness::Context& t_;
  const Exchange& exchange_;
  int tag_;  // the first of four
  int partner_;
  bool is_first_;  // of its host
  Buffers& buffers_ = buffers(false);
  const unsigned char* pattern_ = pattern().data();
  Measurement result_;
};

}  // namespace

std::int64_t received_payload_bytes() { return payload_bytes; }

Measurement probe_link(harness::Context& t, const Exchange& exchange) {
  return Link(t, exchange).run();
}

}  // namespace commtest::suites::accept
