// The two widgets that popups are made of.
#pragma once

#include <imgui.h>

#include <functional>
#include <optional>
#include <string>

#include "graph-editor/model/scene.h"

namespace toco::editor::canvas {

/// A text field that keeps the keyboard, and leaves Enter, Tab, Up and Down to its popup.
class LineInput {
 public:
  /// The text starts selected.
  explicit LineInput(std::string text = {});

  /// True if the text changed.
  bool draw(const std::string& hint, float width, Face face);
  /// These are of the last `draw`.
  [[nodiscard]] bool entered() const { return entered_; }
  [[nodiscard]] bool tabbed() const { return tabbed_; }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::size_t cursor() const { return std::min(to_, text_.size()); }
  /// These count bytes.
  void select(std::size_t from, std::size_t to);
  void replace(std::size_t from, std::size_t to, const std::string& by);

 private:
  static int on_event(ImGuiInputTextCallbackData* data);

  std::string text_;
  std::size_t from_ = 0;
  std::size_t to_ = 0;
  bool imposed_ = true;  ///< The field has yet to take the text and selection above.
  std::string shown_;
  bool active_ = false;
  bool entered_ = false;
  bool tabbed_ = false;
  int birth_frame_ = ImGui::GetFrameCount();
};

/// A list that the arrow keys move through while a `LineInput` has the keyboard.
class Choices {
 public:
  struct Row {
    std::string title;
    std::string detail;
    ImU32 color = 0;  ///< Of a dot before it, if not 0.
  };

  /// Gives the row that was clicked. It is `lines` high, and asks only for the rows in view.
  std::optional<std::size_t> draw(std::size_t count, std::size_t lines, float width,
                                  const std::function<Row(std::size_t)>& row);
  void reset(std::size_t to = 0);
  [[nodiscard]] std::size_t current() const { return current_; }
  /// Whether the user has moved in it since `reset`.
  [[nodiscard]] bool browsed() const { return browsed_; }

 private:
  void follow_keys(std::size_t count, std::size_t lines);

  std::size_t current_ = 0;
  std::size_t first_ = 0;
  bool browsed_ = false;
};

/// The positions of the candidates that match, the best first.
std::vector<std::size_t> best_matches(const std::string& query, std::size_t count,
                                      const std::function<std::string_view(std::size_t)>& candidate);

}  // namespace toco::editor::canvas
