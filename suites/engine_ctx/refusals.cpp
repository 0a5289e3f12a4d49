// Bad arguments are refused with the right code, and change nothing.
#include "suites/engine_ctx/fixture.hpp"

namespace commtest::suites::engine_ctx {
namespace {

constexpr std::size_t kSize = 64;
constexpr std::uint8_t kSource[kSize] = {};

Key without_comm(Key key) {
  key.comm = nullptr;
  return key;
}

// One character too long. Cut to the limit, it would be the tag of `longest`.
Key overlong(const Block& longest) {
  Key key = longest.key;
  key.tag += 't';
  return key;
}

void create_null_comm(Fixture& fixture, Engine engine) {
  void* ctx = nullptr;
  const char* subject = "HcclEngineCtxCreate with a null communicator";
  fixture.expect(subject, fixture.create(without_comm(fixture.new_key(engine)), kSize, &ctx),
                 {Result::ptr});
  const auto scope = fixture.t.scope("and size 0, which is checked later");
  fixture.expect(subject, fixture.create(without_comm(fixture.new_key(engine)), 0, &ctx),
                 {Result::ptr});
}

void create_null_output(Fixture& fixture, Engine engine) {
  const Key key = fixture.new_key(engine);
  fixture.expect("HcclEngineCtxCreate with a null output", fixture.create(key, kSize, nullptr),
                 {Result::ptr});
  fixture.expect_missing(key, "after a refused Create");
}

void create_size_zero(Fixture& fixture, Engine engine) {
  const Key key = fixture.new_key(engine);
  void* ctx = nullptr;
  fixture.expect("HcclEngineCtxCreate with size 0", fixture.create(key, 0, &ctx), {Result::para});
  fixture.expect_missing(key, "after a refused Create");
}

void create_long_tag(Fixture& fixture, Engine engine) {
  for (const std::size_t length : {kMaxTagLength + 1, 4 * kMaxTagLength}) {
    void* ctx = nullptr;
    fixture.expect(fmt::format("HcclEngineCtxCreate with a tag of {} characters", length),
                   fixture.create(fixture.new_key(engine, length), kSize, &ctx), {Result::para});
  }
}

void create_duplicate(Fixture& fixture, Engine engine) {
  const Block block = fixture.make(fixture.new_key(engine), kSize);
  for (const std::size_t size : {kSize, kSize / 2, kSize * 2}) {
    void* ctx = nullptr;
    fixture.expect("HcclEngineCtxCreate of an existing context",
                   fixture.create(block.key, size, &ctx), {Result::para});
    fixture.expect_intact(block);
  }
}

void create_bad_engine(Fixture& fixture) {
  for (const Engine engine : {Engine::reserved, Engine{1000}}) {
    const Key key = fixture.new_key(engine);
    void* ctx = nullptr;
    fixture.expect("HcclEngineCtxCreate on engine " + name(engine),
                   fixture.create(key, kSize, &ctx), {Result::para});
    fixture.expect_missing(key, "after a refused Create");
  }
}

void get_null_arguments(Fixture& fixture, Engine engine) {
  const Key key = fixture.make(fixture.new_key(engine), kSize).key;
  void* ctx = nullptr;
  std::uint64_t size = 0;
  fixture.expect("HcclEngineCtxGet with a null communicator",
                 fixture.get(without_comm(key), &ctx, &size), {Result::ptr});
  fixture.expect("HcclEngineCtxGet with a null context output", fixture.get(key, nullptr, &size),
                 {Result::ptr});
  fixture.expect("HcclEngineCtxGet with a null size output", fixture.get(key, &ctx, nullptr),
                 {Result::ptr});
}

void get_long_tag(Fixture& fixture, Engine engine) {
  const Block block = fixture.make(fixture.new_key(engine, kMaxTagLength), kSize);
  void* ctx = nullptr;
  std::uint64_t size = 0;
  fixture.expect("HcclEngineCtxGet with a tag of 256 characters",
                 fixture.get(overlong(block), &ctx, &size), {Result::para});
}

void get_before_create(Fixture& fixture, Engine engine) {
  const Key key = fixture.new_key(engine);
  fixture.expect_missing(key, "before Create");
  fixture.expect_intact(fixture.make(key, kSize));  // the look-up left no empty entry behind
}

void get_other_engine(Fixture& fixture, Engine engine) {
  Key key = fixture.make(fixture.new_key(engine), kSize).key;
  for (int other = static_cast<int>(Engine::reserved); other <= std::ssize(kEngines); ++other) {
    key.engine = Engine{other};
    if (key.engine != engine) fixture.expect_missing(key, "with another engine than Create");
  }
}

void copy_bad_arguments(Fixture& fixture, Engine engine) {
  const Block block = fixture.make(fixture.new_key(engine, kMaxTagLength), kSize);
  fixture.expect("HcclEngineCtxCopy with a null communicator",
                 fixture.copy(without_comm(block.key), kSource, kSize, 0), {Result::ptr});
  fixture.expect("HcclEngineCtxCopy with a null source", fixture.copy(block.key, nullptr, kSize, 0),
                 {Result::ptr});
  fixture.expect("HcclEngineCtxCopy with size 0", fixture.copy(block.key, kSource, 0, 0),
                 {Result::para});
  fixture.expect("HcclEngineCtxCopy with a tag of 256 characters",
                 fixture.copy(overlong(block), kSource, kSize, 0), {Result::para});
  fixture.expect_intact(block);
}

void copy_missing(Fixture& fixture, Engine engine) {
  const Block block = fixture.make(fixture.new_key(engine), kSize);
  const Key unknown = fixture.new_key(engine);
  fixture.expect("HcclEngineCtxCopy before Create", fixture.copy(unknown, kSource, kSize, 0),
                 kMissing);
  fixture.expect_missing(unknown, "after a refused Copy");
  fixture.expect("HcclEngineCtxCopy with another engine than Create",
                 fixture.copy({fixture.comm, block.key.tag, Engine::cpu_ts}, kSource, kSize, 0),
                 kMissing);
  fixture.expect_intact(block);
}

void copy_past_the_end(Fixture& fixture, Engine engine) {
  if (!fixture.provider.checks_copy_range()) {
    fixture.t.skip("most HCCL versions would overwrite memory; --engine-provider embedded runs it");
  }
  const Block block = fixture.make(fixture.new_key(engine), kSize / 2);
  constexpr std::pair<std::uint64_t, std::uint64_t> kRanges[] = {
      {kSize / 2 + 1, 0}, {kSize / 2, 1}, {1, kSize / 2}, {2, ~std::uint64_t{0}}};
  for (const auto& [size, offset] : kRanges) {
    const auto scope =
        fixture.t.scope(fmt::format("size={}, offset={}", size, offset),
                        {{"size", std::to_string(size)}, {"offset", std::to_string(offset)}});
    fixture.expect("HcclEngineCtxCopy past the end", fixture.copy(block.key, kSource, size, offset),
                   {Result::para});
  }
  fixture.expect_intact(block);
}

void destroy_bad_arguments(Fixture& fixture, Engine engine) {
  fixture.need_destroy();
  const Block block = fixture.make(fixture.new_key(engine, kMaxTagLength), kSize);
  fixture.expect("HcclEngineCtxDestroy with a null communicator",
                 fixture.destroy(without_comm(block.key)), {Result::ptr});
  fixture.expect("HcclEngineCtxDestroy with a tag of 256 characters",
                 fixture.destroy(overlong(block)), {Result::para});
  fixture.expect_intact(block);
}

void destroy_missing(Fixture& fixture, Engine engine) {
  fixture.need_destroy();
  fixture.expect("HcclEngineCtxDestroy before Create", fixture.destroy(fixture.new_key(engine)),
                 kMissing);
  const Block block = fixture.make(fixture.new_key(engine), kSize);
  fixture.expect("HcclEngineCtxDestroy with another engine than Create",
                 fixture.destroy({fixture.comm, block.key.tag, Engine::cpu_ts}), kMissing);
  fixture.expect_intact(block);
  fixture.remove(block);
  fixture.expect("a second HcclEngineCtxDestroy", fixture.destroy(block.key), kMissing);
}

struct Refusal {
  const char* name;
  const char* claim;
  void (*check)(Fixture&, Engine);
};

constexpr Refusal kRefusals[] = {
    {"create.null-comm", "Create on a null communicator gives PTR.", create_null_comm},
    {"create.null-output", "Create with a null output gives PTR.", create_null_output},
    {"create.size-zero", "Create with size 0 gives PARA.", create_size_zero},
    {"create.long-tag", "Create with a tag of 256 characters or more gives PARA.", create_long_tag},
    {"create.duplicate", "Creating an existing context gives PARA and keeps the old one.",
     create_duplicate},
    {"get.null-arguments", "Get with a null communicator or output gives PTR.", get_null_arguments},
    {"get.long-tag", "Get with a tag of 256 characters gives PARA.", get_long_tag},
    {"get.before-create", "Get before Create is refused, and leaves its outputs alone.",
     get_before_create},
    {"get.other-engine", "Get with another engine than Create is refused.", get_other_engine},
    {"copy.bad-arguments", "Copy gives PTR for a null pointer, and PARA for size 0 or a long tag.",
     copy_bad_arguments},
    {"copy.missing", "Copy to a context that does not exist is refused.", copy_missing},
    {"copy.past-the-end", "Copy past the end of a context gives PARA and writes nothing.",
     copy_past_the_end},
    {"destroy.bad-arguments", "Destroy gives PTR for a null communicator, and PARA for a long tag.",
     destroy_bad_arguments},
    {"destroy.missing", "Destroy before Create, with another engine or twice is refused.",
     destroy_missing}};

}  // namespace

harness::Cases refusal_cases() {
  harness::Cases cases = {{.id = "engine-ctx.create.reserved-engine",
                           .claim = "Create on the reserved or an unknown engine gives PARA.",
                           .source = kHcclSource,
                           .run = with_fixture(create_bad_engine)}};
  for (const Refusal& refusal : kRefusals) {
    cases.push_back({.id = std::string("engine-ctx.") + refusal.name,
                     .claim = refusal.claim,
                     .source = kHcclSource,
                     .run = with_fixture([&refusal](Fixture& fixture) {
                       for (const Engine engine : kBasicEngines) {
                         const auto scope =
                             fixture.t.scope("engine " + name(engine), {{"engine", name(engine)}});
                         refusal.check(fixture, engine);
                       }
                     })});
  }
  return cases;
}

}  // namespace commtest::suites::engine_ctx
