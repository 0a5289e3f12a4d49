#include "suites/attr/probe.hpp"

#include <algorithm>
#include <exception>
#include <ranges>
#include <utility>

#include "core/mpi/checks.hpp"

namespace commtest::suites::attr {
namespace {

// Callbacks find their probe here and never follow their extra state, so a wrong or a late one is
// harmless.
Probe* current = nullptr;

constexpr auto kWideBits = static_cast<Value>(0x5a5a'0000'0000'0000 | 0x4000'0000);
constexpr auto kUntouched = static_cast<Value>(0x0bad'0bad'0bad'0bad);

void* new_state() {
  static Value made = 0;
  return native<void*>(~kWideBits - ++made);
}

std::string show(std::optional<Value> value) {
  return value ? fmt::format("{:#x}", static_cast<std::uintptr_t>(*value)) : "none";
}

// No exception may cross the library's frames. The cause is already recorded.
int run_inside_callback(const std::function<void()>& work, int result) {
  try {
    if (work) work();
  } catch (const harness::LeaveCase&) {
    return MPI_ERR_OTHER;
  }
  return result;
}

}  // namespace

std::optional<Value> Key::inherited(Value value) const {
  switch (callbacks.copy) {
    case Copy::dup_fn:
      return value;
    case Copy::invert:
      return ~value;
    case Copy::zero:
      return 0;
    default:
      return std::nullopt;
  }
}

Callback Key::copies(const Object& object, Value value) const {
  return {Callback::Kind::copy, object.handle, keyval, value, state, callbacks.twin};
}

Callback Key::deletes(const Object& object, Value value) const {
  return {Callback::Kind::remove, object.handle, keyval, value, state, callbacks.twin};
}

Probe::Probe(harness::Context& t, const Family& family, const Shape& shape)
    : t_(t), family_(family), shape_(shape), scope_(t.on(family.argument, shape.name)) {
  current = this;
}

Probe::~Probe() {
  current = nullptr;
  int finalized = 0;
  MPI_Finalized(&finalized);
  if (finalized != 0) return;
  for (Object& object : std::views::reverse(objects_)) {
    if (object.predefined) {
      clear_attributes(object);
    } else if (!object.released && std::uncaught_exceptions() == 0) {
      t_.entering(family_.free.name);
      family_.free.function(&object.handle);
    }
  }
  for (Key& key : keys_) {
    if (!key.freed) family_.free_keyval.function(&key.keyval);
  }
}

void Probe::clear_attributes(const Object& object) {
  for (const Key& key : keys_) {
    void* value = nullptr;
    int present = 0;
    if (!key.freed) family_.get_attr.function(object.handle, key.keyval, &value, &present);
    if (present != 0) family_.delete_attr.function(object.handle, key.keyval);
  }
}

Object& Probe::make(const Shape& shape) {
  return objects_.emplace_back(Object{shape.make(), shape.predefined});
}

Object& Probe::adopt(Handle handle) { return objects_.emplace_back(Object{handle}); }

Object& Probe::duplicate(const Duplicator& way, const Object& original,
                         const CallbackRuns& expected) {
  Handle copy = family_.null;
  if (!judge(way.call.name, [&] { return way.call.function(original.handle, &copy); }, expected)) {
    throw harness::LeaveCase();
  }
  return adopt(copy);
}

void Probe::free(Object& object, const CallbackRuns& expected) {
  Handle handle = object.handle;
  object.released = true;
  if (judge(family_.free.name, [&] { return family_.free.function(&handle); }, expected)) {
    t_.check(handle == family_.null, family_.free.name,
             {ProblemKind::wrong_handle, "did not set the handle to null"});
  }
}

Key& Probe::create_key(Copy copy, Delete remove) {
  return add_key({copy, remove, static_cast<int>(keys_.size() % 2)}, new_state());
}

Key& Probe::create_key_with_state(void* state) { return add_key({}, state); }

Key& Probe::add_key(Callbacks callbacks, void* state) {
  const auto& call = family_.create_keyval;
  int keyval = MPI_KEYVAL_INVALID;
  const auto is_live_twin = [&](const Key& key) { return !key.freed && key.keyval == keyval; };
  const bool usable =
      judge(call.name, [&] { return call.function(callbacks, &keyval, state); }, {}) &&
      t_.check(keyval != MPI_KEYVAL_INVALID, call.name,
               {ProblemKind::wrong_handle, "gave MPI_KEYVAL_INVALID", "a keyval",
                "MPI_KEYVAL_INVALID"}) &&
      t_.check(std::ranges::none_of(keys_, is_live_twin), call.name,
               {ProblemKind::wrong_handle, "gave a keyval that is already in use"});
  if (!usable) throw harness::LeaveCase();
  return keys_.emplace_back(Key{callbacks, state, keyval});
}

void Probe::free_key(Key& key) {
  const auto& call = family_.free_keyval;
  int keyval = key.keyval;
  key.freed = true;
  if (judge(call.name, [&] { return call.function(&keyval); }, {})) {
    t_.check(keyval == MPI_KEYVAL_INVALID, call.name,
             {ProblemKind::wrong_handle, "did not set the keyval to MPI_KEYVAL_INVALID",
              "MPI_KEYVAL_INVALID", std::to_string(keyval)});
  }
}

Value Probe::new_value() { return kWideBits + (Value{t_.rank()} << 16) + ++values_made_; }

void Probe::set(const Object& object, const Key& key, Value value, const CallbackRuns& expected) {
  const auto& call = family_.set_attr;
  judge(
      call.name, [&] { return call.function(object.handle, key.keyval, native<void*>(value)); },
      expected);
}

Value Probe::set(const Object& object, const Key& key) {
  const Value value = new_value();
  set(object, key, value);
  return value;
}

void Probe::remove(const Object& object, const Key& key, const CallbackRuns& expected) {
  const auto& call = family_.delete_attr;
  judge(call.name, [&] { return call.function(object.handle, key.keyval); }, expected);
}

std::optional<Value> Probe::get(const Object& object, const Key& key, bool likely_present) {
  const auto& call = family_.get_attr;
  const char* const change = last_change_;
  // Both outputs start wrong, to expose a call that leaves one alone.
  void* value = native<void*>(kUntouched);
  int flag = likely_present ? 0 : 1;
  judge(call.name, [&] { return call.function(object.handle, key.keyval, &value, &flag); }, {});
  last_change_ = change;
  return flag != 0 ? std::optional(erased(value)) : std::nullopt;
}

void Probe::expect(const Object& object, const Key& key, std::optional<Value> expected) {
  const auto observed = get(object, key, expected.has_value());
  if (observed == expected) {
    t_.passed();
    return;
  }
  const auto [kind, text] =
      !expected   ? std::pair(ProblemKind::unexpected, "expected no attribute, observed one")
      : !observed ? std::pair(ProblemKind::missing, "expected an attribute, observed none")
                  : std::pair(ProblemKind::wrong_value, "gave the wrong value");
  t_.fail(fmt::format("{} after {}", family_.get_attr.name, last_change_),
          shown_by(kind, text, "", show(expected), show(observed)));
}

Probe::Watched Probe::watch(const char* call, const std::function<int()>& body) {
  CallbackRuns outer = std::exchange(runs_, {});
  t_.entering(call);
  const int code = body();
  last_change_ = call;
  return {code, std::exchange(runs_, std::move(outer))};
}

bool Probe::judge(const char* call, const std::function<int()>& body,
                  const CallbackRuns& expected) {
  auto [code, runs] = watch(call, body);
  if (!mpi::check_class(t_, call, code, MPI_SUCCESS)) return false;
  check_callbacks(t_, call, std::move(runs), expected);
  return true;
}

const Key* Probe::record(const Callback& run) {
  if (current == nullptr) return nullptr;
  const auto& keys = current->keys_;
  auto key = std::ranges::find(keys, run.state, &Key::state);
  if (key == keys.end()) key = std::ranges::find(keys, run.keyval, &Key::keyval);
  current->runs_.push_back(run);
  return key == keys.end() ? nullptr : &*key;
}

int Probe::on_copy(const Callback& run, void** copy, int* flag) {
  const Key* key = record(run);
  const auto value = key != nullptr ? key->inherited(run.value) : std::nullopt;
  // A callback that declines still writes a value: the flag alone must decide.
  *copy = native<void*>(value.value_or(kUntouched));
  *flag = value ? 1 : 0;
  return key != nullptr ? run_inside_callback(key->inside_copy, key->result) : MPI_SUCCESS;
}

int Probe::on_delete(const Callback& run) {
  const Key* key = record(run);
  return key != nullptr ? run_inside_callback(key->inside_delete, key->result) : MPI_SUCCESS;
}

}  // namespace commtest::suites::attr
