#include <gmock/gmock.h>

#include "compiler/text/load.h"
#include "graph-editor/canvas/pasted_text.h"
#include "graph-editor/edit/commands.h"
#include "graph-editor/model/catalogue.h"
#include "graph-editor/model/revision.h"
#include "graph-editor/model/type_name.h"

namespace toco::editor {
namespace {

using testing::Contains;
using testing::Not;

constexpr CanvasRef top{Project::main, {}};

Project project_of(std::string source) {
  Diagnostics ignored;
  return load_source(std::move(source), ignored);
}

std::vector<std::string> titles(const std::vector<Entry>& entries, std::string_view query,
                                const Wanted& wanted = {}) {
  std::vector<std::string> found;
  for (const std::size_t i : search(entries, query, wanted)) found.push_back(entries[i].title);
  return found;
}

TEST(TypeNames, AreThoseThatUsersKnow) {
  const Project project = project_of(
      "use std.draw\nout a = {at: [vec2(0, 0)], cells: grid(1, 1, (x, y) => draw.WHITE), n: tick,\n"
      "  picture: [draw.canvas(vec2(1, 1))], turn: vec4(0, 0, 0, 1), art: asset(\"\")}\n");
  Diagnostics ignored;
  const Survey found = survey(project, ignored);
  const graph::Graph& graph = project[Project::main].graph;
  const WireFact* fact = found.find({Project::main, graph[graph[graph::Graph::root].members.back()].id});
  ASSERT_NE(fact, nullptr);
  EXPECT_EQ(type_name(*fact->type),
            "{art: asset, at: [vec2], cells: [draw.Color, 2], n: i32, picture: [draw.Command], turn: vec4}");
}

TEST(Catalogue, FuzzyScoresFavourWholeNamesWordStartsAndRuns) {
  EXPECT_FALSE(fuzzy_score("xm", "max"));
  EXPECT_FALSE(fuzzy_score("a", ""));
  EXPECT_EQ(fuzzy_score("", "any"), 0);
  EXPECT_GT(fuzzy_score("sin", "sin"), fuzzy_score("sin", "sine"));
  EXPECT_GT(fuzzy_score("sin", "sine"), fuzzy_score("sin", "asin"));
  EXPECT_GT(fuzzy_score("fb", "from_bits"), fuzzy_score("fb", "fable"));
  EXPECT_EQ(fuzzy_score("FIT ALL", "Fit all"), fuzzy_score("fitall", "Fit all"));
}

TEST(Catalogue, TheLikeliestEntryComesFirst) {
  const auto entries = catalogue(project_of("# How fast.\nlet speed = 3.0"), top, nullptr);
  const std::pair<const char*, const char*> cases[] = {
      {"drec", "draw.rect"}, {"circle", "draw.circle"},    {"if", "Select"}, {"map", "map"},
      {"add", "+"},          {"color", "Colour"},          {"spe", "speed"}, {"text", "text"},
      {"state", "State"},    {"pressed", "input.pressed"}, {"*", "*"},       {"curve", "curve"},
      {"times", "*"}};
  for (const auto& [query, first] : cases) EXPECT_EQ(titles(entries, query).at(0), first) << query;
  EXPECT_EQ(entries[search(entries, "speed").at(0)].doc, "How fast.");
}

TEST(Catalogue, ThePartsOfTheLibraryAreFoundByWhatTheyDo) {
  const auto entries = catalogue(project_of("let a = 1"), top, nullptr);
  const std::pair<const char*, const char*> cases[] = {
      {"lerp", "mix"},
      {"screen shake", "motion.shake"},
      {"state machine", "logic.machine"},
      {"rate of fire", "timing.cooldown"},
      {"dice", "random.integer"},
  };
  for (const auto& [query, wanted] : cases) EXPECT_THAT(titles(entries, query), Contains(wanted)) << query;
  EXPECT_EQ(entries[search(entries, "length").at(0)].doc, "The length of a vector of floats.");
}

TEST(Catalogue, WordsAreFoundInAnyOrder) {
  const auto entries = catalogue(project_of("let a = 1"), top, nullptr);
  const std::pair<const char*, const char*> cases[] = {
      {"play sound", "sound.play"},
      {"play a sound on hit", "sound.play"},
      {"follow this", "motion.follow"},
  };
  for (const auto& [query, first] : cases) EXPECT_EQ(titles(entries, query).at(0), first) << query;
  const auto savers = titles(entries, "save file");
  EXPECT_THAT((std::vector{savers.at(0), savers.at(1)}),
              testing::UnorderedElementsAre("files.keep", "files.save"));
  EXPECT_THAT(titles(entries, "play zebra"), testing::IsEmpty());
}

TEST(Catalogue, ItOffersWhatFitsAWire) {
  const auto entries = catalogue(project_of("let a = 1"), top, nullptr);
  TypeTable types;
  const Type* flag = types.scalar(Scalar::Bool);
  const auto takers = titles(entries, "", {Wanted::End::Operand, flag});
  EXPECT_THAT(takers, testing::IsSupersetOf({"and", "latch", "Select"}));
  EXPECT_THAT(takers, Not(Contains("sqrt")));
  const auto givers = titles(entries, "", {Wanted::End::Result, flag});
  EXPECT_THAT(givers, testing::IsSupersetOf({"<", "input.held"}));
  EXPECT_THAT(givers, Not(Contains("draw.rect")));
  const Entry& select = entries[search(entries, "Select").at(0)];
  EXPECT_EQ(select.text(select.operand_for(flag)), "1 when ? else 0");
}

TEST(Catalogue, ItFollowsScopesAndTheNamesOfModules) {
  const Project project =
      project_of("use std.draw as d\nlet outer = 1\nfn f(min) { let inner = 2  return inner }");
  const graph::Graph& graph = project[Project::main].graph;
  const auto inside =
      catalogue(project, {Project::main, graph[graph[graph::Graph::root].members.back()].id}, nullptr);
  EXPECT_THAT(titles(inside, ""), testing::IsSupersetOf({"outer", "inner", "d.rect"}));
  EXPECT_THAT(titles(inside, ""), Not(Contains("draw.rect")));
  EXPECT_THAT(titles(inside, ""), Contains("min").Times(1));
  EXPECT_THAT(titles(catalogue(project, top, nullptr), ""), Not(Contains("inner")));
}

TEST(Catalogue, EveryEntryHasADocAndCanBeAddedWithNoFaultButItsHoles) {
  const Project empty = project_of("");
  for (const Entry& entry : catalogue(empty, top, nullptr)) {
    SCOPED_TRACE(entry.title + ": " + entry.text());
    EXPECT_NE(entry.doc, "");
    if (entry.title == "Expect" || entry.title == "Use") continue;
    Project project = empty;
    const Outcome outcome = execute(project, {"", top, {AddText{{}, entry.text()}}});
    ASSERT_FALSE(outcome.refusal) << outcome.refusal->reason;
    for (const Diagnostic& each : analyse(make_revision(std::move(project))).diagnostics) {
      EXPECT_TRUE(is_warning(each.code) || each.code == DiagCode::Hole) << each.message;
    }
  }
}

TEST(PastedText, LosesWhatAChatAdds) {
  EXPECT_EQ(canvas::clean_pasted("Try this:\r\n```toco\r\nlet\u00a0a = 1\r\n```\r\nand\r\n```\r\nout a```"),
            "let a = 1\nout a\n");
  EXPECT_EQ(canvas::clean_pasted("```1 + 2```"), "1 + 2\n");
  EXPECT_EQ(canvas::clean_pasted("\ufefflet a = “hi”"), "let a = \"hi\"");
  const std::string kept = "let a = \"“\\\"\u00a0``` ”\"\n";
  EXPECT_EQ(canvas::clean_pasted(kept), kept);
}

}  // namespace
}  // namespace toco::editor
