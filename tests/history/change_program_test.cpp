#include "tests/history/support.h"

namespace toco {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

struct Edit {
  std::string shown;  ///< The output `shown` on the first tick after it.
  std::vector<std::string> report;
};

/// Runs `before` for three ticks, and then `after`, on both back ends.
Edit edit(const std::string& before, const std::string& after) {
  std::vector<Edit> edits;
  for (const Backend backend : {Backend::Interpreter, Backend::Cpu}) {
    Machine machine(build(before));
    run(machine, 3);
    const StateChanges changes = machine.change_program(build(after, backend));
    machine.step();
    edits.push_back({output(machine, "shown"), messages(changes)});
    machine.change_program(build("out nothing = 0"));
    EXPECT_EQ(machine.heap().live_bytes(), 0U);
  }
  EXPECT_EQ(edits[0].shown, edits[1].shown);
  return edits[0];
}

TEST(ChangeProgram, StatesGoByNameAndNotByPosition) {
  const Edit done =
      edit("state a = 0 state b = 0 state c = 0 next a = a + 1 next b = b + 10 out o = a + b + c",
           "state z = tick * 100 + a state b = 0 state a = 0 out shown = {a, b, z}");
  EXPECT_EQ(done.shown, "{\"a\": 3, \"b\": 30, \"z\": 303}");
  EXPECT_THAT(done.report, ElementsAre("`z` is new", "`c` is gone"));
}

const std::string adder = "fn add(by) = { state n = 0 next n = n + by return n } ";

TEST(ChangeProgram, ANewCallDisturbsNoOther) {
  EXPECT_EQ(edit(adder + "let a = add(1) let b = add(10) out o = a + b",
                 adder + "let c = add(0) let b = add(0) let a = add(0) out shown = [a, b, c]")
                .shown,
            "[3, 30, 0]");
}

TEST(ChangeProgram, AStateThatMovedIsFoundByItsNameIfThatIsUnique) {
  EXPECT_EQ(edit(adder + "let a = add(1) out o = a", adder + "out shown = add(1)").shown, "3");
  EXPECT_EQ(edit(adder + "let a = add(1) let b = add(10) out o = a + b",
                 adder + "let d = add(10) let c = add(1) out shown = [c, d]")
                .shown,
            "[0, 0]");
}

TEST(ChangeProgram, FieldsAreKeptConvertedAddedAndReset) {
  const Edit done = edit(R"(state p = {x: 0, y: 1e20, old: 1, name: 4, t: "a"}
                            next p = {p with x: p.x - 1, t: p.t ++ "b"} out o = p)",
                         R"(state p = {hp: tick + 7, x: 0.0, y: 0, name: "new", t: ""} out shown = p)");
  EXPECT_EQ(done.shown, R"({"hp": 10, "name": "new", "t": "abbb", "x": -3.0, "y": 2147483647})");
  EXPECT_THAT(done.report,
              UnorderedElementsAre("`p.hp` is new", "`p.name` is reset: it was i32, and is now text",
                                   "`p.x` is converted from i32 to f32", "`p.y` is converted from f32 to i32",
                                   "`p.old` is gone"));
}

TEST(ChangeProgram, NewFieldsOfItemsComeFromTheInitialItemOfThatIndex) {
  const Edit done = edit("state xs = [{a: 1}] next xs = [{a: 5}, {a: 6}, {a: 7}] out o = xs",
                         "state xs = [{a: 0, b: [8]}, {a: 0, b: [9]}] out shown = xs");
  EXPECT_EQ(done.shown, R"([{"a": 5, "b": [8]}, {"a": 6, "b": [9]}, {"a": 7, "b": []}])");
  EXPECT_THAT(done.report, ElementsAre("`xs[].b` is new"));
}

TEST(ChangeProgram, GridsKeepTheirSizesButNotAnotherRank) {
  const std::string before = "state g = grid(2, 2, (x, y) => x + 2 * y) out o = g";
  EXPECT_EQ(edit(before, "state g = grid(1, 1, (x, y) => 0.5) out shown = g").shown,
            "[[0.0, 1.0], [2.0, 3.0]]");
  EXPECT_EQ(edit(before, "state g = [9] out shown = g").shown, "[9]");
}

TEST(ChangeProgram, EnumCasesGoByName) {
  const std::string before = "type E = enum {a, b: i32} state e = E.a next e = E.b(tick) out o = e";
  EXPECT_EQ(edit(before, "type F = enum {c: text, b: f64, a} state e = F.a out shown = e.b").shown, "2.0");
  const Edit lost = edit(before, "type E = enum {a, c} state e = E.c out shown = e");
  EXPECT_EQ(lost.shown, "c");
  EXPECT_THAT(lost.report, ElementsAre("`e` is reset if it was `b`, a case that is gone"));
}

TEST(ChangeProgram, CopiesInEachStayWithTheirKeys) {
  const std::string before = R"(out shown = each([1, 2], k => k, k => {
    state r = {n: 0} next r = {n: r.n + k} state t = 1 return r.n + t }))";
  const std::string after = R"(out shown = each(KEYS, k => k, k => {
    state r = {n: 0, m: 4} state t = "t" state fresh = k * 100 return "{r.n} {r.m} {t} {fresh}" }))";
  const auto with_keys = [&](const char* keys) {
    return std::string(after).replace(after.find("KEYS"), 4, keys);
  };
  EXPECT_EQ(edit(before, with_keys("[1, 2]")).shown, R"(["3 4 t 100", "6 4 t 200"])");
  EXPECT_EQ(edit(before, with_keys("[2, 3, 1]")).shown, R"(["6 4 t 200", "0 4 t 300", "3 4 t 100"])");
}

TEST(ChangeProgram, CopiesInNestedEachesGetNewFieldsAndStates) {
  const std::string around = "out shown = each([1, 2], a => a, a => each([10], b => b, b => {";
  EXPECT_EQ(edit(around + "state r = {n: 0} next r = {n: r.n + a} return r.n}))",
                 around + "state r = {n: 0, m: 4} state s = a + b return [r.n, r.m, s]}))")
                .shown,
            "[[[3, 4, 11]], [[6, 4, 12]]]");
}

TEST(ChangeProgram, HeldInputsAndWishesFollowTheirNames) {
  Machine machine(build("in a: i32 in b: i32 out x = a out y = b"));
  machine.want(*machine.find_output("y"), false);
  give(machine, "a", "5");
  machine.step();
  machine.change_program(build("in c: i32 = 2 in a: f32 out y = a out x = a out z = c"));
  machine.step();
  EXPECT_EQ(output(machine, "x") + output(machine, "y") + output(machine, "z"), "5.0absent2");
}

TEST(ChangeProgram, BeforeTheFirstTickThereIsNothingToKeep) {
  Machine machine(build("state a = 1 out o = a"));
  EXPECT_THAT(machine.change_program(build("state a = 2 out o = a")), IsEmpty());
  machine.step();
  EXPECT_EQ(output(machine, "o"), "2");
}

TEST(ChangeProgram, ChangesNothingIfAnInitialValuePassesTheLimit) {
  Machine machine(build("state p = {a: [1]} next p = {a: p.a ++ [tick]} out o = p.a"),
                  {.memory_limit = 1 << 20});
  machine.step();
  const auto greedy = build("state p = {a: [1], b: range(9000000 + tick)} out o = p");
  EXPECT_THAT(error_of([&] { machine.change_program(greedy); }), HasSubstr("memory limit"));
  machine.step();
  EXPECT_EQ(output(machine, "o"), "[1, 0]");
}

TEST(GivenInputs, AreEventsAndRealChanges) {
  Machine machine(build("in a: [text] in e: event i32 out o = {a, e}"));
  const auto given_after = [&](const char* name, const char* json) {
    machine.step();
    give(machine, name, json);
    give(machine, name, json);
    return machine.given_inputs().size();
  };
  EXPECT_EQ(given_after("a", R"(["x"])"), 1U);
  EXPECT_EQ(given_after("a", R"(["x"])"), 0U);
  EXPECT_EQ(given_after("a", R"(["y"])"), 1U);
  EXPECT_EQ(given_after("e", "0"), 1U);
  EXPECT_EQ(given_after("e", "0"), 1U);
}

}  // namespace
}  // namespace toco
