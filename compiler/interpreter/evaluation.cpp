#include "compiler/interpreter/evaluation.h"

#include <algorithm>
#include <limits>

#include "compiler/ir/evaluate.h"
#include "vm/array_ops.h"
#include "vm/entry_points.h"
#include "vm/error.h"
#include "vm/heap.h"
#include "vm/values/native.h"

namespace toco {
namespace {

using ir::Op;

struct Arrived {};

}  // namespace

Evaluation::Evaluation(const ir::Module& module, const ir::Function& function, Frame& frame)
    : module_(module),
      function_(function),
      frame_(frame),
      cells_(function.nodes.size()),
      epochs_(function.bodies.size(), 1) {}

void Evaluation::forget() {
  for (const NodeId id : holders_) release(as_array(std::exchange(cells_[id], {}).value));
  holders_.clear();
  tuples_.clear();
  stack_.clear();
  for (std::uint32_t body = 0; body < function_.bodies.size(); ++body) ++epochs_[ir::BodyId{body}];
}

std::int64_t Evaluation::count_runs(NodeId kernel, ir::BodyId body) {
  const ir::Body& shape = function_[body];
  const Op op = function_[kernel].op;
  const bool may_skip = op == Op::Scatter ||
                        (op == Op::Loop && function_[shape.results[0]].op != Op::Const) ||
                        (op == Op::Loop && function_[shape.results[0]].imm == 0);
  if (may_skip) return run_until(kernel, body, std::numeric_limits<std::int64_t>::max());
  std::int64_t count = 1;
  for (const Word size : values(function_[function_[kernel].body].bounds))
    count = std::min(count * from_word<std::int32_t>(size), max_array_items);
  return body == function_[kernel].body ? count : std::max<std::int64_t>(count - 1, 0);
}

bool Evaluation::enter_run(NodeId kernel, ir::BodyId body, std::int64_t run) {
  const ir::Body& shape = function_[body];
  if (run < 0) return false;
  if (kernel != ir::no_node && (shape.params.size() > shape.bounds.size() || shape.bounds.empty()))
    return run_until(kernel, body, run) > run;
  Words position;
  for (const Word size : values(shape.bounds)) {
    if (size == 0) return false;
    position.push_back(static_cast<Word>(run) % size);
    run /= static_cast<std::int64_t>(size);
  }
  // What only the GPU can give the function of a shader is zero.
  position.resize(shape.params.size());
  enter(body, position);
  return run == 0;
}

/// Gives how many runs of the body began.
std::int64_t Evaluation::run_until(NodeId kernel, ir::BodyId body, std::int64_t run) {
  stop_ = {body, run};
  try {
    run_kernel(function_[kernel]);
  } catch (const Arrived&) {
    return std::exchange(stop_, {}).value().runs;
  } catch (...) {
    stop_.reset();
    throw;
  }
  return std::exchange(stop_, {}).value().runs;
}

void Evaluation::arrive(ir::BodyId body) {
  if (stop_ && stop_->body == body && stop_->runs++ == stop_->at) throw Arrived{};
}

void Evaluation::run_sinks() {
  std::vector<std::pair<const ir::Node*, Word>> writes;
  for (const NodeId id : function_.results()) {
    const ir::Node& write = function_[id];
    if (value(write.operands[0]) != 0) writes.emplace_back(&write, value(write.operands[1]));
  }
  for (const auto& [write, word] : writes) {
    const Word old = std::exchange(frame_.memory[write->imm], word);
    if (!function_[write->operands[1]].is_ref()) continue;
    retain(as_array(word));
    release(as_array(old));
  }
}

bool Evaluation::known(NodeId id) const { return cells_[id].epoch == epochs_[function_[id].scope]; }

/// Consumes the reference, if the node is one.
void Evaluation::assign(NodeId id, Word word) {
  Cell& cell = cells_[id];
  if (function_[id].is_ref()) {
    release(as_array(cell.value));
    if (!std::exchange(cell.holds, true)) holders_.push_back(id);
  }
  cell.value = word;
  cell.epoch = epochs_[function_[id].scope];
}

Word Evaluation::share(Scalar type, Word word) {
  if (type == Scalar::Ref) retain(as_array(word));
  return word;
}

/// An operand that the node needs and that is not known yet.
/// `cursor` is where the search goes on.
ir::NodeId Evaluation::missing(const ir::Node& node, std::size_t& cursor) const {
  const ir::Nodes& operands = node.operands;
  const bool chooses = node.op == Op::And || node.op == Op::Or || node.op == Op::Select;
  if (chooses && known(operands[0])) {
    const bool first = cells_[operands[0]].value != 0;
    if (node.op != Op::Select && first == (node.op == Op::Or)) return ir::no_node;
    const NodeId chosen = node.op == Op::Select && !first ? operands[2] : operands[1];
    return known(chosen) ? ir::no_node : chosen;
  }
  const std::size_t stride = node.op == Op::Literal ? 1 + module_.columns(node.layout).size() : 0;
  while (cursor < operands.size() && known(operands[cursor])) {
    const bool absent_item = stride != 0 && cursor % stride == 0 && cells_[operands[cursor]].value == 0;
    cursor += absent_item ? stride : 1;
  }
  return cursor < operands.size() ? operands[cursor] : ir::no_node;
}

Word Evaluation::value(NodeId wanted) {
  if (known(wanted)) return cells_[wanted].value;
  const std::size_t floor = stack_.size();
  stack_.emplace_back(wanted, 0);
  while (stack_.size() > floor) {
    const NodeId id = stack_.back().first;
    if (const NodeId operand = missing(function_[id], stack_.back().second); operand != ir::no_node) {
      stack_.emplace_back(operand, 0);
      continue;
    }
    try {
      const Word computed = compute(id);
      assign(id, observer ? observer(id, computed) : computed);
    } catch (...) {
      stack_.resize(floor);
      throw;
    }
    stack_.pop_back();
  }
  return cells_[wanted].value;
}

Evaluation::Words Evaluation::values(std::span<const NodeId> nodes) {
  Words words;
  for (const NodeId id : nodes) words.push_back(value(id));
  return words;
}

Evaluation::Held Evaluation::hold(std::span<const NodeId> nodes) {
  std::vector<Scalar> types;
  for (const NodeId id : nodes) types.push_back(function_[id].type);
  return {std::move(types), values(nodes)};
}

Word Evaluation::compute(NodeId id) {
  const ir::Node& node = function_[id];
  const auto operand = [&](std::size_t k) {
    return k < node.operands.size() ? cells_[node.operands[k]].value : 0;
  };
  const auto array = [&](std::size_t k) { return as_array(operand(k)); };
  const auto integer = [&](std::size_t k) { return from_word<std::int32_t>(operand(k)); };
  if (info(node.op).kind == ir::OpClass::Arithmetic) {
    return share(node.type, ir::evaluate(node.op, function_[node.operands[0]].type, node.type, operand(0),
                                         operand(1), operand(2)));
  }
  const Op op = node.op;
  if (op == Op::Const) return node.imm;
  if (op == Op::Tick) return to_word(frame_.tick);
  if (op == Op::Dt) return to_word(frame_.dt);
  if (op == Op::Read || op == Op::Take) return share(node.type, frame_.memory[node.imm]);
  if (op == Op::Length) return to_word(length_of(array(0)));
  if (op == Op::Size) return to_word(extent_of(array(0))[node.imm]);
  if (op == Op::Result) return share(node.type, tuples_.at(node.operands[0]).words[node.imm]);
  if (op == Op::ArraysEqual) return to_word(equal(array(0), array(1)));
  if (op == Op::CompareTexts) return to_word(compare_texts(array(0), array(1)));
  if (op == Op::Item) {
    const std::int64_t at = locate(array(0), std::span(node.operands).subspan(1));
    return at < 0 ? 0 : share(node.type, array(0)->get(node.imm, static_cast<std::size_t>(at)));
  }
  if (op == Op::Literal) return literal(node);
  if (ir::is_tuple(op)) {
    tuples_.insert_or_assign(id, run_kernel(node));
    return 0;
  }
  frame_.site = module_.site(node.origin);
  if (op == Op::Slice) return to_word(slice(array(0), integer(1), integer(2)));
  if (op == Op::Flatten) return to_word(flatten(array(0)));
  if (op == Op::Sort) return to_word(sort_by(array(0), array(1)));
  if (op == Op::MatchKeys) return to_word(match_keys(array(0), array(1)));
  if (op == Op::Data) {
    const ir::Data& data = module_.data[node.imm];
    return to_word(
        retain(toco_data(&frame_, data.cache_offset, layout(data.layout), data.length, data.bytes.data())));
  }
  const Words words = values(node.operands);
  if (op == Op::Native) return to_word(values::call_native(frame_, node.imm, words.data()));
  if (op == Op::Format) {
    return to_word(
        toco_format(&frame_, ir::format_type(node.imm), ir::format_decimals(node.imm), words.data()));
  }
  if (op == Op::Concat) {
    std::vector<Array*> parts;
    for (const Word word : words) parts.push_back(as_array(word));
    retain(parts[0]);
    return to_word(concat(parts));
  }
  if (op != Op::Set) throw std::logic_error("interpreter: cannot compute " + std::string(info(op).name));
  const std::int64_t at = locate(array(0), std::span(node.operands).subspan(1, node.imm));
  Array* result = retain(array(0));
  if (at >= 0) put_item(result = make_unique(result), at, std::span(words).subspan(1 + node.imm));
  return to_word(result);
}

Word Evaluation::literal(const ir::Node& node) {
  const std::size_t stride = 1 + module_.columns(node.layout).size();
  Words words(node.operands.size());
  for (std::size_t k = 0; k < words.size(); ++k) {
    if (k % stride == 0 || words[k - k % stride] != 0) words[k] = value(node.operands[k]);
  }
  frame_.site = module_.site(node.origin);
  return to_word(toco_literal(&frame_, layout(node.layout), words.data(),
                              static_cast<std::int32_t>(words.size() / stride)));
}

const Layout* Evaluation::layout(ir::LayoutId id) const { return frame_.layouts[ir::index_of(id)]; }

/// The index of the item at a position, or -1.
std::int64_t Evaluation::locate(const Array* array, std::span<const NodeId> position) {
  std::int64_t index = 0;
  for (std::size_t axis = position.size(); axis-- > 0;) {
    const std::int64_t size = position.size() == 1 ? length_of(array) : extent_of(array)[axis];
    const auto coordinate = from_word<std::int32_t>(value(position[axis]));
    if (coordinate < 0 || coordinate >= size) return -1;
    index = index * size + coordinate;
  }
  return index;
}

void Evaluation::put_item(Array* array, std::int64_t at, std::span<const Word> leaves) {
  const auto index = static_cast<std::size_t>(at);
  for (std::size_t column = 0; column < leaves.size(); ++column) {
    const Scalar type = array->layout->columns[column];
    const Word old = type == Scalar::Ref ? array->get(column, index) : 0;
    array->put(column, index, share(type, leaves[column]));
    release(as_array(old));
  }
}

/// Starts another run of a body, and gives it its first parameters.
void Evaluation::enter(ir::BodyId body, std::span<const Word> arguments) {
  if (obey_cancel(frame_)) throw Cancelled("cancelled");
  ++epochs_[body];
  bind(body, 0, arguments);
}
void Evaluation::bind(ir::BodyId body, std::size_t first, std::span<const Word> arguments) {
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const NodeId param = function_[body].params[first + k];
    assign(param, share(function_[param].type, arguments[k]));
  }
}

Evaluation::Held Evaluation::allocate(const ir::Node& node, Extent extent) {
  frame_.site = module_.site(node.origin);
  const std::vector<ir::LayoutId>& layouts = function_[node.body].layouts;
  Held arrays(std::vector(layouts.size(), Scalar::Ref), Words(layouts.size()));
  for (std::size_t k = 0; k < layouts.size(); ++k)
    arrays.words[k] = to_word(frame_.heap->allocate(layout(layouts[k]), extent));
  return arrays;
}

Evaluation::Held Evaluation::run_kernel(const ir::Node& node) {
  if (node.op == Op::Generate) return generate(node);
  if (node.op == Op::Collect) return collect(node);
  if (node.op == Op::Loop || node.op == Op::Scan) return loop(node);
  if (node.op == Op::Reduce) return reduce(node);
  if (node.op == Op::Scatter) return scatter(node);
  const ir::Function& callee = module_.functions[static_cast<ir::FunctionId>(node.imm)];
  Evaluation inner(module_, callee, frame_);
  inner.bind(ir::root_body, 0, values(node.operands));
  return inner.hold(callee.results());
}

Evaluation::Held Evaluation::generate(const ir::Node& node) {
  const Words sizes = values(node.operands);
  Extent extent = extent_1d(0);
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) extent[axis] = from_word<std::int32_t>(sizes[axis]);
  Held arrays = allocate(node, extent);
  Words position(sizes.size());
  for (std::int32_t index = 0; index < length_of(as_array(arrays.words[0])); ++index) {
    enter(node.body, position);
    std::span<const NodeId> results = function_[node.body].results;
    for (const Word array : arrays.words) {
      const std::size_t columns = as_array(array)->layout->columns.size();
      put_item(as_array(array), index, values(results.first(columns)));
      results = results.subspan(columns);
    }
    for (std::size_t axis = 0; axis < sizes.size() && ++position[axis] == sizes[axis]; ++axis)
      position[axis] = 0;
  }
  return arrays;
}

Evaluation::Held Evaluation::collect(const ir::Node& node) {
  const std::span<const NodeId> results = function_[node.body].results;
  Held made = allocate(node, extent_1d(0));
  for (Word index = 0; index < value(node.operands[0]); ++index) {
    enter(node.body, Words{index});
    if (value(results[0]) == 0) continue;
    const Words leaves = values(results.subspan(1));
    frame_.site = module_.site(node.origin);
    const std::int32_t at = as_array(made.words[0])->length;
    Array* array = reserve(as_array(std::exchange(made.words[0], 0)), at + 1);
    made.words[0] = to_word(array);
    array->extent[0] = array->length = at + 1;
    for (std::size_t k = 0; k < leaves.size(); ++k)
      array->put(k, static_cast<std::size_t>(at), share(array->layout->columns[k], leaves[k]));
  }
  return made;
}

Evaluation::Held Evaluation::loop(const ir::Node& node) {
  const std::span<const NodeId> results = function_[node.body].results;
  const Word limit = value(node.operands[0]);
  Held arrays = allocate(node, extent_1d(from_word<std::int32_t>(limit)));
  Held current = hold(std::span(node.operands).subspan(1));
  for (Word index = 0; index < limit; ++index) {
    enter(node.body, Words{index});
    bind(node.body, 1, current.words);
    arrive(node.body);
    const bool goes_on = value(results[0]) != 0;
    Words next = current.words;
    for (std::size_t k = 0; k < next.size(); ++k) {
      if (goes_on || current.types[k] == Scalar::Ref) next[k] = value(results[k + 1]);
    }
    current = Held(current.types, std::move(next));
    if (!goes_on) break;
    if (node.op == Op::Scan)
      put_item(as_array(arrays.words[0]), static_cast<std::int64_t>(index), current.words);
  }
  return std::move(node.op == Op::Scan ? arrays : current);
}

/// The tree over `count` items from `first`: its left part is the largest power of two that leaves some.
Evaluation::Held Evaluation::reduce_range(const ir::Node& node, Word first, Word count) {
  if (count == 1) {
    enter(node.body, Words{first});
    return hold(function_[node.body].results);
  }
  const Word split = std::bit_floor(count - 1);
  const Held left = reduce_range(node, first, split);
  const Held right = reduce_range(node, first + split, count - split);
  enter(node.combine, left.words);
  bind(node.combine, left.words.size(), right.words);
  arrive(node.combine);
  return hold(function_[node.combine].results);
}

Evaluation::Held Evaluation::reduce(const ir::Node& node) {
  const Word count = value(node.operands[0]);
  return count == 0 ? hold(std::span(node.operands).subspan(1)) : reduce_range(node, 0, count);
}

Evaluation::Held Evaluation::scatter(const ir::Node& node) {
  const ir::Body& body = function_[node.body];
  const std::size_t columns = body.params.size() - 1;
  frame_.site = module_.site(node.origin);
  Held made({Scalar::Ref}, {0});
  Array* array = make_unique(retain(as_array(value(node.operands[1]))));
  made.words[0] = to_word(array);
  for (Word index = 0; index < value(node.operands[0]); ++index) {
    enter(node.body, Words{index});
    const std::int64_t at = locate(array, std::span(body.results).first(body.results.size() - columns));
    if (at < 0) continue;
    Words old;
    for (std::size_t k = 0; k < columns; ++k) old.push_back(array->get(k, static_cast<std::size_t>(at)));
    bind(node.body, 1, old);
    arrive(node.body);
    put_item(array, at, values(std::span(body.results).last(columns)));
  }
  return made;
}

}  // namespace toco
