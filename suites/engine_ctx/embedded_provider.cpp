// Engine contexts on MPI alone: each communicator caches its allocations in an attribute, and the
// allocations come from MPI_Alloc_mem. It follows the newest HCCL where versions differ.
#include <algorithm>
#include <cstring>
#include <limits>
#include <map>
#include <mutex>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "suites/engine_ctx/provider.hpp"

namespace commtest::suites::engine_ctx {
namespace {

struct FreeMem {
  void operator()(std::uint8_t* memory) const { MPI_Free_mem(memory); }
};

struct Allocation {
  std::unique_ptr<std::uint8_t, FreeMem> memory;
  std::uint64_t size;
};

using TagAndEngine = std::pair<std::string, Engine>;
using Allocations = std::map<TagAndEngine, Allocation>;

TagAndEngine key_of(const char* tag, Engine engine) { return {tag == nullptr ? "" : tag, engine}; }

bool is_too_long(const char* tag) {
  return tag != nullptr && strnlen(tag, kMaxTagLength + 1) > kMaxTagLength;
}

int delete_allocations(MPI_Comm /*comm*/, int /*keyval*/, void* allocations, void* /*state*/) {
  delete static_cast<Allocations*>(allocations);
  return MPI_SUCCESS;
}

// The ranks that the table lists, under their numbers there.
mpi::Comm from_table(harness::Context& t, const harness::TableLayout& table) {
  const bool listed = std::ranges::any_of(table.servers, [&](const auto& server) {
    return std::ranges::find(server.ranks, t.rank()) != server.ranks.end();
  });
  mpi::Comm comm = mpi::split(t, MPI_COMM_WORLD, listed ? 0 : MPI_UNDEFINED, t.rank());
  if (!listed) t.error("the rank table", {ProblemKind::setup, "it has no entry for this rank"});
  return comm;
}

class EmbeddedProvider final : public Provider {
 public:
  explicit EmbeddedProvider(harness::Context& t) : has_table_(t.settings().table.has_value()) {
    SETUP_MPI(t, MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, delete_allocations,
                                        keyval_.address(), nullptr));
    first_ = has_table_ ? from_table(t, *t.settings().table) : mpi::duplicate(t, MPI_COMM_WORLD);
    attach_blocks(t, first_);
  }

  EngineComm communicator() override { return &first_; }

  EngineComm second_communicator(harness::Context& t) override {
    if (second_.is_null()) {
      second_ = mpi::duplicate(t, first_);
      attach_blocks(t, second_);
    }
    return &second_;
  }

  Place place(harness::Context& /*t*/, EngineComm comm) override {
    return {static_cast<std::uint32_t>(mpi::rank_in(handle(comm))),
            static_cast<std::uint32_t>(mpi::size_of(handle(comm)))};
  }

  Result create(EngineComm comm, const char* tag, Engine engine, std::uint64_t size,
                void** ctx) override {
    if (ctx == nullptr) return Result::ptr;
    return with_allocations(comm, tag, [&](Allocations& allocations) {
      const TagAndEngine key = key_of(tag, engine);
      if (size == 0 || allocations.contains(key) || !is_valid(engine)) return Result::para;
      std::uint8_t* memory = nullptr;
      if (size > std::numeric_limits<MPI_Aint>::max() ||
          MPI_Alloc_mem(static_cast<MPI_Aint>(size), MPI_INFO_NULL, &memory) != MPI_SUCCESS) {
        return Result::memory;
      }
      if (on_host(engine)) std::memset(memory, 0, size);
      allocations.emplace(key, Allocation{{memory, {}}, size});
      *ctx = memory;
      return Result::success;
    });
  }

  Result get(EngineComm comm, const char* tag, Engine engine, void** ctx,
             std::uint64_t* size) override {
    if (ctx == nullptr || size == nullptr) return Result::ptr;
    return with_allocations(comm, tag, [&](Allocations& allocations) {
      const auto found = allocations.find(key_of(tag, engine));
      if (found == allocations.end()) return Result::not_found;
      *ctx = found->second.memory.get();
      *size = found->second.size;
      return Result::success;
    });
  }

  Result copy(EngineComm comm, Engine engine, const char* tag, const void* source,
              std::uint64_t size, std::uint64_t offset) override {
    if (source == nullptr) return Result::ptr;
    return with_allocations(comm, tag, [&](Allocations& allocations) {
      if (size == 0) return Result::para;
      const auto found = allocations.find(key_of(tag, engine));
      if (found == allocations.end()) return Result::not_found;
      const Allocation& allocation = found->second;
      if (offset > allocation.size || size > allocation.size - offset) return Result::para;
      std::memmove(allocation.memory.get() + offset, source, size);
      return Result::success;
    });
  }

  Result destroy(EngineComm comm, const char* tag, Engine engine) override {
    return with_allocations(comm, tag, [&](Allocations& allocations) {
      return allocations.erase(key_of(tag, engine)) == 1 ? Result::success : Result::para;
    });
  }

  void read_device(harness::Context& /*t*/, std::span<std::uint8_t> into,
                   const void* ctx) override {
    std::memcpy(into.data(), ctx, into.size());
  }

  bool has_destroy() const override { return true; }
  bool checks_copy_range() const override { return true; }
  std::string description() const override {
    return fmt::format("embedded, on a communicator from the {}",
                       has_table_ ? "rank table" : "job");
  }

 private:
  static MPI_Comm handle(EngineComm comm) { return *static_cast<mpi::Comm*>(comm); }

  void attach_blocks(harness::Context& t, MPI_Comm comm) {
    SETUP_MPI(t, MPI_Comm_set_attr(comm, keyval_, new Allocations));
  }

  // The checks that all four calls start with, and then `action` under the lock.
  template <class Action>
  Result with_allocations(EngineComm comm, const char* tag, const Action& action) {
    if (comm == nullptr) return Result::ptr;
    if (is_too_long(tag)) return Result::para;
    const std::scoped_lock lock(mutex_);
    Allocations* allocations = nullptr;
    int found = 0;
    const int code = MPI_Comm_get_attr(handle(comm), keyval_, &allocations, &found);
    return code == MPI_SUCCESS && found != 0 ? action(*allocations) : Result::internal;
  }

  bool has_table_;
  std::mutex mutex_;  // one for all communicators, since MPI is only MPI_THREAD_SERIALIZED
  mpi::CommKeyval keyval_;
  mpi::Comm first_;
  mpi::Comm second_;
};

}  // namespace

std::unique_ptr<Provider> open_embedded(harness::Context& t) {
  return std::make_unique<EmbeddedProvider>(t);
}

}  // namespace commtest::suites::engine_ctx
