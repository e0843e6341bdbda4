#pragma once

#include <imgui.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "graph-editor/ui/settings.h"

namespace toco::editor {

/// The places around the canvas. Panels that share one are tabs.
enum class Dock : std::uint8_t {
  Left,
  Beside,  ///< Right of the canvas, and as high.
  Bottom,
  TopRight,
  BottomRight,
  Strip,  ///< Low, along the whole window's lower edge, and with no tabs.
};

struct Panel {
  std::string name;
  Dock dock = Dock::Bottom;
  std::string key;  ///< Shows or hides it.
  bool shown_at_first = true;
  std::function<void()> draw;          ///< Fills the current window, which scrolls.
  std::function<void()> tools;         ///< Items that follow the tabs, on their line. May be empty.
  std::function<std::string()> badge;  ///< A count for its tab. May be empty.
};

/// Shares the window out among the canvas and the panels. Their sizes, and which are shown, are settings.
class Layout {
 public:
  Layout(Settings& settings, std::vector<Panel> panels);

  void draw(ImVec2 min, ImVec2 max, const std::function<void()>& draw_canvas);

  [[nodiscard]] const std::vector<Panel>& panels() const { return panels_; }
  /// Whether it is shown, and is its dock's front tab.
  [[nodiscard]] bool in_view(const std::string& name) const;
  void show(const std::string& name);
  void toggle(const std::string& name);
  /// Gives it the whole window, or takes that back.
  void toggle_maximised(const std::string& name);
  void reset();

 private:
  struct Area {
    ImVec2 min;
    ImVec2 max;
  };
  enum class Edge : std::uint8_t { Left, Right, Top, Bottom };

  [[nodiscard]] const Panel& named(const std::string& name) const;
  [[nodiscard]] bool shown(const Panel& panel) const;
  [[nodiscard]] const Panel* front(Dock dock) const;
  Area split(Area& rest, Edge edge, const std::string& name, float usual, float largest_part);
  void draw_dock(Dock dock, const Area& area);
  void draw_tab(const Panel& panel, float width, bool in_front, bool alone);
  void draw_header(const Panel& panel);

  Settings* settings_;
  std::vector<Panel> panels_;
  std::optional<Dock> maximised_;
};

}  // namespace toco::editor
