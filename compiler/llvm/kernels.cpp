// Kernels whose items are independent. Each becomes a `Task` of its own, which runs in vector lanes and may
// be shared among threads, unless it handles references.
#include <algorithm>
#include <ranges>

#include "compiler/llvm/emitter.h"

namespace toco::native {
namespace {

using ir::Op;

/// Threads share an array in pieces of at least this many items, so that no two write one cache line.
constexpr int least_piece = 64;
/// A `Reduce` keeps a result for each piece on the stack.
constexpr std::uint32_t max_reduce_pieces = 64;
constexpr std::uint32_t least_reduce_piece = 256;
/// A body of more nodes is not worth a second copy without bounds checks.
constexpr std::size_t max_split_nodes = 400;

std::int64_t piece_items(int lanes) { return std::max(lanes, least_piece); }

}  // namespace

Emitter::Outlined Emitter::outline(const ir::Node& kernel, const Values& extras, int lanes,
                                   const Fill& fill) {
  ir::Nodes captures;
  for (const ir::BodyId body : kernel.bodies())
    std::ranges::copy(plan_.schedule.captures.at(body), std::back_inserter(captures));
  Values fields = extras;
  std::ranges::copy(values(captures), std::back_inserter(fields));
  fields.push_back(frame_);
  Value* environment = local(b_.getInt64Ty(), fields.size());
  for (std::size_t k = 0; k < fields.size(); ++k)
    b_.CreateStore(fields[k], b_.CreateConstGEP1_64(b_.getInt64Ty(), environment, k));

  llvm::Function* task = unit_.declare(
      std::string(info(kernel.op).name) + "." +
          std::to_string(ir::index_of(plan_.usage.kernel_of[kernel.body])),
      llvm::FunctionType::get(b_.getVoidTy(), {b_.getPtrTy(), b_.getInt64Ty(), b_.getInt64Ty()}, false));
  Emitter inner(unit_, plan_, task);
  inner.set_lanes(lanes, works_on_bytes(plan_, kernel));
  inner.kernel_body_ = kernel.body;
  inner.minds_device_ = minds_device_;
  for (std::size_t k = 0; k < fields.size(); ++k) {
    fields[k] = inner.b_.CreateLoad(fields[k]->getType(),
                                    inner.b_.CreateConstGEP1_64(b_.getInt64Ty(), task->getArg(0), k));
  }
  inner.frame_ = fields.back();
  for (std::size_t k = 0; k < captures.size(); ++k) {
    Value* captured = fields[extras.size() + k];
    inner.bind(captures[k],
               {captured, nullptr, function_[captures[k]].is_ref() ? inner.view_of(captured) : View{}});
  }
  fields.resize(extras.size());
  fill(inner, fields, task->getArg(1), task->getArg(2));
  inner.b_.CreateRetVoid();
  return {task, environment};
}

void Emitter::run_task(const ir::Node& kernel, const Outlined& outlined, Value* pieces, Value* piece_items,
                       int lanes) {
  // A shared function may be running on a worker thread already.
  if (lanes == 1 || !function_[ir::root_body].params.empty()) {
    b_.CreateCall(outlined.task, {outlined.environment, b_.getInt64(0), pieces});
    return;
  }
  // About two vector operations finish in a cycle.
  const auto cost = static_cast<std::uint64_t>(2 + ir::body_cost(function_, plan_.usage, kernel.body));
  const auto per_cycle = static_cast<std::uint64_t>(2 * std::min(lanes, unit_.target.vector_bytes() / 4));
  Value* piece_cost = b_.CreateUDiv(b_.CreateMul(piece_items, b_.getInt64(cost)), b_.getInt64(per_cycle));
  call("toco_share", b_.getVoidTy(), {frame_, outlined.task, outlined.environment, pieces, piece_cost});
}

/// Runs a body on the indices from `x`, in `count` lanes or, if that is null, in all.
Values Emitter::run_lanes(ir::BodyId body, Value* x, Value* count, const Values& other_indices) {
  x_ = x;
  Value* first = b_.CreateTrunc(x, b_.getInt32Ty());
  std::vector<Binding> arguments{lanes_ == 1 ? Binding{first}
                                             : Binding{b_.CreateAdd(spread(first), lane_numbers()), first}};
  for (Value* index : other_indices) arguments.push_back({index});
  mask_ = count != nullptr ? b_.CreateICmpSLT(lane_numbers(), spread(count)) : nullptr;
  Values results = run_body(body, arguments);
  for (Value*& result : results) result = spread(result);
  return results;
}

/// A coordinate's value where x is 0, and whether it then grows with x; none if it is no such sum.
std::optional<std::pair<Value*, bool>> Emitter::at_row_start(NodeId id, ir::BodyId body,
                                                             const Values& other_indices, int depth) {
  constexpr int max_depth = 6;
  const ir::Node& node = function_[id];
  if (node.scope != body) return std::pair{value(id), false};
  if (node.op == Op::Param)
    return node.imm == 0 ? std::pair<Value*, bool>{b_.getInt32(0), true}
                         : std::pair{other_indices[node.imm - 1], false};
  // What a choice leaves out may not have been computed.
  const bool is_choice = ir::is_choice(node.op);
  if (info(node.op).kind != ir::OpClass::Arithmetic || is_choice || depth > max_depth) return std::nullopt;
  Values operands;
  bool grows = false;
  for (const NodeId operand : node.operands) {
    const auto part = at_row_start(operand, body, other_indices, depth + 1);
    const bool may_grow = !grows && (node.op == Op::Add || (node.op == Op::Subtract && operands.empty()));
    if (!part || (part->second && !may_grow)) return std::nullopt;
    operands.push_back(part->first);
    grows = grows || part->second;
  }
  return std::pair{arithmetic(node, operands), grows};
}

// Goes along a row. Where every load that moves with x is in range, a second copy of the body has no checks.
void Emitter::sweep(ir::BodyId body, const Row& row, const Values& other_indices) {
  if (lanes_ == 1) return count(row.from, row.to, 1, [&](Value* x) { row.run(x, nullptr); });
  llvm::Type* wide = b_.getInt64Ty();
  Value* low = row.from;
  Value* high = row.to;
  std::map<NodeId, Value*> interior;
  for (const Step& step : plan_.schedule.regions[plan_.schedule.bodies.at(body)].steps) {
    if (step.kind != Step::Kind::Compute || plan_.usage.members[body].size() > max_split_nodes) continue;
    const ir::Node& node = function_[step.node];
    if (node.op != Op::Item) continue;
    Values start;
    for (const NodeId coordinate : std::span(node.operands).subspan(1)) {
      const auto found = at_row_start(coordinate, body, other_indices);
      if (found && found->second == start.empty())
        start.push_back(found->first);
      else
        break;
    }
    if (start.size() + 1 != node.operands.size()) continue;
    const View view = view_of(node.operands[0]);
    Value* width = start.size() == 1 ? view.length : view.sizes[0];
    Value* end = b_.CreateSub(b_.CreateSExt(width, wide), b_.CreateSExt(start[0], wide));
    for (std::size_t axis = 1; axis < start.size(); ++axis)
      end = b_.CreateSelect(b_.CreateICmpULT(start[axis], view.sizes[axis]), end, b_.getInt64(0));
    low = b_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, low, b_.CreateNeg(b_.CreateSExt(start[0], wide)));
    high = b_.CreateBinaryIntrinsic(llvm::Intrinsic::smin, high, end);
    Value* first = b_.CreateSExt(std::exchange(start[0], b_.getInt32(0)), wide);
    interior[step.node] = b_.CreateAdd(b_.CreateZExt(locate(view, start).first, wide), first);
  }

  Value* lanes = b_.getInt64(static_cast<std::uint64_t>(lanes_));
  const auto run_checked = [&](Value* x) {
    row.run(x, b_.CreateTrunc(b_.CreateBinaryIntrinsic(llvm::Intrinsic::smin, b_.CreateSub(row.to, x), lanes),
                              b_.getInt32Ty()));
  };
  const auto is_checked = [&](const auto& entry) {
    return !ir::is_in_range(function_, function_[entry.first]);
  };
  if (std::ranges::none_of(interior, is_checked)) return count(row.from, row.to, lanes_, run_checked);
  const Variable next = variable(row.from);
  Value* last_start = b_.CreateAdd(b_.CreateSub(high, lanes), b_.getInt64(1));
  llvm::BasicBlock* top = block("along");
  llvm::BasicBlock* edge = block("edge");
  llvm::BasicBlock* done = block("row_done");
  b_.CreateBr(top);
  b_.SetInsertPoint(top);
  when(b_.CreateAnd(b_.CreateICmpSGE(get(next), low), b_.CreateICmpSLT(get(next), last_start)), [&] {
    interior_ = interior;
    const auto items = std::views::keys(interior);
    const auto slide = begin_stencils(
        find_stencils(function_, plan_.usage, body, {items.begin(), items.end()}, lanes_), get(next));
    count(get(next), last_start, lanes_, [&](Value* x) {
      slide(x);
      row.run(x, nullptr);
      set(next, b_.CreateAdd(x, lanes));
    });
    interior_.clear();
    stencil_sums_.clear();
  });
  b_.CreateCondBr(b_.CreateICmpSLT(get(next), row.to), edge, done);
  b_.SetInsertPoint(edge);
  run_checked(get(next));
  set(next, b_.CreateAdd(get(next), lanes));
  b_.CreateBr(top);
  b_.SetInsertPoint(done);
}

void Emitter::generate(const Step& step) {
  const ir::Node& node = function_[step.node];
  const ir::Body& body = function_[node.body];
  const int lanes = choose_lanes(plan_, unit_, node);
  Values sizes = values(node.operands);
  sizes.resize(3, b_.getInt32(static_cast<std::uint32_t>(unused_size)));
  name_site(node);
  Values arrays;
  for (std::size_t k = 0; k < body.layouts.size(); ++k) {
    Value* spare =
        step.spares[k] != ir::no_node ? value(step.spares[k]) : llvm::ConstantPointerNull::get(b_.getPtrTy());
    arrays.push_back(call("toco_allocate", b_.getPtrTy(),
                          {frame_, layout(body.layouts[k]), sizes[0], sizes[1], sizes[2], spare}));
  }
  const Outlined task =
      outline(node, arrays, lanes, [&](Emitter& inner, const Values& extras, Value* from, Value* to) {
        inner.fill_arrays(step, extras, from, to);
      });
  // A piece is a row of a grid, or some items of an array.
  Value* items =
      node.operands.size() > 1
          ? b_.CreateZExt(b_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, sizes[0], b_.getInt32(1)),
                          b_.getInt64Ty())
          : b_.getInt64(static_cast<std::uint64_t>(piece_items(lanes)));
  Value* length = b_.CreateZExt(view_of(arrays[0]).length, b_.getInt64Ty());
  run_task(node, task, b_.CreateUDiv(b_.CreateAdd(length, b_.CreateSub(items, b_.getInt64(1))), items), items,
           lanes);
  for (const NodeId spare : step.spares) {
    if (spare != ir::no_node) release(take(spare, true));
  }
  define_results(step.node, arrays);
}

void Emitter::fill_arrays(const Step& step, const Values& arrays, Value* from, Value* to) {
  const ir::Node& node = function_[step.node];
  const ir::Body& body = function_[node.body];
  std::vector<View> views;
  for (Value* array : arrays) views.push_back(view_of(array));

  const auto store_all = [&](const Values& leaves, Value* index, Value* count) {
    for (std::size_t k = 0, leaf = 0; k < arrays.size(); ++k) {
      for (std::size_t column = 0; column < unit_.source.columns(body.layouts[k]).size(); ++column, ++leaf) {
        const ir::Node& result = function_[body.results[leaf]];
        const auto put = [&] {
          store_items(leaves[leaf], address(views[k], body.layouts[k], column, index), count);
        };
        const bool is_kept =
            result.op == Op::Item && result.operands[0] == step.spares[k] && result.imm == column;
        is_kept ? when(b_.CreateICmpNE(arrays[k], value(step.spares[k])), put, true) : put();
      }
    }
  };
  const auto fill_row = [&](Value* first, Value* end, Value* offset, const Values& others) {
    sweep(node.body,
          {first, end,
           [&](Value* x, Value* count) {
             const Values leaves = run_lanes(node.body, x, count, others);
             Value* index = b_.CreateAdd(offset, x);
             if (count == nullptr) return store_all(leaves, index, nullptr);
             llvm::BasicBlock* whole = block("whole");
             llvm::BasicBlock* part = block("part");
             llvm::BasicBlock* stored = block("stored");
             b_.CreateCondBr(b_.CreateICmpEQ(count, b_.getInt32(static_cast<std::uint32_t>(lanes_))), whole,
                             part, llvm::MDBuilder(b_.getContext()).createLikelyBranchWeights());
             for (llvm::BasicBlock* way : {whole, part}) {
               b_.SetInsertPoint(way);
               store_all(leaves, index, way == part ? count : nullptr);
               b_.CreateBr(stored);
             }
             b_.SetInsertPoint(stored);
           }},
          others);
  };

  const View& shape = views[0];
  Value* width = b_.CreateZExt(shape.sizes[0], b_.getInt64Ty());
  if (body.bounds.size() == 1) {
    Value* piece = b_.getInt64(static_cast<std::uint64_t>(piece_items(lanes_)));
    return fill_row(b_.CreateMul(from, piece),
                    b_.CreateBinaryIntrinsic(llvm::Intrinsic::smin, b_.CreateMul(to, piece), width),
                    b_.getInt64(0), {});
  }
  count(from, to, 1, [&](Value* row) {
    Value* y = b_.CreateTrunc(row, b_.getInt32Ty());
    fill_row(b_.getInt64(0), width, b_.CreateMul(row, width),
             body.bounds.size() == 2
                 ? Values{y}
                 : Values{b_.CreateURem(y, shape.sizes[1]), b_.CreateUDiv(y, shape.sizes[1])});
  });
}

void Emitter::collect(const Step& step) {
  const ir::Node& node = function_[step.node];
  const ir::LayoutId columns = function_[node.body].layouts[0];
  const Fill fill = [&](Emitter& in, const Values& extras, Value* from, Value* to) {
    llvm::IRBuilder<>& b = in.b_;
    const View view = in.view_of(extras[0]);
    const Variable length = in.variable(view.length);
    in.sweep(node.body,
             {from, to, [&](Value* x, Value* count) {
                const Values results = in.run_lanes(node.body, x, count);
                const std::span leaves = std::span(results).subspan(1);
                Value* keep = in.masked(results[0]);
                Value* end = b.CreateZExt(in.get(length), b.getInt64Ty());
                for (std::size_t k = 0; k < leaves.size(); ++k) {
                  Value* place = in.address(view, columns, k, end);
                  in.lanes_ == 1 ? in.store_items(leaves[k], place) : in.append_lanes(leaves[k], keep, place);
                  if (leaves[k]->getType()->isPointerTy())
                    in.when(b.CreateNot(keep), [&] { in.release(leaves[k]); });
                }
                Value* bits = b.CreateZExt(
                    b.CreateBitCast(keep, b.getIntNTy(static_cast<unsigned>(in.lanes_))), b.getInt32Ty());
                in.set(length,
                       b.CreateAdd(in.get(length), b.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, bits)));
              }});
    in.store(in.get(length), extras[0], offsetof(Array, length), Memory::Header);
  };
  const Outlined task =
      outline(node, {llvm::ConstantPointerNull::get(b_.getPtrTy())}, choose_lanes(plan_, unit_, node), fill);
  name_site(node);
  define_results(step.node,
                 {call("toco_collect", b_.getPtrTy(),
                       {frame_, layout(columns), value(node.operands[0]), task.task, task.environment})});
}

/// Joins the first `count` lanes pair by pair, and gives the one value that is left.
Values Emitter::reduce_lanes(const ir::Node& reduce, Values lanes, Value* count) {
  std::vector<int> evens;
  std::vector<int> odds;
  for (int lane = 0; lane < lanes_; ++lane) {
    evens.push_back(2 * lane % lanes_);
    odds.push_back(evens.back() + 1);
  }
  for (int width = lanes_; width > 1; width /= 2) {
    Values left;
    Values right;
    for (Value* leaf : lanes) {
      left.push_back(b_.CreateShuffleVector(leaf, evens));
      right.push_back(b_.CreateShuffleVector(leaf, odds));
    }
    Value* pairs = b_.CreateLShr(count, 1);
    mask_ = b_.CreateICmpSLT(lane_numbers(), spread(pairs));
    lanes = combine(reduce, left, right);
    for (std::size_t k = 0; k < lanes.size(); ++k)
      lanes[k] = b_.CreateSelect(mask_, spread(lanes[k]), left[k]);
    count = b_.CreateSub(count, pairs);
  }
  mask_ = nullptr;
  for (Value*& leaf : lanes) leaf = b_.CreateExtractElement(leaf, std::uint64_t{0});
  return lanes;
}

Values Emitter::reduce_piece(const ir::Node& reduce, Value* from, Value* to) {
  Value* lanes = b_.getInt32(static_cast<std::uint32_t>(lanes_));
  Value* vectors =
      b_.CreateUDiv(b_.CreateAdd(b_.CreateSub(to, from), b_.CreateSub(lanes, b_.getInt32(1))), lanes);
  const bool orderless = ir::is_orderless(function_, reduce);
  const auto vector_of_items = [&](Value* index) {
    Value* x = b_.CreateAdd(from, b_.CreateMul(index, lanes));
    Value* count = b_.CreateBinaryIntrinsic(llvm::Intrinsic::smin, b_.CreateSub(to, x), lanes);
    Values leaves = run_lanes(reduce.body, x, count);
    if (!orderless) return reduce_lanes(reduce, leaves, count);
    for (std::size_t k = 0; k < leaves.size(); ++k) {
      const ir::Node& join = function_[function_[reduce.combine].results[k]];
      leaves[k] = b_.CreateSelect(
          mask_, leaves[k],
          llvm::ConstantInt::get(leaves[k]->getType(), identity_of(join.op, join.type).value_or(0)));
    }
    return leaves;
  };
  if (!orderless) return reduce_pairwise(reduce, vectors, false, vector_of_items);
  return reduce_lanes(reduce, reduce_in_order(reduce, vectors, true, vector_of_items), lanes);
}

// Pieces and vectors hold a power of two of items, so each is a whole subtree of the language's pairing.
void Emitter::reduce_in_lanes(const Step& step, int lanes) {
  const ir::Node& node = function_[step.node];
  const ir::Nodes& leaves = function_[node.body].results;
  Value* items = value(node.operands[0]);
  Value* share = b_.CreateOr(b_.CreateUDiv(items, b_.getInt32(max_reduce_pieces)), least_reduce_piece - 1);
  Value* shift =
      b_.CreateSub(b_.getInt32(32), b_.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, share, b_.getTrue()));
  Value* piece = b_.CreateShl(b_.getInt32(1), shift);
  Value* pieces = b_.CreateLShr(b_.CreateAdd(items, b_.CreateSub(piece, b_.getInt32(1))), shift);
  Value* partials = local(b_.getInt64Ty(), max_reduce_pieces * leaves.size() + 1);
  const auto partial = [&](llvm::IRBuilder<>& b, Value* base, Value* index, std::size_t leaf) {
    return b.CreateConstGEP1_64(
        b.getInt64Ty(), b.CreateGEP(llvm::ArrayType::get(b.getInt64Ty(), leaves.size()), base, index), leaf);
  };

  const Outlined task = outline(
      node, {items, piece, partials}, lanes, [&](Emitter& in, const Values& extras, Value* from, Value* to) {
        llvm::IRBuilder<>& b = in.b_;
        in.count(from, to, 1, [&](Value* index) {
          Value* first = b.CreateMul(b.CreateTrunc(index, b.getInt32Ty()), extras[1]);
          const Values results = in.reduce_piece(
              node, first,
              b.CreateBinaryIntrinsic(llvm::Intrinsic::umin, b.CreateAdd(first, extras[1]), extras[0]));
          for (std::size_t k = 0; k < results.size(); ++k)
            b.CreateStore(results[k], partial(b, extras[2], index, k));
        });
      });
  run_task(node, task, b_.CreateZExt(pieces, b_.getInt64Ty()), b_.CreateZExt(piece, b_.getInt64Ty()), lanes);

  const std::size_t mark = shadowed_.size();
  capture(node);
  const auto of_piece = [&](Value* index) {
    Values results;
    for (const NodeId leaf : leaves)
      results.push_back(
          b_.CreateLoad(type_of(function_[leaf].type), partial(b_, partials, index, results.size())));
    return results;
  };
  const Values results = reduce_items(node, pieces, false, of_piece);
  unbind_to(mark);
  define_results(step.node, zero_if_empty(node, items, results));
}

}  // namespace toco::native
