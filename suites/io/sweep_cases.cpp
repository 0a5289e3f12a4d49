// Every way to read and write, against a file that is made and judged without MPI.

#include <array>

#include "suites/io/sweep.hpp"
#include "suites/io/topics.hpp"
#include "suites/io/views.hpp"

namespace commtest::suites::io {
namespace {

constexpr int kLayouts = static_cast<int>(Layout::reversed) + 1;
constexpr std::int64_t kFewBytes = 200;

using Body = std::function<void(FileSweep&, const Accesses&)>;

void across_layouts(FileSweep& sweep, const Accesses& accesses) {
  constexpr std::array<std::int64_t, 4> kAmounts = {1, 70, kFewBytes, 600};
  sweep.combine({size_of(accesses), size_of(plain_types()), kLayouts, size_of(kAmounts)},
                [&](const Combination& at) {
                  sweep.run(sweep.draw(accesses[at[0]], plain_types()[at[1]],
                                       static_cast<Layout>(at[2]), kAmounts.at(at[3])));
                });
}

// Calls `adjust` on a trial for each of the types with --thorough, and else for so many in turn.
void each_access(FileSweep& sweep, const Accesses& accesses, const std::vector<Types>& types,
                 int times, std::int64_t bytes, const std::function<void(Trial&, int)>& adjust) {
  int turn = 0;
  for (const Access& access : accesses) {
    for (int i = 0; i < times * (sweep.is_thorough() ? 4 * size_of(types) : 1); ++i) {
      const Layout layout = sweep.any_layout();
      Trial trial = sweep.draw(access, types[turn++ % types.size()], layout, bytes);
      if (adjust) adjust(trial, i % times);
      sweep.run(trial);
    }
  }
}

void across_sizes(FileSweep& sweep, const Accesses& accesses) {
  each_access(sweep, accesses, plain_types(), 1, 0,
              [](Trial& trial, int) { trial.parts = Parts::even; });
  each_access(sweep, accesses, long_types(), 1, 140'000, {});
  // More pieces than one system call takes.
  each_access(sweep, accesses, {plain_types()[2], plain_types()[3]}, 1, 14'000,
              [](Trial& trial, int) {
                trial.calls = 1;
                trial.parts = Parts::only_last;
                trial.layout = Layout::consecutive;
              });
  // More than a library packs at a time.
  each_access(sweep, accesses, {long_types()[2]}, 1, 70'000, [](Trial& trial, int) {
    trial.calls = 1;
    trial.parts = Parts::even;
    trial.layout = Layout::consecutive;
  });
}

void with_large_counts(FileSweep& sweep, const Accesses& accesses) {
  each_access(sweep, accesses, plain_types(), 1, kFewBytes, [](Trial& trial, int) {
    trial.access.large_count = true;
    trial.calls = 2;
    trial.parts = Parts::uneven;
    trial.ignores_status = false;
  });
}

void at_end_of_file(FileSweep& sweep, const Accesses& accesses) {
  each_access(sweep, accesses, plain_types(), 4, kFewBytes, [](Trial& trial, int nth) {
    // The commonest use, for every function.
    if (nth == 0) {
      trial.types = plain_types()[1];
      trial.layout = Layout::overlapping;
      trial.count = 20;
    }
    trial.length = nth == 3 ? Length::empty : Length::cut;
    trial.calls = 1;
    trial.ignores_status = false;
  });
}

void under_hints(FileSweep& sweep, Accesses accesses) {
  std::erase_if(accesses, [](const Access& access) {
    return access.positioning != Positioning::offset || access.form == Form::split;
  });
  each_access(sweep, accesses, long_types(), size_of(hint_sets()) - 1, 24'000,
              [](Trial& trial, int nth) {
                trial.hints = nth + 1;
                if (nth == 0) trial.layout = Layout::interleaved;
              });
}

// Long filetypes, since a library may count its way through all that come before an offset.
void past_4_gib(FileSweep& sweep, const Accesses& accesses) {
  each_access(sweep, accesses, long_types(), 2, 9000, [](Trial& trial, int nth) {
    trial.far = nth == 0 && trial.serial % 4 < 2 ? Far::displacement : Far::offset;
    // Only in bytes does the offset itself pass 2^32.
    if (nth == 1) {
      trial.types = plain_types().front();
      trial.layout = Layout::consecutive;
    }
  });
}

void in_atomic_mode(FileSweep& sweep, const Accesses& accesses) {
  each_access(sweep, accesses, plain_types(), 1, kFewBytes, [](Trial& trial, int) {
    trial.is_atomic = true;
    if (trial.serial % 2 == 0) trial.layout = Layout::overlapping;
  });
}

void in_external32(FileSweep& sweep, const Accesses& accesses) {
  each_access(sweep, accesses, portable_types(), 2, kFewBytes,
              [](Trial& trial, int) { trial.is_external32 = true; });
}

// Each constructor makes filetypes, and types in memory, of each etype.
void over_generated_types(FileSweep& sweep, Accesses accesses) {
  constexpr std::array kEtypes = {"MPI_INT", "MPI_BYTE", "MPI_DOUBLE", "contiguous(2, MPI_SHORT)"};
  std::erase_if(accesses, [](const Access& access) {
    return access.is_shared() || access.form == Form::split;
  });
  const int rounds = sweep.is_thorough() ? 60 : 4;
  for (int round = 0; round < rounds; ++round) {
    Generator generator(round + (round < 30 ? 0 : sweep.context().settings().seed) +
                        (accesses.front().writes() ? 0 : 1000));
    for (const Constructor& constructor : constructors()) {
      const Model& etype = model_of(sweep.any_of(kEtypes));
      const int depth = round < 3 ? round % 2 : round / 3 % 2;
      Types types = {&etype, &etype, &etype};
      if (round % 3 != 2)
        types.filetype = &generated_filetype(generator, constructor, depth, etype);
      if (round % 3 != 0)
        types.datatype = &generated_datatype(generator, constructor, depth, etype);
      const Access& access = sweep.any_of(accesses);
      const Layout layout = sweep.any_layout();
      const std::int64_t bytes = 3 * std::max(types.filetype->map.size, types.datatype->map.size);
      sweep.run(sweep.draw(access, types, layout, bytes));
    }
  }
}

// A library that says that it has no shared pointer here is spared the calls that use one.
std::function<void(Context&)> sweeping(Accesses accesses, Body body, bool is_far = false) {
  return in_folder([accesses = std::move(accesses), body = std::move(body), is_far](
                       Context& t, Folder& folder) {
    if (is_far) folder.need_sparse_files();
    Accesses offered = accesses;
    if (std::ranges::all_of(offered, &Access::is_shared)) {
      folder.need_shared_pointer();
    } else if (std::ranges::any_of(offered, &Access::is_shared) && !folder.has_shared_pointer()) {
      std::erase_if(offered, [](const Access& access) { return access.is_shared(); });
    }
    const Access& first = accesses.front();
    FileSweep sweep(t, folder, seed_of({first.writes(), static_cast<int>(first.positioning)}));
    body(sweep, offered);
  });
}

struct Way {
  const char* topic;
  Positioning positioning;
  const char* where;
  const char* source;
};

constexpr std::array kWays = {
    Way{"offset", Positioning::offset, "at an explicit offset",
        "Data Access with Explicit Offsets"},
    Way{"own_pointer", Positioning::own_pointer, "at the individual pointer",
        "Data Access with Individual File Pointers"},
    Way{"shared_pointer", Positioning::shared_pointer, "at the shared pointer",
        "Data Access with Shared File Pointers"}};

struct Topic {
  const char* name;
  const char* claim;  // of "{}", which is "read" or "write"
  const char* source;
  Body body;
  bool is_far = false;
};

std::vector<Topic> topics() {
  return {
      {"sizes", "Every way to {} moves nothing, thousands of pieces and long runs rightly.",
       "Data Access", across_sizes},
      {"views",
       "A {} moves the right bytes through filetypes and buffer types from every constructor.",
       "File Views", over_generated_types},
      {"hints", "Hints on buffers and aggregators do not change what a {} moves.", "File Info",
       under_hints},
      {"far", "Every way to {} reaches past 4 GiB, by its offset or by the view's displacement.",
       "Data Access", past_4_gib, true},
      {"atomic", "Every way to {} works in atomic mode, also where the ranks' parts overlap.",
       "File Consistency", in_atomic_mode},
      {"external32", "Every way to {} converts between memory and the big-endian external32.",
       "External Data Representation: external32", in_external32},
  };
}

}  // namespace

harness::Cases sweep_cases() {
  harness::Cases cases;
  for (const Direction direction : {Direction::write, Direction::read}) {
    const char* const verb = direction == Direction::write ? "write" : "read";
    const Accesses all = accesses_of(direction);
    for (const Way& way : kWays) {
      Accesses some = all;
      std::erase_if(some, [&](const Access& one) { return one.positioning != way.positioning; });
      cases.push_back({.id = fmt::format("io.{}.{}", verb, way.topic),
                       .claim = fmt::format(
                           "Each call to {} {} moves just the bytes of its view, and gives the "
                           "right status and pointers, however the ranks' parts lie.",
                           verb, way.where),
                       .source = way.source,
                       .run = sweeping(some, across_layouts)});
    }
    for (const Topic& topic : topics()) {
      cases.push_back({.id = fmt::format("io.{}.{}", verb, topic.name),
                       .claim = fmt::format(fmt::runtime(topic.claim), verb),
                       .source = topic.source,
                       .run = sweeping(all, topic.body, topic.is_far)});
    }
    std::vector<std::string> large_forms;
    for (const Access& access : all) large_forms.push_back(access.name() + "_c");
    cases.push_back({.id = fmt::format("io.{}.c_forms", verb),
                     .claim = fmt::format("The _c form of each call to {} does the same.", verb),
                     .source = "Data Access",
                     .needs = {.symbols = large_forms},
                     .run = sweeping(all, with_large_counts)});
  }
  cases.push_back(
      {.id = "io.read.end_of_file",
       .claim = "A read that meets the end of the file gives what is there, and its status says "
                "how much that was.",
       .source = "Data Access Conventions",
       .run = sweeping(accesses_of(Direction::read), at_end_of_file)});
  return cases;
}

}  // namespace commtest::suites::io
