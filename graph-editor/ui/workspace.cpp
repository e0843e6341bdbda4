#include "graph-editor/ui/workspace.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "graph-editor/ui/theme.h"

namespace toco::editor {
namespace {

using graph::NodeKind;

constexpr std::size_t longest_log = 5000;
constexpr std::chrono::milliseconds poll_period{200};

/// What a card shows, but for its place.
std::string contents_of(const Box& box) {
  std::string all = fmt::format("{}\n{}\n{}\n{}", box.name, box.operation, box.formula, box.bypassed);
  for (const Socket& socket : box.sockets) {
    const auto source = static_cast<std::uint64_t>(socket.source ? socket.source->node : StableId{});
    all += fmt::format("\n{}\n{}\n{}", socket.label, socket.text, source);
  }
  return all;
}

/// The cards that are new or show something else; if there are none, those that have been moved.
std::vector<StableId> changed_cards(const Scene& before, const Scene& after) {
  std::vector<StableId> changed;
  std::vector<StableId> moved;
  for (const Box& box : after.boxes) {
    const Box* old = before.find(box.id);
    if (old == nullptr || contents_of(*old) != contents_of(box)) {
      changed.push_back(box.id);
    } else if (old->position != box.position && before.boxes.size() == after.boxes.size()) {
      moved.push_back(box.id);
    }
  }
  return changed.empty() ? moved : changed;
}

/// The same canvas in another revision, if that has its module.
std::optional<CanvasRef> carry_over(CanvasRef canvas, const Project& from, const Project& to) {
  if (canvas.module == Project::main) return canvas;
  const auto found = std::ranges::find(to.modules, from[canvas.module].key, &Module::key);
  if (found == to.modules.end()) return std::nullopt;
  return CanvasRef{static_cast<ModuleId>(found - to.modules.begin()), canvas.id};
}

}  // namespace

Workspace::Workspace(const std::filesystem::path& file, std::function<void()> wake)
    : document_(file), runner_(document_.file(), std::move(wake)), revision_(document_.revision()) {
  runner_.submit(revision_);
  rebuild_scene();
}

const Revision& Workspace::revision() const { return *revision_; }
const Analysis* Workspace::analysis() const { return analysis_.get(); }
const RunStatus& Workspace::status() const { return status_; }
Document& Workspace::document() { return document_; }
Runner& Workspace::runner() { return runner_; }
CanvasRef Workspace::canvas() const { return trail_.back(); }
const std::vector<CanvasRef>& Workspace::trail() const { return trail_; }
Scene& Workspace::scene() { return scene_; }
std::uint64_t Workspace::scene_version() const { return scene_version_; }
std::optional<StableId> Workspace::take_revealed() { return std::exchange(revealed_, {}); }
std::vector<LogLine> Workspace::take_messages() { return std::exchange(messages_, {}); }

const Cards& Workspace::cards(ModuleId module) {
  return cards_.try_emplace(module, revision_->project, module).first->second;
}

const graph::Node* Workspace::find(NodeRef node) {
  if (static_cast<std::size_t>(node.module) >= revision_->project.modules.size()) return nullptr;
  const auto index = cards(node.module).index_of(node.id);
  return index ? &revision_->project[node.module].graph[*index] : nullptr;
}

bool Workspace::is_canvas(CanvasRef canvas) {
  const graph::Node* node = find(canvas);
  return node != nullptr &&
         (node->kind == NodeKind::Module || node->kind == NodeKind::Function || node->kind == NodeKind::Test);
}

// From the main module's canvas down to this one.
std::vector<CanvasRef> Workspace::canvases_around(CanvasRef canvas) {
  const graph::Graph& graph = revision_->project[canvas.module].graph;
  const Cards& all = cards(canvas.module);
  std::vector<CanvasRef> chain;
  for (auto at = all.index_of(canvas.id).value_or(graph::Graph::root); at != graph::Graph::root;
       at = all.parent_of(at)) {
    if (is_canvas({canvas.module, graph[at].id})) chain.push_back({canvas.module, graph[at].id});
  }
  chain.push_back({canvas.module, {}});
  if (canvas.module != Project::main) chain.push_back({Project::main, {}});
  std::ranges::reverse(chain);
  return chain;
}

void Workspace::set_trail(std::vector<CanvasRef> trail) {
  if (trail.back() != canvas()) selection.clear();
  calls_.resize(static_cast<std::size_t>(std::ranges::mismatch(trail, trail_).in1 - trail.begin()));
  calls_.resize(trail.size());
  trail_ = std::move(trail);
}

void Workspace::go_to(CanvasRef canvas) {
  if (canvas == this->canvas() || !is_canvas(canvas)) return;
  const auto known = std::ranges::find(trail_, canvas);
  set_trail(known == trail_.end() ? canvases_around(canvas) : std::vector(trail_.begin(), known + 1));
  rebuild_scene();
}

void Workspace::enter(CanvasRef canvas, std::optional<StableId> through) {
  later([this, canvas, through] {
    if (!through || std::ranges::count(trail_, canvas) > 0 || !is_canvas(canvas)) return go_to(canvas);
    trail_.push_back(canvas);
    calls_.push_back(through);
    selection.clear();
    rebuild_scene();
  });
}

void Workspace::leave() {
  later([this] {
    if (trail_.size() < 2) return;
    const StableId door = calls_.back().value_or(canvas().id);
    go_to(trail_[trail_.size() - 2]);
    if (const Box* box = scene_.find(door)) selection = {box->id};
  });
}

void Workspace::reveal(NodeRef node) {
  later([this, node] { show(node); });
}

void Workspace::show(NodeRef node) {
  if (find(node) == nullptr) return;
  const Cards& all = cards(node.module);
  const Cards::Card* card = all.card_of(*all.index_of(node.id));
  const graph::Graph& graph = revision_->project[node.module].graph;
  go_to({node.module, card == nullptr ? StableId{} : graph[card->canvas].id});
  selection.clear();
  if (const Box* box = card == nullptr ? nullptr : scene_.find(graph[card->head].id)) {
    selection = {box->id};
    revealed_ = box->id;
  }
}

void Workspace::rebuild_scene() {
  scene_ = build_scene(*revision_, canvas(), analysis_.get(), theme::measure);
  ++scene_version_;
  std::set<StableId> seen;
  std::vector<StableId> kept;
  for (const StableId id : selection) {
    const Box* box = scene_.find(id);
    if (box != nullptr && seen.insert(box->id).second) kept.push_back(box->id);
  }
  selection = std::move(kept);
}

void Workspace::take_revision() {
  if (document_.revision() == revision_) return;
  const std::vector<CanvasRef> around = canvases_around(canvas());
  const auto old = std::exchange(revision_, document_.revision());
  cards_.clear();
  runner_.submit(revision_);
  const auto survivors = [&](const std::vector<CanvasRef>& canvases) {
    std::vector<CanvasRef> kept;
    for (const CanvasRef each : canvases) {
      const auto now = carry_over(each, old->project, revision_->project);
      if (now && is_canvas(*now)) kept.push_back(*now);
    }
    return kept;
  };
  if (std::vector<CanvasRef> whole = survivors(trail_); whole.size() == trail_.size()) {
    trail_ = std::move(whole);
  } else {
    set_trail(survivors(around));
  }
  rebuild_scene();
}

void Workspace::request(std::string title, std::vector<Command> commands, Done done) {
  request({std::move(title), canvas(), std::move(commands)}, std::move(done));
}

void Workspace::request(Change change, Done done) {
  later([this, change = std::move(change), done = std::move(done)] { apply(change, false, done); });
}

void Workspace::request_vetted(std::string title, std::vector<Command> commands, Done done) {
  later([this, change = Change{std::move(title), canvas(), std::move(commands)}, done = std::move(done)] {
    apply(change, true, done);
  });
}

void Workspace::pin_cards(Change& change) const {
  const auto is_text = [](const Command& command) { return std::holds_alternative<ReplaceText>(command); };
  if (change.canvas != scene_.canvas || std::ranges::any_of(change.commands, is_text)) return;
  Move pins{.canvas = change.canvas.id};
  for (const Box& box : scene_.boxes) {
    if (!box.placed) pins.cards.emplace_back(box.id, box.position);
  }
  if (!pins.cards.empty()) change.commands.insert(change.commands.begin(), std::move(pins));
}

void Workspace::apply(Change change, bool vetted, const Done& done) {
  const std::uint64_t version = scene_version_;
  const bool on_view = change.canvas == canvas();
  Outcome outcome;
  try {
    if (is_canvas(change.canvas) && revision_->project[change.canvas.module].standard) {
      outcome.refusal = {"The standard library cannot be changed. Copy its cards into your own module."};
    } else if (vetted) {
      outcome.refusal = vet(revision_->project, change);
    }
    if (!outcome.refusal) {
      pin_cards(change);
      outcome = document_.apply(change);
    }
  } catch (const std::exception& error) {
    outcome = {.refusal = Refusal{fmt::format("Nothing was changed: {}", error.what())}};
    add_to_log({LogLine::Kind::Error, status_.tick, outcome.refusal->reason});
  }
  refusal = outcome.refusal;
  if (on_view && !outcome.made.empty()) selection = outcome.made;
  for (StableId& id : selection) {
    if (const auto found = outcome.renamed.find(id); found != outcome.renamed.end()) id = found->second;
  }
  take_revision();
  // A drag may have shifted cards that have not moved after all.
  if (scene_version_ == version) rebuild_scene();
  if (done) done(outcome);
}

void Workspace::undo() {
  later([this] { travel(document_.undo(), "undo"); });
}

void Workspace::redo() {
  later([this] { travel(document_.redo(), "redo"); });
}

void Workspace::travel(const std::optional<Document::Step>& step, std::string_view verb) {
  if (!step) return tell(fmt::format("There is nothing to {}.", verb));
  go_to(step->canvas);
  const Scene before = scene_;
  take_revision();
  go_to(step->canvas);
  if (before.canvas != canvas()) return;
  if (const std::vector<StableId> changed = changed_cards(before, scene_); !changed.empty()) {
    if (changed.size() < scene_.boxes.size() || changed.size() == 1) {
      selection = changed;
      revealed_ = changed.back();
    }
  }
}

void Workspace::save() { save_due_ = true; }

void Workspace::resolve(Document::Side side) {
  later([this, side] {
    const std::filesystem::path other = document_.resolve(side);
    take_revision();
    tell(fmt::format("The other version is kept as {}.", other.filename().string()));
  });
}

void Workspace::tell(std::string message, LogLine::Kind kind) {
  messages_.push_back({kind, status_.tick, std::move(message)});
  add_to_log(messages_.back());
}

void Workspace::add_to_log(LogLine line) {
  log.push_back(std::move(line));
  if (log.size() > longest_log) log.pop_front();
}

void Workspace::later(std::function<void()> task) { tasks_.push_back(std::move(task)); }

void Workspace::guarded(const std::function<void()>& task) {
  try {
    task();
  } catch (const std::exception& error) {
    tell(error.what(), LogLine::Kind::Error);
  }
}

void Workspace::poll_files() {
  next_poll_ = std::chrono::steady_clock::now() + poll_period;
  for (std::string& message : document_.poll()) tell(std::move(message));
  take_revision();
}

void Workspace::update() {
  for (; !tasks_.empty(); tasks_.pop_front()) guarded(tasks_.front());
  if (save_due_ || std::chrono::steady_clock::now() >= next_poll_) guarded([this] { poll_files(); });
  if (std::exchange(save_due_, false)) guarded([this] { document_.save(); });

  status_ = runner_.status();
  for (LogLine& line : runner_.take_log()) add_to_log(std::move(line));
  if (auto latest = runner_.analysis(); latest != analysis_) {
    // The scene points into the old analysis until it is rebuilt.
    analysis_.swap(latest);
    scene_.links.clear();
    scene_.boxes.clear();
    scene_.box_of.clear();
    guarded([this] { rebuild_scene(); });
  }
}

}  // namespace toco::editor
