#pragma once

#include <vector>

#include "suites/attr/family.hpp"

// The objects on which each rule is tried.
namespace commtest::suites::attr {

Shape world_shape();
Shape self_shape();
Shape duplicate_shape(harness::Context& t, MPI_Comm original);
Shape intercommunicator_shape(harness::Context& t);  // needs two ranks
Shape cartesian_shape(harness::Context& t);
Shape derived_type_shape(harness::Context& t);

std::vector<Shape> basic_communicator_shapes(harness::Context& t);
std::vector<Shape> communicator_shapes(harness::Context& t);
std::vector<Shape> datatype_shapes(harness::Context& t);
std::vector<Shape> window_shapes(harness::Context& t);

}  // namespace commtest::suites::attr
