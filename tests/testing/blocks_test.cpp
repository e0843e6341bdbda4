// `test` blocks, and what `toco test` prints.
#include "tests/testing/fixture.h"

namespace toco {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class Blocks : public TocoTest {
 protected:
  /// What the interpreter reports, which the JIT must report too.
  [[nodiscard]] std::string report(const std::string& source, int status) const {
    write("a.toco", source);
    std::string text = toco("test a.toco --backend interp", status);
    EXPECT_EQ(toco("test a.toco --backend cpu", status), text);
    return text;
  }
};

TEST_F(Blocks, AFailureNamesThePlaceTheTickAndBothValues) {
  EXPECT_EQ(
      report(
          "test \"late\" for 9 {\n  state n = 0  next n = n + 2\n  expect n >= 0 and n < 7 when tick > 1\n}\n"
          "test \"fine\" { expect true }",
          1),
      "FAIL a.toco: late\n"
      "       a.toco:3:3: false on tick 4\n"
      "         expect n >= 0 and n < 7 when tick > 1\n"
      "       the `<` at 3:23 compares\n"
      "         left:  8\n"
      "         right: 7\n"
      "ok   a.toco: fine\n"
      "1 passed, 1 failed\n");
}

TEST_F(Blocks, AComparisonNamesTheFirstPathThatDiffers) {
  EXPECT_THAT(
      report(R"(
    type Shape = enum {empty, circle: f32}
    fn army(k) = map(range(5), i => {hp: 1, pos: vec2(9 when i == k else 0, 0)})
    test "records" { expect {enemies: army(3)} == {enemies: army(4)} }
    test "grids" { expect grid(3, 2, (x, y) => x * y / 2) == grid(3, 2, (x, y) => 0) }
    test "sizes" { expect range(2) == range(3) }
    test "cases" { expect Shape.circle(1) == Shape.circle(2) }
    test "zeros" { expect [-0.0 * dt, 1] == [0.0, 2] }
    test "absent" { expect true and get([1], 5) == 1 }
    test "wide" { expect 5000000000 == 1  expect 0xffffffffffffffff == -1  expect 1e300 < 1 })",
             1),
      AllOf(HasSubstr("at .enemies[3].pos.x: 9.0 against 0.0"), HasSubstr("at [2, 1]: 1 against 0"),
            HasSubstr("in size: 2 items against 3 items"), HasSubstr("at .circle: 1.0 against 2.0"),
            HasSubstr("at [1]: 1.0 against 2.0"), HasSubstr("left:  absent"), HasSubstr("left:  5000000000"),
            HasSubstr("left:  1e+300"), EndsWith("\n0 passed, 7 failed\n")));
}

TEST_F(Blocks, AnExpectThatIsNeverPresentFails) {
  EXPECT_THAT(report("test \"gated\" for 3 { expect true when tick == 3 }\n"
                     "test \"uncalled\" { fn _f() { expect false  return 1 } }\n"
                     "test \"one call is enough\" { fn f(c) { expect true when c  return 1 }  expect f(true) "
                     "== f(false) }",
                     1),
              AllOf(HasSubstr("a.toco:1:22: never present in 3 ticks"),
                    HasSubstr("a.toco:2:29: never present"), EndsWith("\n1 passed, 2 failed\n")));
}

TEST_F(Blocks, OutsFeedTheInputsOfTheWholeProgram) {
  write("lamp.toco", "in flip: event bool  state on = false  next on = not on when flip  let lit = on");
  EXPECT_THAT(report(R"(
    use "lamp.toco"
    use std.input
    in add: event i32
    in scale: i32 = 10
    state total = 0
    next total = total + add * scale
    local state seen = 0
    next seen = total
    test "events come and go, and plain inputs hold" for 6 {
      out add = 1 when tick % 2 == 0
      out scale = 100 when tick == 1
      expect total == [0, 10, 10, 110, 110, 210][tick]
      expect present(add) == (tick % 2 == 0)
    }
    test "each test starts afresh" for 2 { expect total == 0 and scale == 10 }
    test "a script can react" for 9 {
      out add = 1 when total < 30
      state copy = 0  next copy = seen
      expect total == 30 and copy == 30 when tick == 8
    }
    test "modules" for 3 {
      out flip = true when tick == 0
      out keys = [[input.Key.a]] when tick == 1
      expect lamp.lit == (tick > 0) and input.pressed(input.Key.a) == (tick == 1)
    }
    test "each" for 3 { expect each([7, 8], x => x, x => counter(true)) == [counter(true), counter(true)] })",
                     0),
              EndsWith("\n5 passed, 0 failed\n"));
}

TEST_F(Blocks, MistakesAreDiagnostics) {
  EXPECT_THAT(report("in jump: event bool\ntest \"a\" { out jumb = true }", 1),
              AllOf(HasSubstr("a.toco:2:16: error[unknown-name]"), HasSubstr("did you mean `jump`?")));
  EXPECT_THAT(report("in n: i32\ntest \"a\" { out n = \"x\" }", 1), HasSubstr("error[type-mismatch]"));
  EXPECT_THAT(report("in n: i32\ntest \"a\" { out n = n + 1 }", 1), HasSubstr("error[cycle]"));
  EXPECT_THAT(report("test \"a\" { let _xs = map([1], x => { expect x > 0  return x }) }", 1),
              HasSubstr("error[misplaced]"));
  EXPECT_THAT(report("test \"a\" for 9999999999 { expect true }", 1), HasSubstr("at most 2147483647 ticks"));
  EXPECT_THAT(
      report("test \"a\" { expect grid(65536 + tick, 65536, (x, y) => x) == grid(1, 1, (x, y) => x) }\n"
             "test \"b\" { expect true }",
             1),
      AllOf(HasSubstr("error[limit]"), EndsWith("\n1 passed, 1 failed\n")));
}

TEST_F(Blocks, FoldersAreSearchedAndAFaultyFileFailsAlone) {
  write("g/a.toco", "\xef\xbb\xbftest \"red fox\" { expect true }\r\ntest \"blue\" { expect false }\r\n");
  write("g/deep/b.toco", "use \"../a.toco\"\ntest \"red hen\" { expect true }");
  write("g/.hidden/c.toco", "(");
  EXPECT_THAT(toco("test g g/a.toco", 1), EndsWith("\n2 passed, 1 failed\n"));
  EXPECT_EQ(toco("test g --filter red", 0),
            "ok   g/a.toco: red fox\nok   g/deep/b.toco: red hen\n2 passed, 0 failed\n");
  EXPECT_THAT(toco("test g --filter green", 1),
              AllOf(HasSubstr("no test has 'green'"), EndsWith("\n0 passed, 0 failed\n")));
  EXPECT_THAT(toco("test g missing", 1), AllOf(HasSubstr("cannot read 'missing'"), Not(HasSubstr("passed"))));
  toco("import g/deep/b.toco b.tocodb", 0);
  EXPECT_THAT(toco("test b.tocodb", 0), EndsWith("red hen\n1 passed, 0 failed\n"));
  write("g/bad.toco", "out x = y");
  write("g/lost.tests/a.png", "");
  EXPECT_THAT(toco("test g --filter red", 1),
              AllOf(HasSubstr("g/bad.toco:1:9: error[unknown-name]"), HasSubstr("g/lost.toco"),
                    EndsWith("\n2 passed, 2 failed\n")));
}

TEST_F(Blocks, NamesStayTextInReports) {
  write("a.toco",
        "test \"<b> & \\\"c\\\" ]]>\\n1 passed\xef\xbf\xbe\" { expect \"<\" == \"&\" }  test \"d\" { expect "
        "true }");
  EXPECT_THAT(toco("test a.toco --junit r.xml", 1), Not(HasSubstr("\n1 passed\xef")));
  EXPECT_THAT(read_file(folder / "r.xml"),
              AllOf(HasSubstr(R"(<testsuite name="a.toco" tests="2" failures="1")"),
                    HasSubstr("name=\"&lt;b&gt; &amp; &quot;c&quot; ]]&gt;&#10;1 passed\xef\xbf\xbd\""),
                    HasSubstr("left:  &quot;&lt;&quot;"), Not(HasSubstr("\xef\xbf\xbe"))));
  EXPECT_THAT(toco("test a.toco --junit r.xml/r.xml", 1), HasSubstr("cannot make the folder 'r.xml'"));
}

TEST_F(Blocks, AFolderGivesATextAndNotTheProjectBesideIt) {
  write("g/a.toco", "test \"old\" { expect true }");
  toco("import g/a.toco g/a.tocodb", 0);
  toco("import g/a.toco g/b.tocodb", 0);
  write("g/a.toco", "test \"new\" { expect true }");
  EXPECT_EQ(toco("test g", 0), "ok   g/a.toco: new\nok   g/b.tocodb: old\n2 passed, 0 failed\n");
}

}  // namespace
}  // namespace toco
