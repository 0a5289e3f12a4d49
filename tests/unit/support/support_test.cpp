#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "core/support/errors.hpp"
#include "core/support/json_fields.hpp"
#include "core/support/json_file.hpp"
#include "core/support/rank_set.hpp"
#include "core/support/text.hpp"

namespace commtest {
namespace {

std::vector<int> some_ranks() {
  return *rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 40));
}

RC_GTEST_PROP(RankSet, AUnionHoldsBothSets, ()) {
  auto all = some_ranks();
  const auto more = some_ranks();
  RankSet ranks = RankSet::of(all);
  ranks.add(RankSet::of(more));
  all.insert(all.end(), more.begin(), more.end());
  RC_ASSERT(ranks.text() == RankSet::of(all).text());
}

RC_GTEST_PROP(RankSet, BehavesLikeASetOfNumbers, ()) {
  const auto kept = some_ranks();
  const auto removed = some_ranks();
  std::set<int> expected(kept.begin(), kept.end());
  for (const int rank : removed) expected.erase(rank);

  const RankSet ranks = RankSet::of(kept).without(RankSet::of(removed));
  RC_ASSERT(ranks.list() == std::vector(expected.begin(), expected.end()));
  RC_ASSERT(ranks == RankSet::of(ranks.list()));
  for (int index = 0; index < ranks.size(); ++index) {
    RC_ASSERT(ranks.index_of(ranks.at(index)) == index);
  }
  for (int rank = 0; rank < 40; ++rank) RC_ASSERT(ranks.contains(rank) == expected.contains(rank));
}

TEST(RankSet, PrintsRanges) {
  EXPECT_EQ(RankSet({7, 2, 0, 1}).phrase(), "ranks 0-2,7");
  EXPECT_EQ(RankSet({3}).phrase(), "rank 3");
}

RC_GTEST_PROP(Text, AShellLineSplitsBackIntoItsWords, (const std::vector<std::string>& words)) {
  RC_ASSERT(split_words(shell_line(words)) == words);
}

TEST(Text, SplittingExpandsNothing) {
  const std::vector<std::string> words = {"mpirun", "a b", "$(x);", "c\"d"};
  EXPECT_EQ(split_words(R"( mpirun  "a b" $(x); c\"d)"), words);
  EXPECT_THROW(split_words("mpirun 'open"), UsageError);
}

TEST(Text, PrintableKeepsOnlyWhatXmlAndTerminalsTake) {
  EXPECT_EQ(printable("\033[2Jé\n\xff\xEF\xBF\xBF"), "?[2Jé\n\uFFFD\uFFFD");
  EXPECT_EQ(printable("\xC2\x9B[2J °"), "¿[2J °");
  EXPECT_STREQ(UsageError(std::string_view("a\0b", 3)).what(), "a?b");
}

std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const UsageError& error) {
    return error.what();
  }
  return "no error";
}

TEST(JsonFile, TakesAByteOrderMarkAndComments) {
  EXPECT_EQ(parse_json("\xEF\xBB\xBF{ // why\r\n\"a\": 1}", "f").at("a"), 1);
}

TEST(JsonFile, NamesThePlaceOfAnError) {
  EXPECT_NE(refusal([] { parse_json("{\n\"a\": 1,\n}", "f"); }).find("line 3"), std::string::npos);
  EXPECT_EQ(refusal([] { parse_json(std::string(100000, '['), "f"); }),
            "f: it is nested deeper than 64 levels");
}

TEST(JsonFields, NamesThePointerAndSuggestsAKey) {
  const Json document = parse_json(R"({"list": [{"ranks": 1.5, "hots": 1}]})", "f");
  JsonFields entry = JsonFields(document, "f").objects("list").at(0);
  EXPECT_EQ(refusal([&] { entry.required<int>("ranks"); }),
            "f: /list/0/ranks: expected a whole number in range, found 1.5");
  entry.skip("hosts");
  EXPECT_EQ(refusal([&] { entry.reject_unread(); }),
            "f: /list/0/hots: unknown key; did you mean \"hosts\"?");
}

}  // namespace
}  // namespace commtest
