// Memory for windows: that which the library allocates, and that which is attached later.
#include <algorithm>
#include <array>
#include <span>

#include "core/mpi/checks.hpp"
#include "suites/kit/window_maker.hpp"
#include "suites/win_info/hints.hpp"
#include "suites/win_info/topics.hpp"

namespace commtest::suites::win_info {
namespace {

void blocks_keep_apart(harness::Context& t) {
  const mpi::Info unknown = make_info(t, {{kUnknownKey, "1"}});
  std::vector<std::span<char>> blocks;
  for (const MPI_Info info : {MPI_INFO_NULL, unknown.get()}) {
    for (const MPI_Aint size : {1, 4097, 1 << 20}) {
      const auto scope = t.with("size", size);
      char* base = nullptr;
      if (CHECK_MPI(t, MPI_Alloc_mem(size, info, static_cast<void*>(&base))) &&
          t.check(base != nullptr, "MPI_Alloc_mem",
                  {ProblemKind::wrong_value, "gives no memory"})) {
        std::fill_n(base, size, static_cast<char>('a' + blocks.size()));
        blocks.emplace_back(base, size);
      }
    }
  }
  for (char letter = 'a'; const std::span<char> block : blocks) {
    const auto scope = t.with("size", block.size());
    t.check(std::ranges::count(block, letter++) == std::ssize(block), "MPI_Alloc_mem",
            {ProblemKind::stray_write, "gives memory that changes with another block"});
    CHECK_MPI(t, MPI_Free_mem(block.data()));
  }
}

// Attached regions must not overlap, so each turn depends on the MPI_Win_detach before it.
void attached_again(harness::Context& t) {
  std::array<char, 256> memory{};
  kit::WindowMaker maker = kit::window_maker(t, kit::Flavour::dynamic);
  const kit::Window window = maker.make();
  for (int offset = 0; offset < 128; ++offset) {
    if (!CHECK_MPI(t, MPI_Win_attach(window.win, &memory[offset], 128)) ||
        !CHECK_MPI(t, MPI_Win_detach(window.win, &memory[offset]))) {
      break;
    }
  }
}

}  // namespace

harness::Cases memory_cases() {
  return {
      {.id = "win-info.memory.blocks",
       .claim = "Blocks from MPI_Alloc_mem keep their contents until MPI_Free_mem takes them back.",
       .source = "MPI, Memory Allocation",
       .run = blocks_keep_apart},
      {.id = "win-info.memory.detached",
       .claim = "After MPI_Win_detach, the same memory can be attached again.",
       .source = "MPI, Window of Dynamically Attached Memory",
       .run = attached_again}};
}

}  // namespace commtest::suites::win_info
