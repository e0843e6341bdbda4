// Types, and values as JSON and as text.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "vm/error.h"
#include "vm/format.h"
#include "vm/read_value.h"

namespace toco {
namespace {

using testing::HasSubstr;

class Values : public testing::Test {
 protected:
  const Type* of(Scalar scalar) { return types.scalar(scalar); }
  const Type* point() { return types.record({{"y", of(Scalar::I32)}, {"x", of(Scalar::F32)}}); }

  std::vector<Word> read(const Type* type, std::string_view json) {
    return read_value(parse_json(json), *type, heap, "port");
  }

  /// How the value prints after it is read, or else why it is refused.
  std::string echo(const Type* type, std::string_view json) {
    std::string out;
    try {
      const std::vector<Word> leaves = read(type, json);
      append_json(out, *type, leaves.data());
      release(type->leaves, leaves.data());
    } catch (const Error& error) {
      out = error.what();
    }
    EXPECT_EQ(heap.live_bytes(), 0U) << json;
    return out;
  }

  std::string text(const Type* type, std::string_view json, int decimals = -1) {
    std::string out;
    append_text(out, *type, read(type, json).data(), decimals);
    return out;
  }

  TypeTable types;
  Heap heap;
  const Type* shape =
      types.enumeration("Shape", {{"empty"}, {"circle", of(Scalar::F32)}, {"label", types.text()}});
};

TEST_F(Values, TypesAreInternedButEnumsAreNot) {
  EXPECT_EQ(point(), types.record({{"x", of(Scalar::F32)}, {"y", of(Scalar::I32)}}));
  EXPECT_NE(types.array(point()), types.array(point(), 2));
  EXPECT_NE(types.array(shape), types.array(types.enumeration("Shape", shape->fields)));
  EXPECT_EQ(to_string(*types.array(point(), 2)), "[{x: f32, y: i32}, 2]");
  EXPECT_THAT(shape->leaves, testing::ElementsAre(Scalar::I32, Scalar::F32, Scalar::Ref));
  EXPECT_EQ(shape->find("label")->first_leaf, 2U);
}

TEST_F(Values, PrintAsTheyAreRead) {
  const std::pair<const Type*, std::string_view> cases[] = {
      {types.array(of(Scalar::I64)), "[-9223372036854775808, 9007199254740993]"},
      {of(Scalar::U64), "18446744073709551615"},
      {types.array(of(Scalar::F32)),
       R"([0.1, -0.0, 3.0, 0.0001, 1e-05, 1e+16, 1e-45, 3.4028235e+38, "nan", "-inf"])"},
      {types.array(of(Scalar::F64)), "[0.30000000000000004, 1000000000000000.0, 123.456, 5e-324, -1.5e+300]"},
      {types.array(shape), R"(["empty", {"circle": 2.0}, {"label": "é\n\"\\\u0000"}])"},
      {types.array(point(), 2), R"([[{"x": 1.0, "y": -2}], [{"x": 3.0, "y": 4}]])"},
      {types.array(of(Scalar::Bool), 3), "[[[true, false]], [[false, false]], [[false, true]]]"},
      {types.array(of(Scalar::U8), 2), "[[], []]"},
      {types.array(types.array(of(Scalar::U8))), "[[1], [], [2, 255]]"},
      {types.array(types.record({})), "[{}, {}]"},
  };
  for (const auto& [type, json] : cases) EXPECT_EQ(echo(type, json), json);
}

TEST_F(Values, EveryFloatReadsBackExactly) {
  std::mt19937_64 random(6);
  for (int i = 0; i < 20000; ++i) {
    const bool wide = i % 2 == 0;
    const double near_one =
        std::ldexp(static_cast<double>(random() >> random() % 64), -static_cast<int>(random() % 80));
    Word word = wide ? random() : random() >> 32;
    if (i % 4 < 2) word = wide ? to_word(near_one) : to_word(static_cast<float>(near_one));
    const Type* type = of(wide ? Scalar::F64 : Scalar::F32);
    std::string json;
    append_json(json, *type, &word);
    if (json == "\"nan\"") continue;
    ASSERT_EQ(read(type, json).front(), word) << json;
  }
}

TEST_F(Values, NumbersAreRoundedOnce) {
  // Through f64 this would become a tie, and then 1.0.
  EXPECT_EQ(echo(of(Scalar::F32), "1.00000005960464477539062500001"), "1.0000001");
  EXPECT_EQ(echo(types.array(of(Scalar::F32)), "[1e-60, -1e-999, -0]"), "[0.0, -0.0, -0.0]");
  EXPECT_EQ(echo(types.array(of(Scalar::I64)), "[3.0, 1E3, 250e-1, -0, 9007199254740993.0]"),
            "[3, 1000, 25, 0, 9007199254740993]");
}

TEST_F(Values, FaultsNameThePartAndWhatWasExpected) {
  EXPECT_EQ(echo(of(Scalar::U8), "256"), "`port` needs a whole number from 0 to 255 (u8), but is given 256");
  for (const char* json : {"-1", "1.5", "18446744073709551616", "1e99", "1e-99999999999", "\"1\"", "true"}) {
    EXPECT_THAT(echo(of(Scalar::U64), json), HasSubstr("needs a whole number"));
  }
  EXPECT_THAT(echo(of(Scalar::F32), "1e39"), HasSubstr("to 3.4028235e+38 (f32)"));
  EXPECT_THAT(echo(of(Scalar::F64), "1e999"), HasSubstr("too large"));
  EXPECT_THAT(echo(of(Scalar::Bool), "1"), HasSubstr("true or false"));
  EXPECT_EQ(echo(types.array(point()), R"([{"x": 1, "y": 2}, {"x": 1}])"),
            "`port[1]` lacks its field `y` (i32)");
  EXPECT_THAT(echo(point(), R"({"x": 1, "Y": 2})"), HasSubstr(R"(no field "Y"; did you mean "y"?)"));
  EXPECT_THAT(echo(point(), R"({"x": 1, "x": 2})"), HasSubstr("twice"));
  EXPECT_THAT(echo(shape, R"("square")"), HasSubstr("its cases are empty, circle, label"));
  EXPECT_THAT(echo(shape, R"("circle")"), HasSubstr(R"(write {"circle": f32})"));
  EXPECT_THAT(echo(shape, R"({"empty": 1})"), HasSubstr(R"(write "empty")"));
  EXPECT_THAT(echo(types.array(shape), R"([{"label": "kept"}, {"label": 1}])"), HasSubstr("`port[1].label`"));
  EXPECT_EQ(echo(types.array(of(Scalar::U8), 2), "[[1, 2], [3]]"),
            "`port[1]` has 1 items, but the grid's first row has 2");
}

TEST_F(Values, BrokenJsonIsRefused) {
  EXPECT_THAT(echo(shape, std::string(200000, '[')), HasSubstr("limit of 1000 levels"));
  EXPECT_THAT(echo(shape, "[NaN]"), HasSubstr(R"(column 2: write "nan")"));
  EXPECT_THAT(echo(shape, "[-Infinity]"), HasSubstr(R"("-inf", in quotes)"));
  EXPECT_THAT(echo(shape, R"({"a": 1, })"), HasSubstr("remove the last comma"));
  EXPECT_THAT(echo(shape, "{} // note"), HasSubstr("no comments"));
  EXPECT_THAT(echo(shape, "```json"), HasSubstr("Markdown"));
  EXPECT_THAT(echo(shape, "[1,"), HasSubstr("end of input"));
  EXPECT_THAT(echo(shape, "1 2"), HasSubstr("not valid JSON"));
  EXPECT_THAT(echo(shape, std::string_view("1\0 2", 4)), HasSubstr("zero byte"));
}

TEST_F(Values, TextLeavesOutOnlyTheOutermostQuotes) {
  EXPECT_EQ(text(types.text(), R"("a\n")"), "a\n");
  EXPECT_EQ(text(shape, R"("empty")"), "empty");
  EXPECT_EQ(text(of(Scalar::F32), R"("nan")"), "nan");
  EXPECT_EQ(text(types.array(shape), R"(["empty", {"circle": "nan"}])"), R"(["empty", {"circle": "nan"}])");
  EXPECT_EQ(text(point(), R"({"y": 2, "x": 0.126})", 2), R"({"x": 0.13, "y": 2.00})");
  EXPECT_EQ(text(point(), R"({"y": 2, "x": 2.5})", 0), R"({"x": 2, "y": 2})");
}

TEST(JsonString, InvalidUtf8BecomesReplacementCharacters) {
  std::string out;
  append_json_string(out, "\xff|\xe2\x82|\xed\xa0\x80|\xc0\x80|\xf0\x9f\x98");
  EXPECT_EQ(out, "\"\ufffd|\ufffd|\ufffd\ufffd\ufffd|\ufffd\ufffd|\ufffd\"");
}

}  // namespace
}  // namespace toco
