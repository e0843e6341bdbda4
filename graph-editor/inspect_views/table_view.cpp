#include "graph-editor/inspect_views/table_view.h"

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "graph-editor/inspect/pictures.h"
#include "graph-editor/inspect_views/tag.h"
#include "graph-editor/live/output_log.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/widgets.h"

namespace toco::editor::inspect {
namespace {

using theme::px;

constexpr std::size_t most_columns = 40;
constexpr double rows_per_notch = 3;

float line_height() { return ImGui::GetFontSize() + px(3); }

struct Column {
  std::string name;
  const Type* type = nullptr;
  std::size_t first_leaf = 0;
  float width = 0;
};

void add_columns(const Type& type, const std::string& name, std::size_t first_leaf,
                 std::vector<Column>& columns) {
  if (type.kind == TypeKind::Record && tint_of(type) != Tint::Color) {
    for (const Field& field : type.fields) {
      if (columns.size() == most_columns) return;
      add_columns(*field.type, name.empty() ? field.name : name + "." + field.name,
                  first_leaf + field.first_leaf, columns);
    }
    return;
  }
  const float usual = px(type.kind == TypeKind::Bool  ? 56
                         : type.kind == TypeKind::U32 ? 100
                         : type.is_scalar()           ? 72
                                                      : 120);
  columns.push_back({name.empty() ? "value" : name, &type, first_leaf,
                     std::max(usual, widgets::text_width(name) + px(14))});
}

/// With all its digits if there is room for them.
std::string cell_text(const Column& column, const Word* leaves) {
  const std::string exact = column.type->is_scalar() ? live::brief_text(*column.type, leaves) : "";
  const bool fits = !exact.empty() && widgets::text_width(exact, Face::Code) <= column.width - px(10);
  return fits ? exact : short_text(*column.type, leaves);
}

void draw_cell(ImVec2 at, const Column& column, std::string text, ImU32 color, Face face) {
  const float right = at.x + column.width - px(6);
  at.x += px(4);
  if (column.type->is_number()) at.x = std::max(at.x, right - widgets::text_width(text, face));
  widgets::draw_line({std::floor(at.x), at.y + px(1)}, right, text, color, face);
}

void draw_row(ImVec2 at, const std::vector<Column>& columns, const std::vector<Word>& leaves) {
  for (const Column& column : columns) {
    const Word* own = leaves.data() + column.first_leaf;
    if (const std::optional<Rgba> color = color_in(*column.type, own)) {
      ImGui::GetWindowDrawList()->AddRectFilled({at.x + px(6), at.y + px(4)},
                                                {at.x + px(19), at.y + line_height() - px(4)},
                                                from_rgba(*color), px(2));
      draw_cell({at.x + px(20), at.y}, column, color_code(*color), theme::text, Face::Code);
    } else {
      const std::string text = cell_text(column, own);
      draw_cell(at, column, text, text == "nan" ? theme::error : theme::text, Face::Code);
    }
    at.x += column.width;
  }
}

}  // namespace

void TableView::scroll(const std::string& name, std::int32_t length, int rows, float top) {
  const double last = length - rows;
  if (last > 0) {
    const float track = static_cast<float>(rows) * line_height();
    const float grip = std::max(px(20), track * static_cast<float>(rows) / static_cast<float>(length));
    const float right = ImGui::GetWindowPos().x + ImGui::GetWindowWidth();
    const auto grip_top = [&] {
      return top + static_cast<float>(std::clamp(first_ / last, 0.0, 1.0)) * (track - grip);
    };
    ImGui::SetCursorScreenPos({right - px(12), top});
    ImGui::InvisibleButton("bar", {px(12), track});
    landmark(name + "/bar");
    const float mouse = ImGui::GetMousePos().y;
    if (ImGui::IsItemActivated())
      grabbed_ = mouse >= grip_top() && mouse < grip_top() + grip ? mouse - grip_top() : grip / 2;
    if (ImGui::IsItemActive()) first_ = std::round((mouse - top - grabbed_) / (track - grip) * last);
    const bool lit = ImGui::IsItemActive() || ImGui::IsItemHovered();
    ImGui::GetWindowDrawList()->AddRectFilled({right - px(9), grip_top()}, {right - px(3), grip_top() + grip},
                                              lit ? theme::dim_text : IM_COL32(0x4d, 0x53, 0x60, 0xff),
                                              px(3));
  }
  first_ = std::clamp(first_, 0.0, std::max(last, 0.0));
}

void TableView::draw(const std::string& name, const Type& item, const Array& array, float width,
                     int most_rows) {
  std::vector<Column> columns;
  add_columns(item, "", 0, columns);
  const float numbers = widgets::text_width(std::to_string(array.length - 1), Face::Code) + px(14);
  float needed = numbers + px(12);
  for (const Column& column : columns) needed += column.width;
  const float spare =
      std::floor((width - needed) / static_cast<float>(std::max<std::size_t>(columns.size(), 1)));
  for (Column& column : columns)
    column.width += std::clamp(spare, 0.0F, px(column.type->is_scalar() ? 48 : 400));
  const int rows = std::min(array.length, most_rows);
  const float height = static_cast<float>(rows + 1) * line_height();

  ImGui::SetNextWindowContentSize({std::max(needed, width), height});
  ImGui::PushStyleColor(ImGuiCol_ChildBg, theme::field);
  ImGui::BeginChild("table", {width, height + (needed > width ? ImGui::GetStyle().ScrollbarSize : 0)}, false,
                    ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::PopStyleColor();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 min{ImGui::GetWindowPos().x, corner.y + line_height()};
  const ImVec2 max{min.x + width - (array.length > rows ? px(12) : 0), corner.y + height};
  ImGui::SetCursorScreenPos(min);
  const bool clicked = ImGui::InvisibleButton("rows", {std::max(1.0F, max.x - min.x), max.y - min.y});
  if (ImGui::IsItemHovered() && array.length > rows && !ImGui::GetIO().KeyShift) {
    ImGui::SetItemUsingMouseWheel();
    first_ -= ImGui::GetIO().MouseWheel * rows_per_notch;
  }
  landmark(name + "/table", std::to_string(array.length));
  scroll(name, array.length, rows, min.y);
  if (clicked) {
    const auto row = static_cast<std::int32_t>(first_ + (ImGui::GetMousePos().y - min.y) / line_height());
    chosen = chosen == row ? std::nullopt : std::optional(row);
  }

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({min.x, corner.y}, {min.x + width, min.y}, theme::card);
  float x = corner.x + numbers;
  for (const Column& column : columns) {
    draw_cell({x, corner.y}, column, column.name, theme::dim_text, Face::Regular);
    x += column.width;
  }
  ImGui::PushClipRect(min, max, true);
  for (auto row = static_cast<std::int32_t>(first_); row < array.length && row < first_ + rows; ++row) {
    const float y = min.y + std::round(static_cast<float>(row - first_) * line_height());
    const ImU32 ground =
        row == chosen ? ImGui::GetColorU32(ImGuiCol_Header) : IM_COL32(0xff, 0xff, 0xff, row % 2 * 7);
    list.AddRectFilled({min.x, y}, {max.x, y + line_height()}, ground);
    widgets::draw_line({corner.x + px(6), y + px(1)}, corner.x + numbers, std::to_string(row),
                       theme::dim_text, Face::Code);
    const std::vector<Word> leaves = item_of(array, static_cast<std::size_t>(row));
    draw_row({corner.x + numbers, y}, columns, leaves);
    if (wants_landmarks())
      landmark(fmt::format("{}/row/{}", name, row), {min.x, y}, {max.x, y + line_height()},
               live::brief_text(item, leaves.data()));
  }
  ImGui::PopClipRect();
  ImGui::EndChild();
}

void TableView::draw_row_field(const std::string& name, const Array& array) {
  const auto typed = widgets::field(name + "/go", "", {.hint = "Go to row", .width = px(110)});
  std::int64_t row = 0;
  if (!typed || std::from_chars(typed->data(), typed->data() + typed->size(), row).ec != std::errc()) return;
  chosen = static_cast<std::int32_t>(std::clamp<std::int64_t>(row, 0, array.length - 1));
  first_ = *chosen - 2;
}

}  // namespace toco::editor::inspect
