#include "suites/attr/shapes.hpp"

#include <memory>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "core/mpi/window_maker.hpp"

namespace commtest::suites::attr {
namespace {

using harness::Context;

template <class Native>
Shape predefined(std::string name, Native handle) {
  return {std::move(name), [handle] { return erased(handle); }, true};
}

Shape reversed_half_shape(Context& t) {
  return {"a reversed half of MPI_COMM_WORLD", [&t] {
            return erased(mpi::split(t, MPI_COMM_WORLD, t.rank() % 2, -t.rank()).release());
          }};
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

Shape world_shape() { return predefined("MPI_COMM_WORLD", MPI_COMM_WORLD); }

Shape self_shape() { return predefined("MPI_COMM_SELF", MPI_COMM_SELF); }

Shape duplicate_shape(Context& t, MPI_Comm original) {
  return {
      original == MPI_COMM_SELF ? "a duplicate of MPI_COMM_SELF" : "a duplicate of MPI_COMM_WORLD",
      [&t, original] { return erased(mpi::duplicate(t, original).release()); }};
}

Shape intercommunicator_shape(Context& t) {
  return {.name = "an intercommunicator",
          .make = [&t] { return erased(mpi::intercommunicator(t, t.size() / 2).release()); },
          .inter = true};
}

Shape cartesian_shape(Context& t) {
  return {"a Cartesian communicator", [&t] {
            const int extents[] = {t.size(), 1};
            const int periodic[] = {1, 0};
            MPI_Comm grid = MPI_COMM_NULL;
            SETUP_MPI(t, MPI_Cart_create(MPI_COMM_WORLD, 2, extents, periodic, 0, &grid));
            return erased(grid);
          }};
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
  return {world_shape(), self_shape(), duplicate_shape(t, MPI_COMM_SELF)};
}

std::vector<Shape> communicator_shapes(Context& t) {
  auto shapes = basic_communicator_shapes(t);
  shapes.push_back(duplicate_shape(t, MPI_COMM_WORLD));
  shapes.push_back(reversed_half_shape(t));
  shapes.push_back(cartesian_shape(t));
  if (t.size() > 1) shapes.push_back(intercommunicator_shape(t));
  return shapes;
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
  for (auto& one : mpi::window_makers(t)) {
    const auto maker = std::make_shared<mpi::WindowMaker>(std::move(one));
    shapes.push_back({fmt::format("a window from {}", constructor_name(maker->flavour())),
                      [maker] { return erased(maker->make().win.release()); }});
  }
  return shapes;
}

}  // namespace commtest::suites::attr
