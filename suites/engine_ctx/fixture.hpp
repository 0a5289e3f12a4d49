#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

#include "core/harness/case.hpp"
#include "suites/engine_ctx/provider.hpp"

namespace commtest::suites::engine_ctx {

using Bytes = std::vector<std::uint8_t>;

struct Key {
  EngineComm comm;
  std::string tag;
  Engine engine;
};

// A context, and what it must hold.
struct Block {
  Key key;
  void* address = nullptr;
  Bytes contents;
};

// One case's dealings with the provider. It destroys the contexts that the case leaves behind.
// Making the first one in a process is collective; all else is local, so any rank may leave early.
class Fixture {
 public:
  explicit Fixture(harness::Context& context);
  Fixture(const Fixture&) = delete;
  Fixture& operator=(const Fixture&) = delete;
  ~Fixture();

  harness::Context& t;
  Provider& provider;
  EngineComm const comm;

  // With a tag that is new in this process: HCCL keeps its own state in the same key space, and
  // some versions cannot destroy. `length` pads the tag.
  Key new_key(Engine engine, std::size_t length = 0) const;

  // The provider's calls, unjudged.
  Result create(const Key& key, std::uint64_t size, void** ctx);
  Result get(const Key& key, void** ctx, std::uint64_t* size);
  Result copy(const Key& key, const void* source, std::uint64_t size, std::uint64_t offset);
  Result destroy(const Key& key);

  bool expect(const std::string& subject, Result observed, std::initializer_list<Result> allowed);

  // Whether the provider has this engine: AIV and CCU are newer than the others.
  bool supports(Engine engine);
  void need_destroy();
  void adopt(const Key& key) { created_.push_back(key); }

  // These must succeed; a context that cannot be made ends the case.
  Block make_untouched(const Key& key, std::size_t size);
  Block make(const Key& key, std::size_t size);  // filled with bytes of its own
  void write(Block& block, std::size_t offset, std::size_t size);
  void remove(const Block& block);

  bool expect_found(const Block& block);   // at its address, with its size
  void expect_intact(const Block& block);  // and with its contents
  void expect_missing(const Key& key, const std::string& why);

 private:
  Bytes noise(std::size_t size);
  void expect_contents(const Block& block);

  std::vector<Key> created_;
  std::minstd_rand random_;
};

// Versions differ on the code for a key that is not there.
inline constexpr std::initializer_list<Result> kMissing = {Result::para, Result::not_found};

// One engine of each kind of memory that every version has.
inline constexpr std::array kBasicEngines = {Engine::cpu, Engine::aicpu};

inline constexpr const char* kHcclSource =
    "HCCL, hccl_res.h: HcclEngineCtxCreate, Get, Copy and Destroy";

// For Case::run: the check, with a new fixture.
std::function<void(harness::Context&)> with_fixture(std::function<void(Fixture&)> check);

// The topics of the suite, a file each.
harness::Cases refusal_cases();
harness::Cases engine_cases();
harness::Cases key_cases();
harness::Cases thread_cases();

}  // namespace commtest::suites::engine_ctx
