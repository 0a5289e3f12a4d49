#include "suites/kit/datatypes.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <type_traits>

#include "core/mpi/asking.hpp"
#include "core/mpi/optional.hpp"
#include "suites/kit/live_stage.hpp"

namespace commtest::kit {
namespace {

template <class T>
const Scalar* scalar_for() {
  if constexpr (std::is_integral_v<T>) return integer_scalar(sizeof(T), std::is_signed_v<T>);
  return std::is_same_v<T, long double> ? long_double_scalar() : ieee_scalar(sizeof(T));
}

Type repeated(std::string name, MPI_Datatype handle, Family family, const Scalar* scalar) {
  std::vector<Field> fields = {{scalar, 0}};
  if (family == kComplex || family == kValueAndIndex) fields.push_back({scalar, scalar->size});
  const int extent = static_cast<int>(fields.size()) * scalar->size;
  return {std::move(name), handle, family, std::move(fields), extent};
}

template <class T>
Type with_index(std::string name, MPI_Datatype handle) {
  struct Pair {
    T value;
    int index;
  };
  const std::vector<Field> fields = {{scalar_for<T>(), 0},
                                     {scalar_for<int>(), offsetof(Pair, index)}};
  return {std::move(name), handle, kValueAndIndex, fields, sizeof(Pair)};
}

#define NAMED(handle) #handle, (handle)
#define C_TYPE(handle, family, T) repeated(#handle, (handle), (family), scalar_for<T>())

std::vector<Type> c_types() {
  return {
      C_TYPE(MPI_INT, kCSigned, int),
      C_TYPE(MPI_LONG, kCSigned, long),
      C_TYPE(MPI_SHORT, kCSigned, short),
      C_TYPE(MPI_LONG_LONG, kCSigned, long long),
      C_TYPE(MPI_SIGNED_CHAR, kCSigned, signed char),
      C_TYPE(MPI_UNSIGNED, kCUnsigned, unsigned),
      C_TYPE(MPI_UNSIGNED_LONG, kCUnsigned, unsigned long),
      C_TYPE(MPI_UNSIGNED_SHORT, kCUnsigned, unsigned short),
      C_TYPE(MPI_UNSIGNED_LONG_LONG, kCUnsigned, unsigned long long),
      C_TYPE(MPI_UNSIGNED_CHAR, kCUnsigned, unsigned char),
      C_TYPE(MPI_INT8_T, kCSigned, std::int8_t),
      C_TYPE(MPI_INT16_T, kCSigned, std::int16_t),
      C_TYPE(MPI_INT32_T, kCSigned, std::int32_t),
      C_TYPE(MPI_INT64_T, kCSigned, std::int64_t),
      C_TYPE(MPI_UINT8_T, kCUnsigned, std::uint8_t),
      C_TYPE(MPI_UINT16_T, kCUnsigned, std::uint16_t),
      C_TYPE(MPI_UINT32_T, kCUnsigned, std::uint32_t),
      C_TYPE(MPI_UINT64_T, kCUnsigned, std::uint64_t),
      C_TYPE(MPI_AINT, kMultiLanguage, MPI_Aint),
      C_TYPE(MPI_OFFSET, kMultiLanguage, MPI_Offset),
      C_TYPE(MPI_COUNT, kMultiLanguage, MPI_Count),
      C_TYPE(MPI_FLOAT, kFloatingPoint, float),
      C_TYPE(MPI_DOUBLE, kFloatingPoint, double),
      C_TYPE(MPI_LONG_DOUBLE, kFloatingPoint, long double),
      C_TYPE(MPI_C_FLOAT_COMPLEX, kComplex, float),
      C_TYPE(MPI_C_DOUBLE_COMPLEX, kComplex, double),
      C_TYPE(MPI_C_LONG_DOUBLE_COMPLEX, kComplex, long double),
      C_TYPE(MPI_C_BOOL, kBool, bool),
      C_TYPE(MPI_BYTE, kByte, unsigned char),
      C_TYPE(MPI_CHAR, kCharacter, char),
      C_TYPE(MPI_WCHAR, kCharacter, wchar_t),
      with_index<int>(NAMED(MPI_2INT)),
      with_index<short>(NAMED(MPI_SHORT_INT)),
      with_index<long>(NAMED(MPI_LONG_INT)),
      with_index<float>(NAMED(MPI_FLOAT_INT)),
      with_index<double>(NAMED(MPI_DOUBLE_INT)),
      with_index<long double>(NAMED(MPI_LONG_DOUBLE_INT)),
  };
}

// Types of other languages, and synonyms that a library may give handles of their own.
std::vector<Type> further_c_types() {
  std::vector<Type> types = {
      C_TYPE(MPI_CXX_BOOL, kBool, bool),
      C_TYPE(MPI_CXX_FLOAT_COMPLEX, kComplex, float),
      C_TYPE(MPI_CXX_DOUBLE_COMPLEX, kComplex, double),
      C_TYPE(MPI_CXX_LONG_DOUBLE_COMPLEX, kComplex, long double),
  };
  for (const auto& [synonym, original] :
       {std::pair(C_TYPE(MPI_C_COMPLEX, kComplex, float), MPI_C_FLOAT_COMPLEX),
        std::pair(C_TYPE(MPI_LONG_LONG_INT, kCSigned, long long), MPI_LONG_LONG)}) {
    if (synonym.handle != original) types.push_back(synonym);
  }
  return types;
}

// Only the library knows the sizes that its Fortran compiler chose.
struct FortranType {
  std::string name;
  MPI_Datatype handle;
  Family family;
  bool real = family == kFloatingPoint || family == kComplex;
};

template <class Create, class... Precision>
MPI_Datatype f90_type(Create create, Precision... precision) {
  MPI_Datatype handle = MPI_DATATYPE_NULL;
  return create(precision..., &handle) == MPI_SUCCESS ? handle : MPI_DATATYPE_NULL;
}

std::vector<FortranType> fortran_types() {
  std::vector<FortranType> types = {
      {NAMED(MPI_INTEGER), kFortranInteger},
      {NAMED(MPI_REAL), kFloatingPoint},
      {NAMED(MPI_DOUBLE_PRECISION), kFloatingPoint},
      {NAMED(MPI_COMPLEX), kComplex},
      {NAMED(MPI_DOUBLE_COMPLEX), kComplex},
      {NAMED(MPI_LOGICAL), kFortranLogical},
      {NAMED(MPI_2INTEGER), kValueAndIndex},
      {NAMED(MPI_2REAL), kValueAndIndex, true},
      {NAMED(MPI_2DOUBLE_PRECISION), kValueAndIndex, true},
      {"MPI_Type_create_f90_integer(9)", f90_type(MPI_Type_create_f90_integer, 9), kFortranInteger},
      {"MPI_Type_create_f90_real(15, 307)", f90_type(MPI_Type_create_f90_real, 15, 307),
       kFloatingPoint},
      {"MPI_Type_create_f90_complex(6, 37)", f90_type(MPI_Type_create_f90_complex, 6, 37),
       kComplex},
  };
  const auto add_sized = [&](const char* stem, Family family, std::initializer_list<int> sizes) {
    for (const int size : sizes) {
      const std::string name = stem + std::to_string(size);
      types.push_back({name, mpi::sized_fortran_datatype(name), family});
    }
  };
  add_sized("MPI_INTEGER", kFortranInteger, {1, 2, 4, 8, 16});
  add_sized("MPI_REAL", kFloatingPoint, {2, 4, 8, 16});
  add_sized("MPI_COMPLEX", kComplex, {4, 8, 16, 32});
  add_sized("MPI_LOGICAL", kFortranLogical, {1, 2, 4, 8, 16});
  return types;
}

#undef C_TYPE
#undef NAMED

const Scalar* scalar_in(const FortranType& type) {
  int size = 0;
  if (type.handle == MPI_DATATYPE_NULL ||
      !mpi::succeeds([&] { return MPI_Type_size(type.handle, &size); })) {
    return nullptr;
  }
  if (type.family == kComplex || type.family == kValueAndIndex) size /= 2;
  return type.real ? ieee_scalar(size) : integer_scalar(size, true);
}

OptionalTypes find_optional_types() {
  OptionalTypes types = {.named = further_c_types()};
  for (const auto& type : fortran_types()) {
    if (const Scalar* scalar = scalar_in(type)) {
      types.named.push_back(repeated(type.name, type.handle, type.family, scalar));
      types.named.back().fortran = true;
    } else {
      types.absent.push_back(type.name);
    }
  }
  return types;
}

bool is_shifted(const Type& type) {
  return type.lower_bound + std::min(type.fields[0].offset, type.fields[1].offset) != 0;
}

}  // namespace

const std::vector<Type>& required_types() {
  static const std::vector<Type> types = c_types();
  return types;
}

const OptionalTypes& optional_types() {
  static const OptionalTypes types = find_optional_types();
  return types;
}

const Type& type_named(std::string_view name) {
  const auto& types = required_types();
  const auto found = std::ranges::find(types, name, &Type::name);
  if (found == types.end())
    throw std::invalid_argument("no datatype is called " + std::string(name));
  return *found;
}

DerivedTypes::DerivedTypes(harness::Context& t) : stage_(std::make_unique<LiveStage>(t)) {
  const auto add = [&](std::string name, const std::string& recipe, std::vector<Field> fields) {
    const Model& model = model_of(recipe);
    types_.push_back({std::move(name), stage_->handle_of(model), kDerived, std::move(fields),
                      static_cast<int>(model.map.extent()), static_cast<int>(model.map.lb), false,
                      model.text});
  };
  const auto ints = [](const char* displacements, const char* bounds) {
    return fmt::format("resized(struct(2, {{1, 1}}, {{{}}}, {{MPI_INT32_T, MPI_INT32_T}}), {})",
                       displacements, bounds);
  };
  const Scalar* const int32 = scalar_for<std::int32_t>();
  add("a contiguous type", "contiguous(2, MPI_INT32_T)", {{int32, 0}, {int32, 4}});
  add("a vector type", "vector(2, 1, 3, MPI_INT32_T)", {{int32, 0}, {int32, 12}});
  add("a struct with its fields swapped", ints("4, 0", "0, 8"), {{int32, 4}, {int32, 0}});
  add("a struct with a gap at the end",
      "resized(struct(2, {1, 1}, {0, 8}, {MPI_DOUBLE, MPI_INT16_T}), 0, 24)",
      {{scalar_for<double>(), 0}, {scalar_for<std::int16_t>(), 8}});
  add("a struct that is mostly gap", ints("0, 4", "0, 64"), {{int32, 0}, {int32, 4}});
  add("a struct with a positive lower bound", ints("8, 12", "8, 8"), {{int32, 0}, {int32, 4}});
  add("a struct with a negative lower bound", ints("-8, 4", "-8, 16"), {{int32, 0}, {int32, 12}});
}

DerivedTypes::~DerivedTypes() = default;

std::vector<const Type*> DerivedTypes::gapped() const {
  std::vector<const Type*> types = {&type_named("MPI_DOUBLE_INT"), &type_named("MPI_SHORT_INT")};
  for (const Type& type : types_) {
    if (&type != &contiguous() && !is_shifted(type)) types.push_back(&type);
  }
  return types;
}

std::vector<const Type*> DerivedTypes::shifted() const {
  std::vector<const Type*> types;
  for (const Type& type : types_) {
    if (is_shifted(type)) types.push_back(&type);
  }
  return types;
}

}  // namespace commtest::kit
