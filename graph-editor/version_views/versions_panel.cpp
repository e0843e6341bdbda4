#include "graph-editor/version_views/versions_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/assets/stock.h"
#include "compiler/versions/tree.h"
#include "graph-editor/canvas/canvas_view.h"
#include "graph-editor/ui/imgui_versions.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/widgets.h"
#include "graph-editor/version_views/change_marks.h"

namespace toco::editor {
namespace {

using theme::px;
using versions::Conflict;
using versions::Repository;
using versions::Side;
using versions::Version;

bool button_after(const std::string& name, std::string_view label) {
  ImGui::SameLine(0, px(6));
  return widgets::button(name, label);
}

/// A row of a menu, which closes when it is chosen.
bool choice(const std::string& name, const std::string& label, bool checked = false) {
  const bool chosen = ImGui::MenuItem(("##" + name).c_str(), nullptr, checked);
  widgets::draw_line(ImGui::GetItemRectMin(), ImGui::GetItemRectMax().x, label, theme::text);
  landmark(name, label);
  return chosen;
}

}  // namespace

class VersionsPanel::Parts {
 public:
  Parts(Workspace& workspace, CanvasView& canvas, std::function<void()> wake, std::function<void()> show)
      : workspace_(workspace),
        comparer_(workspace.document().project_file(), std::move(wake)),
        show_(std::move(show)) {
    canvas.add_overlay([this](ImDrawList& list, const Camera& camera) { paint(Brush(list, camera)); });
    canvas.add_menu_items([this](const Box& box, const Socket*) { draw_card_menu(box); });
    const auto name_version = [this] {
      show_();
      wants_name_ = true;
    };
    workspace.actions.push_back(
        {.menu = "File", .title = "Name this version", .keys = {"Ctrl+Alt+S"}, .run = name_version});
  }

  const std::vector<Conflict>& conflicts() {
    const Revision& revision = workspace_.revision();
    if (std::exchange(scanned_, revision.value) == revision.value) return conflicts_;
    conflicts_.clear();
    for (const Module& module : revision.project.modules) {
      if (module.standard) continue;
      for (Conflict& conflict : versions::conflicts_in(module.graph, module.key))
        conflicts_.push_back(std::move(conflict));
    }
    return conflicts_;
  }

  void draw_tools() {
    const versions::Head& head = comparer_.answer().overview.head;
    if (widgets::button("versions/branch", "Branch: " + head.branch)) ImGui::OpenPopup("branches");
    if (ImGui::BeginPopup("branches")) {
      draw_branch_menu(head);
      ImGui::EndPopup();
    }
  }

  void draw() {
    comparer_.ask(question_);
    ImGui::BeginChild("left", {std::floor(ImGui::GetContentRegionAvail().x * 0.42F), 0});
    draw_list_head();
    ImGui::BeginChild("list");
    draw_list();
    ImGui::EndChild();
    ImGui::EndChild();
    ImGui::SameLine(0, px(12));
    ImGui::BeginChild("details");
    if (conflicts().empty()) {
      draw_comparison();
    } else {
      draw_conflicts();
    }
    ImGui::EndChild();
  }

 private:
  /// The document takes the result in as it does any other program's, and so as a step that can be undone.
  void run(const std::function<Repository::Report(Repository&)>& command) {
    Document& document = workspace_.document();
    try {
      const bool is_text = !is_project_file(document.file());
      Repository repository({.project = document.project_file(),
                             .text = is_text ? std::optional(document.file()) : std::nullopt,
                             .is_art = assets::looks_like_asset});
      const Repository::Report report = command(repository);
      workspace_.tell(report.summary,
                      report.conflicts.empty() ? LogLine::Kind::Note : LogLine::Kind::Warning);
      for (const std::string& note : report.notes) workspace_.tell(note, LogLine::Kind::Warning);
      question_.version.reset();
      for (const std::string& news : document.poll()) {
        if (!news.starts_with("Another program has changed")) workspace_.tell(news);
      }
    } catch (const Error& error) {
      workspace_.tell(error.what(), LogLine::Kind::Error);
    }
  }

  void paint(const Brush& brush) {
    if (question_.version) comparer_.ask(question_);
    const Comparer::Answer& answer = comparer_.answer();
    const bool compares = question_.version && answer.question.version == question_.version;
    paint_changes(brush, workspace_.scene(), workspace_.revision().project[workspace_.canvas().module],
                  compares ? std::span(answer.changes) : std::span<const Comparer::Change>(), conflicts());
  }

  void reveal(const std::string& key, StableId node) {
    const std::vector<Module>& modules = workspace_.revision().project.modules;
    const auto module = std::ranges::find(modules, key, &Module::key);
    if (module != modules.end()) workspace_.reveal({static_cast<ModuleId>(module - modules.begin()), node});
  }

  void draw_card_menu(const Box& box) {
    const Module& module = workspace_.revision().project[workspace_.canvas().module];
    const auto node = std::ranges::find(module.graph.nodes, box.id, &graph::Node::id);
    if (module.standard || node == module.graph.nodes.end() || !versions::is_statement(node->kind)) return;
    ImGui::Separator();
    const bool chosen = ImGui::MenuItem("  Show its versions");
    landmark("menu/Show its versions");
    if (!chosen) return;
    const graph::NodeIndex index =
        versions::node_at(static_cast<std::size_t>(node - module.graph.nodes.begin()));
    question_ = {.definition = definition_name(module.name, workspace_.canvas().module == Project::main,
                                               module.graph, index)};
    show_();
  }

  void draw_branch_menu(const versions::Head& head) {
    if (widgets::input("versions/new-branch", branch_name_, "Name a new branch", px(240))) {
      run([&](Repository& repository) { return repository.start_branch(std::exchange(branch_name_, {})); });
      ImGui::CloseCurrentPopup();
    }
    for (const auto& [branch, tip] : head.branches) {
      const std::string& name = branch;
      if (name == head.branch) continue;
      ImGui::Separator();
      if (choice("versions/switch/" + name, "Switch to " + name))
        run([&](Repository& repository) { return repository.switch_branch(name); });
      if (choice("versions/merge/" + name, fmt::format("Merge {} into {}", name, head.branch)))
        run([&](Repository& repository) { return repository.merge(name); });
      if (choice("versions/delete/" + name, "Delete " + name))
        run([&](Repository& repository) { return repository.delete_branch(name); });
    }
  }

  void draw_list_head() {
    // No version can be named before the conflicts are resolved.
    if (comparer_.answer().overview.head.merging && !conflicts().empty()) {
      wants_name_ = false;
      if (widgets::button("versions/abort", "Abort the merge"))
        run([](Repository& repository) { return repository.abort_merge(); });
      return;
    }
    if (!question_.definition.empty() && !wants_name_) {
      if (widgets::button("versions/all", fmt::format("Only {} · show all", question_.definition)))
        question_ = {};
      return;
    }
    if (std::exchange(wants_name_, false)) {
      question_.definition.clear();
      imgui_versions::focus_next();
    }
    if (widgets::input("versions/name", version_name_, "Name this version, and press Enter") &&
        !version_name_.empty())
      run([&](Repository& repository) { return repository.commit(std::exchange(version_name_, {})); });
  }

  void draw_list() {
    const Comparer::Answer& answer = comparer_.answer();
    if (!answer.fault.empty()) return widgets::paragraph(answer.fault, theme::error);
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(answer.overview.versions.size())); clipper.Step();) {
      for (int k = clipper.DisplayStart; k < clipper.DisplayEnd; ++k) {
        ImGui::PushID(k);
        draw_version(answer.overview.versions[static_cast<std::size_t>(k)]);
        ImGui::PopID();
      }
    }
  }

  void draw_version(const Version& version) {
    const Comparer::Answer& answer = comparer_.answer();
    const bool chosen = question_.version == version.id;
    widgets::Row row = widgets::row("versions/row/" + version.name, versions::short_id(version.id), chosen);
    widgets::tooltip(fmt::format("{}\n{}, by {}\n{}", version.name, date_of(version), version.author,
                                 versions::short_id(version.id)));
    row.add_icon(version.automatic ? Icon::Dot : Icon::Bookmark,
                 std::ranges::binary_search(answer.on_branch, version.id) ? theme::accent : theme::dim_text);
    for (const auto& [name, tip] : answer.overview.head.branches) {
      if (tip == version.id) row.add_note(name, theme::accent);
    }
    row.add_text(version.name, version.automatic ? theme::dim_text : theme::text);
    if (row.clicked) question_.version = chosen ? std::nullopt : std::optional(version.id);
  }

  void draw_comparison() {
    const Comparer::Answer& answer = comparer_.answer();
    if (!answer.version)
      return widgets::placeholder("Name a version, to compare with it and go back to it later.");
    const std::string id = versions::hex_of(answer.version->id);
    const std::string& definition = question_.definition;
    if (question_.version) {
      if (widgets::button("versions/restore", definition.empty() ? "Restore all" : "Restore " + definition)) {
        run([&](Repository& repository) {
          return repository.restore(id, definition.empty() ? std::nullopt : std::optional(definition));
        });
      }
      if (button_after("versions/hide", "Stop comparing")) question_.version.reset();
      ImGui::SameLine(0, px(10));
    }
    ImGui::AlignTextToFramePadding();
    const std::string& only = answer.question.definition;
    const std::string heading =
        fmt::format("{}{} since {}", answer.changes.empty() ? "No changes" : "Changes",
                    only.empty() ? "" : " to " + only, answer.version->name);
    widgets::paragraph(heading, theme::dim_text);
    landmark("versions/since", heading);
    ImGui::BeginChild("changes");
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(answer.changes.size())); clipper.Step();) {
      for (int k = clipper.DisplayStart; k < clipper.DisplayEnd; ++k)
        draw_change(answer.changes[static_cast<std::size_t>(k)], fmt::format("versions/change/{}", k), id);
    }
    ImGui::EndChild();
  }

  void draw_change(const Comparer::Change& change, const std::string& name, const std::string& version) {
    const versions::Difference& difference = change.difference;
    const float spare = ImGui::GetFrameHeight();
    widgets::Row row = widgets::row(name, difference.what, false, 0, spare);
    row.add_note(difference.place);
    row.add_text(name_of(difference.kind), color_of(difference.kind));
    row.text.x += px(4);
    row.add_text(difference.what, theme::text, Face::Code);
    if (row.clicked) {
      question_.version = comparer_.answer().version->id;
      reveal(difference.module, difference.added.empty() ? difference.node : difference.added[0]);
    }
    if (change.definition.empty()) return;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    ImGui::SameLine();
    if (widgets::icon_button(name + "/restore", Icon::Undo, "Restore all of " + change.definition))
      run([&](Repository& repository) { return repository.restore(version, change.definition); });
    ImGui::PopStyleVar();
  }

  void draw_conflicts() {
    const std::vector<Conflict>& all = conflicts();
    for (std::size_t k = 0; k < all.size(); ++k) {
      const Conflict& conflict = all[k];
      const std::string name = fmt::format("versions/conflict/{}", k);
      widgets::Row row = widgets::row(name, conflict.title, false);
      row.add_icon(Icon::Warning, theme::error);
      row.add_text(conflict.title, theme::text, Face::Bold);
      row.add_text(describe(conflict.kind), theme::dim_text);
      if (row.clicked) reveal(conflict.module, conflict.node);
      if (conflict.kind == versions::ConflictMark::Kind::NameTaken) {
        draw_side(name + "/ours", "Accept", conflict, Side::Ours);
        continue;
      }
      draw_side(name + "/ours", "Keep ours", conflict, Side::Ours);
      draw_side(name + "/theirs", "Take theirs", conflict, Side::Theirs);
    }
  }

  void draw_side(const std::string& name, std::string_view label, const Conflict& conflict, Side side) {
    if (widgets::button(name, label, false, px(104))) {
      const auto chosen = [&](const Conflict& each) { return each == conflict; };
      run([&](Repository& repository) { return repository.resolve(chosen, side); });
    }
    ImGui::SameLine(0, px(10));
    ImGui::AlignTextToFramePadding();
    const std::string_view text = side == Side::Ours ? conflict.ours : conflict.theirs;
    widgets::paragraph(text.empty() ? "(removed)" : text.substr(0, text.size() - 1), theme::text, Face::Code);
  }

  Workspace& workspace_;
  Comparer comparer_;
  std::function<void()> show_;
  Comparer::Question question_;
  std::string version_name_;
  std::string branch_name_;
  bool wants_name_ = false;
  store::Value scanned_;  ///< The program that `conflicts_` is of.
  std::vector<Conflict> conflicts_;
};

VersionsPanel::VersionsPanel(Workspace& workspace, CanvasView& canvas, std::function<void()> wake,
                             std::function<void()> show)
    : parts_(std::make_unique<Parts>(workspace, canvas, std::move(wake), std::move(show))) {}

VersionsPanel::~VersionsPanel() = default;

void VersionsPanel::draw() { parts_->draw(); }
void VersionsPanel::draw_tools() { parts_->draw_tools(); }

std::string VersionsPanel::badge() const {
  const std::size_t count = parts_->conflicts().size();
  return count == 0 ? "" : std::to_string(count);
}

}  // namespace toco::editor
