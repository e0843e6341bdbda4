#include "graph-editor/panels/file_dialog.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "graph-editor/ui/imgui_versions.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/new_project.h"
#include "graph-editor/ui/widgets.h"
#include "vm/error.h"

namespace toco::editor {
namespace {

namespace fs = std::filesystem;
using theme::px;

std::string home() {
  const char* folder = std::getenv("HOME");
  return folder == nullptr ? "" : folder;
}

fs::path expanded(const std::string& typed) {
  return typed == "~" || typed.starts_with("~/") ? home() + typed.substr(1) : typed;
}

}  // namespace

std::string shortened(const fs::path& path) {
  const std::string text = path.string();
  return home().size() > 1 && (text + "/").starts_with(home() + "/") ? "~" + text.substr(home().size())
                                                                     : text;
}

FileDialog::FileDialog(const fs::path& folder, Open open) : open_(std::move(open)) { browse(folder); }

FileDialog::FileDialog(const fs::path& folder, Open open, std::string heading, const std::string& stem,
                       std::string source)
    : open_(std::move(open)), heading_(std::move(heading)), source_(std::move(source)), name_(stem) {
  browse(folder);
  for (int number = 2; !is_free(folder_ / name_); ++number) name_ = fmt::format("{}{}", stem, number);
}

void FileDialog::browse(const fs::path& folder) {
  std::error_code fault;
  const fs::path whole = fs::canonical(folder_ / folder, fault);
  std::vector<Item> items;
  for (auto entry = fault ? fs::directory_iterator() : fs::directory_iterator(whole, fault);
       !fault && entry != fs::directory_iterator(); entry.increment(fault)) {
    std::error_code ignored;
    const fs::path& path = entry->path();
    const bool is_folder = entry->is_directory(ignored);
    // The project beside a text file opens with that.
    const bool is_program =
        path.extension() == ".toco" ||
        (path.extension() == ".tocodb" && !fs::exists(fs::path(path).replace_extension(".toco"), ignored));
    if (!path.filename().string().starts_with('.') && (is_folder || is_program))
      items.push_back({path.filename(), is_folder});
  }
  fault_ = fault ? fmt::format("Cannot read the folder '{}': {}", folder.string(), fault.message()) : "";
  if (fault) return;
  std::ranges::sort(items, {},
                    [](const Item& item) { return std::pair(!item.folder, std::string_view(item.name)); });
  folder_ = whole;
  items_ = std::move(items);
}

void FileDialog::draw_folder() {
  if (widgets::icon_button("files/up", Icon::Up, "The folder above", folder_.has_relative_path()))
    browse("..");
  ImGui::SameLine(0, px(4));
  if (const auto typed = widgets::field("files/folder", shortened(folder_))) browse(expanded(*typed));
}

// True if a file was double-clicked.
bool FileDialog::draw_items() {
  bool chosen = false;
  std::optional<std::string> entered;
  ImGui::PushStyleColor(ImGuiCol_ChildBg, theme::field);
  ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, px(4));
  ImGui::BeginChild("items", {0, std::clamp(ImGui::GetIO().DisplaySize.y - px(240), px(48), px(280))});
  if (items_.empty()) widgets::placeholder("No folders or projects here");
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(items_.size()), widgets::row_height());
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Item& item = items_[i];
      widgets::Row row = widgets::row("files/item/" + item.name, "", item.name == name_);
      row.add_icon(item.folder ? Icon::Folder : Icon::File, item.folder ? theme::dim_text : theme::accent);
      row.add_text(item.name, item.folder || !source_ ? theme::text : theme::dim_text);
      if (row.clicked && !source_) name_ = item.name;
      if (row.double_clicked && item.folder) entered = item.name;
      if (row.double_clicked && !item.folder && !source_) chosen = true;
    }
  }
  if (entered) {
    browse(*entered);
    if (!source_) name_.clear();
    ImGui::SetScrollY(0);
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  return chosen;
}

// True if the project is open.
bool FileDialog::accept() {
  focus_name_ = true;
  const fs::path path = folder_ / expanded(name_);
  std::error_code ignored;
  try {
    if (source_) {
      open_(create_program(path, *source_));
    } else if (fs::is_directory(path, ignored)) {
      browse(path);
      name_.clear();
      return false;
    } else if (fs::exists(path, ignored) || fs::exists(program_path(path), ignored)) {
      open_(fs::exists(path, ignored) ? path : program_path(path));
    } else {
      throw Error(fmt::format("there is no file '{}'", shortened(path)));
    }
    return true;
  } catch (const std::exception& error) {
    fault_ = error.what();
    return false;
  }
}

bool FileDialog::draw() {
  if (!widgets::begin_dialog("files", heading_, 560)) return true;
  draw_folder();
  bool accepted = draw_items();
  if (std::exchange(focus_name_, false)) imgui_versions::focus_next();
  accepted |=
      widgets::input("files/name", name_, source_ ? "The new project's name" : "A file's name or path");
  if (!fault_.empty()) {
    widgets::paragraph(fault_, theme::error);
    landmark("files/fault", fault_);
  }
  ImGui::Dummy({0, px(4)});
  ImGui::SetCursorPosX(ImGui::GetWindowContentRegionMax().x - 2 * px(88) - ImGui::GetStyle().ItemSpacing.x);
  const bool cancelled =
      widgets::button("files/cancel", "Cancel", false, px(88)) || widgets::pressed(ImGuiKey_Escape);
  ImGui::SameLine();
  accepted |= widgets::button("files/accept", source_ ? "Create" : "Open", true, px(88));
  const bool done = cancelled || (accepted && accept());
  if (done) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return !done;
}

}  // namespace toco::editor
