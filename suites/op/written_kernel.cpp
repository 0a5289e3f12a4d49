#include "suites/op/written_kernel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/support/text.hpp"
#include "suites/kit/transcript.hpp"
#include "suites/op/trial.hpp"

namespace commtest::suites::op {
namespace {

using Texts = std::vector<std::string>;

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

// Its name is the call that gives it, without the last argument.
bool is_f90(const Type& type) {
  return matches_any(type.name,
                     {"MPI_Type_create_f90_integer(9)", "MPI_Type_create_f90_real(15, 307)",
                      "MPI_Type_create_f90_complex(6, 37)"});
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
  } else if (!is_f90(type) && (!type.name.starts_with("MPI_") ||
                               type.name.find_first_not_of(
                                   "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != std::string::npos)) {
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

std::int64_t first_position(const StoredTrial& stored) {
  constexpr auto kAny = std::numeric_limits<std::int64_t>::max() / 2;
  const std::int64_t phase = stored.number("phase", kAny);
  const std::int64_t wrong =
      stored.has(kWrongPosition) ? stored.number(kWrongPosition, kAny) : phase;
  return wrong - std::max<std::int64_t>(wrong - phase, 0) % WrittenKernel::kColumns;
}

}  // namespace

WrittenKernel::WrittenKernel(const StoredTrial& stored)
    : type_(type_of(stored)),
      op_(operator_of(stored.text("op"))),
      first_position_(first_position(stored)) {}

Operand WrittenKernel::datatype(Stage& stage) const {
  if (type_.family == kDerived) return stage.type(model_of(type_.name));
  if (!is_f90(type_)) return operand::constant(type_.name, 0);
  verbatim(stage, "MPI_Datatype f90_type;");
  verbatim(stage, fmt::format("ok({}, &f90_type));", type_.name.substr(0, type_.name.size() - 1)));
  return operand::constant("f90_type", 0);
}

Operand WrittenKernel::op(Stage& stage) const {
  if (!op_.user_defined) return operand::constant(op_.name, 0);
  verbatim(stage,
           fmt::format("ok(MPI_Op_create(combine, {}, &op));", op_.name == kAddition ? 1 : 0));
  return operand::constant("op", 0);
}

std::string WrittenKernel::values(const std::vector<Value>& row) const {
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

std::string WrittenKernel::definitions() const {
  const bool is_pair = type_.fields.size() == 2;
  std::string text = is_pair ? fmt::format("typedef struct {{ {} first; {} second; }} value;\n",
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

}  // namespace commtest::suites::op
