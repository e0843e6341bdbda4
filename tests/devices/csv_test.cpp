#include <gmock/gmock.h>

#include "runtime/files/formats.h"
#include "vm/error.h"
#include "vm/format.h"

namespace toco::files {
namespace {

using testing::HasSubstr;

class Csv : public testing::Test {
 protected:
  /// The value as it prints, or the error.
  std::string read(std::string_view bytes, const Type* type, bool is_save = false) {
    std::string text;
    try {
      const std::vector<Word> leaves =
          decode(bytes, {.path = "A.CSV", .type = type, .name = "rows", .fill = is_save}, heap);
      append_text(text, *type, leaves.data());
      release(type->leaves, leaves.data());
    } catch (const Error& error) {
      text = error.what();
    }
    EXPECT_EQ(heap.live_bytes(), 0);
    return text;
  }

  Heap heap;
  TypeTable types;
  const Type* whole = types.scalar(Scalar::I32);
  const Type* table = types.array(
      types.record({{"name", types.text()}, {"max_hp", whole}, {"speed", types.scalar(Scalar::F32)}}));
};

TEST_F(Csv, ReadsATableHoweverItWasSaved) {
  const std::string expected = R"([{"max_hp": 1200, "name": "Rat, é", "speed": -1.5}, )"
                               R"({"max_hp": 0, "name": "a \"b\"", "speed": 2.125}])";
  for (const char* file : {
           "name,max_hp,speed\n\"Rat, é\",1200,-1.5\n\"a \"\"b\"\"\",0,2.125",
           "\xef\xbb\xbfName;Max HP;Speed\r\nRat, é;1200;-1,5\r\n\"a \"\"b\"\"\";;2,125\r\n",
           "name;max_hp;speed\nRat, \xe9;1.200;-1,50\na \"b\";0;2,125\n",
           "speed\tnotes\tname\tmaxHp\r\u22121.5\t\"two\rlines\"\tRat, é\t1,200\r2.125\t\ta \"b\"\t\r",
           "sep=|\nname|max_hp|speed\nRat, é|1\u00a0200|-15e-1\na \"b\"|0|+2.125\n",
           ("Enemies, by name,,\n\nname , max_hp , speed,\n \"Rat, é\" , 1200.0 , -1.5,\n,,,\na "
            "\"b\",0,2.125,\n\n"),
       }) {
    EXPECT_EQ(read(file, table), expected) << file;
  }
  EXPECT_EQ(read("", table) + read("name,max_hp,speed\n", table), "[][]");
}

TEST_F(Csv, NamesWhatIsWrongAndWhere) {
  for (const auto& [file, message] : std::vector<std::pair<std::string, std::string>>{
           {"name,max_hp,sped\na,1,2", R"(on line 1, has no column `speed`; did you mean "sped"?)"},
           {"name,max_hp,speed,Name,NAME\n\"a\nb\",1,2\nc,1.5,2", "line 4: `max_hp` needs a whole number"},
           {"Name,max_hp,speed,NAME\na,1,2,b", "names the column `name` twice"},
           {"name,max_hp,speed\nRat, big,1,2", "line 2 has 4 cells, and the header 3"},
           {"name,max_hp,speed\na,1,2\n\"b,1,2\n", "line 3: a quote is opened"},
           {"name,max_hp,speed\na,1,2\nb,1", "line 3 ends before the column `speed`"},
           {"name,max_hp,speed\na,1,fast", R"(line 2: `speed` needs a number)"},
           {"name;max_hp;speed\na;1.000;2", R"(line 2: "1.000" could be 1.000 or 1000)"},
           {"name,max_hp,speed\na,1,\"1,234\"", R"("1,234" could be 1234 or 1.234)"}}) {
    EXPECT_THAT(read(file, table), HasSubstr(message));
  }
  EXPECT_THAT(read("1", types.record({{"n", whole}})), HasSubstr("needs an input that is an array"));
}

TEST_F(Csv, ReadsCellsWithNoHeader) {
  EXPECT_EQ(read("1;2;3\n;;\n4\n", types.array(whole, 2)), "[[1, 2, 3], [0, 0, 0], [4, 0, 0]]");
  EXPECT_EQ(read("1,2\n3\n", types.array(types.array(whole))), "[[1, 2], [3]]");
  EXPECT_EQ(read("1,2\n3\n", types.array(whole)), "[1, 2, 3]");
  EXPECT_EQ(read("1,5;2\n3;4,25", types.array(types.scalar(Scalar::F64))), "[1.5, 2.0, 3.0, 4.25]");
  EXPECT_EQ(read("TRUE,no,,1", types.array(types.scalar(Scalar::Bool))), "[true, false, false, true]");
  EXPECT_EQ(read("Big Rat,bat", types.array(types.enumeration("Kind", {{"bat"}, {"big_rat"}}))),
            R"(["big_rat", "bat"])");
  EXPECT_THAT(read("1,2\n3,x", types.array(whole, 2)), HasSubstr("line 2: `column 2` needs a whole number"));
}

TEST_F(Csv, EndsAtItsLastFilledRowAndColumnUnlessItIsASave) {
  EXPECT_EQ(read("1,2,\n,3,\n,,\n", types.array(whole, 2)), "[[1, 2], [0, 3]]");
  EXPECT_EQ(read("1,2,\n3,4", types.array(whole)), "[1, 2, 3, 4]");
  EXPECT_EQ(read("1,0\n0,0\n", types.array(whole, 2)), "[[1, 0], [0, 0]]");
  EXPECT_EQ(read("a,\n,\n", types.array(types.text(), 2), true), R"([["a", ""], ["", ""]])");
}

TEST_F(Csv, ASaveIsReadAsItWasWritten) {
  const Type* words = types.array(types.array(types.text()));
  const Type* pairs = types.array(types.record({{"a", types.text()}, {"b", types.text()}}));
  const Type* shapes = types.array(types.enumeration(
      "Shape", {{"none"}, {"dot", whole}, {"box", types.record({{"h", whole}, {"w", whole}})}}));
  const std::vector<std::pair<const Type*, std::string>> values{
      {words, R"([["a", "x;y"]])"},
      {words, R"([["a", "x;y\nz;w\nq\tr|s"]])"},
      {words, R"([[], ["", ""], [""], ["a", "b"], []])"},
      {words, R"([["sep=x"], ["axb"]])"},
      {types.array(types.array(whole, 2)), "[[[1, 2], [3, 4]], [[5]]]"},
      {types.array(whole, 3), "[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]"},
      {pairs, R"([{"a": "", "b": ""}, {"a": "x", "b": ""}, {"a": " ", "b": ""}])"},
      {shapes, R"([{"dot": 1}, "none", {"box": {"h": 2, "w": 3}}])"},
      {shapes, R"([{"dot": 1}, {"dot": 2}])"},
      {shapes, R"([{"box": {"h": 2, "w": 3}}])"}};
  for (const auto& [type, json] : values) {
    for (const char* path : {"a.csv", "a.tsv"})
      EXPECT_EQ(read(encode(json, path, Format::Auto), type, true), json) << path;
  }
}

TEST_F(Csv, PrefersTheSeparatorThatCutsNoQuotes) {
  const Type* words = types.array(types.array(types.text()));
  EXPECT_EQ(read("a,\"x;y\"\n", words), R"([["a", "x;y"]])");
  EXPECT_EQ(read("1;said, \"hi\"\n2;b\n", words), R"([["1", "said, \"hi\""], ["2", "b"]])");
}

TEST_F(Csv, TellsARowOfTotalsFromAnItem) {
  const Type* costs = types.array(types.record({{"name", types.text()}, {"cost", whole}}));
  const std::string file = "name,cost\na,1\nb,2\nTotal,";
  const std::string items = R"([{"cost": 1, "name": "a"}, {"cost": 2, "name": "b"}, {"cost": )";
  EXPECT_THAT(read(file + "3\n,\n", costs), HasSubstr("line 4 adds up the rows above it"));
  EXPECT_EQ(read(file + "4", costs), items + R"(4, "name": "Total"}])");
  EXPECT_EQ(read(file + "3", costs, true), items + R"(3, "name": "Total"}])");
}

TEST_F(Csv, ReadsPercentagesAndTheWordsOfOtherProgramsAsFloats) {
  const Type* floats = types.array(types.scalar(Scalar::F64));
  EXPECT_EQ(read("25%,-7.5%,NaN,Infinity,-Inf", floats), R"([0.25, -0.075, "nan", "inf", "-inf"])");
  EXPECT_EQ(read("12,5\u00a0%;1.500", floats), "[0.125, 1500.0]");
  EXPECT_THAT(read("200%", types.array(whole)), HasSubstr("needs a whole number"));
}

}  // namespace
}  // namespace toco::files
