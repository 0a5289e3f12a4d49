#include "core/html/element.hpp"

#include <fmt/format.h>

#include "core/support/text.hpp"

namespace commtest::html {

Element Element::add(const char* tag, std::string_view text, std::string_view css_class) const {
  const Element child(pugi::xml_node(node_).append_child(tag));
  if (!css_class.empty()) child.set("class", css_class);
  child.write(text);
  return child;
}

const Element& Element::write(std::string_view text) const {
  if (text.empty()) return *this;
  pugi::xml_node(node_).append_child(pugi::node_pcdata).set_value(printable(text).c_str());
  return *this;
}

const Element& Element::set(const char* attribute, std::string_view value) const {
  pugi::xml_node(node_).append_attribute(attribute) = printable(value).c_str();
  return *this;
}

const Element& Element::set(const char* attribute, double value) const {
  return set(attribute, fmt::format("{:.1f}", value));
}

Element Element::table(const std::vector<std::string>& headings, std::string_view css_class) const {
  const Element whole = add("div", "", "scrolls").add("table", "", css_class);
  const Element row = whole.add("thead").add("tr");
  for (const std::string_view heading : headings) {
    const bool numeric = heading.starts_with('>');
    row.add("th", heading.substr(numeric ? 1 : 0), numeric ? "number" : "");
  }
  return whole.add("tbody");
}

Element Element::folded(std::string_view summary, bool open) const {
  const Element details = add("details");
  if (open) details.set("open", "");
  details.add("summary", summary);
  return details;
}

}  // namespace commtest::html
