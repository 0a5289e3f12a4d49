// Operator handles, and the datatype handles that the sweeps rely on.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "core/mpi/checks.hpp"
#include "core/mpi/fortran_handles.hpp"
#include "core/mpi/optional.hpp"
#include "suites/op/kernels.hpp"
#include "suites/op/topics.hpp"
#include "suites/op/user_operators.hpp"

namespace commtest::suites::op {
namespace {

using harness::Context;
using NamedHandles = std::vector<std::pair<std::string, MPI_Op>>;

void unused_function(void* /*in*/, void* /*inout*/, int* /*len*/, MPI_Datatype* /*datatype*/) {}

NamedHandles all_handles(const UserOperators& user) {
  NamedHandles handles = {{"MPI_OP_NULL", MPI_OP_NULL}};
  for (const auto& operators :
       {reduction_operators(), one_sided_operators(), {user.commutative(), user.ordered()}}) {
    for (const Operator& op : operators) handles.emplace_back(op.name, op.handle);
  }
  return handles;
}

void distinct(Context& t) {
  const UserOperators user(t);
  std::map<MPI_Op, std::string> seen;
  for (const auto& [name, handle] : all_handles(user)) {
    const auto [first, is_new] = seen.try_emplace(handle, name);
    t.check(is_new, name, {ProblemKind::wrong_handle, "has the same handle as " + first->second});
  }
}

void check_commutative(Context& t, const std::string& name, MPI_Op op, bool expected) {
  // The flag starts as the wrong answer, in case the call leaves it alone.
  int commute = expected ? 0 : 1;
  if (CHECK_MPI(t, MPI_Op_commutative(op, &commute))) {
    t.equal("MPI_Op_commutative of " + name, commute != 0, expected);
  }
}

void commutative(Context& t) {
  for (const Operator& op : reduction_operators()) check_commutative(t, op.name, op.handle, true);
  for (const int flag : {1, 0, 2, -1}) {
    mpi::Op op;
    if (CHECK_MPI(t, MPI_Op_create(unused_function, flag, op.address()))) {
      check_commutative(t, fmt::format("an operator made with commute={}", flag), op, flag != 0);
    }
  }
}

void null_after_free(Context& t) {
  for (const int commute : {0, 1}) {
    MPI_Op op = MPI_OP_NULL;
    if (!CHECK_MPI(t, MPI_Op_create(unused_function, commute, &op))) continue;
    if (!t.check(op != MPI_OP_NULL, "MPI_Op_create",
                 {ProblemKind::wrong_handle, "gives MPI_OP_NULL", "an operator", "MPI_OP_NULL"}))
      continue;
    if (CHECK_MPI(t, MPI_Op_free(&op))) {
      t.check(op == MPI_OP_NULL, "MPI_Op_free",
              {ProblemKind::wrong_handle, "does not set the handle to MPI_OP_NULL", "MPI_OP_NULL"});
    }
  }
}

template <class There, class Back>
void round_trips(Context& t, const char* functions, There there, Back back) {
  const UserOperators user(t);
  NamedHandles handles = all_handles(user);
  // Enough to outgrow the first block of a table of handles.
  std::vector<mpi::Op> more(29);
  for (auto& op : more) {
    if (TRY_MPI(t, MPI_Op_create(unused_function, 1, op.address())) != MPI_SUCCESS) break;
    handles.emplace_back("one of many user operators", op);
  }
  t.entering(functions);
  for (const auto& [name, handle] : handles) {
    const std::string subject = fmt::format("{} of {}", functions, name);
    const auto integer = there(handle);
    t.check(back(integer) == handle, subject, {ProblemKind::wrong_handle, "gives another handle"});
    t.check(there(handle) == integer, subject,
            {ProblemKind::wrong_handle, "gives another integer each time"});
  }
}

void through_fortran(Context& t) {
  require_fortran_handles(t);
  round_trips(
      t, "MPI_Op_c2f and MPI_Op_f2c", [](MPI_Op op) { return MPI_Op_c2f(op); },
      [](MPI_Fint integer) { return MPI_Op_f2c(integer); });
}

void through_int(Context& t) {
  round_trips(t, "MPI_Op_toint and MPI_Op_fromint", MPI_Op_toint, MPI_Op_fromint);
}

void datatype_extents(Context& t) {
  const auto& [present, absent] = reduced_types();
  for (const Type* const entry : present) {
    const Type& type = *entry;
    MPI_Aint lower_bound = 0;
    MPI_Aint extent = 0;
    if (CHECK_MPI(t, MPI_Type_get_extent(type.handle, &lower_bound, &extent))) {
      const auto scope = t.scope("", {{"datatype", type.name}});
      t.equal("the extent of " + type.name, extent, type.extent);
    }
  }
  if (!absent.empty()) {
    t.note("optional datatypes not reduced", fmt::format("{}", fmt::join(absent, ", ")));
  }
}

}  // namespace

harness::Cases handle_cases() {
  return {
      {.id = "op.handle.distinct",
       .claim = "MPI_OP_NULL, the predefined operators and user operators all differ.",
       .source = "Opaque Objects",
       .run = distinct},
      {.id = "op.handle.commutative",
       .claim = "Predefined reduction operators are commutative, and a user operator is just if it "
                "was made so.",
       .source = "Process-Local Reduction",
       .run = commutative},
      {.id = "op.handle.free",
       .claim = "A new operator is not null, and a freed one is.",
       .source = "User-Defined Reduction Operations",
       .run = null_after_free},
      {.id = "op.handle.c2f",
       .claim = "Null, predefined and user handles come back unchanged from Fortran handles.",
       .source = "Transfer of Handles",
       .run = through_fortran},
      {.id = "op.handle.toint",
       .claim = "Null, predefined and user handles come back unchanged from integers.",
       .source = "Handle Serialization",
       .needs = {.symbols = {"MPI_Op_toint", "MPI_Op_fromint"}},
       .run = through_int},
      {.id = "op.handle.datatypes",
       .claim = "Each predefined datatype has the extent of the type that it stands for.",
       .source = "Message Data",
       .run = datatype_extents},
  };
}

}  // namespace commtest::suites::op
