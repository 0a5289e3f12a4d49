// Communicator hints. MPI 3.1 has MPI_Comm_dup pass them on; from 4.0 no call does.
#include <fmt/ranges.h>

#include <algorithm>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "core/mpi/library.hpp"
#include "core/mpi/optional.hpp"
#include "suites/win_info/hints.hpp"
#include "suites/win_info/topics.hpp"

namespace commtest::suites::win_info {
namespace {

using harness::Context;

// It is given and read back, but no message or collective runs under it: on Open MPI those
// sometimes hang.
constexpr const char* kOvertaking = "mpi_assert_allow_overtaking";

Entries matching_assertions() {
  Entries entries = all_changed(communicator_hints());
  entries.erase(kOvertaking);
  return entries;
}

HintWatch watch(Context& t, MPI_Comm comm, const char* origin, const Entries& given,
                const Entries& inherited = {}) {
  return {t,
          communicator_hints(),
          {.object = fmt::format("a communicator from {}", origin),
           .set_name = "MPI_Comm_set_info",
           .set = [comm](MPI_Info info) { return MPI_Comm_set_info(comm, info); },
           .get_name = "MPI_Comm_get_info",
           .get = [comm](MPI_Info* info) { return MPI_Comm_get_info(comm, info); }},
          given,
          inherited};
}

struct HintedComm {
  HintedComm(Context& t, MPI_Comm parent, const Entries& given)
      : comm(dup_with_info(t, parent, given)),
        hints(watch(t, comm, "MPI_Comm_dup_with_info", given)) {}

  static mpi::Comm dup_with_info(Context& t, MPI_Comm parent, const Entries& given) {
    const mpi::Info info = make_info(t, given);
    mpi::Comm copy;
    if (!CHECK_MPI(t, MPI_Comm_dup_with_info(parent, info, copy.address()))) {
      throw harness::LeaveCase();
    }
    return copy;
  }

  mpi::Comm comm;
  HintWatch hints;
};

enum class Matching { exact, wildcards };

// Collective. Passes a number round the ring; wildcards also get a buffer longer than the message.
void check_messages_arrive(Context& t, MPI_Comm comm, Matching matching) {
  const int me = mpi::rank_in(comm);
  const int size = mpi::size_of(comm);
  const int previous = (me + size - 1) % size;
  const bool exact = matching == Matching::exact;
  const int source = exact ? previous : MPI_ANY_SOURCE;
  int received[2] = {-1, -1};
  CHECK_MPI(t, MPI_Sendrecv(&me, 1, MPI_INT, (me + 1) % size, 5, received, exact ? 1 : 2, MPI_INT,
                            source, exact ? 5 : MPI_ANY_TAG, comm, MPI_STATUS_IGNORE));
  t.equal("the message from the previous rank", received[0], previous);
}

void given_at_creation(Context& t) {
  const HintedComm plain(t, MPI_COMM_WORLD, {});
  std::vector<std::string> honoured;
  for (const Hint& hint : communicator_hints()) {
    const HintedComm hinted(t, MPI_COMM_WORLD, {{hint.key, "true"}, {kUnknownKey, "1"}});
    check_default_is_shown(hint, plain.hints, hinted.hints);
    if (hint.key != kOvertaking) check_messages_arrive(t, hinted.comm, Matching::exact);
    if (hinted.hints.reports(hint.key, "true")) honoured.push_back(hint.key);
  }
  t.note("communicator hints honoured", honoured.empty() ? "none"
                                        : honoured.size() == communicator_hints().size()
                                            ? "all"
                                            : fmt::to_string(fmt::join(honoured, ", ")));
}

void changed_later(Context& t) {
  HintedComm bystander(t, MPI_COMM_WORLD, {});
  HintedComm hinted(t, MPI_COMM_WORLD, {});
  for (const auto& [key, value] : matching_assertions()) hinted.hints.change({{key, value}});
  hinted.hints.change({});
  hinted.hints.change({{kUnknownKey, "1"}});
  bystander.hints.expect_unchanged("MPI_Comm_set_info on another communicator");
  check_messages_arrive(t, hinted.comm, Matching::exact);
  check_messages_arrive(t, bystander.comm, Matching::wildcards);
  hinted.hints.change({{kOvertaking, "true"}});
}

void comm_info_is_a_new_object(Context& t) {
  HintedComm hinted(t, MPI_COMM_WORLD, {{"mpi_assert_no_any_tag", "true"}});
  const mpi::Info info = hinted.hints.fetch();
  if (info.is_null()) return;
  CHECK_MPI(t, MPI_Info_set(info, "mpi_assert_no_any_tag", "false"));
  CHECK_MPI(t, MPI_Info_set(info, "mpi_assert_no_any_source", "true"));
  hinted.hints.expect_unchanged("a change to the result of MPI_Comm_get_info");
}

void dup_with_info_replaces(Context& t) {
  HintedComm parent(t, MPI_COMM_WORLD, matching_assertions());
  const HintedComm child(t, parent.comm, {});
  check_messages_arrive(t, child.comm, Matching::wildcards);
  const HintedComm sibling(t, parent.comm, {{"mpi_assert_no_any_tag", "false"}});
  parent.hints.expect_unchanged("MPI_Comm_dup_with_info");
}

// What a library reports must be fit to be given back to it, also as a copy.
void hcounting_from_hints(Context& t) {
  HintedComm first(t, MPI_COMM_WORLD, matching_assertions());
  mpi::Info info = first.hints.fetch();
  mpi::Comm parent = std::move(first.comm);
  for (int generation = 1; generation <= 2 && !info.is_null(); ++generation) {
    const auto scope = t.with("generation", generation);
    Entries given = entries_of(t, info);
    // Keys of the library's own are not judged.
    std::erase_if(given, [](const auto& entry) {
      return std::ranges::count(communicator_hints(), entry.first, &Hint::key) == 0;
    });
    mpi::Info copy;
    mpi::Comm child;
    if (!CHECK_MPI(t, MPI_Info_dup(info, copy.address())) ||
        !CHECK_MPI(t, MPI_Comm_dup_with_info(parent, copy, child.address()))) {
      return;
    }
    parent = std::move(child);
    info = watch(t, parent, "MPI_Comm_dup_with_info", given).fetch();
    check_messages_arrive(t, parent, Matching::exact);
  }
}

void idup_with_info_replaces(Context& t) {
  const HintedComm parent(t, MPI_COMM_WORLD, matching_assertions());
  const Entries given = {{"mpi_assert_exact_length", "true"}};
  const mpi::Info info = make_info(t, given);
  mpi::Comm child;
  MPI_Request request = MPI_REQUEST_NULL;
  if (!CHECK_MPI(t, MPI_Comm_idup_with_info(parent.comm, info, child.address(), &request))) return;
  if (!CHECK_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE))) return;
  watch(t, child, "MPI_Comm_idup_with_info", given);
  check_messages_arrive(t, child, Matching::exact);
}

int idup(MPI_Comm comm, MPI_Comm* copy) {
  MPI_Request request = MPI_REQUEST_NULL;
  const int code = MPI_Comm_idup(comm, copy, &request);
  return code != MPI_SUCCESS ? code : MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int split(MPI_Comm comm, MPI_Comm* part) { return MPI_Comm_split(comm, 0, 0, part); }

void inheritance(Context& t) {
  constexpr std::pair<const char*, int (*)(MPI_Comm, MPI_Comm*)> kConstructors[] = {
      {"MPI_Comm_dup", MPI_Comm_dup}, {"MPI_Comm_idup", idup}, {"MPI_Comm_split", split}};
  const Entries given = matching_assertions();
  const bool may_inherit = !mpi::claims_standard(4, 0);
  HintedComm parent(t, MPI_COMM_WORLD, given);
  for (const auto& [name, construct] : kConstructors) {
    mpi::Comm child;
    t.entering(name);
    mpi::require_success(t, name, construct(parent.comm, child.address()));
    HintWatch hints = watch(t, child, name, {}, may_inherit ? given : Entries{});
    check_messages_arrive(t, child, may_inherit ? Matching::exact : Matching::wildcards);
    hints.change(all_defaults(communicator_hints()));
    parent.hints.expect_unchanged("MPI_Comm_set_info on a communicator made from it");
  }
}

}  // namespace

harness::Cases communicator_hint_cases() {
  const char* const source = "MPI, Communicator Info";
  return {
      {.id = "win-info.comm.given",
       .claim = "A communicator shows each hint at its default or as it was given.",
       .source = source,
       .run = given_at_creation},
      {.id = "win-info.comm.changed",
       .claim = "MPI_Comm_set_info touches only the hints and communicator it names.",
       .source = source,
       .run = changed_later},
      {.id = "win-info.comm.returned-info",
       .claim = "The result of MPI_Comm_get_info is a copy.",
       .source = source,
       .run = comm_info_is_a_new_object},
      {.id = "win-info.comm.dup-with-info",
       .claim = "MPI_Comm_dup_with_info passes on none of the old hints.",
       .source = source,
       .run = dup_with_info_replaces},
      {.id = "win-info.comm.generations",
       .claim = "The hints that a communicator reports can be given to its child, and that one's "
                "to the next.",
       .source = source,
       .run = hcounting_from_hints},
      {.id = "win-info.comm.idup-with-info",
       .claim = "MPI_Comm_idup_with_info passes on none of the old hints.",
       .source = source,
       .needs = {.symbols = {"MPI_Comm_idup_with_info"}},
       .run = idup_with_info_replaces},
      {.id = "win-info.comm.inheritance",
       .claim = "From MPI 4.0 a new communicator inherits no hint; before, it has its own copy.",
       .source = source,
       .run = inheritance}};
}

}  // namespace commtest::suites::win_info
