#include "suites/kit/expect.hpp"

#include <algorithm>

namespace commtest::kit {

std::string text_from(harness::Context& t, const char* call, int room,
                      const std::function<bool(char*, int*)>& get) {
  std::string text(room + 8, '#');
  int length = -1;
  if (!get(text.data(), &length)) return "";
  t.check(text.ends_with("########") && text.find('\0') != std::string::npos, call,
          {ProblemKind::stray_write, "does not end its text within the buffer"});
  text.resize(std::min(text.find('\0'), text.size()));
  expect(t, call, "length", length, static_cast<int>(text.size()));
  return text;
}

}  // namespace commtest::kit
