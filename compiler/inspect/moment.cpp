// Reading wires.
#include <algorithm>

#include "compiler/inspect/run.h"

namespace toco {

void Moment::Run::begin() {
  if (frame.heap == nullptr) throw std::logic_error("inspect: the moment has no tick");
  const std::atomic_ref cancel(frame.cancel);
  Cancel asked = Cancel::Asked;
  if (cancel.compare_exchange_strong(asked, Cancel::No)) throw Cancelled("cancelled");
  if (asked == Cancel::Obeyed) cancel.store(Cancel::No);
  start();
}

bool Moment::Run::enter(std::size_t call, const Focus& focus) {
  std::vector<ir::BodyId> bodies;
  for (ir::BodyId body = parts_.trace.calls[call].body; body != ir::root_body;
       body = parts_.trace.function[body].parent)
    bodies.insert(bodies.begin(), body);
  for (std::size_t depth = 0; depth < bodies.size(); ++depth) {
    const ir::BodyId body = bodies[depth];
    const Inspector::Parts::Kernel& kernel = parts_.kernels.at(body);
    const auto chosen = focus.items.find(kernel.level);
    const std::int64_t wanted = chosen == focus.items.end() ? 0 : chosen->second;
    const bool counted = depth < entered_.size() && entered_[depth].body == body;
    if (!counted || entered_[depth].wanted != wanted || entered_[depth].epoch != evaluation_.epoch(body)) {
      const std::optional<std::int64_t> known = counted ? std::optional(entered_[depth].count) : std::nullopt;
      entered_.resize(depth);
      const std::int64_t count = known ? *known : evaluation_.count_runs(kernel.node, body);
      if (count > 0) evaluation_.enter_run(kernel.node, body, std::clamp<std::int64_t>(wanted, 0, count - 1));
      entered_.push_back({body, wanted, evaluation_.epoch(body), count});
    }
    if (entered_[depth].count == 0) return false;
  }
  return true;
}

Reading Moment::Run::read(NodeRef node, const Focus& focus) {
  begin();
  const std::optional<std::size_t> call = parts_.call_around(node, focus);
  return call && enter(*call, focus) ? read_in(node, *call) : Reading();
}

Reading Moment::Run::read_in(NodeRef node, std::size_t call) {
  const auto found = parts_.trace.wires.find({node, call});
  if (found == parts_.trace.wires.end()) return {};
  const Trace::Wire& wire = found->second;
  Reading reading{.status = Reading::Status::Absent, .type = wire.type, .owner = owner_};
  for (const auto& [name, out] : wire.outs) reading.outs.push_back({name, read_in(out.first, out.second)});
  if (evaluation_.value(wire.present) == 0) return reading;
  reading.status = Reading::Status::Present;
  reading.leaves = evaluation_.values(wire.leaves);
  // These references are never given back: they end with the heap.
  if (owner_->heap && wire.type != nullptr) retain(wire.type->leaves, reading.leaves.data());
  return reading;
}

std::vector<Level> Moment::Run::levels(NodeRef function, const Focus& focus) {
  begin();
  const std::optional<std::size_t> call = parts_.focused_call(function, focus);
  if (!call) return {};
  enter(*call, focus);
  const auto depth = static_cast<std::size_t>(parts_.trace.function[parts_.trace.calls[*call].body].depth);
  std::vector<Level> levels;
  for (const Entered& entered : std::span(entered_).first(std::min(depth, entered_.size()))) {
    const Inspector::Parts::Kernel& kernel = parts_.kernels.at(entered.body);
    const std::int64_t item = std::max<std::int64_t>(std::min(entered.wanted, entered.count - 1), 0);
    levels.push_back({kernel.level, kernel.operation, entered.count, item});
  }
  return levels;
}

std::optional<Site> Moment::Run::drawn_by(std::size_t command) {
  using specialize::Tag;
  begin();
  const std::shared_ptr<const Inspector> tagging = parts_.tagging();
  if (!tagging) return std::nullopt;
  const Inspector::Parts& tagged = *tagging->parts_;
  const graph::Graph& main = (*parts_.project)[Project::main].graph;
  const auto screen = std::ranges::find_if(main[graph::Graph::root].members, [&](graph::NodeIndex member) {
    return main[member].kind == graph::NodeKind::Output && main[member].name == "screen";
  });
  if (screen == main[graph::Graph::root].members.end()) return std::nullopt;

  Run other(tagging);
  other.match(parts_.module.info);
  other.frame.tick = frame.tick;
  other.frame.dt = frame.dt;
  other.load(
      [&](const Slot& slot) { return memory_[slot.offset] != 0 ? &memory_[slot.offset] + 1 : nullptr; },
      frame.heap);
  const Reading picture = other.read({Project::main, main[*screen].id}, {});
  if (picture.status != Reading::Status::Present || picture.type == nullptr || picture.type->rank != 1)
    return std::nullopt;
  const Array* commands = as_array(picture.leaves[0]);
  if (command >= static_cast<std::size_t>(length_of(commands))) return std::nullopt;
  const auto leaf = [&](std::string_view name) {
    const Field* field = picture.type->item->find(name);
    return field != nullptr ? commands->get(field->first_leaf, command) : 0;
  };
  if (leaf(Tag::mark) != to_word(Tag::marked) || leaf(Tag::origin) >= tagged.module.origins.size())
    return std::nullopt;

  const auto origin = static_cast<ir::OriginId>(leaf(Tag::origin));
  Site site = tagged.site_of(origin);
  if (const auto call = tagged.calls_by_origin.find(origin); call != tagged.calls_by_origin.end()) {
    if (const auto kernel = tagged.kernels.find(tagged.trace.calls[call->second].body);
        kernel != tagged.kernels.end())
      site.focus.items[kernel->second.level] = static_cast<std::int64_t>(from_word<float>(leaf(Tag::item)));
  }
  return site;
}

Moment::Moment(std::shared_ptr<const Inspector> inspector)
    : run_(std::make_unique<Run>(std::move(inspector))) {}
Moment::~Moment() = default;

void Moment::copy(const Machine& machine) { run_->take(machine, nullptr); }
void Moment::borrow(Machine& machine) { run_->take(machine, &machine.heap()); }
void Moment::clear() { run_->clear(); }
std::int32_t Moment::tick() const { return run_->frame.tick; }
void Moment::cancel() noexcept { std::atomic_ref(run_->frame.cancel).store(Cancel::Asked); }

Reading Moment::read(NodeRef node, const Focus& focus) { return run_->read(node, focus); }
std::vector<Level> Moment::levels(NodeRef function, const Focus& focus) {
  return run_->levels(function, focus);
}
std::vector<ClosedGate> Moment::why_absent(NodeRef node, const Focus& focus, std::string_view out) {
  return run_->why_absent(node, focus, out);
}
std::optional<FreshNan> Moment::fresh_nan() { return run_->fresh_nan(); }
std::vector<Site> Moment::stray_reads() { return run_->stray_reads(); }
std::optional<Site> Moment::drawn_by(std::size_t command) { return run_->drawn_by(command); }

}  // namespace toco
