#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "suites/attr/callbacks.hpp"
#include "suites/attr/family.hpp"

namespace commtest::suites::attr {

struct Object {
  Handle handle;
  bool predefined = false;
  bool released = false;  // freed, or in a state that the standard leaves open
};

struct Key {
  Callbacks callbacks;
  void* state = nullptr;
  int keyval = MPI_KEYVAL_INVALID;  // kept after it is freed, since callbacks still get it
  bool freed = false;

  int result = MPI_SUCCESS;  // of its watched callbacks
  std::function<void()> inside_copy;
  std::function<void()> inside_delete;

  // What a duplicate must hold if its original holds `value`.
  std::optional<Value> inherited(Value value) const;
  bool watches_copies() const { return callbacks.copy > Copy::dup_fn; }

  Callback copies(const Object& object, Value value) const;
  Callback deletes(const Object& object, Value value) const;
};

// Makes the caching calls of one family and judges each: it must succeed, and run just the
// callbacks that are passed as `expected`. A call made inside a callback is judged on its own.
// The probe owns its keys and objects. Only one may live at a time; its end is collective.
class Probe {
 public:
  Probe(harness::Context& t, const Family& family, const Shape& shape);
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  ~Probe();

  harness::Context& context() const { return t_; }
  const Family& family() const { return family_; }

  Object& make() { return make(shape_); }
  Object& make(const Shape& shape);
  Object& adopt(Handle handle);
  Object& duplicate(const Duplicator& way, const Object& original, const CallbackRuns& expected);
  void free(Object& object, const CallbackRuns& expected);

  Key& create_key(Copy copy = Copy::invert, Delete remove = Delete::watched);
  Key& create_key_with_state(void* state);
  void free_key(Key& key);

  // Pointer-wide, and different for each call and each rank.
  Value new_value();

  void set(const Object& object, const Key& key, Value value, const CallbackRuns& expected = {});
  Value set(const Object& object, const Key& key);  // a new value, where there was none
  void remove(const Object& object, const Key& key, const CallbackRuns& expected);
  void expect(const Object& object, const Key& key, std::optional<Value> expected);

  // For other calls. watch() judges nothing.
  struct Watched {
    int code;
    CallbackRuns runs;
  };
  Watched watch(const char* call, const std::function<int()>& body);
  bool judge(const char* call, const std::function<int()>& body, const CallbackRuns& expected);

  // The bodies of the watched callbacks.
  static int on_copy(const Callback& run, void** copy, int* flag);
  static int on_delete(const Callback& run);

 private:
  Key& add_key(Callbacks callbacks, void* state);
  std::optional<Value> get(const Object& object, const Key& key, bool likely_present);
  static const Key* record(const Callback& run);
  void clear_attributes(const Object& object);

  harness::Context& t_;
  const Family& family_;
  const Shape& shape_;
  harness::Context::Scope scope_;
  std::deque<Object> objects_;
  std::deque<Key> keys_;
  CallbackRuns runs_;
  const char* last_change_ = "";
  int values_made_ = 0;
};

}  // namespace commtest::suites::attr
