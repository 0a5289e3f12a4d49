// Communicators from the groups of a session, and what is made of them.

#include <algorithm>
#include <array>
#include <fstream>
#include <numeric>

#include "core/mpi/comms.hpp"
#include "suites/kit/scratch_folder.hpp"
#include "suites/kit/window_maker.hpp"
#include "suites/session/topics.hpp"

namespace commtest::suites::session {
namespace {

constexpr const char* kFromGroup = "MPI_Comm_create_from_group";
constexpr const char* kFromGroups = "MPI_Intercomm_create_from_groups";
constexpr std::size_t kLongestPortableTag = 62;  // MPI_MAX_STRINGTAG_LEN is at least 63

Ranks every_second(const Ranks& ranks, int parity) {
  Ranks some;
  std::ranges::copy_if(ranks, std::back_inserter(some),
                       [&](int rank) { return rank % 2 == parity; });
  return some;
}

Ranks in_reverse(Ranks ranks) {
  std::ranges::reverse(ranks);
  return ranks;
}

// What both constructors attach.
void expect_handler_and_tags(Context& t, const char* call, MPI_Comm comm) {
  mpi::Errhandler handler;
  CHECK_SYNC_MPI(t, MPI_Comm_get_errhandler(comm, handler.address()));
  t.check(handler.get() == MPI_ERRORS_RETURN, call,
          {.kind = ProblemKind::wrong_handle,
           .text = "does not attach its error handler",
           .output = "errhandler"});
  int* largest_tag = nullptr;
  int flag = 0;
  CHECK_SYNC_MPI(t, MPI_Comm_get_attr(comm, MPI_TAG_UB, &largest_tag, &flag));
  t.check(
      flag != 0 && *largest_tag >= 32767, call,
      {.kind = ProblemKind::missing, .text = "does not attach MPI_TAG_UB", .output = "MPI_TAG_UB"});
}

void groups_become_communicators(Context& t, const Session& session) {
  // First, so that it may be the first communicator that the process asks for.
  t.trial({kFromGroup, {{"group", "MPI_GROUP_EMPTY"}}}, [&] {
    MPI_Comm comm = MPI_COMM_SELF;
    // It is local.
    if (session.rank() == 0 &&
        CHECK_MPI(t, MPI_Comm_create_from_group(MPI_GROUP_EMPTY, "nobody", MPI_INFO_NULL,
                                                MPI_ERRORS_RETURN, &comm)))
      t.check(comm == MPI_COMM_NULL, kFromGroup,
              {ProblemKind::wrong_handle, "does not give MPI_COMM_NULL"});
  });
  const Ranks all = session.everyone();
  const std::array<std::pair<const char*, Ranks>, 4> shapes = {
      {{"mpi://WORLD", all},
       {"reversed", in_reverse(all)},
       {"halves", in_reverse(every_second(all, session.rank() % 2))},
       {"one process", {session.rank()}}}};
  for (const auto& [name, members] : shapes) {
    t.trial({kFromGroup, {{"group", name}}}, [&] {
      // Groups that share no process may share a tag.
      const mpi::Comm comm =
          session.communicator(members, fmt::format("{:.<{}}", name, kLongestPortableTag));
      expect(t, kFromGroup, "size", mpi::size_of(comm), static_cast<int>(members.size()));
      session.expect_peers(kFromGroup, comm, members);
      expect_handler_and_tags(t, kFromGroup, comm);
    });
  }
}

void own_handler_is_attached(Context& t, const Session& session) {
  t.trial({kFromGroup, {{"errhandler", "the user's"}}}, [&] {
    mpi::Errhandler own;
    mpi::Errhandler found;
    mpi::Comm comm;
    SETUP_MPI(t, MPI_Comm_create_errhandler(mpi::ignore_error, own.address()));
    if (!CHECK_MPI(t, MPI_Comm_create_from_group(session.group(kWorldSet), "own handler",
                                                 MPI_INFO_NULL, own, comm.address())))
      return;
    CHECK_SYNC_MPI(t, MPI_Comm_get_errhandler(comm, found.address()));
    t.check(found.get() == own.get(), kFromGroup,
            {.kind = ProblemKind::wrong_handle,
             .text = "does not attach its error handler",
             .output = "errhandler"});
  });
}

void groups_face_each_other(Context& t, const Session& session) {
  const int parity = session.rank() % 2;
  const Ranks local = in_reverse(every_second(session.everyone(), parity));
  const Ranks remote = in_reverse(every_second(session.everyone(), 1 - parity));
  for (const bool last_leads : {false, true}) {
    if (t.size() < 2) break;
    t.trial({kFromGroups, {{"leaders", last_leads ? "last" : "first"}}}, [&] {
      const mpi::Group ours = session.group(local);
      const mpi::Group theirs = session.group(remote);
      const int our_leader = last_leads ? static_cast<int>(local.size()) - 1 : 0;
      const int their_leader = last_leads ? static_cast<int>(remote.size()) - 1 : 0;
      const char* const tag = last_leads ? "last lead" : "first lead";
      mpi::Comm comm;
      if (!CHECK_MPI(t, MPI_Intercomm_create_from_groups(ours, our_leader, theirs, their_leader,
                                                         tag, MPI_INFO_NULL, MPI_ERRORS_RETURN,
                                                         comm.address())) ||
          !t.check(!comm.is_null(), kFromGroups,
                   {ProblemKind::wrong_handle, "gives a member MPI_COMM_NULL"}))
        return;
      expect(t, kFromGroups, "size", mpi::size_of(comm), static_cast<int>(local.size()));
      session.expect_peers(kFromGroups, comm, remote);
      expect_handler_and_tags(t, kFromGroups, comm);
    });
  }
  t.trial({kFromGroups, {{"remote_group", "MPI_GROUP_EMPTY"}}}, [&] {
    if (session.rank() != 0) return;  // it is local
    const mpi::Group self = session.group(kSelfSet);
    MPI_Comm comm = MPI_COMM_SELF;
    if (CHECK_MPI(t, MPI_Intercomm_create_from_groups(self, 0, MPI_GROUP_EMPTY, 0, "nobody",
                                                      MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm)))
      t.check(comm == MPI_COMM_NULL, kFromGroups,
              {ProblemKind::wrong_handle, "does not give MPI_COMM_NULL"});
  });
}

// A library may agree on the identity of such a communicator only with its first message.
void messages_keep_apart(Context& t, const Session& session) {
  const int me = session.rank();
  const int next = (me + 1) % t.size();
  const int last = (me + t.size() - 1) % t.size();
  for (const int count : {1, 100'000}) {
    t.trial({"MPI_Isend", {{"count", count}}}, [&] {
      const std::array comms = {
          session.communicator(session.everyone(), fmt::format("one of {}", count)),
          session.communicator(session.everyone(), fmt::format("two of {}", count))};
      const auto message = [&](int rank, int which) {
        std::vector<int> data(count);
        std::iota(data.begin(), data.end(), 10 * rank + which);
        return data;
      };
      const std::array sent = {message(me, 0), message(me, 1)};
      std::array<MPI_Request, 2> requests = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
      for (const int which : {0, 1})
        CHECK_MPI(t, MPI_Isend(sent.at(which).data(), count, MPI_INT, next, 7, comms.at(which),
                               &requests.at(which)));
      for (const int which : {1, 0}) {
        std::vector<int> arrived(count, -1);
        MPI_Status status{};
        CHECK_MPI(t, MPI_Recv(arrived.data(), count, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG,
                              comms.at(which), &status));
        t.check(arrived == message(last, which), "MPI_Recv",
                {.text = "gives another message than the one that was sent", .output = "buf"});
        expect(t, "MPI_Recv", "MPI_SOURCE", status.MPI_SOURCE, last);
      }
      CHECK_SYNC_MPI(t, MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE));
    });
  }
}

void traffic_is_ordinary(Context& t, const Session& session) {
  messages_keep_apart(t, session);
  const Ranks all = session.everyone();
  const auto derive = [&](const char* call, const Ranks& members,
                          const std::function<int(MPI_Comm, MPI_Comm*)>& make) {
    t.trial({call}, [&] {
      const mpi::Comm parent = session.communicator(all, call);
      mpi::Comm comm;
      t.entering(call);
      if (mpi::check_class(t, call, make(parent, comm.address()), MPI_SUCCESS) &&
          t.check(!comm.is_null(), call,
                  {ProblemKind::wrong_handle, "gives a member MPI_COMM_NULL"}))
        session.expect_peers(call, comm, members);
    });
  };
  const int me = session.rank();
  derive("MPI_Comm_dup", all,
         [](MPI_Comm parent, MPI_Comm* made) { return MPI_Comm_dup(parent, made); });
  derive("MPI_Comm_idup", all, [](MPI_Comm parent, MPI_Comm* made) {
    MPI_Request request = MPI_REQUEST_NULL;
    const int code = MPI_Comm_idup(parent, made, &request);
    return code == MPI_SUCCESS ? MPI_Wait(&request, MPI_STATUS_IGNORE) : code;
  });
  derive(
      "MPI_Comm_split", in_reverse(every_second(all, me % 2)),
      [&](MPI_Comm parent, MPI_Comm* made) { return MPI_Comm_split(parent, me % 2, -me, made); });
  derive("MPI_Cart_create", all, [&](MPI_Comm parent, MPI_Comm* made) {
    const int length = t.size();
    const int is_periodic = 1;
    return MPI_Cart_create(parent, 1, &length, &is_periodic, 0, made);
  });
  t.trial({"MPI_Iallreduce"}, [&] {
    const mpi::Comm comm = session.communicator(all, "sum");
    int sum = me + 1;
    MPI_Request request = MPI_REQUEST_NULL;
    CHECK_MPI(t, MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm, &request));
    CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
    expect(t, "MPI_Iallreduce", "sum", sum, t.size() * (t.size() + 1) / 2);
  });
}

void communicators_have_windows(Context& t, const Session& session) {
  int has_world = 0;
  SETUP_MPI(t, MPI_Initialized(&has_world));
  for (const kit::Flavour flavour :
       {kit::Flavour::create, kit::Flavour::allocate, kit::Flavour::shared}) {
    const char* const call = kit::constructor_name(flavour);
    t.trial({call}, [&] {
      const mpi::Comm comm = session.communicator(session.everyone(), call);
      kit::WindowMaker maker(t, flavour, comm);
      // What the library does for the world it must do here.
      const int refusal =
          has_world != 0 ? kit::WindowMaker(t, flavour, MPI_COMM_WORLD).refusal() : maker.refusal();
      if (!t.warn_unless(refusal == MPI_SUCCESS, call,
                         {ProblemKind::wrong_error, "is refused in this job, and so not tested"}))
        return;
      const kit::Window window = maker.make();
      const int size = mpi::size_of(maker.comm());
      const int me = mpi::rank_in(maker.comm());
      const int sent = 100 + me;
      CHECK_SYNC_MPI(t, MPI_Win_fence(0, window.win));
      CHECK_MPI(t, MPI_Put(&sent, 1, MPI_INT, (me + 1) % size, 0, 1, MPI_INT, window.win));
      CHECK_SYNC_MPI(t, MPI_Win_fence(MPI_MODE_NOSUCCEED, window.win));
      expect(t, "MPI_Put", "value at the target", *static_cast<int*>(window.base),
             100 + (me + size - 1) % size);
    });
  }
}

void communicators_have_files(Context& t, const Session& session) {
  t.trial({"MPI_File_open"}, [&] {
    const mpi::Comm comm = session.communicator(session.everyone(), "files");
    kit::in_scratch_folder(t, comm, [&](const kit::Communicator& sharers) {
      const int size = mpi::size_of(sharers.comm);
      const int me = mpi::rank_in(sharers.comm);
      constexpr MPI_Offset kInt = sizeof(int);
      MPI_File file = MPI_FILE_NULL;
      if (!CHECK_MPI(t, MPI_File_open(sharers.comm, "ranks", MPI_MODE_CREATE | MPI_MODE_WRONLY,
                                      MPI_INFO_NULL, &file)))
        return;
      CHECK_MPI(t, MPI_File_write_at_all(file, me * kInt, &me, 1, MPI_INT, MPI_STATUS_IGNORE));
      CHECK_MPI(t, MPI_File_close(&file));
      SETUP_MPI(t, MPI_Barrier(sharers.comm));
      Ranks written(size, -1);
      std::ifstream("ranks").read(reinterpret_cast<char*>(written.data()), size * kInt);
      expect(t, "MPI_File_write_at_all", "file", written, RankSet::all(size).list());
    });
  });
}

}  // namespace

Rules communicator_rules() {
  const char* const source = "The Sessions Model";
  return {
      {"session.comm.from_group",
       "A group of a session gives a communicator of its order, with the error handler and "
       "MPI_TAG_UB. The empty group gives none.",
       "Communicator Constructors",
       {},
       groups_become_communicators},
      {"session.comm.handler",
       "That error handler may be the user's own.",
       "Communicator Constructors",
       {},
       own_handler_is_attached},
      {"session.comm.inter",
       "Two such groups give an intercommunicator, whoever leads them.",
       "Inter-Communicator Operations",
       {kFromGroups},
       groups_face_each_other},
      {"session.comm.traffic",
       "Such communicators keep their messages apart, run collectives, and are parents of others.",
       source,
       {},
       traffic_is_ordinary},
      {"session.comm.windows",
       "They have windows, as MPI_COMM_WORLD does.",
       source,
       {},
       communicators_have_windows},
      {"session.comm.files", "They open and write files.", source, {}, communicators_have_files}};
}

}  // namespace commtest::suites::session
