#include "tests/editor/editing.h"

namespace toco {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST_F(Editing, TheInspectorEditsDefinitions) {
  edit_source(R"(type Mode = enum {idle, busy}
fn scale(x: i32, by: i32) = x * by
type Box = {wide: i32}
let box: Box = {wide: 3}
out wide = box.wide
state count = 2
out mode = Mode.busy
out scaled = scale(count, 5)
test "sums" { expect 1 + 1 == 2 }
)");
  click("outline/States/count");
  ASSERT_TRUE(has("inspector/name", "count"));
  fill("inspector/name", "total");
  fill("inspector/type", "i32");
  click("inspector/local");
  click("inspector/comment");
  type("100% ##sure");
  // Going to another card keeps what was typed.
  click("outline/Types/Mode");
  fill("inspector/part/1/name", "working");
  click("inspector/part/add");
  click("inspector/part/0/remove");
  click("outline/Types/Box");
  fill("inspector/part/0/name", "width");
  click("outline/Functions/scale");
  click("inspector/parameter/1/up");
  fill("inspector/parameter/0/name", "factor");
  click("outline/Tests/sums");
  fill("inspector/ticks", "many");
  ASSERT_TRUE(has("toast", HasSubstr("not 'many'")));
  fill("inspector/ticks", "30");
  EXPECT_THAT(saved(), testing::AllOf(HasSubstr("type Mode = enum {working, case3}\n"),
                                      HasSubstr("fn scale(factor: i32, x: i32) = x * factor\n"),
                                      HasSubstr("local state total: i32 = 2\n"), HasSubstr("scale(5, total)"),
                                      HasSubstr("test \"sums\" for 30")));
  EXPECT_THAT(read(), HasSubstr("# 100% ##sure\nlocal state"));
  EXPECT_THAT(read(), HasSubstr("let box: Box = {width: 3}\nout wide = box.width"));
  EXPECT_TRUE(has("output/mode", "working"));
  close();
}

TEST_F(Editing, TheInspectorEditsSocketsAndShowsRefusals) {
  edit_source("let POINT = {a: 1, b: true, c: \"x\"}\nlet OTHER = 1\nout p = POINT\nout q = OTHER\n");
  click("outline/Constants/POINT");
  fill("inspector/socket/0/label", "first");
  click("inspector/socket/0/down");
  click("inspector/socket/2/remove");
  fill("inspector/name", "OTHER");
  ASSERT_TRUE(has("refusal", HasSubstr("OTHER")));
  EXPECT_THAT(saved(), HasSubstr("let POINT = {b: true, first: 1}\n"));
  EXPECT_TRUE(lacks("refusal"));
  close();
}

TEST_F(Editing, TheOutlineAddsAndUndoLeavesAFunctionThatItRemoves) {
  edit_source("out one = 1\n");
  click("outline/add/Functions");
  type("twice\n");
  double_click("outline/Functions/twice");
  ASSERT_TRUE(has("inspector/title", "Function"));
  click("inspector/parameter/add");
  ASSERT_TRUE(has("inspector/parameter/1/name", "p2"));
  press("ctrl+z ctrl+z");
  double_click("outline/Functions/function");
  press("ctrl+z");
  ASSERT_TRUE(has("outline/group/Functions", "0"));
  ASSERT_TRUE(has("inspector/title", "game"));
  press("ctrl+y ctrl+shift+z ctrl+y");
  ASSERT_TRUE(has("crumb/twice"));

  click("outline/add/Modules");
  click("modules/std.draw");
  ASSERT_TRUE(has("outline/Modules/draw"));
  click("outline/Functions/twice", Right);
  click("outline/menu/Delete");
  fill("outline/filter", "one");
  EXPECT_TRUE(has("outline/Outputs/one"));
  EXPECT_TRUE(lacks("outline/Modules/draw"));
  EXPECT_EQ(saved(), "use std.draw\nout one = 1\n");
  close();
}

TEST_F(Editing, TheTextViewFollowsTheSelectionAndKeepsWhatIsTyped) {
  edit_source("let A = 1\nlet B = 2\nout sum = A + B\n");
  press("alt+6");
  click("outline/Constants/B");
  ASSERT_TRUE(has("text/line/2", "selected"));
  click("text/line/1");
  ASSERT_TRUE(has("inspector/name", "A"));

  press("ctrl+End");
  type("out Words = \"Quick, {A}!\" ++ (");
  press("Escape");
  ASSERT_TRUE(has("text/notice", HasSubstr("Line 4")));
  press("ctrl+q");
  click("draft/Go back");
  ASSERT_TRUE(has("text", HasSubstr("out Words = \"Quick, {A}!\" ++ (")));

  click("text");
  press("ctrl+End");
  type("lost)");
  EXPECT_THAT(saved(), HasSubstr("++ (lost)"));
  ASSERT_TRUE(has("problem/0", HasSubstr("lost")));
  ASSERT_TRUE(has("toolbar/state", HasSubstr("1 error")));
  EXPECT_TRUE(has("output/sum", "3"));
  click("problem/0");
  ASSERT_TRUE(has("inspector/problem", HasSubstr("lost")));
  ASSERT_TRUE(has("text/line/4", "selected"));
  click("outline/Constants/B");
  fill("inspector/name", "C");
  ASSERT_TRUE(has("text", testing::AllOf(HasSubstr("A + C"), Not(HasSubstr("#")))));
  close();
}

TEST_F(Editing, UndoInTheTextViewTakesBackOnlyWhatWasJustTyped) {
  edit_source("let a_long_name = 1\nout sum = a_long_name\n");
  press("alt+6");
  click("text");
  press("ctrl+End");
  type("out b = 12345");
  press("Tab");
  ASSERT_TRUE(has("text", testing::EndsWith("12345  ")));
  press("ctrl+z ctrl+z");
  ASSERT_TRUE(has("text", testing::EndsWith("12345")));
  press("Escape");
  ASSERT_TRUE(has("output/b", "12345"));
  click("outline/Constants/a_long_name");
  fill("inspector/name", "a");
  ASSERT_TRUE(has("text", HasSubstr("sum = a\n")));
  click("text");
  press("ctrl+z ctrl+z ctrl+z ctrl+End");
  type("out c = 7");
  EXPECT_THAT(saved(), HasSubstr("out sum = a\nout b = 12345\nout c = 7\n"));
  close();
}

TEST_F(Editing, NoKeyIsLostWhilePopupsOpenAndClose) {
  edit_source("out one = 1\n");
  press("ctrl+shift+p t e x t space p Return ctrl+shift+p o u t l i n e Return F1");
  EXPECT_TRUE(has("keys/Undo", "Ctrl+Z"));
  EXPECT_TRUE(has("panel/Text"));
  EXPECT_TRUE(lacks("panel/Outline"));
  press("Escape");
  click("text");
  press("ctrl+a ctrl+c End ctrl+End ctrl+v BackSpace Left Left Left Left s ctrl+Return");
  EXPECT_TRUE(has("output/ones", "1"));
  close();
}

}  // namespace
}  // namespace toco
