#include "suites/engine_ctx/fixture.hpp"

#include <algorithm>
#include <cstring>

namespace commtest::suites::engine_ctx {
namespace {

std::string on_engine(const char* call, const Key& key) {
  return fmt::format("{} on engine {}", call, name(key.engine));
}

}  // namespace

Fixture::Fixture(harness::Context& context)
    : t(context),
      provider(chosen_provider(context)),
      comm(provider.communicator()),
      random_(context.rank() + 1) {}

Fixture::~Fixture() {
  if (!provider.has_destroy()) return;
  for (const Key& key : created_) provider.destroy(key.comm, key.tag.c_str(), key.engine);
}

Key Fixture::new_key(Engine engine, std::size_t length) const {
  static int made = 0;
  std::string tag = fmt::format("commtest_{}_", ++made);
  tag.resize(std::max(length, tag.size()), 't');
  return {comm, tag, engine};
}

Result Fixture::create(const Key& key, std::uint64_t size, void** ctx) {
  t.entering("HcclEngineCtxCreate");
  const Result result = provider.create(key.comm, key.tag.c_str(), key.engine, size, ctx);
  if (result == Result::success) adopt(key);
  return result;
}

Result Fixture::get(const Key& key, void** ctx, std::uint64_t* size) {
  t.entering("HcclEngineCtxGet");
  return provider.get(key.comm, key.tag.c_str(), key.engine, ctx, size);
}

Result Fixture::copy(const Key& key, const void* source, std::uint64_t size, std::uint64_t offset) {
  t.entering("HcclEngineCtxCopy");
  return provider.copy(key.comm, key.engine, key.tag.c_str(), source, size, offset);
}

Result Fixture::destroy(const Key& key) {
  t.entering("HcclEngineCtxDestroy");
  const Result result = provider.destroy(key.comm, key.tag.c_str(), key.engine);
  if (result == Result::success) {
    std::erase_if(created_, [&](const Key& other) {
      return other.comm == key.comm && other.tag == key.tag && other.engine == key.engine;
    });
  }
  return result;
}

bool Fixture::expect(const std::string& subject, Result observed,
                     std::initializer_list<Result> allowed) {
  if (std::ranges::find(allowed, observed) != allowed.end()) return t.passed();
  std::string expected;
  for (const Result one : allowed) expected += (expected.empty() ? "" : " or ") + name(one);
  return t.fail(subject, mismatch(ProblemKind::wrong_error, expected, name(observed)));
}

bool Fixture::supports(Engine engine) {
  void* ctx = nullptr;
  return (engine != Engine::aiv && engine != Engine::ccu) ||
         create(new_key(engine), 1, &ctx) != Result::para;
}

void Fixture::need_destroy() {
  if (!provider.has_destroy()) t.unsupported("this HCCL has no HcclEngineCtxDestroy");
}

Block Fixture::make_untouched(const Key& key, std::size_t size) {
  Block block{key, nullptr, Bytes(size)};
  const std::string subject = on_engine("HcclEngineCtxCreate", key);
  if (!expect(subject, create(key, size, &block.address), {Result::success}) ||
      !t.check(block.address != nullptr, subject,
               {ProblemKind::wrong_handle, "succeeded, but gave no context"})) {
    throw harness::LeaveCase();
  }
  // Copy may not check its range, so nothing is written to a block that claims to be another.
  if (!expect_found(block)) throw harness::LeaveCase();
  return block;
}

Block Fixture::make(const Key& key, std::size_t size) {
  Block block = make_untouched(key, size);
  write(block, 0, size);
  return block;
}

void Fixture::write(Block& block, std::size_t offset, std::size_t size) {
  Bytes source = noise(size);
  std::memcpy(block.contents.data() + offset, source.data(), size);
  expect(on_engine("HcclEngineCtxCopy", block.key), copy(block.key, source.data(), size, offset),
         {Result::success});
  std::memset(source.data(), 0, size);  // Copy is synchronous, so its source is free again
}

// A period of prime length, repeated: quick to make, and a shifted copy still differs.
Bytes Fixture::noise(std::size_t size) {
  constexpr std::size_t kPeriod = 251;
  Bytes bytes(size);
  for (std::size_t i = 0; i < std::min(size, kPeriod); ++i) bytes[i] = random_();
  for (std::size_t at = kPeriod; at < size; at *= 2) {
    std::memcpy(&bytes[at], bytes.data(), std::min(at, size - at));
  }
  return bytes;
}

void Fixture::remove(const Block& block) {
  expect(on_engine("HcclEngineCtxDestroy", block.key), destroy(block.key), {Result::success});
}

bool Fixture::expect_found(const Block& block) {
  void* address = nullptr;
  std::uint64_t size = 0;
  const std::string subject = on_engine("HcclEngineCtxGet", block.key);
  return expect(subject, get(block.key, &address, &size), {Result::success}) &&
         t.check(address == block.address, subject,
                 {ProblemKind::wrong_handle, "gave another address than Create"}) &&
         t.equal("the size from " + subject, size, block.contents.size());
}

void Fixture::expect_intact(const Block& block) {
  if (expect_found(block)) expect_contents(block);
}

void Fixture::expect_contents(const Block& block) {
  Bytes observed(block.contents.size());
  if (on_host(block.key.engine)) {
    std::memcpy(observed.data(), block.address, observed.size());
  } else {
    provider.read_device(t, observed, block.address);
  }
  if (observed == block.contents) {
    t.passed();
    return;
  }
  const auto [found, wanted] = std::ranges::mismatch(observed, block.contents);
  t.fail(on_engine("a context", block.key),
         shown_by(ProblemKind::wrong_value, "holds the wrong bytes",
                  fmt::format("byte {} of {}", found - observed.begin(), observed.size()),
                  fmt::format("{:#04x}", *wanted), fmt::format("{:#04x}", *found)));
}

void Fixture::expect_missing(const Key& key, const std::string& why) {
  constexpr std::uint64_t kUntouched = 12345;
  std::uint64_t size = kUntouched;
  void* address = &size;
  const std::string subject = "HcclEngineCtxGet " + why;
  if (expect(subject, get(key, &address, &size), kMissing)) {
    t.check(address == &size && size == kUntouched, subject,
            {ProblemKind::stray_write, "failed, but changed its outputs"});
  }
}

std::function<void(harness::Context&)> with_fixture(std::function<void(Fixture&)> check) {
  return [check = std::move(check)](harness::Context& t) {
    Fixture fixture(t);
    check(fixture);
  };
}

}  // namespace commtest::suites::engine_ctx
