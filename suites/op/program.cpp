#include "suites/op/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/support/text.hpp"
#include "suites/kit/transcript.hpp"
#include "suites/op/suite.hpp"

namespace commtest::suites::op {
namespace {

using Texts = std::vector<std::string>;

// The program repeats so many of the oracle's columns. It is a prime, so that a shifted block
// shows.
constexpr int kColumns = 7;
constexpr int kMostOffset = 1024;

enum class Encoding { is_unsigned, is_signed, ieee, long_double };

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
               static_cast<int>(stored.number("variant", kVariants - 1))} {}

  harness::Program write() const {
    harness::Program program =
        transcribe(stored_.ranks(), [&](Stage& stage, int rank) { perform(stage, rank); });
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

  kit::Operands operands(Stage& stage, const Part& part, const Operand& comm) const {
    using namespace operand;
    const Role& role = part.role;
    const auto text = [](std::string code) { return constant(std::move(code), 0); };
    const bool is_null =
        role.output == Role::Output::insignificant && trial_.variant == kVariantWithNull;
    kit::Operands all = {
        text(role.in_place ? "MPI_IN_PLACE" : "sendbuf"), is_null ? null() : text("recvbuf"),
        function_.call == Call::reduce_scatter
            ? array(function_.large_count ? kCount : kInt, role.recvcounts)
            : number(role.count),
        type_.family == kDerived ? stage.type(model_of(type_.name)) : text(type_.name),
        text(op_.user_defined ? "op" : op_.name)};
    if (function_.call == Call::reduce)
      all.push_back(role.root == MPI_ROOT        ? text("MPI_ROOT")
                    : role.root == MPI_PROC_NULL ? text("MPI_PROC_NULL")
                                                 : number(role.root));
    if (function_.call != Call::local) all.push_back(comm);
    if (function_.mode == Mode::persistent) all.push_back(text("MPI_INFO_NULL"));
    if (function_.mode != Mode::blocking) all.push_back(output({kRequest, "request"}));
    return all;
  }

  void perform(Stage& stage, int rank) const {
    using namespace operand;
    const auto write = [&](const std::string& line) { verbatim(stage, line); };
    if (op_.user_defined)
      write(fmt::format("ok(MPI_Op_create(combine, {}, &op));", op_.name == kAddition ? 1 : 0));
    if (type_.family == kDerived) stage.type(model_of(type_.name));
    const Operand comm = stored_.communicator(stage, rank);
    const Communicator members = stored_.groups_of(rank);
    if (members.local.empty()) return;
    Part part = part_of(Groups(members, rank), rank);
    const Role& role = part.role;
    const std::int64_t room = role.in_place ? role.supplied : role.received;
    const std::string name =
        name_of_form(name_of(function_.call), function_.mode, function_.large_count);
    const Operand request = in_and_out({kRequest, "request"});
    if (!role.in_place)
      write(fmt::format("char *sendbuf = guarded({}, {});", role.supplied,
                        kSendSkews.at(trial_.variant) * type_.alignment()));
    write(fmt::format("char *recvbuf = guarded({}, {});", room,
                      kReceiveSkews.at(trial_.variant) * type_.alignment()));
    if (function_.mode == Mode::persistent) stage.call(name, operands(stage, part, comm));
    for (int start = 0; start < (function_.mode == Mode::persistent ? 2 : 1); ++start) {
      // A second start gets the columns one further on.
      write(fmt::format("fill({}, {}, {}, {});", role.in_place ? "recvbuf" : "sendbuf",
                        role.supplied, start, values(part.input)));
      if (function_.call == Call::local)
        write(fmt::format("fill(recvbuf, {}, 0, {});", room, values(part.previous)));
      if (function_.mode == Mode::persistent) stage.then("MPI_Start", {request});
      if (function_.mode != Mode::persistent) stage.call(name, operands(stage, part, comm));
      if (function_.mode != Mode::blocking)
        stage.then("MPI_Wait", {request, COMMTEST_CONSTANT(MPI_STATUS_IGNORE)});
      const bool has_result = role.output == Role::Output::result;
      write(fmt::format("check(\"recvbuf\", recvbuf, {}, {}, {}, {});",
                        has_result ? role.received : 0,
                        role.output == Role::Output::insignificant ? 0 : room, role.first + start,
                        has_result ? values(part.result) : "NULL"));
      if (!role.in_place)
        write(fmt::format("check(\"sendbuf\", sendbuf, {0}, {0}, {1}, {2});", role.supplied, start,
                          values(part.input)));
    }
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

// This runs before every call, so it writes what harness::call_label() would without allocating.
std::string_view label_of(const Trial& trial, std::int64_t phase,
                          const harness::Arguments& groups) {
  constexpr std::size_t kRoomForTheRest = 300;
  static fmt::memory_buffer label;
  label.clear();
  const auto add = [](std::string_view key, std::string_view suffix, const auto& value) {
    for (const std::string_view part :
         {harness::kLabelSeparator, harness::kTrialMark, key, suffix, std::string_view("=")})
      label.append(part);
    if constexpr (std::is_convertible_v<decltype(value), std::string_view>) {
      label.append(std::string_view(value));
    } else {
      const fmt::format_int digits(static_cast<std::int64_t>(value));
      label.append(std::string_view(digits.data(), digits.size()));
    }
  };
  const Type& type = *trial.kernel.type;
  const Function& function = *trial.route.function;
  add(kSweep, "", "reduction");
  add("op", "", trial.kernel.op->name);
  add("datatype", "", type.recipe.empty() ? type.name : type.recipe);
  // Elements are stored plus one, since a length may have -1.
  for (const auto& [key, value] : std::initializer_list<std::pair<const char*, std::int64_t>>{
           {"call", static_cast<int>(function.call)},
           {"mode", static_cast<int>(function.mode)},
           {"large count", function.large_count},
           {"root", trial.route.root},
           {"in place", trial.route.in_place},
           {"elements", trial.length.elements + 1},
           {"bytes", trial.length.bytes},
           {"variant", trial.variant},
           {"phase", phase},
           {"family", type.family},
           {"extent", type.extent}}) {
    add(key, "", value);
  }
  for (const Field& field : type.fields) {
    const char* const key = &field == type.fields.data() ? "first" : "second";
    const Scalar& scalar = *field.scalar;
    add(key, "",
        &scalar == long_double_scalar() ? Encoding::long_double
        : !scalar.is_integer()          ? Encoding::ieee
        : scalar.is_signed              ? Encoding::is_signed
                                        : Encoding::is_unsigned);
    add(key, " size", scalar.size);
    add(key, " offset", field.offset);
  }
  for (const auto& [key, value] : groups) add(key, "", value);
  if (label.size() + kRoomForTheRest > harness::kMostLabelBytes) return "";
  return {label.data(), label.size()};
}

harness::Program program_for(const StoredTrial& stored) { return ProgramWriter(stored).write(); }

}  // namespace commtest::suites::op
