// Handles as integers, and the datatypes that the library picks.

#include <array>
#include <set>
#include <vector>

#include "core/mpi/comms.hpp"
#include "core/mpi/fortran_handles.hpp"
#include "suites/env/calls.hpp"
#include "suites/env/topics.hpp"
#include "suites/kit/round_trip.hpp"

namespace commtest::suites::env {
namespace {

// Null, predefined and made handles of each kind. Those of windows, files and sessions are in their
// suites.
struct Handles {
  explicit Handles(Context& t) : comm(mpi::duplicate(t, MPI_COMM_SELF)) {
    SETUP_MPI(t, MPI_Comm_group(MPI_COMM_WORLD, group.address()));
    SETUP_MPI(t, MPI_Type_contiguous(2, MPI_INT, type.address()));
    SETUP_MPI(t, MPI_Info_create(info.address()));
    SETUP_MPI(t, MPI_Comm_create_errhandler(mpi::ignore_error, handler.address()));
    SETUP_MPI(t, MPI_Isend(nullptr, 0, MPI_INT, 0, 0, comm, &requests[0]));
    SETUP_MPI(t, MPI_Mprobe(0, 0, comm, &message, MPI_STATUS_IGNORE));
    SETUP_MPI(t, MPI_Recv_init(nullptr, 0, MPI_INT, 0, 1, comm, &requests[1]));
  }
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;
  ~Handles() {
    PMPI_Mrecv(nullptr, 0, MPI_INT, &message, MPI_STATUS_IGNORE);
    PMPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    PMPI_Request_free(&requests[1]);
  }

  std::vector<MPI_Comm> comms() const {
    return {MPI_COMM_NULL, MPI_COMM_WORLD, MPI_COMM_SELF, comm};
  }
  std::vector<MPI_Group> groups() const { return {MPI_GROUP_NULL, MPI_GROUP_EMPTY, group}; }
  std::vector<MPI_Datatype> types() const {
    return {MPI_DATATYPE_NULL, MPI_INT, MPI_DOUBLE_INT, type};
  }
  std::vector<MPI_Info> infos() const { return {MPI_INFO_NULL, MPI_INFO_ENV, info}; }
  std::vector<MPI_Errhandler> handlers() const {
    return {MPI_ERRHANDLER_NULL, MPI_ERRORS_RETURN, MPI_ERRORS_ARE_FATAL, handler};
  }
  std::vector<MPI_Request> all_requests() const {
    return {MPI_REQUEST_NULL, requests[0], requests[1]};
  }
  std::vector<MPI_Message> messages() const {
    return {MPI_MESSAGE_NULL, MPI_MESSAGE_NO_PROC, message};
  }

  mpi::Comm comm;
  mpi::Group group;
  mpi::Datatype type;
  mpi::Info info;
  mpi::Errhandler handler;
  std::array<MPI_Request, 2> requests{};
  MPI_Message message = MPI_MESSAGE_NULL;
};

void handles_as_fortran(Context& t) {
  require_fortran_handles(t);
  const Handles made(t);
  // They may be macros.
#define ROUND_TRIP(Kind, handles)                                          \
  kit::expect_round_trips(t, #Kind "_f2c(" #Kind "_c2f(handle))", handles, \
                          [](auto handle) { return Kind##_f2c(Kind##_c2f(handle)); })
  ROUND_TRIP(MPI_Comm, made.comms());
  ROUND_TRIP(MPI_Group, made.groups());
  ROUND_TRIP(MPI_Type, made.types());
  ROUND_TRIP(MPI_Info, made.infos());
  ROUND_TRIP(MPI_Errhandler, made.handlers());
  ROUND_TRIP(MPI_Request, made.all_requests());
  ROUND_TRIP(MPI_Message, made.messages());
#undef ROUND_TRIP

  MPI_Status status{};
  status.MPI_SOURCE = 3;
  status.MPI_TAG = 4;
  status.MPI_ERROR = MPI_ERR_IO;
  const MPI_Count elements = (MPI_Count{1} << 33) + 5;
  SETUP_MPI(t, MPI_Status_set_elements_x(&status, MPI_CHAR, elements));
  SETUP_MPI(t, MPI_Status_set_cancelled(&status, 1));
  std::array<MPI_Fint, 32> integers{};
  MPI_Status back{};
  if (!CHECK_MPI(t, MPI_Status_c2f(&status, integers.data())) ||
      !CHECK_MPI(t, MPI_Status_f2c(integers.data(), &back)))
    return;
  MPI_Count count = -1;
  int cancelled = 0;
  SETUP_MPI(t, MPI_Get_elements_x(&back, MPI_CHAR, &count));
  SETUP_MPI(t, MPI_Test_cancelled(&back, &cancelled));
  expect<std::vector<MPI_Count>>(
      t, "MPI_Status_f2c", "source, tag, error, count or cancellation",
      {back.MPI_SOURCE, back.MPI_TAG, back.MPI_ERROR, count, cancelled != 0 ? 1 : 0},
      {3, 4, MPI_ERR_IO, elements, 1});
}

void handles_as_ints(Context& t) {
  const Handles made(t);
  kit::expect_int_round_trips(t, "MPI_Comm", made.comms());
  kit::expect_int_round_trips(t, "MPI_Group", made.groups());
  kit::expect_int_round_trips(t, "MPI_Type", made.types());
  kit::expect_int_round_trips(t, "MPI_Info", made.infos());
  kit::expect_int_round_trips(t, "MPI_Errhandler", made.handlers());
  kit::expect_int_round_trips(t, "MPI_Request", made.all_requests());
  kit::expect_int_round_trips(t, "MPI_Message", made.messages());
}

std::vector<std::string> int_conversions() {
  std::vector<std::string> names;
  for (const std::string kind :
       {"Comm", "Group", "Type", "Info", "Errhandler", "Request", "Message"})
    names.insert(names.end(), {"MPI_" + kind + "_toint", "MPI_" + kind + "_fromint"});
  return names;
}

void types_match_sizes(Context& t) {
  using Row = std::tuple<const char*, int, const char*, int>;
  bool has_any = false;
  for (const auto& [name, type_class, stem, size] :
       {Row("MPI_TYPECLASS_INTEGER", MPI_TYPECLASS_INTEGER, "MPI_INTEGER", 1),
        Row("MPI_TYPECLASS_INTEGER", MPI_TYPECLASS_INTEGER, "MPI_INTEGER", 4),
        Row("MPI_TYPECLASS_INTEGER", MPI_TYPECLASS_INTEGER, "MPI_INTEGER", 8),
        Row("MPI_TYPECLASS_REAL", MPI_TYPECLASS_REAL, "MPI_REAL", 4),
        Row("MPI_TYPECLASS_REAL", MPI_TYPECLASS_REAL, "MPI_REAL", 8),
        Row("MPI_TYPECLASS_COMPLEX", MPI_TYPECLASS_COMPLEX, "MPI_COMPLEX", 8),
        Row("MPI_TYPECLASS_COMPLEX", MPI_TYPECLASS_COMPLEX, "MPI_COMPLEX", 16)}) {
    MPI_Datatype named = mpi::sized_fortran_datatype(fmt::format("{}{}", stem, size));
    int found = 0;
    if (named == MPI_DATATYPE_NULL || PMPI_Type_size(named, &found) != MPI_SUCCESS || found != size)
      continue;
    has_any = true;
    t.trial({"MPI_Type_match_size", {{"typeclass", name}, {"size", size}}}, [&] {
      MPI_Datatype type = MPI_DATATYPE_NULL;
      if (!CHECK_MPI(t, MPI_Type_match_size(type_class, size, &type)) ||
          !t.check(type != MPI_DATATYPE_NULL, "MPI_Type_match_size",
                   {ProblemKind::wrong_handle, "gives MPI_DATATYPE_NULL"}))
        return;
      SETUP_MPI(t, MPI_Type_size(type, &found));
      if (!expect(t, "MPI_Type_match_size", "size", found, size)) return;
      // A product tells the three classes apart, whatever the type's name.
      alignas(16) std::array<unsigned char, 16> factor{};
      factor.fill(0x41);
      auto expected = factor;
      auto observed = factor;
      SETUP_MPI(t, MPI_Reduce_local(factor.data(), expected.data(), 1, named, MPI_PROD));
      CHECK_SYNC_MPI(t, MPI_Reduce_local(factor.data(), observed.data(), 1, type, MPI_PROD));
      t.check(observed == expected, "MPI_Type_match_size",
              {ProblemKind::wrong_handle, "gives a datatype of another class"});
    });
  }
  if (!has_any) t.unsupported("this library has no Fortran datatypes of given sizes");
}

void pairs_are_found(Context& t) {
  using Row = std::tuple<const char*, MPI_Datatype, MPI_Datatype>;
  for (const auto& [name, value, named] :
       {Row("MPI_FLOAT", MPI_FLOAT, MPI_FLOAT_INT), Row("MPI_DOUBLE", MPI_DOUBLE, MPI_DOUBLE_INT),
        Row("MPI_LONG", MPI_LONG, MPI_LONG_INT), Row("MPI_INT", MPI_INT, MPI_2INT),
        Row("MPI_SHORT", MPI_SHORT, MPI_SHORT_INT),
        Row("MPI_LONG_DOUBLE", MPI_LONG_DOUBLE, MPI_LONG_DOUBLE_INT)}) {
    t.trial({"MPI_Type_get_value_index", {{"value_type", name}, {"index_type", "MPI_INT"}}}, [&] {
      MPI_Datatype pair = MPI_DATATYPE_NULL;
      CHECK_MPI(t, MPI_Type_get_value_index(value, MPI_INT, &pair));
      t.check(pair == named, "MPI_Type_get_value_index",
              {ProblemKind::wrong_handle, "does not give the named pair"});
    });
  }
  t.trial({"MPI_Type_get_value_index", {{"value_type", "MPI_DOUBLE"}, {"index_type", "MPI_LONG"}}},
          [&] {
            struct Pair {
              double value;
              long index;
            };
            MPI_Datatype pair = MPI_INT;
            // A library need not have it.
            if (!CHECK_MPI(t, MPI_Type_get_value_index(MPI_DOUBLE, MPI_LONG, &pair)) ||
                pair == MPI_DATATYPE_NULL)
              return;
            const std::array<Pair, 2> given = {{{1, 1L << 40}, {7, 2}}};
            std::array<Pair, 2> least = {{{2, 3}, {5, 4}}};
            CHECK_SYNC_MPI(t, MPI_Reduce_local(given.data(), least.data(), 2, pair, MPI_MINLOC));
            expect<std::vector<long>>(t, "MPI_Type_get_value_index", "index under MPI_MINLOC",
                                      {least[0].index, least[1].index}, {1L << 40, 4});
          });
}

}  // namespace

harness::Cases handle_cases() {
  return {{.id = "env.handle.fortran",
           .claim = "Handles and statuses come back from Fortran's form as they were.",
           .source = "Transfer of Handles",
           .needs = {.symbols = {"MPI_Status_set_elements_x", "MPI_Get_elements_x"}},
           .run = handles_as_fortran},
          {.id = "env.handle.ints",
           .claim = "Handles come back from their integers as they were.",
           .source = "Handle Serialization",
           .needs = {.symbols = int_conversions()},
           .run = handles_as_ints},
          {.id = "env.handle.sized_types",
           .claim = "MPI_Type_match_size gives a datatype of the class and the size.",
           .source = "Additional Support for Fortran Numeric Intrinsic Types",
           .run = types_match_sizes},
          {.id = "env.handle.pair_types",
           .claim =
               "MPI_Type_get_value_index gives the named pairs, and any other that it gives works.",
           .source = "MINLOC and MAXLOC",
           .needs = {.symbols = {"MPI_Type_get_value_index"}},
           .run = pairs_are_found}};
}

}  // namespace commtest::suites::env
