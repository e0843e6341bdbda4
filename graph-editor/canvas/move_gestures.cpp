// Gestures that move the view, the selection, cards and comment frames.
#include <algorithm>
#include <unordered_set>

#include "graph-editor/canvas/gestures.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor::canvas {
namespace {

constexpr Spot least_backdrop{120, 80};

bool encloses(const Rect& outer, const Rect& inner) {
  return outer.contains(inner.min) && outer.contains(inner.max);
}

class PanView : public Gesture {
 public:
  PanView(Stage& stage, ImGuiMouseButton button, Click click)
      : stage_(stage), button_(button), click_(std::move(click)) {}

  void update(Emphasis& /*emphasis*/) override {
    if (click_ && !has_dragged(button_)) return;
    const ImVec2 now = ImGui::GetIO().MousePos;
    stage_.viewport.pan({now.x - last_.x, now.y - last_.y});
    last_ = now;
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
  }

  void finish() override {
    if (click_ && !has_dragged(button_)) click_();
  }

 private:
  Stage& stage_;
  ImGuiMouseButton button_;
  Click click_;
  ImVec2 last_ = ImGui::GetIO().MousePos;
};

class SteerByMinimap : public Gesture {
 public:
  SteerByMinimap(Stage& stage, const Camera& map) : stage_(stage), map_(map) {}
  void update(Emphasis& /*emphasis*/) override {
    stage_.viewport.center_on(map_.to_canvas(ImGui::GetIO().MousePos));
  }

 private:
  Stage& stage_;
  Camera map_;
};

class SelectBox : public Gesture {
 public:
  explicit SelectBox(Stage& stage)
      : stage_(stage), start_(stage.pointer()), before_(stage.workspace.selection) {}

  void update(Emphasis& /*emphasis*/) override {
    area_ = Rect{start_, start_}.joined({stage_.pointer(), stage_.pointer()});
    std::vector<StableId> chosen;
    for (const Box& box : stage_.scene().boxes) {
      const bool touched = (box.kind == CardKind::Frame ? box.header : box.rect).overlaps(area_);
      if (touched && has_dragged(ImGuiMouseButton_Left)) chosen.push_back(box.id);
    }
    std::vector<StableId> selection = adds_ || removes_ ? before_ : std::vector<StableId>{};
    if (!selection.empty()) {
      const std::unordered_set<StableId> inside(chosen.begin(), chosen.end());
      std::erase_if(selection, [&](StableId id) { return inside.contains(id); });
    }
    if (!removes_) selection.insert(selection.end(), chosen.begin(), chosen.end());
    stage_.select(std::move(selection));
  }

  void paint(ImDrawList& list) override {
    const ImVec2 min = stage_.camera().to_screen(area_.min);
    const ImVec2 max = stage_.camera().to_screen(area_.max);
    list.AddRectFilled(min, max, (theme::accent & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 0x20));
    list.AddRect(min, max, theme::accent, 0, 0, px(1));
  }

  void cancel() override { stage_.select(before_); }
  [[nodiscard]] bool scrolls() const override { return true; }

 private:
  Stage& stage_;
  Spot start_;
  Rect area_;
  std::vector<StableId> before_;
  bool adds_ = ImGui::GetIO().KeyShift;
  bool removes_ = ImGui::GetIO().KeyCtrl;
};

/// Shifts cards in the scene as the pointer moves, and puts them back before the gesture ends.
class Shifting : public Gesture {
 public:
  explicit Shifting(Stage& stage)
      : stage(stage), start_(stage.pointer()), version_(stage.workspace.scene_version()) {}

  void update(Emphasis& /*emphasis*/) override {
    offset = has_dragged(ImGuiMouseButton_Left) ? spot_of(rounded(stage.pointer() - start_)) : Spot{};
    shift_to(offset);
  }

  void cancel() override { shift_to({}); }
  [[nodiscard]] bool scrolls() const override { return true; }

 protected:
  void shift_to(Spot wanted) {
    if (version_ != stage.workspace.scene_version()) shifted_ = {};
    version_ = stage.workspace.scene_version();
    if (wanted == shifted_) return;
    shift(stage.scene(), cards, wanted - shifted_);
    shift_more(wanted - shifted_);
    shifted_ = wanted;
  }

  virtual void shift_more(Spot /*by*/) {}

  [[nodiscard]] Move plain_move() const {
    std::vector<std::pair<StableId, Spot>> offsets;
    offsets.reserve(cards.size());
    for (const StableId id : cards) offsets.emplace_back(id, offset);
    return move_by(stage.scene(), offsets);
  }

  Stage& stage;
  std::vector<StableId> cards;
  Spot offset;

 private:
  Spot start_;
  Spot shifted_;
  std::uint64_t version_;
};

class DragCards : public Shifting {
 public:
  DragCards(Stage& on, Click click) : Shifting(on), click_(std::move(click)) {
    if (!stage.scene().read_only) cards = outermost(stage.scene(), stage.workspace.selection);
    const Box* box = cards.size() == 1 ? stage.scene().find(cards.front()) : nullptr;
    if (box == nullptr || box->plugs.empty() || box->sockets.empty() || box->kind == CardKind::Frame) return;
    splices_ = box->links.empty();
  }

  void update(Emphasis& emphasis) override {
    Shifting::update(emphasis);
    wire_.reset();
    const Box* box = splices_ && offset != Spot{} ? stage.scene().find(cards.front()) : nullptr;
    if (box == nullptr || ImGui::GetIO().KeyAlt) return;
    emphasis.hovered_link = link_near(stage.scene(), stage.pointer(), 14);
    if (!emphasis.hovered_link)
      emphasis.hovered_link = link_near(stage.scene(), box->rect.center(), box->rect.size().y / 3);
    if (emphasis.hovered_link)
      wire_ = socket_of(stage.scene(), stage.scene().links[*emphasis.hovered_link]).inlet;
  }

  void paint(ImDrawList& list) override {
    const Box* frame = offset == Spot{} ? nullptr : frame_at(stage.scene(), stage.pointer(), cards);
    if (frame == nullptr) return;
    list.AddRect(stage.camera().to_screen(frame->rect.min), stage.camera().to_screen(frame->rect.max),
                 theme::accent, 6 * stage.camera().zoom, 0, px(1.5F));
  }

  void finish() override {
    shift_to({});
    if (!has_dragged(ImGuiMouseButton_Left)) return click_();
    if (cards.empty() || offset == Spot{}) return;
    const Move move = drop();
    if (!wire_) return stage.request("Move", move);
    stage.workspace.request_vetted("Insert on a wire", {move, Splice{cards.front(), *wire_}},
                                   [&on = stage, move](const Outcome& outcome) {
                                     if (outcome.refusal) on.request("Move", move);
                                   });
  }

 private:
  /// Cards that cannot leave their frame stay in it, and it grows.
  [[nodiscard]] Move drop() const {
    const Scene& scene = stage.scene();
    const Box* frame = frame_at(scene, stage.pointer(), cards);
    const StableId target = frame != nullptr ? frame->id : scene.canvas.id;
    Move move{.canvas = scene.canvas.id, .into = target};
    for (const StableId id : cards) {
      const Box* box = scene.find(id);
      if (box == nullptr || stage.holder_of(*box) == target) return plain_move();
      move.cards.emplace_back(id, stage.position_of({target, box->rect.min + offset}));
    }
    const std::optional<std::string> refusal = stage.refusal_of({move});
    if (refusal && frame != nullptr) stage.workspace.tell(*refusal, LogLine::Kind::Warning);
    return refusal ? plain_move() : move;
  }

  Click click_;
  bool splices_ = false;
  std::optional<Inlet> wire_;
};

class DragBackdrop : public Shifting {
 public:
  DragBackdrop(Stage& on, std::size_t index) : Shifting(on) {
    const Scene& scene = stage.scene();
    const Rect area = scene.backdrops[index].rect;
    for (const Box& box : scene.boxes) {
      if (!box.frame && area.contains(box.rect.center())) cards.push_back(box.id);
    }
    for (std::size_t i = 0; i < scene.backdrops.size(); ++i) {
      if (i == index || encloses(area, scene.backdrops[i].rect)) backdrops_.push_back(i);
    }
  }

  void finish() override {
    std::vector<graph::Frame> frames = frames_of(stage.scene());
    shift_to({});
    if (offset == Spot{}) return;
    std::vector<Command> commands{SetBackdrops{stage.scene().canvas.id, std::move(frames)}};
    if (!cards.empty()) commands.emplace_back(plain_move());
    stage.workspace.request("Move a comment frame", std::move(commands));
  }

 private:
  void shift_more(Spot by) override {
    std::vector<Backdrop>& all = stage.scene().backdrops;
    for (const std::size_t i : backdrops_) {
      if (i >= all.size()) continue;
      all[i].rect = all[i].rect.moved(by);
      all[i].header = all[i].header.moved(by);
    }
  }

  std::vector<std::size_t> backdrops_;
};

class ResizeBackdrop : public Gesture {
 public:
  ResizeBackdrop(Stage& stage, std::size_t index)
      : stage_(stage),
        index_(index),
        start_(stage.pointer()),
        size_(stage.scene().backdrops[index].rect.size()) {}

  void update(Emphasis& /*emphasis*/) override {
    const Spot size = size_ + stage_.pointer() - start_;
    resize({std::max(size.x, least_backdrop.x), std::max(size.y, least_backdrop.y)});
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNWSE);
  }

  void finish() override {
    if (has_dragged(ImGuiMouseButton_Left)) {
      stage_.request("Resize a comment frame",
                     SetBackdrops{stage_.scene().canvas.id, frames_of(stage_.scene())});
    }
    cancel();
  }

  void cancel() override { resize(size_); }
  [[nodiscard]] bool scrolls() const override { return true; }

 private:
  void resize(Spot size) {
    if (index_ >= stage_.scene().backdrops.size()) return;
    Backdrop& backdrop = stage_.scene().backdrops[index_];
    backdrop.rect.max = backdrop.rect.min + size;
    backdrop.header.max.x = backdrop.rect.max.x;
  }

  Stage& stage_;
  std::size_t index_;
  Spot start_;
  Spot size_;
};

}  // namespace

std::unique_ptr<Gesture> pan_view(Stage& stage, ImGuiMouseButton button, Click click) {
  return std::make_unique<PanView>(stage, button, std::move(click));
}

std::unique_ptr<Gesture> steer_by_minimap(Stage& stage, const Camera& map) {
  return std::make_unique<SteerByMinimap>(stage, map);
}

std::unique_ptr<Gesture> select_box(Stage& stage) { return std::make_unique<SelectBox>(stage); }

std::unique_ptr<Gesture> drag_cards(Stage& stage, Click click) {
  return std::make_unique<DragCards>(stage, std::move(click));
}

std::unique_ptr<Gesture> drag_backdrop(Stage& stage, std::size_t index) {
  return std::make_unique<DragBackdrop>(stage, index);
}

std::unique_ptr<Gesture> resize_backdrop(Stage& stage, std::size_t index) {
  return std::make_unique<ResizeBackdrop>(stage, index);
}

Move move_by(const Scene& scene, const std::vector<std::pair<StableId, Spot>>& offsets) {
  Move move{.canvas = scene.canvas.id};
  for (const auto& [id, by] : offsets) {
    if (const Box* box = scene.find(id))
      move.cards.emplace_back(box->id, rounded(spot_of(box->position) + by));
  }
  return move;
}

std::vector<graph::Frame> frames_of(const Scene& scene) {
  std::vector<graph::Frame> frames;
  frames.reserve(scene.backdrops.size());
  for (const Backdrop& each : scene.backdrops) {
    frames.push_back({each.title, rounded(each.rect.min), rounded(each.rect.size())});
  }
  return frames;
}

}  // namespace toco::editor::canvas
