// A trial as a C program.

#include <fmt/format.h>

#include "suites/io/perform.hpp"
#include "suites/io/suite.hpp"
#include "suites/kit/transcript.hpp"

namespace commtest::suites::io {
namespace {

constexpr const char* kDiskCode = R"(
/* The file is made and judged without MPI, in the current folder. */
#define NAME "commtest-repro.dat"

static void create(const unsigned char *bytes, long origin, long length)
{
    FILE *plain = fopen(NAME, "wb");
    if (!plain || fseek(plain, origin, SEEK_SET) || (long)fwrite(bytes, 1, length, plain) != length || fclose(plain)) {
        perror(NAME);
        MPI_Abort(MPI_COMM_WORLD, 77);
    }
}

static void fetch(unsigned char *bytes, long origin, long length, long size)
{
    FILE *plain = fopen(NAME, "rb");
    fseek(plain, 0, SEEK_END);
    expect("the size of the file", ftell(plain), size);
    fseek(plain, origin, SEEK_SET);
    expect("the bytes left in the file", fread(bytes, 1, length, plain), length);
    fclose(plain);
    remove(NAME);
}
)";

class WrittenDisk : public Disk {
 public:
  WrittenDisk(Stage& stage, const Member& member) : stage_(stage), member_(member) {}

  Operand file_name() const override { return {.text = "NAME"}; }

  void create(const Image& image) override {
    if (member_.rank == 0) {
      loaded(image);
      verbatim(stage_, fmt::format("create(file.at, {}, {});", image.origin, image.bytes));
    }
    stage_.then("MPI_Barrier", {member_.comm});
  }

  bool holds_everywhere(bool holds) override {
    stage_.then("MPI_Barrier", {member_.comm});
    return holds;
  }

  void expect_and_remove(const Image& image) override {
    stage_.then("MPI_Barrier", {member_.comm});
    if (member_.rank != 0) return;
    const Operand file = loaded(image);
    verbatim(stage_, fmt::format("fetch(file.at, {}, {}, {});", image.origin, image.bytes,
                                 image.file_size()));
    stage_.expect_blocks(file, image.blocks);
  }

 private:
  // What lies past the end of the file then needs no case of its own.
  Operand loaded(const Image& image) {
    Blocks room = image.blocks;
    room.push_back(anything(image.bytes));
    Operand file = stage_.buffer("file", room, image.background);
    stage_.load(file, image.blocks);
    return file;
  }

  Stage& stage_;
  const Member& member_;
};

}  // namespace

harness::Program program_for(const kit::StoredTrial& stored) {
  const Trial trial = Trial::restore(stored);
  harness::Program program = transcribe(stored.ranks(), [&](Stage& stage, int rank) {
    const Communicator groups = stored.groups_of(rank);
    const Member member = {stored.communicator(stage, rank), groups.rank_of(rank),
                           static_cast<int>(groups.local.size())};
    WrittenDisk disk(stage, member);
    if (member.ranks > 0) perform(stage, disk, member, trial);
  });
  program.definitions += kDiskCode;
  return program;
}

}  // namespace commtest::suites::io
