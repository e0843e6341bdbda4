#include "graph-editor/inspect_views/previews.h"

#include <fmt/core.h>

#include <algorithm>

#include "graph-editor/inspect/pictures.h"
#include "graph-editor/inspect_views/plot_view.h"
#include "graph-editor/inspect_views/tag.h"
#include "graph-editor/live/output_log.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/textures.h"
#include "runtime/draw/viewport.h"
#include "vm/values/typed.h"

namespace toco::editor::inspect {
namespace {

constexpr std::size_t longest_text = 2000;
constexpr std::size_t most_fields = 200;
constexpr int table_rows = 10;

void draw_swatch(const std::string& name, Rgba color, float width) {
  ImGui::Dummy({width, px(32)});
  const ImVec2 min = ImGui::GetItemRectMin();
  const ImVec2 max{min.x + px(96), ImGui::GetItemRectMax().y};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float side = (max.y - min.y) / 4;
  for (int cell = 0; cell < 48; ++cell) {
    const int column = cell / 4;
    const ImVec2 at{min.x + side * static_cast<float>(column), min.y + side * static_cast<float>(cell % 4)};
    list.AddRectFilled(at, {at.x + side, at.y + side},
                       (column + cell) % 2 == 0 ? theme::dim_text : theme::border);
  }
  list.AddRectFilled(min, max, from_rgba(color));
  list.AddRectFilled(min, {(min.x + max.x) / 2, max.y}, from_rgba(color | 0xffU));
  widgets::draw_line({max.x + px(10), (min.y + max.y - ImGui::GetFontSize()) / 2}, min.x + width,
                     color_code(color), theme::text, Face::Code);
  landmark(name + "/swatch", color_code(color));
}

/// Whether there is more to see of it than a line.
bool has_parts(const Type& type, const Word* leaves) {
  switch (type.kind) {
    case TypeKind::Text: return length_of(as_array(*leaves)) > 32;
    case TypeKind::Array: return length_of(as_array(*leaves)) > 0;
    case TypeKind::Enum:
      return type.fields[*leaves].type != nullptr && !type.fields[*leaves].type->is_scalar();
    default: return !type.fields.empty();
  }
}

}  // namespace

std::pair<std::string, ImU32> summary_of(const Answer& answer, bool paused) {
  if (!answer.failure.empty()) return {"No value: " + answer.failure, theme::warning};
  if (!answer.reading) return {paused ? "working it out…" : "pause to work it out", theme::dim_text};
  if (answer.reading->status == Reading::Status::None) return {"no value here", theme::dim_text};
  const bool plain =
      answer.current && (answer.reading->status == Reading::Status::Present || !answer.reading->outs.empty());
  return {full_text(*answer.reading), plain ? theme::text : theme::dim_text};
}

Previews::Memory& Previews::memory_of(const Part& part) {
  Memory& memory = memories_[{wire_, part.name}];
  memory.used = true;
  return memory;
}

void Previews::end_frame() {
  reading_.reset();
  for (auto at = memories_.begin(); at != memories_.end();) {
    const bool kept =
        std::exchange(at->second.used, false) || has(inspection_->pins.watches, at->first.first);
    at = kept ? std::next(at) : memories_.erase(at);
  }
}

void Previews::draw(const std::string& name, const Probe& wire, float width, bool interactive) {
  wire_ = wire;
  interactive_ = interactive;
  reading_ = inspection_->value(wire).reading;
  if (!reading_) return;
  for (const auto& [label, out] : reading_->outs) {
    if (out.status == Reading::Status::Present && out.type != nullptr)
      draw_branch(label, {name + "/" + label, *out.type, out.leaves.data(), width});
  }
  if (reading_->type == nullptr) return;
  const Type& type = *reading_->type;
  if (plotted_lines(type) > 0) {
    draw_plot(*inspection_, name, wire, type, width);
  } else if (reading_->status == Reading::Status::Present && has_parts(type, reading_->leaves.data())) {
    draw_part({name, type, reading_->leaves.data(), width});
  }
}

void Previews::draw_part(const Part& part) {
  const auto& [name, type, leaves, width] = part;
  if (const std::optional<Rgba> color = color_in(type, leaves)) return draw_swatch(name, *color, width);
  if (tint_of(type) == Tint::Drawing) draw_drawing(part);
  if (type.kind == TypeKind::Text) {
    const std::string_view text = as_text(as_array(*leaves));
    widgets::paragraph(std::string(text.substr(0, longest_text)) + (text.size() > longest_text ? "…" : ""),
                       theme::text, Face::Code);
  } else if (values::is_value_type(type)) {
    return widgets::paragraph(live::brief_text(type, leaves), theme::text, Face::Code);
  } else if (type.rank > 1) {
    draw_grid(part);
  } else if (tint_of(type) == Tint::Drawing && !interactive_) {
    return;
  } else if (type.rank == 1) {
    draw_table(part);
  }
  for (std::size_t k = 0; k < type.fields.size(); ++k) {
    const Field& field = type.fields[k];
    if (type.kind == TypeKind::Enum ? k == *leaves : k < most_fields)
      draw_branch(field.name, {name + "/" + field.name, *field.type, leaves + field.first_leaf, width});
  }
}

void Previews::draw_branch(const std::string& label, const Part& part) {
  ImGui::PushID(label.c_str());
  const bool opens = interactive_ && has_parts(part.type, part.leaves);
  const std::string value = live::brief_text(part.type, part.leaves);
  widgets::Row row = widgets::row(part.name, value, false, ImGui::GetFontSize() + px(4));
  row.text = {row.text.x - px(6), row.text.y - px(1)};
  bool& open = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("open"));
  const bool is_open = open = opens && open != row.clicked;
  if (interactive_) row.add_icon(is_open ? Icon::Down : Icon::Right, opens ? theme::dim_text : 0);
  const float column = row.text.x + px(84);
  row.add_text(label, theme::dim_text);
  row.text.x = std::max(row.text.x, column);
  row.add_text(is_open ? "" : value, theme::text, Face::Code);
  if (is_open) {
    ImGui::Indent(px(14));
    draw_part({part.name, part.type, part.leaves, std::max(px(40), part.width - px(14))});
    ImGui::Unindent(px(14));
  }
  ImGui::PopID();
}

void Previews::draw_table(const Part& part) {
  const Array& array = *as_array(*part.leaves);
  TableView& table = memory_of(part).table;
  table.draw(part.name, *part.type.item, array, part.width,
             tint_of(part.type) == Tint::Drawing ? 5 : table_rows);
  if (!interactive_) return;
  if (array.length > 4 * table_rows) table.draw_row_field(part.name, array);
  if (!table.chosen || *table.chosen >= array.length) return;
  const std::vector<Word> leaves = item_of(array, static_cast<std::size_t>(*table.chosen));
  const Part item{fmt::format("{}/{}", part.name, *table.chosen), *part.type.item, leaves.data(), part.width};
  ImGui::PushID("item");
  if (has_parts(item.type, item.leaves)) {
    draw_part(item);
  } else {
    draw_branch(fmt::format("[{}]", *table.chosen), item);
  }
  ImGui::PopID();
}

std::optional<Vec2> Previews::draw_picture(const Part& part, const Memory& memory) {
  const Viewport view(*memory.picture,
                      {static_cast<int>(part.width), static_cast<int>(px(interactive_ ? 240 : 200))});
  const PixelSize size{std::max(1, view.size.width), std::max(1, view.size.height)};
  ImGui::Dummy({static_cast<float>(size.width), static_cast<float>(size.height)});
  if (!ImGui::IsItemVisible()) return std::nullopt;
  const ImVec2 min = ImGui::GetItemRectMin();
  const std::string key = fmt::format("preview {}", reinterpret_cast<std::uintptr_t>(&memory));
  try {
    ImGui::GetWindowDrawList()->AddImage(textures_->picture(key, memory.picture, size), min,
                                         ImGui::GetItemRectMax());
  } catch (const Error& error) {
    widgets::placeholder(error.what(), min, ImGui::GetItemRectMax());
  }
  ImGui::GetWindowDrawList()->AddRect(min, ImGui::GetItemRectMax(), theme::border);
  landmark(part.name + "/picture", memory.caption);
  if (!ImGui::IsItemHovered()) return std::nullopt;
  return Vec2{ImGui::GetMousePos().x - min.x, ImGui::GetMousePos().y - min.y} * (1 / view.scale);
}

void Previews::draw_grid(const Part& part) {
  const Array& grid = *as_array(*part.leaves);
  const Type& item = *part.type.item;
  Memory& memory = memory_of(part);
  const int layers = part.type.rank == 3 ? grid.extent[2] : 1;
  if (interactive_ && layers > 1) {
    ImGui::SetNextItemWidth(part.width);
    if (ImGui::SliderInt("##layer", &memory.layer, 0, layers - 1, "z = %d")) memory.pictured.reset();
  }
  memory.layer = std::clamp(memory.layer, 0, layers - 1);
  if (std::exchange(memory.pictured, reading_).lock() != reading_) {
    GridPicture made = picture_of_grid(item, grid, memory.layer);
    memory.picture = std::make_shared<const Picture>(std::move(made.picture));
    memory.caption = short_text(part.type, part.leaves);
    if (made.range)
      memory.caption += fmt::format(", from {:.6g} (dark) to {:.6g}", made.range->first, made.range->second);
  }
  std::string caption = memory.caption;
  if (const std::optional<Vec2> at = draw_picture(part, memory)) {
    const auto x = std::clamp<std::int64_t>(static_cast<std::int64_t>(at->x), 0, grid.extent[0] - 1);
    const auto y = std::clamp<std::int64_t>(static_cast<std::int64_t>(at->y), 0, grid.extent[1] - 1);
    const auto cell =
        static_cast<std::size_t>((std::int64_t{memory.layer} * grid.extent[1] + y) * grid.extent[0] + x);
    caption = fmt::format("[{}, {}] = {}", x, y, live::brief_text(item, item_of(grid, cell).data()));
  }
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::Dummy({part.width, ImGui::GetFontSize()});
  widgets::draw_line(at, at.x + part.width, caption, theme::dim_text);
  landmark(part.name + "/caption", caption);
}

void Previews::draw_drawing(const Part& part) {
  Memory& memory = memory_of(part);
  if (std::exchange(memory.pictured, reading_).lock() != reading_) {
    const std::shared_ptr<const Picture>& game = inspection_->workspace.status().picture;
    try {
      const Picture blank;
      memory.picture =
          std::make_shared<const Picture>(picture_of_drawing(part.type, part.leaves, game ? *game : blank));
      memory.caption = fmt::format("{} shapes", memory.picture->commands.size());
    } catch (const Error& error) {
      memory.picture.reset();
      memory.caption = error.what();
    }
  }
  if (memory.picture) {
    draw_picture(part, memory);
  } else {
    widgets::paragraph(memory.caption, theme::dim_text);
  }
}

}  // namespace toco::editor::inspect
