// The controls that panels are made of. A `name` is both the ImGui id and the landmark. All text shows as it
// is.
#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <string_view>

#include "graph-editor/ui/icons.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor::widgets {

/// For a window that the layout places.
inline constexpr ImGuiWindowFlags fixed_window =
    ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
    ImGuiWindowFlags_NoNavFocus | ImGuiWindowFlags_NoFocusOnAppearing;

/// Begins a window with square corners and no padding, behind all popups. End it with `ImGui::End`.
void begin_area(const std::string& name, ImVec2 min, ImVec2 max, ImGuiWindowFlags flags = 0);

float text_width(std::string_view text, Face face = Face::Regular);
/// Draws the first line of `text` with its top left at `at`, cut short with an ellipsis before `right`. Gives
/// the x where it ends.
float draw_line(ImVec2 at, float right, std::string_view text, ImU32 color, Face face = Face::Regular);

/// Wraps at the window's edge.
void paragraph(std::string_view text, ImU32 color = theme::text, Face face = Face::Regular);
/// Large and bold, `points` high.
void title(std::string_view text, float points);
/// A small heading, with some room above it.
void section(std::string_view text);
/// Dim words in the middle of a panel that has nothing to show.
void placeholder(std::string_view text);
void placeholder(std::string_view text, ImVec2 min, ImVec2 max);
/// For the last item, once the pointer has rested on it.
void tooltip(std::string_view text);

bool button(const std::string& name, std::string_view label, bool primary = false, float width = 0);
bool icon_button(const std::string& name, Icon icon, std::string_view tip, bool enabled = true,
                 bool on = false);
bool checkbox(const std::string& name, const char* label, bool value);

/// A line of a list, as wide as the window. Its user draws on it.
struct Row {
  bool clicked = false;  ///< The button went down on it.
  bool double_clicked = false;
  bool hovered = false;
  ImVec2 text;  ///< Where its first line starts.
  float right = 0;

  /// Draws an icon there, and moves `text` past it.
  void add_icon(Icon icon, ImU32 color);
  void add_text(std::string_view words, ImU32 color, Face face = Face::Regular);
  /// At the right end, and moves `right` before it.
  void add_note(std::string_view words, ImU32 color = theme::dim_text);
};
float row_height();
/// `spare` pixels at its right end show its highlight, but are left for buttons.
Row row(const std::string& name, std::string_view landmark_text, bool selected, float height = 0,
        float spare = 0);

/// A field whose every change counts at once. True when Enter is pressed.
bool input(const std::string& name, std::string& text, const char* hint, float width = -1);

struct FieldStyle {
  const char* hint = "";
  float width = -1;
  Face face = Face::Regular;
  int lines = 0;  ///< If it takes several.
};
/// Shows `value`, and gives what was typed over it when the user presses Enter or goes elsewhere.
std::optional<std::string> field(const std::string& name, const std::string& value,
                                 const FieldStyle& style = {});

bool pressed(ImGuiKey key);
bool enter_pressed();
/// Moves the choice among `count` things as the arrow keys ask. True if it has moved.
bool steer(int& choice, int count);

/// Begins a modal dialog, which is shown for as long as this is called. End it with `ImGui::EndPopup`, after
/// `ImGui::CloseCurrentPopup` on its last frame.
bool begin_dialog(const char* name, std::string_view heading, float points_wide);

}  // namespace toco::editor::widgets
