#pragma once

#include <map>
#include <memory>
#include <string>

#include "graph-editor/inspect_views/inspection.h"
#include "graph-editor/inspect_views/table_view.h"

namespace toco::editor {
class Textures;
}

namespace toco::editor::inspect {

/// Shows a wire in the way that suits its type.
class Previews {
 public:
  Previews(Inspection& inspection, Textures& textures) : inspection_(&inspection), textures_(&textures) {}

  /// As ImGui items, whose landmarks start with `name`. One that is not `interactive` has no controls.
  void draw(const std::string& name, const Probe& wire, float width, bool interactive);
  /// Frees what this frame has not drawn.
  void end_frame();

 private:
  /// A part of a wire's value.
  struct Part {
    std::string name;
    const Type& type;
    const Word* leaves;
    float width;
  };
  /// What is remembered of one.
  struct Memory {
    TableView table;
    int layer = 0;
    std::weak_ptr<const Reading> pictured;
    std::shared_ptr<const Picture> picture;
    std::string caption;
    bool used = true;
  };

  Memory& memory_of(const Part& part);
  void draw_part(const Part& part);
  void draw_branch(const std::string& label, const Part& part);
  void draw_table(const Part& part);
  void draw_grid(const Part& part);
  void draw_drawing(const Part& part);
  /// Gives where the pointer is on its canvas, if it is.
  std::optional<Vec2> draw_picture(const Part& part, const Memory& memory);

  Inspection* inspection_;
  Textures* textures_;
  std::map<std::pair<Probe, std::string>, Memory> memories_;

  // Of the wire that is being drawn.
  Probe wire_;
  std::shared_ptr<const Reading> reading_;
  bool interactive_ = false;
};

/// A line about an answer, and its colour.
std::pair<std::string, ImU32> summary_of(const Answer& answer, bool paused);

}  // namespace toco::editor::inspect
