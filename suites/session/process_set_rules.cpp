// The process sets of a session, and their groups.

#include <algorithm>

#include "suites/kit/info.hpp"
#include "suites/session/topics.hpp"

namespace commtest::suites::session {
namespace {

constexpr std::size_t kRoomForName = 4096;  // more than MPI_MAX_PSET_NAME_LEN of any library

// The name, and the room that the library says it takes.
std::pair<std::string, int> nth_name(Context& t, const Session& session, int n, int room) {
  std::string text(kRoomForName + 8, '#');
  int length = room;
  CHECK_MPI(t, MPI_Session_get_nth_pset(session, MPI_INFO_NULL, n, &length, text.data()));
  t.check(text.find_first_not_of('#', room) == std::string::npos &&
              (room == 0 || text.find('\0') != std::string::npos),
          "MPI_Session_get_nth_pset",
          {.kind = ProblemKind::stray_write,
           .text = "does not end a name within its room",
           .output = "pset_name"});
  return {room == 0 ? "" : text.substr(0, std::min<std::size_t>(text.find('\0'), room)), length};
}

std::vector<std::string> set_names(Context& t, const Session& session) {
  int count = -1;
  CHECK_MPI(t, MPI_Session_get_num_psets(session, MPI_INFO_NULL, &count));
  t.check(count >= 2, "MPI_Session_get_num_psets",
          {ProblemKind::wrong_value, "gives fewer than the two that every session has"});
  std::vector<std::string> names;
  for (int n = 0; n < count; ++n) names.push_back(nth_name(t, session, n, kRoomForName).first);
  return names;
}

void sets_have_names(Context& t, const Session& session) {
  t.trial({"MPI_Session_get_num_psets"}, [&] {
    const std::vector<std::string> names = set_names(t, session);
    for (const char* name : {kWorldSet, kSelfSet}) {
      const auto scope = t.with("pset_name", name);
      t.check(std::ranges::count(names, name) > 0, "MPI_Session_get_nth_pset",
              {ProblemKind::missing, "does not list a set that every session has"});
    }
    // More may have come.
    std::vector<std::string> again = set_names(t, session);
    again.resize(std::min(again.size(), names.size()));
    expect(t, "MPI_Session_get_nth_pset", "list when asked again", again, names);
  });
  for (const std::string_view room : {"none", "short", "exact", "ample"}) {
    t.trial({"MPI_Session_get_nth_pset", {{"pset_len", std::string(room)}}}, [&] {
      for (int n = 0; const std::string& whole : set_names(t, session)) {
        const int needed = static_cast<int>(whole.size()) + 1;
        const int given = room == "none"    ? 0
                          : room == "short" ? needed / 2
                          : room == "exact" ? needed
                                            : needed + 5;
        const auto [name, length] = nth_name(t, session, n++, given);
        expect(t, "MPI_Session_get_nth_pset", "pset_name", name,
               whole.substr(0, std::max(given - 1, 0)));
        if (length == needed) {
          t.passed();
          continue;
        }
        harness::Symptom symptom =
            mismatch(ProblemKind::wrong_value, std::to_string(needed), std::to_string(length))
                .about("pset_len");
        if (length == given) symptom.kind = ProblemKind::unwritten;
        t.fail("MPI_Session_get_nth_pset", symptom);
      }
    });
  }
}

void sets_become_groups(Context& t, const Session& session) {
  t.trial({"MPI_Session_get_pset_info"}, [&] {
    const mpi::Group world = session.group(kWorldSet);
    for (const std::string& name : set_names(t, session)) {
      const auto scope = t.with("pset_name", name);
      const mpi::Group group = session.group(name);
      int size = -1;
      SETUP_MPI(t, MPI_Group_size(group, &size));
      mpi::Info info;
      if (CHECK_MPI(t, MPI_Session_get_pset_info(session, name.c_str(), info.address())) &&
          t.check(!info.is_null(), "MPI_Session_get_pset_info",
                  {ProblemKind::wrong_handle, "gives MPI_INFO_NULL"})) {
        expect(t, "MPI_Session_get_pset_info", "mpi_size",
               kit::show_value(kit::value_of(t, info, "mpi_size")),
               harness::show(std::to_string(size)));
      }
    }
  });
  t.trial({"MPI_Group_from_session_pset"}, [&] {
    const mpi::Group world = session.group(kWorldSet);
    int result = MPI_UNEQUAL;
    SETUP_MPI(t, MPI_Group_compare(world, session.group(kWorldSet), &result));
    t.check(result == MPI_IDENT, "MPI_Group_from_session_pset",
            {ProblemKind::wrong_value, "gives another group for mpi://WORLD each time"});
    const mpi::Group self = session.group(kSelfSet);
    SETUP_MPI(t, MPI_Group_compare(self, session.group(Ranks{session.rank()}), &result));
    t.check(result == MPI_IDENT, "MPI_Group_from_session_pset",
            {ProblemKind::wrong_value, "gives more or less than this process for mpi://SELF"});
  });
}

}  // namespace

Rules process_set_rules() {
  return {{"session.pset.names",
           "A session lists mpi://WORLD and mpi://SELF. A name is cut to its room, and comes with "
           "the length of the whole.",
           "Runtime Query Functions",
           {"MPI_Session_get_num_psets", "MPI_Session_get_nth_pset"},
           sets_have_names},
          {"session.pset.groups",
           "Each process set gives a group of its mpi_size: the job for mpi://WORLD, and the "
           "process for mpi://SELF.",
           "Processes Sets",
           {"MPI_Session_get_num_psets", "MPI_Session_get_nth_pset", "MPI_Session_get_pset_info"},
           sets_become_groups}};
}

}  // namespace commtest::suites::session
