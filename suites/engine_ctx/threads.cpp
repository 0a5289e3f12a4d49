// Racing threads. They only make calls and keep the results: the case's own thread judges them.
#include <algorithm>
#include <barrier>
#include <optional>
#include <thread>

#include "suites/engine_ctx/fixture.hpp"

namespace commtest::suites::engine_ctx {
namespace {

constexpr int kThreads = 4;
constexpr int kRounds = 32;

struct Answer {
  Result result = Result::internal;
  void* address = nullptr;
};
using Round = std::array<Answer, kThreads>;

// All threads start each round together.
std::vector<Round> race(Fixture& fixture, const char* call,
                        const std::function<Answer(int round, int thread)>& attempt) {
  std::vector<Round> rounds(kRounds);
  std::barrier start(kThreads);
  const auto racer = [&](int thread) {
    fixture.provider.enter_thread();
    for (int round = 0; round < kRounds; ++round) {
      start.arrive_and_wait();
      rounds[round][thread] = attempt(round, thread);
    }
  };
  fixture.t.entering(call);
  std::array<std::thread, kThreads> threads;
  for (int i = 0; i < kThreads; ++i) threads[i] = std::thread(racer, i);
  for (auto& thread : threads) thread.join();
  return rounds;
}

std::vector<Key> new_keys(const Fixture& fixture, int count) {
  std::vector<Key> keys;
  keys.reserve(count);
  for (int i = 0; i < count; ++i) keys.push_back(fixture.new_key(kBasicEngines.at(i % 2)));
  return keys;
}

// Each thread asks for a size of its own, which tells whose context is there.
std::size_t size_for(int thread) { return 4096 + 64 * thread; }

Answer create(Provider& provider, const Key& key, int thread) {
  Answer attempt;
  attempt.result =
      provider.create(key.comm, key.tag.c_str(), key.engine, size_for(thread), &attempt.address);
  return attempt;
}

// Returns the thread that succeeded, if just one did.
std::optional<int> sole_winner(Fixture& fixture, const std::string& call, const Round& round,
                               std::initializer_list<Result> for_losers) {
  for (const Answer& attempt : round) {
    if (attempt.result == Result::success) continue;
    fixture.expect(call + " that lost a race", attempt.result, for_losers);
  }
  const auto winners = std::ranges::count(round, Result::success, &Answer::result);
  if (!fixture.t.equal("winners of a race of " + call, winners, 1)) return std::nullopt;
  return std::ranges::find(round, Result::success, &Answer::result) - round.begin();
}

void creates_of_one_key(Fixture& fixture) {
  const auto keys = new_keys(fixture, kRounds);
  const auto rounds = race(fixture, "HcclEngineCtxCreate", [&](int round, int thread) {
    return create(fixture.provider, keys[round], thread);
  });
  for (int i = 0; i < kRounds; ++i) {
    fixture.adopt(keys[i]);
    if (const auto winner =
            sole_winner(fixture, "HcclEngineCtxCreate", rounds[i], {Result::para})) {
      fixture.expect_found({keys[i], rounds[i][*winner].address, Bytes(size_for(*winner))});
    }
  }
}

void creates_of_own_keys(Fixture& fixture) {
  const auto keys = new_keys(fixture, kRounds * kThreads);
  const auto rounds = race(fixture, "HcclEngineCtxCreate", [&](int round, int thread) {
    return create(fixture.provider, keys[round * kThreads + thread], thread);
  });
  for (int i = 0; i < std::ssize(keys); ++i) {
    const Answer& attempt = rounds[i / kThreads][i % kThreads];
    fixture.adopt(keys[i]);
    if (fixture.expect("HcclEngineCtxCreate beside others", attempt.result, {Result::success})) {
      fixture.expect_found({keys[i], attempt.address, Bytes(size_for(i % kThreads))});
    }
  }
}

void destroys_of_one_key(Fixture& fixture) {
  fixture.need_destroy();
  const auto keys = new_keys(fixture, kRounds);
  for (const Key& key : keys) fixture.make_untouched(key, 64);
  const auto rounds = race(fixture, "HcclEngineCtxDestroy", [&](int round, int /*thread*/) {
    const Key& key = keys[round];
    return Answer{fixture.provider.destroy(key.comm, key.tag.c_str(), key.engine)};
  });
  for (int i = 0; i < kRounds; ++i) {
    sole_winner(fixture, "HcclEngineCtxDestroy", rounds[i], kMissing);
    fixture.expect_missing(keys[i], "after Destroy");
  }
}

}  // namespace

harness::Cases thread_cases() {
  return {{.id = "engine-ctx.threads.create-one-key",
           .claim = "Of threads that create one context, exactly one wins.",
           .source = kHcclSource,
           .needs = {.start = harness::Start::serialized},
           .run = with_fixture(creates_of_one_key)},
          {.id = "engine-ctx.threads.create-own-keys",
           .claim = "Threads that create different contexts all succeed.",
           .source = kHcclSource,
           .needs = {.start = harness::Start::serialized},
           .run = with_fixture(creates_of_own_keys)},
          {.id = "engine-ctx.threads.destroy-one-key",
           .claim = "Of threads that destroy one context, exactly one wins.",
           .source = kHcclSource,
           .needs = {.start = harness::Start::serialized},
           .run = with_fixture(destroys_of_one_key)}};
}

}  // namespace commtest::suites::engine_ctx
