#include "graph-editor/panels/assets_panel.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/assets/shelf.h"
#include "graph-editor/assets/adopt.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/textures.h"
#include "graph-editor/ui/widgets.h"

namespace toco::editor {
namespace {

using theme::px;

bool is_faulty(const Stockroom::Entry& entry) {
  return !entry.fault.empty() || (!entry.on_disk && !entry.kept);
}

std::string_view status_of(const Stockroom::Entry& entry) {
  if (!entry.fault.empty()) return "cannot be imported";
  if (!entry.on_disk) return entry.kept ? "only in the project" : "missing";
  return entry.named ? "in use" : "";
}

}  // namespace

AssetsPanel::AssetsPanel(Workspace& workspace, CanvasView& canvas, Textures& textures,
                         std::function<void()> wake)
    : workspace_(&workspace),
      canvas_(&canvas),
      textures_(&textures),
      stockroom_(workspace.document().file(), workspace.document().project_file(), std::move(wake)) {}

std::string AssetsPanel::badge() const {
  const auto count = std::ranges::count_if(*stockroom_.entries(), is_faulty);
  return count == 0 ? "" : std::to_string(count);
}

void AssetsPanel::end_frame() {
  if (const Analysis* analysis = workspace_->analysis()) stockroom_.set_named(analysis->survey.assets);
  for (std::string& message : stockroom_.take_complaints())
    workspace_->tell(std::move(message), LogLine::Kind::Warning);
  // Files that were dropped together are one step.
  const bool importing = stockroom_.importing();
  for (Stockroom::Arrival& arrival : stockroom_.take_arrivals()) {
    if (!arrival.error.empty()) {
      workspace_->tell("Not imported: " + arrival.error, LogLine::Kind::Error);
      continue;
    }
    chosen_ = arrival.path;
    to_add_.push_back(std::move(arrival.path));
  }
  if (to_add_.empty() || importing) return;
  const Module& module = workspace_->revision().project[workspace_->canvas().module];
  std::string text;
  for (const std::string& path : std::exchange(to_add_, {}))
    text += asset_definition(path, module.key) + "\n";
  canvas_->add_text("Add an asset", text);
}

void AssetsPanel::follow_choice(const Entry& entry) {
  if (coming_.valid()) {
    if (coming_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
    portrait_ = coming_.get();
  }
  const std::filesystem::path& file = workspace_->document().file();
  const std::pair now(entry, Shelf(file).find(entry.path)->version());
  if (portrayed_ == now) return;
  if (!portrayed_ || portrayed_->first.path != entry.path) portrait_ = {"Loading…"};
  portrayed_ = now;
  coming_ = std::async(std::launch::async, [file, path = entry.path] { return portray(file, path); });
}

void AssetsPanel::draw_row(const Entry& entry) {
  widgets::Row row = widgets::row("assets/row/" + entry.path, status_of(entry), chosen_ == entry.path);
  row.add_icon(is_faulty(entry) ? Icon::Error : Icon::File, is_faulty(entry) ? theme::error
                                                            : entry.named    ? theme::accent
                                                                             : theme::dim_text);
  row.add_note(status_of(entry), is_faulty(entry) ? theme::error : theme::dim_text);
  row.add_text(entry.path, theme::text);
  if (row.clicked) chosen_ = entry.path;
  if (row.double_clicked) to_add_.push_back(entry.path);
}

void AssetsPanel::draw_details(const Entry& entry) {
  follow_choice(entry);
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float height = std::floor(std::min(room.y, room.x / 3));
  if (portrait_.picture != nullptr && height >= 8) {
    const PixelSize size{static_cast<int>(height * 1.5F), static_cast<int>(height)};
    ImGui::Image(textures_->picture("asset", portrait_.picture, size),
                 {static_cast<float>(size.width), height});
    landmark("assets/picture", portrayed_->first.path);
    ImGui::SameLine(0, px(12));
  }
  ImGui::BeginChild("facts");
  widgets::paragraph(portrait_.facts,
                     portrait_.picture != nullptr || coming_.valid() ? theme::text : theme::error);
  landmark("assets/facts", portrait_.facts);
  if (widgets::button("assets/add", "Add to the canvas")) to_add_.push_back(entry.path);
  ImGui::EndChild();
}

void AssetsPanel::draw() {
  const std::shared_ptr<const std::vector<Entry>> entries = stockroom_.entries();
  if (entries->empty())
    return widgets::placeholder("Drop an image, font, sound or model on this window to import it.");
  std::vector<const Entry*> shown;
  for (const Entry& entry : *entries) {
    if (entry.path.find(filter_) != std::string::npos) shown.push_back(&entry);
  }
  ImGui::BeginChild("list", {std::floor(ImGui::GetContentRegionAvail().x * 0.45F), 0});
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(shown.size())); clipper.Step();) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) draw_row(*shown[row]);
  }
  ImGui::EndChild();
  const auto chosen = std::ranges::find(*entries, chosen_, &Entry::path);
  if (chosen == entries->end()) return;
  ImGui::SameLine(0, px(12));
  ImGui::BeginChild("details");
  draw_details(*chosen);
  ImGui::EndChild();
}

void AssetsPanel::draw_tools() {
  widgets::input("assets/filter", filter_, stockroom_.importing() ? "Importing…" : "Filter", px(140));
}

}  // namespace toco::editor
