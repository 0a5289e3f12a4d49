#pragma once

#include <vector>

#include "suites/attr/family.hpp"
#include "suites/kit/comm_shapes.hpp"

// The objects on which each rule is tried.
namespace commtest::suites::attr {

Shape shape_of(harness::Context& t, const kit::CommShape& shape);
std::vector<Shape> shapes_of(harness::Context& t, const std::vector<kit::CommShape>& communicators);
Shape derived_type_shape(harness::Context& t);

std::vector<Shape> basic_communicator_shapes(harness::Context& t);
std::vector<Shape> communicator_shapes(harness::Context& t);
std::vector<Shape> datatype_shapes(harness::Context& t);
std::vector<Shape> window_shapes(harness::Context& t);

}  // namespace commtest::suites::attr
