#include "core/report/html.hpp"

#include <pugixml.hpp>

#include <sstream>

#include "core/report/console.hpp"

namespace commtest::report {

std::string render_html(const Report& report) {
  pugi::xml_document page;
  page.append_child("html").append_child("pre").text() = render_console(report, false).c_str();
  std::ostringstream text;
  page.save(text, "", pugi::format_no_declaration);
  return "<!DOCTYPE html>" + text.str();
}

}  // namespace commtest::report
