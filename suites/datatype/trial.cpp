#include "suites/datatype/trial.hpp"

#include <fmt/ranges.h>

#include <array>
#include <limits>
#include <set>

#include "suites/kit/datatypes.hpp"
#include "suites/kit/typing.hpp"

namespace commtest::suites::datatype {
namespace {

using namespace operand;

constexpr std::int64_t kMostInt = std::numeric_limits<int>::max();

const Variable kAddresses = {kAint, "bounds", 2};
const Variable kCounts = {kCount, "counts", 2};

using Answers = std::vector<std::pair<const char*, std::int64_t>>;

bool ask(Stage& stage, const std::string& function, const Operand& type, const Variable& answers,
         const Answers& expected) {
  Operands operands = {type.as("datatype"), output(answers), in_and_out(answers, 1)};
  operands.resize(1 + expected.size());
  if (!stage.call(function, operands)) return false;
  bool are_right = true;
  int index = 0;
  for (const auto& [what, right] : expected) {
    const bool is_too_large = answers.type.width == sizeof(int) && right > kMostInt;
    are_right &= stage.expect(what, value(answers, index++),
                              is_too_large ? COMMTEST_CONSTANT(MPI_UNDEFINED) : number(right),
                              ProblemKind::wrong_layout);
  }
  return are_right;
}

Answers bounds_of(const TypeMap& map) {
  return {{"lower bound", map.lb}, {"extent", map.extent()}};
}

// A wrong answer is asked for only once, in the call's plain form.
void check_bounds(Stage& stage, const Trial& trial) {
  const TypeMap& map = trial.model->map;
  const Operand type = stage.type(*trial.model);
  const auto ask_each_form = [&](const char* function, const Variable& plain,
                                 const Answers& expected) {
    if (!ask(stage, function, type, plain, expected)) return;
    ask(stage, function + std::string("_x"), type, kCounts, expected);
    if (trial.large_count) ask(stage, trial.form_of(function), type, kCounts, expected);
  };
  ask_each_form("MPI_Type_size", {kInt, "size", 2}, {{"size", map.size}});
  if (map.size > 0 || map.has_markers)
    ask_each_form("MPI_Type_get_extent", kAddresses, bounds_of(map));
  if (map.size > 0) {
    ask_each_form("MPI_Type_get_true_extent", kAddresses,
                  {{"true lower bound", map.true_lb}, {"true extent", map.true_ub - map.true_lb}});
  }
}

// Packed bytes are the library's own affair, so what one type packs, its twin must unpack.
void check_packing(Stage& stage, const Trial& trial) {
  const Model& model = *trial.model;
  const std::array types =
      trial.serial % 2 == 0 ? std::array{&model, &model.twin()} : std::array{&model.twin(), &model};
  const Operand comm = COMMTEST_CONSTANT(MPI_COMM_SELF);
  const Operand count = number(trial.count).as("count");
  const Block room = anything(8 * trial.count * model.map.size + 4096);
  const Operand packed = stage.buffer("packed", {room}, kBlank);
  const CType bytes = trial.large_count ? kCount : kInt;
  const Variable position = {bytes, "position"};
  const Variable bound = {bytes, "bound"};
  const Variable consumed = {bytes, "consumed"};
  stage.set(position, 0);
  stage.set(consumed, 0);
  stage.set(bound, -1);  // any spoilt value that is large would be a bound
  for (const int turn : {0, 1}) {
    const Operand type = stage.type(*types[turn]).as("datatype");
    const Blocks data = {elements_of(*types[turn], trial.count, seed_of({trial.serial, turn}))};
    const Operand inbuf = stage.buffer("inbuf", data, kFiller);
    stage.load(inbuf, data);
    if (turn == 0 &&
        !stage.call(trial.form_of("MPI_Pack_size"), {count, type, comm, in_and_out(bound)}))
      return;
    if (!stage.call(trial.form_of("MPI_Pack"),
                    {inbuf, count, type, packed, number(room.bytes), in_and_out(position), comm}))
      return;
    if (turn == 0)
      stage.expect_at_most("position, for the bound of MPI_Pack_size", value(position),
                           value(bound));
    stage.expect_blocks(inbuf, data);
  }
  for (const int turn : {0, 1}) {
    const Model& other = *types[1 - turn];
    const Blocks data = {elements_of(other, trial.count, seed_of({trial.serial, turn}))};
    const Operand outbuf = stage.buffer("outbuf", data, kBlank);
    if (!stage.call(trial.form_of("MPI_Unpack"),
                    {packed, value(position), in_and_out(consumed), outbuf, count,
                     stage.type(other).as("datatype"), comm}))
      return;
    stage.expect_blocks(outbuf, data);
  }
  stage.expect("position", value(consumed), value(position), ProblemKind::wrong_value);
  stage.expect_blocks(packed, {room});
}

void pass_on(Stage& stage, const Trial& trial, Description sent, Description room, int rank,
             int ranks) {
  const int from = (rank + ranks - 1) % ranks;
  const Block out = elements_of(*sent.type, sent.count, seed_of({trial.serial, rank}));
  const Operand sendbuf = stage.buffer("sendbuf", {out}, kFiller);
  const Operand recvbuf = stage.buffer("recvbuf", {elements_of(*room.type, room.count)}, kBlank);
  stage.load(sendbuf, {out});
  if (!stage.call(
          "MPI_Sendrecv",
          {sendbuf, number(sent.count).as("sendcount"), stage.type(*sent.type).as("sendtype"),
           number((rank + 1) % ranks), number(0), recvbuf, number(room.count).as("recvcount"),
           stage.type(*room.type).as("recvtype"), number(from), number(0),
           ranks == 1 ? COMMTEST_CONSTANT(MPI_COMM_SELF) : COMMTEST_CONSTANT(MPI_COMM_WORLD),
           output({kStatus, "status"})})) {
    return;
  }
  stage.expect_blocks(recvbuf, {{room.type, out.bytes, 0, seed_of({trial.serial, from})}});
  stage.expect_blocks(sendbuf, {out});
  stage.expect_count(
      *room.type, out.bytes,
      trial.counts_elements ? std::optional(sent.count * sent.type->map.elements()) : std::nullopt,
      trial.large_count);
}

// A library that copies within a process, or between equal types, takes other paths.
void check_transfer(Stage& stage, const Trial& trial, int rank, int ranks) {
  const Model& model = *trial.model;
  const Description own = {&model, trial.count};
  if (trial.large_count && !stage.construct(model.twin(), true)) return;
  const Description flat = {&model.twin(), trial.count};
  const bool sends_whole = trial.goes_round || trial.counts_elements;
  if (sends_whole) pass_on(stage, trial, own, flat, rank, ranks);
  if (sends_whole) pass_on(stage, trial, flat, own, rank, ranks);
  if (trial.count * model.map.extent() > kMostInt) return;  // it would take twice the memory
  if (trial.goes_round) pass_on(stage, trial, own, own, 0, 1);
  if (const std::int64_t elements = model.map.elements(); elements > 1 && trial.ends_inside)
    pass_on(stage, trial, {&model.beginning(1 + seed_of({trial.serial}) % (elements - 1)), 1}, own,
            0, 1);
}

void collect_predefined(const Recipe& recipe, std::set<std::string>& names) {
  if (recipe.constructor == nullptr) names.insert(recipe.name);
  for (const Recipe& old : recipe.olds) collect_predefined(old, names);
}

// What libraries branch on, so that a record can name a class of generated types. Blocks of
// length 0 count too.
std::string traits_of(const Model& model) {
  std::set<std::string> names;
  collect_predefined(model.recipe, names);
  std::set<const Type*> basics;
  bool has_pairs = false;
  for (const std::string& name : names) {
    has_pairs = has_pairs || type_named(name).family == kValueAndIndex;
    if (name == "MPI_2INT") basics.insert(&type_named(name));
    for (const auto& stretch : model_of(name).map.signature) basics.insert(stretch.basic);
  }
  std::set<std::int64_t> sizes;
  for (const Type* basic : basics) sizes.insert(basic->extent);

  std::vector traits = {names.size() > 1 ? "mixed types" : "one type"};
  if (model.text.find("darray") != std::string::npos) traits.push_back("darrays");
  if (has_pairs) traits.push_back("pairs");
  if (sizes.size() < basics.size()) traits.push_back("types of equal size");
  return fmt::format("{}", fmt::join(traits, " and "));
}

}  // namespace

void perform(Stage& stage, const Trial& trial, int rank, int ranks) {
  const Model& model = *trial.model;
  if (!stage.construct(model, trial.large_count)) return;
  if (trial.use == Use::bounds) check_bounds(stage, trial);
  if (trial.use == Use::decoding) check_decoding(stage, trial);
  // With a wrong extent, the library would go far outside the buffers.
  if (trial.use > Use::decoding && model.map.size > 0 &&
      !ask(stage, "MPI_Type_get_extent", stage.type(model), kAddresses, bounds_of(model.map)))
    return;
  if (trial.use == Use::packing) check_packing(stage, trial);
  if (trial.use == Use::external32) check_external32(stage, trial);
  if (trial.needs_other_ranks()) return check_transfer(stage, trial, rank, ranks);
  if (trial.use >= Use::transfer) check_transfer(stage, trial, 0, 1);
}

harness::TrialKey Trial::key() const {
  constexpr std::array kFunctions = {
      "MPI_Type_get_extent", "MPI_Type_get_contents", "MPI_Pack",
      "MPI_Pack_external",   "MPI_Sendrecv",          "MPI_Sendrecv"};
  harness::TrialKey key = {
      counts_elements ? "MPI_Get_elements" : kFunctions.at(static_cast<int>(use)),
      {{"datatype", model->text}},
      {{kSweep, "datatype"},
       {"use", use},
       {"datatype", model->text},
       {"count", count},
       {"large count", large_count},
       {"serial", serial},
       {"goes round", goes_round},
       {"ends inside", ends_inside},
       {"counts elements", counts_elements}}};
  if (use > Use::decoding) {
    key.arguments.insert(
        key.arguments.end(),
        {{"count", count}, {"holds", traits_of(*model)}, {"size", model->map.size}});
  }
  if (use == Use::transfer)
    key.arguments.emplace_back("message", ends_inside ? "ends inside an element" : "whole");
  return key;
}

Trial Trial::restore(const StoredTrial& stored) {
  return {stored.choice("use", Use::copy),
          &model_of(stored.text("datatype")),
          stored.number("count", kMostStoredUnits),
          stored.flag("large count"),
          stored.number("serial", kMostInt),
          stored.flag("goes round"),
          stored.flag("ends inside"),
          stored.flag("counts elements")};
}

}  // namespace commtest::suites::datatype
