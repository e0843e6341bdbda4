// Gestures that make, move and cut wires.
#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_set>

#include "graph-editor/canvas/gestures.h"
#include "graph-editor/canvas/popups.h"
#include "graph-editor/edit/inlets.h"
#include "graph-editor/model/catalogue.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor::canvas {
namespace {

constexpr float snap_points = 22;

bool is_wired(const Socket& socket) { return socket.source.has_value(); }

/// Whether `card` is `source`, or wires lead from that to it.
bool comes_from(const Scene& scene, const Box* card, const Box* source) {
  std::unordered_set<const Box*> seen;
  for (std::vector<const Box*> pending{card}; !pending.empty();) {
    const Box* box = pending.back();
    pending.pop_back();
    if (box == nullptr || !seen.insert(box).second) continue;
    if (box == source) return true;
    for (const Socket& socket : box->sockets) {
      if (socket.source) pending.push_back(scene.find(socket.source->node));
    }
  }
  return false;
}

/// A wire whose one end follows the pointer.
class LooseWire : public Gesture {
 public:
  explicit LooseWire(Stage& stage) : stage(stage) {}
  [[nodiscard]] bool scrolls() const override { return true; }

 protected:
  /// The nearest pin within reach among those that `pins` gives for a box, which is not `except`.
  template <class Pin>
  [[nodiscard]] std::pair<const Box*, const Pin*> snap(std::vector<Pin> Box::* pins,
                                                       const Box* except) const {
    const Spot at = stage.pointer();
    float reach = px(snap_points) / stage.camera().zoom;
    std::pair<const Box*, const Pin*> best;
    for (const Box& box : stage.scene().boxes) {
      if (&box == except || !box.rect.grown(reach).contains(at)) continue;
      for (const Pin& pin : box.*pins) {
        if (const float away = distance(pin.pin, at); away <= reach) {
          reach = away;
          best = {&box, &pin};
        }
      }
    }
    return best;
  }

  /// A state may feed itself, and a frame's parameter its result.
  static const Box* unless_it_loops(const Box* box) {
    return box != nullptr && (box->kind == CardKind::State || box->kind == CardKind::Frame) ? nullptr : box;
  }

  [[nodiscard]] Hit under_pointer() const { return hit_test(stage.scene(), stage.pointer(), 1); }
  [[nodiscard]] bool on_open_canvas() const {
    const Hit hit = under_pointer();
    return (hit.box == nullptr || hit.part == Hit::Part::Link) &&
           stage.camera().visible().contains(stage.pointer());
  }

  Stage& stage;
};

class WireForward : public LooseWire {
 public:
  WireForward(Stage& on, Outlet from, Spot pin, const WireLook& look, std::optional<SocketRef> picked_up = {})
      : LooseWire(on),
        from_(std::move(from)),
        pin_(pin),
        look_{look.tint, look.dashed},
        old_(std::move(picked_up)) {}

  void update(Emphasis& emphasis) override {
    target_ = find_target();
    if (target_ != nullptr) emphasis.hovered_pin = target_->pin;
    const Scene& scene = stage.scene();
    const Socket* old = old_ ? stage.find(*old_).socket : nullptr;
    for (std::size_t i = 0; old != nullptr && has_dragged(ImGuiMouseButton_Left) && i < scene.links.size();
         ++i) {
      if (&socket_of(scene, scene.links[i]) == old) emphasis.hidden_links.insert(i);
    }
  }

  void paint(ImDrawList& list) override {
    if (!has_dragged(ImGuiMouseButton_Left)) return;
    paint_loose_wire(list, stage.camera(), pin_, target_ != nullptr ? target_->pin : stage.pointer(), look_);
  }

  void finish() override {
    if (!has_dragged(ImGuiMouseButton_Left)) {
      if (old_) focus_on(stage, *old_);
    } else if (target_ != nullptr) {
      connect();
    } else if (on_open_canvas() && old_) {
      stage.request("Detach", Disconnect{old_->inlet});
    } else if (on_open_canvas()) {
      open_search(stage, stage.site_at(stage.pointer() - Spot{0, 14}), from_);
    }
  }

 private:
  [[nodiscard]] const Socket* find_target() const {
    const Box* source = stage.scene().find(from_.node);
    if (const Socket* near = snap(&Box::sockets, unless_it_loops(source)).second) return near;
    const Hit hit = under_pointer();
    if (hit.box == nullptr || hit.part == Hit::Part::Link) return nullptr;
    if (hit.box == source) return unless_it_loops(source) == nullptr ? hit.socket : nullptr;
    return hit.socket != nullptr ? hit.socket : best_socket(stage, *hit.box, look_of(stage, from_));
  }

  void connect() const {
    if (old_ && old_->inlet == target_->inlet) return;
    std::vector<Command> commands{connection(stage, from_, target_->inlet)};
    if (old_) commands.emplace_back(Disconnect{old_->inlet});
    stage.workspace.request_vetted(old_ ? "Move a wire" : "Connect", std::move(commands));
  }

  Outlet from_;
  Spot pin_;
  WireLook look_;
  std::optional<SocketRef> old_;
  const Socket* target_ = nullptr;
};

class WireBackward : public LooseWire {
 public:
  WireBackward(Stage& on, const Box& box, const Socket& socket)
      : LooseWire(on), to_(box, socket), pin_(socket.pin), look_{socket.look.tint} {}

  void update(Emphasis& emphasis) override {
    target_ = find_target();
    if (target_ != nullptr) emphasis.hovered_pin = target_->pin;
  }

  void paint(ImDrawList& list) override {
    if (!has_dragged(ImGuiMouseButton_Left)) return;
    paint_loose_wire(list, stage.camera(), target_ != nullptr ? target_->pin : stage.pointer(), pin_, look_);
  }

  void finish() override {
    if (!has_dragged(ImGuiMouseButton_Left)) {
      focus_on(stage, to_);
    } else if (target_ != nullptr) {
      stage.workspace.request_vetted("Connect", {Connect{target_->outlet, to_.inlet}});
    } else if (on_open_canvas()) {
      open_search(stage, stage.site_at(stage.pointer() - Spot{0, 14}), to_);
    }
  }

 private:
  [[nodiscard]] const Plug* find_target() const {
    const Box* user = stage.scene().find(to_.card);
    if (const Plug* near = snap(&Box::plugs, unless_it_loops(user)).second) return near;
    const Hit hit = under_pointer();
    if (hit.box == nullptr || hit.box == user || hit.part == Hit::Part::Link || hit.box->plugs.empty())
      return nullptr;
    return hit.plug != nullptr ? hit.plug : &hit.box->plugs.front();
  }

  SocketRef to_;
  Spot pin_;
  WireLook look_;
  const Plug* target_ = nullptr;
};

class Stroke : public Gesture {
 public:
  Stroke(Stage& stage, bool cut) : stage_(stage), cut_(cut), path_{stage.pointer()} {}

  void update(Emphasis& /*emphasis*/) override {
    const Spot at = stage_.pointer();
    if (at == path_.back()) return;
    for (const Link& link : stage_.scene().links) {
      if (const auto place = crossing(link, path_.back(), at))
        crossed_.emplace(socket_of(stage_.scene(), link).inlet, *place);
    }
    path_.push_back(at);
  }

  void paint(ImDrawList& list) override {
    const ImU32 color = cut_ ? theme::error : theme::accent;
    for (const Spot at : path_) list.PathLineTo(stage_.camera().to_screen(at));
    list.PathStroke(color, 0, px(1.5F));
    for (const auto& [inlet, at] : crossed_)
      list.AddCircleFilled(stage_.camera().to_screen(at), px(4), color);
  }

  /// The last inlet goes first, since cutting an argument off renumbers those after it.
  void finish() override {
    std::vector<Command> commands;
    for (const auto& [inlet, at] : crossed_ | std::views::reverse) {
      commands.push_back(cut_ ? Command(Disconnect{inlet}) : reroute_at(stage_, inlet, at));
    }
    if (!commands.empty()) stage_.workspace.request(cut_ ? "Cut wires" : "Reroute", std::move(commands));
  }

 private:
  Stage& stage_;
  bool cut_;
  std::vector<Spot> path_;
  std::map<Inlet, Spot> crossed_;
};

}  // namespace

std::unique_ptr<Gesture> wire_from(Stage& stage, const Plug& plug) {
  return std::make_unique<WireForward>(stage, plug.outlet, plug.pin, plug.look);
}

std::unique_ptr<Gesture> wire_at(Stage& stage, const Box& box, const Socket& socket) {
  const Scene& scene = stage.scene();
  for (const auto& [all, own] : {std::pair(&scene.links, &box.links), {&scene.references, &box.references}}) {
    for (const std::size_t index : *own) {
      const Link& link = (*all)[index];
      if (&socket_of(scene, link) != &socket || !is_wired(socket)) continue;
      const Spot pin = scene.boxes[link.from_box].plugs[link.plug].pin;
      return std::make_unique<WireForward>(stage, *socket.source, pin, link.look, SocketRef(box, socket));
    }
  }
  return std::make_unique<WireBackward>(stage, box, socket);
}

std::unique_ptr<Gesture> stroke_wires(Stage& stage, bool cut) { return std::make_unique<Stroke>(stage, cut); }

const Socket* best_socket(const Stage& stage, const Box& box, const WireLook& look) {
  const auto merit = [&](const Socket& socket) {
    const Type* wanted = stage.wanted_type(box, socket);
    const bool known = look.type != nullptr && wanted != nullptr;
    const int fit = known ? Fit::exactly(*wanted).score(*look.type) : 1;
    const bool open =
        socket.missing || socket.inlet.kind == Inlet::Kind::Next || socket.inlet.kind == Inlet::Kind::Append;
    return (is_wired(socket) ? 0 : 100) + (fit > 0 ? 50 : 0) + (socket.missing ? 20 : 0) + (open ? 10 : 0) +
           fit;
  };
  return box.sockets.empty() ? nullptr : &*std::ranges::max_element(box.sockets, {}, merit);
}

WireLook look_of(const Stage& stage, const Outlet& outlet) {
  const Box* box = stage.scene().find(outlet.node);
  if (box == nullptr) return {};
  const auto plug = std::ranges::find(box->plugs, outlet, &Plug::outlet);
  return plug == box->plugs.end() ? WireLook{} : plug->look;
}

Command connection(const Stage& stage, const Outlet& from, const Inlet& to) {
  const Scene& scene = stage.scene();
  const Box* screen = scene.find(to.node);
  const WireLook look = look_of(stage, from);
  if (screen == nullptr || screen->id != to.node || screen->kind != CardKind::Output ||
      screen->name != "screen" || look.type == nullptr || look.tint != Tint::Drawing) {
    return Connect{from, to};
  }
  if (look.type->kind == TypeKind::Record) return Connect{from, {Inlet::Kind::Append, screen->id}};
  // An array that is made from the present picture has that in it already.
  const std::optional<Outlet>& shown = screen->sockets.front().source;
  if (shown && comes_from(scene, scene.find(from.node), scene.find(shown->node))) return Connect{from, to};
  const Inlet end{Inlet::Kind::Append, screen->id, 0, std::string(edit::whole_array)};
  if (!look.dashed) return Connect{from, end};
  // Joined as it is, an absent array would take the whole picture with it.
  const Site site = stage.vacant({stage.holder_of(*screen), screen->rect.min - Spot{usual_card.x, 0}});
  return AddText{site.where, "? else []", stage.position_of(site), from, end};
}

Command reroute_at(const Stage& stage, const Inlet& wire, Spot at) {
  const Box* user = stage.scene().find(wire.node);
  const StableId holder = user != nullptr ? stage.holder_of(*user) : stage.scene().canvas.id;
  return Reroute{wire, stage.position_of({holder, at - Spot{18, 8}})};
}

}  // namespace toco::editor::canvas
