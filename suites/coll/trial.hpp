#pragma once

#include <cstdint>

#include "suites/coll/collectives.hpp"
#include "suites/coll/peers.hpp"
#include "suites/kit/bottom.hpp"
#include "suites/kit/stored_trial.hpp"
#include "suites/kit/typing.hpp"

namespace commtest::suites::coll {

// The counts and displacements of the v and w forms.
enum class Spread {
  even,     // as the plain form would have them
  growing,  // mostly with gaps between the blocks
  holes,    // likewise; some are empty, and the blocks lie in reverse order
  few,      // most ranks have nothing to give, and displacements are negative
  far,      // even, but the last block lies past 2^31 bytes
};
constexpr int kSmallSpreads = 4;

// One call to try. It is the same on all ranks.
struct Trial {
  Function function;
  const Typing* typing;
  std::int64_t units = 0;  // of the typing, in a typical block
  int root = 0;            // a world rank
  bool in_place = false;
  Spread spread = Spread::even;
  bool nulls = false;  // arguments that MPI is to ignore are null, and not merely unused
  bool mixed = false;  // the ranks differ in their datatypes: odd ones swap the typing's two forms
  std::int64_t serial = 0;
  bool at_bottom = false;  // the buffers are MPI_BOTTOM

  harness::TrialKey key(const Peers& peers) const;
  static Trial restore(const StoredTrial& stored);
};

// One rank's part in a trial, in steps, so that several can be in flight.
class Exchange {
 public:
  Exchange(Stage& stage, const Peers& peers, const Trial& trial);

  void start();
  void finish();  // waits, unless the request is complete, and checks the buffers
  void free_request();

  // All of these; a persistent request is started again with new data.
  void perform();

  // The first half of start(): it leaves a persistent request to the caller to start.
  void prepare();

  static const Variable& request();
  // Whether its calls have succeeded. Wrong data is no reason to leave the peers waiting.
  bool is_sound() const { return is_sound_; }

 private:
  struct Side {
    Operand buffer;
    Operands arguments;  // from the buffer to the datatype
    Blocks before;       // what it holds when the call starts
    Blocks after;
    bool exists = false;
  };

  Side make_side(bool sends);

  Stage& stage_;
  const Peers& peers_;
  Trial trial_;
  Bottom bottom_{stage_};
  Side send_;
  Side receive_;
  Operands operands_;
  int round_ = -1;
  bool is_sound_ = true;
};

// This rank's part in a trial, from start to end.
void perform(Stage& stage, const Peers& peers, const Trial& trial);

}  // namespace commtest::suites::coll
