#pragma once

#include <pugixml.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace commtest::html {

// A handle on one element of the page. All text goes through pugixml, so it stays text.
class Element {
 public:
  explicit Element(pugi::xml_node node) : node_(node) {}

  Element add(const char* tag, std::string_view text = "", std::string_view css_class = "") const;
  const Element& write(std::string_view text) const;
  const Element& set(const char* attribute, std::string_view value) const;
  const Element& set(const char* attribute, double value) const;

  // Each returns the element that takes the content. A heading that starts with ">" is that of a
  // column of numbers. A table that is too wide for the window scrolls by itself.
  Element table(const std::vector<std::string>& headings, std::string_view css_class = "") const;
  Element folded(std::string_view summary, bool open = false) const;

  // Cells of a table row.
  Element cell(std::string_view text, std::string_view css_class = "") const {
    return add("td", text, css_class);
  }
  Element number(std::string_view text) const { return cell(text, "number"); }

 private:
  pugi::xml_node node_;
};

}  // namespace commtest::html
