// Values that the running game takes while they are dragged, and the project only when they are let go.
#pragma once

#include "graph-editor/canvas/stage.h"

namespace toco::editor::canvas {

/// A float literal with no more than that many decimals, and at least one.
std::string spell_float(double value, int decimals);

/// One drag of an inline editor. Unless it is committed, the game goes back to the project's values.
class LiveEdit {
 public:
  explicit LiveEdit(Stage& stage) : stage_(stage) {}
  ~LiveEdit();
  LiveEdit(const LiveEdit&) = delete;
  LiveEdit& operator=(const LiveEdit&) = delete;

  /// Makes these literals ready for `set`, which takes one compilation.
  void hold(const std::vector<NumberBox>& numbers);
  /// Gives them values. An integer that gets a fraction becomes a float.
  void set(const std::vector<double>& values, int decimals);
  /// For what is more than a change of literals. The game follows as fast as it compiles.
  void set(const Inlet& inlet, std::string text);
  /// One step of undo, or none if nothing has changed.
  void commit(std::string title);

 private:
  struct Literal {
    NumberBox number;
    graph::NodeKind kind = graph::NodeKind::Float;
    std::size_t hex_digits = 0;
    double value = 0;
  };

  [[nodiscard]] static std::string spell(const Literal& literal, int decimals);
  void preview(const Command& command);
  void tweak();

  Stage& stage_;
  std::vector<Literal> literals_;
  std::optional<Command> change_;
  bool previewed_ = false;
  bool committed_ = false;
};

}  // namespace toco::editor::canvas
