#pragma once

#include <cstdint>
#include <vector>

#include "suites/io/trial.hpp"

// Which bytes of the file each rank of a trial reads or writes. Nothing here calls MPI.
namespace commtest::suites::io {

constexpr std::int64_t kFarBytes = std::int64_t{5} << 30;

// The end of a file, from `origin` on. What lies before is a hole.
struct Image {
  std::int64_t origin = 0;
  std::int64_t bytes = 0;
  Blocks blocks;           // they may reach past the end
  std::byte background{};  // between them

  std::int64_t file_size() const { return bytes == 0 ? 0 : origin + bytes; }
};

// The data of one call.
struct Piece {
  std::int64_t start;  // in the bytes that the view shows
  std::int64_t count;
  std::int64_t bytes;  // fewer than the count asks for, if a read meets the end of the file
  std::int64_t seed;
};

class Placement {
 public:
  Placement(const Trial& trial, int ranks);

  const Model& filetype() const { return *filetype_; }
  std::int64_t displacement(int rank) const;
  Piece piece(int rank, int call) const;
  // Where the shared pointer stands before this call of all ranks, in the bytes of the view.
  std::int64_t shared_start(int call) const { return shared_starts_.at(call); }

  Image before() const;
  Image after() const;

 private:
  struct Range {  // in the bytes of one rank's view
    int rank;
    std::int64_t start;
    std::int64_t end;
  };

  bool has_one_view() const { return trial_.layout <= Layout::overlapping; }
  std::int64_t count_of(int rank) const { return trial_.count_of(rank, ranks_); }
  void place_pieces();
  std::int64_t seed_at(int rank, std::int64_t start) const;
  std::int64_t byte_at(int rank, std::int64_t start) const;
  std::int64_t shown_before(int rank, std::int64_t file_size) const;
  std::vector<Range> ranges() const;
  Blocks blocks() const;

  const Trial& trial_;
  int ranks_;
  const Model* filetype_;
  std::int64_t origin_ = 0;
  std::int64_t first_ = 0;            // the least start
  std::int64_t region_ = 0;           // between the displacements of Layout::reversed
  std::vector<std::int64_t> starts_;  // by call, and then by rank
  std::vector<std::int64_t> shared_starts_;
  std::int64_t end_ = 0;     // of all data, from the origin
  std::int64_t length_ = 0;  // of the file before the trial, likewise
};

}  // namespace commtest::suites::io
