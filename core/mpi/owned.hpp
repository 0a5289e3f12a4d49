#pragma once

#include <mpi.h>

#include <exception>
#include <utility>

namespace commtest::mpi {

// Owns one MPI handle and converts to it. Freeing a communicator or a window is collective, so
// nothing is freed while an exception unwinds: the other ranks may not be leaving.
template <class Kind>
class Owned {
 public:
  using Handle = decltype(Kind::null());

  Owned() = default;
  explicit Owned(Handle handle) : handle_(handle) {}
  Owned(Owned&& other) noexcept : handle_(other.release()) {}
  Owned& operator=(Owned&& other) noexcept {
    if (this != &other) {
      reset();
      handle_ = other.release();
    }
    return *this;
  }
  ~Owned() {
    if (std::uncaught_exceptions() == 0) reset();
  }

  operator Handle() const { return handle_; }
  Handle get() const { return handle_; }
  bool is_null() const { return handle_ == Kind::null(); }

  // For the MPI call that makes the handle, or for one that frees it under judgement.
  Handle* address() { return &handle_; }

  Handle release() { return std::exchange(handle_, Kind::null()); }
  void reset() {
    if (!is_null()) Kind::free(&handle_);
    handle_ = Kind::null();
  }

 private:
  Handle handle_ = Kind::null();
};

// MPICH's handles are all int, so each kind needs a type of its own.
#define COMMTEST_OWNED(Name, Type, null_handle, free_call)    \
  struct Name##Kind {                                         \
    using Handle = Type;                                      \
    static Handle null() { return (null_handle); }            \
    static void free(Handle* handle) { (free_call)(handle); } \
  };                                                          \
  using Name = Owned<Name##Kind>  // NOLINT(bugprone-macro-parentheses): it is a declared name

COMMTEST_OWNED(Comm, MPI_Comm, MPI_COMM_NULL, MPI_Comm_free);
COMMTEST_OWNED(Group, MPI_Group, MPI_GROUP_NULL, MPI_Group_free);
COMMTEST_OWNED(Op, MPI_Op, MPI_OP_NULL, MPI_Op_free);
COMMTEST_OWNED(Datatype, MPI_Datatype, MPI_DATATYPE_NULL, MPI_Type_free);
COMMTEST_OWNED(Info, MPI_Info, MPI_INFO_NULL, MPI_Info_free);
COMMTEST_OWNED(Win, MPI_Win, MPI_WIN_NULL, MPI_Win_free);
COMMTEST_OWNED(File, MPI_File, MPI_FILE_NULL, MPI_File_close);
COMMTEST_OWNED(Errhandler, MPI_Errhandler, MPI_ERRHANDLER_NULL, MPI_Errhandler_free);
COMMTEST_OWNED(CommKeyval, int, MPI_KEYVAL_INVALID, MPI_Comm_free_keyval);
COMMTEST_OWNED(TypeKeyval, int, MPI_KEYVAL_INVALID, MPI_Type_free_keyval);
COMMTEST_OWNED(WinKeyval, int, MPI_KEYVAL_INVALID, MPI_Win_free_keyval);

#undef COMMTEST_OWNED

struct MemoryKind {
  static void* null() { return nullptr; }
  static void free(void** base) { MPI_Free_mem(*base); }
};
using Memory = Owned<MemoryKind>;  // from MPI_Alloc_mem

}  // namespace commtest::mpi
