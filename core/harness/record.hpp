#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/harness/outcome.hpp"

namespace commtest::harness {

// The step of MPI_Init. Cases count from 0, and the step after the last case is MPI_Finalize.
constexpr int kInitStep = -1;

struct Host {
  std::string name;
  std::string launcher_name;  // what the launcher calls it, which may be an address
  RankSet ranks;
};

// One entry of a job's journal. The letter of each kind is its form on the wire.
struct Record {
  enum class Kind : char {
    hello = 'H',    // rank 0, after MPI_Init: `hosts`, and facts about the job in `outcome.notes`
    joined = 'J',   // in place: this rank now writes to the driver's socket
    start = 'S',    // rank 0, before the step
    problem = 'P',  // any rank, at once, in case the step never ends: in `outcome`
    data = 'D',     // Context::publish(): JSON in `text`
    dying = 'K',    // a victim's `outcome`, just before its SIGKILL
    end = 'E',      // the `outcome` of the survivors, and `seconds`
    late = 'L',     // at the deadline this rank was still in the call in `text`
    waiting = 'W',  // at the deadline this rank had finished the step
    died = 'X',     // this rank is dying unordered; `text` says how and in which call
    lost = 'G',     // this rank is gone, as a peer found
    bye = 'B',      // MPI_Finalize returned
  };

  Kind kind = Kind::start;
  int rank = 0;
  int step = kInitStep;
  std::string text;
  Outcome outcome;
  std::vector<Host> hosts;
  double seconds = 0;
};

// One line of ASCII, and back. decode_body() throws std::exception for anything else.
std::string encode_body(const Record& record);
void decode_body(std::string_view body, Record& record);

// Whether the body is just `text`, so that a signal handler can write such a record.
constexpr bool is_plain(Record::Kind kind) {
  return std::string_view("HPKE").find(static_cast<char>(kind)) == std::string_view::npos;
}

}  // namespace commtest::harness
