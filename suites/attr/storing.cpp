// Keyvals, and setting, getting and deleting attributes.
#include <algorithm>
#include <climits>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include "suites/attr/each_shape.hpp"
#include "suites/attr/topics.hpp"

namespace commtest::suites::attr {
namespace {

void keyval_life_cycle(Probe& p) {
  const Object& object = p.make();
  // Libraries hand freed keyvals out again: nothing of the old one may show through.
  for (int round = 0; round < 4; ++round) {
    const bool watched = round % 2 == 0;
    Key& key = p.create_key(Copy::null_fn, watched ? Delete::watched : Delete::null_fn);
    p.expect(object, key, std::nullopt);
    const Value value = p.set(object, key);
    p.remove(object, key, watched ? CallbackRuns{key.deletes(object, value)} : CallbackRuns{});
    p.free_key(key);
  }
}

void values_come_back(Probe& p) {
  const Object& object = p.make();
  static char in_data[2];
  int on_stack = 0;
  const auto on_heap = std::make_unique<int>();
  const Value values[] = {0,
                          1,
                          -1,
                          42,
                          INT_MAX,
                          INT_MIN,
                          INTPTR_MAX,
                          INTPTR_MIN,
                          static_cast<Value>(UINT_MAX),
                          p.new_value(),
                          erased(&on_stack),
                          erased(on_heap.get()),
                          erased(&in_data[0]),
                          erased(&in_data[1])};
  const Key& key = p.create_key();
  for (const Value value : values) {
    p.set(object, key, value);
    p.expect(object, key, value);
    p.expect(object, key, value);  // reading does not consume it
    p.remove(object, key, {key.deletes(object, value)});
    p.expect(object, key, std::nullopt);
  }
}

void overwriting_deletes(Probe& p) {
  const Object& object = p.make();
  for (const Delete remove : {Delete::watched, Delete::null_fn}) {
    const Key& key = p.create_key(Copy::null_fn, remove);
    const auto deletion = [&](Value value) {
      return remove == Delete::watched ? CallbackRuns{key.deletes(object, value)} : CallbackRuns{};
    };
    Value old = p.set(object, key);
    // The first is the value that is already there, which is deleted like any other.
    for (const Value value : {old, p.new_value(), Value{0}, p.new_value()}) {
      p.set(object, key, value, deletion(old));
      p.expect(object, key, value);
      old = value;
    }
    p.remove(object, key, deletion(old));
    p.expect(object, key, std::nullopt);
  }
}

// Libraries keep attributes sorted by keyval, so both orders of setting are tried.
void overwriting_among_others(Probe& p) {
  std::vector<const Key*> keys = {&p.create_key(), &p.create_key(), &p.create_key()};
  std::ranges::sort(keys, {}, &Key::keyval);
  for (int order = 0; order < 2; ++order, std::ranges::reverse(keys)) {
    const Object& object = p.make();
    std::map<const Key*, Value> held;
    for (const Key* key : keys) held[key] = p.set(object, *key);
    for (const Key* key : keys) {
      const Value old = std::exchange(held[key], p.new_value());
      p.set(object, *key, held[key], {key->deletes(object, old)});
    }
    for (const auto& [key, value] : held) p.expect(object, *key, value);
  }
}

void extra_state_is_passed(Probe& p) {
  const Object& object = p.make();
  int on_stack = 0;
  for (void* state : {static_cast<void*>(nullptr), static_cast<void*>(&on_stack)}) {
    const Key& key = p.create_key_with_state(state);
    const Value value = p.set(object, key);
    p.remove(object, key, {key.deletes(object, value)});
  }
}

void keys_are_independent(Probe& p) {
  constexpr int kKeys = 260;  // past any table of 256 slots
  const Object& object = p.make();
  std::vector<std::pair<const Key*, std::optional<Value>>> held;
  held.reserve(kKeys);
  for (int i = 0; i < kKeys; ++i) {
    const Key& key = p.create_key();
    held.emplace_back(&key, p.set(object, key));
  }
  for (int i = 0; i < kKeys; i += 3) {
    auto& [key, value] = held[i];
    p.remove(object, *key, {key->deletes(object, *value)});
    value.reset();
  }
  for (const auto& [key, value] : held) p.expect(object, *key, value);
}

void objects_are_independent(Probe& p) {
  const Key& key = p.create_key();
  const Object& first = p.make();
  Object& second = p.make();
  const Value first_value = p.set(first, key);
  p.expect(second, key, std::nullopt);
  const Value second_value = p.set(second, key);
  p.expect(first, key, first_value);
  p.remove(first, key, {key.deletes(first, first_value)});
  p.expect(second, key, second_value);
  p.set(first, key, first_value);
  p.free(second, {key.deletes(second, second_value)});
  p.expect(first, key, first_value);
}

void freeing_deletes(Probe& p) {
  Object& object = p.make();
  CallbackRuns expected;
  std::vector<const Key*> keys;
  for (const Copy copy : {Copy::null_fn, Copy::dup_fn, Copy::invert, Copy::decline, Copy::zero}) {
    const Key& key = *keys.emplace_back(&p.create_key(copy));
    const Value value = copy == Copy::zero ? 0 : p.new_value();
    p.set(object, key, value);
    expected.push_back(key.deletes(object, value));
  }
  p.set(object, p.create_key(Copy::null_fn, Delete::null_fn));
  p.create_key();  // never set, so never called
  const Key& gone = p.create_key();
  const Value value = p.set(object, gone);
  p.remove(object, gone, {gone.deletes(object, value)});
  p.free(object, expected);

  const Object& successor = p.make();  // likely to get the same handle
  for (const Key* key : keys) p.expect(successor, *key, std::nullopt);
}

void freed_keyval_lives_until_free(Probe& p) {
  Object& object = p.make();
  Key& key = p.create_key();
  const Value value = p.set(object, key);
  p.free_key(key);
  const Key& newcomer = p.create_key();
  p.expect(object, newcomer, std::nullopt);
  const Value other = p.set(object, newcomer);
  p.free(object, {key.deletes(object, value), newcomer.deletes(object, other)});
}

void freed_keyval_lives_until_delete(Probe& p) {
  const Object& object = p.make();
  Key& key = p.create_key();
  const Value value = p.set(object, key);
  p.free_key(key);
  p.remove(object, key, {key.deletes(object, value)});
}

// One keyval on all shapes at once, which a library must tell apart even where they look alike:
// MPI_INT and MPI_FLOAT, or MPI_COMM_WORLD and its duplicate.
void shapes_are_independent(harness::Context& t, const Family& family) {
  const auto shapes = family.shapes(t);
  const Shape all{"objects of several shapes at once"};
  Probe p(t, family, all);
  std::vector<const Object*> objects;
  objects.reserve(shapes.size());
  for (const Shape& shape : shapes) objects.push_back(&p.make(shape));
  const Key& key = p.create_key();
  std::vector<Value> values;
  for (const Object* object : objects) {
    p.expect(*object, key, std::nullopt);
    values.push_back(p.set(*object, key));
  }
  for (std::size_t i = 0; i < objects.size(); ++i) {
    p.expect(*objects[i], key, values[i]);
    p.remove(*objects[i], key, {key.deletes(*objects[i], values[i])});
  }
}

}  // namespace

harness::Cases storing_cases() {
  harness::Cases cases;
  for (const Family* family : {&communicators(), &datatypes(), &windows(), &mpi1_communicators()}) {
    append(
        cases,
        {{.id = "attr." + family->topic + ".keyval",
          .claim = "A new keyval is valid and has no attribute; a freed one is MPI_KEYVAL_INVALID.",
          .source = family->source,
          .needs = {.symbols = family->symbols},
          .run = on_each_shape(*family, keyval_life_cycle)},
         {.id = "attr." + family->topic + ".values",
          .claim = "Zero, integers and addresses come back unchanged until they are deleted.",
          .source = family->source,
          .needs = {.symbols = family->symbols},
          .run = on_each_shape(*family, values_come_back)},
         {.id = "attr." + family->topic + ".overwrite",
          .claim = "Setting an attribute again runs the delete callback on the old value.",
          .source = family->source,
          .needs = {.symbols = family->symbols},
          .run = on_each_shape(*family, overwriting_deletes)},
         {.id = "attr." + family->topic + ".free",
          .claim = "Freeing an object runs the delete callback of each of its attributes once.",
          .source = family->source,
          .needs = {.symbols = family->symbols},
          .run = on_each_shape(*family, freeing_deletes, Objects::freeable)}});
  }
  for (const Family* family : {&communicators(), &datatypes(), &windows()}) {
    append(
        cases,
        {{.id = "attr." + family->topic + ".extra-state",
          .claim = "A callback gets its keyval's extra state, null included.",
          .source = family->source,
          .run = on_each_shape(*family, extra_state_is_passed)},
         {.id = "attr." + family->topic + ".overwrite-among-others",
          .claim = "Overwriting finds the old value whatever the order of setting.",
          .source = family->source,
          .run = on_each_shape(*family, overwriting_among_others, Objects::freeable)},
         {.id = "attr." + family->topic + ".many-keys",
          .claim = "Hundreds of attributes on one object keep apart.",
          .source = family->source,
          .run = on_each_shape(*family, keys_are_independent)},
         {.id = "attr." + family->topic + ".two-objects",
          .claim = "Objects made alike keep their own values under one keyval.",
          .source = family->source,
          .run = on_each_shape(*family, objects_are_independent, Objects::freeable)},
         {.id = "attr." + family->topic + ".freed-keyval",
          .claim = "An attribute outlives its freed keyval, and is deleted with its object.",
          .source = family->source,
          .run = on_each_shape(*family, freed_keyval_lives_until_free, Objects::freeable)},
         {.id = "attr." + family->topic + ".freed-keyval-delete",
          .claim = "An attribute whose keyval was freed can be deleted, which runs its callback.",
          .source = family->source,
          .run = on_each_shape(*family, freed_keyval_lives_until_delete)}});
  }
  for (const Family* family : {&communicators(), &datatypes(), &windows()}) {
    cases.push_back({.id = "attr." + family->topic + ".all-shapes",
                     .claim = "Objects of different shapes keep their own values under one keyval.",
                     .source = family->source,
                     .run = [family](harness::Context& t) { shapes_are_independent(t, *family); }});
  }
  return cases;
}

}  // namespace commtest::suites::attr
