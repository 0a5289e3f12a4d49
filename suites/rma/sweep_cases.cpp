// Every one-sided call on every flavour of window, against a model of the windows' memory.

#include <array>

#include "suites/kit/generator.hpp"
#include "suites/kit/large.hpp"
#include "suites/rma/sweep.hpp"
#include "suites/rma/topics.hpp"

namespace commtest::suites::rma {
namespace {

constexpr std::int64_t kSmallWindow = 24_KiB;
constexpr int kByRank = WindowPlan::kUnitByRank;

std::span<const Function> functions_with_counts() { return functions().first(8); }

Trial draw_short(WindowSweep& sweep, const Function& function) {
  const Typing& typing = sweep.any_of(typings());
  return sweep.draw(function, typing, {1 + sweep.random().below(9)});
}

void every_synchronisation(WindowSweep& sweep) {
  sweep.on_one_window(kSmallWindow, 8, [&] {
    for (const Function& function : functions()) {
      for (const Synchronisation& sync : synchronisations()) {
        // Each of these costs a window.
        const bool is_plain = !function.is_atomic() && !function.has_request;
        if (sync.skips_checks() && !is_plain && !sweep.is_thorough()) continue;
        for (int left = sweep.is_thorough() ? 20 : 1; left > 0; --left) {
          Trial trial = draw_short(sweep, function);
          if (sweep.synchronise(trial, sync)) sweep.run(trial);
        }
      }
    }
  });
}

// Libraries change protocol with the size, and cut long transfers up. Outside shared memory each
// run of a datatype may cost a round trip, so long transfers have few.
void every_size(WindowSweep& sweep) {
  const Typings dense =
      typings_named({"ints", "bytes", "doubles", "pairs to ints", "ints to one element"});
  const auto each = [&](const Typings& typings, const Amounts& amounts) {
    for (const Function& function : functions_with_counts()) {
      for (const Amount amount : amounts) {
        for (const Typing* typing : sweep.is_thorough() ? typings : Typings{sweep.any_of(typings)})
          sweep.run(sweep.draw(function, *typing, amount));
      }
    }
  };
  sweep.on_one_window(288_KiB, kByRank, [&] {
    each(all_typings(), {{1, 250}, {1, 1_KiB}});
    each(cheap_typings(), {{1, 4_KiB}, {3, 16_KiB}});
    each(dense, {{0, 64_KiB}, {1, 256_KiB}});
    if (sweep.flavour() == Flavour::shared || sweep.is_thorough())
      each(typings_named({"long runs"}), {{1, 256_KiB}});
  });
  const std::int64_t most = sweep.is_thorough() ? 9_MiB : 1_MiB;
  sweep.on_one_window(most + most / 8, kByRank, [&] { each(dense, {{5, most}}); });
}

void every_typing(WindowSweep& sweep) {
  sweep.on_one_window(kSmallWindow, kByRank, [&] {
    for (const Function& function : functions_with_counts()) {
      for (const Typing& typing : typings()) {
        if (function.is_atomic() && sole_basic(model_of(typing.receive.recipe)) == nullptr)
          continue;
        sweep.run(sweep.draw(function, typing, {1 + sweep.random().below(9)}));
      }
    }
  });
}

// One that the function can take, and whose recipe is short enough to be stored with the trial.
const Model& generated_type(Generator& generator, const Function& function, int depth) {
  constexpr std::size_t kLongestRecipe = 300;
  while (true) {
    const Model& model = generator.make(depth);
    const TypeMap& map = model.map;
    if (map.size > 0 && (!function.is_atomic() || sole_basic(model) != nullptr) &&
        std::max(model.text.size(), model.twin().text.size()) <= kLongestRecipe &&
        std::abs(map.true_lb) + std::abs(map.true_ub) + 2 * map.extent() < kSmallWindow / 2)
      return model;
  }
}

// The same in every run, so that a verdict repeats. --thorough has more, from --seed.
void generated_types(WindowSweep& sweep) {
  const int rounds = sweep.is_thorough() ? 240 : 12;
  Generator generator(sweep.random().next() +
                      (sweep.is_thorough() ? sweep.context().settings().seed : 0));
  sweep.on_one_window(kSmallWindow, kByRank, [&] {
    for (int round = 0; round < rounds; ++round) {
      for (const Function& function : functions_with_counts()) {
        const Model& model = generated_type(generator, function, round / 3 % 4 * 2 / 3);
        const Description made = {&model, 1 + sweep.random().below(3)};
        const Description plain = {&model.twin(), made.count};
        sweep.run(
            sweep.draw(function, round % 3 == 0 ? plain : made, round % 3 == 1 ? plain : made));
      }
    }
  });
}

void nothing_to_move(WindowSweep& sweep) {
  sweep.on_one_window(kSmallWindow, kByRank, [&] {
    for (const Function& function : functions_with_counts()) {
      sweep.run(sweep.draw(function, typing_named("ints"), {0}));
      sweep.run(sweep.draw(function, typing_named("spaced"), {0}));
      for (const Typing* typing : empty_typings()) sweep.run(sweep.draw(function, *typing, {2}));
    }
  });
}

void null_process(WindowSweep& sweep) {
  sweep.on_one_window(kSmallWindow, kByRank, [&] {
    for (const Function& function : functions()) {
      for (const Synchronisation& sync : synchronisations()) {
        if (!sweep.is_thorough() && (sync.asserts || sync.is_exclusive || !sync.flush.empty()))
          continue;
        Trial trial = draw_short(sweep, function);
        trial.to_null = true;
        if (sweep.synchronise(trial, sync)) sweep.run(trial);
      }
    }
  });
}

void every_pattern(WindowSweep& sweep) {
  sweep.on_one_window(kSmallWindow, kByRank, [&] {
    for (const Function& function : functions()) {
      for (int pattern = 0; pattern < kPatterns; ++pattern) {
        Trial trial = draw_short(sweep, function);
        trial.pattern = static_cast<Pattern>(pattern);
        sweep.run(trial);
      }
    }
  });
}

void every_function(WindowSweep& sweep) {
  sweep.on_one_window(kSmallWindow, kByRank, [&] {
    for (const Function& function : functions()) sweep.run(draw_short(sweep, function));
  });
}

// Each window ends with the last byte of the data, even where the datatype's extent goes on.
void exact_windows(WindowSweep& sweep) {
  struct Row {
    int unit;
    std::int64_t lead;
    const char* typing;
    bool only_last;
  };
  constexpr Row kRows[] = {{1, 3, "bytes", false},
                           {4, 0, "spaced", true},
                           {12, 36, "shifted", false},
                           {kByRank, 24, "ints to vectors", true},
                           {4096, 8192, "doubles", false}};
  const auto all = functions_with_counts();
  for (const Row& row : kRows) {
    for (const Function& function : sweep.is_thorough() ? all : std::span(&sweep.any_of(all), 1)) {
      Trial trial = sweep.draw(function, typing_named(row.typing), {5});
      trial.pattern = row.only_last ? Pattern::one_way : Pattern::ring;
      trial.window.unit = row.unit;
      trial.window.only_last = row.only_last;
      trial.window.large_count = trial.serial % 2 == 1 && sweep.has_large_counts() &&
                                 trial.window.flavour != Flavour::dynamic;
      trial.place_after(row.lead);
      trial.window.bytes = trial.end();
      sweep.run_on_own_window(trial);
    }
  }
}

// As with a message, the side that receives may have room for more.
void spare_room(WindowSweep& sweep) {
  sweep.on_one_window(kSmallWindow, kByRank, [&] {
    for (const Function& function : functions_with_counts()) {
      if (function.is_atomic()) continue;
      for (const Typing* typing : typings_named({"ints", "spaced", "ints to vectors"})) {
        Trial trial = sweep.draw(function, *typing, {5});
        (function.verb == Verb::put ? trial.target : trial.origin).count += 2;
        sweep.run(trial);
      }
    }
  });
}

struct SweepTopic {
  const char* name;
  const char* claim;  // after "On a window from MPI_Win_create, "
  const char* source;
  void (*run)(WindowSweep&);
  CommShape (*shape)() = shape::world;
};

constexpr SweepTopic kSweepTopics[] = {
    {"sync", "each call is complete when each way to synchronise says so.", "Synchronization Calls",
     every_synchronisation},
    {"sizes", "transfers of up to a megabyte arrive whole.", "Communication Calls", every_size},
    {"typings", "origin, target and result may describe the same data differently.",
     "Communication Calls", every_typing},
    {"datatypes", "transfers follow the type maps of datatypes from every constructor.",
     "Communication Calls", generated_types},
    {"empty", "a transfer of no data succeeds and changes nothing.", "Communication Calls",
     nothing_to_move},
    {"proc_null", "a call on MPI_PROC_NULL succeeds and changes nothing.", "Communication Calls",
     null_process},
    {"peers", "a rank may access itself and several others, by their ranks in the window.",
     "Communication Calls", every_pattern, shape::reversed},
    {"halves", "two groups that work side by side do not disturb each other.", "Window Creation",
     every_pattern, shape::halves},
    {"alone", "a rank can access a window that has no other.", "Window Creation", every_function,
     shape::self},
    {"bounds", "displacements count in the target's unit, and reach its first and last byte.",
     "Window Creation", exact_windows},
    {"spare_room", "the buffer that receives a put or a get may be longer than the data.",
     "Communication Calls", spare_room},
};

void past_two_gibibytes(WindowSweep& sweep, bool is_long) {
  constexpr std::int64_t kOverhang = 1024;
  const std::int64_t bytes = (is_long ? 1 : 2) * kTwoGiB + 2 * kOverhang;
  sweep.on_one_window(bytes, is_long ? 1 : 8, [&] {
    for (const Function& function : functions_with_counts()) {
      if (is_long && function.is_atomic()) continue;
      Trial trial = is_long ? sweep.draw(function, typing_named("bytes"), {kTwoGiB + kOverhang})
                            : sweep.draw(function, typing_named("doubles"), {3});
      trial.pattern = Pattern::one_way;
      trial.large_count = is_long;
      trial.place_at_end();
      sweep.run_as_placed(trial);
    }
  });
}

}  // namespace

harness::Cases sweep_cases() {
  harness::Cases cases;
  for (const Flavour flavour : kFlavours) {
    for (const SweepTopic& topic : kSweepTopics) {
      cases.push_back(
          {.id = fmt::format("rma.{}.{}", short_name(flavour), topic.name),
           .claim = fmt::format("On a window from {}, {}", constructor_name(flavour), topic.claim),
           .source = fmt::format("One-Sided Communications: {}", topic.source),
           .run = [flavour, its = &topic](harness::Context& t) {
             sweep_on(t, flavour, its->shape(), its->run);
           }});
    }
  }
  return cases;
}

harness::Cases large_cases() {
  const auto on_pair = [](const harness::Case& test, bool is_long) {
    return large_case(test, 2, 5, [is_long](harness::Context& t, const Communicator& pair) {
      WindowSweep sweep(t, pair, "a communicator of 2 ranks", Flavour::create);
      past_two_gibibytes(sweep, is_long);
    });
  };
  return {on_pair({.id = "rma.large.displacement",
                   .claim = "Data is found whose displacement times the unit passes 2^32 bytes.",
                   .source = "One-Sided Communications: Communication Calls"},
                  false),
          on_pair({.id = "rma.large.count",
                   .claim = "The _c forms of put and get take counts past 2^31.",
                   .source = "One-Sided Communications: Communication Calls",
                   .needs = {.symbols = {"MPI_Put_c"}}},
                  true)};
}

}  // namespace commtest::suites::rma
