// Racing threads. They only make calls and keep the results: the case's own thread judges them.
#include <algorithm>
#include <barrier>
#include <optional>
#include <thread>

#include "suites/engine_ctx/trial.hpp"

namespace commtest::suites::engine_ctx {
namespace {

constexpr int kThreads = 4;
constexpr int kRounds = 32;

struct Attempt {
  Result result = Result::internal;
  void* address = nullptr;
};
using Round = std::array<Attempt, kThreads>;

// All threads start each round together.
std::vector<Round> race(Trial& trial, const char* call,
                        const std::function<Attempt(int round, int thread)>& attempt) {
  std::vector<Round> rounds(kRounds);
  std::barrier start(kThreads);
  const auto racer = [&](int thread) {
    trial.provider.enter_thread();
    for (int round = 0; round < kRounds; ++round) {
      start.arrive_and_wait();
      rounds[round][thread] = attempt(round, thread);
    }
  };
  trial.t.entering(call);
  std::array<std::thread, kThreads> threads;
  for (int i = 0; i < kThreads; ++i) threads[i] = std::thread(racer, i);
  for (auto& thread : threads) thread.join();
  return rounds;
}

std::vector<Key> new_keys(const Trial& trial, int count) {
  std::vector<Key> keys;
  keys.reserve(count);
  for (int i = 0; i < count; ++i) keys.push_back(trial.new_key(kBasicEngines.at(i % 2)));
  return keys;
}

// Each thread asks for a size of its own, which tells whose context is there.
std::size_t size_for(int thread) { return 4096 + 64 * thread; }

Attempt create(Provider& provider, const Key& key, int thread) {
  Attempt attempt;
  attempt.result =
      provider.create(key.comm, key.tag.c_str(), key.engine, size_for(thread), &attempt.address);
  return attempt;
}

// Returns the thread that succeeded, if just one did.
std::optional<int> sole_winner(Trial& trial, const std::string& call, const Round& round,
                               std::initializer_list<Result> for_losers) {
  for (const Attempt& attempt : round) {
    if (attempt.result == Result::success) continue;
    trial.expect(call + " that lost a race", attempt.result, for_losers);
  }
  const auto winners = std::ranges::count(round, Result::success, &Attempt::result);
  if (!trial.t.equal("winners of a race of " + call, winners, 1)) return std::nullopt;
  return std::ranges::find(round, Result::success, &Attempt::result) - round.begin();
}

void creates_of_one_key(Trial& trial) {
  const auto keys = new_keys(trial, kRounds);
  const auto rounds = race(trial, "HcclEngineCtxCreate", [&](int round, int thread) {
    return create(trial.provider, keys[round], thread);
  });
  for (int i = 0; i < kRounds; ++i) {
    trial.adopt(keys[i]);
    if (const auto winner = sole_winner(trial, "HcclEngineCtxCreate", rounds[i], {Result::para})) {
      trial.expect_found({keys[i], rounds[i][*winner].address, Bytes(size_for(*winner))});
    }
  }
}

void creates_of_own_keys(Trial& trial) {
  const auto keys = new_keys(trial, kRounds * kThreads);
  const auto rounds = race(trial, "HcclEngineCtxCreate", [&](int round, int thread) {
    return create(trial.provider, keys[round * kThreads + thread], thread);
  });
  for (int i = 0; i < std::ssize(keys); ++i) {
    const Attempt& attempt = rounds[i / kThreads][i % kThreads];
    trial.adopt(keys[i]);
    if (trial.expect("HcclEngineCtxCreate beside others", attempt.result, {Result::success})) {
      trial.expect_found({keys[i], attempt.address, Bytes(size_for(i % kThreads))});
    }
  }
}

void destroys_of_one_key(Trial& trial) {
  trial.need_destroy();
  const auto keys = new_keys(trial, kRounds);
  for (const Key& key : keys) trial.make_untouched(key, 64);
  const auto rounds = race(trial, "HcclEngineCtxDestroy", [&](int round, int /*thread*/) {
    const Key& key = keys[round];
    return Attempt{trial.provider.destroy(key.comm, key.tag.c_str(), key.engine)};
  });
  for (int i = 0; i < kRounds; ++i) {
    sole_winner(trial, "HcclEngineCtxDestroy", rounds[i], kMissing);
    trial.expect_missing(keys[i], "after Destroy");
  }
}

}  // namespace

harness::Cases thread_cases() {
  harness::Cases cases = {
      trial_case("threads.create-one-key", "Of threads that create one context, exactly one wins.",
                 creates_of_one_key),
      trial_case("threads.create-own-keys", "Threads that create different contexts all succeed.",
                 creates_of_own_keys),
      trial_case("threads.destroy-one-key",
                 "Of threads that destroy one context, exactly one wins.", destroys_of_one_key)};
  for (auto& one : cases) one.needs.threads = true;
  return cases;
}

}  // namespace commtest::suites::engine_ctx
