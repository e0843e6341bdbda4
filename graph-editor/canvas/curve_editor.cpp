#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "graph-editor/canvas/live_edit.h"
#include "graph-editor/canvas/popups.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor::canvas {
namespace {

constexpr Spot plot_size{340, 220};
constexpr float inset = 24;

class CurveEditor : public Popup {
 public:
  CurveEditor(Stage& stage, SocketRef socket, ImVec2 corner)
      : Popup("curve", corner), stage_(stage), socket_(std::move(socket)) {}

  bool draw() override {
    const Socket* socket = stage_.find(socket_).socket;
    if (socket == nullptr) return false;
    if (!edit_) read(*socket);
    ImGui::InvisibleButton("plot", {px(plot_size.x), px(plot_size.y)},
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
    landmark("popup/plot");
    min_ = ImGui::GetItemRectMin();
    const std::optional<std::size_t> near = edit_                    ? held_
                                            : ImGui::IsItemHovered() ? point_near_pointer()
                                                                     : std::nullopt;
    if (ImGui::IsItemClicked(ImGuiMouseButton_Left)) grab(*socket, near);
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && near && !edit_ && count() > 2) remove(*socket, *near);
    if (edit_) drag(*socket);
    paint(near);
    paragraph(near && *near < count() ? fmt::format("x {}   y {}", values_[2 * *near], values_[2 * *near + 1])
                                      : "Drag a point. Click to add one, right-click to remove.",
              theme::dim_text, plot_size.x);
    return edit_ || ImGui::IsWindowAppearing() || !key_pressed(ImGuiKey_Enter);
  }

 private:
  [[nodiscard]] std::size_t count() const { return values_.size() / 2; }
  [[nodiscard]] Spot point(std::size_t i) const {
    return {static_cast<float>(values_[2 * i]), static_cast<float>(values_[2 * i + 1])};
  }

  /// The plot takes in the unit square and every point. It stands still during a drag.
  void read(const Socket& socket) {
    values_ = {0, 0, 1, 1};
    if (socket.shows == Socket::Shows::Curve) values_.clear();
    for (const NumberBox& number : socket.numbers) values_.push_back(number.value);
    range_ = {{0, 0}, {1, 1}};
    for (std::size_t i = 0; i < count(); ++i) range_ = range_.joined({point(i), point(i)});
  }

  [[nodiscard]] ImVec2 to_pixel(Spot at) const {
    const Spot part{(at.x - range_.min.x) / range_.size().x, (range_.max.y - at.y) / range_.size().y};
    return {min_.x + px(inset + part.x * (plot_size.x - 2 * inset)),
            min_.y + px(inset + part.y * (plot_size.y - 2 * inset))};
  }

  /// Rounded to about a pixel, or with Shift to a tenth of that.
  [[nodiscard]] std::pair<double, double> at_pointer() const {
    const ImVec2 pixel = ImGui::GetIO().MousePos;
    const ImVec2 low = to_pixel(range_.min);
    const ImVec2 high = to_pixel(range_.max);
    const auto value = [](float at, float from, float to, float start, float length) {
      const double steps = std::pow(10.0, (ImGui::GetIO().KeyShift ? 3 : 2) - std::floor(std::log10(length)));
      return std::round((start + (at - from) / (to - from) * length) * steps) / steps;
    };
    return {value(pixel.x, low.x, high.x, range_.min.x, range_.size().x),
            value(pixel.y, low.y, high.y, range_.min.y, range_.size().y)};
  }

  [[nodiscard]] std::optional<std::size_t> point_near_pointer() const {
    const ImVec2 pointer = ImGui::GetIO().MousePos;
    std::optional<std::size_t> best;
    float reach = px(12);
    for (std::size_t i = 0; i < count(); ++i) {
      const ImVec2 pixel = to_pixel(point(i));
      if (const float away = distance({pixel.x, pixel.y}, {pointer.x, pointer.y}); away < reach) {
        reach = away;
        best = i;
      }
    }
    return best;
  }

  [[nodiscard]] std::string text() const {
    std::vector<std::string> points;
    for (std::size_t i = 0; i < count(); ++i) {
      points.push_back(
          fmt::format("vec2({}, {})", spell_float(values_[2 * i], 6), spell_float(values_[2 * i + 1], 6)));
    }
    return fmt::format("[{}]", fmt::join(points, ", "));
  }

  void grab(const Socket& socket, std::optional<std::size_t> near) {
    edit_.emplace(stage_);
    in_place_ = near && socket.shows == Socket::Shows::Curve;
    if (in_place_) edit_->hold(socket.numbers);
    held_ = near;
    if (near) return;
    const auto [x, y] = at_pointer();
    for (held_ = 0; *held_ < count() && values_[2 * *held_] <= x;) ++*held_;
    values_.insert(values_.begin() + static_cast<std::ptrdiff_t>(2 * *held_), {x, y});
  }

  void drag(const Socket& socket) {
    const std::size_t i = held_.value_or(0);
    if (has_dragged(ImGuiMouseButton_Left)) {
      std::tie(values_[2 * i], values_[2 * i + 1]) = at_pointer();
      if (i > 0) values_[2 * i] = std::max(values_[2 * i], values_[2 * i - 2]);
      if (i + 1 < count()) values_[2 * i] = std::min(values_[2 * i], values_[2 * i + 2]);
    }
    if (in_place_) {
      edit_->set(values_, 6);
    } else {
      edit_->set(socket.inlet, text());
    }
    if (ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
    edit_->commit("Shape a curve");
    edit_.reset();
  }

  void remove(const Socket& socket, std::size_t i) {
    const auto first = values_.begin() + static_cast<std::ptrdiff_t>(2 * i);
    values_.erase(first, first + 2);
    stage_.request("Remove a point", SetValue{socket.inlet, text()});
  }

  void paint_axes(ImDrawList& list, ImVec2 max) const {
    list.AddRectFilled(min_, max, theme::field, px(4));
    for (int i = 0; i <= 4; ++i) {
      const ImVec2 at = to_pixel(range_.min + range_.size() * (static_cast<float>(i) / 4));
      list.AddLine({at.x, min_.y}, {at.x, max.y}, theme::card);
      list.AddLine({min_.x, at.y}, {max.x, at.y}, theme::card);
    }
    const std::string low = fmt::format("{:g}, {:g}", range_.min.x, range_.min.y);
    const std::string high = fmt::format("{:g}, {:g}", range_.max.x, range_.max.y);
    list.AddText({min_.x + px(4), max.y - ImGui::GetFontSize()}, theme::dim_text, low.c_str());
    list.AddText({max.x - ImGui::CalcTextSize(high.c_str()).x - px(4), min_.y}, theme::dim_text,
                 high.c_str());
  }

  void paint(std::optional<std::size_t> near) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 max{min_.x + px(plot_size.x), min_.y + px(plot_size.y)};
    paint_axes(list, max);
    if (count() == 0) return;
    list.PushClipRect(min_, max, true);
    list.PathLineTo({min_.x, to_pixel(point(0)).y});
    for (std::size_t i = 0; i < count(); ++i) list.PathLineTo(to_pixel(point(i)));
    list.PathLineTo({max.x, to_pixel(point(count() - 1)).y});
    list.PathStroke(theme::accent, 0, px(2));
    for (std::size_t i = 0; i < count(); ++i) {
      const ImVec2 at = to_pixel(point(i));
      list.AddCircleFilled(at, px(i == near ? 6 : 4.5F), i == near ? theme::selected : theme::text);
      if (wants_landmarks()) landmark(fmt::format("point/{}", i), {at.x - 4, at.y - 4}, {at.x + 4, at.y + 4});
    }
    list.PopClipRect();
  }

  Stage& stage_;
  SocketRef socket_;
  std::vector<double> values_;  ///< The x and y of each point.
  Rect range_;
  ImVec2 min_;
  std::optional<LiveEdit> edit_;
  std::optional<std::size_t> held_;
  bool in_place_ = false;  ///< The drag changes only literals.
};

}  // namespace

void open_curve_editor(Stage& stage, const SocketRef& socket, ImVec2 corner) {
  stage.next_popup = std::make_unique<CurveEditor>(stage, socket, corner);
}

}  // namespace toco::editor::canvas
