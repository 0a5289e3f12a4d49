// Names, error handlers, error codes and versions.

#include <algorithm>

#include "core/mpi/fortran_handles.hpp"
#include "suites/comm/constructors.hpp"
#include "suites/comm/topics.hpp"

namespace commtest::suites::comm {
namespace {

std::string name_of(Context& t, MPI_Comm comm) {
  return text_from(t, "MPI_Comm_get_name", MPI_MAX_OBJECT_NAME, [&](char* name, int* length) {
    return CHECK_SYNC_MPI(t, MPI_Comm_get_name(comm, name, length));
  });
}

void given_names(Context& t) {
  expect(t, "MPI_Comm_get_name", "name of a predefined communicator", name_of(t, MPI_COMM_WORLD),
         "MPI_COMM_WORLD");
  expect(t, "MPI_Comm_get_name", "name of a predefined communicator", name_of(t, MPI_COMM_SELF),
         "MPI_COMM_SELF");
  const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
  const std::size_t longest = MPI_MAX_OBJECT_NAME - 1;
  for (const std::string& name :
       {fmt::format("of rank {}", t.rank()), std::string(longest, 'x'), std::string("  %s y"),
        std::string(), std::string(longest + 40, 'z')}) {
    std::string given = name;
    CHECK_MPI(t, MPI_Comm_set_name(comm, given.c_str()));
    std::ranges::fill(given, '#');  // the library must have taken a copy
    expect(t, "MPI_Comm_set_name", name.size() > longest ? "name for one that is too long" : "name",
           name_of(t, comm), name.substr(0, longest));
  }
  if (!kHasFortranHandles) return;
  t.check(MPI_Comm_f2c(MPI_Comm_c2f(comm)) == comm.get(), "MPI_Comm_f2c(MPI_Comm_c2f(comm))",
          {ProblemKind::wrong_handle, "is another handle"});
}

void names_stay_behind(Context& t) {
  mpi::Comm parent = mpi::duplicate(t, MPI_COMM_WORLD);
  for_each_copier(t, [&](const Copier& copier) {
    SETUP_MPI(t, MPI_Comm_set_name(parent, "parent"));
    mpi::Comm child = copier(t, parent);
    if (child.is_null()) return;
    expect(t, copier.call, "name", name_of(t, child), "");
    CHECK_MPI(t, MPI_Comm_set_name(child, "child"));
    expect(t, "MPI_Comm_set_name", "name of the parent", name_of(t, parent), "parent");
    parent = std::move(child);
  });
}

struct HandlerCall {
  int handler;
  MPI_Comm comm;
  int code;
};
std::vector<HandlerCall> handler_calls;

template <int kHandler>
void note_call(MPI_Comm* comm, int* code, ...) {
  handler_calls.push_back({kHandler, *comm, *code});
}

// The communicator keeps it alive.
void attach(Context& t, MPI_Comm comm, MPI_Comm_errhandler_function* function) {
  mpi::Errhandler handler;
  CHECK_MPI(t, MPI_Comm_create_errhandler(function, handler.address()));
  CHECK_MPI(t, MPI_Comm_set_errhandler(comm, handler));
  mpi::Errhandler found;
  CHECK_MPI(t, MPI_Comm_get_errhandler(comm, found.address()));
  t.check(found.get() == handler.get(), "MPI_Comm_get_errhandler",
          {ProblemKind::wrong_handle, "gives another handler than was set"});
  CHECK_MPI(t, MPI_Errhandler_free(handler.address()));
  t.check(handler.release() == MPI_ERRHANDLER_NULL, "MPI_Errhandler_free",
          {ProblemKind::wrong_handle, "does not set the handle to MPI_ERRHANDLER_NULL"});
}

void expect_handler(Context& t, const std::string& call, MPI_Comm comm, int handler) {
  mpi::Errhandler found;
  CHECK_SYNC_MPI(t, MPI_Comm_get_errhandler(comm, found.address()));
  // To call that one would end the job.
  if (!t.check(found.get() != MPI_ERRORS_ARE_FATAL, call,
               {ProblemKind::missing_callback,
                "leaves MPI_ERRORS_ARE_FATAL in place of the error handler", "the parent's handler",
                "MPI_ERRORS_ARE_FATAL"}))
    return;
  handler_calls.clear();
  CHECK_SYNC_MPI(t, MPI_Comm_call_errhandler(comm, MPI_ERR_TAG));
  if (!expect(
          t, call, "number of calls of the error handler", handler_calls.size(), 1,
          handler_calls.empty() ? ProblemKind::missing_callback : ProblemKind::extra_callback)) {
    return;
  }
  const HandlerCall made = handler_calls.front();
  expect(t, call, "error handler", made.handler, handler, ProblemKind::wrong_callback);
  t.check(made.comm == comm, "MPI_Comm_call_errhandler",
          {ProblemKind::wrong_callback, "gives the handler another communicator"});
  expect(t, "MPI_Comm_call_errhandler", "error class", mpi::class_name(mpi::error_class(made.code)),
         "MPI_ERR_TAG", ProblemKind::wrong_callback);
}

void handlers_are_called(Context& t) {
  const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
  attach(t, comm, note_call<1>);
  expect_handler(t, "MPI_Comm_set_errhandler", comm, 1);
  attach(t, comm, note_call<2>);
  expect_handler(t, "MPI_Comm_set_errhandler", comm, 2);
  handler_calls.clear();
  CHECK_MPI(t, MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN));
  CHECK_MPI(t, MPI_Comm_call_errhandler(comm, MPI_ERR_TAG));
  t.check(handler_calls.empty(), "MPI_Comm_set_errhandler",
          {ProblemKind::extra_callback, "leaves the old handler in place of MPI_ERRORS_RETURN"});
}

// That a child has its parent's handler is only advice.
void expect_parents_handler(Context& t, const char* call, MPI_Comm child) {
  t.only_warn();
  expect_handler(t, call, child, 1);
  t.only_warn(false);
}

void handlers_are_inherited(Context& t) {
  const mpi::Comm parent = mpi::duplicate(t, MPI_COMM_WORLD);
  attach(t, parent, note_call<1>);
  const auto expect_inherited = [&](const char* call, MPI_Comm child) {
    if (child == MPI_COMM_NULL) return;
    expect_parents_handler(t, call, child);
    attach(t, child, note_call<2>);
    expect_handler(t, "MPI_Comm_set_errhandler on a child", parent, 1);
  };
  for_each_copier(t, [&](const Copier& copier) {
    const mpi::Comm child = copier(t, parent);
    if (!child.is_null()) expect_inherited(copier.call, copier(t, child));
    expect_inherited(copier.call, child);
  });
  const auto inherits = [&](const char* call, const std::function<bool(MPI_Comm*)>& make) {
    mpi::Comm child;
    if (make(child.address())) expect_inherited(call, child);
  };
  inherits("MPI_Comm_split_type", [&](MPI_Comm* made) {
    return CHECK_MPI(t, MPI_Comm_split_type(parent, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, made));
  });
  const int size = t.size();
  const int yes = 1;
  mpi::Comm grid;
  SETUP_MPI(t, MPI_Cart_create(parent, 1, &size, &yes, 0, grid.address()));
  attach(t, grid, note_call<1>);
  inherits("MPI_Cart_sub",
           [&](MPI_Comm* made) { return CHECK_MPI(t, MPI_Cart_sub(grid, &yes, made)); });
  if (size == 1) return;
  const mpi::Comm side = mpi::split(t, parent, t.rank() % 2, 0);
  attach(t, side, note_call<1>);
  mpi::Comm inter;
  SETUP_MPI(t, MPI_Intercomm_create(side, 0, parent, 1 - t.rank() % 2, 0, inter.address()));
  expect_parents_handler(t, "MPI_Intercomm_create", inter);
  attach(t, inter, note_call<1>);
  inherits("MPI_Intercomm_merge",
           [&](MPI_Comm* made) { return CHECK_MPI(t, MPI_Intercomm_merge(inter, 0, made)); });
}

std::string error_string(Context& t, int code) {
  return text_from(t, "MPI_Error_string", MPI_MAX_ERROR_STRING, [&](char* text, int* length) {
    return CHECK_MPI(t, MPI_Error_string(code, text, length));
  });
}

void error_codes(Context& t) {
  for (const int known : {MPI_SUCCESS, MPI_ERR_BUFFER, MPI_ERR_TRUNCATE, MPI_ERR_IN_STATUS,
                          MPI_ERR_KEYVAL, MPI_ERR_WIN}) {
    int found = -1;
    CHECK_MPI(t, MPI_Error_class(known, &found));
    expect(t, "MPI_Error_class", "class for a class", found, known);
    error_string(t, known);
  }
  std::vector<int> added(2);
  for (int& one : added) CHECK_MPI(t, MPI_Add_error_class(&one));
  for (const int error_class : {added[1], added[0]}) {
    int code = -1;
    int found = -1;
    if (!CHECK_MPI(t, MPI_Add_error_code(error_class, &code))) continue;
    CHECK_MPI(t, MPI_Error_class(code, &found));
    expect(t, "MPI_Error_class", "class for an added code", found, error_class);
    added.push_back(code);
  }
  t.check(
      RankSet::of(added).size() == std::ssize(added) && std::ranges::min(added) > MPI_ERR_LASTCODE,
      "MPI_Add_error_class", {ProblemKind::wrong_value, "gives a value that is in use"});
  for (const char* text : {"a first text for {}", "{}"}) {
    for (const int one : added)
      CHECK_MPI(t, MPI_Add_error_string(one, fmt::format(fmt::runtime(text), one).c_str()));
    for (const int one : added)
      expect(t, "MPI_Error_string", "text for an added code", error_string(t, one),
             fmt::format(fmt::runtime(text), one));
  }
}

void versions(Context& t) {
  int version = -1;
  int subversion = -1;
  if (CHECK_MPI(t, MPI_Get_version(&version, &subversion))) {
    t.check(version >= 1 && subversion >= 0, "MPI_Get_version",
            {ProblemKind::wrong_value, "gives no version of the standard"});
    t.same_everywhere("MPI_Get_version", fmt::format("{}.{}", version, subversion));
  }
  std::string text(MPI_MAX_LIBRARY_VERSION_STRING, '#');
  int length = -1;
  if (!CHECK_MPI(t, MPI_Get_library_version(text.data(), &length))) return;
  t.check(length > 0 && length < std::ssize(text) &&
              text.find('\0') <= static_cast<std::size_t>(length),
          "MPI_Get_library_version",
          {ProblemKind::wrong_value, "gives no text that ends within its length"});
}

}  // namespace

harness::Cases property_cases() {
  return {
      {.id = "comm.name.given",
       .claim = "A communicator has the name that this rank gave it, cut to MPI_MAX_OBJECT_NAME.",
       .source = "Naming Objects",
       .run = given_names},
      {.id = "comm.name.not_inherited",
       .claim = "A new communicator has no name, whatever its parent's.",
       .source = "Naming Objects",
       .run = names_stay_behind},
      {.id = "comm.error.handlers",
       .claim = "The handler that was set last gets the communicator and the code, "
                "also after its handle was freed.",
       .source = "Error Handling",
       .run = handlers_are_called},
      {.id = "comm.error.inherited",
       .claim = "A child's change of its error handler stays its own. It is a warning if a "
                "constructor does not pass the handler on, to grandchildren too.",
       .source = "Error Handling",
       .run = handlers_are_inherited},
      {.id = "comm.error.codes",
       .claim = "Added error classes, codes and strings are distinct and read back.",
       .source = "Error Handling",
       .run = error_codes},
      {.id = "comm.library.version",
       .claim =
           "MPI_Get_version gives every rank the same version, and MPI_Get_library_version a text.",
       .source = "Version Inquiries",
       .run = versions},
  };
}

}  // namespace commtest::suites::comm
