// Bad arguments are refused with the right code, and change nothing.
#include "suites/engine_ctx/trial.hpp"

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

void create_null_comm(Trial& trial, Engine engine) {
  void* ctx = nullptr;
  const char* subject = "HcclEngineCtxCreate with a null communicator";
  trial.expect(subject, trial.create(without_comm(trial.new_key(engine)), kSize, &ctx),
               {Result::ptr});
  const auto scope = trial.t.scope("and size 0, which is checked later");
  trial.expect(subject, trial.create(without_comm(trial.new_key(engine)), 0, &ctx), {Result::ptr});
}

void create_null_output(Trial& trial, Engine engine) {
  const Key key = trial.new_key(engine);
  trial.expect("HcclEngineCtxCreate with a null output", trial.create(key, kSize, nullptr),
               {Result::ptr});
  trial.expect_missing(key, "after a refused Create");
}

void create_size_zero(Trial& trial, Engine engine) {
  const Key key = trial.new_key(engine);
  void* ctx = nullptr;
  trial.expect("HcclEngineCtxCreate with size 0", trial.create(key, 0, &ctx), {Result::para});
  trial.expect_missing(key, "after a refused Create");
}

void create_long_tag(Trial& trial, Engine engine) {
  for (const std::size_t length : {kMaxTagLength + 1, 4 * kMaxTagLength}) {
    void* ctx = nullptr;
    trial.expect(fmt::format("HcclEngineCtxCreate with a tag of {} characters", length),
                 trial.create(trial.new_key(engine, length), kSize, &ctx), {Result::para});
  }
}

void create_duplicate(Trial& trial, Engine engine) {
  const Block block = trial.make(trial.new_key(engine), kSize);
  for (const std::size_t size : {kSize, kSize / 2, kSize * 2}) {
    void* ctx = nullptr;
    trial.expect("HcclEngineCtxCreate of an existing context", trial.create(block.key, size, &ctx),
                 {Result::para});
    trial.expect_intact(block);
  }
}

void create_bad_engine(Trial& trial) {
  for (const Engine engine : {Engine::reserved, Engine{1000}}) {
    const Key key = trial.new_key(engine);
    void* ctx = nullptr;
    trial.expect("HcclEngineCtxCreate on engine " + name(engine), trial.create(key, kSize, &ctx),
                 {Result::para});
    trial.expect_missing(key, "after a refused Create");
  }
}

void get_null_arguments(Trial& trial, Engine engine) {
  const Key key = trial.make(trial.new_key(engine), kSize).key;
  void* ctx = nullptr;
  std::uint64_t size = 0;
  trial.expect("HcclEngineCtxGet with a null communicator",
               trial.get(without_comm(key), &ctx, &size), {Result::ptr});
  trial.expect("HcclEngineCtxGet with a null context output", trial.get(key, nullptr, &size),
               {Result::ptr});
  trial.expect("HcclEngineCtxGet with a null size output", trial.get(key, &ctx, nullptr),
               {Result::ptr});
}

void get_long_tag(Trial& trial, Engine engine) {
  const Block block = trial.make(trial.new_key(engine, kMaxTagLength), kSize);
  void* ctx = nullptr;
  std::uint64_t size = 0;
  trial.expect("HcclEngineCtxGet with a tag of 256 characters",
               trial.get(overlong(block), &ctx, &size), {Result::para});
}

void get_before_create(Trial& trial, Engine engine) {
  const Key key = trial.new_key(engine);
  trial.expect_missing(key, "before Create");
  trial.expect_intact(trial.make(key, kSize));  // the look-up left no empty entry behind
}

void get_other_engine(Trial& trial, Engine engine) {
  Key key = trial.make(trial.new_key(engine), kSize).key;
  for (int other = static_cast<int>(Engine::reserved); other <= std::ssize(kEngines); ++other) {
    key.engine = Engine{other};
    if (key.engine != engine) trial.expect_missing(key, "with another engine than Create");
  }
}

void copy_bad_arguments(Trial& trial, Engine engine) {
  const Block block = trial.make(trial.new_key(engine, kMaxTagLength), kSize);
  trial.expect("HcclEngineCtxCopy with a null communicator",
               trial.copy(without_comm(block.key), kSource, kSize, 0), {Result::ptr});
  trial.expect("HcclEngineCtxCopy with a null source", trial.copy(block.key, nullptr, kSize, 0),
               {Result::ptr});
  trial.expect("HcclEngineCtxCopy with size 0", trial.copy(block.key, kSource, 0, 0),
               {Result::para});
  trial.expect("HcclEngineCtxCopy with a tag of 256 characters",
               trial.copy(overlong(block), kSource, kSize, 0), {Result::para});
  trial.expect_intact(block);
}

void copy_missing(Trial& trial, Engine engine) {
  const Block block = trial.make(trial.new_key(engine), kSize);
  const Key unknown = trial.new_key(engine);
  trial.expect("HcclEngineCtxCopy before Create", trial.copy(unknown, kSource, kSize, 0), kMissing);
  trial.expect_missing(unknown, "after a refused Copy");
  trial.expect("HcclEngineCtxCopy with another engine than Create",
               trial.copy({trial.comm, block.key.tag, Engine::cpu_ts}, kSource, kSize, 0),
               kMissing);
  trial.expect_intact(block);
}

void copy_past_the_end(Trial& trial, Engine engine) {
  if (!trial.provider.checks_copy_range()) {
    trial.t.skip("most HCCL versions would overwrite memory; --engine-provider embedded runs it");
  }
  const Block block = trial.make(trial.new_key(engine), kSize / 2);
  constexpr std::pair<std::uint64_t, std::uint64_t> kRanges[] = {
      {kSize / 2 + 1, 0}, {kSize / 2, 1}, {1, kSize / 2}, {2, ~std::uint64_t{0}}};
  for (const auto& [size, offset] : kRanges) {
    const auto scope = trial.t.scope(fmt::format("size={}, offset={}", size, offset));
    trial.expect("HcclEngineCtxCopy past the end", trial.copy(block.key, kSource, size, offset),
                 {Result::para});
  }
  trial.expect_intact(block);
}

void destroy_bad_arguments(Trial& trial, Engine engine) {
  trial.need_destroy();
  const Block block = trial.make(trial.new_key(engine, kMaxTagLength), kSize);
  trial.expect("HcclEngineCtxDestroy with a null communicator",
               trial.destroy(without_comm(block.key)), {Result::ptr});
  trial.expect("HcclEngineCtxDestroy with a tag of 256 characters", trial.destroy(overlong(block)),
               {Result::para});
  trial.expect_intact(block);
}

void destroy_missing(Trial& trial, Engine engine) {
  trial.need_destroy();
  trial.expect("HcclEngineCtxDestroy before Create", trial.destroy(trial.new_key(engine)),
               kMissing);
  const Block block = trial.make(trial.new_key(engine), kSize);
  trial.expect("HcclEngineCtxDestroy with another engine than Create",
               trial.destroy({trial.comm, block.key.tag, Engine::cpu_ts}), kMissing);
  trial.expect_intact(block);
  trial.remove(block);
  trial.expect("a second HcclEngineCtxDestroy", trial.destroy(block.key), kMissing);
}

struct Refusal {
  const char* name;
  const char* claim;
  void (*check)(Trial&, Engine);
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
  harness::Cases cases = {trial_case("create.reserved-engine",
                                     "Create on the reserved or an unknown engine gives PARA.",
                                     create_bad_engine)};
  for (const Refusal& refusal : kRefusals) {
    cases.push_back(trial_case(refusal.name, refusal.claim, [&refusal](Trial& trial) {
      for (const Engine engine : kBasicEngines) {
        const auto scope = trial.t.scope("engine " + name(engine));
        refusal.check(trial, engine);
      }
    }));
  }
  return cases;
}

}  // namespace commtest::suites::engine_ctx
