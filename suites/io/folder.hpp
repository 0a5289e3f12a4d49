#pragma once

#include <mpi.h>

#include <functional>
#include <string>
#include <vector>

#include "core/harness/case.hpp"
#include "core/mpi/checks.hpp"
#include "suites/io/queries.hpp"
#include "suites/kit/comm_shapes.hpp"

namespace commtest::suites::io {

// The ranks that share a case's folder, which is their current one. The members are collective,
// unless they say otherwise, and reach files without MPI.
class Folder {
 public:
  Folder(Context& t, const kit::Communicator& sharers);

  const kit::Communicator& sharers() const { return sharers_; }
  MPI_Comm comm() const { return sharers_.comm; }
  int rank() const { return rank_; }
  int size() const { return static_cast<int>(sharers_.local.size()); }
  bool is_last() const { return rank_ == size() - 1; }

  void barrier() const;
  bool holds_everywhere(bool holds) const;
  void trial(harness::TrialKey key, const std::function<void()>& body) const;

  // Rank 0 runs `work`, which returns an errno or 0. An errno skips the case.
  void prepare(const std::function<int()>& work) const;
  // Skips the case unless files may reach past 4 GiB without taking the space.
  void need_sparse_files() const;
  // The library may say that it has none on this file system.
  bool has_shared_pointer() const;
  void need_shared_pointer() const;  // or the case is `unsupported`

  std::string new_name();                   // of no file yet
  std::string new_file(const Ints& holds);  // its name

  mpi::File open(const std::string& name, int mode, MPI_Info info = MPI_INFO_NULL) const;
  // For reading and writing, with a view of ints.
  mpi::File open_ints(const std::string& name) const;
  // Gives each rank a view of one int in turn.
  void interleave(MPI_File file) const;
  // Afterwards each rank must see what the others wrote.
  void settle(MPI_File file) const;

  // Once all ranks have come here, the file must hold these ints and no more. `call` is to blame.
  void expect_file(const char* call, const std::string& name, const Ints& holds) const;
  void expect_no_file(const char* call, const std::string& name) const;

 private:
  Context& t_;
  const kit::Communicator& sharers_;
  int rank_;
  std::string stem_;
  int names_ = 0;
};

// For Case::run.
std::function<void(Context&)> in_folder(std::function<void(Context&, Folder&)> run);

// What a file holds. It is not collective.
Ints ints_in(const std::string& name);

}  // namespace commtest::suites::io
