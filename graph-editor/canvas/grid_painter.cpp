#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "graph-editor/canvas/live_edit.h"
#include "graph-editor/canvas/popups.h"
#include "graph-editor/paint/inks.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor::canvas {
namespace {

constexpr int least_side = 2;
constexpr int most_side = 128;

ImU32 color_of_cell(double value) {
  const auto number = static_cast<std::size_t>(std::fmod(std::abs(value), 7e6));
  return number == 0 ? theme::field : ink_of(number);
}

class GridPainter : public Popup {
 public:
  GridPainter(Stage& stage, const SocketRef& socket, ImVec2 corner)
      : Popup("grid", corner), stage_(stage), socket_(socket) {
    const std::vector<NumberBox>& cells = stage.find(socket).socket->numbers;
    const graph::Node* first = cells.empty() ? nullptr : stage.node(cells.front().literal);
    bools_ = first != nullptr && first->kind == graph::NodeKind::Bool;
  }

  bool draw() override {
    const Socket* socket = stage_.find(socket_).socket;
    if (socket == nullptr || socket->shows != Socket::Shows::Grid || socket->columns < 1) return false;
    if (!edit_) read(*socket);
    const bool typing = ImGui::GetIO().WantTextInput;
    draw_size(*socket);
    if (!bools_) draw_brushes();
    draw_cells(*socket);
    paragraph("Left button paints, right erases.", theme::dim_text, 300);
    return edit_ || typing || ImGui::IsWindowAppearing() || !key_pressed(ImGuiKey_Enter);
  }

 private:
  void read(const Socket& socket) {
    cells_.clear();
    for (const NumberBox& number : socket.numbers) cells_.push_back(number.value);
    columns_ = socket.columns;
    rows_ = static_cast<int>(cells_.size()) / columns_;
  }

  double& cell(int x, int y) {
    return cells_[static_cast<std::size_t>(y) * static_cast<std::size_t>(columns_) +
                  static_cast<std::size_t>(x)];
  }

  void resize(const Socket& socket, int columns, int rows) {
    std::vector<std::string> lines;
    for (int y = 0; y < rows; ++y) {
      std::vector<std::string> items;
      for (int x = 0; x < columns; ++x) {
        const double value = x < columns_ && y < rows_ ? cell(x, y) : 0;
        items.push_back(bools_ ? fmt::format("{}", value != 0) : fmt::format("{:.0f}", value));
      }
      lines.push_back(fmt::format("  [{}],\n", fmt::join(items, ", ")));
    }
    stage_.request("Resize a grid", SetValue{socket.inlet, fmt::format("[\n{}]", fmt::join(lines, ""))});
  }

  static int draw_side(const char* name, int length) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(name);
    ImGui::SameLine();
    ImGui::PushID(name);
    ImGui::SetNextItemWidth(px(104));
    int wanted = length;
    const bool changed = ImGui::InputInt("##length", &wanted, 1, 4, ImGuiInputTextFlags_EnterReturnsTrue);
    ImGui::PopID();
    landmark(std::string("grid/") + name, std::to_string(length));
    return changed ? std::clamp(wanted, least_side, std::max(length, most_side)) : length;
  }

  void draw_size(const Socket& socket) {
    const int columns = draw_side("Width", columns_);
    ImGui::SameLine();
    const int rows = draw_side("Height", rows_);
    if (columns != columns_ || rows != rows_) resize(socket, columns, rows);
  }

  void draw_brushes() {
    const float side = ImGui::GetFrameHeight();
    for (int value = 1; value <= 7; ++value) {
      const std::string digit = std::to_string(value);
      if (ImGui::InvisibleButton(digit.c_str(), {side, side})) brush_ = value;
      landmark("brush/" + digit);
      paint_cell(ImGui::GetItemRectMin(), side, value);
      if (brush_ == value) {
        ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), theme::text,
                                            px(2), 0, px(2));
      }
      ImGui::SameLine(0, px(4));
    }
    ImGui::SetNextItemWidth(px(64));
    ImGui::InputInt("##brush", &brush_, 0);
  }

  void paint_cell(ImVec2 min, float side, double value) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(min, {min.x + side - 1, min.y + side - 1}, color_of_cell(value));
    if (bools_ || value == 0 || side < ImGui::GetFontSize()) return;
    const std::string text = fmt::format("{:.0f}", value);
    const ImVec2 size = ImGui::CalcTextSize(text.c_str());
    if (size.x < side)
      list.AddText({min.x + (side - size.x) / 2, min.y + (side - size.y) / 2}, theme::canvas, text.c_str());
  }

  void draw_cells(const Socket& socket) {
    const ImVec2 room = ImGui::GetIO().DisplaySize;
    const auto width = static_cast<float>(columns_);
    const auto height = static_cast<float>(rows_);
    const float side =
        std::max(std::floor(std::min({px(30), room.x * 0.5F / width, room.y * 0.6F / height})), 2.0F);
    ImGui::InvisibleButton("cells", {side * width, side * height},
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
    landmark("grid/cells");
    const ImVec2 min = ImGui::GetItemRectMin();
    const Spot at = Spot{ImGui::GetIO().MousePos.x - min.x, ImGui::GetIO().MousePos.y - min.y} * (1 / side);
    if (ImGui::IsItemActivated()) {
      edit_.emplace(stage_).hold(socket.numbers);
      last_ = at;
    }
    if (edit_ && ImGui::IsItemActive()) stroke_to(at, ImGui::IsMouseDown(ImGuiMouseButton_Left) ? brush_ : 0);
    if (edit_ && !ImGui::IsItemActive()) {
      edit_->commit("Paint a grid");
      edit_.reset();
    }
    for (int y = 0; y < rows_; ++y) {
      for (int x = 0; x < columns_; ++x) {
        paint_cell({min.x + side * static_cast<float>(x), min.y + side * static_cast<float>(y)}, side,
                   cell(x, y));
      }
    }
  }

  /// Paints every cell on the way, however fast the pointer moves.
  void stroke_to(Spot at, int value) {
    const int steps = static_cast<int>(std::min(distance(at, last_), 1000.0F) * 3) + 1;
    const Rect area{{}, spot_of({columns_, rows_})};
    for (int i = 0; i <= steps; ++i) {
      const Spot place = last_ + (at - last_) * (static_cast<float>(i) / static_cast<float>(steps));
      if (area.contains(place)) cell(static_cast<int>(place.x), static_cast<int>(place.y)) = value;
    }
    last_ = at;
    edit_->set(cells_, 0);
  }

  Stage& stage_;
  SocketRef socket_;
  bool bools_ = false;
  std::vector<double> cells_;
  int columns_ = 0;
  int rows_ = 0;
  int brush_ = 1;
  Spot last_;
  std::optional<LiveEdit> edit_;
};

}  // namespace

void open_grid_painter(Stage& stage, const SocketRef& socket, ImVec2 corner) {
  stage.next_popup = std::make_unique<GridPainter>(stage, socket, corner);
}

}  // namespace toco::editor::canvas
