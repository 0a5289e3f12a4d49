#pragma once

#include "core/html/element.hpp"
#include "core/report/model.hpp"

// The parts of the page.
namespace commtest::html {

void add_defects(Element body, const report::Report& report);
void add_not_tested(Element body, const report::Report& report);
void add_side_by_side(Element body, const report::Report& report);
void add_algorithm_timings(Element body, const std::vector<report::Benchmark>& benchmarks);

// These take their part of the report's JSON.
void add_benchmarks(Element body, const Json& benchmarks);
void add_comparison(Element body, const Json& comparison);
void add_ab(Element body, const Json& ab);
void add_trend(Element body, const Json& trend);
void add_acceptance(Element body, const Json& acceptance);

}  // namespace commtest::html
