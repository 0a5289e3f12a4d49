// Misbehaviour around the user's callbacks, each of which the layer wraps in one of its own.
#include <algorithm>
#include <functional>
#include <map>
#include <vector>

#include "tests/faults/fault.hpp"

namespace {

using fault::active;

enum class Kind { comm, type, win };

// While it is set, the library's calls of delete callbacks do not reach the user.
bool deletes_muted = false;

template <Kind kind, class Handle>
struct Wrapper {
  using Copy = int(Handle, int, void*, void*, void*, int*);
  using Delete = int(Handle, int, void*, void*);

  Copy* user_copy;
  Delete* user_delete;
  void* state;
  bool keyval_freed = false;

  // Wrappers are never freed: attributes outlive their keyvals.
  static inline std::map<int, Wrapper*> by_keyval;
  static inline Wrapper* newest = nullptr;

  static bool on(Kind wanted, const char* name) { return kind == wanted && active(name); }

  static int copy(Handle object, int keyval, void* extra, void* in, void* out, int* flag) {
    const auto& self = *static_cast<Wrapper*>(extra);
    *flag = 0;
    if (self.user_copy == nullptr) return MPI_SUCCESS;
    if (on(Kind::type, "type-freed-keyval-not-copied") && self.keyval_freed) return MPI_SUCCESS;
    if (on(Kind::comm, "copy-runs-twice-on-last-rank") && fault::on_last_rank()) {
      self.user_copy(object, keyval, self.state, in, out, flag);
    }
    if constexpr (kind == Kind::comm) {
      if (active("copy-of-self-gets-world") && object == MPI_COMM_SELF) object = MPI_COMM_WORLD;
    }
    const int code = self.user_copy(object, keyval, self.state, in, out, flag);
    void*& copied = *static_cast<void**>(out);
    if (on(Kind::type, "type-copy-value-ignored")) copied = in;
    if (on(Kind::comm, "copied-null-is-dropped") && *flag != 0 && copied == nullptr) *flag = 0;
    if (on(Kind::type, "type-copy-flag-ignored") && copied != nullptr) *flag = 1;
    if (on(Kind::comm, "copy-error-arg-swallowed") && code == MPI_ERR_ARG) return MPI_SUCCESS;
    return passed_on(code);
  }

  static int remove(Handle object, int keyval, void* value, void* extra) {
    const auto& self = *static_cast<Wrapper*>(extra);
    if (self.user_delete == nullptr || deletes_muted) return MPI_SUCCESS;
    if (on(Kind::comm, "null-value-not-deleted") && value == nullptr) return MPI_SUCCESS;
    if (on(Kind::win, "win-freed-keyval-not-deleted") && self.keyval_freed) return MPI_SUCCESS;
    if (on(Kind::type, "type-delete-gets-invalid-keyval") && self.keyval_freed) {
      keyval = MPI_KEYVAL_INVALID;
    }
    void* state = on(Kind::win, "win-delete-gets-newest-state") ? newest->state : self.state;
    const int code = self.user_delete(object, keyval, value, state);
    return on(Kind::comm, "delete-error-swallowed") ? MPI_SUCCESS : passed_on(code);
  }

  static int passed_on(int code) {
    if (code == MPI_SUCCESS) return code;
    if (kind != Kind::comm && active("erroneous-callbacks-ignored")) return MPI_SUCCESS;
    return active("callback-errors-become-unknown") ? MPI_ERR_UNKNOWN : code;
  }

  static int create(int (*real)(Copy*, Delete*, int*, void*), Copy* user_copy, Delete* user_delete,
                    int* keyval, void* state) {
    newest = new Wrapper{user_copy, user_delete, state};
    const int code = real(copy, remove, keyval, newest);
    by_keyval[*keyval] = newest;
    return code;
  }

  static int free(int (*real)(int*), int* keyval) {
    const int number = *keyval;
    if (by_keyval.contains(number)) by_keyval[number]->keyval_freed = true;
    if (active("keyvals-never-reused")) {
      *keyval = MPI_KEYVAL_INVALID;
      return MPI_SUCCESS;
    }
    const int code = real(keyval);
    if (on(Kind::win, "win-freed-keyval-keeps-number")) *keyval = number;
    return code;
  }
};

using OnComm = Wrapper<Kind::comm, MPI_Comm>;
using OnType = Wrapper<Kind::type, MPI_Datatype>;
using OnWin = Wrapper<Kind::win, MPI_Win>;

std::vector<int> set_on_self;

void delete_if_present(MPI_Comm comm, int keyval) {
  void* value = nullptr;
  int found = 0;
  PMPI_Comm_get_attr(comm, keyval, &value, &found);
  if (found != 0) PMPI_Comm_delete_attr(comm, keyval);
}

}  // namespace

int MPI_Comm_create_keyval(OnComm::Copy* copy, OnComm::Delete* remove, int* keyval, void* state) {
  return OnComm::create(PMPI_Comm_create_keyval, copy, remove, keyval, state);
}

int MPI_Type_create_keyval(OnType::Copy* copy, OnType::Delete* remove, int* keyval, void* state) {
  return OnType::create(PMPI_Type_create_keyval, copy, remove, keyval, state);
}

int MPI_Win_create_keyval(OnWin::Copy* copy, OnWin::Delete* remove, int* keyval, void* state) {
  return OnWin::create(PMPI_Win_create_keyval, copy, remove, keyval, state);
}

int MPI_Comm_free_keyval(int* keyval) { return OnComm::free(PMPI_Comm_free_keyval, keyval); }
int MPI_Type_free_keyval(int* keyval) { return OnType::free(PMPI_Type_free_keyval, keyval); }
int MPI_Win_free_keyval(int* keyval) { return OnWin::free(PMPI_Win_free_keyval, keyval); }

int MPI_Comm_set_attr(MPI_Comm comm, int keyval, void* value) {
  if (comm == MPI_COMM_SELF) set_on_self.push_back(keyval);
  int inter = 0;
  PMPI_Comm_test_inter(comm, &inter);
  deletes_muted = active("intercomm-overwrite-skips-delete") && inter != 0;
  const int code = PMPI_Comm_set_attr(comm, keyval, value);
  deletes_muted = false;
  return code;
}

int MPI_Comm_disconnect(MPI_Comm* comm) {
  deletes_muted = active("disconnect-skips-delete");
  const int code = PMPI_Comm_disconnect(comm);
  deletes_muted = false;
  return code;
}

int MPI_Finalize() {
  if (active("finalize-deletes-in-keyval-order")) {
    std::ranges::sort(set_on_self, std::greater());
    for (const int keyval : set_on_self) delete_if_present(MPI_COMM_SELF, keyval);
  }
  return PMPI_Finalize();
}
