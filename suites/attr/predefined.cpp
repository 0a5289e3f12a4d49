// The attributes that MPI itself attaches to the world and to windows.
#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "core/mpi/library.hpp"
#include "suites/attr/probe.hpp"
#include "suites/attr/topics.hpp"
#include "suites/kit/window_maker.hpp"

namespace commtest::suites::attr {
namespace {

using harness::Context;

enum class Presence { required, optional };

// In C, each of these is a pointer to an int.
std::optional<int> world_attribute(Context& t, const char* name, int keyval, Presence presence) {
  const auto scope = t.scope(name, {{"keyval", name}});
  int* value = nullptr;
  int found = 0;
  if (!CHECK_MPI(t, MPI_Comm_get_attr(MPI_COMM_WORLD, keyval, &value, &found))) return {};
  if (found == 0) {
    t.check(presence == Presence::optional, name,
            {ProblemKind::missing, "is not set on MPI_COMM_WORLD"});
    return {};
  }
  if (!t.check(value != nullptr, name,
               {ProblemKind::wrong_value, "is a null pointer", "an address", "NULL"}))
    return {};
  return *value;
}

void check_range(Context& t, const char* name, bool holds, const char* expected, int observed) {
  t.check(holds, name, mismatch(ProblemKind::wrong_value, expected, std::to_string(observed)));
}

void tag_ub(Context& t) {
  const auto bound = world_attribute(t, "MPI_TAG_UB", MPI_TAG_UB, Presence::required);
  t.same_everywhere("MPI_TAG_UB", bound ? std::to_string(*bound) : "not set");
  const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
  if (!bound) return;
  check_range(t, "MPI_TAG_UB", *bound >= 32767, "at least 32767", *bound);
  t.equal("MPI_TAG_UB after MPI_Comm_dup",
          world_attribute(t, "MPI_TAG_UB", MPI_TAG_UB, Presence::required).value_or(0), *bound);

  const int me = t.rank();
  int received = -1;
  MPI_Status status;
  if (CHECK_MPI(t, MPI_Sendrecv(&me, 1, MPI_INT, me, *bound, &received, 1, MPI_INT, me, *bound,
                                comm, &status))) {
    t.equal("the tag of a message sent with MPI_TAG_UB", status.MPI_TAG, *bound);
  }
}

void environment(Context& t) {
  const auto is_rank = [&](int value) { return value >= 0 && value < t.size(); };
  if (const auto io = world_attribute(t, "MPI_IO", MPI_IO, Presence::required)) {
    check_range(t, "MPI_IO", is_rank(*io) || *io == MPI_ANY_SOURCE || *io == MPI_PROC_NULL,
                "a rank, MPI_ANY_SOURCE or MPI_PROC_NULL", *io);
  }
  const auto global =
      world_attribute(t, "MPI_WTIME_IS_GLOBAL", MPI_WTIME_IS_GLOBAL, Presence::optional)
          .value_or(0);
  check_range(t, "MPI_WTIME_IS_GLOBAL", global == 0 || global == 1, "0 or 1", global);
  t.same_everywhere("MPI_WTIME_IS_GLOBAL", std::to_string(global));

  if (const auto number = world_attribute(t, "MPI_APPNUM", MPI_APPNUM, Presence::optional)) {
    check_range(t, "MPI_APPNUM", *number >= 0, "at least 0", *number);
  }
  if (const auto size =
          world_attribute(t, "MPI_UNIVERSE_SIZE", MPI_UNIVERSE_SIZE, Presence::optional)) {
    check_range(t, "MPI_UNIVERSE_SIZE", *size >= 1, "at least 1", *size);
  }
}

void host(Context& t) {
  // Deprecated in MPI 4.1.
  const auto presence = mpi::claims_standard(4, 1) ? Presence::optional : Presence::required;
  const auto rank = world_attribute(t, "MPI_HOST", MPI_HOST, presence);
  t.same_everywhere("MPI_HOST", rank ? std::to_string(*rank) : "not set");
  if (!rank) return;
  check_range(t, "MPI_HOST", *rank == MPI_PROC_NULL || (*rank >= 0 && *rank < t.size()),
              "a rank or MPI_PROC_NULL", *rank);
}

void last_used_code(Context& t) {
  const auto check_at_least = [&](int floor, const char* expected) {
    const char* name = "MPI_LASTUSEDCODE";
    if (const auto last = world_attribute(t, name, MPI_LASTUSEDCODE, Presence::required)) {
      check_range(t, name, *last >= floor, expected, *last);
    }
  };
  check_at_least(MPI_ERR_LASTCODE, "at least MPI_ERR_LASTCODE");
  int added = 0;
  SETUP_MPI(t, MPI_Add_error_class(&added));
  check_at_least(added, "at least the class from MPI_Add_error_class");
}

// The base is the attribute itself; the others are pointers to their values.
template <class T>
std::optional<T> window_attribute(Context& t, MPI_Win win, const std::string& subject, int keyval) {
  void* value = &value;
  int found = 0;
  if (!CHECK_MPI(t, MPI_Win_get_attr(win, keyval, &value, &found))) return {};
  if (!t.check(found != 0, subject, {ProblemKind::missing, "is not set"})) return {};
  if constexpr (std::is_pointer_v<T>) {
    return value;
  } else {
    if (!t.check(value != nullptr, subject,
                 {ProblemKind::wrong_value, "is a null pointer", "an address", "NULL"}))
      return {};
    return *static_cast<T*>(value);
  }
}

// The addresses differ from run to run, so a problem also has their distance.
void check_base(Context& t, const std::string& subject, const kit::Window& window) {
  const auto base = window_attribute<void*>(t, window.win, subject, MPI_WIN_BASE);
  if (!base) return;
  const auto right = reinterpret_cast<std::intptr_t>(window.base);
  const auto distance = t.with("offset", reinterpret_cast<std::intptr_t>(*base) - right);
  t.equal(subject, *base, window.base);
}

void check_window(Context& t, kit::Flavour flavour, const kit::Window& window,
                  kit::WindowExtent extent) {
  const auto subject = [&](const char* name) {
    return fmt::format("{} after {}", name, constructor_name(flavour));
  };
  const auto expect = [&]<class T>(const char* name, int keyval, T expected) {
    if (const auto value = window_attribute<T>(t, window.win, subject(name), keyval)) {
      t.equal(subject(name), *value, expected);
    }
  };
  constexpr int kFlavours[] = {MPI_WIN_FLAVOR_CREATE, MPI_WIN_FLAVOR_ALLOCATE,
                               MPI_WIN_FLAVOR_SHARED, MPI_WIN_FLAVOR_DYNAMIC};
  if (flavour == kit::Flavour::dynamic) {
    expect("MPI_WIN_BASE", MPI_WIN_BASE, static_cast<void*>(MPI_BOTTOM));
    extent = {.bytes = 0, .disp_unit = 1};
  } else if (extent.bytes > 0) {  // an empty part has no first byte to point to
    check_base(t, subject("MPI_WIN_BASE"), window);
  }
  expect("MPI_WIN_SIZE", MPI_WIN_SIZE, extent.bytes);
  expect("MPI_WIN_DISP_UNIT", MPI_WIN_DISP_UNIT, extent.disp_unit);
  expect("MPI_WIN_CREATE_FLAVOR", MPI_WIN_CREATE_FLAVOR, kFlavours[static_cast<int>(flavour)]);
  if (const auto model =
          window_attribute<int>(t, window.win, subject("MPI_WIN_MODEL"), MPI_WIN_MODEL)) {
    check_range(t, subject("MPI_WIN_MODEL").c_str(),
                *model == MPI_WIN_UNIFIED || *model == MPI_WIN_SEPARATE,
                "MPI_WIN_UNIFIED or MPI_WIN_SEPARATE", *model);
  }
}

void window_attributes(Context& t, kit::Flavour flavour) {
  auto maker = kit::window_maker(t, flavour);
  const int turn = t.rank() % 4;
  const kit::WindowExtent extents[] = {{.bytes = 24 * (turn + 1), .disp_unit = 1 << turn},
                                       {.bytes = turn % 2 == 0 ? 0 : 13, .disp_unit = 1},
                                       {.bytes = 70001 + turn, .disp_unit = 12}};
  // All are alive at once, so that values shared between windows show.
  std::vector<kit::Window> made;
  for (const auto extent : extents) made.push_back(maker.make(MPI_INFO_NULL, extent));
  for (std::size_t i = 0; i < made.size(); ++i) check_window(t, flavour, made[i], extents[i]);
}

}  // namespace

harness::Cases predefined_cases() {
  const char* inquiries = "MPI, Environmental Inquiries";
  harness::Cases cases = {
      {.id = "attr.predefined.tag-ub",
       .claim = "MPI_TAG_UB is at least 32767, the same on every rank, and a usable tag.",
       .source = inquiries,
       .run = tag_ub},
      {.id = "attr.predefined.host",
       .claim = "MPI_HOST is a rank or MPI_PROC_NULL, and the same on every rank.",
       .source = inquiries,
       .run = host},
      {.id = "attr.predefined.environment",
       .claim = "MPI_IO is set; it, MPI_WTIME_IS_GLOBAL, MPI_APPNUM and MPI_UNIVERSE_SIZE are in "
                "range.",
       .source = inquiries,
       .run = environment},
      {.id = "attr.predefined.last-used-code",
       .claim = "MPI_LASTUSEDCODE covers the predefined error classes and those added since.",
       .source = "MPI, Error Classes, Error Codes, and Error Handlers",
       .run = last_used_code}};
  for (const kit::Flavour flavour : kit::kFlavours) {
    cases.push_back({.id = fmt::format("attr.predefined.win-{}", short_name(flavour)),
                     .claim = fmt::format("A window from {} tells its base, size, displacement "
                                          "unit, flavour and memory model.",
                                          constructor_name(flavour)),
                     .source = "MPI, Window Attributes",
                     .run = [flavour](Context& t) { window_attributes(t, flavour); }});
  }
  return cases;
}

}  // namespace commtest::suites::attr
