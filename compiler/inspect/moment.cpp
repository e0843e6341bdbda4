// Reading wires.
#include <algorithm>

#include "compiler/inspect/run.h"
#include "vm/shader.h"

namespace toco {
namespace {

/// The first array of the handle that a command draws, or null.
const Array* shader_words(const Type& command, const Array& commands, std::size_t index) {
  const Type* type = &command;
  std::size_t leaf = 0;
  for (const std::string_view name : {"shape", "shader", "handle"}) {
    const Field* field = type->find(name);
    if (field == nullptr || field->type == nullptr) return nullptr;
    leaf += field->first_leaf;
    type = field->type;
  }
  if (type->name != Shader::type_name || type->leaves != std::vector{Scalar::I32, Scalar::Ref})
    return nullptr;
  const Array* arrays = as_array(commands.get(leaf + 1, index));
  return length_of(arrays) > 0 && arrays->layout->has_refs ? as_array(arrays->get(0, 0)) : nullptr;
}

/// None if the handle is not tagged, as when it was kept in a state.
std::optional<Site> site_of_pixel(const Inspector::Parts& tagged, const Array* words, const Pixel& pixel) {
  if (length_of(words) < 2) return std::nullopt;
  const auto body = static_cast<ir::BodyId>(words->get(0, 0));
  const auto call = std::ranges::find(tagged.trace.calls, body, &specialize::Trace::Call::body);
  if (call == tagged.trace.calls.end() || !specialize::is_for_pixels(tagged.trace.function[body]))
    return std::nullopt;
  Site site = tagged.site_of(call->origin);
  site.focus.calls[call->function] = tagged.call_ids[call - tagged.trace.calls.begin()];
  const LevelId level = tagged.kernels.at(body).level;
  site.focus.items[level] = std::int64_t{pixel.at[1]} * pixel.size[0] + pixel.at[0];
  site.focus.sizes[level] = pixel.size;
  if (const auto outer = tagged.kernels.find(tagged.trace.function[body].parent);
      outer != tagged.kernels.end())
    site.focus.items[outer->second.level] = static_cast<std::int64_t>(words->get(0, 1));
  return site;
}

}  // namespace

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
    if (specialize::is_for_pixels(parts_.trace.function[body])) {
      if (!enter_pixel(body, focus, wanted)) return false;
      continue;
    }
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

bool Moment::Run::enter_pixel(ir::BodyId body, const Focus& focus, std::int64_t wanted) {
  using specialize::pixel_bound;
  const auto given = focus.sizes.find(parts_.kernels.at(body).level);
  std::array<std::int32_t, 2> size = given != focus.sizes.end() ? given->second : std::array{1280, 720};
  for (std::int32_t& side : size) side = std::clamp(side, 0, pixel_bound - 1);
  const std::int64_t count = std::int64_t{size[0]} * size[1];
  const auto depth = static_cast<std::size_t>(parts_.trace.function[body].depth - 1);
  if (depth < entered_.size() &&
      entered_[depth] == Entered{body, wanted, evaluation_.epoch(body), count, size})
    return count > 0;
  entered_.resize(depth);
  if (count > 0) {
    const std::int64_t item = std::clamp<std::int64_t>(wanted, 0, count - 1);
    const std::int64_t sizes = std::int64_t{size[1]} * pixel_bound + size[0];
    evaluation_.enter_run(ir::no_node, body,
                          (sizes * pixel_bound + item / size[0]) * pixel_bound + item % size[0]);
  }
  entered_.push_back({body, wanted, evaluation_.epoch(body), count, size});
  return count > 0;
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

void Moment::Run::cancel() {
  const std::scoped_lock lock(cancelling_);
  std::atomic_ref(frame.cancel).store(Cancel::Asked);
  if (nested_ != nullptr) std::atomic_ref(nested_->cancel).store(Cancel::Asked);
}

Reading Moment::Run::read_nested(Run& other, NodeRef node) {
  const auto nest = [this](Frame* inner) {
    const std::scoped_lock lock(cancelling_);
    nested_ = inner;
  };
  nest(&other.frame);
  try {
    begin();
    Reading reading = other.read(node, {});
    nest(nullptr);
    return reading;
  } catch (...) {
    nest(nullptr);
    std::atomic_ref(frame.cancel).store(Cancel::No);
    throw;
  }
}

std::optional<Site> Moment::Run::drawn_by(std::size_t command, const std::optional<Pixel>& pixel) {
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
  const Reading picture = read_nested(other, {Project::main, main[*screen].id});
  if (picture.status != Reading::Status::Present || picture.type == nullptr || picture.type->rank != 1)
    return std::nullopt;
  const Array* commands = as_array(picture.leaves[0]);
  if (command >= static_cast<std::size_t>(length_of(commands))) return std::nullopt;
  if (pixel) {
    if (std::optional<Site> site =
            site_of_pixel(tagged, shader_words(*picture.type->item, *commands, command), *pixel))
      return site;
  }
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
void Moment::copy_given_inputs(const Machine& machine) { run_->take_given_inputs(machine); }
void Moment::clear() { run_->clear(); }
std::int32_t Moment::tick() const { return run_->frame.tick; }
void Moment::cancel() noexcept { run_->cancel(); }
void Moment::forget_cancel() noexcept { std::atomic_ref(run_->frame.cancel).store(Cancel::No); }

Reading Moment::read(NodeRef node, const Focus& focus) { return run_->read(node, focus); }
std::vector<Level> Moment::levels(NodeRef function, const Focus& focus) {
  return run_->levels(function, focus);
}
std::vector<ClosedGate> Moment::why_absent(NodeRef node, const Focus& focus, std::string_view out) {
  return run_->why_absent(node, focus, out);
}
std::optional<FreshNan> Moment::fresh_nan() { return run_->fresh_nan(); }
std::vector<Site> Moment::stray_reads() { return run_->stray_reads(); }
std::optional<Site> Moment::drawn_by(std::size_t command, const std::optional<Pixel>& pixel) {
  return run_->drawn_by(command, pixel);
}

}  // namespace toco
