// Each collective across the sizes, datatypes, roots and communicators at which libraries branch.

#include <set>

#include "suites/coll/sweep.hpp"
#include "suites/coll/topics.hpp"

namespace commtest::suites::coll {
namespace {

using harness::Context;

// Of one block. Libraries switch at powers of two, of a block or of the whole buffer.
const Amounts kShortAmounts = {{0},         {1},        {2},        {3},       {4},
                               {7},         {33},       {0, 256},   {1, 512},  {0, 1_KiB},
                               {-1, 2_KiB}, {0, 4_KiB}, {1, 4_KiB}, {1, 8_KiB}};
const Amounts kMiddleAmounts = {{0, 16_KiB}, {1, 32_KiB}, {1, 64_KiB}};
const Amounts kFewAmounts = {{0}, {1}, {6}, {1, 5_KiB}};

Functions forms_where(const Collective& collective, const std::function<bool(Mode)>& wanted) {
  Functions forms = forms_in_library(collective);
  std::erase_if(forms, [&](const Function& form) { return !wanted(form.mode); });
  return forms;
}

void across_sizes(CollectiveSweep& sweep, const Collective& collective) {
  const Functions forms = forms_in_library(collective);
  sweep.every_root(forms);
  sweep.cover(forms, all_typings(), kShortAmounts);
  sweep.each(forms, all_typings(), kMiddleAmounts);
  sweep.at_bottom(forms);
}

void at_megabytes(Context& t, CollectiveSweep& sweep, const Collective& collective) {
  Functions forms = forms_in_library(collective);
  if (collective.pattern == Pattern::broadcast || t.settings().thorough)
    sweep.each(forms, cheap_typings(),
               {{0, 128_KiB}, {1, 512_KiB}, {0, 1_MiB}, {3, 2_MiB}, {0, 4_MiB}});
  std::erase_if(forms, [](const Function& form) { return form.large_count; });
  sweep.each(forms, cheap_typings(), {{1, 128_KiB}, {1, 300_KiB}});
  sweep.each({forms.front()}, cheap_typings(), {{3, 1_MiB}});
}

void survey(CollectiveSweep& sweep, const Functions& forms) {
  sweep.every_root(forms);
  sweep.each(forms, all_typings(), kFewAmounts);
}

void on_one_process(Context& t, const Collective& collective) {
  sweep_on(t, shape::self(), [&](CollectiveSweep& self) {
    self.cover(forms_in_library(collective), all_typings(), kFewAmounts);
  });
}

void on_intracommunicators(Context& t, const Collective& collective) {
  std::vector<CommShape> shapes = {shape::duplicate_of(shape::odd_first())};
  for (const int size : shape::smaller_sizes(t.size())) shapes.push_back(shape::blocks_of(size));
  for (const CommShape& one : shapes) {
    sweep_on(t, one, [&](CollectiveSweep& sweep) {
      survey(sweep, forms_in_library(collective));
      sweep.each(forms_in_library(collective), cheap_typings(), {{1, 40_KiB}});
    });
  }
}

void on_intercommunicators(Context& t, const Functions& forms) {
  for (const int low : std::set{1, t.size() / 2}) {
    CommShape inter = low == 1 ? shape::inter(low) : shape::duplicate_of(shape::inter(low));
    inter.name = fmt::format("an intercommunicator of {} and {} ranks", low, t.size() - low);
    sweep_on(t, inter, [&](CollectiveSweep& sweep) {
      survey(sweep, forms);
      sweep.each(forms, cheap_typings(), {{1, 70_KiB}});
    });
  }
}

// A library that picks its algorithm or its segments by the count must not pick differently.
void with_mixed_types(Context& t, const Collective& collective) {
  const Functions forms = forms_in_library(collective);
  const Typings unlike =
      typings_named({"pairs to ints", "ints to one element", "long runs", "shifted"});
  sweep_on(t, shape::duplicate_of(shape::world()), [&](CollectiveSweep& sweep) {
    sweep.mix_types();
    sweep.cover(forms, unlike, {{0}, {1}, {5}, {0, 1_KiB}, {0, 4_KiB}, {1, 16_KiB}});
    sweep.each(forms, unlike, {{1, 160_KiB}});
    for (std::int64_t bytes = 16; bytes <= 64_KiB; bytes *= 2)
      sweep.each({forms.front()}, {unlike.front()}, {{0, bytes}});
  });
  if (t.size() == 1) return;
  sweep_on(t, shape::inter(t.size() / 2), [&](CollectiveSweep& sweep) {
    sweep.mix_types();
    for (const Typing* typing : unlike)
      sweep.each(forms_where(collective, [](Mode mode) { return mode != Mode::persistent; }),
                 {typing}, {{1}, {2}, {5}, {9}});
  });
}

void with_holes_in_place(Context& t, const Collective& collective) {
  sweep_on(t, shape::duplicate_of(shape::world()), [&](CollectiveSweep& sweep) {
    for (const Function& form : forms_in_library(collective)) {
      for (const Spread spread : {Spread::holes, Spread::few}) {
        for (int turn = 0; turn < 12; ++turn) {
          Trial trial =
              sweep.draw(form, typings()[turn], turn % 2 == 0 ? Amount{1, 9_KiB} : Amount{3});
          trial.in_place = true;
          trial.spread = spread;
          sweep.run(trial);
        }
      }
    }
  });
}

void on_topologies(Context& t, const Collective& collective,
                   std::initializer_list<Topology> topologies) {
  const Functions forms = forms_in_library(collective);
  for (const Topology topology : topologies) {
    sweep_on(t, topology, [&](CollectiveSweep& sweep) {
      sweep.cover(forms, all_typings(), {{1}, {6}});
      sweep.each(forms, cheap_typings(), {{0}, {1, 5_KiB}, {1, 70_KiB}});
      if (topology == *topologies.begin()) sweep.at_bottom(forms);
    });
  }
}

void add_neighbour_cases(const Collective& collective, harness::Cases& cases) {
  const Collective* const one = &collective;
  using enum Topology;
  cases.push_back(
      {.id = collective.topic() + ".cartesian",
       .claim = collective.name +
                " orders its blocks by dimension and direction, also where "
                "a neighbour is missing, is the rank itself, or lies on both sides.",
       .source = collective.source,
       .run = [one](Context& t) { on_topologies(t, *one, {line, grid, ring, flat_torus}); },
       .swept = {{collective.name}}});
  cases.push_back({.id = collective.topic() + ".graphs",
                   .claim = collective.name +
                            " follows the order of a graph's neighbours, with double "
                            "edges, loops and ranks that only send or only receive.",
                   .source = collective.source,
                   .run = [one](Context& t) { on_topologies(t, *one, {graph, directed_graph}); },
                   .swept = {{collective.name}}});
}

void add_group_cases(const Collective& collective, harness::Cases& cases) {
  const Collective* const one = &collective;
  const std::string& name = collective.name;
  const auto add = [&](const char* id, std::string claim,
                       std::function<void(Context&)> run) -> harness::Case& {
    return cases.emplace_back(harness::Case{.id = collective.topic() + id,
                                            .claim = std::move(claim),
                                            .source = collective.source,
                                            .run = std::move(run),
                                            .swept = {{name}}});
  };
  add(".sizes",
      "Every form of " + name +
          " is right for blocks up to 64 KiB, at every root, in place or not, from MPI_BOTTOM, "
          "with different datatypes of one signature, and writes nothing else.",
      [one](Context& t) {
        sweep_on(t, shape::world(), [&](CollectiveSweep& world) { across_sizes(world, *one); });
      });
  add(".megabytes", name + " is right for buffers of several MiB.", [one](Context& t) {
    sweep_on(t, shape::world(), [&](CollectiveSweep& world) { at_megabytes(t, world, *one); });
  });
  harness::Case& self = add(".self", name + " is right on one process.",
                            [one](Context& t) { on_one_process(t, *one); });
  self.swept = {};
  if (collective.pattern == Pattern::alltoall && collective.send != Counts::one) {
    add(".in_place_holes",
        name + " is right in place when some pairs, or some ranks, exchange nothing.",
        [one](Context& t) { with_holes_in_place(t, *one); });
  }
  add(".communicators", name + " is right on each smaller size, and in another order of ranks.",
      [one](Context& t) { on_intracommunicators(t, *one); });
  add(".mixed_types",
      name + " is right when ranks describe their data with different datatypes and counts.",
      [one](Context& t) { with_mixed_types(t, *one); });
  harness::Case& inter =
      add(".inter", name + " moves data between the groups of an intercommunicator.",
          [one](Context& t) {
            on_intercommunicators(
                t, forms_where(*one, [](Mode mode) { return mode != Mode::persistent; }));
          });
  inter.needs.ranks = 2;
  inter.swept = {.inter = {name}};
  harness::Case& persistent =
      add(".inter_persistent", name + "_init does so too, at each start.", [one](Context& t) {
        on_intercommunicators(
            t, forms_where(*one, [](Mode mode) { return mode == Mode::persistent; }));
      });
  persistent.needs = {.ranks = 2, .symbols = {name + "_init"}};
  persistent.swept = {.inter = {name}};
}

void with_empty_types(Context& t) {
  sweep_on(t, shape::duplicate_of(shape::world()), [&](CollectiveSweep& sweep) {
    for (const Collective& collective : collectives()) {
      if (collective.is_among_neighbours()) continue;
      for (const Function& form : forms_in_library(collective)) {
        for (const Typing* typing : empty_typings()) {
          for (const Amount amount : {Amount{1}, Amount{3}})
            sweep.run(sweep.draw(form, *typing, amount));
        }
      }
    }
  });
}

}  // namespace

harness::Cases movement_cases() {
  harness::Cases cases;
  for (const Collective& collective : collectives()) {
    (collective.is_among_neighbours() ? add_neighbour_cases : add_group_cases)(collective, cases);
  }
  cases.push_back({.id = "coll.all.empty_types",
                   .claim = "Elements of a datatype without data match a count of 0, and leave "
                            "nothing behind for the next call.",
                   .source = "Collective Communication, Introduction and Overview",
                   .run = with_empty_types});
  return cases;
}

}  // namespace commtest::suites::coll
