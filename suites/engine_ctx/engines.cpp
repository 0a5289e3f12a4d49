// The life of a context on each engine.
#include <cctype>

#include "suites/engine_ctx/fixture.hpp"

namespace commtest::suites::engine_ctx {
namespace {

constexpr std::size_t kSizes[] = {1, 7, 256, 4097, (1 << 20) + 3};

Block make_and_fill(Fixture& fixture, const Key& key, std::size_t size) {
  Block block = fixture.make_untouched(key, size);
  if (on_host(key.engine)) {
    const auto scope = fixture.t.scope("a new host context must be all zeros");
    fixture.expect_intact(block);
  }
  fixture.write(block, 0, size);
  return block;
}

void comes_back(Fixture& fixture, Engine engine) {
  std::vector<Block> blocks;
  for (const std::size_t size : kSizes)
    blocks.push_back(make_and_fill(fixture, fixture.new_key(engine), size));
  for (const Block& block : blocks) fixture.expect_intact(block);
}

void copies_land(Fixture& fixture, Engine engine) {
  constexpr std::size_t kSize = 70001;
  constexpr std::pair<std::size_t, std::size_t> kRanges[] = {
      {0, 1}, {1, 1}, {3, 13}, {64, 64}, {4095, 2}, {65537, 100}, {kSize - 1, 1}, {5, kSize - 5}};
  Block block = fixture.make(fixture.new_key(engine), kSize);
  for (const auto& [offset, size] : kRanges) {
    const auto scope =
        fixture.t.scope(fmt::format("size={}, offset={}", size, offset),
                        {{"size", std::to_string(size)}, {"offset", std::to_string(offset)}});
    fixture.write(block, offset, size);
    fixture.expect_intact(block);
  }
}

void destroyed_and_made_again(Fixture& fixture, Engine engine) {
  fixture.need_destroy();
  const Key key = fixture.new_key(engine);
  // The same size twice, so that the allocator hands out the memory that was just dirtied.
  for (const std::size_t size : {256, 256, 5000, 16}) {
    const Block block = make_and_fill(fixture, key, size);
    fixture.expect_intact(block);
    fixture.remove(block);
    fixture.expect_missing(key, "after Destroy");
  }
}

struct Stage {
  const char* name;
  const char* claim;
  void (*check)(Fixture&, Engine);
};

constexpr Stage kStages[] = {
    {"get", "comes back with the address and size that it was made with", comes_back},
    {"copy", "changes in just the bytes that Copy names", copies_land},
    {"destroy", "is gone after Destroy, and can be made again in any size",
     destroyed_and_made_again}};

}  // namespace

harness::Cases engine_cases() {
  harness::Cases cases;
  for (const Engine engine : kEngines) {
    std::string topic = name(engine);
    for (char& c : topic) c = c == '_' ? '-' : static_cast<char>(std::tolower(c));
    for (const Stage& stage : kStages) {
      const auto claim =
          fmt::format("A {} context on engine {} {}.", on_host(engine) ? "host" : "device",
                      name(engine), stage.claim);
      cases.push_back({.id = "engine-ctx." + topic + "." + stage.name,
                       .claim = claim,
                       .source = kHcclSource,
                       .run = with_fixture([engine, &stage](Fixture& fixture) {
                         if (!fixture.supports(engine))
                           fixture.t.unsupported("this HCCL refuses engine " + name(engine));
                         stage.check(fixture, engine);
                       })});
    }
  }
  return cases;
}

}  // namespace commtest::suites::engine_ctx
