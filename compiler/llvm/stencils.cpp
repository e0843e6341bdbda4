#include "compiler/llvm/stencils.h"

#include <llvm/Analysis/VectorUtils.h>

#include <algorithm>

#include "compiler/llvm/emitter.h"

namespace toco::native {
namespace {

using ir::NodeId;
using ir::Op;

/// Fewer terms than this gain nothing from the shuffles.
constexpr std::size_t least_terms = 5;
constexpr std::size_t most_terms = 81;

NodeId item_of(const ir::Function& function, NodeId term) {
  return function[term].op == Op::Convert ? function[term].operands[0] : term;
}

std::optional<std::int64_t> offset_from(const ir::Function& function, NodeId x, NodeId coordinate) {
  if (coordinate == x) return 0;
  const ir::Node& node = function[coordinate];
  if ((node.op != Op::Add && node.op != Op::Subtract) || node.operands[0] != x ||
      function[node.operands[1]].op != Op::Const)
    return std::nullopt;
  const std::int64_t amount = from_word<std::int32_t>(function[node.operands[1]].imm);
  return node.op == Op::Add ? amount : -amount;
}

/// What a term loads, but for its place along x.
auto row_of(const ir::Function& function, NodeId term) {
  const ir::Node& item = function[item_of(function, term)];
  return std::tuple(item.operands[0], item.imm, ir::Nodes(item.operands.begin() + 2, item.operands.end()));
}

}  // namespace

std::vector<Stencil> find_stencils(const ir::Function& function, const ir::Usage& usage, ir::BodyId body,
                                   const std::set<NodeId>& items, int lanes) {
  std::map<NodeId, std::vector<std::pair<int, NodeId>>> sums;
  for (const NodeId id : usage.members[body]) {
    const ir::Node& node = function[id];
    if (!is_integer(node.type) || ir::is_tuple(node.op)) continue;
    if (const NodeId item = item_of(function, id); items.contains(item)) {
      const std::optional<std::int64_t> offset =
          offset_from(function, function[body].params[0], function[item].operands[1]);
      if (offset && std::abs(*offset) < lanes) sums[id] = {{static_cast<int>(*offset), id}};
    } else if (node.op == Op::Add && sums.contains(node.operands[0]) && sums.contains(node.operands[1])) {
      auto terms = sums[node.operands[0]];
      std::ranges::copy(sums[node.operands[1]], std::back_inserter(terms));
      if (terms.size() <= most_terms) sums[id] = std::move(terms);
    }
  }
  std::vector<Stencil> stencils;
  for (const auto& [id, terms] : sums) {
    if (terms.size() < least_terms ||
        std::ranges::all_of(usage.users[id], [&](NodeId user) { return sums.contains(user); }))
      continue;
    Stencil& stencil = stencils.emplace_back(Stencil{id});
    for (const auto& [offset, term] : terms) stencil.columns[offset].push_back(term);
    for (auto& [offset, column] : stencil.columns)
      std::ranges::sort(column, {}, [&](NodeId term) { return row_of(function, term); });
  }
  return stencils;
}

/// The sum of a stencil's column, as if its offset were 0, for the lanes from `x`.
Value* Emitter::sum_column(const ir::Nodes& terms, int offset, Value* x) {
  Value* total = nullptr;
  for (const NodeId term : terms) {
    const NodeId id = item_of(function_, term);
    const ir::Node& item = function_[id];
    Value* index =
        b_.CreateAdd(b_.CreateSub(interior_.at(id), b_.getInt64(static_cast<std::uint64_t>(offset))), x);
    Value* loaded =
        convert(load_items(item.type, address(view_of(item.operands[0]), item.layout, item.imm, index), true),
                item.type, function_[term].type);
    total = total != nullptr ? b_.CreateAdd(total, loaded) : loaded;
  }
  return total;
}

std::function<void(Value*)> Emitter::begin_stencils(std::vector<Stencil> stencils, Value* first_x) {
  // Columns with the same rows share three sums, which slide along: those before, at and after x.
  struct Window {
    ir::Nodes terms;
    int offset = 0;
    std::array<Variable, 3> sums;
  };
  std::vector<Window> windows;
  std::map<std::pair<NodeId, int>, std::size_t> window_of;
  Value* lanes = b_.getInt64(static_cast<std::uint64_t>(lanes_));
  for (const Stencil& stencil : stencils) {
    const std::size_t first = windows.size();
    for (const auto& column : stencil.columns) {
      const auto row = [&](NodeId term) { return row_of(function_, term); };
      std::size_t k = first;
      while (k < windows.size() && !std::ranges::equal(windows[k].terms, column.second, {}, row, row)) ++k;
      window_of[{stencil.sum, column.first}] = k;
      if (k < windows.size()) continue;
      Value* before = sum_column(column.second, column.first, b_.CreateSub(first_x, lanes));
      windows.push_back(
          {column.second,
           column.first,
           {variable(before), variable(before), variable(sum_column(column.second, column.first, first_x))}});
    }
  }

  return [=, this, stencils = std::move(stencils)](Value* x) {
    for (const Window& window : windows) {
      set(window.sums[0], get(window.sums[1]));
      set(window.sums[1], get(window.sums[2]));
      set(window.sums[2], sum_column(window.terms, window.offset, b_.CreateAdd(x, lanes)));
    }
    for (const Stencil& stencil : stencils) {
      Value* total = nullptr;
      for (const auto& [offset, terms] : stencil.columns) {
        const Window& window = windows[window_of.at({stencil.sum, offset})];
        const std::size_t low = offset < 0 ? 0 : 1;
        Value* shifted = b_.CreateShuffleVector(
            get(window.sums[low]), get(window.sums[low + 1]),
            llvm::createSequentialMask(static_cast<unsigned>((offset + lanes_) % lanes_),
                                       static_cast<unsigned>(lanes_), 0));
        total = total != nullptr ? b_.CreateAdd(total, shifted) : shifted;
      }
      stencil_sums_[stencil.sum] = total;
    }
  };
}

}  // namespace toco::native
