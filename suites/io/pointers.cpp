// The file pointers: seeking, and what moves them.

#include <algorithm>

#include "suites/io/folder.hpp"
#include "suites/io/topics.hpp"

namespace commtest::suites::io {
namespace {

// A view of a file in which each int is its own number.
struct IntView {
  const char* name;
  int displacement;  // in ints
  int width;         // the ints of an etype
  Ints shown;        // the etypes of a filetype that are no holes
  int period;        // its extent in etypes

  bool has_holes() const { return period > std::ssize(shown); }

  MPI_Offset int_at(MPI_Offset offset) const {
    const auto each = std::ssize(shown);
    return displacement + (offset / each * period + shown[offset % each]) * width;
  }

  // "The offset of the first etype accessible in the current view starting after the last byte".
  MPI_Offset end_of(int ints) const {
    MPI_Offset offset = 0;
    while (int_at(offset) < ints) ++offset;
    return offset;
  }

  void set(Context& t, MPI_File file) const {
    mpi::Datatype etype;
    mpi::Datatype blocks;
    mpi::Datatype filetype;
    SETUP_MPI(t, MPI_Type_contiguous(width, MPI_INT, etype.address()));
    SETUP_MPI(t, MPI_Type_create_indexed_block(static_cast<int>(shown.size()), 1, shown.data(),
                                               etype, blocks.address()));
    SETUP_MPI(t,
              MPI_Type_create_resized(blocks, 0, period * width * kIntBytes, filetype.address()));
    SETUP_MPI(t, MPI_Type_commit(etype.address()));
    SETUP_MPI(t, MPI_Type_commit(filetype.address()));
    CHECK_MPI(t, MPI_File_set_view(file, displacement * kIntBytes, etype, filetype, "native",
                                   MPI_INFO_NULL));
  }
};

std::vector<IntView> int_views() {
  return {{"dense", 0, 1, {0}, 1},
          {"dense, displaced", 6, 2, {0, 1, 2}, 3},
          {"gaps", 0, 1, {0, 1, 4}, 6},
          {"gaps, displaced", 6, 2, {1, 2, 4}, 5}};
}

// Either pointer, behind the same calls.
struct Pointer {
  bool is_shared;

  const char* seek_name() const { return is_shared ? "MPI_File_seek_shared" : "MPI_File_seek"; }

  void seek(Context& t, MPI_File file, MPI_Offset offset, int whence) const {
    if (is_shared) CHECK_MPI(t, MPI_File_seek_shared(file, offset, whence));
    if (!is_shared) CHECK_MPI(t, MPI_File_seek(file, offset, whence));
  }

  bool is_at(Context& t, const char* call, MPI_File file, MPI_Offset expected) const {
    return (is_shared ? expect_shared_position : expect_position)(t, call, file, expected);
  }
};

void seek_about(Context& t, Folder& folder, Pointer pointer, const IntView& view) {
  const mpi::File file = folder.open(folder.new_file(counting_from(0, 200)), MPI_MODE_RDONLY);
  view.set(t, file);
  const int own = pointer.is_shared ? 0 : folder.rank() % 8;
  MPI_Offset position = 0;
  for (const auto& [offset, whence] :
       std::initializer_list<std::pair<int, int>>{{7 + own, MPI_SEEK_SET},
                                                  {4, MPI_SEEK_CUR},
                                                  {0, MPI_SEEK_CUR},
                                                  {-8, MPI_SEEK_CUR},
                                                  {0, MPI_SEEK_SET}}) {
    const auto scope = t.with("whence", whence == MPI_SEEK_SET ? "MPI_SEEK_SET" : "MPI_SEEK_CUR");
    pointer.seek(t, file, offset, whence);
    position = offset + (whence == MPI_SEEK_SET ? 0 : position);
    pointer.is_at(t, pointer.seek_name(), file, position);
    folder.barrier();
    Ints found(view.width, -1);
    if (!pointer.is_shared)
      CHECK_MPI(t, MPI_File_read(file, found.data(), view.width, MPI_INT, MPI_STATUS_IGNORE));
    if (pointer.is_shared && folder.is_last()) {
      CHECK_MPI(t,
                MPI_File_read_shared(file, found.data(), view.width, MPI_INT, MPI_STATUS_IGNORE));
    }
    if (!pointer.is_shared || folder.is_last()) {
      expect_ints(t, pointer.seek_name(), found,
                  counting_from(static_cast<int>(view.int_at(position)), view.width));
    }
    ++position;
    folder.barrier();
  }
  // Past the end, the file stays as it is. A library may count its way through a view with holes,
  // which would take it seconds to pass 2^32.
  const MPI_Offset far = view.has_holes() ? 5000 : (MPI_Offset{1} << 32) + 5;
  const auto scope = t.with("offset", far);
  pointer.seek(t, file, far, MPI_SEEK_SET);
  pointer.is_at(t, pointer.seek_name(), file, far);
  expect_size(t, pointer.seek_name(), file, 200 * kIntBytes);
}

void seek_from_end(Context& t, Folder& folder, Pointer pointer, const IntView& view, int ints) {
  const mpi::File file = folder.open(folder.new_file(counting_from(0, ints)), MPI_MODE_RDONLY);
  view.set(t, file);
  const MPI_Offset end = view.end_of(ints);
  for (const int offset : {0, 2, -3}) {
    if (end + offset < 0) continue;
    pointer.seek(t, file, offset, MPI_SEEK_END);
    if (!folder.holds_everywhere(pointer.is_at(t, pointer.seek_name(), file, end + offset))) return;
  }
}

void seeking(Context& t, Folder& folder, Pointer pointer) {
  if (pointer.is_shared) folder.need_shared_pointer();
  for (const IntView& view : int_views()) {
    folder.trial({pointer.seek_name(), {{"view", view.name}}},
                 [&] { seek_about(t, folder, pointer, view); });
    const auto ending = [&](const char* where, MPI_Offset ints) {
      folder.trial(
          {pointer.seek_name(), {{"view", view.name}, {"whence", "MPI_SEEK_END"}, {"end", where}}},
          [&] { seek_from_end(t, folder, pointer, view, static_cast<int>(ints)); });
    };
    ending("before a filetype", view.displacement + 4 * view.period * view.width);
    ending("before an etype", view.int_at(10));
    if (view.has_holes()) ending("in a hole", view.int_at(11) - view.width);
    if (view.width > 1) ending("in an etype", view.int_at(10) + 1);
    if (view.displacement > 0) ending("before the view", 2);
  }
}

void byte_offsets(Context& t, Folder& folder) {
  const std::string name = folder.new_file({});
  for (const IntView& view : int_views()) {
    folder.trial({"MPI_File_get_byte_offset", {{"view", view.name}}}, [&] {
      const mpi::File file = folder.open(name, MPI_MODE_RDONLY);
      view.set(t, file);
      CHECK_MPI(t, MPI_File_seek(file, 2, MPI_SEEK_SET));
      for (const MPI_Offset offset : {0LL, 1LL, 2LL, 3LL, 11LL, 1LL << 30, (1LL << 33) + 2}) {
        const auto scope = t.with("offset", offset);
        MPI_Offset byte = -1;
        if (CHECK_MPI(t, MPI_File_get_byte_offset(file, offset, &byte)))
          t.equal("MPI_File_get_byte_offset", byte, view.int_at(offset) * kIntBytes, "disp");
      }
      expect_position(t, "MPI_File_get_byte_offset", file, 2);
    });
  }
}

// Each call must leave alone the pointer that is not its own.
void pointers_apart(Context& t, Folder& folder) {
  folder.need_shared_pointer();
  const mpi::File file =
      folder.open_ints(folder.new_file(counting_from(0, 20 + 3 * folder.size())));
  MPI_Offset own = 2 + folder.rank();
  MPI_Offset shared = 0;
  const auto after = [&](const char* call) {
    folder.barrier();
    expect_position(t, call, file, own);
    expect_shared_position(t, call, file, shared);
    folder.barrier();
  };
  int found = 0;
  CHECK_MPI(t, MPI_File_seek(file, own, MPI_SEEK_SET));
  after("MPI_File_seek");
  shared = 9;
  CHECK_MPI(t, MPI_File_seek_shared(file, shared, MPI_SEEK_SET));
  after("MPI_File_seek_shared");
  CHECK_MPI(t, MPI_File_read_at_all(file, 5, &found, 1, MPI_INT, MPI_STATUS_IGNORE));
  after("MPI_File_read_at_all");
  CHECK_MPI(t, MPI_File_write_at(file, folder.rank(), &found, 1, MPI_INT, MPI_STATUS_IGNORE));
  after("MPI_File_write_at");
  CHECK_MPI(t, MPI_File_write_all(file, &found, 1, MPI_INT, MPI_STATUS_IGNORE));
  ++own;
  after("MPI_File_write_all");
  CHECK_MPI(t, MPI_File_sync(file));
  after("MPI_File_sync");
  CHECK_MPI(t, MPI_File_write_ordered(file, &found, 1, MPI_INT, MPI_STATUS_IGNORE));
  shared += folder.size();
  after("MPI_File_write_ordered");
  CHECK_MPI(t, MPI_File_set_view(file, 8, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
  own = shared = 0;
  after("MPI_File_set_view");
}

constexpr int kRecordInts = 3;
constexpr int kRecordsEach = 40;

// Whether `ints` are whole records, numbered by their first int, and each rank's are in order.
bool are_records_in_order(const Ints& ints, int ranks) {
  Ints next(ranks);
  for (std::size_t at = 0; at + kRecordInts <= ints.size(); at += kRecordInts) {
    const int rank = ints[at] / kRecordInts / kRecordsEach;
    if (rank < 0 || rank >= ranks ||
        !std::ranges::equal(
            std::span(ints).subspan(at, kRecordInts),
            counting_from((rank * kRecordsEach + next[rank]++) * kRecordInts, kRecordInts)))
      return false;
  }
  return true;
}

void contend(Context& t, Folder& folder, const char* call, bool writes, bool blocks) {
  constexpr int kEach = kRecordsEach * kRecordInts;
  const Ints all = counting_from(0, folder.size() * kEach);
  const std::string name = folder.new_file(writes ? Ints() : all);
  mpi::File file = folder.open_ints(name);
  Ints mine = writes ? counting_from(folder.rank() * kEach, kEach) : Ints(kEach, -1);
  folder.barrier();
  for (int at = 0; at < kEach; at += kRecordInts) {
    int* const record = &mine[at];
    MPI_Request request = MPI_REQUEST_NULL;
    if (writes && blocks) {
      CHECK_MPI(t, MPI_File_write_shared(file, record, kRecordInts, MPI_INT, MPI_STATUS_IGNORE));
    } else if (writes) {
      CHECK_MPI(t, MPI_File_iwrite_shared(file, record, kRecordInts, MPI_INT, &request));
    } else if (blocks) {
      CHECK_MPI(t, MPI_File_read_shared(file, record, kRecordInts, MPI_INT, MPI_STATUS_IGNORE));
    } else {
      CHECK_MPI(t, MPI_File_iread_shared(file, record, kRecordInts, MPI_INT, &request));
    }
    CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
  }
  folder.barrier();
  expect_shared_position(t, call, file, std::ssize(all));
  close_file(t, file);
  Ints moved(all.size());
  PMPI_Gather(mine.data(), kEach, MPI_INT, moved.data(), kEach, MPI_INT, 0, folder.comm());
  if (folder.rank() != 0) return;
  if (writes) moved = ints_in(name);
  t.check(writes ? are_records_in_order(moved, folder.size()) : std::ranges::is_sorted(mine), call,
          {ProblemKind::wrong_order, "tears records, or takes those of a rank out of order"});
  std::ranges::sort(moved);
  t.check(moved == all, call, {ProblemKind::wrong_value, "does not move each record just once"});
}

void contended(Context& t, Folder& folder) {
  folder.need_shared_pointer();
  const auto row = [&](const char* call, bool writes, bool blocks) {
    folder.trial({call}, [&] { contend(t, folder, call, writes, blocks); });
  };
  row("MPI_File_write_shared", true, true);
  row("MPI_File_iwrite_shared", true, false);
  row("MPI_File_read_shared", false, true);
  row("MPI_File_iread_shared", false, false);
}

}  // namespace

harness::Cases pointer_cases() {
  constexpr const char* kOwn = "Data Access with Individual File Pointers";
  constexpr const char* kShared = "Data Access with Shared File Pointers";
  return {
      {.id = "io.pointer.seek",
       .claim = "MPI_File_seek counts etypes of the view from its start, the pointer or the end.",
       .source = kOwn,
       .run = in_folder([](Context& t, Folder& folder) { seeking(t, folder, {false}); })},
      {.id = "io.pointer.seek_shared",
       .claim = "MPI_File_seek_shared does the same for the shared pointer.",
       .source = kShared,
       .run = in_folder([](Context& t, Folder& folder) { seeking(t, folder, {true}); })},
      {.id = "io.pointer.byte_offset",
       .claim = "MPI_File_get_byte_offset gives the byte at which an etype of the view lies.",
       .source = kOwn,
       .run = in_folder(byte_offsets)},
      {.id = "io.pointer.apart",
       .claim = "Only its own calls move a pointer, and a new view sets both to zero.",
       .source = "Positioning",
       .run = in_folder(pointers_apart)},
      {.id = "io.pointer.contended",
       .claim = "Calls of all ranks at once at the shared pointer act as if they came in turn.",
       .source = kShared,
       .run = in_folder(contended)},
  };
}

}  // namespace commtest::suites::io
