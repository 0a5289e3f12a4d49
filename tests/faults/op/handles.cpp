// Misbehaviours of operator handles. faults.tsv describes each.

#include <map>

#include "tests/faults/fault.hpp"
#include "tests/faults/op/reduction.hpp"

using fault::active;

namespace {

std::map<MPI_Op, MPI_User_function*> live;
int flag_of_last_freed = -1;

}  // namespace

bool fault::is_user_defined(MPI_Op op) { return live.contains(op); }

int MPI_Op_create(MPI_User_function* function, int commute, MPI_Op* op) {
  if (active("at-most-40-operators") && live.size() >= 40) return MPI_ERR_INTERN;
  if (active("operator-32-gets-another-function") && live.size() == 31) {
    function = live.begin()->second;
  }
  if (active("recycled-operator-keeps-flag") && live.size() > 8 && flag_of_last_freed >= 0) {
    commute = flag_of_last_freed;
  }
  if (active("commute-must-be-1")) commute = commute == 1 ? 1 : 0;
  const int code = PMPI_Op_create(function, commute, op);
  live[*op] = function;
  return code;
}

int MPI_Op_free(MPI_Op* op) {
  MPI_Op freed = *op;
  live.erase(freed);
  PMPI_Op_commutative(freed, &flag_of_last_freed);
  const int code = PMPI_Op_free(op);
  if (active("free-keeps-ordered-handle") && flag_of_last_freed == 0) *op = freed;
  return code;
}

int MPI_Op_commutative(MPI_Op op, int* commute) {
  const int code = PMPI_Op_commutative(op, commute);
  if (active("maxloc-not-commutative") && op == MPI_MAXLOC) *commute = 0;
  if (active("commutative-flag-is-minus-one") && *commute != 0) *commute = -1;
  return code;
}
