#include "compiler/versions/match.h"

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_map>

#include "compiler/versions/align.h"

namespace toco::versions {
namespace {

/// How alike two definitions must be to count as one that was renamed, or two nodes as one that was moved.
constexpr double alike = 0.6;
/// Less will do for two that stand in the same place, and less again if one is used where the other was.
constexpr double alike_in_place = 0.4;
constexpr double alike_in_use = 0.2;
/// How many nodes below a new one are tried for the one that it was put around.
constexpr std::size_t most_tried = 48;
/// An expression with more nodes is tried only against those that are closer to it in size.
constexpr std::size_t large = 64;
constexpr std::size_t most_renamed_pairs = 10'000;
/// A smaller expression may be written in two places by chance.
constexpr std::size_t smallest_moved = 2;

using Nodes = std::vector<NodeIndex>;

/// Those that are owned by `top`, the nearest first.
Nodes nearest_below(const Tree& tree, NodeIndex top) {
  Nodes found{top};
  for (std::size_t k = 0; k < found.size() && found.size() < most_tried; ++k) {
    for_each_child(tree.graph(), tree[found[k]], [&](NodeIndex child) {
      if (found.size() < most_tried) found.push_back(child);
    });
  }
  found.erase(found.begin());
  return found;
}

/// What a `let` or a block gives, if it owns that. Otherwise the node itself.
NodeIndex value_of(const Tree& tree, NodeIndex node) {
  NodeIndex holder = node;
  for (const NodeIndex member : tree[node].members) {
    if (tree[member].kind == NodeKind::Return) holder = member;
  }
  if (tree[holder].kind != NodeKind::Let && tree[holder].kind != NodeKind::Return) return node;
  const NodeIndex value = tree[holder].inputs[0].from;
  return tree.holds(node, value) && value != node ? value : node;
}

class Matcher {
 public:
  Matcher(const Tree& before, const Tree& after) : before_(before), after_(after) {
    result_.newer.resize(before.graph().nodes.size());
    result_.older.resize(after.graph().nodes.size());
  }

  Matching run() && {
    pair(Graph::root, Graph::root);
    drain();
    match_moved();
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool can_pair(NodeIndex old_node, NodeIndex new_node) const {
    const Node& one = before_[old_node];
    const Node& two = after_[new_node];
    return !result_.new_of(old_node) && !result_.old_of(new_node) && one.kind == two.kind &&
           (one.kind != NodeKind::Operator || one.inputs.size() == two.inputs.size());
  }

  void pair(NodeIndex old_node, NodeIndex new_node) {
    if (!can_pair(old_node, new_node)) return;
    result_.newer[slot(old_node)] = new_node;
    result_.older[slot(new_node)] = old_node;
    pending_.emplace_back(old_node, new_node);
  }

  void drain() {
    for (; !pending_.empty(); pending_.pop_front()) {
      const Node& one = before_[pending_.front().first];
      const Node& two = after_[pending_.front().second];
      if (!one.members.empty() && !two.members.empty()) match_members(one.members, two.members);
      if (one.type && two.type) match_sources(one.type->from, two.type->from);
      match_inputs(one.inputs, two.inputs);
    }
  }

  [[nodiscard]] double likeness(NodeIndex old_node, NodeIndex new_node) const {
    return before_.likeness(old_node, after_, new_node);
  }

  /// Pairs those with equal keys, in order. `expect`s have nothing to tell them apart but their order.
  template <class OldKey, class NewKey>
  void match_by(const Nodes& old_nodes, const Nodes& new_nodes, const OldKey& old_key,
                const NewKey& new_key) {
    std::multimap<std::pair<NodeKind, decltype(old_key(Graph::root))>, NodeIndex> open;
    for (const NodeIndex node : old_nodes) {
      if (!result_.new_of(node) && before_[node].kind != NodeKind::Expect)
        open.emplace(std::pair(before_[node].kind, old_key(node)), node);
    }
    for (const NodeIndex node : new_nodes) {
      if (result_.old_of(node)) continue;
      const auto [first, end] = open.equal_range({after_[node].kind, new_key(node)});
      if (first == end) continue;
      pair(first->second, node);
      open.erase(first);
    }
  }

  void match_members(const Nodes& olds, const Nodes& news) {
    match_by(
        olds, news, [&](NodeIndex n) { return before_[n].id; }, [&](NodeIndex n) { return after_[n].id; });
    match_by(
        olds, news, [&](NodeIndex n) { return name_of(before_.graph(), n); },
        [&](NodeIndex n) { return name_of(after_.graph(), n); });
    if (!is_statement(before_[olds[0]].kind)) {
      for (std::size_t k = 0; k < olds.size() && olds.size() == news.size(); ++k) pair(olds[k], news[k]);
      return;
    }
    match_by(
        olds, news, [&](NodeIndex n) { return before_.hash(n); },
        [&](NodeIndex n) { return after_.hash(n); });
    match_expects(olds, news);
    match_renamed(olds, news);
    // `next x` and `out x` are renamed along with `x`.
    const auto follows_a_name = [](const Node& node) {
      return node.kind == NodeKind::Next || node.kind == NodeKind::Output;
    };
    for (const NodeIndex old_node : olds) {
      if (!follows_a_name(before_[old_node]) || result_.new_of(old_node)) continue;
      const std::optional<NodeIndex> named = result_.new_of(before_[old_node].inputs.back().from);
      for (const NodeIndex new_node : news) {
        if (follows_a_name(after_[new_node]) && after_[new_node].inputs.back().from == named)
          pair(old_node, new_node);
      }
    }
  }

  void match_expects(Nodes olds, Nodes news) {
    std::erase_if(olds, [&](NodeIndex node) { return before_[node].kind != NodeKind::Expect; });
    std::erase_if(news, [&](NodeIndex node) { return after_[node].kind != NodeKind::Expect; });
    const Alignment pairs = align(
        olds.size(), news.size(),
        [&](std::size_t i, std::size_t j) { return 1 - likeness(olds[i], news[j]); },
        [&](std::size_t i, std::size_t j) { return before_.hash(olds[i]) == after_.hash(news[j]) ? 0 : 1; });
    for (std::size_t k = 0; k < olds.size(); ++k) {
      if (const auto to = pairs[k]) pair(olds[k], news[*to]);
    }
  }

  /// Those that were renamed and changed at once.
  void match_renamed(Nodes olds, Nodes news) {
    // For each, the nearest before it that has a match, as the new graph has that.
    std::map<NodeIndex, NodeIndex> old_places;
    std::map<NodeIndex, NodeIndex> new_places;
    NodeIndex last{};
    for (const NodeIndex node : olds) old_places[node] = last = result_.new_of(node).value_or(last);
    last = {};
    for (const NodeIndex node : news) new_places[node] = last = result_.old_of(node) ? node : last;
    std::erase_if(olds, [&](NodeIndex node) { return result_.new_of(node).has_value(); });
    std::erase_if(news, [&](NodeIndex node) { return result_.old_of(node).has_value(); });
    if (olds.size() * news.size() > most_renamed_pairs) return;
    std::multimap<double, std::pair<NodeIndex, NodeIndex>, std::greater<>> candidates;
    for (const NodeIndex old_node : olds) {
      for (const NodeIndex new_node : news) {
        const double score = can_pair(old_node, new_node) ? likeness(old_node, new_node) : 0;
        if (score >= (old_places[old_node] == new_places[new_node] ? alike_in_place : alike))
          candidates.emplace(score, std::pair(old_node, new_node));
      }
    }
    for (const auto& [score, nodes] : candidates) pair(nodes.first, nodes.second);
  }

  void match_inputs(const std::vector<Wire>& olds, const std::vector<Wire>& news) {
    const auto cost = [&](bool quick) {
      return [&, quick](std::size_t i, std::size_t j) {
        const NodeIndex one = olds[i].from;
        const NodeIndex two = news[j].from;
        double score = 0;
        if (is_member(before_[one].kind) || is_member(after_[two].kind)) {
          score = result_.new_of(one) == two ? 1 : 0;
        } else if (quick) {
          score = before_.hash(one) == after_.hash(two) ? 1 : 0;
        } else {
          score = likeness(one, two);
        }
        return with_labels(1 - score, olds[i], news[j]);
      };
    };
    const Alignment pairs = align(olds.size(), news.size(), cost(false), cost(true));
    Nodes old_rest;
    Nodes new_rest;
    std::vector<bool> kept(news.size());
    for (std::size_t k = 0; k < olds.size(); ++k) {
      const auto to = pairs[k];
      if (to && before_.hash(olds[k].from) == after_.hash(news[*to].from)) {
        kept[*to] = true;
        match_sources(olds[k].from, news[*to].from);
      } else if (!is_member(before_[olds[k].from].kind)) {
        old_rest.push_back(olds[k].from);
      }
    }
    for (std::size_t k = 0; k < news.size(); ++k) {
      if (!kept[k] && !is_member(after_[news[k].from].kind)) new_rest.push_back(news[k].from);
    }
    // Inputs that have only changed places.
    match_by(
        old_rest, new_rest, [&](NodeIndex n) { return before_.hash(n); },
        [&](NodeIndex n) { return after_.hash(n); });
    for (std::size_t k = 0; k < olds.size(); ++k) {
      if (const auto to = pairs[k]) match_sources(olds[k].from, news[*to].from);
    }
  }

  /// A new definition that is used in the place of a vanished one is that one, renamed.
  void match_by_use(NodeIndex vanished, NodeIndex source) {
    const auto try_pair = [&](NodeIndex fresh, double least) {
      if (can_pair(vanished, fresh) && result_.new_of(before_.parent(vanished)) == after_.parent(fresh) &&
          likeness(vanished, fresh) >= least)
        pair(vanished, fresh);
    };
    if (is_member(after_[source].kind)) return try_pair(source, 0);
    for (const Wire& wire : after_[source].inputs) try_pair(wire.from, alike_in_use);
  }

  [[nodiscard]] bool same_callee(NodeIndex old_node, NodeIndex new_node) const {
    if (before_[old_node].kind != NodeKind::Call) return false;
    const NodeIndex one = before_[old_node].inputs[0].from;
    const NodeIndex two = after_[new_node].inputs[0].from;
    return is_member(before_[one].kind) ? result_.new_of(one) == two : before_.hash(one) == after_.hash(two);
  }

  [[nodiscard]] std::size_t size_gap(NodeIndex old_node, NodeIndex new_node) const {
    return std::max(before_.size(old_node), after_.size(new_node)) -
           std::min(before_.size(old_node), after_.size(new_node));
  }

  /// For what stands in one socket, before and after.
  void match_sources(NodeIndex one, NodeIndex two) {
    if (result_.new_of(one) || result_.old_of(two)) return;
    if (is_member(before_[one].kind)) match_by_use(one, two);
    if (before_[one].kind != after_[two].kind) {
      // The expression may have been given a name or a block, or have lost one.
      const NodeIndex old_value = value_of(before_, one);
      const NodeIndex new_value = value_of(after_, two);
      const bool blocks = !is_member(before_[one].kind) && !is_member(after_[two].kind);
      if ((old_value != one || new_value != two) && !result_.new_of(one) &&
          (blocks || likeness(old_value, new_value) >= alike_in_use))
        return match_sources(old_value, new_value);
    }
    if (is_member(before_[one].kind) || is_member(after_[two].kind)) return;
    std::pair best(one, two);
    double best_score = -1;
    const auto consider = [&](NodeIndex old_node, NodeIndex new_node, double least, double bonus) {
      if (best_score >= 1 || !can_pair(old_node, new_node) || is_member(before_[old_node].kind)) return;
      // One that is not in the same socket must at least do the same.
      if (least > 0 && before_[old_node].op != after_[new_node].op) return;
      // Or else each link of a long chain would be compared with many.
      if (best_score >= 0 && before_.size(old_node) > large &&
          size_gap(old_node, new_node) >= size_gap(one, two))
        return;
      double score = likeness(old_node, new_node);
      if (same_callee(old_node, new_node)) score += (1 - score) / 2;
      if (score < least) return;
      if (before_[old_node].id == after_[new_node].id) bonus += 0.02;
      if (score + bonus <= best_score) return;
      best = {old_node, new_node};
      best_score = score + bonus;
    };
    consider(one, two, 0, 0.04);
    if (best_score < 1 && !(before_[one].kind == NodeKind::Block && after_[two].kind == NodeKind::Block)) {
      for (const NodeIndex inner : nearest_below(after_, two)) consider(one, inner, alike / 2, 0);
      for (const NodeIndex inner : nearest_below(before_, one)) consider(inner, two, alike / 2, 0);
    }
    if (best_score >= 0) pair(best.first, best.second);
  }

  void match_moved() {
    std::unordered_map<graph::StableId, NodeIndex> by_id;
    std::unordered_multimap<std::uint64_t, NodeIndex> by_hash;
    std::unordered_map<std::uint64_t, std::size_t> new_counts;
    for (std::size_t k = 0; k < result_.newer.size(); ++k) {
      if (result_.newer[k]) continue;
      by_id.emplace(before_[node_at(k)].id, node_at(k));
      by_hash.emplace(before_.hash(node_at(k)), node_at(k));
    }
    for (std::size_t k = 0; k < result_.older.size(); ++k) {
      if (!result_.older[k]) ++new_counts[after_.hash(node_at(k))];
    }
    for (std::size_t k = 0; k < result_.older.size(); ++k) {
      if (result_.older[k]) continue;
      const NodeIndex node = node_at(k);
      const std::uint64_t hash = after_.hash(node);
      const auto same_id = by_id.find(after_[node].id);
      if (same_id != by_id.end() && likeness(same_id->second, node) >= alike) pair(same_id->second, node);
      if (!is_member(after_[node].kind) && after_.size(node) >= smallest_moved && new_counts[hash] == 1 &&
          by_hash.count(hash) == 1)
        pair(by_hash.find(hash)->second, node);
      drain();
    }
  }

  const Tree& before_;
  const Tree& after_;
  Matching result_;
  std::deque<std::pair<NodeIndex, NodeIndex>> pending_;
};

}  // namespace

Matching match(const Tree& before, const Tree& after) { return Matcher(before, after).run(); }

}  // namespace toco::versions
