// A context is keyed by communicator, tag and engine, and by nothing less.
#include "suites/engine_ctx/trial.hpp"

namespace commtest::suites::engine_ctx {
namespace {

// Each key gets a context of its own, which the others' making, filling and destroying leave alone.
void check_apart(Trial& trial, const std::vector<Key>& keys) {
  std::vector<Block> blocks;
  for (const Key& key : keys) {
    trial.expect_missing(key, "when only a similar key exists");
    blocks.push_back(trial.make(key, 32 + blocks.size()));
  }
  for (const Block& block : blocks) trial.expect_intact(block);
  if (!trial.provider.has_destroy()) return;
  for (std::size_t i = 0; i < blocks.size(); i += 2) trial.remove(blocks[i]);
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (i % 2 == 0) {
      trial.expect_missing(blocks[i].key, "after Destroy");
    } else {
      trial.expect_intact(blocks[i]);
    }
  }
}

void check_suffixes_apart(Trial& trial, std::size_t stem_length,
                          const std::vector<std::string>& suffixes) {
  for (const Engine engine : kBasicEngines) {
    const Key stem = trial.new_key(engine, stem_length);
    std::vector<Key> keys;
    keys.reserve(suffixes.size());
    for (const auto& suffix : suffixes) keys.push_back({stem.comm, stem.tag + suffix, engine});
    check_apart(trial, keys);
  }
}

void similar_tags(Trial& trial) {
  check_suffixes_apart(trial, 0, {"a", "A", "ab", "ba", "a ", "", "0", "_0", "%s", "\xc3\xa9"});
}

void longest_tags(Trial& trial) { check_suffixes_apart(trial, kMaxTagLength - 1, {"a", "b", ""}); }

void many_tags(Trial& trial) {
  std::vector<std::string> numbers(300);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = std::to_string(i);
  check_suffixes_apart(trial, 0, numbers);
}

void one_tag_on_all_engines(Trial& trial) {
  const std::string tag = trial.new_key(Engine::cpu).tag;
  std::vector<Key> keys;
  for (const Engine engine : kEngines) {
    if (trial.supports(engine)) keys.push_back({trial.comm, tag, engine});
  }
  check_apart(trial, keys);
}

void one_tag_on_two_communicators(Trial& trial) {
  EngineComm second = trial.provider.second_communicator(trial.t);
  for (const Engine engine : kBasicEngines) {
    const Key key = trial.new_key(engine);
    check_apart(trial, {key, {second, key.tag, engine}});
  }
}

void tag_is_copied(Trial& trial) {
  const Key key = trial.new_key(Engine::cpu);
  Key reused = key;
  Block block = trial.make(reused, 16);
  reused.tag.back() = '#';
  trial.expect_missing(reused, "with a tag that was written over the one given to Create");
  block.key = key;
  trial.expect_intact(block);
}

// Versions differ: a null tag is refused, or is the empty one.
void null_tag(Trial& trial) {
  const Key empty{trial.comm, "", Engine::cpu};
  void* address = nullptr;
  std::uint64_t size = 0;
  // Where nothing can be destroyed, an earlier round has left it.
  if (trial.get(empty, &address, &size) != Result::success) address = trial.make(empty, 16).address;

  void* found = nullptr;
  trial.t.entering("HcclEngineCtxGet");
  const Result result = trial.provider.get(trial.comm, nullptr, empty.engine, &found, &size);
  const char* subject = "HcclEngineCtxGet with a null tag";
  if (!trial.expect(subject, result, {Result::success, Result::ptr})) return;
  const bool refused = result == Result::ptr;
  trial.t.check(refused || found == address, subject, "gave another context than the empty tag's");
  trial.t.entering("HcclEngineCtxCreate");
  trial.expect("HcclEngineCtxCreate with a null tag, when the empty tag exists",
               trial.provider.create(trial.comm, nullptr, empty.engine, 16, &found),
               {refused ? Result::ptr : Result::para});
}

}  // namespace

harness::Cases key_cases() {
  return {trial_case("key.similar-tags", "Tags are compared byte for byte.", similar_tags),
          trial_case("key.longest-tags", "Tags of 255 characters work, and all 255 count.",
                     longest_tags),
          trial_case("key.many-tags", "Hundreds of contexts keep apart.", many_tags),
          trial_case("key.engines", "One tag holds a separate context for each engine.",
                     one_tag_on_all_engines),
          trial_case("key.communicators", "One tag holds a separate context on each communicator.",
                     one_tag_on_two_communicators),
          trial_case("key.tag-copied", "A context keeps its tag when the caller's string changes.",
                     tag_is_copied),
          trial_case("key.null-tag", "A null tag gives PTR, or is the same as the empty tag.",
                     null_tag)};
}

}  // namespace commtest::suites::engine_ctx
