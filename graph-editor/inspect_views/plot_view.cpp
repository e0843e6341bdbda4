#include "graph-editor/inspect_views/plot_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "graph-editor/paint/paint_scene.h"
#include "graph-editor/ui/landmarks.h"

namespace toco::editor::inspect {
namespace {

constexpr std::array<ImU32, 4> line_colors{IM_COL32(0xf2, 0x8b, 0x82, 0xff), IM_COL32(0x81, 0xd4, 0x95, 0xff),
                                           IM_COL32(0x74, 0xb6, 0xf2, 0xff),
                                           IM_COL32(0xe3, 0xd0, 0x5e, 0xff)};
constexpr std::int32_t fewest_ticks = 60;

std::string number_text(double number) {
  const Word word = to_word(number);
  return short_text({.kind = TypeKind::F64, .leaves = {Scalar::F64}}, &word);
}

class PlotPainter {
 public:
  /// On the last ImGui item.
  PlotPainter(const Plot& plot, const Type& type)
      : plot_(plot), type_(type), min_(ImGui::GetItemRectMin()), max_(ImGui::GetItemRectMax()) {
    for (const Sample& sample : plot.samples) {
      for (const double number : std::span(sample.numbers).first(sample.lines)) {
        if (!std::isfinite(number)) continue;
        low_ = std::min(low_, number);
        high_ = std::max(high_, number);
      }
    }
    if (type.kind == TypeKind::Bool) std::tie(low_, high_) = std::pair(0, 1);
  }

  void paint() const {
    if (low_ < 0 && high_ > 0) list_.AddLine({min_.x, y_of(0)}, {max_.x, y_of(0)}, theme::border);
    for (std::size_t line = 0; line < plotted_lines(type_); ++line) paint_line(line);
    paint_cursor(plot_.on_view, theme::selected);
    if (low_ <= high_ && type_.kind != TypeKind::Bool) {
      label({min_.x + px(4), min_.y + px(2)}, number_text(high_), theme::dim_text);
      if (low_ < high_) label({min_.x + px(4), max_.y - px(15)}, number_text(low_), theme::dim_text);
    }
  }

  /// The names of the lines, or their values on a tick.
  void paint_legend(std::optional<std::int32_t> tick) const {
    const Sample sample = tick ? plot_.samples[static_cast<std::size_t>(*tick - plot_.first)] : Sample{};
    float right = max_.x - px(8);
    const auto add = [&](const std::string& text, ImU32 color) {
      right -= width_of(text);
      label({right, min_.y + px(2)}, text, color);
      right -= px(10);
    };
    for (std::size_t line = plotted_lines(type_); line-- > 0;) {
      std::string text = type_.fields.empty() ? "" : type_.fields[line].name;
      if (line < sample.lines) text += (text.empty() ? "" : " ") + number_text(sample.numbers[line]);
      if (!text.empty()) add(text, color(line));
    }
    if (!tick) return;
    add(fmt::format("tick {}", *tick), theme::text);
    paint_cursor(*tick, theme::dim_text);
  }

  [[nodiscard]] std::int32_t tick_at(float x) const {
    const auto index = static_cast<std::int32_t>(std::lround((x - min_.x - px(4)) / step()));
    return plot_.first + std::clamp(index, 0, static_cast<std::int32_t>(plot_.samples.size()) - 1);
  }

  [[nodiscard]] std::string summary() const {
    const auto known =
        std::ranges::count_if(plot_.samples, [](const Sample& each) { return each.lines > 0; });
    return fmt::format("{} of ticks {} to {}, from {} to {}", known, plot_.first,
                       plot_.first + std::ssize(plot_.samples) - 1, low_, high_);
  }

 private:
  [[nodiscard]] float step() const {
    return (max_.x - min_.x - px(8)) /
           static_cast<float>(std::max<std::int64_t>(std::ssize(plot_.samples) - 1, fewest_ticks));
  }
  [[nodiscard]] float x_of(std::int64_t index) const {
    return min_.x + px(4) + step() * static_cast<float>(index);
  }
  [[nodiscard]] float y_of(double number) const {
    const double part = high_ > low_ ? (number / 2 - low_ / 2) / (high_ / 2 - low_ / 2) : 0.5;
    return max_.y - px(7) - static_cast<float>(part) * (max_.y - min_.y - px(14));
  }
  [[nodiscard]] ImU32 color(std::size_t line) const {
    return type_.fields.empty() ? color_of(tint_of(type_)) : line_colors[line];
  }
  static float width_of(const std::string& text) {
    return theme::measure(text, Face::Regular) * px(12) / card_text_size;
  }

  void label(ImVec2 at, const std::string& text, ImU32 color) const {
    list_.AddRectFilled({at.x - px(2), at.y}, {at.x + width_of(text) + px(2), at.y + px(13)},
                        theme::faded(theme::field, 0.8F), px(2));
    list_.AddText(theme::font(Face::Regular, px(12)), px(12), {std::round(at.x), at.y}, color, text.c_str());
  }

  void paint_cursor(std::int32_t tick, ImU32 color) const {
    const float x = std::round(x_of(tick - plot_.first));
    list_.AddRectFilled({x, min_.y}, {x + px(1), max_.y}, theme::faded(color, 0.7F));
  }

  /// It breaks where the wire was absent, and a lone value is a dot.
  void paint_line(std::size_t line) const {
    std::vector<ImVec2> points;
    const auto finish = [&] {
      if (points.size() == 1) list_.AddCircleFilled(points[0], px(2), color(line), 8);
      list_.AddPolyline(points.data(), static_cast<int>(points.size()), color(line), 0,
                        1.4F * theme::scale());
      points.clear();
    };
    for (std::int64_t k = 0; k < std::ssize(plot_.samples); ++k) {
      const Sample& sample = plot_.samples[static_cast<std::size_t>(k)];
      if (line < sample.lines && std::isfinite(sample.numbers[line])) {
        points.emplace_back(x_of(k), y_of(sample.numbers[line]));
        continue;
      }
      finish();
      if (line < sample.lines)
        list_.AddRectFilled({x_of(k), max_.y - px(3)}, {x_of(k + 1) + 1, max_.y}, theme::error);
    }
    finish();
  }

  const Plot& plot_;
  const Type& type_;
  ImDrawList& list_ = *ImGui::GetWindowDrawList();
  ImVec2 min_;
  ImVec2 max_;
  double low_ = HUGE_VAL;
  double high_ = -HUGE_VAL;
};

}  // namespace

void draw_plot(Inspection& inspection, const std::string& name, const Probe& wire, const Type& type,
               float width) {
  const bool clicked = ImGui::InvisibleButton("plot", {width, px(type.kind == TypeKind::Bool ? 36 : 72)});
  if (!ImGui::IsItemVisible()) return;
  inspection.wishes.plots.insert(wire);
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), theme::field,
                                            px(4));
  const auto found = inspection.findings.plots->find(wire);
  if (found == inspection.findings.plots->end() || found->second.samples.empty()) return;
  const PlotPainter painter(found->second, type);
  painter.paint();
  const std::int32_t pointed = painter.tick_at(ImGui::GetMousePos().x);
  painter.paint_legend(ImGui::IsItemHovered() ? std::optional(pointed) : std::nullopt);
  if (clicked) inspection.go_to(pointed);
  if (wants_landmarks()) landmark(name + "/plot", painter.summary());
}

}  // namespace toco::editor::inspect
