// The ways to reach a list of actions: keys, menus, the command palette and the sheet of keys. Each gives the
// action that was chosen, or null, for its caller to run.
#pragma once

#include "graph-editor/ui/keys.h"
#include "graph-editor/ui/workspace.h"

namespace toco::editor {

using Actions = std::vector<Action>;

/// The action that a key asks for, if that may run now. ImGui's items then do not see the key.
const Action* action_for(const Actions& actions, const Keystroke& key, bool game_has_keyboard);

/// Inside a menu bar.
const Action* draw_menus(const Actions& actions);

class CommandPalette {
 public:
  void open() { opening_ = true; }
  const Action* draw(const Actions& actions);

 private:
  bool opening_ = false;
  std::string query_;
  int choice_ = 0;
};

class KeySheet {
 public:
  void open() { opening_ = true; }
  void draw(const Actions& actions);

 private:
  bool opening_ = false;
};

}  // namespace toco::editor
