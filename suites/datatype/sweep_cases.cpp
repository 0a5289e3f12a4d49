// Predefined, generated and notable datatypes, each put to every use.

#include "core/mpi/library.hpp"
#include "suites/datatype/topics.hpp"
#include "suites/datatype/trial.hpp"
#include "suites/kit/datatypes.hpp"
#include "suites/kit/generator.hpp"
#include "suites/kit/large.hpp"
#include "suites/kit/sweep.hpp"
#include "suites/kit/typing.hpp"

namespace commtest::suites::datatype {
namespace {

using harness::Context;
using Models = std::vector<const Model*>;
using Source = std::function<Models(const harness::Settings&)>;

Sweep sweep_alone(Context& t) { return {t, {MPI_COMM_SELF, {t.rank()}}, ""}; }

void run(Sweep& sweep, const Trial& trial) {
  const Context& t = sweep.context();
  if (const auto stage = sweep.begin(trial.key())) perform(*stage, trial, t.rank(), t.size());
}

// The ranks share out the trials that need no other.
void sweep(Context& t, Use use, const Models& models) {
  constexpr std::int64_t kLongBytes =
      70_KiB;  // a transport cuts it up, in the middle of an element
  const bool has_large_counts = mpi::has_symbol("MPI_Type_vector_c");
  Sweep world(t, {MPI_COMM_WORLD, RankSet::all(t.size()).list()}, "");
  Sweep alone = sweep_alone(t);
  const int sharers = std::min({t.size(), size_of(models), harness::TrialGate::kCountedRanks});
  std::int64_t serial = 0;
  for (const Model* model : models) {
    const TypeMap& map = model->map;
    Trial trial = {use, model, 1 + ++serial % 3, has_large_counts && serial % 4 == 0, serial};
    const bool can_be_long =
        map.size > 0 && map.extent() >= map.true_ub - map.true_lb && map.extent() < 8 * map.size;
    if (use == Use::transfer && serial % 16 == 5 && can_be_long)
      trial.count = kLongBytes / map.size + 1;
    if (use == Use::external32 &&
        (map.size == 0 || map.true_ub - map.true_lb + 2 * map.extent() > 4_KiB))
      continue;
    if (use == Use::external32 && model->recipe.constructor == nullptr) trial.count = 4;
    if (use == Use::transfer) run(world, trial);
    if (serial % sharers != t.rank() % sharers) continue;
    trial.goes_round = false;
    trial.ends_inside = use == Use::transfer;
    if (use != Use::transfer || map.elements() > 1) run(alone, trial);
    trial.counts_elements = true;
    if (use == Use::transfer) run(alone, trial);
  }
}

// The same in every run, so that a verdict repeats. --thorough has more, and some from --seed.
Models generated(const harness::Settings& settings, int count,
                 const std::function<const Model&(Generator&, int index)>& make) {
  Models models;
  for (const std::uint64_t seed : settings.thorough ? std::vector{std::uint64_t{1}, settings.seed}
                                                    : std::vector<std::uint64_t>{1}) {
    Generator generator(seed);
    for (int i = 0; i < count * (settings.thorough ? 10 : 1); ++i)
      models.push_back(&make(generator, i));
  }
  return models;
}

Source listed(std::vector<std::string> recipes) {
  return [recipes = std::move(recipes)](const harness::Settings&) {
    Models models;
    for (const std::string& recipe : recipes) models.push_back(&model_of(recipe));
    return models;
  };
}

struct Group {
  std::string name;
  std::string subject;  // in the plural
  std::string source;
  Source models;
  std::vector<Use> uses = {Use::bounds, Use::decoding, Use::packing, Use::external32,
                           Use::transfer};
};

std::vector<Group> groups() {
  std::vector<std::string> predefined;
  std::vector<std::string> plain;  // any bytes are a value of theirs, and none is padding
  for (const Type& type : required_types()) {
    predefined.push_back(type.name);
    if (type.family != kBool && type.scalar().significant_bytes == type.scalar().size)
      plain.push_back(type.name);
  }
  std::vector<Group> all = {{"predefined",
                             "the predefined datatypes of C",
                             "Message Data",
                             listed(predefined),
                             {Use::bounds, Use::decoding, Use::external32}},
                            {"predefined",
                             "the predefined datatypes of C",
                             "Message Data",
                             listed(plain),
                             {Use::packing, Use::transfer}}};
  for (const Constructor& constructor : constructors()) {
    all.push_back(
        {std::string(constructor.word), fmt::format("datatypes from {}", constructor.function),
         "Derived Datatypes", [one = &constructor](const harness::Settings& settings) {
           return generated(settings, 72, [&](Generator& generator, int i) -> const Model& {
             return generator.make(*one, i < 40 ? 0 : 1);
           });
         }});
  }
  all.push_back({"nested", "datatypes nested up to five constructors deep", "Derived Datatypes",
                 [](const harness::Settings& settings) {
                   return generated(settings, 150, [](Generator& generator, int i) -> const Model& {
                     return generator.make(2 + i % 7 / 3);
                   });
                 }});
  std::string deep = "MPI_INT";
  for (int depth = 0; depth < 20; ++depth)
    deep = fmt::format("{}, {})", depth % 5 == 0 ? "vector(2, 1, 2" : "contiguous(1", deep);
  all.push_back(
      {"long",
       "datatypes with thousands of blocks, or twenty levels",
       "Derived Datatypes",
       listed({"vector(9000, 1, 2, MPI_DOUBLE)", "vector(700, 25, 31, MPI_INT)",
               "hvector(40000, 3, -5, MPI_CHAR)",
               "contiguous(5000, struct(2, {1, 1}, {0, 8}, {MPI_CHAR, MPI_DOUBLE}))",
               "resized(vector(3000, 1, 3, MPI_FLOAT), 0, 4)", "vector(3, 20000, 20001, MPI_INT)",
               "subarray(3, {30, 40, 50}, {20, 30, 41}, {5, 10, 7}, MPI_ORDER_FORTRAN, MPI_INT)",
               deep}),
       {Use::bounds, Use::packing, Use::transfer}});
  all.push_back(
      {"overlapping",
       "datatypes whose elements overlap or run backwards",
       "Derived Datatypes",
       listed({"contiguous(3, resized(MPI_2INT, 0, 4))", "contiguous(3, resized(MPI_INT, 0, 0))",
               "vector(2, 2, 1, MPI_INT)", "contiguous(3, resized(MPI_INT, 0, -8))",
               "vector(3, 1, 2, resized(MPI_INT, 4, -4))"}),
       {Use::bounds, Use::decoding}});
  all.push_back(
      {"vast",
       "datatypes whose size, strides or displacements pass 2^31",
       "Derived Datatypes",
       listed({"contiguous(1024, contiguous(2097152, MPI_DOUBLE))",
               "vector(2, 3, 268435460, MPI_DOUBLE)", "vector(2, 3, -268435460, MPI_DOUBLE)",
               "vector(3, 1073741825, 1073741826, MPI_CHAR)", "hvector(3, 1, 2147483656, MPI_INT)",
               "indexed(2, {1, 2}, {268435457, 1}, MPI_DOUBLE)",
               "indexed(2, {1073741825, 1073741825}, {0, 1073741826}, MPI_CHAR)",
               "indexed_block(2, 3, {1, 1073741825}, MPI_INT)",
               "hindexed(3, {2, 1, 3}, {4294967304, 0, -2147483656}, MPI_INT)",
               "hindexed_block(2, 1073741825, {0, 4294967304}, MPI_INT)",
               "struct(2, {1073741825, 1073741825}, {0, 8589934600}, {MPI_DOUBLE, MPI_DOUBLE})",
               "subarray(2, {65536, 32769}, {2, 5}, {65534, 32000}, MPI_ORDER_C, MPI_CHAR)",
               "contiguous(3, resized(MPI_INT, -4294967296, 8589934592))"}),
       {Use::bounds, Use::decoding}});
  all.push_back({"markers",
                 "datatypes that hold resized ones beside others",
                 "Lower-Bound and Upper-Bound Markers",
                 listed({"struct(2, {1, 1}, {0, 16}, {resized(MPI_INT, 0, 8), MPI_INT})",
                         "struct(2, {1, 1}, {0, 16}, {MPI_DOUBLE, resized(MPI_INT, -4, 12)})"}),
                 {Use::bounds}});
  return all;
}

harness::Case large_type(const char* name, const char* claim, const char* recipe, int gibibytes,
                         bool large_count = false) {
  const harness::Case test = {
      .id = std::string("datatype.large.") + name,
      .claim = claim,
      .source = "Derived Datatypes",
      .needs = {.symbols = large_count ? std::vector<std::string>{"MPI_Type_vector_c"}
                                       : std::vector<std::string>()}};
  return large_case(test, 1, gibibytes, [=](Context& t, const Communicator&) {
    const Model& model = model_of(recipe);
    Sweep alone = sweep_alone(t);
    run(alone, {Use::bounds, &model, 1, large_count});
    if (gibibytes > 0) run(alone, {Use::copy, &model, 1, large_count, 0, true, true, true});
  });
}

}  // namespace

harness::Cases sweep_cases() {
  struct Wording {
    const char* name;
    const char* claim;
    const char* source;  // if not the group's
  };
  constexpr std::array<Wording, 5> kWordings = {{
      {"bounds", "The size, the bounds and the true bounds of {} are those of their type maps.",
       nullptr},
      {"decoding", "Decoding {} gives back the calls that made them.", "Decoding a Datatype"},
      {"pack",
       "What {} pack, another type of their signature unpacks, and the reverse; gaps stay as they "
       "are.",
       "Pack and Unpack"},
      {"external32", "In external32, {} have the very bytes that the standard gives.",
       "Canonical MPI_PACK and MPI_UNPACK"},
      {"transfer",
       "Messages sent and received with {} follow their type maps, also when they end inside an "
       "element.",
       "Use of General Datatypes in Communication"},
  }};
  harness::Cases cases;
  for (const Group& group : groups()) {
    for (const Use use : group.uses) {
      const Wording& wording = kWordings.at(static_cast<int>(use));
      cases.push_back({.id = fmt::format("datatype.{}.{}", group.name, wording.name),
                       .claim = fmt::format(fmt::runtime(wording.claim), group.subject),
                       .source = wording.source != nullptr ? wording.source : group.source,
                       .run = [use, models = group.models](Context& t) {
                         sweep(t, use, models(t.settings()));
                       }});
    }
  }
  return cases;
}

harness::Cases large_cases() {
  return {
      large_type(
          "size",
          "The size of a type of 2^34 bytes is MPI_UNDEFINED as an int, and right as an MPI_Count.",
          "contiguous(1024, contiguous(2097152, MPI_DOUBLE))", 0),
      large_type("stride", "Blocks are found whose stride passes 2^31 bytes.",
                 "vector(2, 3, 268435460, MPI_DOUBLE)", 3),
      large_type("displacement", "Blocks are found whose displacements pass 2^31 and 2^32 bytes.",
                 "hindexed(3, {2, 1, 3}, {4294967304, 0, 2147483656}, MPI_INT)", 5),
      large_type("index", "So are blocks whose index times the extent does.",
                 "indexed(2, {1, 2}, {268435457, 1}, MPI_DOUBLE)", 3),
      large_type("subarray", "A subarray may lie in an array of more than 2^31 elements.",
                 "subarray(2, {65536, 32769}, {2, 5}, {65534, 32000}, MPI_ORDER_C, MPI_CHAR)", 3),
      large_type("total", "A single element may hold more than 2^31 bytes, with gaps.",
                 "vector(1025, 262144, 262145, MPI_DOUBLE)", 5),
      large_type("count", "The _c constructors take counts past 2^31.",
                 "vector(1, 2147483700, 1, MPI_BYTE)", 5, true),
  };
}

}  // namespace commtest::suites::datatype
