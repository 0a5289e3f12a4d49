#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "core/mpi/checks.hpp"
#include "core/mpi/ulfm.hpp"
#include "suites/ulfm/communicators.hpp"

// The checks that many cases share. The dead are those whose death the Context has ordered.
namespace commtest::suites::ulfm {

// For a call with several legal outcomes.
bool check_one_of(Context& t, std::string_view call, int observed_class,
                  std::initializer_list<int> legal_classes);

void check_revoked(Context& t, MPI_Comm comm, bool expected);

// Collective. Every rank revokes for itself, so none has to wait for the news.
void revoke_everywhere(Context& t, const Communicator& team);

// A library may learn of a death as late as the first call that must fail for it. These receive
// from each of the dead, after which the library has to know.
void notice(Context& t, const Communicator& team, const RankSet& dead);
void notice_in_world(Context& t, const RankSet& dead);

Ranks failed_ranks(Context& t, MPI_Comm comm);
void check_failed(Context& t, MPI_Comm comm, const RankSet& expected);
void check_ack(Context& t, MPI_Comm comm, int num_to_ack, int expected);

// What `rank` brings to the agreement of this round: each rank clears a bit of its own, and over
// three rounds every bit comes out both set and clear.
unsigned flag_of(int rank, int round);
unsigned and_of_flags(const Ranks& ranks, int round);
void check_flag(Context& t, std::string_view call, int observed, unsigned expected);

// Collective. Agreements must end in this class, with the AND of the living peers' flags.
void check_agree(Context& t, const Communicator& team, int expected_class);
void check_iagree(Context& t, const Communicator& team, int expected_class);

// Collective. `comm` must hold the living members of `parent` in their order, and be as good as
// new. Without a new communicator the case fails and ends.
Communicator check_shrunk(Context& t, const Communicator& parent, mpi::Comm comm);
Communicator check_shrink(Context& t, const Communicator& team);

// Collective. The communicator has no dead member, and reduces, gathers and agrees correctly.
void check_usable(Context& t, const Communicator& team);

// Collective. Takes a communicator whose dead are noticed but not acknowledged through agreement,
// acknowledgement and shrinking, and judges each step. The communicator may be revoked.
Communicator check_recovery(Context& t, const Communicator& team);

}  // namespace commtest::suites::ulfm
