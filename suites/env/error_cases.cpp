// Error classes, their strings, and the way from an error to its handler.

#include <array>
#include <map>
#include <set>
#include <vector>

#include "core/mpi/comms.hpp"
#include "suites/env/calls.hpp"
#include "suites/env/topics.hpp"

namespace commtest::suites::env {
namespace {

constexpr std::array kErrorClasses = {MPI_ERR_BUFFER,
                                      MPI_ERR_COUNT,
                                      MPI_ERR_TYPE,
                                      MPI_ERR_TAG,
                                      MPI_ERR_COMM,
                                      MPI_ERR_RANK,
                                      MPI_ERR_REQUEST,
                                      MPI_ERR_ROOT,
                                      MPI_ERR_GROUP,
                                      MPI_ERR_OP,
                                      MPI_ERR_TOPOLOGY,
                                      MPI_ERR_DIMS,
                                      MPI_ERR_ARG,
                                      MPI_ERR_UNKNOWN,
                                      MPI_ERR_TRUNCATE,
                                      MPI_ERR_OTHER,
                                      MPI_ERR_INTERN,
                                      MPI_ERR_IN_STATUS,
                                      MPI_ERR_PENDING,
                                      MPI_ERR_KEYVAL,
                                      MPI_ERR_NO_MEM,
                                      MPI_ERR_BASE,
                                      MPI_ERR_INFO_KEY,
                                      MPI_ERR_INFO_VALUE,
                                      MPI_ERR_INFO_NOKEY,
                                      MPI_ERR_SPAWN,
                                      MPI_ERR_PORT,
                                      MPI_ERR_SERVICE,
                                      MPI_ERR_NAME,
                                      MPI_ERR_WIN,
                                      MPI_ERR_SIZE,
                                      MPI_ERR_DISP,
                                      MPI_ERR_INFO,
                                      MPI_ERR_LOCKTYPE,
                                      MPI_ERR_ASSERT,
                                      MPI_ERR_RMA_CONFLICT,
                                      MPI_ERR_RMA_SYNC,
                                      MPI_ERR_RMA_RANGE,
                                      MPI_ERR_RMA_ATTACH,
                                      MPI_ERR_RMA_SHARED,
                                      MPI_ERR_RMA_FLAVOR,
                                      MPI_ERR_FILE,
                                      MPI_ERR_NOT_SAME,
                                      MPI_ERR_AMODE,
                                      MPI_ERR_UNSUPPORTED_DATAREP,
                                      MPI_ERR_UNSUPPORTED_OPERATION,
                                      MPI_ERR_NO_SUCH_FILE,
                                      MPI_ERR_FILE_EXISTS,
                                      MPI_ERR_BAD_FILE,
                                      MPI_ERR_ACCESS,
                                      MPI_ERR_NO_SPACE,
                                      MPI_ERR_QUOTA,
                                      MPI_ERR_READ_ONLY,
                                      MPI_ERR_FILE_IN_USE,
                                      MPI_ERR_DUP_DATAREP,
                                      MPI_ERR_CONVERSION,
                                      MPI_ERR_IO};

std::string string_of(Context& t, int code) {
  return kit::text_from(t, "MPI_Error_string", MPI_MAX_ERROR_STRING, [&](char* text, int* length) {
    return CHECK_MPI(t, MPI_Error_string(code, text, length));
  });
}

int class_of(Context& t, int code) {
  int found = -1;
  CHECK_MPI(t, MPI_Error_class(code, &found));
  return found;
}

void predefined_classes(Context& t) {
  std::set<std::string> texts = {string_of(t, MPI_SUCCESS), ""};
  for (const int error_class : kErrorClasses) {
    const auto scope = t.with("errorcode", mpi::class_name(error_class));
    expect(t, "MPI_Error_class", "class", mpi::class_name(class_of(t, error_class)),
           mpi::class_name(error_class));
    t.warn_unless(texts.insert(string_of(t, error_class)).second, "MPI_Error_string",
                  {ProblemKind::wrong_value, "gives no text, or that of another class"});
  }
}

int last_used_code(Context& t) {
  int* last = nullptr;
  int flag = 0;
  SETUP_MPI(t, MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_LASTUSEDCODE, &last, &flag));
  return flag != 0 ? *last : -1;
}

void added_codes(Context& t) {
  constexpr int kCodes = 40;
  int own_class = -1;
  if (!CHECK_MPI(t, MPI_Add_error_class(&own_class))) return;
  t.check(
      last_used_code(t) >= own_class, "MPI_Add_error_class",
      {.text = "does not raise MPI_LASTUSEDCODE to the new class", .output = "MPI_LASTUSEDCODE"});
  expect(t, "MPI_Error_class", "class for an added class", class_of(t, own_class), own_class);
  expect(t, "MPI_Error_string", "text for a class that has none", string_of(t, own_class), "");

  std::map<int, std::pair<int, std::string>> codes;
  for (int i = 0; i < kCodes; ++i) {
    const int error_class = i % 2 == 0 ? own_class : kErrorClasses.at(i);
    const auto scope = t.scope("", {{"errorclass", i % 2 == 0 ? "added" : "predefined"}});
    int code = -1;
    if (!CHECK_MPI(t, MPI_Add_error_code(error_class, &code))) continue;
    t.check(!codes.contains(code) && code != own_class, "MPI_Add_error_code",
            {ProblemKind::wrong_value, "gives a code twice"});
    expect(t, "MPI_Error_string", "text for a code that has none", string_of(t, code), "");
    std::string text =
        i == 0 ? std::string(MPI_MAX_ERROR_STRING - 1, 'x') : fmt::format("%s of {} ", i);
    codes[code] = {error_class, text};
    if (i % 4 == 2) CHECK_MPI(t, MPI_Add_error_string(code, "a longer text, which is replaced"));
    CHECK_MPI(t, MPI_Add_error_string(code, text.c_str()));
    std::ranges::fill(text, '#');  // the library must have taken a copy
  }
  for (const auto& [code, given] : codes) {
    const auto scope =
        t.scope("", {{"errorclass", given.first == own_class ? "added" : "predefined"}});
    expect(t, "MPI_Error_class", "class for an added code", class_of(t, code), given.first);
    expect(t, "MPI_Error_string", "text for an added code", string_of(t, code), given.second);
  }
}

void removed_codes(Context& t) {
  std::array<int, 2> classes{};
  std::array<int, 2> codes{};
  for (const int i : {0, 1}) {
    SETUP_MPI(t, MPI_Add_error_class(&classes[i]));
    SETUP_MPI(t, MPI_Add_error_code(classes[i], &codes[i]));
    SETUP_MPI(t, MPI_Add_error_string(codes[i], i == 0 ? "goes" : "stays"));
  }
  CHECK_MPI(t, MPI_Remove_error_string(codes[0]));
  expect(t, "MPI_Remove_error_string", "text", string_of(t, codes[0]), "");
  CHECK_MPI(t, MPI_Remove_error_code(codes[0]));
  CHECK_MPI(t, MPI_Remove_error_class(classes[0]));
  expect(t, "MPI_Remove_error_code", "class for another code", class_of(t, codes[1]), classes[1]);
  expect(t, "MPI_Remove_error_code", "text for another code", string_of(t, codes[1]), "stays");

  int next = -1;
  CHECK_MPI(t, MPI_Add_error_class(&next));
  t.check(next != classes[1] && next != codes[1], "MPI_Add_error_class",
          {ProblemKind::wrong_value, "gives a value that is in use"});
}

struct Raised {
  MPI_Comm comm;
  int code;
};
std::vector<Raised> raised;

void note_raised(MPI_Comm* comm, int* code, ...) { raised.push_back({*comm, *code}); }

// A library need not notice a bad argument. If it does, it must tell the handler and the caller
// alike.
void errors_reach_handler(Context& t) {
  const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_SELF);
  mpi::Errhandler handler;
  SETUP_MPI(t, MPI_Comm_create_errhandler(note_raised, handler.address()));
  SETUP_MPI(t, MPI_Comm_set_errhandler(comm, handler));
  const auto provoke = [&](const char* function, int expected, const std::function<int()>& call) {
    t.trial({function, {{"error", mpi::class_name(expected)}}}, [&] {
      raised.clear();
      t.entering(function);
      const int code = call();
      const std::string observed = mpi::class_name(mpi::error_class(code));
      t.warn_unless(observed == mpi::class_name(expected), function,
                    mismatch(ProblemKind::wrong_error, mpi::class_name(expected), observed));
      if (code == MPI_SUCCESS || !expect(t, function, "number of calls of the error handler",
                                         raised.size(), 1, ProblemKind::wrong_callback))
        return;
      t.check(raised.front().comm == comm.get(), function,
              {ProblemKind::wrong_callback, "gives the handler another communicator"});
      expect(t, function, "class for the handler",
             mpi::class_name(mpi::error_class(raised.front().code)), observed,
             ProblemKind::wrong_callback);
      t.check(!string_of(t, code).empty(), "MPI_Error_string",
              {ProblemKind::missing, "gives no text for a code that a call returned"});
    });
  };
  int data = 0;
  int result = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  provoke("MPI_Send", MPI_ERR_RANK, [&] { return MPI_Send(&data, 1, MPI_INT, 1, 0, comm); });
  provoke("MPI_Send", MPI_ERR_TAG, [&] { return MPI_Send(&data, 1, MPI_INT, 0, -7, comm); });
  provoke("MPI_Irecv", MPI_ERR_COUNT,
          [&] { return MPI_Irecv(&data, -1, MPI_INT, 0, 0, comm, &request); });
  provoke("MPI_Bcast", MPI_ERR_ROOT, [&] { return MPI_Bcast(&data, 1, MPI_INT, 1, comm); });
  provoke("MPI_Bcast", MPI_ERR_TYPE,
          [&] { return MPI_Bcast(&data, 1, MPI_DATATYPE_NULL, 0, comm); });
  provoke("MPI_Allreduce", MPI_ERR_OP,
          [&] { return MPI_Allreduce(&data, &result, 1, MPI_INT, MPI_OP_NULL, comm); });
  provoke("MPI_Cartdim_get", MPI_ERR_TOPOLOGY, [&] { return MPI_Cartdim_get(comm, &result); });
}

}  // namespace

harness::Cases error_cases() {
  const char* const source = "Error Classes, Error Codes, and Error Handlers";
  return {
      {.id = "env.error.classes",
       .claim = "Each predefined error class is its own class, and has a text.",
       .source = "Error Codes and Classes",
       .run = predefined_classes},
      {.id = "env.error.added",
       .claim = "Codes that are added to any class keep their class and their text, which is empty "
                "at first.",
       .source = source,
       .run = added_codes},
      {.id = "env.error.removed",
       .claim = "An added text, code and class can be removed, and the others stay.",
       .source = source,
       .needs = {.symbols = {"MPI_Remove_error_class", "MPI_Remove_error_code",
                             "MPI_Remove_error_string"}},
       .run = removed_codes},
      {.id = "env.error.raised",
       .claim = "An error that a call returns has gone once to the handler of its communicator.",
       .source = "Error Handling",
       .effect = harness::Effect::erroneous,
       .run = errors_reach_handler}};
}

}  // namespace commtest::suites::env
