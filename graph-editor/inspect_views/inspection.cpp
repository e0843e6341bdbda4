#include "graph-editor/inspect_views/inspection.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "graph-editor/inspect/node_text.h"

namespace toco::editor::inspect {

Inspection::Inspection(Workspace& workspace, std::function<void()> wake)
    : workspace(workspace),
      pins(load_pins(workspace.document().file())),
      debugger_(workspace.runner(), workspace.document().file(), std::move(wake)),
      saved_(pins) {
  end_frame();
}

void Inspection::begin_frame() {
  follow_modules(pins, workspace.revision().project);
  findings = debugger_.findings();
  follow_halt();
  follow_verdict();
  follow_trail();
}

void Inspection::end_frame() {
  keep_pins();
  std::erase_if(last_choices_, [&](const auto& entry) {
    const auto wished = wishes.functions.lower_bound({entry.first});
    return wished == wishes.functions.end() || wished->node != entry.first;
  });
  wishes.breakpoints = {pins.breakpoints.begin(), pins.breakpoints.end()};
  wishes.break_on_nan = pins.break_on_nan;
  if (inquiry && (inquiry->kind == Inquiry::Kind::Absence || verdict_seen_ != inquiry->number))
    wishes.inquiry = inquiry;
  wishes.quest = quest;
  debugger_.wish(std::exchange(wishes, {}));
}

void Inspection::keep_pins() {
  follow_modules(pins, workspace.revision().project);
  if (pins == saved_) return;
  saved_ = pins;
  try {
    save_pins(workspace.document().file(), pins);
  } catch (const Error& error) {
    workspace.tell(fmt::format("The watches and breakpoints will not be remembered: {}", error.what()),
                   LogLine::Kind::Warning);
  }
}

void Inspection::follow_halt() {
  const Halt& halt = findings.halt;
  if (std::exchange(halt_seen_, halt.number) == halt.number) return;
  if (halt.wire) {
    set_topic(Topic::Halt);
    show({halt.wire->node, {}, halt.wire->focus});
  } else {
    ask({.kind = Inquiry::Kind::Nan, .tick = halt.tick});
  }
}

void Inspection::follow_verdict() {
  if (!inquiry || inquiry->kind == Inquiry::Kind::Absence) return;
  const Verdict& given = findings.answers->verdict;
  if (given.number != inquiry->number || std::exchange(verdict_seen_, given.number) == given.number) return;
  verdict_ = given;
  if (given.site) show(*given.site);
}

void Inspection::follow_trail() {
  const std::vector<CanvasRef>& trail = workspace.trail();
  if (const std::size_t before = std::exchange(depth_, trail.size()); before != depth_)
    entering_ = depth_ > before;
  if (!entering_ || !workspace.calls().back()) return;
  const std::vector<CallChoice>& calls = choices(trail.back()).calls;
  if (calls.empty()) return;
  entering_ = false;
  // The best call ends in the card that was entered, and then has most of the way that led to that.
  std::vector<NodeRef> way;
  if (trail.size() > 2) {
    const CanvasRef outer = trail[trail.size() - 2];
    if (const auto known = paths_.find(outer); known != paths_.end()) way = known->second;
  }
  const NodeRef door{trail[trail.size() - 2].module, *workspace.calls().back()};
  const auto merit = [&](const CallChoice& call) {
    const auto is_on_way = [&](NodeRef step) { return std::ranges::count(way, step) > 0; };
    return std::pair(!call.path.empty() && call.path.back() == door,
                     std::ranges::count_if(call.path, is_on_way));
  };
  focus.calls[trail.back()] = std::ranges::max_element(calls, {}, merit)->id;
}

const Answer& Inspection::value(const Probe& probe) {
  static const Answer none;
  wishes.values.insert(probe);
  const auto found = findings.answers->values.find(probe);
  return found != findings.answers->values.end() ? found->second : none;
}

const Choices& Inspection::choices(NodeRef function) {
  const Probe probe{function, "", focus};
  wishes.functions.insert(probe);
  Choices& known = last_choices_[function];
  if (const auto found = findings.answers->functions.find(probe); found != findings.answers->functions.end())
    known = found->second;
  if (!known.calls.empty()) paths_[function] = known.calls[chosen_call(function, known)].path;
  return known;
}

std::size_t Inspection::chosen_call(NodeRef function, const Choices& among) const {
  const auto wanted = focus.calls.find(function);
  if (wanted == focus.calls.end()) return 0;
  const auto found = std::ranges::find(among.calls, wanted->second, &CallChoice::id);
  return found != among.calls.end() ? static_cast<std::size_t>(found - among.calls.begin()) : 0;
}

const Verdict* Inspection::verdict() const {
  if (!inquiry) return nullptr;
  const Verdict& latest = inquiry->kind == Inquiry::Kind::Absence ? findings.answers->verdict : verdict_;
  return latest.number == inquiry->number ? &latest : nullptr;
}

const Progress* Inspection::progress() const {
  static const Progress starting;
  if (!quest) return nullptr;
  return findings.progress.number == quest->number ? &findings.progress : &starting;
}

Probe Inspection::probe_at(const Box& box, StableId node, std::string out) const {
  const CanvasRef canvas = workspace.canvas();
  const bool inside = canvas.id != StableId{} || box.frame || (box.kind == CardKind::Frame && node != box.id);
  return {{canvas.module, node}, std::move(out), inside ? focus : Focus{}};
}

Probe Inspection::probe_of(const Box& box, const Plug& plug) const {
  return probe_at(box, plug.outlet.node, plug.outlet.field);
}

std::optional<Probe> Inspection::probe_of(const Box& box) const {
  if (box.kind == CardKind::Output) return probe_at(box, box.id);
  if (box.kind == CardKind::Result && !box.sockets.empty()) return probe_of(box, box.sockets.front());
  if (box.kind > CardKind::Input || box.plugs.empty() || box.plugs.front().look.tint == Tint::Function)
    return std::nullopt;
  return probe_of(box, box.plugs.front());
}

std::optional<Probe> Inspection::probe_of(const Box& box, const Socket& socket) const {
  if (socket.look.tint == Tint::Function) return std::nullopt;
  if (socket.value) return probe_at(box, *socket.value);
  if (!socket.source) return std::nullopt;
  const ModuleId module = workspace.canvas().module;
  const graph::Node* user = workspace.find({module, socket.inlet.node});
  const auto index = static_cast<std::size_t>(socket.inlet.index);
  // A wire may take a field of its source, which is a node of its own.
  if (!socket.source->field.empty() && socket.inlet.kind == Inlet::Kind::Input && user != nullptr &&
      index < user->inputs.size())
    return probe_at(box, workspace.revision().project[module].graph[user->inputs[index].from].id);
  const Box* source = workspace.scene().find(socket.source->node);
  return probe_at(source != nullptr ? *source : box, socket.source->node);
}

std::optional<Probe> Inspection::selected() const {
  const Box* box = workspace.selection.empty() ? nullptr : workspace.scene().find(workspace.selection.back());
  return box != nullptr ? probe_of(*box) : std::nullopt;
}

std::string Inspection::name_of(NodeRef node) const {
  if (workspace.find(node) == nullptr) return "a node that is gone";
  return node_text(workspace.revision().project[node.module].graph,
                   *workspace.cards(node.module).index_of(node.id));
}

std::string Inspection::name_of(const Probe& probe) const {
  return probe.out.empty() ? name_of(probe.node) : name_of(probe.node) + "." + probe.out;
}

std::string Inspection::whereabouts(const Site& site) const {
  std::string text;
  for (const auto& [level, item] : site.focus.items)
    text += fmt::format("{}{}",
                        !text.empty()                 ? ", "
                        : site.focus.items.size() > 1 ? "items "
                                                      : "item ",
                        item);
  if (site.path.empty()) return text;
  return fmt::format("{}{}through {}", text, text.empty() ? "" : ", ", name_of(site.path.back()));
}

void Inspection::show(const Site& site) {
  for (const auto& [function, call] : site.focus.calls) focus.calls[function] = call;
  for (const auto& [level, item] : site.focus.items) focus.items[level] = item;
  for (const auto& [level, size] : site.focus.sizes) focus.sizes[level] = size;
  workspace.reveal(site.node);
}

void Inspection::go_to(std::int32_t tick) { workspace.runner().seek(findings.branch, tick); }

void Inspection::set_topic(Topic next) {
  topic = next;
  inquiry.reset();
  quest.reset();
  if (next != Topic::None) show_panel("Debug");
}

void Inspection::ask(Inquiry question) {
  using enum Inquiry::Kind;
  set_topic(question.kind == Absence ? Topic::Absence : question.kind == Nan ? Topic::Halt : Topic::Drawing);
  question.number = ++numbers_;
  inquiry = std::move(question);
}

void Inspection::search(Quest wanted) {
  set_topic(Topic::Search);
  wanted.number = ++numbers_;
  quest = std::move(wanted);
}

void toggle(std::vector<Probe>& probes, const Probe& probe) {
  if (std::erase(probes, probe) == 0) probes.push_back(probe);
}

bool has(const std::vector<Probe>& probes, const Probe& probe) {
  return std::ranges::count(probes, probe) > 0;
}

void add_marked(widgets::Row& row, std::string_view text, ImU32 color) {
  for (bool code = false; !text.empty(); code = !code) {
    const std::string_view part = text.substr(0, text.find('`'));
    row.text.x =
        widgets::draw_line(row.text, row.right, part, code ? IM_COL32(0x9c, 0xcb, 0xff, 0xff) : color,
                           code ? Face::Code : Face::Regular);
    if (row.text.x + px(12) > row.right) break;
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  row.text.x += px(8);
}

}  // namespace toco::editor::inspect
