// What the library tells of its clock, its host and itself.

#include <unistd.h>

#include <array>
#include <cmath>

#include "core/mpi/comms.hpp"
#include "core/support/clock.hpp"
#include "suites/env/calls.hpp"
#include "suites/env/topics.hpp"
#include "suites/kit/info.hpp"

namespace commtest::suites::env {
namespace {

double read_clock(Context& t) {
  t.entering("MPI_Wtime()");
  return MPI_Wtime();
}

double read_tick(Context& t) {
  t.entering("MPI_Wtick()");
  return MPI_Wtick();
}

// The system's clock is read on both sides of each reading, so a busy machine only widens the
// range.
void clock_counts_seconds(Context& t) {
  constexpr double kDrift = 0.02;
  constexpr useconds_t kSleep = 10'000;
  const double tick = read_tick(t);
  const bool is_sound =
      t.check(tick > 0 && tick <= 1, "MPI_Wtick",
              harness::shown_by(ProblemKind::wrong_value, "gives no resolution of a clock", "",
                                "more than 0, and at most 1", harness::show(tick)));
  const double before_first = monotonic_seconds();
  const double first = read_clock(t);
  const double after_first = monotonic_seconds();
  usleep(kSleep);
  const double before_second = monotonic_seconds();
  const double elapsed = read_clock(t) - first;
  const double slack = 2 * (is_sound ? tick : 0) + 2 * (std::nextafter(first, HUGE_VAL) - first);
  const double most = (monotonic_seconds() - before_first) * (1 + kDrift) + slack;
  const double least = (before_second - after_first) * (1 - kDrift) - slack;
  t.check(elapsed >= least && elapsed <= most, "MPI_Wtime",
          harness::shown_by(ProblemKind::wrong_value, "does not count the seconds of a sleep", "",
                            fmt::format("{:g} to {:g}", least, most), harness::show(elapsed)));
}

void clock_goes_forward(Context& t) {
  constexpr int kReadings = 20'000;
  double back = 0;
  double last = read_clock(t);
  for (int i = 0; i < kReadings; ++i) {
    const double now = MPI_Wtime();
    back = std::max(back, std::exchange(last, now) - now);
  }
  // It may be the wall clock, which someone may set.
  t.warn_unless(back == 0, "MPI_Wtime",
                harness::shown_by(ProblemKind::wrong_order, "goes back", "", "0 s",
                                  fmt::format("{:g} s", back)));

  int* is_global = nullptr;
  int flag = 0;
  SETUP_MPI(t, MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_WTIME_IS_GLOBAL, &is_global, &flag));
  const int next = (t.rank() + 1) % t.size();
  double sent_at = read_clock(t);
  SETUP_MPI(t, MPI_Sendrecv_replace(&sent_at, 1, MPI_DOUBLE, next, 0, MPI_ANY_SOURCE, 0,
                                    MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  if (flag == 0 || *is_global == 0) return;
  t.check(
      read_clock(t) >= sent_at, "MPI_Wtime",
      {.kind = ProblemKind::wrong_order,
       .text =
           "is earlier after a receive than before its send, although MPI_WTIME_IS_GLOBAL is set",
       .output = "time after a receive"});
}

void processor_has_name(Context& t) {
  const auto name = [&] {
    return kit::text_from(t, "MPI_Get_processor_name", MPI_MAX_PROCESSOR_NAME,
                          [&](char* text, int* length) {
                            return CHECK_MPI(t, MPI_Get_processor_name(text, length));
                          });
  };
  const std::string first = name();
  t.check(!first.empty(), "MPI_Get_processor_name", {ProblemKind::missing, "gives an empty name"});
  // A process may migrate.
  t.warn_unless(name() == first, "MPI_Get_processor_name",
                {ProblemKind::wrong_value, "gives another name each time"});
}

void hardware_is_described(Context& t) {
  mpi::Info info;
  if (!CHECK_MPI(t, MPI_Get_hw_resource_info(info.address()))) return;
  if (!t.check(!info.is_null(), "MPI_Get_hw_resource_info",
               {ProblemKind::wrong_handle, "gives MPI_INFO_NULL"}))
    return;
  for (const auto& [key, value] : kit::entries_of(t, info)) {
    const auto scope = t.with("key", key);
    t.check(value == "true" || value == "false", "MPI_Get_hw_resource_info",
            harness::shown_by(ProblemKind::wrong_value, "gives a value that is no truth value", "",
                              "true or false", value));
    t.warn_unless(key.find("://") != std::string::npos, "MPI_Get_hw_resource_info",
                  {ProblemKind::wrong_value, "gives a key that is no URI"});
  }
}

void environment_is_described(Context& t) {
  std::array<std::string, 2> words = {"commtest", "word"};
  std::array<char*, 3> argv = {words[0].data(), words[1].data()};
  for (const int argc : {0, 2}) {
    const auto scope = t.with("argc", argc);
    mpi::Info info;
    if (!CHECK_MPI(t,
                   MPI_Info_create_env(argc, argc == 0 ? nullptr : argv.data(), info.address())) ||
        !t.check(!info.is_null() && info.get() != MPI_INFO_ENV, "MPI_Info_create_env",
                 {ProblemKind::wrong_handle, "gives no new info object"})) {
      info.release();
      continue;
    }
    const auto pairs = kit::entries_of(t, info);
    if (pairs.contains("maxprocs"))
      expect(t, "MPI_Info_create_env", "maxprocs", pairs.at("maxprocs"), std::to_string(t.size()));
    CHECK_SYNC_MPI(t, MPI_Info_set(info, "commtest", "its own"));
    t.check(!kit::entries_of(t, MPI_INFO_ENV).contains("commtest"), "MPI_Info_create_env",
            {ProblemKind::stray_write, "gives an object that shares its keys with MPI_INFO_ENV"});
  }
}

// It may be MPI_INFO_NULL, but it must be set.
std::map<std::string, std::string> pairs_from(Context& t, const char* call,
                                              const std::function<bool(MPI_Info*)>& get) {
  MPI_Info info = MPI_INFO_ENV;
  if (!get(&info) ||
      !t.check(info != MPI_INFO_ENV, call, {ProblemKind::unwritten, "leaves its info unset"}) ||
      info == MPI_INFO_NULL)
    return {};
  return kit::entries_of(t, mpi::Info(info));
}

void abi_is_described(Context& t) {
  int major = -7;
  int minor = -7;
  if (CHECK_MPI(t, MPI_Abi_get_version(&major, &minor))) {
    t.check((major >= 1 && minor >= 0) || (major == -1 && minor == -1), "MPI_Abi_get_version",
            harness::shown_by(ProblemKind::wrong_value, "gives no version", "",
                              "1.0 or later, or -1.-1", fmt::format("{}.{}", major, minor)));
  }
  auto pairs = pairs_from(t, "MPI_Abi_get_info",
                          [&](MPI_Info* info) { return CHECK_MPI(t, MPI_Abi_get_info(info)); });
  for (const auto& [key, size] : {std::pair("mpi_aint_size", sizeof(MPI_Aint)),
                                  {"mpi_count_size", sizeof(MPI_Count)},
                                  {"mpi_offset_size", sizeof(MPI_Offset)}}) {
    if (major >= 1 || pairs.contains(key))
      expect(t, "MPI_Abi_get_info", key, pairs[key], std::to_string(size));
  }

  pairs = pairs_from(t, "MPI_Abi_get_fortran_info",
                     [&](MPI_Info* info) { return CHECK_MPI(t, MPI_Abi_get_fortran_info(info)); });
  for (const auto& [key, type] :
       {std::pair<const char*, MPI_Datatype>("mpi_integer_size", MPI_INTEGER),
        {"mpi_logical_size", MPI_LOGICAL},
        {"mpi_real_size", MPI_REAL}}) {
    int size = 0;
    if (pairs.contains(key) && MPI_Type_size(type, &size) == MPI_SUCCESS)
      expect(t, "MPI_Abi_get_fortran_info", key, pairs[key], std::to_string(size));
  }
  std::int32_t yes = 0;
  std::int32_t no = 0;
  int is_set = -7;
  if (!CHECK_MPI(t, MPI_Abi_get_fortran_booleans(sizeof yes, &yes, &no, &is_set))) return;
  t.check(is_set == 0 || (is_set != -7 && yes != no), "MPI_Abi_get_fortran_booleans",
          {ProblemKind::wrong_value, "gives no two values, and does not say that it has none"});
}

void profiling_can_be_steered(Context& t) {
  for (const int level : {0, 2, 1}) CHECK_MPI(t, MPI_Pcontrol(level));
}

}  // namespace

harness::Cases machine_cases() {
  return {{.id = "env.clock.seconds",
           .claim = "MPI_Wtime counts seconds as the system does, to within MPI_Wtick.",
           .source = "Timers and Synchronization",
           .run = clock_counts_seconds},
          {.id = "env.clock.order",
           .claim = "MPI_Wtime never goes back, nor from one rank to the next if "
                    "MPI_WTIME_IS_GLOBAL is set.",
           .source = "Timers and Synchronization",
           .run = clock_goes_forward},
          {.id = "env.inquiry.processor",
           .claim = "MPI_Get_processor_name gives a name and its length.",
           .source = "Inquire Processor Name",
           .run = processor_has_name},
          {.id = "env.inquiry.hardware",
           .claim = "MPI_Get_hw_resource_info gives an info object of truth values.",
           .source = "Inquire Hardware Resource Information",
           .needs = {.symbols = {"MPI_Get_hw_resource_info"}},
           .run = hardware_is_described},
          {.id = "env.inquiry.launch",
           .claim = "MPI_Info_create_env gives a new info object that describes this job.",
           .source = "The Info Object",
           .needs = {.symbols = {"MPI_Info_create_env"}},
           .run = environment_is_described},
          {.id = "env.inquiry.abi",
           .claim = "What the library says of its ABI agrees with its C and Fortran types.",
           .source = "Application Binary Interface",
           .needs = {.symbols = {"MPI_Abi_get_version", "MPI_Abi_get_info",
                                 "MPI_Abi_get_fortran_info", "MPI_Abi_get_fortran_booleans"}},
           .run = abi_is_described},
          {.id = "env.profiling.control",
           .claim = "MPI_Pcontrol succeeds at each level.",
           .source = "Miscellaneous Control of Profiling",
           .run = profiling_can_be_steered}};
}

}  // namespace commtest::suites::env
