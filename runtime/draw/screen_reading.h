#pragma once

#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/draw/brackets.h"
#include "runtime/draw/screen_port.h"
#include "runtime/value_view.h"

namespace toco {

/// One pass over `screen`, which fills an empty picture.
class ScreenPort::Reading {
 public:
  Reading(const ScreenPort& port, const Array* commands, Picture& picture, const Lender& lend)
      : port_(port), commands_(commands), picture_(picture), lend_(lend), brackets_(picture) {}

  void read_all();

 private:
  // The leaves of the current command.
  [[nodiscard]] Word word(std::size_t column) const { return commands_->get(column, item_); }
  [[nodiscard]] double number(std::size_t column) const { return from_word<float>(word(column)); }
  [[nodiscard]] Vec2 vector(std::size_t column) const { return {number(column), number(column + 1)}; }
  [[nodiscard]] const Array* array(std::size_t column) const { return as_array(word(column)); }

  /// Makes the command refer to the item that is added to `list` next.
  static void refer(Picture::Command& command, Picture::Shape shape, const auto& list) {
    command.shape = shape;
    command.index = list.size();
  }

  void open(Case kind, const Picture::Command& command, const ValueView& payload);
  void paint(const ValueView& gradient);
  void cover_all(Picture::Command& command);
  void set_canvas(const Picture::Command& command);
  std::size_t sheet_of(const ValueView& box);

  // These give the command its shape and what that refers to. They are false if it draws nothing.
  bool complete(Case kind, Picture::Command& command);
  bool complete(Case kind, Picture::Command& command, const ValueView& payload);
  bool add_text(Picture::Command& command);
  bool add_batch(Picture::Command& command, Picture::Shape shape, const ValueView& sheet, const Array* items);
  bool add_shading(const Array* handle);

  const ScreenPort& port_;
  const Array* commands_;
  Picture& picture_;
  const Lender& lend_;
  Brackets brackets_;
  std::size_t item_ = 0;
  bool has_canvas_ = false;
  std::vector<std::size_t> fills_;  ///< The commands that cover the canvas, whose size may come later.
  std::unordered_map<const Array*, std::size_t> sheets_;
};

}  // namespace toco
