// Three versions of a graph, with one key for each node that any of them has.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/versions/side.h"
#include "compiler/versions/sketch.h"

namespace toco::versions {

/// Stands for a node in all three graphs. It has the type of an index so that a `Node` can hold it.
using Key = NodeIndex;

/// One of the three.
class KeyedGraph {
 public:
  /// Null if this graph lacks the node. Its wires and members are keys.
  [[nodiscard]] const Node* find(Key key) const;
  /// These are for a key that it has. An id that a text would derive counts as none.
  [[nodiscard]] const Sketch::Extras& extras(Key key) const { return extras_[index(key)]; }
  [[nodiscard]] std::uint64_t hash(Key key) const { return tree_.hash(node_at(index(key))); }

 private:
  friend class ThreeWay;
  explicit KeyedGraph(const Graph& graph) : tree_(graph) {}
  [[nodiscard]] std::size_t index(Key key) const { return places_[slot(key)] - 1; }
  void rekey(std::size_t key_count);

  Tree tree_;
  std::vector<Key> keys_;
  std::vector<std::size_t> places_;  ///< By key: one more than the node's index, or 0.
  std::vector<Node> nodes_;
  std::vector<Sketch::Extras> extras_;
};

class ThreeWay {
 public:
  /// The graphs must outlive it. Definitions of one name that both sides have added get one key.
  ThreeWay(const Graph& base, const Graph& ours, const Graph& theirs);

  [[nodiscard]] const KeyedGraph& base() const { return base_; }
  const KeyedGraph& operator[](Side side) const { return side == Side::Ours ? ours_ : theirs_; }
  [[nodiscard]] std::size_t key_count() const { return contested_.size(); }

  /// `preferred` if that has the node, and else the other.
  [[nodiscard]] Side holder(Key key, Side preferred) const;
  [[nodiscard]] NodeKind kind(Key key) const { return (*this)[holder(key, Side::Ours)].find(key)->kind; }
  /// Whether one side has removed the node, while the other has changed it or something that went with it.
  [[nodiscard]] bool contested(Key key) const { return contested_[slot(key)]; }
  /// Whether a source of ours and one of theirs are the same node, or new ones that say the same.
  [[nodiscard]] bool equivalent(Key ours, Key theirs) const;

 private:
  void join_twins();
  void find_contested(const KeyedGraph& side, const KeyedGraph& other);

  KeyedGraph base_;
  KeyedGraph ours_;
  KeyedGraph theirs_;
  std::vector<bool> contested_;
};

}  // namespace toco::versions
