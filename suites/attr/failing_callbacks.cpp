// A callback that returns an error fails the call that ran it. The error class and the state
// afterwards are open, so neither is looked at.
#include <algorithm>

#include "suites/attr/each_shape.hpp"
#include "suites/attr/topics.hpp"

namespace commtest::suites::attr {
namespace {

constexpr int kNeighbours = 3;
constexpr int kErrors[kNeighbours] = {MPI_ERR_OTHER, MPI_ERR_ARG, MPI_ERR_INTERN};

// Libraries walk attributes in either direction, and the success of a later callback must not hide
// an earlier error.
std::vector<Key*> set_neighbours(Probe& p, const Object& object) {
  std::vector<Key*> keys;
  for (int i = 0; i < kNeighbours; ++i) p.set(object, *keys.emplace_back(&p.create_key()));
  return keys;
}

// Returns whether the call failed.
bool check_call_fails(Probe& p, Key& culprit, int position, const char* call,
                      const std::function<int()>& body) {
  culprit.result = kErrors[position];
  const auto [code, runs] = p.watch(call, body);
  culprit.result = MPI_SUCCESS;

  harness::Context& t = p.context();
  const auto example = fmt::format("the callback of attribute {} failed", position + 1);
  harness::Symptom symptom =
      mismatch(ProblemKind::wrong_error, "an error since a callback failed", "MPI_SUCCESS");
  symptom.example = example;
  if (code != MPI_SUCCESS) return t.passed();
  if (std::ranges::find(runs, culprit.keyval, &Callback::keyval) == runs.end()) {
    return t.fail(call, {ProblemKind::missing_callback, "succeeded without running a callback",
                         "one run", "none", example});
  }
  return p.family().callback_errors_are_defined ? t.fail(call, symptom) : t.warn(call, symptom);
}

// Not on intercommunicators: there Open MPI fails the call as it must, but leaves a state that
// crashes a later one.
void failing_copy(Probe& p, const Duplicator& way) {
  const Object& original = p.make();
  const auto keys = set_neighbours(p, original);
  for (int position = 0; position < kNeighbours; ++position) {
    Handle copy = p.family().null;
    const bool failed = check_call_fails(p, *keys[position], position, way.call.name,
                                         [&] { return way.call.function(original.handle, &copy); });
    if (!failed && copy != p.family().null) p.adopt(copy);
  }
}

void failing_delete(Probe& p) {
  const Object& object = p.make();
  const auto& call = p.family().delete_attr;
  Key& key = *set_neighbours(p, object).at(1);
  check_call_fails(p, key, 1, call.name, [&] { return call.function(object.handle, key.keyval); });
}

void failing_overwrite(Probe& p) {
  const Object& object = p.make();
  const auto& call = p.family().set_attr;
  Key& key = p.create_key();
  p.set(object, key);
  check_call_fails(p, key, 0, call.name,
                   [&] { return call.function(object.handle, key.keyval, nullptr); });
}

void failing_free(Probe& p) {
  const auto& call = p.family().free;
  for (int position = 0; position < kNeighbours; ++position) {
    Object& object = p.make();
    Key& key = *set_neighbours(p, object).at(position);
    check_call_fails(p, key, position, call.name, [&] { return call.function(&object.handle); });
    object.released = object.handle == p.family().null;
  }
}

}  // namespace

harness::Cases failing_callback_cases() {
  harness::Cases cases;
  for (const Family* family : {&communicators(), &datatypes(), &windows()}) {
    append(cases, {{.id = "attr." + family->topic + ".failing-delete",
                    .claim = "A failing delete callback fails the call that deletes the attribute.",
                    .source = family->source,
                    .effect = harness::Effect::erroneous,
                    .run = on_each_shape(*family, failing_delete)},
                   {.id = "attr." + family->topic + ".failing-overwrite",
                    .claim = "A failing delete callback fails the call that sets a new value.",
                    .source = family->source,
                    .effect = harness::Effect::erroneous,
                    .run = on_each_shape(*family, failing_overwrite)},
                   {.id = "attr." + family->topic + ".failing-free",
                    .claim = "One failing delete callback among several fails the freeing call.",
                    .source = family->source,
                    .effect = harness::Effect::erroneous,
                    .run = on_each_shape(*family, failing_free, Objects::freeable)}});
  }
  for (const Family* family : {&communicators(), &datatypes()}) {
    for (const Duplicator& way : family->duplicators) {
      cases.push_back(
          {.id = "attr." + way.topic + ".failing-copy",
           .claim = "One failing copy callback among several fails the duplication.",
           .source = family->source,
           .needs = needs_of(*family, way),
           .effect = harness::Effect::erroneous,
           .run = on_each_shape(*family, way, failing_copy, Objects::not_intercommunicators)});
    }
  }
  return cases;
}

}  // namespace commtest::suites::attr
