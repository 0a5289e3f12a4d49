#pragma once

#include <string>
#include <vector>

namespace commtest::report {

using Row = std::vector<std::string>;

// What the console, the page and the summary each draw in their own way.
struct Table {
  std::string title;
  Row headings;
  std::vector<Row> rows;  // each as long as the headings
};

}  // namespace commtest::report
