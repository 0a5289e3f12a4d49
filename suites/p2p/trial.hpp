#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "suites/kit/mode.hpp"
#include "suites/kit/stored_trial.hpp"
#include "suites/kit/typing.hpp"

// One message to try, and one rank's part in it.
namespace commtest::suites::p2p {

using namespace kit;

constexpr int kLeastTagBound = 32767;

enum class Send { standard, synchronous, buffered, ready, combined, replacing };

// A posted receive is there before the send starts; a probe finds a message that came first.
enum class Receipt {
  blocking,
  posted,
  persistent,
  probed,
  polled,
  matched,
  polled_match,
  late_start
};

// Who sends to whom, by rank in the communicator.
struct Route {
  int me = 0;
  std::optional<int> to;
  std::optional<int> from;
  bool is_to_self = false;
};

struct Trial {
  Send send = Send::standard;
  Mode mode = Mode::blocking;  // of the send
  Receipt receipt = Receipt::blocking;
  const Typing* typing = nullptr;
  std::int64_t units = 0;
  int distance = 1;  // between the two ranks; on an intercommunicator, the groups face each other
  bool large_count = false;
  bool backwards = false;
  bool swapped = false;  // it is sent with the typing's receive form, and the reverse
  bool any_source = false;
  bool any_tag = false;
  int spare = 0;  // units of room beyond the message
  int tag = 0;
  std::int64_t serial = 0;
  bool at_bottom = false;  // the buffers are MPI_BOTTOM

  bool is_exchange() const { return send >= Send::combined; }  // round a ring, in one call
  bool is_posted() const { return receipt == Receipt::posted || receipt == Receipt::persistent; }
  std::string send_function() const;
  std::string receive_function() const;
  Route route(const Communicator& comm, int me) const;

  harness::TrialKey key() const;
  static Trial restore(const StoredTrial& stored);
};

void perform(Stage& stage, const Trial& trial, const Operand& comm, const Route& route);

}  // namespace commtest::suites::p2p
