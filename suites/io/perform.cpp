#include "suites/io/perform.hpp"

#include <fmt/format.h>

namespace commtest::suites::io {
namespace {

using namespace operand;

// `text` must live as long as the process.
Operand literal(const char* text) { return constant(fmt::format("\"{}\"", text), text); }

// Once it is set up, whatever goes wrong, it goes on making the collective calls that the other
// ranks make.
class Part {
 public:
  Part(Stage& stage, const Member& member, const Trial& trial, const Placement& placement)
      : stage_(stage), member_(member), trial_(trial), placement_(placement) {}

  bool open(const Operand& name) {
    const Variable info = {{"MPI_Info", sizeof(MPI_Info)}, "info"};
    const auto& hints = hint_sets()[trial_.hints].entries;
    if (!hints.empty()) stage_.then("MPI_Info_create", {output(info)});
    for (const auto& [key, text] : hints)
      stage_.then("MPI_Info_set", {value(info), literal(key), literal(text)});
    const Operand mode = trial_.opens_both_ways   ? COMMTEST_CONSTANT(MPI_MODE_RDWR)
                         : trial_.access.writes() ? COMMTEST_CONSTANT(MPI_MODE_WRONLY)
                                                  : COMMTEST_CONSTANT(MPI_MODE_RDONLY);
    const bool is_open = stage_.then(
        "MPI_File_open",
        {member_.comm, name, mode, hints.empty() ? COMMTEST_CONSTANT(MPI_INFO_NULL) : value(info),
         output(file_variable())});
    if (!hints.empty()) stage_.then("MPI_Info_free", {in_and_out(info)});
    return is_open;
  }

  bool set_view() {
    const std::int64_t displacement = placement_.displacement(member_.rank);
    const bool is_default = trial_.layout <= Layout::overlapping && displacement == 0 &&
                            placement_.filetype().text == "MPI_BYTE";
    return is_default || stage_.then("MPI_File_set_view",
                                     {file_, number(displacement), stage_.type(*trial_.types.etype),
                                      stage_.type(placement_.filetype()),
                                      literal(trial_.is_external32 ? "external32" : "native"),
                                      COMMTEST_CONSTANT(MPI_INFO_NULL)});
  }

  // Returns whether the pointer stands where the first call is to start.
  bool set_up() {
    if (trial_.is_atomic) stage_.then("MPI_File_set_atomicity", {file_, number(1)});
    if (trial_.access.positioning == Positioning::offset) return true;
    const bool is_shared = trial_.access.is_shared();
    const std::int64_t start =
        is_shared ? placement_.shared_start(0) : placement_.piece(member_.rank, 0).start;
    if (start == 0) return true;
    const Variable position = {kOffset, "position"};
    return stage_.then(is_shared ? "MPI_File_seek_shared" : "MPI_File_seek",
                       {file_, number(in_etypes(start)), COMMTEST_CONSTANT(MPI_SEEK_SET)}) &&
           stage_.then(is_shared ? "MPI_File_get_position_shared" : "MPI_File_get_position",
                       {file_, output(position)}) &&
           stage_.expect("position after the seek", value(position), number(in_etypes(start)),
                         ProblemKind::wrong_value);
  }

  void make_call(int call) {
    const Access& access = trial_.access;
    if (!access.is_shared()) return transfer(call);
    if (access.is_collective) {
      transfer(call);
      barrier();
    }
    for (int turn = member_.ranks - 1; turn >= 0 && !access.is_collective; --turn) {
      if (turn == member_.rank) transfer(call);
      barrier();
    }
    expect_pointer("MPI_File_get_position_shared", "shared position",
                   placement_.shared_start(call + 1));
    barrier();
  }

  void close() { stage_.then("MPI_File_close", {in_and_out(file_variable())}); }

 private:
  std::int64_t in_etypes(std::int64_t bytes) const { return bytes / trial_.types.etype->map.size; }

  void barrier() { stage_.invoke(Stage::Role::signal, "MPI_Barrier", {member_.comm}); }

  void transfer(int call) {
    const Piece piece = placement_.piece(member_.rank, call);
    const Model& datatype = *trial_.types.datatype;
    const bool writes = trial_.access.writes();
    const Block room = elements_of(datatype, piece.count, piece.seed);
    const Operand buffer = stage_.buffer("buf", {room}, writes ? kFiller : kBlank);
    if (writes) stage_.load(buffer, {room});
    if (!access_file(
            stage_, trial_.access,
            {in_etypes(piece.start), buffer, piece.count, &datatype, trial_.ignores_status}))
      return;

    // The standard does not say what becomes of the rest of the buffer at the end of the file.
    Blocks after = {{&datatype, piece.bytes, 0, piece.seed}};
    if (piece.bytes < room.bytes) after.push_back({&datatype, room.bytes, 0, Block::kAnything});
    stage_.expect_blocks(buffer, after);
    if (!trial_.ignores_status) {
      // MPI_Get_elements has the datatype suite. Here it only tells what the count cannot.
      const std::int64_t size = datatype.map.size;
      const std::int64_t basics = piece.bytes * datatype.map.elements();
      const bool is_telling = piece.bytes % size != 0 && basics % size == 0;
      stage_.expect_count(datatype, piece.bytes,
                          is_telling ? std::optional(basics / size) : std::nullopt);
    }
    const bool moves = trial_.access.positioning == Positioning::own_pointer;
    expect_pointer("MPI_File_get_position", "position", moves ? piece.start + room.bytes : 0);
  }

  // After a short read, a pointer may stand behind what was asked for or behind what was read.
  void expect_pointer(const char* function, const char* what, std::int64_t start) {
    if (!trial_.access.writes() && trial_.length != Length::longer) return;
    const Variable position = {kOffset, "position"};
    if (stage_.then(function, {file_, output(position)}))
      stage_.expect(what, value(position), number(in_etypes(start)), ProblemKind::wrong_value);
  }

  Stage& stage_;
  const Member& member_;
  const Trial& trial_;
  const Placement& placement_;
  Operand file_ = value(file_variable());
};

}  // namespace

void perform(Stage& stage, Disk& disk, const Member& member, const Trial& trial) {
  const Placement placement(trial, member.ranks);
  disk.create(placement.before());
  Part part(stage, member, trial, placement);
  if (!part.open(disk.file_name())) return;
  if (!part.set_view() || !disk.holds_everywhere(part.set_up())) return part.close();
  for (int call = 0; call < trial.calls; ++call) part.make_call(call);
  part.close();
  disk.expect_and_remove(placement.after());
}

}  // namespace commtest::suites::io
