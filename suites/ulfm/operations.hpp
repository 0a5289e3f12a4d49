#pragma once

#include <string_view>
#include <vector>

#include "suites/ulfm/communicators.hpp"

// Every kind of send, receive and collective, as tables, for cases in which the call cannot
// succeed and only its error class matters.
namespace commtest::suites::ulfm {

// The arguments of one call, and the memory that it may use until it has completed.
struct Call {
  Call(const Communicator& team, int peer_or_root, int ints = 1);

  MPI_Comm comm;
  int peer;   // the source, the destination or the root
  int count;  // 1 for a collective
  std::vector<int> out;
  std::vector<int> in;
  std::vector<int> counts;
  std::vector<int> offsets;
  std::vector<int> byte_offsets;
  std::vector<MPI_Datatype> types;
  MPI_Request request = MPI_REQUEST_NULL;
  mpi::Comm made;
};

// Which ranks cannot complete a call while one rank, the absentee, never makes its own.
enum class Stuck {
  nobody,  // the data may be buffered
  all,
  all_if_absentee_is_root,
  root,
  higher_ranks,
};

struct Operation {
  const char* name;
  Stuck stuck;
  int (*start)(Call&);  // a nonblocking one leaves its request in the Call
};

using Operations = std::vector<Operation>;

Operations blocking_transfers();
Operations nonblocking_transfers();
Operations blocking_collectives();
Operations nonblocking_collectives();
Operations constructors();

// For giving the calls that a library is known to get wrong a case of their own.
using Names = std::vector<std::string_view>;
Operations only(Operations operations, const Names& names);
Operations except(Operations operations, const Names& names);
Operations operator+(Operations first, const Operations& second);

inline const Names kReduceScatters = {"MPI_Ireduce_scatter", "MPI_Ireduce_scatter_block"};
inline constexpr int kLargeCount = 1 << 16;  // of ints: past the eager limit of common transports

// Each yields an error class. perform() starts the call and waits for it.
int start(Context& t, const Operation& operation, Call& call);
int finish(Context& t, const Operation& operation, Call& call);
int perform(Context& t, const Operation& operation, Call& call);

// On a communicator in world order: the root or peer that makes most ranks depend on the absentee,
// and the check that a call ended in `error_class` if this rank is among them, or may have if it is
// not.
int peer_against(const Context& t, const Operation& operation, int absentee);
void check_ending(Context& t, const Operation& operation, int absentee, int observed_class,
                  int error_class);

}  // namespace commtest::suites::ulfm
