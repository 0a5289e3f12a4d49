// Seeded sequences of calls, held against a map of what each object must hold.
#include <map>
#include <random>

#include "suites/attr/each_shape.hpp"
#include "suites/attr/topics.hpp"

namespace commtest::suites::attr {
namespace {

// Every rank takes the same steps, since duplicating and freeing are collective.
class Walk {
 public:
  Walk(Probe& p, bool overwrites)
      : p_(p), overwrites_(overwrites), random_(p.context().settings().seed) {
    stack_.push_back({&p.make()});
    for (const Copy copy : {Copy::null_fn, Copy::dup_fn, Copy::invert, Copy::zero, Copy::decline}) {
      keys_.push_back(&p.create_key(copy));
    }
  }

  void step() {
    Entry& entry = stack_[pick(stack_.size())];
    const Key& key = *keys_[pick(keys_.size())];
    const std::size_t choice = pick(32);
    if (choice == 0) {
      duplicate(entry);
    } else if (choice == 1) {
      free_newest();
    } else if (entry.held.contains(&key) && (choice < 12 || !overwrites_)) {
      p_.remove(*entry.object, key, entry.take(key));
    } else {
      const Value value = choice % 8 == 0 ? 0 : p_.new_value();
      p_.set(*entry.object, key, value, entry.take(key));
      entry.held[&key] = value;
    }
    check_everything();
  }

 private:
  struct Entry {
    Object* object;
    std::map<const Key*, Value> held;

    // Forgets the attribute, and returns the callback that its deletion must run.
    CallbackRuns take(const Key& key) {
      const auto node = held.extract(&key);
      return node ? CallbackRuns{key.deletes(*object, node.mapped())} : CallbackRuns{};
    }
  };

  std::size_t pick(std::size_t choices) { return random_() % choices; }

  void duplicate(const Entry& original) {
    const auto& ways = p_.family().duplicators;
    if (ways.empty()) return;
    Entry copy{};
    CallbackRuns expected;
    for (const auto& [key, value] : original.held) {
      if (key->watches_copies()) expected.push_back(key->copies(*original.object, value));
      if (const auto inherited = key->inherited(value)) copy.held[key] = *inherited;
    }
    copy.object = &p_.duplicate(ways.front(), *original.object, expected);
    stack_.push_back(std::move(copy));
  }

  // Only the newest, since a duplicate may keep its original alive and so delay its callbacks.
  void free_newest() {
    if (stack_.size() == 1) return;
    const Entry& entry = stack_.back();
    CallbackRuns expected;
    for (const auto& [key, value] : entry.held) {
      expected.push_back(key->deletes(*entry.object, value));
    }
    p_.free(*entry.object, expected);
    stack_.pop_back();
  }

  void check_everything() {
    for (const auto& [object, held] : stack_) {
      for (const Key* key : keys_) {
        const auto found = held.find(key);
        p_.expect(*object, *key, found == held.end() ? std::nullopt : std::optional(found->second));
      }
    }
  }

  Probe& p_;
  bool overwrites_;
  std::mt19937_64 random_;
  std::vector<const Key*> keys_;
  std::vector<Entry> stack_;
};

// A value is replaced in two ways: by setting it again, and by deleting it first. What the first
// leaves on a predefined object by mistake would meet every later case.
void random_walks(harness::Context& t, const Family& family) {
  const int steps = t.settings().thorough ? 2000 : 100;
  for (const bool overwrites : {false, true}) {
    const auto scope = t.with("values", overwrites ? "overwritten" : "deleted first");
    on_each_shape(
        family,
        [&](Probe& p) {
          Walk walk(p, overwrites);
          for (int i = 0; i < steps; ++i) walk.step();
        },
        overwrites ? Objects::freeable : Objects::all)(t);
  }
}

}  // namespace

harness::Cases random_walk_cases() {
  harness::Cases cases;
  for (const Family* family : {&communicators(), &datatypes(), &windows()}) {
    cases.push_back({.id = "attr." + family->topic + ".random-walk",
                     .claim =
                         "Any sequence of set, delete, duplicate and free gives the values and "
                         "callbacks that the rules predict.",
                     .source = family->source,
                     .run = [family](harness::Context& t) { random_walks(t, *family); }});
  }
  return cases;
}

}  // namespace commtest::suites::attr
