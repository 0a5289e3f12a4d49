#include <fmt/format.h>
#include <mpi.h>

#include <cstring>
#include <list>
#include <random>
#include <stdexcept>
#include <thread>

#include "core/mpi/checks.hpp"
#include "core/support/clock.hpp"
#include "suites/accept/probes.hpp"

namespace commtest::suites::accept {
namespace {

using commtest::accept::kDelay;
using commtest::accept::kRate;
using commtest::accept::Measurement;
using commtest::accept::quantile;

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

// Below 32767, the least MPI_TAG_UB, and clear of the tags of the Router and of other cases.
int tag_for(const Exchange& exchange) {
  return (exchange.timed ? 22000 : 12000) + 2 * (exchange.serial % 5000);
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

const std::vector<unsigned char>& pattern() {
  static const auto bytes = [] {
    std::vector<unsigned char> random_bytes(kLargest + kShifts);
    std::ranges::generate(random_bytes,
                          [random = std::minstd_rand()]() mutable { return random(); });
    return random_bytes;
  }();
  return bytes;
}

// The two ends take turns: one asks for payloads and times them, the other serves.
class Link {
 public:
  Link(harness::Context& t, const Exchange& exchange)
      : t_(t), exchange_(exchange), tag_(tag_for(exchange)) {}

  Measurement run() {
    try {
      if (t_.rank() > exchange_.partner) serve();
      ask();
      if (t_.rank() < exchange_.partner) serve();
    } catch (const Silence& silence) {
      result_.silence = silence.what();
      buffers(true);
    }
    return result_;
  }

 private:
  void ask() {
    if (exchange_.timed) {
      result_.figures[kDelay] = latency();
      result_.figures[kRate] = bandwidth();
    } else {
      fetch(kSmall);
      fetch(kFirstLarge);
    }
    send_request(0);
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

  double bandwidth() {
    std::vector<double> rates;
    double spent = 0;
    for (int bytes = kFirstLarge; rates.size() < kFewestSamples || spent < kBulkSeconds;) {
      const double seconds = fetch(bytes);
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
    unsigned char* const inbox = buffers_.inbox.data();
    MPI_Request request = MPI_REQUEST_NULL;
    require(TRY_MPI(t_, MPI_Irecv(inbox, bytes, MPI_BYTE, exchange_.partner, tag_ + 1,
                                  MPI_COMM_WORLD, &request)));
    const double start = monotonic_seconds();
    send_request(bytes);
    await(request, bytes, MPI_Test);
    const double seconds = monotonic_seconds() - start;
    verify(inbox, pattern_ + buffers_.asked.shift, bytes);
    return seconds;
  }

  void send_request(int bytes) {
    buffers_.asked = {bytes, (buffers_.asked.shift + 1) % kShifts};
    MPI_Request request = MPI_REQUEST_NULL;
    require(PMPI_Isend(&buffers_.asked, sizeof(Request), MPI_BYTE, exchange_.partner, tag_,
                       MPI_COMM_WORLD, &request));
    await(request, sizeof(Request), PMPI_Test);
  }

  void serve() {
    while (true) {
      MPI_Request request = MPI_REQUEST_NULL;
      require(PMPI_Irecv(&buffers_.heard, sizeof(Request), MPI_BYTE, exchange_.partner, tag_,
                         MPI_COMM_WORLD, &request));
      await(request, sizeof(Request), PMPI_Test);
      const auto [bytes, shift] = buffers_.heard;
      if (bytes == 0) return;
      if (bytes < 0 || bytes > kLargest || shift < 0 || shift >= kShifts) {
        result_.corruption = fmt::format("rank {} received a garbled request", t_.rank());
        throw Silence(result_.corruption);
      }
      require(TRY_MPI(t_, MPI_Isend(pattern_ + shift, bytes, MPI_BYTE, exchange_.partner, tag_ + 1,
                                    MPI_COMM_WORLD, &request)));
      await(request, bytes, MPI_Test);
    }
  }

  void await(MPI_Request& request, int bytes, decltype(&MPI_Test) test) const {
    const double deadline = monotonic_seconds() + exchange_.patience;
    for (int done = 0;; std::this_thread::yield()) {
      require(test(&request, &done, MPI_STATUS_IGNORE));
      if (done != 0) return;
      if (monotonic_seconds() > deadline) {
        throw Silence(
            fmt::format("a message of {} bytes between ranks {} and {} did not arrive in {} s",
                        bytes, t_.rank(), exchange_.partner, exchange_.patience));
      }
    }
  }

  void require(int code) const {
    if (code == MPI_SUCCESS) return;
    throw Silence(fmt::format("a message between ranks {} and {} failed with {}", t_.rank(),
                              exchange_.partner, mpi::class_name(mpi::error_class(code))));
  }

  void verify(const unsigned char* observed, const unsigned char* expected, int bytes) {
    if (!result_.corruption.empty() || std::memcmp(observed, expected, bytes) == 0) return;
    const auto [wrong, right] = std::mismatch(observed, observed + bytes, expected);
    result_.corruption =
        fmt::format("byte {} of {} from rank {} to rank {}: expected {:#04x}, observed {:#04x}",
                    wrong - observed, bytes, exchange_.partner, t_.rank(), *right, *wrong);
  }

  harness::Context& t_;
  Exchange exchange_;
  int tag_;  // of requests; payloads have the next one
  Buffers& buffers_ = buffers(false);
  const unsigned char* pattern_ = pattern().data();
  Measurement result_;
};

}  // namespace

Measurement probe_link(harness::Context& t, const Exchange& exchange) {
  return Link(t, exchange).run();
}

}  // namespace commtest::suites::accept
