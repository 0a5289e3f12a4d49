// What the tool interface lists. No index past the last is tried: that is undefined.

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "suites/env/calls.hpp"
#include "suites/env/tool.hpp"

namespace commtest::suites::env {
namespace {

constexpr const char* kNoSuchName = "commtest_has_no_such_name";

std::string tool_code_name(int code) {
#define NAMED(constant) \
  {                     \
    constant, #constant \
  }
  static const std::map<int, std::string> names = {NAMED(MPI_SUCCESS),
                                                   NAMED(MPI_T_ERR_MEMORY),
                                                   NAMED(MPI_T_ERR_NOT_INITIALIZED),
                                                   NAMED(MPI_T_ERR_CANNOT_INIT),
                                                   NAMED(MPI_T_ERR_INVALID_INDEX),
                                                   NAMED(MPI_T_ERR_INVALID_HANDLE),
                                                   NAMED(MPI_T_ERR_INVALID_NAME),
                                                   NAMED(MPI_T_ERR_INVALID),
                                                   NAMED(MPI_T_ERR_CVAR_SET_NOT_NOW),
                                                   NAMED(MPI_T_ERR_CVAR_SET_NEVER),
                                                   NAMED(MPI_T_ERR_PVAR_NO_STARTSTOP),
                                                   NAMED(MPI_T_ERR_PVAR_NO_WRITE),
                                                   NAMED(MPI_T_ERR_PVAR_NO_ATOMIC)};
#undef NAMED
  return names.contains(code) ? names.at(code) : fmt::format("code {}", code);
}

int count_from(Context& t, const char* call, int (*get)(int*)) {
  int count = -1;
  t.entering(call);
  check_tool_code(t, call, get(&count), MPI_SUCCESS);
  t.check(count >= 0, call, {ProblemKind::wrong_value, "gives no number"});
  return std::max(count, 0);
}

void check_enumeration(Context& t, MPI_T_enum enumeration) {
  if (enumeration == MPI_T_ENUM_NULL) return;
  int items = -1;
  tool_text(t, "MPI_T_enum_get_info", [&](char* name, int* length) {
    return MPI_T_enum_get_info(enumeration, &items, name, length);
  });
  t.check(items >= 0, "MPI_T_enum_get_info",
          {ProblemKind::wrong_value, "gives no number of items"});
  for (int item = 0, value = 0; item < items; ++item) {
    tool_text(t, "MPI_T_enum_get_item", [&](char* name, int* length) {
      return MPI_T_enum_get_item(enumeration, item, &value, name, length);
    });
  }
}

// The indices that a category lists must be there, and no more of them than were asked for.
void check_members(Context& t, const char* call, int category, int count, int limit,
                   int (*get)(int, int, int*)) {
  constexpr int kUnset = -99;
  for (const int room : {count, count / 2}) {
    std::vector<int> indices(count + 1, kUnset);
    t.entering(call);
    if (!check_tool_code(t, call, get(category, room, indices.data()), MPI_SUCCESS)) continue;
    t.check(std::all_of(indices.begin(), indices.begin() + room,
                        [&](int i) { return i >= 0 && i < limit; }),
            call, {ProblemKind::wrong_value, "gives an index that does not exist"});
    t.check(indices[room] == kUnset, call,
            {ProblemKind::stray_write, "writes more indices than there is room for"});
  }
}

}  // namespace

bool check_tool_code(Context& t, const char* call, int code, int expected) {
  if (code == expected) return t.passed();
  return t.fail(call,
                mismatch(ProblemKind::wrong_error, tool_code_name(expected), tool_code_name(code)));
}

std::optional<std::string> tool_text(Context& t, const char* call, const GetText& get) {
  t.entering(call);
  int needed = 0;
  const int code = get(nullptr, &needed);
  if (code == MPI_T_ERR_INVALID_INDEX || code == MPI_T_ERR_INVALID) return std::nullopt;
  if (!check_tool_code(t, call, code, MPI_SUCCESS) || !t.check(needed > 1, call,
                                                               {.kind = ProblemKind::missing,
                                                                .text = "gives no length of a name",
                                                                .output = "name_len"}))
    return std::nullopt;
  std::string whole;
  for (const int room : {needed + 3, std::min(needed - 1, 4)}) {
    std::string text(needed + 8, '#');
    int length = room;
    if (!check_tool_code(t, call, get(text.data(), &length), MPI_SUCCESS)) return std::nullopt;
    t.check(text.find_last_not_of('#') < static_cast<std::size_t>(room), call,
            {ProblemKind::stray_write, "writes past the room for a name"});
    text.resize(std::min(text.find('\0'), text.size()));
    if (room > needed) {
      whole = text;
      expect<std::vector<int>>(t, call, "name_len", {needed, length},
                               std::vector(2, static_cast<int>(text.size()) + 1));
    } else {
      expect(t, call, "piece of a name", text, whole.substr(0, room - 1));
    }
  }
  return whole;
}

std::vector<ToolVariable> control_variables(Context& t) {
  std::vector<ToolVariable> variables;
  std::set<MPI_T_enum> enumerations;
  const int count = count_from(t, "MPI_T_cvar_get_num", MPI_T_cvar_get_num);
  int verbosity = 0;
  int found = -1;
  for (int index = 0; index < count; ++index) {
    ToolVariable one{index};
    const auto name = tool_text(t, "MPI_T_cvar_get_info", [&](char* text, int* length) {
      int no_description = 0;
      return MPI_T_cvar_get_info(index, text, length, &verbosity, &one.type, &one.enumeration,
                                 nullptr, &no_description, &one.binding, &one.scope);
    });
    if (!name) continue;
    const auto scope = t.with("name", one.name = *name);
    if (CHECK_TOOL(t, MPI_T_cvar_get_index(name->c_str(), &found), MPI_SUCCESS))
      expect(t, "MPI_T_cvar_get_index", "index", found, index);
    if (enumerations.insert(one.enumeration).second) check_enumeration(t, one.enumeration);
    variables.push_back(std::move(one));
  }
  CHECK_TOOL(t, MPI_T_cvar_get_index(kNoSuchName, &found), MPI_T_ERR_INVALID_NAME);
  return variables;
}

std::vector<ToolVariable> performance_variables(Context& t) {
  std::vector<ToolVariable> variables;
  const int count = count_from(t, "MPI_T_pvar_get_num", MPI_T_pvar_get_num);
  int verbosity = 0;
  int found = -1;
  for (int index = 0; index < count; ++index) {
    ToolVariable one{index};
    const auto name = tool_text(t, "MPI_T_pvar_get_info", [&](char* text, int* length) {
      int no_description = 0;
      return MPI_T_pvar_get_info(index, text, length, &verbosity, &one.its_class, &one.type,
                                 &one.enumeration, nullptr, &no_description, &one.binding,
                                 &one.is_read_only, &one.is_continuous, &one.is_atomic);
    });
    if (!name) continue;
    const auto scope = t.with("name", one.name = *name);
    if (CHECK_TOOL(t, MPI_T_pvar_get_index(name->c_str(), one.its_class, &found), MPI_SUCCESS))
      expect(t, "MPI_T_pvar_get_index", "index", found, index);
    variables.push_back(std::move(one));
  }
  CHECK_TOOL(t, MPI_T_pvar_get_index(kNoSuchName, MPI_T_PVAR_CLASS_COUNTER, &found),
             MPI_T_ERR_INVALID_NAME);
  return variables;
}

void check_categories(Context& t) {
  const int count = count_from(t, "MPI_T_category_get_num", MPI_T_category_get_num);
  const int cvars = count_from(t, "MPI_T_cvar_get_num", MPI_T_cvar_get_num);
  const int pvars = count_from(t, "MPI_T_pvar_get_num", MPI_T_pvar_get_num);
  std::array<int, 2> stamps = {-1, -2};
  CHECK_TOOL(t, MPI_T_category_changed(&stamps[0]), MPI_SUCCESS);
  int found = -1;
  for (int index = 0; index < count; ++index) {
    std::array<int, 3> members{};
    const auto name = tool_text(t, "MPI_T_category_get_info", [&](char* text, int* length) {
      int no_description = 0;
      return MPI_T_category_get_info(index, text, length, nullptr, &no_description, &members[0],
                                     &members[1], &members[2]);
    });
    if (!name) continue;
    const auto scope = t.with("name", *name);
    if (CHECK_TOOL(t, MPI_T_category_get_index(name->c_str(), &found), MPI_SUCCESS))
      expect(t, "MPI_T_category_get_index", "index", found, index);
    check_members(t, "MPI_T_category_get_cvars", index, members[0], cvars,
                  MPI_T_category_get_cvars);
    check_members(t, "MPI_T_category_get_pvars", index, members[1], pvars,
                  MPI_T_category_get_pvars);
    check_members(t, "MPI_T_category_get_categories", index, members[2], count,
                  MPI_T_category_get_categories);
  }
  CHECK_TOOL(t, MPI_T_category_get_index(kNoSuchName, &found), MPI_T_ERR_INVALID_NAME);
  CHECK_TOOL(t, MPI_T_category_changed(&stamps[1]), MPI_SUCCESS);
  t.check(stamps[1] >= stamps[0], "MPI_T_category_changed",
          {ProblemKind::wrong_order, "gives a lower number than before"});
}

void check_events(Context& t) {
  const int count = count_from(t, "MPI_T_event_get_num", MPI_T_event_get_num);
  int found = -1;
  for (int index = 0; index < count; ++index) {
    const auto name = tool_text(t, "MPI_T_event_get_info", [&](char* text, int* length) {
      return MPI_T_event_get_info(index, text, length, {}, {}, {}, {}, {}, {}, {}, {}, {});
    });
    if (name && CHECK_TOOL(t, MPI_T_event_get_index(name->c_str(), &found), MPI_SUCCESS))
      expect(t, "MPI_T_event_get_index", "index", found, index);
  }
  CHECK_TOOL(t, MPI_T_event_get_index(kNoSuchName, &found), MPI_T_ERR_INVALID_NAME);

  const int sources = count_from(t, "MPI_T_source_get_num", MPI_T_source_get_num);
  for (int index = 0; index < sources; ++index) {
    tool_text(t, "MPI_T_source_get_info", [&](char* text, int* length) {
      return MPI_T_source_get_info(index, text, length, {}, {}, {}, {}, {}, {});
    });
  }

  const int categories = count_from(t, "MPI_T_category_get_num", MPI_T_category_get_num);
  for (int index = 0; index < categories; ++index) {
    int members = -1;
    if (CHECK_TOOL(t, MPI_T_category_get_num_events(index, &members), MPI_SUCCESS) &&
        t.check(members >= 0 && members <= count, "MPI_T_category_get_num_events",
                {ProblemKind::wrong_value, "gives no number of events"}))
      check_members(t, "MPI_T_category_get_events", index, members, count,
                    MPI_T_category_get_events);
  }
}

}  // namespace commtest::suites::env
