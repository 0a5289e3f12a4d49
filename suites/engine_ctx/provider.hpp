#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

#include "core/harness/context.hpp"
#include "suites/engine_ctx/abi.hpp"

namespace commtest::suites::engine_ctx {

// An implementation of engine contexts: blocks of memory, local to a process, that are keyed by
// communicator, tag and engine.
class Provider {
 public:
  struct Place {
    std::uint32_t rank = 0;
    std::uint32_t size = 0;
  };

  virtual ~Provider() = default;  // collective over the world

  // Made from the rank table or, without one, from the job.
  virtual EngineComm communicator() = 0;
  // Over the same ranks. The first call is collective over the world.
  virtual EngineComm second_communicator(harness::Context& t) = 0;
  virtual Place place(harness::Context& t, EngineComm comm) = 0;

  // The calls under test, with HCCL's arguments in HCCL's order. Any thread may make them once it
  // has called enter_thread().
  virtual Result create(EngineComm comm, const char* tag, Engine engine, std::uint64_t size,
                        void** ctx) = 0;
  virtual Result get(EngineComm comm, const char* tag, Engine engine, void** ctx,
                     std::uint64_t* size) = 0;
  virtual Result copy(EngineComm comm, Engine engine, const char* tag, const void* source,
                      std::uint64_t size, std::uint64_t offset) = 0;
  virtual Result destroy(EngineComm comm, const char* tag, Engine engine) = 0;

  virtual void enter_thread() {}
  virtual void read_device(harness::Context& t, std::span<std::uint8_t> into, const void* ctx) = 0;

  virtual bool has_destroy() const = 0;
  // Whether a copy past the end is known to be refused. Elsewhere it may overwrite memory.
  virtual bool checks_copy_range() const = 0;
  virtual std::string description() const = 0;
};

// Why a provider cannot be had, and the status that this gives each case.
struct Unavailable : std::runtime_error {
  enum class Kind { unsupported, skip, error };
  Unavailable(Kind why, const std::string& reason) : std::runtime_error(reason), kind(why) {}
  Kind kind;
};

// Both are collective over the world. open_hccl() throws Unavailable on all ranks or on none.
std::unique_ptr<Provider> open_embedded(harness::Context& t);
std::unique_ptr<Provider> open_hccl(harness::Context& t);

// The provider that the settings name. The first call in a process is collective over the world;
// the provider then lives until MPI_Finalize, since HCCL reads a rank table only once in a process.
Provider& chosen_provider(harness::Context& t);

}  // namespace commtest::suites::engine_ctx
