#pragma once

#include <cstring>
#include <deque>
#include <functional>
#include <vector>

#include "tests/faults/fault.hpp"

#if MPI_VERSION >= 4 || (defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION >= 5)
#define FAULT_HAS_PERSISTENT_COLLECTIVES
#endif

namespace fault {

using Bytes = std::vector<char>;

struct Shape {
  int size = 0;
  MPI_Aint lb = 0, extent = 0, true_lb = 0, true_extent = 0;

  explicit Shape(MPI_Datatype type) {
    if (type == MPI_DATATYPE_NULL) return;
    PMPI_Type_size(type, &size);
    PMPI_Type_get_extent(type, &lb, &extent);
    PMPI_Type_get_true_extent(type, &true_lb, &true_extent);
  }
  bool dense() const { return size > 0 && true_lb == 0 && size == extent && size == true_extent; }
  bool gapped() const { return size > 0 && size < extent; }
};

// Storage that outlives any request: it is never given back.
template <class T>
T* lasting(std::vector<T> values) {
  static std::deque<std::vector<T>> kept;
  return kept.emplace_back(std::move(values)).data();
}

// `count` elements that start `skipped` elements into a user's buffer.
struct Block {
  char* at;
  int count;
  MPI_Datatype type;

  Block(const void* buffer, int elements, MPI_Datatype of, MPI_Aint skipped = 0)
      : at(static_cast<char*>(const_cast<void*>(buffer)) + skipped * Shape(of).extent),
        count(elements),
        type(of) {}

  MPI_Aint bytes() const { return static_cast<MPI_Aint>(count) * Shape(type).size; }
  bool dense() const { return count > 0 && Shape(type).dense(); }
  // Only for a dense block.
  char* lasting_copy() const { return lasting(Bytes(at, at + bytes())); }

  Bytes read() const {
    Bytes data(bytes());
    int position = 0;
    if (!data.empty()) PMPI_Pack(at, count, type, data.data(), bytes(), &position, MPI_COMM_SELF);
    return data;
  }
  void write(const Bytes& data) const {
    int position = 0;
    if (data.empty()) return;
    PMPI_Unpack(data.data(), bytes(), &position, at, count, type, MPI_COMM_SELF);
  }
  void garble_end() const {
    Bytes data = read();
    if (!data.empty()) data.back() ^= 1;
    write(data);
  }
  void swap(const Block& other) const {
    if (bytes() != other.bytes()) return;
    const Bytes mine = read();
    write(other.read());
    other.write(mine);
  }
  // Runs the call and undoes what it delivered to this block.
  int lost_in(const std::function<int()>& call) const {
    const Bytes before = read();
    const int code = call();
    write(before);
    return code;
  }
};

inline bool is_inter(MPI_Comm comm) {
  int inter = 0;
  PMPI_Comm_test_inter(comm, &inter);
  return inter != 0;
}

inline bool is_intra_root(int root, MPI_Comm comm) {
  return !is_inter(comm) && root == rank_in(comm);
}

// Notes a nonblocking collective as being in flight until the next completion call.
int posted(int code, const MPI_Request* request);
bool in_flight(MPI_Request request);

// Runs before each start, counted from 1, of a persistent request; false drops that start.
using StartHook = std::function<bool(int start, bool by_startall)>;
int initialised(int code, MPI_Comm comm, const MPI_Request* request, const StartHook& hook);

}  // namespace fault
