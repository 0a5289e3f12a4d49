#include "suites/io/folder.hpp"

#include <algorithm>
#include <cstring>

#include "suites/io/placement.hpp"
#include "suites/io/plain_file.hpp"
#include "suites/kit/options.hpp"
#include "suites/kit/scratch_folder.hpp"

namespace commtest::suites::io {
namespace {

std::string text_of_rank_zero(std::string text, MPI_Comm comm) {
  int length = static_cast<int>(text.size());
  PMPI_Bcast(&length, 1, MPI_INT, 0, comm);
  text.resize(length);
  if (length > 0) PMPI_Bcast(text.data(), length, MPI_CHAR, 0, comm);
  return text;
}

}  // namespace

// Libraries name semaphores and segments after a file, without its folder. So no two jobs on a host
// may have a name in common.
Folder::Folder(Context& t, const kit::Communicator& sharers)
    : t_(t),
      sharers_(sharers),
      rank_(sharers.rank_of(t.rank())),
      stem_(text_of_rank_zero(kit::unique_name(), comm())) {}

void Folder::barrier() const { PMPI_Barrier(comm()); }

bool Folder::holds_everywhere(bool holds) const {
  int all = holds ? 1 : 0;
  PMPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_MIN, comm());
  return all != 0;
}

void Folder::trial(harness::TrialKey key, const std::function<void()>& body) const {
  std::optional<harness::Trial> admitted = t_.admit(sharers_.members(), std::move(key));
  if (!admitted) return;
  admitted->enter();
  body();
}

void Folder::prepare(const std::function<int()>& work) const {
  const int error = rank_ == 0 ? work() : 0;
  const std::string advice =
      text_of_rank_zero(error == 0 ? "" : folder_advice(t_, std::strerror(error)), comm());
  if (!advice.empty()) t_.skip(advice);
}

void Folder::need_sparse_files() const {
  const std::string cause =
      text_of_rank_zero(rank_ == 0 ? plain::why_not_sparse(2 * kFarBytes) : "", comm());
  if (!cause.empty())
    t_.skip("needs sparse files past 4 GiB (" + cause + "): give --io-dir another folder");
}

bool Folder::has_shared_pointer() const {
  const mpi::File file = open(stem_, MPI_MODE_CREATE | MPI_MODE_RDWR);
  MPI_Offset position = 0;
  return !holds_everywhere(TRY_MPI(t_, MPI_File_get_position_shared(file, &position)) ==
                           MPI_ERR_UNSUPPORTED_OPERATION);
}

void Folder::need_shared_pointer() const {
  if (!has_shared_pointer())
    t_.unsupported("the library has no shared file pointer on this file system");
}

std::string Folder::new_name() { return fmt::format("{}-{}", stem_, ++names_); }

std::string Folder::new_file(const Ints& holds) {
  std::string name = new_name();
  prepare([&] { return plain::create(name, std::as_bytes(std::span(holds))); });
  return name;
}

mpi::File Folder::open(const std::string& name, int mode, MPI_Info info) const {
  return open_file(t_, comm(), name, mode, info);
}

mpi::File Folder::open_ints(const std::string& name) const {
  mpi::File file = open(name, MPI_MODE_RDWR);
  CHECK_MPI(t_, MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
  return file;
}

void Folder::interleave(MPI_File file) const { set_strided_view(t_, file, rank_, 1, size()); }

void Folder::settle(MPI_File file) const {
  CHECK_SYNC_MPI(t_, MPI_File_sync(file));
  barrier();
  CHECK_SYNC_MPI(t_, MPI_File_sync(file));
}

void Folder::expect_file(const char* call, const std::string& name, const Ints& holds) const {
  barrier();
  if (rank_ == 0 && t_.equal(fmt::format("the size of the file after {}", call), plain::size(name),
                             std::ssize(holds) * std::int64_t{sizeof(int)}, "file size")) {
    expect_ints(t_, call, ints_in(name), holds, "file");
  }
  barrier();
}

void Folder::expect_no_file(const char* call, const std::string& name) const {
  barrier();
  if (rank_ != 0) return;
  t_.check(plain::size(name) < 0, call,
           harness::Symptom{ProblemKind::unexpected, "leaves the file behind"}.about("file"));
}

std::function<void(Context&)> in_folder(std::function<void(Context&, Folder&)> run) {
  return [run = std::move(run)](Context& t) {
    in_scratch_folder(t, MPI_COMM_WORLD, [&](const Communicator& sharers) {
      Folder folder(t, sharers);
      run(t, folder);
    });
  };
}

Ints ints_in(const std::string& name) {
  Ints ints(std::clamp<std::int64_t>(plain::size(name), 0, kScratchBytes) / sizeof(int));
  plain::read(name, std::as_writable_bytes(std::span(ints)));
  return ints;
}

}  // namespace commtest::suites::io
