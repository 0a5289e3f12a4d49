#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/harness/expectation.hpp"
#include "core/harness/outcome.hpp"

namespace commtest::harness {

// The step of MPI_Init. Cases count from 0, and the step after the last case is MPI_Finalize.
constexpr int kInitStep = -1;

constexpr char kHowEnds = ';';  // see Record::Kind::died
constexpr std::string_view kCalledExit = "called exit()";

struct Host {
  std::string name;
  std::string launcher_name;  // what the launcher calls it, which may be an address
  RankSet ranks;
};

// The names of the hosts that have any of these ranks.
std::vector<std::string> hosts_of(const RankSet& ranks, const std::vector<Host>& hosts);

JobSize size_of(const std::vector<Host>& hosts);

// What the ranks of a job say that they are.
struct JobFacts {
  using Views = std::map<std::string, RankSet>;  // ranks by the value that they have
  static constexpr std::size_t kMaxViews = 8;  // the ranks of further ones are under kFurtherValues
  static constexpr const char* kUndisclosed = "(set)";

  Views library;
  Views missing_layers;                    // files of LD_PRELOAD that are not loaded
  std::map<std::string, Views> variables;  // the carried ones, as they were before MPI_Init

  // Rank 0's, if JobSpec::describes_run.
  std::string pml;  // Open MPI's choice
  std::map<std::string, std::string> machine;
  std::map<std::string, std::string> settings;  // the library's control variables

  void merge(const JobFacts& other);
};

// One entry of a job's journal. The letter of each kind is its form on the wire.
struct Record {
  enum class Kind : char {
    hello = 'H',    // rank 0, after MPI_Init: `hosts` and `facts`
    input = 'I',    // rank 0 is ready for a piece of the spec: see JobSpec::bytes_on_input
    joined = 'J',   // in place: this rank now writes to the driver's socket
    start = 'S',    // rank 0, before the step
    problem = 'P',  // any rank, at once, in case the step never ends: in `outcome`
    trial = 'T',    // this rank begins the trial that `text` labels: see Uplink::announce_trial()
    alive = 'A',    // rank 0: the step's deadline starts anew
    gave_up = 'U',  // the step cannot end; the one problem of `outcome` says why
    data = 'D',     // Context::publish(): JSON in `text`
    dying = 'K',    // a victim's `outcome`, just before its SIGKILL
    end = 'E',      // the `outcome` of the survivors, and `seconds`
    late = 'L',     // at the deadline this rank was still in the call that `text` labels
    waiting = 'W',  // at the deadline this rank had finished the step
    died = 'X',     // this rank is dying unordered; `text` is how, kHowEnds, and its call's label
    lost = 'G',     // this rank is gone, as a peer found
    bye = 'B',      // MPI_Finalize returned
  };

  Kind kind = Kind::start;
  int rank = 0;
  int step = kInitStep;
  std::string text;
  Outcome outcome;
  std::vector<Host> hosts;
  std::optional<JobFacts> facts;
  double seconds = 0;
  long long written = 0;  // set by the reader: nanoseconds on the wall clock of the rank's host
};

// Adds the hosts and the facts of another rank's hello.
void fold_hello(Record& into, const Record& from);

// One line of ASCII, and back. decode_body() throws std::exception for anything else.
std::string encode_body(const Record& record);
void decode_body(std::string_view body, Record& record);

// Whether the body is just `text`, so that a signal handler can write such a record.
constexpr bool is_plain(Record::Kind kind) {
  return std::string_view("HPKEU").find(static_cast<char>(kind)) == std::string_view::npos;
}

}  // namespace commtest::harness
