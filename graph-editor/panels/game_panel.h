#pragma once

#include "graph-editor/ui/keys.h"
#include "graph-editor/ui/workspace.h"

namespace toco::editor {

class Textures;

/// The running game's picture and other outputs. A click gives it the keyboard.
class GamePanel {
 public:
  GamePanel(Workspace& workspace, Textures& textures) : workspace_(&workspace), textures_(&textures) {}

  void draw();
  void draw_tools() const;

  [[nodiscard]] bool has_keyboard() const { return has_keyboard_; }
  void set_keyboard(bool given);
  /// Passes a key to the game; but Escape takes the keyboard back.
  void send(const Keystroke& key);
  void send(const PadEvent& event);
  /// Whether the game has the keyboard, and a use for these.
  [[nodiscard]] bool takes_pads() const { return has_keyboard_ && workspace_->status().takes_pads; }
  [[nodiscard]] bool takes_text() const { return has_keyboard_ && workspace_->status().takes_text; }
  /// What the key does to the game's text, if anything. The editor's shortcuts leave such a key alone.
  [[nodiscard]] std::optional<TextEdit> edit_of(const Keystroke& key) const;

  /// Called while the picture is the last ImGui item. True keeps the mouse from the game.
  std::function<bool()> takes_mouse;

  /// May put another picture on view in place of the game's.
  std::function<std::shared_ptr<const Picture>(const std::shared_ptr<const Picture>&)> dress;

 private:
  void draw_view(float height);
  void draw_outputs() const;
  void follow_mouse(Vec2 pixel);

  Workspace* workspace_;
  Textures* textures_;
  bool has_keyboard_ = false;
  PixelSize view_;
  Vec2 pointer_;
};

}  // namespace toco::editor
