#include "compiler/versions/merge_node.h"

#include <algorithm>
#include <map>

#include "compiler/versions/align.h"

namespace toco::versions {
namespace {

using graph::Gap;
using graph::Placement;
using Wires = std::vector<Wire>;
using Keys = std::vector<Key>;

template <class Items, class Item>
bool has(const Items& items, const Item& item) {
  return std::ranges::find(items, item) != items.end();
}

/// The one that has changed, and ours if both have.
template <class T>
const T& changed(const T& base, const T& ours, const T& theirs) {
  return ours == base ? theirs : ours;
}

/// Ours, without what they have removed and with what they have added.
template <class Item>
std::vector<Item> united(const std::vector<Item>& base, std::vector<Item> ours,
                         const std::vector<Item>& theirs) {
  std::erase_if(ours, [&](const Item& item) { return has(base, item) && !has(theirs, item); });
  for (const Item& item : theirs) {
    if (!has(base, item) && !has(ours, item)) ours.push_back(item);
  }
  return ours;
}

Gap merge_gap(const Gap& base, const Gap& ours, const Gap& theirs) {
  if (ours == base || theirs == base || ours == theirs) return changed(base, ours, theirs);
  Gap gap{united(base.lines, ours.lines, theirs.lines),
          changed(base.trailing, ours.trailing, theirs.trailing),
          changed(base.line_break, ours.line_break, theirs.line_break)};
  gap.trailing = gap.trailing && !gap.lines.empty() && !gap.lines[0].empty();
  return gap;
}

Placement merge_placement(const Placement& base, const Placement& ours, const Placement& theirs) {
  Placement merged{changed(base.position, ours.position, theirs.position),
                   changed(base.result, ours.result, theirs.result),
                   changed(base.bypassed, ours.bypassed, theirs.bypassed),
                   changed(base.frames, ours.frames, theirs.frames),
                   changed(base.references, ours.references, theirs.references)};
  if (ours.frames == base.frames || theirs.frames == base.frames) return merged;
  merged.frames = united(base.frames, ours.frames, theirs.frames);
  // A frame that both have moved is still one frame.
  std::erase_if(merged.frames, [&](const graph::Frame& frame) {
    return !has(ours.frames, frame) && std::ranges::any_of(ours.frames, [&](const graph::Frame& own) {
      return own.title == frame.title && !has(base.frames, own);
    });
  });
  return merged;
}

/// What one side has done to a list of wires.
struct WireEdits {
  WireEdits(const Wires& base, const Wires& side) : kept(base.size()), added(base.size() + 1) {
    const Alignment pairs = align_wires(base, side, std::equal_to<>());
    std::size_t next = 0;
    for (std::size_t k = 0; k < base.size(); ++k) {
      const std::optional<std::size_t> to = pairs[k];
      if (!to) continue;
      while (next < *to) added[k].push_back(side[next++]);
      kept[k] = &side[next++];
    }
    while (next < side.size()) added.back().push_back(side[next++]);
  }

  std::vector<const Wire*> kept;  ///< What each old wire has become; null if it is gone.
  std::vector<Wires> added;       ///< Before each old wire, and after the last.
};

class NodeMerger {
 public:
  NodeMerger(const ThreeWay& graphs, Side preferred, const std::set<Key>& needed)
      : graphs_(graphs), preferred_(preferred), needed_(needed) {}

  MergedNode run(Key key) && {
    const KeyedGraph& our_graph = graphs_[Side::Ours];
    const KeyedGraph& their_graph = graphs_[Side::Theirs];
    const Node* base = graphs_.base().find(key);
    const Node* ours = our_graph.find(key);
    const Node* theirs = their_graph.find(key);
    if (base == nullptr || ours == nullptr || theirs == nullptr) {
      const bool twins = ours != nullptr && theirs != nullptr;
      result_.conflict = twins && our_graph.hash(key) != their_graph.hash(key);
      const KeyedGraph& side = graphs_[graphs_.holder(key, result_.conflict ? preferred_ : Side::Ours)];
      result_.node = *side.find(key);
      result_.extras = side.extras(key);
      if (twins) result_.node.gap = merge_gap({}, ours->gap, theirs->gap);
      return std::move(result_);
    }
    merge(*base, *ours, *theirs);
    const Sketch::Extras& old = graphs_.base().extras(key);
    result_.extras = {
        changed(old.id, our_graph.extras(key).id, their_graph.extras(key).id),
        merge_placement(old.placement, our_graph.extras(key).placement, their_graph.extras(key).placement)};
    return std::move(result_);
  }

 private:
  template <class T>
  const T& disputed(const T& ours, const T& theirs) {
    result_.conflict = true;
    return preferred_ == Side::Ours ? ours : theirs;
  }

  template <class T>
  const T& pick(const T& base, const T& ours, const T& theirs) {
    return ours == base || theirs == base || ours == theirs ? changed(base, ours, theirs)
                                                            : disputed(ours, theirs);
  }

  void merge(const Node& base, const Node& ours, const Node& theirs) {
    Node& node = result_.node;
    node.kind = base.kind;
    node.op = pick(base.op, ours.op, theirs.op);
    node.flag = pick(base.flag, ours.flag, theirs.flag);
    node.name = pick(base.name, ours.name, theirs.name);
    node.text = pick(base.text, ours.text, theirs.text);
    node.number = pick(base.number, ours.number, theirs.number);
    node.gap = merge_gap(base.gap, ours.gap, theirs.gap);
    node.closing = merge_gap(base.closing, ours.closing, theirs.closing);
    node.inputs = merge_wires(base.inputs, ours.inputs, theirs.inputs);
    const auto listed = [](const Node& typed) { return typed.type ? Wires{*typed.type} : Wires{}; };
    for (Wire& type : merge_wires(listed(base), listed(ours), listed(theirs))) node.type = std::move(type);
    node.members = merge_members(base.members, ours.members, theirs.members);

    const bool needs_two = node.kind == NodeKind::Index || (node.kind == NodeKind::Call && node.flag);
    const bool needs_one = node.kind == NodeKind::Call || node.kind == NodeKind::With;
    if (node.inputs.size() < (needs_two ? 2U : (needs_one ? 1U : 0U))) result_.tangled = true;
    if (!has_twice_one_label(ours.inputs) && !has_twice_one_label(theirs.inputs) &&
        has_twice_one_label(node.inputs))
      node.inputs = disputed(ours.inputs, theirs.inputs);
  }

  [[nodiscard]] bool has_twice_one_label(const Wires& wires) const {
    std::set<std::string_view> labels;
    return result_.node.kind != NodeKind::Template && std::ranges::any_of(wires, [&](const Wire& wire) {
             return !wire.label.empty() && !labels.insert(wire.label).second;
           });
  }

  Wire merge_wire(const Wire& base, const Wire& ours, const Wire& theirs) {
    Wire wire{.label = pick(base.label, ours.label, theirs.label),
              .gap = merge_gap(base.gap, ours.gap, theirs.gap),
              .parenthesized = changed(base.parenthesized, ours.parenthesized, theirs.parenthesized),
              .spelled_out = changed(base.spelled_out, ours.spelled_out, theirs.spelled_out)};
    if (graphs_.equivalent(ours.from, theirs.from)) {
      wire.from = ours.from;
    } else {
      wire.from =
          loses_edits(base) ? disputed(ours.from, theirs.from) : pick(base.from, ours.from, theirs.from);
    }
    return wire;
  }

  /// Whether taking that wire away would take a change of the other side with it.
  [[nodiscard]] bool loses_edits(const Wire& base) const {
    return graphs_.contested(base.from) && !is_member(graphs_.kind(base.from));
  }

  Wires merge_added(const Wires& ours, const Wires& theirs) {
    const auto same = [&](const Wire& a, const Wire& b) {
      return a.label == b.label && graphs_.equivalent(a.from, b.from);
    };
    if (ours.empty()) return theirs;
    if (theirs.empty() || std::ranges::equal(ours, theirs, same)) return ours;
    // Only wires with names can stand in either order.
    const auto unnamed = [](const Wire& wire) { return wire.label.empty(); };
    if (std::ranges::any_of(ours, unnamed) || std::ranges::any_of(theirs, unnamed) ||
        result_.node.kind == NodeKind::Template)
      return disputed(ours, theirs);
    Wires rest = theirs;
    std::erase_if(rest, [&](const Wire& wire) {
      return std::ranges::any_of(ours, [&](const Wire& own) { return same(own, wire); });
    });
    Wires both = ours;
    both.insert(ours[0].label < theirs[0].label ? both.end() : both.begin(), rest.begin(), rest.end());
    return both;
  }

  Wires merge_wires(const Wires& base, const Wires& ours, const Wires& theirs) {
    const WireEdits our_edits(base, ours);
    const WireEdits their_edits(base, theirs);
    Wires wires;
    for (std::size_t k = 0;; ++k) {
      for (Wire& wire : merge_added(our_edits.added[k], their_edits.added[k]))
        wires.push_back(std::move(wire));
      if (k == base.size()) return wires;
      const Wire* own = our_edits.kept[k];
      const Wire* other = their_edits.kept[k];
      if (own != nullptr && other != nullptr) {
        wires.push_back(merge_wire(base[k], *own, *other));
      } else if (const Wire* left = own != nullptr ? own : other) {
        const bool edited =
            left->from != base[k].from || left->label != base[k].label || loses_edits(base[k]);
        if (edited && disputed(own, other) != nullptr) wires.push_back(*left);
      }
    }
  }

  Keys merge_members(const Keys& base, const Keys& ours, const Keys& theirs) {
    if (ours == theirs) return ours;
    const NodeKind scope = result_.node.kind;
    if (scope == NodeKind::Function || scope == NodeKind::Lambda) {
      // Calls count on the order of parameters.
      const auto lost = [&](Key key) { return graphs_.contested(key); };
      if ((ours != base && theirs != base) || std::ranges::any_of(base, lost)) result_.tangled = true;
      return changed(base, ours, theirs);
    }
    const std::set<Key> in_base(base.begin(), base.end());
    const std::set<Key> in_ours(ours.begin(), ours.end());
    const std::set<Key> in_theirs(theirs.begin(), theirs.end());
    const auto is_common = [&](Key key) { return in_ours.contains(key) && in_theirs.contains(key); };
    const auto old_order = [&](Keys keys) {
      std::erase_if(keys, [&](Key key) { return !is_common(key) || !in_base.contains(key); });
      return keys;
    };
    Keys common = old_order(ours) == old_order(base) ? theirs : ours;
    std::erase_if(common, [&](Key key) { return !is_common(key); });

    // What only one side has follows the common member that it follows there.
    const auto runs_of = [&](const Keys& keys, Side side) {
      std::map<Key, Keys> runs;
      Key last = Graph::root;
      for (const Key key : keys) {
        if (is_common(key)) {
          last = key;
        } else if (!in_base.contains(key) || is_spared(key, side)) {
          runs[last].push_back(key);
        }
      }
      return runs;
    };
    std::map<Key, Keys> our_runs = runs_of(ours, Side::Ours);
    std::map<Key, Keys> their_runs = runs_of(theirs, Side::Theirs);
    Keys members;
    const auto add_runs = [&](Key after) {
      const Keys* first = &our_runs[after];
      const Keys* second = &their_runs[after];
      if (!first->empty() && !second->empty() && rank(second->front()) < rank(first->front()))
        std::swap(first, second);
      members.insert(members.end(), first->begin(), first->end());
      members.insert(members.end(), second->begin(), second->end());
    };
    add_runs(Graph::root);
    for (const Key key : common) {
      members.push_back(key);
      add_runs(key);
    }
    return members;
  }

  /// Puts what both sides have added in one place in an order that does not depend on which side is which.
  [[nodiscard]] std::tuple<NodeKind, std::string, std::uint64_t> rank(Key key) const {
    const KeyedGraph& side = graphs_[graphs_.holder(key, Side::Ours)];
    return {side.find(key)->kind, side.find(key)->name + side.find(key)->text, side.hash(key)};
  }

  /// For a member that only `side` still lists.
  bool is_spared(Key key, Side side) {
    const bool moved = graphs_[other(side)].find(key) != nullptr;
    if (moved || !(graphs_.contested(key) || needed_.contains(key))) return false;
    if (!is_statement(graphs_.kind(key))) return disputed(side == Side::Ours, side == Side::Theirs);
    result_.spared.push_back(key);
    return true;
  }

  const ThreeWay& graphs_;
  Side preferred_;
  const std::set<Key>& needed_;
  MergedNode result_;
};

}  // namespace

MergedNode merge_node(const ThreeWay& graphs, Key key, Side preferred, const std::set<Key>& needed) {
  return NodeMerger(graphs, preferred, needed).run(key);
}

}  // namespace toco::versions
