#include "core/html/html.hpp"

#include <gtest/gtest.h>

#include "tests/unit/report/sample.hpp"

namespace commtest::html {
namespace {

bool has(const std::string& page, std::string_view part) { return page.find(part) != page.npos; }

TEST(HtmlWriter, ShowsTheVerdictTheLibraryAndEveryCase) {
  const report::Report report = report::sample_report();
  const std::string page = render(report);
  EXPECT_TRUE(has(page, report::headline(report)));
  EXPECT_TRUE(has(page, report.run.mpi_path));
  for (const auto& result : report.cases) EXPECT_TRUE(has(page, result.id)) << result.id;
}

TEST(HtmlWriter, AMessageStaysText) {
  const std::string page = render(report::sample_report());
  EXPECT_TRUE(has(page, "&lt;/pre&gt;&lt;script&gt;"));
  EXPECT_FALSE(has(page, "<script"));
  EXPECT_FALSE(has(page, "\x1b"));
}

}  // namespace
}  // namespace commtest::html
