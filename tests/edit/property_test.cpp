// Random commands, aimed at what the canvas shows. TOCO_COMMANDS sets how many each program gets, and
// TOCO_FIRST_SEED which; with the former, the refusals are listed by reason.
#include <fmt/core.h>

#include <random>

#include "compiler/graph/value_reuse.h"
#include "compiler/graph/walk.h"
#include "compiler/versions/conflicts.h"
#include "compiler/versions/diff.h"
#include "compiler/versions/merge.h"
#include "graph-editor/document/document.h"
#include "graph-editor/document/retext.h"
#include "graph-editor/model/scene.h"
#include "tests/edit/support.h"
#include "vm/scratch_folder.h"
#include "vm/text_file.h"

namespace toco::editor {
namespace {

namespace fs = std::filesystem;
using graph::NodeKind;
using Texts = std::vector<std::string>;

const Texts values = {"1",
                      "-2.5",
                      "true",
                      "\"a{tick}b\"",
                      "\"\"",
                      "a * a + b",
                      "x",
                      "sin(?)",
                      "[1, ?]",
                      "{x: 1, y: ?}",
                      "? when ? else ?",
                      "map(?, x => x + 1)",
                      "counter(true)",
                      "draw.rect(?, ?, ?)",
                      "? |> abs()",
                      "{ let x = 1  return x }",
                      "1 + # why\n 2",
                      "{? with x: 1}",
                      "?[0].y",
                      "timer(3, tick == 1)",
                      "(("};
const Texts definitions = {"state s = 0\nnext s = s + 1",
                           "out o = ?",
                           "in i: f32",
                           "let x = tick # now",
                           "fn f(x, y = 1) = x + y",
                           "type E = enum {a, b: f32}",
                           "type R = {x: f32}",
                           "test \"t\" { expect ? }",
                           "return 1",
                           "f(1)",
                           "use std.input"};
const Texts names = {"a", "x", "s", "f", "speed", "length", "vec2", "draw", "", "next", "_3", "2", "x.y"};
const Texts types = {"", "f32", "[vec2]", "E", "draw.Color", "{x: i32}", "enum {a, c}"};

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  /// With `harmless`, only commands that keep behaviour.
  Change next(const Revision& revision, bool harmless) {
    const graph::Graph& graph = revision.project[Project::main].graph;
    CanvasRef canvas{Project::main, StableId{}};
    if (below(3) == 0) canvas.id = node(graph, {NodeKind::Function, NodeKind::Test});
    scene_ = build_scene(revision, canvas, nullptr, estimate_width);
    if (scene_.boxes.empty()) return {"", canvas, {AddText{canvas.id, pick(definitions)}}};
    Change change{"", canvas, {harmless ? harmless_command(graph) : any_command(revision.project)}};
    if (!harmless && below(8) == 0) change.commands.push_back(any_command(revision.project));
    return change;
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }
  template <class Item>
  Item pick(const std::vector<Item>& items) {
    return items.empty() ? Item{} : items[below(items.size())];
  }
  const Box& box() { return scene_.boxes[below(scene_.boxes.size())]; }
  Point point() { return {static_cast<int>(below(900)) - 300, static_cast<int>(below(900)) - 300}; }
  int step() { return below(2) == 0 ? -1 : 1; }

  StableId node(const graph::Graph& graph, std::initializer_list<NodeKind> kinds) {
    std::vector<StableId> found;
    for (const graph::Node& each : graph.nodes) {
      if (std::ranges::count(kinds, each.kind) > 0) found.push_back(each.id);
    }
    return pick(found);
  }

  std::vector<StableId> cards() {
    std::vector<StableId> ids{box().id};
    while (below(3) != 0) ids.push_back(box().id);
    return ids;
  }

  StableId card(CardKind kind) {
    std::vector<StableId> found;
    for (const Box& each : scene_.boxes) {
      if (each.kind == kind) found.push_back(each.id);
    }
    return found.empty() ? scene_.canvas.id : pick(found);
  }
  StableId room() { return below(2) == 0 ? card(CardKind::Frame) : scene_.canvas.id; }

  Inlet inlet(bool (*fits)(const Socket&) = nullptr) {
    std::vector<Inlet> found;
    for (const Box& each : scene_.boxes) {
      for (const Socket& socket : each.sockets) {
        if (fits == nullptr || fits(socket)) found.push_back(socket.inlet);
      }
    }
    return pick(found);
  }
  Inlet wire() {
    return inlet([](const Socket& socket) { return socket.source.has_value(); });
  }
  Inlet item() {
    return inlet([](const Socket& socket) { return socket.removable; });
  }
  Outlet outlet() { return pick(box().plugs).outlet; }

  Command harmless_command(const graph::Graph& graph) {
    switch (below(11)) {
      case 0: return Reroute{wire(), point()};
      case 1: return ShowByName{wire(), below(2) == 0};
      case 2: return Expand{card(CardKind::Formula)};
      case 3: return Collapse{cards()};
      case 4:
        return Rename{node(graph, {NodeKind::Let, NodeKind::State, NodeKind::Function, NodeKind::Parameter,
                                   NodeKind::Call}),
                      pick(names)};
      case 5: return SetComment{box().id, below(2) == 0 ? "" : "One\n\ntwo"};
      case 6: return Move{{{box().id, point()}, {box().id, point()}}, scene_.canvas.id};
      case 7:
      case 8: return Group{cards(), below(3) == 0 ? pick(names) : ""};
      default: return Ungroup{node(graph, {NodeKind::Call})};
    }
  }

  std::string next_of_some_state(const graph::Graph& graph) {
    Texts states;
    for (const graph::Node& each : graph.nodes) {
      if (each.kind == NodeKind::State) states.push_back(each.name);
    }
    const std::string state = pick(states);
    return "next " + state + " = " + pick(values);
  }

  Command any_command(const Project& project) {
    const graph::Graph& graph = project[Project::main].graph;
    switch (below(34)) {
      case 0: return AddText{room(), pick(values), point()};
      case 1: return AddText{room(), below(3) == 0 ? next_of_some_state(graph) : pick(definitions), point()};
      case 2: return AddText{room(), pick(below(3) == 0 ? definitions : values), point(), outlet(), inlet()};
      case 3: return AddText{room(), copy_text(project, Project::main, cards()), point()};
      case 4: return Delete{cards(), below(2) == 0};
      case 5: return Delete{{node(graph, {NodeKind::Parameter, NodeKind::Use, NodeKind::EnumCase})}};
      case 6: return Duplicate{cards(), point()};
      case 7:
      case 8:
      case 9: return Connect{outlet(), inlet()};
      case 10: return Disconnect{wire()};
      case 11: return Splice{box().id, wire()};
      case 12: return SetValue{inlet(), pick(values)};
      case 13:
        return SetLiterals{
            {{node(graph, {NodeKind::Integer, NodeKind::Float}), below(2) == 0 ? "-1" : "0.5"}}};
      case 14: return SetFormula{box().id, pick(values)};
      case 15:
        return AddInlet{
            inlet([](const Socket& socket) { return socket.inlet.kind >= Inlet::Kind::Condition; })};
      case 16: return RemoveInlet{item()};
      case 17: return ReorderInlet{item(), step()};
      case 18: return SetLabel{item(), pick(names)};
      case 19:
        return Rename{
            below(2) == 0 ? box().id : node(graph, {NodeKind::EnumCase, NodeKind::Use, NodeKind::Output}),
            pick(names)};
      case 20: return SetType{box().id, pick(types)};
      case 21: return SetFlag{node(graph, {NodeKind::Call, NodeKind::State, NodeKind::Input}), below(2) == 0};
      case 22: return SetTestTicks{node(graph, {NodeKind::Test}), below(4)};
      case 23:
        return AddParameter{node(graph, {NodeKind::Function, NodeKind::Lambda}),
                            pick(Texts{"x", "", "k: f32 = 1"})};
      case 24: return ReorderParameter{node(graph, {NodeKind::Parameter}), step()};
      case 25: return Bypass{cards(), below(3) != 0};
      case 26: return Move{{{box().id, point()}}, scene_.canvas.id, room()};
      case 27: return SetBackdrops{scene_.canvas.id, {{"A \"b\"\n", point(), point()}}};
      case 28: return ReplaceText{without_section(syntax::print(graph)) + "\n" + pick(definitions)};
      default: return harmless_command(graph);
    }
  }

  std::mt19937 random_;
  Scene scene_;
};

unsigned setting(const char* name, unsigned otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? static_cast<unsigned>(std::stoul(value)) : otherwise;
}

/// The first is empty.
Texts programs() {
  std::set<fs::path> files;
  for (const char* folder : {"examples", "tests/compiler/cases/language", "tests/compiler/cases/each"}) {
    for (const auto& entry : fs::directory_iterator(fs::path(TOCO_SOURCE_DIR) / folder))
      files.insert(entry.path());
  }
  Texts sources{""};
  for (const fs::path& file : files) {
    if (file.extension() != ".toco") continue;
    std::string source = read_file(file);
    if (source.find("use \"") == std::string::npos) sources.push_back(std::move(source));
  }
  return sources;
}

std::string text_of(const Project& project) { return syntax::print(project[Project::main].graph); }

class RandomCommands : public ::testing::Test {
 protected:
  void TearDown() override {
    if (std::getenv("TOCO_COMMANDS") == nullptr) return;
    for (const auto& [reason, times] : reasons_) fmt::print("{:7} {}\n", times, reason);
  }

  /// Counts the outcome, and gives whether the change was made.
  bool note(const Outcome& outcome) {
    std::string reason;
    bool quoted = false;
    for (const char c : outcome.refusal ? outcome.refusal->reason : "(made)") {
      if (c == '`') quoted = !quoted;
      if (!quoted) reason += c;
    }
    ++reasons_[reason];
    EXPECT_EQ(reason.find("fault in Toco"), std::string::npos);
    return !outcome.refusal;
  }

  static void expect_sound(const Project& project, const Outcome& outcome) {
    const graph::Graph& graph = project[Project::main].graph;
    std::set<StableId> ids;
    for (const graph::Node& node : graph.nodes) EXPECT_TRUE(ids.insert(node.id).second);
    for (const StableId id : outcome.made) EXPECT_TRUE(ids.contains(id));
    for (const auto& [old, id] : outcome.renamed) EXPECT_TRUE(ids.contains(id));
    EXPECT_NO_THROW(syntax::print_verified(graph));
  }

  static unsigned count() { return setting("TOCO_COMMANDS", 12); }
  unsigned seed = setting("TOCO_FIRST_SEED", 1);

 private:
  std::map<std::string, int> reasons_;
};

TEST_F(RandomCommands, LeaveGraphsThatSurviveText) {
  for (const std::string& source : programs()) {
    Generator generator(seed++);
    Diagnostics diagnostics;
    Revision revision{load_source(source, diagnostics)};
    for (unsigned k = 0; k < count() && !HasFailure(); ++k) {
      const std::string before = text_of(revision.project);
      const Change change = generator.next(revision, false);
      SCOPED_TRACE(fmt::format("command {} of kind {}, on\n{}", k, change.commands[0].index(),
                               without_section(before)));
      if (std::holds_alternative<Connect>(change.commands[0]) && k % 4 == 0)
        std::ignore = vet(revision.project, change);
      const Outcome outcome = execute(revision.project, change);
      if (note(outcome)) {
        expect_sound(revision.project, outcome);
      } else {
        EXPECT_EQ(text_of(revision.project), before);
      }
    }
  }
}

/// Compares what their values lack.
void expect_alike(const Project& one, const Project& other) {
  const auto places = [](const graph::Graph& graph) {
    std::vector<std::pair<graph::Location, graph::NodeIndex>> all;
    for (const graph::Node& node : graph.nodes) {
      all.emplace_back(node.location, graph::is_member(node.kind) ? node.owner : graph::Graph::root);
      graph::for_each_wire(node,
                           [&](const graph::Wire& wire) { all.emplace_back(wire.location, wire.from); });
    }
    return all;
  };
  ASSERT_EQ(one.modules.size(), other.modules.size());
  for (std::size_t k = 0; k < one.modules.size(); ++k) {
    const Module& a = one.modules[k];
    const Module& b = other.modules[k];
    EXPECT_EQ(a.path, b.path);
    EXPECT_EQ(a.source, b.source);
    EXPECT_TRUE(a.uses == b.uses);
    EXPECT_TRUE(a.standard || places(a.graph) == places(b.graph));
  }
}

TEST_F(RandomCommands, GiveTheSameRevisionWhenOnlyTheirDefinitionsGoThroughText) {
  int in_part = 0;
  int in_whole = 0;
  for (const std::string& source : programs()) {
    // Each step makes several values of all the modules, which for the games are mostly the library's.
    if (source.find("use std.draw") != std::string::npos && !source.starts_with("# Pong")) continue;
    Generator generator(seed++);
    Diagnostics diagnostics;
    Revision revision = *make_revision(load_source(source, diagnostics));
    for (unsigned k = 0; k < count() && !HasFailure(); ++k) {
      const Change change = generator.next(revision, false);
      Project edited = revision.project;
      if (!note(execute(edited, change))) continue;
      SCOPED_TRACE(
          fmt::format("kind {}, on\n{}", change.commands[0].index(), revision.project[Project::main].source));
      Revision whole = *make_revision(edited);
      if (const auto changes = document::retext(revision, edited)) {
        ++in_part;
        expect_alike(edited, whole.project);
        EXPECT_TRUE(whole.diagnostics.empty());
        EXPECT_TRUE(program_value(edited) == whole.value);
        EXPECT_TRUE(program_value_after(edited, revision.value, *changes) == whole.value);
      } else if (revision.diagnostics.empty()) {
        ++in_whole;
      }
      EXPECT_TRUE(program_value_like(whole.project, revision.value) == whole.value);
      EXPECT_TRUE(program_value_like(whole.project, revision.value, modules_of(revision.value)) ==
                  whole.value);
      revision = std::move(whole);
    }
  }
  EXPECT_GT(in_part, 3 * in_whole);
}

TEST_F(RandomCommands, ThatPromiseToKeepBehaviourKeepItAndTheRunningState) {
  for (const std::string& source : programs()) {
    Generator generator(seed++);
    Diagnostics diagnostics;
    Revision revision{load_source(source, diagnostics)};
    // The interpreter is too slow for the large arrays of some examples.
    if (source.find("use std.draw") != std::string::npos && !source.starts_with("# Pong")) continue;
    Machine plain(interpreted(revision.project), {.threads = 1});
    Machine edited(interpreted(revision.project), {.threads = 1});
    for (unsigned k = 0; k < count() && !HasFailure(); ++k) {
      const std::string before = without_section(text_of(revision.project));
      const Change change = generator.next(revision, true);
      if (!note(execute(revision.project, change))) continue;
      SCOPED_TRACE(fmt::format("kind {}, from\n{}\nto\n{}", change.commands[0].index(), before,
                               without_section(text_of(revision.project))));
      revision = *make_revision(revision.project);
      const std::shared_ptr<Program> program = interpreted(revision.project);
      ASSERT_NE(program, nullptr);
      edited.change_program(program);
      EXPECT_EQ(outputs_of(edited, 1), outputs_of(plain, 1));
    }
  }
}

versions::Content content_of(const Project& project) { return {modules_of(program_value(project))}; }
std::string text_of(const versions::Content& content) { return syntax::print(content.modules[0].graph); }

TEST_F(RandomCommands, MergeAlikeFromEitherSide) {
  using versions::Content;
  for (const std::string& source : programs()) {
    Generator generator(seed++);
    Diagnostics diagnostics;
    const auto edited = [&](Project project) {
      Revision revision{std::move(project)};
      for (unsigned k = 0; k < count() / 4; ++k)
        note(execute(revision.project, generator.next(revision, false)));
      return make_revision(revision.project)->project;
    };
    const Project start = edited(load_source(source, diagnostics));
    const Content base = content_of(start);
    const Content one = content_of(edited(start));
    const Content two = content_of(edited(start));
    SCOPED_TRACE(fmt::format("base\n{}\none\n{}\ntwo\n{}", without_section(text_of(base)),
                             without_section(text_of(one)), without_section(text_of(two))));
    ASSERT_EQ(text_of(merge(base, one, base)), text_of(one));
    ASSERT_EQ(text_of(merge(base, base, one)), text_of(one));
    ASSERT_EQ(text_of(merge(base, one, one)), text_of(one));

    Content forth = merge(base, one, two);
    Content back = merge(base, two, one);
    const std::vector<versions::Conflict> conflicts = conflicts_in(forth);
    ASSERT_EQ(conflicts.empty(), conflicts_in(back).empty());
    // Which definition gives up a name depends on the side.
    if (std::ranges::count(conflicts, versions::ConflictMark::Kind::NameTaken, &versions::Conflict::kind) > 0)
      continue;
    if (!conflicts.empty()) {
      resolve_chosen(forth, [](const auto&) { return true; }, versions::Side::Ours);
      resolve_chosen(back, [](const auto&) { return true; }, versions::Side::Theirs);
    }
    for (const versions::Difference& difference : diff(forth, back)) {
      ASSERT_TRUE(difference.kind >= versions::Difference::Kind::Commented)
          << difference.place << ": " << name_of(difference.kind) << " " << difference.what;
    }
  }
}

void expect_as_loaded(const Document& document) {
  const Revision& revision = *document.revision();
  const auto loaded = make_revision(read_project(document.project_file()), document.file());
  expect_alike(revision.project, loaded->project);
  EXPECT_TRUE(revision.value == loaded->value && program_value(revision.project) == loaded->value);
  EXPECT_EQ(revision.meaning, loaded->meaning);
  EXPECT_EQ(revision.diagnostics.size(), loaded->diagnostics.size());
}

TEST_F(RandomCommands, OfTwoEditorsGiveEachWhatLoadingTheProjectGives) {
  std::string source = "use \"lib.toco\"\n\nout twice = lib.scale(2)  # Doubled.\n";
  // Enough for the list of definitions to be cut into runs.
  for (int k = 0; k < 40; ++k)
    source += fmt::format("let v{} = tick * {} + min(tick, 1)\nfn f{}(x) = x + v{}\n", k, k, k, k);
  for (const char* opened : {"game.toco", "game.tocodb"}) {
    const ScratchFolder folder;
    replace_file(folder / "game.toco", source);
    replace_file(folder / "lib.toco", "fn scale(x) = x * 2\n");
    Document first(folder / "game.toco");
    Document second(folder / opened);
    const ModuleId lib{2};
    const StableId scale = first.revision()->project[lib].graph.nodes[1].id;
    ASSERT_TRUE(note(first.apply({"", {lib}, {Rename{scale, "grow"}}})));
    Generator generator(seed++);
    for (unsigned k = 0; k < 3 * count() && !HasFailure(); ++k) {
      SCOPED_TRACE(fmt::format("step {} on {}", k, opened));
      Document& editor = k % 2 == 0 ? second : first;
      editor.poll();
      expect_as_loaded(editor);
      if (k % 5 == 4) {
        editor.undo();
      } else {
        note(editor.apply(generator.next(*editor.revision(), false)));
      }
      expect_as_loaded(editor);
    }
  }
}

TEST_F(RandomCommands, AreUndoneAndRedoneAlsoAfterReopening) {
  const Texts sources = programs();
  for (const std::string& source : {sources.front(), sources[1], sources.back()}) {
    const ScratchFolder folder;
    replace_file(folder / "game.toco", source);
    Generator generator(seed++);
    auto document = std::make_unique<Document>(folder / "game.toco");
    const auto text = [&] { return text_of(document->revision()->project); };
    Texts history{text()};
    for (unsigned k = 0; k < 3 * count(); ++k) {
      note(document->apply(generator.next(*document->revision(), false)));
      if (text() != history.back()) history.push_back(text());
    }
    for (std::size_t k = history.size() - 1; k-- > 0;) {
      ASSERT_TRUE(document->undo());
      ASSERT_EQ(text(), history[k]);
    }
    document.reset();
    document = std::make_unique<Document>(folder / "game.toco");
    for (std::size_t k = 1; k < history.size(); ++k) {
      ASSERT_TRUE(document->redo());
      ASSERT_EQ(text(), history[k]);
    }
  }
}

}  // namespace
}  // namespace toco::editor
