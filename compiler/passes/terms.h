// Finds loops whose steps join a term to an accumulator, by an operation for which order does not matter.
#pragma once

#include <optional>
#include <set>

#include "compiler/ir/analysis.h"

namespace toco::passes {

/// One accumulator's step: `acc op term`, where all the `conditions` have these values.
struct Term {
  ir::Op op{};
  ir::NodeId term{};
  std::vector<std::pair<ir::NodeId, bool>> conditions;
};

/// Whether the body of a `Loop` never stops it early.
inline bool always_goes_on(const ir::Function& function, const ir::Body& body) {
  return function[body.results[0]].op == ir::Op::Const && function[body.results[0]].imm != 0;
}

/// The choices that may keep `accumulator` in place of `next`, by conditions that are not among `carried`.
/// The `term` is what is left of `next` without them.
Term peel_choices(const ir::Function& function, const std::set<ir::NodeId>& carried, ir::NodeId accumulator,
                  ir::NodeId next);

/// The accumulators of a loop and all that depends on them.
std::set<ir::NodeId> carried(const ir::Usage& usage, ir::NodeId loop, const ir::Body& body);

/// How `next` follows from `accumulator`, if by a term and conditions that are not among `carried`.
std::optional<Term> match_term(const ir::Function& function, const std::set<ir::NodeId>& carried,
                               ir::NodeId accumulator, ir::NodeId next);

/// The term of each accumulator of a `Loop` or `Scan`, if they all have one and it never stops early.
std::optional<std::vector<Term>> terms_of(const ir::Function& function, const ir::Usage& usage,
                                          ir::NodeId loop);

}  // namespace toco::passes
