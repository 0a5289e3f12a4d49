#include "core/ranktable/document.hpp"

#include <gtest/gtest.h>

#include "core/ranktable/convert.hpp"
#include "core/support/errors.hpp"
#include "tests/unit/ranktable/tables.hpp"

namespace commtest::ranktable {
namespace {

TEST(Document, SyntaxErrorsHaveLineColumnAndMend) {
  const std::vector<std::tuple<std::string, int, int, std::string>> texts = {
      {"{\n  \"a\": [1,\n  ]\n}", 3, 3, "delete the comma"},
      {"{\r\n'a': 1}", 2, 1, "double quotes"},
      {"{\"a\": \xE2\x80\x9Cx\xE2\x80\x9D}", 1, 7, "ASCII quotes"},
      {"{\"a\": [", 1, 8, "ends early"},
      {"", 1, 1, "empty"},
      {std::string("\xFF\xFE{\0}\0", 6), 1, 1, "UTF-16"},
      {"{\"a\": /}", 1, 8, "correct the JSON"},
      {"{\n  \"a\": NaN\n}", 2, 8, "near: \"a\": NaN\n"},
      {"```json\n{}\n```", 1, 1, "Markdown"},
  };
  for (const auto& [text, line, column, mend] : texts) {
    const Checked checked = check_text(text);
    ASSERT_EQ(checked.findings.size(), 1) << messages(checked);
    const report::Finding& finding = checked.findings[0];
    EXPECT_EQ(finding.kind, "syntax");
    EXPECT_EQ(finding.extra["line"], line) << text;
    EXPECT_EQ(finding.extra["column"], column) << text;
    EXPECT_NE(finding.message.find(mend), std::string::npos) << finding.message;
  }
}

TEST(Document, CommentsAreRefusedButReadPast) {
  const std::string clean = example("one_server_4").dump(2) + '\n';
  const Checked checked = check_text("\xEF\xBB\xBF{ // how many\r\n /* more */" + clean.substr(1));
  EXPECT_TRUE(reports(checked, Severity::error, "comment", ""));
  ASSERT_TRUE(checked.placed());
  EXPECT_EQ(convert(checked), clean);
}

TEST(Document, OnlyTheNewestLayoutRefusesTrailingText) {
  EXPECT_TRUE(reports(check_text(example("one_server_4").dump() + "}"), Severity::warning,
                      "trailing-text", ""));
  EXPECT_TRUE(reports(check_text(example("two_layers_2").dump() + "}"), Severity::error,
                      "trailing-text", ""));
}

TEST(Document, TheLastOfTwoEqualKeysCounts) {
  std::string text = example("one_server_4").dump();
  text.insert(text.find(R"("device_id":"1")"), R"("rank_id":"9",)");
  const Checked checked = check_text(text);
  EXPECT_TRUE(
      reports(checked, Severity::warning, "repeated-key", "/server_list/0/device/1/rank_id"));
  EXPECT_FALSE(checked.refused());
}

TEST(Document, OnlyOlderLayoutsMindTheFileName) {
  const auto refused = [](const char* table, const char* path) {
    return check_text(example(table).dump(), {}, path).refused();
  };
  EXPECT_FALSE(refused("one_server_4", "/a/t.json"));
  EXPECT_TRUE(refused("one_server_4", "/a/t.txt"));
  EXPECT_TRUE(refused("one_server_4", "/a.json.d/t.json"));
  EXPECT_FALSE(refused("two_layers_2", "/a/t.txt"));
}

TEST(Document, NestingAndWidthHaveLimits) {
  const auto nested = [](int depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_NO_THROW(check_text(nested(kMaxJsonDepth)));
  EXPECT_THROW(check_text(nested(kMaxJsonDepth + 1)), UsageError);
  Json wide;
  for (std::size_t i = 0; i < kMaxKeysPerObject; ++i) wide[std::to_string(i)] = i;
  EXPECT_NO_THROW(check_text(wide.dump()));
  wide["one more"] = 0;
  EXPECT_THROW(check_text(wide.dump()), UsageError);
}

TEST(Document, LookAlikesAreNamed) {
  const std::pair<const char*, const char*> texts[] = {
      {R"({"version": "1.0", "server_group_list": []})", "MindIE"},
      {R"({"version": "1.2", "decode_device_list": [{}]})", "vllm-ascend"},
      {R"({"version": "2.0", "peer_list": [], "edge_list": []})", "topology file"},
      {R"({"status": "initializing"})", "placeholder"},
      {R"({"ServerList": []})", R"(spell it "server_list")"},
      {"[1]", "no server_list"},
  };
  for (const auto& [text, words] : texts) {
    const Checked checked = check_text(text);
    EXPECT_TRUE(checked.refused() && !checked.placed());
    EXPECT_NE(messages(checked).find(words), std::string::npos) << messages(checked);
  }
}

}  // namespace
}  // namespace commtest::ranktable
