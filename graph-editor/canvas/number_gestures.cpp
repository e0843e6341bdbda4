// Dragging a number.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "graph-editor/canvas/gestures.h"
#include "graph-editor/canvas/live_edit.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor::canvas {
namespace {

bool holds_floats(const Type* type) {
  if (type == nullptr) return false;
  if (type->kind != TypeKind::Record) return type->kind == TypeKind::F32 || type->kind == TypeKind::F64;
  return std::ranges::all_of(type->fields, [](const Field& field) { return holds_floats(field.type); });
}

bool is_unsigned(const Type* type) {
  return type != nullptr &&
         (type->kind == TypeKind::U8 || type->kind == TypeKind::U32 || type->kind == TypeKind::U64);
}

/// Turns the pointer's travel into a value. A point is worth a step in its third digit, or with Shift in its
/// fourth; a small integer takes several points a step.
class Scrubber {
 public:
  /// An `integer` whose wire holds floats gets a fraction under Shift.
  Scrubber(double start, bool integer, const Type* wire)
      : exact_(start),
        value_(start),
        integer_(integer),
        floats_(holds_floats(wire)),
        unsigned_(is_unsigned(wire)) {
    digit_ = static_cast<int>(std::floor(std::log10(start == 0 ? 1 : std::abs(start)))) - 2;
    if (std::abs(start) >= 0.1) digit_ = std::max(digit_, -2);
    // A whole number in a vector of floats is mostly a coordinate.
    if (floats_ && wire->kind == TypeKind::Record && (start == 0 || std::abs(start) >= 10)) whole_pace_ = 1;
  }

  void update() {
    const float x = ImGui::GetIO().MousePos.x;
    if (x == last_x_ || !has_dragged(ImGuiMouseButton_Left)) return;
    const bool fine = ImGui::GetIO().KeyShift;
    const int digit = digit_ - (fine ? 1 : 0);
    const bool whole = integer_ && !(fine && floats_);
    const double least_pace = fine ? whole_pace_ / 5 : whole_pace_;
    exact_ += (x - last_x_) / px(1) * std::max(std::pow(10.0, digit), whole ? least_pace : 0);
    if (unsigned_) exact_ = std::max(exact_, 0.0);
    last_x_ = x;
    decimals_ = whole ? 0 : std::max(-digit, 0);
    const double step = std::pow(10.0, whole ? std::max(digit, 0) : digit);
    value_ = std::strtod(spell_float(std::round(exact_ / step) * step, decimals_).c_str(), nullptr);
  }

  [[nodiscard]] double value() const { return value_; }
  [[nodiscard]] int decimals() const { return decimals_; }

 private:
  double exact_;
  double value_;
  bool integer_;
  bool floats_;
  bool unsigned_;
  int digit_ = 0;
  double whole_pace_ = 0.125;
  int decimals_ = 0;
  float last_x_ = ImGui::GetIO().MousePos.x;
};

class DragNumber : public Gesture {
 public:
  DragNumber(Stage& stage, const NumberBox& number, const Type* wire, Click click)
      : scrubber_(number.value, number.integer, wire),
        rect_(number.rect),
        click_(std::move(click)),
        edit_(stage) {
    edit_.hold({number});
  }

  void update(Emphasis& emphasis) override {
    scrubber_.update();
    edit_.set({scrubber_.value()}, scrubber_.decimals());
    emphasis.hovered_part = rect_;
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  }

  void finish() override {
    edit_.commit("Drag a number");
    if (!has_dragged(ImGuiMouseButton_Left)) click_();
  }

 private:
  Scrubber scrubber_;
  Rect rect_;
  Click click_;
  LiveEdit edit_;
};

class DragNewNumber : public Gesture {
 public:
  DragNewNumber(Stage& stage, const Socket& socket, Click click)
      : stage_(stage),
        inlet_(socket.inlet),
        rect_(socket.box),
        scrubber_(std::strtod(socket.text.c_str(), nullptr), true, socket.look.type),
        floats_(holds_floats(socket.look.type)),
        click_(std::move(click)),
        edit_(stage) {}

  void update(Emphasis& /*emphasis*/) override {
    scrubber_.update();
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (!has_dragged(ImGuiMouseButton_Left)) return;
    text_ = floats_ ? spell_float(scrubber_.value(), scrubber_.decimals())
                    : fmt::format("{:.0f}", scrubber_.value());
    edit_.set(inlet_, text_);
  }

  void paint(ImDrawList& list) override {
    if (text_.empty()) return;
    const Camera& camera = stage_.camera();
    const float size = card_text_size * camera.zoom;
    const Spot corner = rect_.center() - Spot{theme::measure(text_, Face::Regular), card_text_size} * 0.5F;
    list.AddRectFilled(camera.to_screen(rect_.min), camera.to_screen(rect_.max), theme::field,
                       3 * camera.zoom);
    list.AddText(theme::font(Face::Regular, size), size, camera.to_screen(corner), theme::text,
                 text_.c_str());
  }

  void finish() override {
    if (text_.empty()) return click_();
    edit_.commit("Drag a number");
  }

 private:
  Stage& stage_;
  Inlet inlet_;
  Rect rect_;
  Scrubber scrubber_;
  bool floats_;
  Click click_;
  LiveEdit edit_;
  std::string text_;
};

}  // namespace

std::unique_ptr<Gesture> drag_number(Stage& stage, const NumberBox& number, const Type* wire, Click click) {
  return std::make_unique<DragNumber>(stage, number, wire, std::move(click));
}

std::unique_ptr<Gesture> drag_new_number(Stage& stage, const Socket& socket, Click click) {
  return std::make_unique<DragNewNumber>(stage, socket, std::move(click));
}

}  // namespace toco::editor::canvas
