// Callbacks that call MPI, as those of libraries layered on it do.
#include <utility>

#include "suites/attr/each_shape.hpp"
#include "suites/attr/topics.hpp"

namespace commtest::suites::attr {
namespace {

void delete_frees_another_object(Probe& p) {
  Key& outer_key = p.create_key();
  Key& inner_key = p.create_key();
  Object& outer = p.make();
  Object& inner = p.make();
  const Value outer_value = p.set(outer, outer_key);
  const Value inner_value = p.set(inner, inner_key);
  outer_key.inside_delete = [&] {
    if (inner.released) return;
    p.free(inner, {inner_key.deletes(inner, inner_value)});
    p.free_key(inner_key);
  };
  p.free(outer, {outer_key.deletes(outer, outer_value)});
}

void delete_frees_its_keyval(Probe& p) {
  Object& object = p.make();
  Key& key = p.create_key();
  const Value value = p.set(object, key);
  key.inside_delete = [&] {
    if (!key.freed) p.free_key(key);
  };
  p.free(object, {key.deletes(object, value)});
}

// The standard does not define this, and Open MPI's manual calls it invalid.
void delete_removes_a_neighbour(Probe& p) {
  p.context().only_warn();
  const Object& object = p.make();
  const Key& before = p.create_key();
  Key& key = p.create_key();
  const Key& after = p.create_key();
  const Key& bystander = p.create_key();
  const Value before_value = p.set(object, before);
  const Value value = p.set(object, key);
  const Value after_value = p.set(object, after);
  const Value kept = p.set(object, bystander);
  key.inside_delete = [&] {
    p.remove(object, before, {before.deletes(object, before_value)});
    p.remove(object, after, {after.deletes(object, after_value)});
  };
  p.remove(object, key, {key.deletes(object, value)});
  for (const Key* gone : {&before, &std::as_const(key), &after}) {
    p.expect(object, *gone, std::nullopt);
  }
  p.expect(object, bystander, kept);
}

// A library that keeps a private duplicate in an attribute duplicates it along with its owner.
void copy_duplicates_another_object(Probe& p, const Duplicator& way) {
  Key& outer_key = p.create_key();
  const Key& inner_key = p.create_key();
  const Object& outer = p.make();
  const Object& inner = p.make();
  const Value outer_value = p.set(outer, outer_key);
  const Value inner_value = p.set(inner, inner_key);
  Object* inner_copy = nullptr;
  outer_key.inside_copy = [&] {
    inner_copy =
        &p.duplicate(p.family().duplicators.front(), inner, {inner_key.copies(inner, inner_value)});
  };
  Object& outer_copy = p.duplicate(way, outer, {outer_key.copies(outer, outer_value)});
  p.expect(outer_copy, outer_key, ~outer_value);
  p.expect(outer_copy, inner_key, std::nullopt);
  if (inner_copy == nullptr) return;
  p.expect(*inner_copy, inner_key, ~inner_value);
  p.expect(*inner_copy, outer_key, std::nullopt);
  outer_key.inside_delete = [&] {
    if (!inner_copy->released) p.free(*inner_copy, {inner_key.deletes(*inner_copy, ~inner_value)});
  };
  p.free(outer_copy, {outer_key.deletes(outer_copy, ~outer_value)});
}

void copy_reads_the_original(Probe& p, const Duplicator& way) {
  const Object& original = p.make();
  Key& key = p.create_key();
  const Key& neighbour = p.create_key(Copy::dup_fn);
  const Value value = p.set(original, key);
  const Value neighbours = p.set(original, neighbour);
  key.inside_copy = [&] {
    p.expect(original, key, value);
    p.expect(original, neighbour, neighbours);
  };
  const Object& copy = p.duplicate(way, original, {key.copies(original, value)});
  p.expect(copy, key, ~value);
  p.expect(copy, neighbour, neighbours);
}

}  // namespace

harness::Cases nested_call_cases() {
  harness::Cases cases;
  for (const Family* family : {&communicators(), &datatypes(), &windows()}) {
    append(cases, {{.id = "attr." + family->topic + ".callback-frees-object",
                    .claim = "A delete callback may free another object and its keyval.",
                    .source = family->source,
                    .run = on_each_shape(*family, delete_frees_another_object, Objects::freeable)},
                   {.id = "attr." + family->topic + ".callback-frees-keyval",
                    .claim = "A delete callback may free its own keyval.",
                    .source = family->source,
                    .run = on_each_shape(*family, delete_frees_its_keyval, Objects::freeable)}});
  }
  for (const Family* family : {&communicators(), &datatypes(), &windows()}) {
    cases.push_back(
        {.id = "attr." + family->topic + ".callback-deletes-neighbours",
         .claim =
             "It is a warning if a delete callback cannot delete its object's other attributes.",
         .source = family->source,
         .effect = harness::Effect::erroneous,
         .run = on_each_shape(*family, delete_removes_a_neighbour)});
  }
  for (const Family* family : {&communicators(), &datatypes()}) {
    for (const Duplicator& way : family->duplicators) {
      append(
          cases,
          {{.id = "attr." + way.topic + ".callback-duplicates",
            .claim = "Callbacks may duplicate and free another object with attributes.",
            .source = family->source,
            .needs = needs_of(*family, way),
            .run = on_each_shape(*family, way, copy_duplicates_another_object, Objects::freeable)},
           {.id = "attr." + way.topic + ".callback-reads",
            .claim = "A copy callback may read the old attributes.",
            .source = family->source,
            .needs = needs_of(*family, way),
            .run = on_each_shape(*family, way, copy_reads_the_original)}});
    }
  }
  return cases;
}

}  // namespace commtest::suites::attr
