// Memory from the library.

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>

#include "core/mpi/library.hpp"
#include "core/mpi/owned.hpp"
#include "suites/env/topics.hpp"

namespace commtest::suites::env {
namespace {

bool is_aligned(const void* address, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(address) % alignment == 0;
}

void memory_is_aligned(Context& t) {
  std::vector<mpi::Memory> blocks;
  for (const MPI_Aint size : {16, 17, 24, 100, 4099, 1 << 20}) {
    const auto scope = t.with("size", size);
    if (!CHECK_MPI(t, MPI_Alloc_mem(size, MPI_INFO_NULL, blocks.emplace_back().address())))
      continue;
    const harness::Symptom symptom = {.text = "is not aligned for long double",
                                      .output = "baseptr"};
    const bool fits = is_aligned(blocks.back(), alignof(long double));
    mpi::claims_standard(4, 0) ? t.check(fits, "MPI_Alloc_mem", symptom)
                               : t.warn_unless(fits, "MPI_Alloc_mem", symptom);
  }
  if (!mpi::claims_standard(4, 0)) return;
  for (const std::size_t alignment : {64, 4096}) {
    const auto scope = t.with("mpi_minimum_memory_alignment", alignment);
    mpi::Info info;
    SETUP_MPI(t, MPI_Info_create(info.address()));
    SETUP_MPI(
        t, MPI_Info_set(info, "mpi_minimum_memory_alignment", std::to_string(alignment).c_str()));
    for (const MPI_Aint size : {24, 5000}) {
      if (!CHECK_MPI(t, MPI_Alloc_mem(size, info, blocks.emplace_back().address()))) continue;
      t.warn_unless(is_aligned(blocks.back(), alignment), "MPI_Alloc_mem",
                    {.text = "ignores the alignment that was asked for", .output = "baseptr"});
    }
  }
}

void memory_carries_messages(Context& t) {
  const int next = (t.rank() + 1) % t.size();
  const int last = (t.rank() + t.size() - 1) % t.size();
  // Each block is freed before the next, which may get its address and its registration.
  for (int round = 0; const int count : {0, 3, 50'000, 50'000, 70'000}) {
    const auto scope = t.with("count", count);
    mpi::Memory memory;
    SETUP_MPI(t, MPI_Alloc_mem(2L * count * static_cast<MPI_Aint>(sizeof(int)), MPI_INFO_NULL,
                               memory.address()));
    const std::span sent(static_cast<int*>(memory.get()), count);
    const std::span arrived(sent.data() + count, count);
    std::iota(sent.begin(), sent.end(), 100 * t.rank() + ++round);
    CHECK_MPI(t, MPI_Sendrecv(sent.data(), count, MPI_INT, next, 0, arrived.data(), count, MPI_INT,
                              last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    std::iota(sent.begin(), sent.end(), 100 * last + round);
    t.check(std::ranges::equal(sent, arrived), "a message between blocks of MPI_Alloc_mem",
            {ProblemKind::wrong_value, "does not arrive as it was sent"});
    CHECK_MPI(t, MPI_Free_mem(memory.release()));
  }
}

void memory_runs_out(Context& t) {
  constexpr MPI_Aint kPastAnyAddressSpace = MPI_Aint{1} << 62;
  void* base = nullptr;
  CHECK_MPI_CLASS(t, MPI_Alloc_mem(kPastAnyAddressSpace, MPI_INFO_NULL, &base), MPI_ERR_NO_MEM);
  mpi::Memory memory;
  CHECK_MPI(t, MPI_Alloc_mem(1, MPI_INFO_NULL, memory.address()));
}

}  // namespace

harness::Cases memory_cases() {
  const char* const source = "Memory Allocation";
  return {{.id = "env.memory.aligned",
           .claim = "Memory from MPI_Alloc_mem is aligned for every predefined datatype.",
           .source = source,
           .run = memory_is_aligned},
          {.id = "env.memory.messages",
           .claim = "Such memory carries messages, also where a freed block has just been.",
           .source = source,
           .run = memory_carries_messages},
          {.id = "env.memory.exhausted",
           .claim = "To ask for more than there is gives MPI_ERR_NO_MEM.",
           .source = source,
           .effect = harness::Effect::erroneous,
           .run = memory_runs_out}};
}

}  // namespace commtest::suites::env
