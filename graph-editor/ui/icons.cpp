#include "graph-editor/ui/icons.h"

#include <cmath>
#include <initializer_list>

#include "graph-editor/ui/theme.h"

namespace toco::editor {
namespace {

/// Draws in points from an icon's centre.
struct Pen {
  ImDrawList& list;
  ImVec2 center;
  ImU32 color;
  float flip = 1;

  [[nodiscard]] ImVec2 at(ImVec2 point) const {
    return {center.x + point.x * flip * theme::scale(), center.y + point.y * theme::scale()};
  }
  void trace(std::initializer_list<ImVec2> points) const {
    for (const ImVec2 point : points) list.PathLineTo(at(point));
  }
  void arc(ImVec2 middle, float radius, float from, float to) const {
    constexpr int steps = 16;
    for (int step = 0; step <= steps; ++step) {
      const float angle = from + (to - from) * static_cast<float>(step) / steps;
      trace({{middle.x + radius * std::cos(angle), middle.y + radius * std::sin(angle)}});
    }
  }
  void stroke(std::initializer_list<ImVec2> points, ImDrawFlags flags = 0) const {
    trace(points);
    list.PathStroke(color, flags, 1.4F * theme::scale());
  }
  void outline(std::initializer_list<ImVec2> points) const { stroke(points, ImDrawFlags_Closed); }
  void fill(std::initializer_list<ImVec2> points) const {
    trace(points);
    list.PathFillConvex(color);
  }
  void bar(ImVec2 min, ImVec2 max) const { list.AddRectFilled(at(min), at(max), color); }
  void disc(float radius) const { list.AddCircleFilled(center, radius * theme::scale(), color, 20); }
};

void draw_turning_arrow(const Pen& pen) {
  pen.stroke({{-2.5, -5.5}, {-5.5, -2.5}, {-2.5, 0.5}});
  pen.trace({{-5.5, -2.5}});
  pen.arc({1.5, 1.5}, 4, -1.57F, 1.57F);
  pen.stroke({{-2, 5.5}});
}

void draw_exclamation(Pen pen, float top) {
  pen.color = theme::panel;
  pen.bar({-1, top}, {1, top + 4});
  pen.bar({-1, top + 5}, {1, top + 7});
}

}  // namespace

void draw_icon(ImDrawList& list, Icon icon, ImVec2 center, ImU32 color) {
  const bool mirrored =
      icon == Icon::Redo || icon == Icon::PlayBack || icon == Icon::StepBack || icon == Icon::ToStart;
  const Pen pen{list, {std::round(center.x), std::round(center.y)}, color, mirrored ? -1.0F : 1.0F};
  switch (icon) {
    case Icon::Undo:
    case Icon::Redo: draw_turning_arrow(pen); break;
    case Icon::PlayBack:
    case Icon::Play: pen.fill({{-4, -6}, {6, 0}, {-4, 6}}); break;
    case Icon::Pause:
      pen.bar({-4, -5}, {-1, 5});
      pen.bar({1, -5}, {4, 5});
      break;
    case Icon::StepBack:
    case Icon::Step:
      pen.fill({{-5, -5}, {2.5, 0}, {-5, 5}});
      pen.bar({3, -5}, {5, 5});
      break;
    case Icon::Restart:
      pen.arc({0, 0}, 5.2F, -2.6F, 2.8F);
      pen.stroke({});
      pen.stroke({{-5.5, -6}, {-5.2F, -2}, {-1.2F, -2.2F}});
      break;
    case Icon::Plus:
      pen.stroke({{-4.5, 0}, {4.5, 0}});
      pen.stroke({{0, -4.5}, {0, 4.5}});
      break;
    case Icon::Close:
      pen.stroke({{-3.5, -3.5}, {3.5, 3.5}});
      pen.stroke({{-3.5, 3.5}, {3.5, -3.5}});
      break;
    case Icon::Up: pen.stroke({{-4, 2}, {0, -2}, {4, 2}}); break;
    case Icon::Down: pen.stroke({{-4, -2}, {0, 2}, {4, -2}}); break;
    case Icon::Right: pen.stroke({{-2, -4}, {2, 0}, {-2, 4}}); break;
    case Icon::Maximise:
      pen.stroke({{0.5, -4.5}, {4.5, -4.5}, {4.5, -0.5}});
      pen.stroke({{-0.5, 4.5}, {-4.5, 4.5}, {-4.5, 0.5}});
      break;
    case Icon::Restore:
      pen.stroke({{1.5, -5.5}, {1.5, -1.5}, {5.5, -1.5}});
      pen.stroke({{-1.5, 5.5}, {-1.5, 1.5}, {-5.5, 1.5}});
      break;
    case Icon::Trash:
      pen.stroke({{-5.5, -3.5}, {5.5, -3.5}});
      pen.stroke({{-2, -5.5}, {2, -5.5}});
      pen.stroke({{-4, -3.5}, {-3.2F, 5.5}, {3.2F, 5.5}, {4, -3.5}});
      break;
    case Icon::Search:
      pen.arc({-1, -1}, 4, 0.785F, 7.07F);
      pen.stroke({});
      pen.stroke({{2, 2}, {5.5, 5.5}});
      break;
    case Icon::Folder:
      pen.outline({{-6.5, -4.5}, {-2, -4.5}, {0, -2.5}, {6.5, -2.5}, {6.5, 5.5}, {-6.5, 5.5}});
      break;
    case Icon::File: pen.outline({{-4.5, -6.5}, {1, -6.5}, {4.5, -3}, {4.5, 6.5}, {-4.5, 6.5}}); break;
    case Icon::Code:
      pen.stroke({{-2.5, -4}, {-6.5, 0}, {-2.5, 4}});
      pen.stroke({{2.5, -4}, {6.5, 0}, {2.5, 4}});
      break;
    case Icon::Error:
      pen.disc(6.5);
      draw_exclamation(pen, -3.5);
      break;
    case Icon::Warning:
      pen.fill({{0, -7}, {7.5, 6}, {-7.5, 6}});
      draw_exclamation(pen, -2);
      break;
    case Icon::Check: pen.stroke({{-5, 0.5}, {-1.5, 4}, {5, -3.5}}); break;
    case Icon::Dot: pen.disc(3.5); break;
    case Icon::ToStart:
    case Icon::ToEnd:
      pen.fill({{-7, -4.5}, {-1, 0}, {-7, 4.5}});
      pen.fill({{-1.5, -4.5}, {4.5, 0}, {-1.5, 4.5}});
      pen.bar({4, -5}, {6, 5});
      break;
    case Icon::Stop: pen.bar({-5, -5}, {5, 5}); break;
    case Icon::Minus: pen.stroke({{-4.5, 0}, {4.5, 0}}); break;
    case Icon::Bookmark: pen.outline({{-3.5, -5.5}, {3.5, -5.5}, {3.5, 5.5}, {0, 2.5}, {-3.5, 5.5}}); break;
    case Icon::Fit:
      pen.stroke({{-3.5, -3}, {-6.5, 0}, {-3.5, 3}});
      pen.stroke({{-6, 0}, {6, 0}});
      pen.stroke({{3.5, -3}, {6.5, 0}, {3.5, 3}});
      break;
    case Icon::Ghost:
      pen.arc({0, -1}, 5.5, -3.14F, 0);
      pen.outline({{5.5, 6}, {2.75, 4}, {0, 6}, {-2.75, 4}, {-5.5, 6}});
      pen.bar({-3, -2}, {-1, 0});
      pen.bar({1, -2}, {3, 0});
      break;
  }
}

}  // namespace toco::editor
