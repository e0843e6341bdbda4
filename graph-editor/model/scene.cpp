#include "graph-editor/model/scene.h"

#include <unordered_set>
#include <utility>

#include "compiler/graph/walk.h"
#include "graph-editor/model/arrange.h"
#include "graph-editor/model/describe.h"
#include "graph-editor/model/geometry.h"
#include "graph-editor/model/layout.h"

namespace toco::editor {
namespace {

using namespace graph;
using Reach = Link::Reach;

constexpr std::size_t many_users = 5;

void show_by_name(Socket& socket, const std::string& name) {
  socket.shows = Socket::Shows::Reference;
  socket.text = socket.text.empty() ? name : name + "." + socket.text;
}

void index_links(Scene& scene) {
  for (Box& box : scene.boxes) box.links = box.references = {};
  for (const auto& [all, own] :
       {std::pair(&scene.links, &Box::links), {&scene.references, &Box::references}}) {
    for (std::size_t i = 0; i < all->size(); ++i) {
      const Link& link = (*all)[i];
      (scene.boxes[link.from_box].*own).push_back(i);
      if (link.to_box != link.from_box) (scene.boxes[link.to_box].*own).push_back(i);
    }
  }
}

class SceneBuilder {
 public:
  SceneBuilder(const Revision& revision, CanvasRef canvas, const Analysis* analysis)
      : revision_(revision),
        analysis_(knows(analysis, revision.project, canvas.module) ? analysis : nullptr),
        graph_(revision.project[canvas.module].graph),
        signatures_(revision.project, canvas.module),
        cards_(signatures_.cards(canvas.module)),
        filler_(revision.project, canvas.module, analysis_ != nullptr ? &analysis_->survey : nullptr,
                signatures_),
        scene_{.canvas = canvas, .read_only = revision.project[canvas.module].standard} {}

  Scene run(const Measure& measure) && {
    const auto canvas = scene_.canvas.id == StableId{} ? Graph::root : cards_.index_of(scene_.canvas.id);
    if (!canvas) return std::move(scene_);
    canvas_ = *canvas;
    add_boxes();
    for (std::size_t box = 0; box < scene_.boxes.size(); ++box) add_links(box);
    find_hubs();
    for (Box& box : scene_.boxes) measure_box(box, measure);
    index_links(scene_);
    arrange(scene_);
    name_long_links();
    index_links(scene_);
    route_links(scene_);
    add_problems();
    add_backdrops();
    find_bounds();
    return std::move(scene_);
  }

 private:
  /// An analysis from before a `use` changed may number the modules differently.
  static bool knows(const Analysis* analysis, const Project& project, ModuleId module) {
    if (analysis == nullptr || analysis->revision == nullptr) return false;
    const Project& analysed = analysis->revision->project;
    return static_cast<std::size_t>(module) < analysed.modules.size() &&
           analysed[module].key == project[module].key;
  }

  [[nodiscard]] const Placement& placement_of(StableId id) const {
    static const Placement none;
    const auto found = graph_.placements.find(id);
    return found == graph_.placements.end() ? none : found->second;
  }

  /// The socket of the input that a bypassed card gives, or the first one under that input.
  void mark_passing(Box& box, NodeIndex body) const {
    const auto input = passed_through(graph_, body);
    if (!input) return;
    const Inlet direct{Inlet::Kind::Input, graph_[body].id, static_cast<int>(*input)};
    auto socket = std::ranges::find(box.sockets, direct, &Socket::inlet);
    if (socket == box.sockets.end()) {
      socket = std::ranges::find_if(box.sockets, [](const Socket& one) { return one.source.has_value(); });
    }
    if (socket != box.sockets.end()) socket->passes = true;
  }

  void add_boxes() {
    constexpr auto none = ~std::size_t{0};
    std::vector<std::size_t> box_of_card(cards_.all().size(), none);
    for (std::size_t i = 0; i < box_of_card.size(); ++i) {
      const Cards::Card& card = cards_.all()[i];
      if (card.canvas != canvas_) continue;
      Box box = describe(revision_.project, scene_.canvas.module, card, filler_, signatures_);
      if (card.kind == CardKind::Result && box.sockets.empty()) continue;
      const Placement& placement = placement_of(box.id);
      const auto position = card.kind == CardKind::Result ? placement.result : placement.position;
      box.placed = position.has_value();
      box.position = position.value_or(Point{});
      box.bypassed = card.kind < CardKind::State && (placement.bypassed || placement_of(box.body).bypassed);
      if (box.bypassed) mark_passing(box, card.body);
      box_of_card[i] = scene_.box_of[box.id] = scene_.boxes.size();
      if (card.frame) {
        box.frame = graph_[*card.frame].id;
        box.parent = scene_.box_of.at(*box.frame);
        scene_.boxes[*box.parent].children.push_back(scene_.boxes.size());
      }
      scene_.boxes.push_back(std::move(box));
    }
    scene_.box_of.reserve(graph_.nodes.size());
    for (std::size_t node = 0; node < graph_.nodes.size(); ++node) {
      const Cards::Card* card = cards_.card_of(static_cast<NodeIndex>(node));
      const std::size_t box = card != nullptr ? box_of_card[card - cards_.all().data()] : none;
      if (box != none) scene_.box_of.emplace(graph_.nodes[node].id, box);
    }
  }

  static std::size_t plug_of(const Box& box, const Outlet& source) {
    const std::string_view out = std::string_view(source.field).substr(0, source.field.find('.'));
    std::size_t best = 0;
    for (std::size_t i = 0; i < box.plugs.size(); ++i) {
      const Outlet& outlet = box.plugs[i].outlet;
      if (outlet.node == source.node && (outlet.field.empty() || outlet.field == out)) best = i;
    }
    return best;
  }

  [[nodiscard]] const Node& node_of(StableId id) const {
    return graph_[cards_.index_of(id).value_or(Graph::root)];
  }

  [[nodiscard]] Reach reach_from(StableId source, const Box& user) const {
    const NodeIndex index = cards_.index_of(source).value_or(Graph::root);
    const Node& node = graph_[index];
    if (!is_member(node.kind) || node.name.empty() || user.kind == CardKind::Reroute) return Reach::Any;
    for (const StableId chooser : {user.id, user.body}) {
      const auto& choices = placement_of(chooser).references;
      if (const auto choice = choices.find(source); choice != choices.end()) {
        return choice->second ? Reach::None : Reach::Any;
      }
    }
    return cards_.is_constant(index) ? Reach::None : Reach::Far;
  }

  void add_links(std::size_t to) {
    Box& user = scene_.boxes[to];
    for (std::size_t index = 0; index < user.sockets.size(); ++index) {
      Socket& socket = user.sockets[index];
      if (!socket.source) continue;
      const Outlet& source = *socket.source;
      const auto from = scene_.box_of.find(source.node);
      if (from == scene_.box_of.end() || scene_.boxes[from->second].plugs.empty()) {
        show_by_name(socket, written_name(node_of(source.node)));
        socket.shown = socket.text;
        continue;
      }
      const std::size_t plug = plug_of(scene_.boxes[from->second], source);
      const Plug& start = scene_.boxes[from->second].plugs[plug];
      if (socket.look.tint == Tint::Unknown && source.field == start.outlet.field) socket.look = start.look;
      scene_.links.push_back({.from_box = from->second,
                              .plug = plug,
                              .to_box = to,
                              .socket = index,
                              .look = socket.look,
                              .reach = reach_from(source.node, user)});
      Reach& reach = scene_.links.back().reach;
      if (user.kind != CardKind::Frame || reach == Reach::None) continue;
      reach = Reach::Any;  // A frame's result has no room for a name that it may not need.
      socket.shown = source.field.empty() ? "" : "." + source.field;
    }
  }

  void find_hubs() {
    struct Users {
      std::size_t count = 0;
      std::size_t last = ~std::size_t{0};
    };
    std::unordered_map<StableId, Users> users;
    const auto users_of = [&](const Link& link) -> Users& {
      return users[scene_.boxes[link.from_box].plugs[link.plug].outlet.node];
    };
    for (const Link& link : scene_.links) {
      Users& own = users_of(link);
      if (std::exchange(own.last, link.to_box) != link.to_box) ++own.count;
    }
    for (Link& link : scene_.links) {
      if (link.reach == Reach::Far && users_of(link).count >= many_users) link.reach = Reach::Near;
    }
  }

  [[nodiscard]] bool is_drawn(const Link& link) const {
    return link.reach != Reach::None &&
           layout::is_within(end_of(scene_, link) - start_of(scene_, link), reach_of(link.reach));
  }

  void name_long_links() {
    for (Link& link : std::exchange(scene_.links, {})) {
      const bool drawn = is_drawn(link);
      if (!drawn) {
        const StableId source = scene_.boxes[link.from_box].plugs[link.plug].outlet.node;
        show_by_name(scene_.boxes[link.to_box].sockets[link.socket], node_of(source).name);
      }
      (drawn ? scene_.links : scene_.references).push_back(std::move(link));
    }
  }

  /// The box that shows the place, or that of the function or test that it is in.
  Box* box_at(const Project& project, const Place& place) {
    if (place.module != scene_.canvas.module || !place.node) return nullptr;
    std::optional<NodeIndex> node = cards_.index_of(project[place.module].graph[*place.node].id);
    for (; node && *node != Graph::root; node = cards_.card_of(*node)->canvas) {
      const auto found = scene_.box_of.find(graph_[*node].id);
      if (found != scene_.box_of.end()) return &scene_.boxes[found->second];
      if (cards_.card_of(*node) == nullptr || cards_.card_of(*node)->canvas == canvas_) break;
    }
    return nullptr;
  }

  void add_problems() {
    const Project& project = analysis_ != nullptr ? analysis_->revision->project : revision_.project;
    for (const Diagnostic& diagnostic :
         analysis_ != nullptr ? analysis_->diagnostics : revision_.diagnostics) {
      std::unordered_set<const Box*> marked;
      const auto mark = [&](const Place& place) {
        Box* box = box_at(project, place);
        if (box == nullptr || !marked.insert(box).second) return;
        const bool own_hole =
            diagnostic.code == DiagCode::Hole && std::ranges::any_of(box->sockets, &Socket::missing);
        box->problems.push_back({!is_warning(diagnostic.code), diagnostic.message, diagnostic.fix, own_hole});
      };
      mark(diagnostic.place);
      for (const Note& note : diagnostic.notes) {
        if (note.message.starts_with("in this call")) mark(note.place);
      }
    }
    for (Box& box : scene_.boxes) std::ranges::stable_partition(box.problems, &Problem::error);
  }

  void add_backdrops() {
    for (const graph::Frame& frame : placement_of(graph_[canvas_].id).frames) {
      const Spot corner{static_cast<float>(frame.position.x), static_cast<float>(frame.position.y)};
      const Spot size{std::max(static_cast<float>(frame.size.x), 40.0F),
                      std::max(static_cast<float>(frame.size.y), 40.0F)};
      scene_.backdrops.push_back({frame.title, {corner, corner + size}, {corner, corner + Spot{size.x, 32}}});
    }
  }

  void find_bounds() {
    std::optional<Rect> bounds;
    const auto add = [&](const Rect& rect) { bounds = bounds.value_or(rect).joined(rect); };
    for (const Box& box : scene_.boxes) add(box.rect);
    for (const Link& link : scene_.links) add(link.bounds);
    for (const Backdrop& backdrop : scene_.backdrops) add(backdrop.rect);
    scene_.bounds = bounds.value_or(Rect{});
  }

  const Revision& revision_;
  const Analysis* analysis_;
  const Graph& graph_;
  Signatures signatures_;
  const Cards& cards_;
  SocketFiller filler_;
  Scene scene_;
  NodeIndex canvas_{};
};

}  // namespace

Scene build_scene(const Revision& revision, CanvasRef canvas, const Analysis* analysis,
                  const Measure& measure) {
  return SceneBuilder(revision, canvas, analysis).run(measure);
}

void shift(Scene& scene, const std::vector<StableId>& cards, Spot by) {
  std::unordered_set<std::size_t> moved;
  std::vector<std::size_t> pending;
  for (const StableId card : cards) {
    if (const auto found = scene.box_of.find(card); found != scene.box_of.end())
      pending.push_back(found->second);
  }
  std::unordered_set<std::size_t> links;
  while (!pending.empty()) {
    const std::size_t index = pending.back();
    pending.pop_back();
    if (!moved.insert(index).second) continue;
    const Box& box = scene.boxes[index];
    pending.insert(pending.end(), box.children.begin(), box.children.end());
    links.insert(box.links.begin(), box.links.end());
  }
  for (const std::size_t index : moved) {
    const auto parent = scene.boxes[index].parent;
    if (!parent || !moved.contains(*parent)) move_box(scene, index, by);
  }
  for (const std::size_t index : links) {
    Link& link = scene.links[index];
    const bool whole = moved.contains(link.from_box) && moved.contains(link.to_box);
    for (Spot& point : link.path) point = point + by;
    set_path(scene, link,
             whole ? std::move(link.path) : wire_path(start_of(scene, link), end_of(scene, link)));
  }
}

}  // namespace toco::editor
