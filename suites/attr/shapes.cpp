#include "suites/attr/shapes.hpp"

#include <memory>

#include "core/mpi/checks.hpp"
#include "suites/kit/window_maker.hpp"

namespace commtest::suites::attr {
namespace {

using harness::Context;

template <class Native>
Shape predefined(std::string name, Native handle) {
  return {std::move(name), [handle] { return erased(handle); }, true};
}

Shape uncommitted_type_shape(Context& t) {
  return {"an uncommitted contiguous type", [&t] {
            MPI_Datatype type = MPI_DATATYPE_NULL;
            SETUP_MPI(t, MPI_Type_contiguous(2, MPI_CHAR, &type));
            return erased(type);
          }};
}

Shape duplicated_type_shape(Context& t) {
  return {"a duplicate of MPI_INT", [&t] {
            MPI_Datatype type = MPI_DATATYPE_NULL;
            SETUP_MPI(t, MPI_Type_dup(MPI_INT, &type));
            return erased(type);
          }};
}

}  // namespace

std::vector<Shape> shapes_of(Context& t, const std::vector<kit::CommShape>& communicators) {
  std::vector<Shape> shapes;
  for (const kit::CommShape& shape : communicators) shapes.push_back(shape_of(t, shape));
  return shapes;
}

Shape shape_of(Context& t, const kit::CommShape& shape) {
  return {shape.name, [&t, make = shape.make] { return erased(make(t).comm); }, shape.predefined,
          shape.inter};
}

Shape derived_type_shape(Context& t) {
  return {"a committed vector type", [&t] {
            MPI_Datatype type = MPI_DATATYPE_NULL;
            SETUP_MPI(t, MPI_Type_vector(2, 1, 3, MPI_DOUBLE, &type));
            SETUP_MPI(t, MPI_Type_commit(&type));
            return erased(type);
          }};
}

std::vector<Shape> basic_communicator_shapes(Context& t) {
  using namespace kit::shape;
  return shapes_of(t, {world(), self(), duplicate_of(self())});
}

std::vector<Shape> communicator_shapes(Context& t) {
  using namespace kit::shape;
  std::vector<kit::CommShape> shapes = {
      world(), self(), duplicate_of(self()), duplicate_of(world()), reversed_halves(), cartesian()};
  if (t.size() > 1) shapes.push_back(inter(t.size() / 2));
  return shapes_of(t, shapes);
}

std::vector<Shape> datatype_shapes(Context& t) {
  return {predefined("MPI_BYTE", MPI_BYTE),
          predefined("MPI_INT", MPI_INT),
          predefined("MPI_FLOAT", MPI_FLOAT),
          predefined("MPI_DOUBLE", MPI_DOUBLE),
          predefined("MPI_DOUBLE_INT", MPI_DOUBLE_INT),
          duplicated_type_shape(t),
          derived_type_shape(t),
          uncommitted_type_shape(t)};
}

std::vector<Shape> window_shapes(Context& t) {
  std::vector<Shape> shapes;
  for (auto& one : kit::window_makers(t)) {
    const auto maker = std::make_shared<kit::WindowMaker>(std::move(one));
    shapes.push_back({fmt::format("a window from {}", constructor_name(maker->flavour())),
                      [maker] { return erased(maker->make().win.release()); }});
  }
  return shapes;
}

}  // namespace commtest::suites::attr
