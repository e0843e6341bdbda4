#include <gmock/gmock.h>

#include "tests/scene/sample.h"

namespace toco::editor {
namespace {

using Shows = Socket::Shows;
using testing::ElementsAre;
using testing::HasSubstr;

template <class Items>
std::vector<std::string> labels(const Items& items) {
  std::vector<std::string> all;
  for (const auto& item : items) all.push_back(item.label);
  return all;
}

class Constructs : public testing::Test {
 protected:
  Constructs() {
    sample.analyse();
    scene = sample.scene();
  }
  const Box& box(std::string_view name) { return *scene.find(sample.id(name)); }
  const Box& call(std::string_view operation) {
    return scene.boxes.at(std::ranges::find(scene.boxes, operation, &Box::operation) - scene.boxes.begin());
  }
  const Box& source(const Socket& socket) { return *scene.find(socket.source.value_or(Outlet{}).node); }

  Sample sample = Sample::of_file(TOCO_SOURCE_DIR "/tests/scene/constructs.toco");
  Scene scene;
};

TEST_F(Constructs, HaveNoProblems) {
  for (const Box& one : scene.boxes) {
    for (const Problem& problem : one.problems) ADD_FAILURE() << problem.message;
  }
}

TEST_F(Constructs, SelectHasRows) {
  const Box& select = source(box("shape").sockets[1]);
  EXPECT_THAT(labels(select.sockets), ElementsAre("when", "then", "when", "then", "otherwise", "row"));
  EXPECT_EQ(select.sockets[3].shows, Shows::Case);
  EXPECT_EQ(select.sockets[4].inlet.kind, Inlet::Kind::Otherwise);
  EXPECT_TRUE(select.plugs[0].look.dashed);
  EXPECT_EQ(box("size").sockets[0].inlet.kind, Inlet::Kind::Condition);
  EXPECT_EQ(box("size").sockets[3].source, (Outlet{sample.id("shape"), "box.x"}));
}

TEST_F(Constructs, StateHasValueInitialAndNext) {
  EXPECT_THAT(labels(box("jumps").plugs), ElementsAre("value"));
  EXPECT_THAT(labels(box("jumps").sockets), ElementsAre("initial", "next"));
  EXPECT_EQ(box("jumps").plugs[0].look.tint, Tint::Integer);
}

TEST_F(Constructs, CallsNameTheirParametersAndOuts) {
  EXPECT_THAT(labels(call("fold").sockets), ElementsAre("xs", "start", "function"));
  const Box& text = call("draw.text");
  EXPECT_THAT(labels(text.sockets), ElementsAre("content", "at", "size", "color", "bold", "anchor", "font",
                                                "width", "spacing", "outline", "outline_color"));
  EXPECT_EQ(text.sockets[1].shows, Shows::Reference);
  EXPECT_EQ(text.sockets[3].text, "draw.WHITE");
  EXPECT_EQ(text.sockets[4].shows, Shows::Bool);
  EXPECT_EQ(text.sockets[5].inlet.kind, Inlet::Kind::Argument);
  EXPECT_EQ(text.sockets[5].text, "vec2(0, 0)");
  const Box& fall = box("fall");
  EXPECT_THAT(labels(fall.plugs), ElementsAre("", "landed", "speed"));
  EXPECT_TRUE(fall.plugs[1].look.dashed);
  EXPECT_EQ(fall.plugs[2].look.tint, Tint::Float);
  EXPECT_EQ(fall.opens, (CanvasRef{Project::main, sample.id("bounce")}));
}

TEST_F(Constructs, SocketsShowLiterals) {
  EXPECT_EQ(box("SKY").sockets[0].color, 0x74b6f2ff);
  EXPECT_EQ(call("draw.circle").sockets[2].color, 0xff8033ff);
  EXPECT_EQ(box("ORIGIN").sockets[1].numbers.at(0).value, -20);
  EXPECT_EQ(box("TITLE").sockets[0].text, "50% ##off\nnow");
  EXPECT_EQ(box("LEVEL").sockets[0].columns, 6);
  EXPECT_EQ(box("lift").sockets[0].shows, Shows::Curve);
  EXPECT_EQ(box("lift").sockets[0].numbers.size(), 8);
  EXPECT_EQ(call("draw.canvas").sockets[0].numbers.size(), 2);
  EXPECT_EQ(box("_1").kind, CardKind::Reroute);
}

TEST_F(Constructs, FramesHoldTheirCardsAndWiresCrossTheirBorders) {
  const Box& outer = source(box("dots").sockets[1]);
  const Box& inner = source(box("row").sockets[1]);
  EXPECT_THAT(labels(outer.plugs), ElementsAre("", "i"));
  EXPECT_EQ(inner.frame, outer.id);
  EXPECT_EQ(outer.sockets.at(0).inlet, (Inlet{Inlet::Kind::Result, outer.id}));
  const auto captured = std::ranges::find(scene.links, sample.id("i"), [&](const Link& link) {
    const bool enters = scene.boxes[link.to_box].frame == inner.id;
    return enters ? scene.boxes[link.from_box].plugs[link.plug].outlet.node : StableId{};
  });
  ASSERT_NE(captured, scene.links.end());
  ASSERT_EQ(captured->crossings.size(), 1);
  EXPECT_FALSE(inner.rect.grown(-1).contains(captured->crossings[0]));
}

TEST_F(Constructs, AFunctionHasParametersAndAResult) {
  const Scene twice = sample.scene(sample.id("twice"));
  EXPECT_EQ(twice.find(sample.id("twice"))->kind, CardKind::Result);
  EXPECT_EQ(twice.links.size(), 2);
  const Scene bounce = sample.scene(sample.id("bounce"));
  const Box& parameters = *bounce.find(sample.id("damping"));
  EXPECT_THAT(labels(parameters.plugs), ElementsAre("height", "damping"));
  EXPECT_EQ(parameters.sockets.at(0).text, "0.8");
}

TEST_F(Constructs, ShiftingMovesWhatIsInsideAndTheWires) {
  const Box& frame = source(box("dots").sockets[1]);
  const Spot before = box("row").rect.min;
  shift(scene, {frame.id, box("row").id}, {30, 40});
  EXPECT_EQ(box("row").rect.min, (before + Spot{30, 40}));
  for (const Link& link : scene.links) {
    EXPECT_EQ(link.path.front(), scene.boxes[link.from_box].plugs[link.plug].pin);
    EXPECT_EQ(link.path.back(), scene.boxes[link.to_box].sockets[link.socket].pin);
  }
}

TEST(Scene, AProblemInAFunctionIsAlsoOnItsCardAndItsCall) {
  Sample sample("fn f(x) { let y = x + \"a\"  return y }\nlet it = f(1.5)\nout it");
  sample.analyse();
  const Scene scene = sample.scene();
  EXPECT_EQ(scene.find(sample.id("f"))->problems.size(), 1);
  ASSERT_EQ(scene.find(sample.id("it"))->problems.size(), 1);
  EXPECT_THAT(scene.find(sample.id("it"))->problems[0].message, HasSubstr("text"));
  EXPECT_EQ(sample.scene(sample.id("f")).find(sample.id("y"))->problems.size(), 1);
}

TEST(Scene, TheUserChoosesBetweenNamesAndWires) {
  Sample sample("let K = 1\nin u: i32\nlet it = K + u");
  const auto shown = [&] {
    const Scene scene = sample.scene();
    const Box& box = *scene.find(sample.id("it"));
    return std::pair(box.sockets[0].shows, box.sockets[1].shows);
  };
  EXPECT_EQ(shown(), std::pair(Shows::Reference, Shows::Wire));
  sample.graph().placements[sample.id("it")].references = {{sample.id("K"), false}, {sample.id("u"), true}};
  EXPECT_EQ(shown(), std::pair(Shows::Wire, Shows::Reference));
}

TEST(Scene, AFormulaHasItsNumbersAndUnfilledSockets) {
  Sample sample("let it = speed * -2.5 - 1 + ?");
  const Scene scene = sample.scene();
  const Box& box = scene.boxes.at(0);
  ASSERT_EQ(box.numbers.size(), 2);
  EXPECT_EQ(std::pair(box.numbers[0].value, box.numbers[1].value), std::pair(-2.5, 1.0));
  EXPECT_TRUE(box.formula_box.contains(box.numbers[1].rect.center()));
  EXPECT_THAT(labels(box.sockets), ElementsAre("speed", "?"));
  EXPECT_TRUE(box.sockets[0].missing && box.sockets[1].missing);
}

TEST(Scene, ABypassedCardShowsWhatPassesThrough) {
  Sample sample("in u: f32\nlet it = 2 * u");
  sample.graph().placements[sample.graph()[sample.value("it")].id].bypassed = true;
  const Scene scene = sample.scene();
  const Box& box = *scene.find(sample.id("it"));
  EXPECT_TRUE(box.bypassed && box.sockets[1].passes);
}

TEST(Scene, IsBuiltOfProgramsWithErrors) {
  for (const auto& entry :
       std::filesystem::directory_iterator(TOCO_SOURCE_DIR "/tests/compiler/cases/errors")) {
    if (entry.path().extension() != ".toco") continue;
    Sample sample = Sample::of_file(entry.path());
    for (const StableId canvas : sample.canvases()) {
      const Scene scene = sample.scene(canvas);
      for (const Box& box : scene.boxes) EXPECT_GT(box.rect.size().x, 0) << entry.path();
    }
  }
}

}  // namespace
}  // namespace toco::editor
