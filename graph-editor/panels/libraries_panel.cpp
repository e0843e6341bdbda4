#include "graph-editor/panels/libraries_panel.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph-editor/libraries/library_desk.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/widgets.h"
#include "graph-editor/ui/workspace.h"
#include "graph-editor/version_views/change_marks.h"

namespace toco::editor {
namespace {

using libraries::Plan;
using libraries::Standing;
using theme::px;

bool button_after(const std::string& name, std::string_view label) {
  ImGui::SameLine(0, px(6));
  return widgets::button(name, label);
}

std::string_view status_of(const Standing& library) {
  if (!library.edited.empty()) return "edited";
  return library.used.empty() ? "" : "in use";
}

void draw_difference(const Plan& plan, std::size_t index) {
  const versions::Difference& difference = plan.differences[index];
  widgets::Row row = widgets::row(fmt::format("libraries/change/{}", index), difference.what, false);
  const std::string module = difference.module.substr(libraries::prefix_of(plan.name).size());
  row.add_note(difference.place.empty() ? module : module + ": " + difference.place);
  row.add_text(name_of(difference.kind), color_of(difference.kind));
  row.text.x += px(4);
  row.add_text(difference.what, theme::text, Face::Code);
}

}  // namespace

class LibrariesPanel::Parts {
 public:
  Parts(Workspace& workspace, std::function<void()> wake)
      : workspace_(workspace), desk_(workspace.document(), std::move(wake)) {}

  void draw() {
    const std::vector<Standing>& all = desk_.list();
    if (desk_.offer() != nullptr) return draw_offer(*desk_.offer());
    ImGui::BeginChild("left", {std::floor(ImGui::GetContentRegionAvail().x * 0.42F), 0});
    if (widgets::input("libraries/source", wish_.source, "Add a folder, project or git URL")) add();
    if (!wish_.source.empty()) draw_adding();
    ImGui::BeginChild("list");
    if (!desk_.fault().empty()) widgets::paragraph(desk_.fault(), theme::error);
    for (const Standing& library : all) draw_row(library);
    ImGui::EndChild();
    ImGui::EndChild();
    ImGui::SameLine(0, px(12));
    ImGui::BeginChild("details");
    const auto chosen = std::ranges::find(all, chosen_, &Standing::name);
    if (desk_.busy()) {
      draw_waiting();
    } else if (all.empty()) {
      widgets::placeholder("The program keeps its own copy of a library, and Tab finds its functions.");
    } else {
      draw_details(chosen != all.end() ? *chosen : all.front());
    }
    ImGui::EndChild();
  }

  void end_frame() {
    using Kind = LibraryDesk::Message::Kind;
    for (LibraryDesk::Message& message : desk_.poll()) {
      // After a failure, what was typed stays to be mended.
      if (std::exchange(adding_, false) && message.kind != Kind::Error) wish_ = {};
      workspace_.tell(std::move(message.text), message.kind == Kind::Error     ? LogLine::Kind::Error
                                               : message.kind == Kind::Warning ? LogLine::Kind::Warning
                                                                               : LogLine::Kind::Note);
    }
  }

 private:
  void add() {
    if (wish_.source.empty() || desk_.busy()) return;
    adding_ = true;
    desk_.add(wish_);
  }

  void draw_adding() {
    const float width = std::max(px(40), std::floor((ImGui::GetContentRegionAvail().x - px(66)) / 2));
    if (widgets::input("libraries/name", wish_.name, "Name", width)) add();
    ImGui::SameLine(0, px(6));
    if (widgets::input("libraries/ref", wish_.ref, "Branch or tag", width)) add();
    if (button_after("libraries/add", "Add")) add();
  }

  void draw_row(const Standing& library) {
    widgets::Row row =
        widgets::row("libraries/row/" + library.name, status_of(library), chosen_ == library.name);
    row.add_icon(Icon::Folder, library.used.empty() ? theme::dim_text : theme::accent);
    row.add_note(status_of(library), library.edited.empty() ? theme::dim_text : theme::warning);
    row.add_text(library.name, theme::text);
    if (!row.clicked) return;
    chosen_ = library.name;
    other_ref_.clear();
  }

  void draw_waiting() {
    if (widgets::button("libraries/stop", "Cancel")) desk_.cancel();
    ImGui::SameLine(0, px(10));
    ImGui::AlignTextToFramePadding();
    widgets::paragraph("Working…", theme::dim_text);
  }

  void draw_details(const Standing& library) {
    chosen_ = library.name;
    bool update = widgets::button("libraries/update", "Update…");
    const bool reset = !library.edited.empty() && button_after("libraries/reset", "Reset…");
    if (button_after("libraries/remove", "Remove…")) desk_.ask_to_remove(library.name);
    if (!library.pin.origin.commit.empty()) {
      ImGui::SameLine(0, px(6));
      update = widgets::input("libraries/other-ref", other_ref_, "Another branch or tag") || update;
    }
    if (update || reset) desk_.ask_to_update({.name = library.name, .ref = other_ref_, .reset = reset});
    ImGui::BeginChild("facts");
    widgets::paragraph(fmt::format("{} · {}", describe(library.pin.origin), short_hash(library.pin)),
                       theme::dim_text);
    if (!library.edited.empty())
      widgets::paragraph(fmt::format("Edited: {}", fmt::join(library.edited, ", ")), theme::warning);
    for (const std::string& key : library.modules)
      widgets::paragraph(key, std::ranges::count(library.used, key) > 0 ? theme::accent : theme::text,
                         Face::Code);
    ImGui::EndChild();
  }

  void draw_offer(const Plan& plan) {
    const bool accepted = widgets::button("libraries/accept", plan.title(), true);
    const bool declined = button_after("libraries/decline", "Cancel");
    const std::size_t count = plan.breaks.size();
    const std::string outlook =
        count == 0 ? "No new errors" : fmt::format("{} new error{}", count, count == 1 ? "" : "s");
    ImGui::SameLine(0, px(10));
    ImGui::AlignTextToFramePadding();
    widgets::paragraph(outlook, count == 0 ? theme::good : theme::error);
    landmark("libraries/outlook", outlook);
    if (plan.after) {
      const std::size_t changes = plan.differences.size();
      ImGui::SameLine(0, px(10));
      widgets::draw_line({ImGui::GetCursorScreenPos().x, ImGui::GetItemRectMin().y},
                         ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x,
                         fmt::format("{} change{} from {}", changes, changes == 1 ? "" : "s",
                                     describe(plan.after->pin.origin)),
                         theme::dim_text);
      ImGui::NewLine();
    }
    ImGui::BeginChild("changes");
    if (!plan.edited.empty()) {
      widgets::paragraph(fmt::format("These edited files will be kept in a folder beside it: {}",
                                     fmt::join(plan.edited, ", ")),
                         theme::warning);
    }
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(count + plan.differences.size())); clipper.Step();) {
      for (auto k = static_cast<std::size_t>(clipper.DisplayStart); std::cmp_less(k, clipper.DisplayEnd);
           ++k) {
        if (k < count) {
          draw_break(plan, k);
        } else {
          draw_difference(plan, k - count);
        }
      }
    }
    ImGui::EndChild();
    // Last, since either ends the plan.
    if (accepted) {
      desk_.accept();
      other_ref_.clear();
    }
    if (declined) desk_.cancel();
  }

  void draw_break(const Plan& plan, std::size_t index) {
    const Diagnostic& error = plan.breaks[index];
    const Module& module = plan.program[error.place.module];
    widgets::Row row = widgets::row(fmt::format("libraries/break/{}", index), error.message, false);
    widgets::tooltip(error.message);
    row.add_icon(Icon::Error, theme::error);
    row.add_note(fmt::format("{}:{}", module.key, error.place.location.line));
    row.add_text(error.message, theme::text);
    const std::vector<Module>& modules = workspace_.revision().project.modules;
    const auto own = std::ranges::find(modules, module.key, &Module::key);
    if (row.clicked && error.place.node && own != modules.end())
      workspace_.reveal({static_cast<ModuleId>(own - modules.begin()), module.graph[*error.place.node].id});
  }

  Workspace& workspace_;
  LibraryDesk desk_;
  libraries::Wish wish_;
  bool adding_ = false;
  std::string chosen_;
  std::string other_ref_;
};

LibrariesPanel::LibrariesPanel(Workspace& workspace, std::function<void()> wake)
    : parts_(std::make_unique<Parts>(workspace, std::move(wake))) {}

LibrariesPanel::~LibrariesPanel() = default;

void LibrariesPanel::draw() { parts_->draw(); }
void LibrariesPanel::end_frame() { parts_->end_frame(); }

}  // namespace toco::editor
