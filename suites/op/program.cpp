// A stored trial of a reduction as C: its vectors, and what they need.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/support/text.hpp"
#include "suites/kit/transcript.hpp"
#include "suites/op/suite.hpp"
#include "suites/op/trial.hpp"

namespace commtest::suites::op {
namespace {

using Texts = std::vector<std::string>;

// The program repeats so many of the oracle's columns. It is a prime, so that a shifted block
// shows.
constexpr int kColumns = 7;
constexpr int kMostOffset = 1024;

// Maps x -> a x + b modulo 11, as 11 a + b, in each field: these fit any datatype.
constexpr const char* kComposition =
    "f / 11 * (g / 11) % 11 * 11 + (f % 11 * (g / 11) + g % 11) % 11";
constexpr const char* kAddition = "(f + g) % 113";

template <bool kCommutes>
Value combine_small(const Type& type, Value earlier, Value later) {
  const auto combine = [](int f, int g) {
    return Number(kCommutes ? (f + g) % 113
                            : f / 11 * (g / 11) % 11 * 11 + (f % 11 * (g / 11) + g % 11) % 11);
  };
  return {combine(earlier.first, later.first),
          type.fields.size() > 1 ? combine(earlier.second, later.second) : 0};
}

void draw_small(const Type& type, Random& random, Column column) {
  for (Value& value : column)
    value = {Number(11 + random.below(100)),
             Number(type.fields.size() > 1 ? 11 + random.below(100) : 0)};
}

Operator operator_of(const std::string& name) {
  if (name.starts_with("MPI_")) return operator_named(name);
  const bool commutes = name.find("non-") == std::string::npos;
  return {.name = commutes ? kAddition : kComposition,
          .combine = commutes ? combine_small<true> : combine_small<false>,
          .draw = draw_small,
          .user_defined = true};
}

Type type_of(const StoredTrial& stored) {
  Type type = {.name = stored.text("datatype"),
               .family = static_cast<Family>(stored.number("family", kDerived)),
               .extent = static_cast<int>(stored.number("extent", kMostOffset))};
  for (const std::string field : {"first", "second"}) {
    if (!type.fields.empty() && !stored.has(field)) break;
    const auto size = static_cast<int>(stored.number(field + " size", 16));
    const Encoding encoding = stored.choice(field, Encoding::long_double);
    const Scalar* const scalar = encoding == Encoding::long_double ? long_double_scalar()
                                 : encoding == Encoding::ieee
                                     ? ieee_scalar(size)
                                     : integer_scalar(size, encoding == Encoding::is_signed);
    if (scalar == nullptr || type.extent < size)
      throw std::invalid_argument("this machine has no such number");
    type.fields.push_back(
        {scalar, static_cast<int>(stored.number(field + " offset", type.extent - scalar->size))});
  }
  if (type.is(kComplex | kValueAndIndex) && type.fields.size() < 2)
    throw std::invalid_argument("its datatype lacks a field");
  if (type.family == kDerived) {
    type.lower_bound = static_cast<int>(model_of(type.name).map.lb);
  } else if (!type.name.starts_with("MPI_") ||
             type.name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") !=
                 std::string::npos) {
    throw std::invalid_argument("its datatype has no name in C");
  }
  return type;
}

std::string c_name(const Scalar& scalar) {
  if (&scalar == long_double_scalar()) return "long double";
  if (!scalar.is_integer())
    return scalar.size == 4   ? "float"
           : scalar.size == 8 ? "double"
                              : fmt::format("_Float{}", 8 * scalar.size);
  return scalar.size == 16 ? "__int128"
                           : fmt::format("{}int{}_t", scalar.is_signed ? "" : "u", 8 * scalar.size);
}

std::string literal(const Scalar& scalar, Number number) {
  if (std::isinf(number)) return number > 0 ? "INFINITY" : "-INFINITY";
  if (!scalar.is_integer()) return fmt::format("{:#.{}g}L", number, scalar.digits * 31 / 100 + 2);
  if (number == std::numeric_limits<std::int64_t>::min()) return "INT64_MIN";
  return fmt::format("{:.0f}{}", number,
                     number > std::numeric_limits<std::int64_t>::max() ? "u" : "");
}

// What one rank does and must get.
struct Part {
  Role role;
  std::vector<Value> input;
  std::vector<Value> previous;  // in the output buffer, for MPI_Reduce_local
  std::vector<Value> result;
};

class WrittenVectors : public Vectors {
 public:
  WrittenVectors(Stage& stage, const Trial& trial, const Part& part)
      : stage_(stage),
        type_(*trial.kernel.type),
        part_(part),
        role_(part.role),
        room_(role_.in_place ? role_.supplied : role_.received),
        is_local_(trial.route.function->call == Call::local) {
    if (!role_.in_place) {
      verbatim(stage, fmt::format("char *sendbuf = guarded({}, {});", role_.supplied,
                                  kSendSkews.at(trial.variant) * type_.alignment()));
    }
    verbatim(stage, fmt::format("char *recvbuf = guarded({}, {});", room_,
                                kReceiveSkews.at(trial.variant) * type_.alignment()));
  }

  Operand sendbuf() const override { return operand::constant("sendbuf", 0); }
  Operand recvbuf() const override { return operand::constant("recvbuf", 0); }

  // A second start gets the columns one further on.
  void load(int start) override {
    verbatim(stage_, fmt::format("fill({}, {}, {}, {});", role_.in_place ? "recvbuf" : "sendbuf",
                                 role_.supplied, start, values(part_.input)));
    if (is_local_)
      verbatim(stage_, fmt::format("fill(recvbuf, {}, 0, {});", room_, values(part_.previous)));
  }

  void check(int start) override {
    const bool has_result = role_.output == Role::Output::result;
    verbatim(stage_, fmt::format("check(\"recvbuf\", recvbuf, {}, {}, {}, {});",
                                 has_result ? role_.received : 0,
                                 role_.output == Role::Output::insignificant ? 0 : room_,
                                 role_.first + start, has_result ? values(part_.result) : "NULL"));
    if (!role_.in_place) {
      verbatim(stage_, fmt::format("check(\"sendbuf\", sendbuf, {0}, {0}, {1}, {2});",
                                   role_.supplied, start, values(part_.input)));
    }
  }

 private:
  std::string values(const std::vector<Value>& row) const {
    Texts each;
    for (const Value value : row) {
      const std::string first = literal(type_.scalar(), value.first);
      each.push_back(
          type_.fields.size() == 1
              ? first
              : fmt::format("{{{}, {}}}", first, literal(*type_.fields[1].scalar, value.second)));
    }
    return fmt::format("(value[]){{{}}}", fmt::join(each, ", "));
  }

  Stage& stage_;
  const Type& type_;
  const Part& part_;
  const Role& role_;
  std::int64_t room_;
  bool is_local_;
};

class ProgramWriter {
 public:
  explicit ProgramWriter(const StoredTrial& stored)
      : stored_(stored),
        type_(type_of(stored)),
        op_(operator_of(stored.text("op"))),
        function_{.call = stored.choice("call", Call::local),
                  .mode = stored.choice("mode", Mode::persistent),
                  .large_count = stored.flag("large count")},
        trial_{{&op_, &type_},
               {&function_, static_cast<int>(stored.number("root", stored.ranks() - 1)),
                stored.flag("in place")},
               {stored.number("elements", kMostStoredUnits) - 1,
                stored.number("bytes", kMostStoredUnits)},
               static_cast<int>(stored.number("variant", kVariants - 1))} {
    function_.name = name_of_form(name_of(function_.call), function_.mode, function_.large_count);
  }

  harness::Program write() const {
    harness::Program program =
        transcribe(stored_.ranks(), [&](Stage& stage, int rank) { write_rank(stage, rank); });
    program.definitions = definitions();
    return program;
  }

 private:
  // Column c serves the elements c, c + kColumns and so on. The wrong element keeps its operands.
  Part part_of(const Groups& groups, int rank) const {
    constexpr auto kAny = std::numeric_limits<std::int64_t>::max() / 2;
    const bool local = function_.call == Call::local;
    const op::Operands sent = local ? op::Operands{2, 0, rank} : groups.local;
    const op::Operands received = local ? op::Operands{2, 1, rank} : groups.remote.value_or(sent);
    const std::int64_t phase = stored_.number("phase", kAny);
    const std::int64_t wrong =
        stored_.has(kWrongPosition) ? stored_.number(kWrongPosition, kAny) : phase;
    const std::int64_t base = wrong - std::max<std::int64_t>(wrong - phase, 0) % kColumns;
    const Oracle giving(trial_.kernel, sent);
    const Oracle taking(trial_.kernel, received);
    Part part = {role_in(trial_, groups)};
    for (int column = 0; column < kColumns; ++column) {
      part.input.push_back(giving.operands(Fold::all, base + column)[sent.mine]);
      part.previous.push_back(taking.operands(Fold::all, base + column)[received.mine]);
      const std::vector<Value> operands = taking.operands(part.role.fold, base + column);
      part.result.push_back(operands.empty() ? Value() : fold_values(trial_.kernel, operands));
    }
    return part;
  }

  void write_rank(Stage& stage, int rank) const {
    const auto text = [](std::string code) { return operand::constant(std::move(code), 0); };
    if (op_.user_defined) {
      verbatim(stage,
               fmt::format("ok(MPI_Op_create(combine, {}, &op));", op_.name == kAddition ? 1 : 0));
    }
    const Handles handles = {
        type_.family == kDerived ? stage.type(model_of(type_.name)) : text(type_.name),
        text(op_.user_defined ? "op" : op_.name), stored_.communicator(stage, rank)};
    const Communicator members = stored_.groups_of(rank);
    if (members.local.empty()) return;
    const Part part = part_of(Groups(members, rank), rank);
    WrittenVectors vectors(stage, trial_, part);
    perform(stage, trial_, part.role, handles, vectors);
  }

  std::string definitions() const {
    const bool is_pair = type_.fields.size() == 2;
    std::string text = is_pair
                           ? fmt::format("typedef struct {{ {} first; {} second; }} value;\n",
                                         c_name(type_.scalar()), c_name(*type_.fields[1].scalar))
                           : fmt::format("typedef {} value;\n", c_name(type_.scalar()));
    std::string stores;
    std::string checks;
    std::string combinations;
    for (std::size_t i = 0; i < type_.fields.size(); ++i) {
      const std::string field = i == 0 ? "FIRST" : "SECOND";
      const std::string wanted = fmt::format("columns[(first + i) % {}]{}", kColumns,
                                             is_pair ? "." + lower_case(field) : "");
      text += fmt::format("#define {}(buffer, i) (*({} *)((char *)(buffer) + (i) * {}L + {}))\n",
                          field, c_name(*type_.fields[i].scalar), type_.extent,
                          type_.lower_bound + type_.fields[i].offset);
      stores += fmt::format("        {}(buffer, i) = {};\n", field, wanted);
      checks += fmt::format(
          "        if (i < count && !wrong && {0}{1}(buffer, i) != {0}{2}) {{\n"
          "            printf(\"rank %d: %s, element %ld: expected %.21Lg, observed %.21Lg\\n\", "
          "rank, name, i, (long double){2}, (long double){1}(buffer, i));\n"
          "            wrong = 1;\n"
          "        }}\n",
          op_.is_logical() ? "!" : "", field, wanted);
      if (type_.family == kDerived)
        checks +=
            fmt::format("        memset(&{0}(buffer, i), 0xa5, sizeof {0}(buffer, i));\n", field);
      combinations +=
          fmt::format("        f = {0}(in, i), g = {0}(inout, i);\n        {0}(inout, i) = {1};\n",
                      field, op_.name);
    }
    if (type_.family != kDerived)
      checks += fmt::format("        memset(&FIRST(buffer, i), 0xa5, {});\n", type_.extent);
    text += fmt::format(R"(
static char *guarded(long count, int skew)
{{
    return (char *)memset(malloc(count * {0} + 1024), 0xa5, count * {0} + 1024) + 512 + skew;
}}

static void fill(char *buffer, long count, long first, const value *columns)
{{
    for (long i = 0; i < count; i++) {{
{1}    }}
}}

/* Checks `count` elements and wipes `room`; then nothing else may have been written. */
static void check(const char *name, char *buffer, long count, long room, long first, const value *columns)
{{
    for (long i = 0; i < room; i++) {{
{2}    }}
    for (long i = -256; i < room * {0} + 256 && !wrong; i++)
        expect("a byte outside the data", (unsigned char)buffer[i], 0xa5);
}}
)",
                        type_.extent, stores, checks);
    if (!op_.user_defined) return text;
    return text + fmt::format(R"(
static MPI_Op op;

static void combine(void *in, void *inout, int *count, MPI_Datatype *type)
{{
    int size, f, g;
    MPI_Type_size(*type, &size);
    expect("the size of the datatype that the function gets", size, {});
    for (long i = 0; i < *count; i++) {{
{}    }}
}}
)",
                              type_.scalar().size + (is_pair ? type_.fields[1].scalar->size : 0),
                              combinations);
  }

  const StoredTrial& stored_;
  Type type_;
  Operator op_;
  Function function_;
  Trial trial_;
};

}  // namespace

harness::Program program_for(const StoredTrial& stored) { return ProgramWriter(stored).write(); }

}  // namespace commtest::suites::op
