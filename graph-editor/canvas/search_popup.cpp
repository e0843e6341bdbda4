// The search that adds cards.
#include <algorithm>

#include "compiler/text/lexer.h"
#include "compiler/text/parse.h"
#include "graph-editor/canvas/completion.h"
#include "graph-editor/canvas/gestures.h"
#include "graph-editor/canvas/popups.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor::canvas {
namespace {

constexpr float popup_width = 400;
constexpr std::size_t lines = 10;

bool parses(const std::string& source) {
  Diagnostics diagnostics;
  syntax::parse(source, Project::main, diagnostics);
  return std::ranges::none_of(diagnostics,
                              [](const Diagnostic& each) { return each.code <= DiagCode::Limit; });
}

bool is_expression(const std::string& text) {
  return parses("let a = " + text) && parses("let a = (" + text + "\n)");
}

/// The Toco that a query stands for, if any. It may leave out the `keyword` of a definition, or the operand
/// that a wire gives.
std::optional<std::string> as_toco(const std::string& query, const std::string& keyword, bool has_wire) {
  if (query.find_first_not_of(' ') == std::string::npos) return std::nullopt;
  if (has_wire && is_expression("? " + query)) return "? " + query;
  if (is_expression(query) || parses(query) || parses("fn f() {" + query + "\n}")) return query;
  if (parses("let " + query)) return keyword + " " + query;
  return std::nullopt;
}

const char* name_of(Entry::Group group) {
  switch (group) {
    case Entry::Group::Part: return "field";
    case Entry::Group::Project: return "project";
    case Entry::Group::Construct: return "language";
    case Entry::Group::Operator: return "operator";
    case Entry::Group::Builtin: return "built in";
    case Entry::Group::Prelude: return "prelude";
    case Entry::Group::Module: return "module";
  }
  return "";
}

ImU32 color_for(const std::optional<Fit>& result) {
  switch (result ? result->kinds : 0) {
    case Fit::Bool: return color_of(Tint::Bool);
    case Fit::Integer: return color_of(Tint::Integer);
    case Fit::Float:
    case Fit::Float | Fit::Vector: return color_of(Tint::Float);
    case Fit::Vector: return color_of(result->type.starts_with("{a: f32, b:") ? Tint::Color : Tint::Vector);
    case Fit::Text: return color_of(Tint::Text);
    case Fit::Record:
      return color_of(result->type.find("shape: Shape") != std::string::npos ? Tint::Drawing : Tint::Record);
    case Fit::Enum: return color_of(Tint::Enum);
    case Fit::Array:
    case Fit::Items: return color_of(Tint::Array);
    case Fit::Grid: return color_of(Tint::Grid);
    default: return color_of(Tint::Unknown);
  }
}

class Search : public Popup {
 public:
  Search(Stage& stage, const Site& site, const SearchEnd& end)
      : Popup("search", stage.camera().to_screen(site.at)),
        stage_(stage),
        site_(site),
        entries_(catalogue(stage.project(), {stage.scene().canvas.module, site.where}, stage.survey())),
        completion_(stage, entries_, nullptr) {
    if (stage.survey() != nullptr) types_ = stage.survey()->types;
    if (const auto* outlet = std::get_if<Outlet>(&end)) take_from(*outlet);
    if (const auto* socket = std::get_if<SocketRef>(&end)) give_to(*socket);
    update();
  }

  bool draw() override {
    if (input_.draw(hint_, px(popup_width), Face::Regular)) update();
    if (completion_.draw(input_, px(popup_width))) {
      update();
      return true;
    }
    const std::size_t height = found_.empty() ? rows_.size() : lines;
    std::optional<std::size_t> picked;
    if (completion_.empty())
      picked = choices_.draw(rows_.size(), height, px(popup_width), [&](std::size_t i) { return row(i); });
    if (input_.entered() && !rows_.empty()) picked = choices_.current();
    if (input_.entered() && rows_.empty())
      refusal_ = stage_.refusal_of({AddText{site_.where, input_.text()}}).value_or("");
    if (input_.tabbed() && !rows_.empty() && rows_[choices_.current()] != nullptr) {
      input_.replace(0, input_.text().size(), rows_[choices_.current()]->title);
      update();
    }
    explain();
    return !picked || !add(rows_[*picked]);
  }

 private:
  void take_from(const Outlet& outlet) {
    from_ = outlet;
    const WireFact* fact =
        types_ ? stage_.survey()->find({stage_.scene().canvas.module, outlet.node}) : nullptr;
    wanted_ = {Wanted::End::Operand, look_of(stage_, outlet).type, fact != nullptr && fact->untyped};
    hint_ = "What takes this wire? Or type, say, * 2";
    if (wanted_.type == nullptr) return;
    fit_screen(*wanted_.type);
    if (tint_of(*wanted_.type) == Tint::Drawing) return;  // A command's fields are the runtime's.
    const std::vector<Entry> parts = parts_of(*wanted_.type);
    entries_.insert(entries_.begin(), parts.begin(), parts.end());
  }

  /// The screen takes only drawings, and one alone goes into its array.
  void fit_screen(const Type& type) {
    const auto screen = std::ranges::find(entries_, "Screen", &Entry::title);
    if (tint_of(type) != Tint::Drawing) {
      entries_.erase(screen);
      return;
    }
    screen->operands.front().fit = Fit::exactly(type);
    if (type.kind == TypeKind::Record) screen->pattern = "out screen = [$]";
    for (const Box& box : stage_.scene().boxes) {
      if (box.kind == CardKind::Output && box.name == "screen") screen_ = Inlet{Inlet::Kind::Input, box.id};
    }
  }

  void give_to(const SocketRef& socket) {
    to_ = socket.inlet;
    if (const Hit found = stage_.find(socket); found.socket != nullptr) {
      const Type* type = stage_.wanted_type(*found.box, *found.socket);
      wanted_ = {
          Wanted::End::Result, type,
          type == found.socket->look.type && std::ranges::any_of(found.socket->numbers, &NumberBox::integer)};
    }
    hint_ = "What gives " + (socket.label.empty() ? "this" : socket.label) + "? Or type an expression";
    std::ranges::stable_partition(entries_, [](const Entry& entry) { return entry.wire.has_value(); });
  }

  /// What is asked for by name is there whatever its type, since the user may be about to change the rest.
  void add_misfits(const std::string& query) {
    const bool none = found_.empty();
    for (const std::size_t i : search(entries_, query, {wanted_.end})) {
      if (none) {
        found_.push_back(i);
      } else if (entries_[i].title == query && std::ranges::count(found_, i) == 0) {
        found_.insert(found_.begin(), i);
      }
    }
  }

  [[nodiscard]] bool starts_with_state(const std::string& query) const {
    const auto entry = std::ranges::find(entries_, query.substr(0, query.find_first_of(" =")), &Entry::title);
    const graph::Node* node = entry != entries_.end() && entry->wire ? stage_.node(*entry->wire) : nullptr;
    return node != nullptr && node->kind == graph::NodeKind::State;
  }

  /// A null row stands for the query itself. It comes first, unless the query is only a name that is sought.
  void update() {
    const std::string& query = input_.text();
    found_ = search(entries_, query, wanted_);
    if (wanted_.type != nullptr && !query.empty()) add_misfits(query);
    rows_.clear();
    for (const std::size_t i : found_) rows_.push_back(&entries_[i]);
    typed_ = as_toco(query, starts_with_state(query) ? "next" : "let", from_.has_value());
    const bool exact = !rows_.empty() && rows_.front()->title == query;
    const bool path = query.find_first_of(" ([{\"+-*/%<>=!&|^~?") == std::string::npos &&
                      (query.empty() || query.front() > '9' || query.front() == '.');
    if (typed_ && !exact && (!path || rows_.empty() || query == "true" || query == "false"))
      rows_.insert(rows_.begin(), nullptr);
    completion_.update(found_.empty() ? input_ : LineInput());
    choices_.reset();
    refusal_.clear();
  }

  [[nodiscard]] Choices::Row row(std::size_t i) const {
    if (rows_[i] == nullptr) return {*typed_, "as typed", theme::accent};
    const Entry& entry = *rows_[i];
    const bool is_sign = entry.group == Entry::Group::Operator && !syntax::is_name(entry.title + "_");
    return {entry.title,
            is_sign ? entry.keywords.substr(0, entry.keywords.find(" compare")) : name_of(entry.group),
            color_for(entry.result)};
  }

  void explain() const {
    ImGui::Separator();
    const float top = ImGui::GetCursorPosY();
    const Entry* entry = rows_.empty() ? nullptr : rows_[choices_.current()];
    if (!refusal_.empty()) {
      paragraph(refusal_, theme::error, popup_width);
      landmark("popup/refusal", refusal_);
    } else if (entry != nullptr) {
      ImGui::PushFont(theme::font(Face::Code));
      paragraph(entry->signature, theme::accent, popup_width);
      ImGui::PopFont();
      paragraph(entry->doc, theme::dim_text, popup_width);
      landmark("popup/doc", entry->doc);
    } else {
      paragraph(rows_.empty() ? "Nothing has that name, and it is not yet an expression or a definition."
                              : "Enter makes the nodes of this text.",
                theme::dim_text, popup_width);
    }
    // A steady height keeps the rows under the pointer at the window's lower edge.
    const float spare = top + 4 * ImGui::GetTextLineHeightWithSpacing() - ImGui::GetCursorPosY();
    if (spare > 0 && !found_.empty()) ImGui::Dummy({1, spare});
  }

  [[nodiscard]] Command command_for(const Entry* entry) const {
    if (entry != nullptr && entry->wire && to_) return Connect{{*entry->wire}, *to_};
    if (entry != nullptr && entry->title == "Screen" && from_ && screen_)
      return connection(stage_, *from_, *screen_);
    AddText add{site_.where, {}, stage_.position_of(site_), from_, to_};
    add.text = entry == nullptr ? *typed_ : entry->text(from_ ? operand_of(*entry) : std::nullopt);
    return add;
  }

  [[nodiscard]] std::optional<std::size_t> operand_of(const Entry& entry) const {
    return entry.operand_for(wanted_.type, wanted_.untyped).value_or(0);
  }

  /// Tries the command on a copy to learn the card's size, unless the canvas is so large that it would show.
  [[nodiscard]] Spot size_of(const AddText& add) const {
    if (stage_.scene().boxes.size() > 400) return usual_card;
    Project trial = stage_.project();
    const Outcome outcome = execute(trial, {"", stage_.scene().canvas, {add}});
    if (outcome.made.empty()) return usual_card;
    const Scene scene =
        build_scene(*make_revision(std::move(trial)), stage_.scene().canvas, nullptr, theme::measure);
    const Box* box = scene.find(outcome.made.back());
    return box != nullptr ? box->rect.size() : usual_card;
  }

  [[nodiscard]] Site place_for(const AddText& add) const {
    const Box* below = hit_test(stage_.scene(), site_.at, 1).box;
    const bool is_free =
        pointed_ && (below == nullptr || !below->rect.contains(site_.at) || below->kind == CardKind::Frame);
    if (is_free && !to_) return site_;
    const Spot size = size_of(add);
    const Site site{site_.where, site_.at - Spot{to_ ? size.x : 0, 0}};
    return is_free ? site : stage_.vacant(site, size);
  }

  /// `AddText` gives a number to a name that is taken, which suits a copy, but not a name that was chosen.
  [[nodiscard]] std::string refusal_of(const Command& command, bool names_are_chosen) const {
    Project trial = stage_.project();
    const Outcome outcome = execute(trial, {"", stage_.scene().canvas, {command}});
    if (outcome.refusal) return outcome.refusal->reason;
    const auto* add = std::get_if<AddText>(&command);
    if (add == nullptr || !names_are_chosen) return "";
    Diagnostics faults;
    const graph::Graph typed = syntax::parse_fragment(add->text, faults);
    if (!faults.empty()) return "";
    for (const graph::NodeIndex member : typed[graph::Graph::root].members) {
      const graph::Node& wanted = typed[member];
      const auto has_its_name = [&](const graph::Node& node) {
        return node.name == wanted.name && std::ranges::count(outcome.made, node.id) > 0;
      };
      if (wanted.name.empty() || wanted.kind == graph::NodeKind::Use ||
          std::ranges::any_of(trial[stage_.scene().canvas.module].graph.nodes, has_its_name))
        continue;
      return "There is already a `" + wanted.name + "`. Change that one, or choose another name.";
    }
    return "";
  }

  bool add(const Entry* entry) {
    Command command = command_for(entry);
    refusal_ = refusal_of(command, entry == nullptr || entry->title == "Screen");
    if (!refusal_.empty()) return false;
    if (auto* text = std::get_if<AddText>(&command)) text->at = stage_.position_of(place_for(*text));
    stage_.pointing = false;
    stage_.focus.reset();
    stage_.request(entry != nullptr ? "Add " + entry->title : "Add nodes", std::move(command),
                   stage_.then_show());
    return true;
  }

  Stage& stage_;
  Site site_;
  bool pointed_ = stage_.pointing;  ///< The user chose the site.
  std::vector<Entry> entries_;
  Completion completion_;
  std::shared_ptr<TypeTable> types_;  ///< Keeps `wanted_` valid.
  Wanted wanted_;
  std::optional<Outlet> from_;
  std::optional<Inlet> to_;
  std::optional<Inlet> screen_;  ///< Where `from_` would join the `screen` that there is.
  std::string hint_ = "Search, or type an expression or a definition";
  LineInput input_;
  Choices choices_;
  std::vector<std::size_t> found_;
  std::vector<const Entry*> rows_;
  std::optional<std::string> typed_;
  std::string refusal_;
};

}  // namespace

void open_search(Stage& stage, const Site& site, const SearchEnd& end) {
  if (!stage.scene().read_only) stage.next_popup = std::make_unique<Search>(stage, site, end);
}

}  // namespace toco::editor::canvas
