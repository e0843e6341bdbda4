// Popups that filter a list: a wire's source, a place in the project, an enum's case.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/graph/walk.h"
#include "graph-editor/canvas/line_input.h"
#include "graph-editor/canvas/popups.h"
#include "graph-editor/model/catalogue.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor::canvas {
namespace {

using graph::NodeKind;

struct Option {
  Choices::Row row;
  std::function<void()> pick;
};

class Picker : public Popup {
 public:
  Picker(std::string name, ImVec2 corner, std::string hint, float width, std::vector<Option> options,
         std::size_t current = 0)
      : Popup(std::move(name), corner), hint_(std::move(hint)), width_(width), options_(std::move(options)) {
    update();
    choices_.reset(current);
  }

  bool draw() override {
    if (input_.draw(hint_, px(width_), Face::Regular)) update();
    std::optional<std::size_t> picked =
        choices_.draw(found_.size(), std::min<std::size_t>(options_.size(), 12), px(width_),
                      [&](std::size_t i) { return options_[found_[i]].row; });
    if (input_.entered() && !found_.empty()) picked = choices_.current();
    if (picked) options_[found_[*picked]].pick();
    return !picked;
  }

 private:
  void update() {
    found_ = best_matches(input_.text(), options_.size(),
                          [&](std::size_t i) -> std::string_view { return options_[i].row.title; });
    choices_.reset();
  }

  std::string hint_;
  float width_;
  std::vector<Option> options_;
  std::vector<std::size_t> found_;
  LineInput input_;
  Choices choices_;
};

const char* keyword_of(NodeKind kind) {
  static const std::map<NodeKind, const char*> words{
      {NodeKind::TypeAlias, "type"}, {NodeKind::Input, "input"},       {NodeKind::Test, "test"},
      {NodeKind::Let, "value"},      {NodeKind::Function, "function"}, {NodeKind::Parameter, "parameter"},
      {NodeKind::State, "state"},    {NodeKind::Output, "output"},     {NodeKind::EnumCase, "case"}};
  const auto found = words.find(kind);
  return found == words.end() ? nullptr : found->second;
}

std::string one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return text;
}

/// Lists a module's definitions, and apart from them every use of a name and every text.
class Finds {
 public:
  explicit Finds(Workspace& workspace) : workspace_(workspace) {}

  void add_module(ModuleId id, const Module& module) {
    const graph::Graph& graph = module.graph;
    const std::string file = id == Project::main ? "" : " · " + module.key;
    for (const graph::NodeIndex item : graph[graph::Graph::root].members) {
      const std::string within = name_of(graph, graph[item]);
      for (const graph::NodeIndex index : graph::preorder(graph, item)) {
        add_node(graph, {id, graph[index].id}, graph[index],
                 (index == item || within.empty() ? "" : " in " + within) + file,
                 (within.empty() ? "" : " in " + within) + file);
      }
    }
  }

  std::vector<Option> all() && {
    definitions_.insert(definitions_.end(), uses_.begin(), uses_.end());
    return std::move(definitions_);
  }

 private:
  static std::string name_of(const graph::Graph& graph, const graph::Node& node) {
    if (node.kind == NodeKind::Next) return "next " + graph[node.inputs.back().from].name;
    return node.kind == NodeKind::Test ? node.text : node.name;
  }

  void add_node(const graph::Graph& graph, NodeRef ref, const graph::Node& node, const std::string& defined,
                const std::string& used) {
    const auto add = [&](std::vector<Option>& to, std::string title, std::string detail) {
      if (title.empty()) return;
      to.push_back(
          {{one_line(std::move(title)), std::move(detail), &to == &uses_ ? theme::border : theme::accent},
           [&workspace = workspace_, ref] { workspace.reveal(ref); }});
    };
    if (const char* keyword = keyword_of(node.kind))
      add(definitions_, name_of(graph, node), keyword + defined);
    if (node.kind == NodeKind::Text) add(uses_, node.text, "text" + used);
    if (node.kind == NodeKind::Name) add(uses_, node.name, "used" + used);
    if (node.kind == NodeKind::Field) {
      const graph::Node& base = graph[node.inputs.front().from];
      return add(uses_, base.name + "." + node.name, "used" + used);
    }
    for (const graph::Wire& wire : node.inputs) {
      const bool is_target = node.kind == NodeKind::Next && &wire == &node.inputs.back();
      if (graph::is_member(graph[wire.from].kind) && !is_target)
        add(uses_, graph[wire.from].name, "used" + used);
    }
  }

  Workspace& workspace_;
  std::vector<Option> definitions_;
  std::vector<Option> uses_;
};

Option source_option(Stage& stage, const Box& box, const Plug& plug, const Inlet& to) {
  std::string title = title_of(box);
  if (!plug.outlet.field.empty()) {
    title += "." + plug.outlet.field;
  } else if (plug.outlet.node != box.id && !plug.label.empty()) {
    title = plug.label;
  }
  const std::string type = plug.look.type != nullptr ? to_string(*plug.look.type) : "";
  return {
      {title, box.formula.empty() || !box.name.empty() ? type : box.formula, color_of(plug.look.tint)},
      [&stage, connect = Connect{plug.outlet, to}] { stage.workspace.request_vetted("Connect", {connect}); }};
}

}  // namespace

void open_source_picker(Stage& stage, const SocketRef& socket) {
  const Hit user = stage.find(socket);
  if (user.socket == nullptr) return;
  struct Source {
    float cost;
    const Box* box;
    const Plug* plug;
  };
  std::vector<Source> sources;
  const Type* wanted = stage.wanted_type(*user.box, *user.socket);
  for (const Box& box : stage.scene().boxes) {
    if (&box == user.box && box.kind != CardKind::State && box.kind != CardKind::Frame) continue;
    for (const Plug& plug : box.plugs) {
      const bool fits =
          wanted == nullptr || plug.look.type == nullptr || Fit::exactly(*wanted).score(*plug.look.type) > 0;
      sources.push_back({distance(plug.pin, user.socket->pin) + (fits ? 0 : 1e7F), &box, &plug});
    }
  }
  std::ranges::stable_sort(sources, {}, &Source::cost);
  std::vector<Option> options;
  options.reserve(sources.size());
  for (const Source& source : sources)
    options.push_back(source_option(stage, *source.box, *source.plug, socket.inlet));
  stage.next_popup =
      std::make_unique<Picker>("source", stage.camera().to_screen(user.socket->pin + Spot{0, 14}),
                               "Connect from…", 320, std::move(options));
}

void open_find(Stage& stage) {
  constexpr float width = 460;
  Finds finds(stage.workspace);
  const std::vector<Module>& modules = stage.project().modules;
  for (std::size_t i = 0; i < modules.size(); ++i) {
    if (!modules[i].standard) finds.add_module(static_cast<ModuleId>(i), modules[i]);
  }
  std::vector<Option> options = std::move(finds).all();
  for (const Backdrop& backdrop : stage.scene().backdrops) {
    options.push_back({{backdrop.title, "comment frame", theme::dim_text},
                       [&stage, area = backdrop.rect] { stage.viewport.fit(area); }});
  }
  const Camera& camera = stage.camera();
  const ImVec2 corner{(camera.view_min.x + camera.view_max.x - px(width)) / 2, camera.view_min.y + px(12)};
  stage.next_popup = std::make_unique<Picker>("find", corner, "Find a name or a text in the project", width,
                                              std::move(options));
}

void open_case_picker(Stage& stage, const SocketRef& socket, ImVec2 corner) {
  const Socket& found = *stage.find(socket).socket;
  const Type& type = *found.look.type;
  const std::size_t dot = found.shows == Socket::Shows::Case ? found.text.rfind('.') : std::string::npos;
  const std::string name = dot != std::string::npos ? found.text.substr(0, dot)
                                                    : spell_enum(stage.project(), stage.scene().canvas.module,
                                                                 *stage.survey(), type);
  std::vector<Option> options;
  std::size_t current = 0;
  for (const Field& each : type.fields) {
    std::string text = name + "." + each.name;
    if (text == found.text) current = options.size();
    if (each.type != nullptr) text += fmt::format("({})", starting_value(*each.type, each.name));
    options.push_back(
        {{each.name, each.type != nullptr ? to_string(*each.type) : ""},
         [&stage, set = SetValue{socket.inlet, text}] { stage.request("Choose a case", set); }});
  }
  stage.next_popup = std::make_unique<Picker>("case", corner, type.name, 200, std::move(options), current);
}

}  // namespace toco::editor::canvas
