#include "graph-editor/inspect_views/choosers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>

#include "graph-editor/inspect_views/tag.h"
#include "graph-editor/model/forms.h"
#include "graph-editor/ui/landmarks.h"

namespace toco::editor::inspect {
namespace {

constexpr std::size_t longest_call = 56;
constexpr float on_frame = 20;
constexpr float gap = 0.25F;

/// One of `count` things.
struct Chooser {
  std::string name;
  std::string label;
  std::string sizing;  ///< As wide as its labels get, so that the arrows stay where they are.
  std::int64_t chosen = 0;
  std::int64_t count = 0;
  std::function<void(std::int64_t)> choose;
  std::function<std::string(std::int64_t)> describe;  ///< If they are few enough to be listed.
};

std::string path_text(const Inspection& inspection, const CallChoice& call) {
  std::string text;
  for (const NodeRef step : call.path) text += (text.empty() ? "" : "  ›  ") + inspection.name_of(step);
  return text;
}

Chooser call_chooser(Inspection& inspection, NodeRef function, const Choices& choices) {
  const std::size_t chosen = inspection.chosen_call(function, choices);
  const CallChoice& call = choices.calls[chosen];
  std::string label = fmt::format("call {} of {}", chosen + 1, choices.calls.size());
  if (function == inspection.workspace.canvas() && !call.path.empty())
    label +=
        ":  " + elide(inspection.name_of(call.path.back()), longest_call * 7, Face::Regular, theme::measure);
  return {"call",
          label,
          label,
          static_cast<std::int64_t>(chosen),
          std::ssize(choices.calls),
          [&inspection, function, &choices](std::int64_t k) {
            inspection.focus.calls[function] = choices.calls[k].id;
          },
          [&inspection, &choices](std::int64_t k) { return path_text(inspection, choices.calls[k]); }};
}

Chooser item_chooser(Inspection& inspection, const Level& level) {
  const graph::Node* operation = inspection.workspace.find(level.operation);
  const bool loop =
      operation != nullptr &&
      forms::calls(inspection.workspace.revision().project[level.operation.module].graph, *operation, "loop");
  const char* noun = loop ? "iteration" : "item";
  const std::int64_t last = std::max<std::int64_t>(level.count - 1, 0);
  const auto wanted = inspection.focus.items.find(level.id);
  const std::int64_t item =
      wanted != inspection.focus.items.end() ? std::clamp<std::int64_t>(wanted->second, 0, last) : 0;
  const auto label = [&](std::int64_t k) { return fmt::format("{} {} of 0–{}", noun, k, last); };
  return {"item",      level.count == 0 ? fmt::format("no {}s", noun) : label(item),
          label(last), item,
          level.count, [&inspection, id = level.id](std::int64_t k) { inspection.focus.items[id] = k; }};
}

void draw_list_of(const Chooser& chooser) {
  const auto rows = static_cast<float>(std::min<std::int64_t>(chooser.count, 12));
  ImGui::BeginChild("calls", {px(520), rows * widgets::row_height()});
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(chooser.count), widgets::row_height());
  while (clipper.Step()) {
    for (int k = clipper.DisplayStart; k < clipper.DisplayEnd; ++k) {
      const std::string text = chooser.describe(k);
      widgets::Row row = widgets::row(fmt::format("chooser/{}", k), text, k == chooser.chosen);
      row.add_text(std::to_string(k + 1), theme::dim_text);
      row.add_text(text, theme::text, Face::Code);
      if (!row.clicked) continue;
      chooser.choose(k);
      ImGui::CloseCurrentPopup();
    }
  }
  ImGui::EndChild();
}

void draw_number_of(const Chooser& chooser) {
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  if (const auto typed =
          widgets::field("chooser/number", std::to_string(chooser.chosen), {.width = px(90)})) {
    std::int64_t number = 0;
    if (std::from_chars(typed->data(), typed->data() + typed->size(), number).ec == std::errc())
      chooser.choose(std::clamp<std::int64_t>(number, 0, chooser.count - 1));
  }
  if (widgets::enter_pressed()) ImGui::CloseCurrentPopup();
  ImGui::SameLine();
  std::int64_t slid = chooser.chosen;
  const std::int64_t first = 0;
  const std::int64_t last = chooser.count - 1;
  ImGui::SetNextItemWidth(px(240));
  if (ImGui::SliderScalar("##slider", ImGuiDataType_S64, &slid, &first, &last, "", ImGuiSliderFlags_NoInput))
    chooser.choose(slid);
}

/// A row of choosers, in pixels.
class Bar {
 public:
  Bar(std::vector<Chooser> choosers, float height)
      : choosers_(std::move(choosers)), height_(std::round(height)), size_(height_ * 0.66F) {}

  [[nodiscard]] float width() const {
    float sum = 0;
    for (const Chooser& chooser : choosers_) sum += middle(chooser) + (2 + gap) * height_;
    return std::ceil(sum - gap * height_);
  }

  /// In a window of its own, so that the canvas does not get its clicks.
  void draw(const std::string& name, std::uint64_t id, ImVec2 corner) const {
    if (choosers_.empty()) return;
    ImGui::SetCursorScreenPos({std::round(corner.x), std::round(corner.y)});
    ImGui::BeginChild(fmt::format("chooser {}", id).c_str(), {width(), height_}, false,
                      ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoNav);
    for (const Chooser& chooser : choosers_) {
      ImGui::PushID(static_cast<int>(&chooser - choosers_.data()));
      draw(chooser, chooser.name + "/" + name);
      ImGui::PopID();
      ImGui::SameLine(0, gap * height_);
    }
    ImGui::EndChild();
  }

 private:
  [[nodiscard]] float text_width(const std::string& text) const {
    return theme::font(Face::Regular, size_)->CalcTextSizeA(size_, FLT_MAX, 0, text.c_str()).x;
  }
  [[nodiscard]] float middle(const Chooser& chooser) const {
    return std::ceil(text_width(chooser.sizing) + size_ / 2);
  }

  bool part(const char* id, const std::string& text, float width, bool enabled) const {
    const bool clicked = ImGui::InvisibleButton(id, {width, height_}) && enabled;
    const ImVec2 min = ImGui::GetItemRectMin();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (enabled && ImGui::IsItemHovered())
      list.AddRectFilled(min, ImGui::GetItemRectMax(), theme::raised, height_ / 5);
    list.AddText(
        theme::font(Face::Regular, size_), size_,
        {std::round(min.x + (width - text_width(text)) / 2), std::round(min.y + (height_ - size_) / 2)},
        enabled ? theme::text : theme::faded(theme::dim_text, 0.7F), text.c_str());
    return clicked;
  }

  void arrow(const Chooser& chooser, const std::string& name, int step) const {
    const std::int64_t next = chooser.chosen + step;
    const bool enabled = next >= 0 && next < chooser.count;
    if (part(step < 0 ? "before" : "after", "", height_, enabled)) chooser.choose(next);
    landmark(name + (step < 0 ? "/previous" : "/next"));
    const ImVec2 middle{ImGui::GetItemRectMin().x + height_ / 2, ImGui::GetItemRectMin().y + height_ / 2};
    const float reach = height_ * 0.1F * static_cast<float>(step);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PathLineTo({middle.x - reach, middle.y - 2 * reach});
    list.PathLineTo({middle.x + reach, middle.y});
    list.PathLineTo({middle.x - reach, middle.y + 2 * reach});
    list.PathStroke(enabled ? theme::accent : theme::border, 0, std::max(1.0F, height_ / 13));
  }

  void draw(const Chooser& chooser, const std::string& name) const {
    const ImVec2 min = ImGui::GetCursorScreenPos();
    const ImVec2 max{min.x + middle(chooser) + 2 * height_, min.y + height_};
    ImGui::GetWindowDrawList()->AddRectFilled(min, max, theme::field, height_ / 5);
    ImGui::GetWindowDrawList()->AddRect(min, max, theme::border, height_ / 5);
    arrow(chooser, name, -1);
    ImGui::SameLine(0, 0);
    if (part("label", chooser.label, middle(chooser), chooser.count > 0)) ImGui::OpenPopup("choose");
    landmark(name, chooser.label);
    ImGui::SameLine(0, 0);
    arrow(chooser, name, 1);
    if (!ImGui::IsPopupOpen("choose")) return;
    ImGui::SetNextWindowPos({min.x, max.y + px(4)}, ImGuiCond_Appearing);
    if (!ImGui::BeginPopup("choose")) return;
    if (chooser.count == 0 || widgets::pressed(ImGuiKey_Escape)) {
      ImGui::CloseCurrentPopup();
    } else if (chooser.describe) {
      draw_list_of(chooser);
    } else {
      draw_number_of(chooser);
    }
    ImGui::EndPopup();
  }

  std::vector<Chooser> choosers_;
  float height_;
  float size_;  ///< Of the font.
};

std::optional<NodeRef> function_of(Inspection& inspection, NodeRef node) {
  const graph::Node* found = inspection.workspace.find(node);
  const bool is_function = found != nullptr && (found->kind == graph::NodeKind::Lambda ||
                                                found->kind == graph::NodeKind::Function);
  return is_function ? std::optional(node) : std::nullopt;
}

/// How many levels the frames and the function around a frame have choosers for.
std::size_t levels_around(Inspection& inspection, const Box& frame) {
  const Scene& scene = inspection.workspace.scene();
  std::optional<NodeRef> outer;
  for (auto at = frame.parent; at && !outer; at = scene.boxes[*at].parent)
    outer = function_of(inspection, {scene.canvas.module, scene.boxes[*at].body});
  if (!outer) outer = function_of(inspection, scene.canvas);
  return outer ? inspection.choices(*outer).levels.size() : 0;
}

std::vector<Chooser> choosers_of(Inspection& inspection, NodeRef function, std::size_t first_level) {
  const Choices& choices = inspection.choices(function);
  std::vector<Chooser> choosers;
  if (choices.calls.size() > (function == inspection.workspace.canvas() ? 0 : 1))
    choosers.push_back(call_chooser(inspection, function, choices));
  for (std::size_t k = first_level; k < choices.levels.size(); ++k)
    choosers.push_back(item_chooser(inspection, choices.levels[k]));
  return choosers;
}

void draw_on_frame(Inspection& inspection, const Camera& camera, const Box& frame, NodeRef lambda) {
  const Bar bar(choosers_of(inspection, lambda, levels_around(inspection, frame)), on_frame * camera.zoom);
  const float width = bar.width() / camera.zoom;
  const Caption& last = frame.captions.back();
  const float after_title = last.at.x + theme::measure(last.text, last.face) + 14;
  const bool fits = after_title + width + 12 < frame.header.max.x;
  const Spot corner = fits ? Spot{after_title, frame.header.center().y - on_frame / 2}
                           : frame.rect.min - Spot{0, on_frame + 2};
  if (!camera.visible().contains(corner) || !camera.visible().contains(corner + Spot{0, on_frame})) return;
  bar.draw(frame.name.empty() ? frame.operation : frame.name, static_cast<std::uint64_t>(frame.id),
           camera.to_screen(corner));
}

}  // namespace

void draw_choosers(Inspection& inspection, const Camera& camera) {
  const Scene& scene = inspection.workspace.scene();
  const ImVec2 cursor = ImGui::GetCursorScreenPos();
  for (const Box* box : legible_boxes(scene, camera)) {
    if (box->kind != CardKind::Frame) continue;
    if (const auto lambda = function_of(inspection, {scene.canvas.module, box->body}))
      draw_on_frame(inspection, camera, *box, *lambda);
  }
  if (function_of(inspection, scene.canvas)) {
    Bar(choosers_of(inspection, scene.canvas, 0), px(24))
        .draw("canvas", 0, {camera.view_min.x + px(10), camera.view_min.y + px(10)});
  }
  ImGui::SetCursorScreenPos(cursor);
}

}  // namespace toco::editor::inspect
