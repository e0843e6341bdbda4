#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "vm/array.h"
#include "vm/type.h"

namespace toco::editor::inspect {

/// An array, with a row for each item and a column for each field. It scrolls by itself, since ImGui's floats
/// cannot tell the pixels of a million rows apart, and its time follows the rows in view.
class TableView {
 public:
  /// As an ImGui item of that width, with at most so many rows.
  void draw(const std::string& name, const Type& item, const Array& array, float width, int most_rows);
  /// A field that scrolls to the row that is typed into it.
  void draw_row_field(const std::string& name, const Array& array);

  /// The row that was clicked.
  std::optional<std::int32_t> chosen;

 private:
  void scroll(const std::string& name, std::int32_t length, int rows, float top);

  double first_ = 0;  ///< The row at the top.
  double grabbed_ = 0;
};

}  // namespace toco::editor::inspect
