// A context is keyed by communicator, tag and engine, and by nothing less.
#include "suites/engine_ctx/fixture.hpp"

namespace commtest::suites::engine_ctx {
namespace {

// Each key gets a context of its own, which the others' making, filling and destroying leave alone.
void check_apart(Fixture& fixture, const std::vector<Key>& keys) {
  std::vector<Block> blocks;
  for (const Key& key : keys) {
    fixture.expect_missing(key, "when only a similar key exists");
    blocks.push_back(fixture.make(key, 32 + blocks.size()));
  }
  for (const Block& block : blocks) fixture.expect_intact(block);
  if (!fixture.provider.has_destroy()) return;
  for (std::size_t i = 0; i < blocks.size(); i += 2) fixture.remove(blocks[i]);
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (i % 2 == 0) {
      fixture.expect_missing(blocks[i].key, "after Destroy");
    } else {
      fixture.expect_intact(blocks[i]);
    }
  }
}

void check_suffixes_apart(Fixture& fixture, std::size_t stem_length,
                          const std::vector<std::string>& suffixes) {
  for (const Engine engine : kBasicEngines) {
    const Key stem = fixture.new_key(engine, stem_length);
    std::vector<Key> keys;
    keys.reserve(suffixes.size());
    for (const auto& suffix : suffixes) keys.push_back({stem.comm, stem.tag + suffix, engine});
    check_apart(fixture, keys);
  }
}

void similar_tags(Fixture& fixture) {
  check_suffixes_apart(fixture, 0, {"a", "A", "ab", "ba", "a ", "", "0", "_0", "%s", "\xc3\xa9"});
}

void longest_tags(Fixture& fixture) {
  check_suffixes_apart(fixture, kMaxTagLength - 1, {"a", "b", ""});
}

void many_tags(Fixture& fixture) {
  std::vector<std::string> numbers(300);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = std::to_string(i);
  check_suffixes_apart(fixture, 0, numbers);
}

void one_tag_on_all_engines(Fixture& fixture) {
  const std::string tag = fixture.new_key(Engine::cpu).tag;
  std::vector<Key> keys;
  for (const Engine engine : kEngines) {
    if (fixture.supports(engine)) keys.push_back({fixture.comm, tag, engine});
  }
  check_apart(fixture, keys);
}

void one_tag_on_two_communicators(Fixture& fixture) {
  EngineComm second = fixture.provider.second_communicator(fixture.t);
  for (const Engine engine : kBasicEngines) {
    const Key key = fixture.new_key(engine);
    check_apart(fixture, {key, {second, key.tag, engine}});
  }
}

void tag_is_copied(Fixture& fixture) {
  const Key key = fixture.new_key(Engine::cpu);
  Key reused = key;
  Block block = fixture.make(reused, 16);
  reused.tag.back() = '#';
  fixture.expect_missing(reused, "with a tag that was written over the one given to Create");
  block.key = key;
  fixture.expect_intact(block);
}

// Versions differ: a null tag is refused, or is the empty one.
void null_tag(Fixture& fixture) {
  const Key empty{fixture.comm, "", Engine::cpu};
  void* address = nullptr;
  std::uint64_t size = 0;
  // Where nothing can be destroyed, an earlier round has left it.
  if (fixture.get(empty, &address, &size) != Result::success)
    address = fixture.make(empty, 16).address;

  void* found = nullptr;
  fixture.t.entering("HcclEngineCtxGet");
  const Result result = fixture.provider.get(fixture.comm, nullptr, empty.engine, &found, &size);
  const char* subject = "HcclEngineCtxGet with a null tag";
  if (!fixture.expect(subject, result, {Result::success, Result::ptr})) return;
  const bool refused = result == Result::ptr;
  fixture.t.check(refused || found == address, subject,
                  {ProblemKind::wrong_handle, "gave another context than the empty tag's"});
  fixture.t.entering("HcclEngineCtxCreate");
  fixture.expect("HcclEngineCtxCreate with a null tag, when the empty tag exists",
                 fixture.provider.create(fixture.comm, nullptr, empty.engine, 16, &found),
                 {refused ? Result::ptr : Result::para});
}

}  // namespace

harness::Cases key_cases() {
  return {{.id = "engine-ctx.key.similar-tags",
           .claim = "Tags are compared byte for byte.",
           .source = kHcclSource,
           .run = with_fixture(similar_tags)},
          {.id = "engine-ctx.key.longest-tags",
           .claim = "Tags of 255 characters work, and all 255 count.",
           .source = kHcclSource,
           .run = with_fixture(longest_tags)},
          {.id = "engine-ctx.key.many-tags",
           .claim = "Hundreds of contexts keep apart.",
           .source = kHcclSource,
           .run = with_fixture(many_tags)},
          {.id = "engine-ctx.key.engines",
           .claim = "One tag holds a separate context for each engine.",
           .source = kHcclSource,
           .run = with_fixture(one_tag_on_all_engines)},
          {.id = "engine-ctx.key.communicators",
           .claim = "One tag holds a separate context on each communicator.",
           .source = kHcclSource,
           .run = with_fixture(one_tag_on_two_communicators)},
          {.id = "engine-ctx.key.tag-copied",
           .claim = "A context keeps its tag when the caller's string changes.",
           .source = kHcclSource,
           .run = with_fixture(tag_is_copied)},
          {.id = "engine-ctx.key.null-tag",
           .claim = "A null tag gives PTR, or is the same as the empty tag.",
           .source = kHcclSource,
           .run = with_fixture(null_tag)}};
}

}  // namespace commtest::suites::engine_ctx
