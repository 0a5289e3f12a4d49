#pragma once

#include <functional>

#include "core/html/chart.hpp"
#include "core/html/element.hpp"
#include "core/report/model.hpp"

// The parts of the page.
namespace commtest::html {

std::string page_of(const std::string& title, const std::function<void(Element)>& add_body);

void add_verdict(Element body, const report::Report& report);
void add_attention(Element body, const report::Report& report);
void add_defects(Element body, const report::Report& report);
void add_not_tested(Element body, const report::Report& report);
void add_side_by_side(Element body, const report::Report& report);
void add_algorithm_timings(Element body, const std::vector<report::Benchmark>& benchmarks);

// These take their part of the report's JSON.
void add_benchmarks(Element body, const Json& benchmarks);
void add_comparison(Element body, const Json& comparison);
void add_comparison_table(Element body, const Json& comparison);
void add_ab(Element body, const Json& ab);
void add_trend(Element body, const Json& trend);
void add_acceptance(Element body, const Json& acceptance);

// For one of the `benchmarks` of a trend. A point's x is its place in the trend's `nights`.
Chart history_of(const Json& benchmark, const Json& nights);

}  // namespace commtest::html
