#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "compiler/ir/ir.h"

namespace toco {

/// One run of one function, on demand. It holds a reference to every array that it has computed.
/// Computing throws `LimitError`, and `Cancelled` if the frame says so; it can be used on after either.
class Evaluation {
 public:
  using NodeId = ir::NodeId;
  using Words = std::vector<Word>;

  Evaluation(const ir::Module& module, const ir::Function& function, Frame& frame);
  Evaluation(const Evaluation&) = delete;
  Evaluation& operator=(const Evaluation&) = delete;
  ~Evaluation() { forget(); }

  /// Every value is computed before any is written, so that reads see the memory of the tick's start.
  void run_sinks();

  /// A node's value, borrowed. The bodies around it must have been entered.
  /// Chains of operands are followed without recursion.
  Word value(NodeId wanted);
  Words values(std::span<const NodeId> nodes);
  [[nodiscard]] bool known(NodeId id) const;

  /// How often a kernel runs this body of its own.
  std::int64_t count_runs(NodeId kernel, ir::BodyId body);
  /// Gives the body the parameters of one of those runs. False if there are not so many.
  bool enter_run(NodeId kernel, ir::BodyId body, std::int64_t run);
  /// It changes whenever the body is entered.
  [[nodiscard]] std::uint64_t epoch(ir::BodyId body) const { return epochs_[body]; }

  /// Drops all values, for another tick.
  void forget();

  /// If it is set, it sees each value that is computed, and gives the one to keep.
  std::function<Word(NodeId, Word)> observer;

 private:
  struct Cell {
    Word value = 0;
    std::uint64_t epoch = 0;  ///< It is up to date if this is its scope's epoch.
    bool holds = false;
  };

  /// Values that own their `Ref`s.
  struct Held {
    Held(std::vector<Scalar> leaves, Words given) : types(std::move(leaves)), words(std::move(given)) {
      retain(types, words.data());
    }
    Held(Held&& other) noexcept = default;
    Held& operator=(Held&& other) noexcept {
      types.swap(other.types);
      words.swap(other.words);
      return *this;
    }
    ~Held() { release(types, words.data()); }
    std::vector<Scalar> types;
    Words words;
  };

  /// Ends a kernel at one run of a body whose runs depend on each other.
  struct Stop {
    ir::BodyId body{};
    std::int64_t at = 0;
    std::int64_t runs = 0;
  };

  std::int64_t run_until(NodeId kernel, ir::BodyId body, std::int64_t run);
  void arrive(ir::BodyId body);
  void assign(NodeId id, Word word);
  static Word share(Scalar type, Word word);
  [[nodiscard]] NodeId missing(const ir::Node& node, std::size_t& cursor) const;
  Held hold(std::span<const NodeId> nodes);
  Word compute(NodeId id);
  Word literal(const ir::Node& node);
  [[nodiscard]] const Layout* layout(ir::LayoutId id) const;
  std::int64_t locate(const Array* array, std::span<const NodeId> position);
  static void put_item(Array* array, std::int64_t at, std::span<const Word> leaves);
  void enter(ir::BodyId body, std::span<const Word> arguments);
  void bind(ir::BodyId body, std::size_t first, std::span<const Word> arguments);
  Held allocate(const ir::Node& node, Extent extent);
  Held run_kernel(const ir::Node& node);
  Held generate(const ir::Node& node);
  Held collect(const ir::Node& node);
  Held loop(const ir::Node& node);
  Held reduce_range(const ir::Node& node, Word first, Word count);
  Held reduce(const ir::Node& node);
  Held scatter(const ir::Node& node);

  const ir::Module& module_;
  const ir::Function& function_;
  Frame& frame_;
  ir::Facts<NodeId, Cell> cells_;
  ir::Facts<ir::BodyId, std::uint64_t> epochs_;
  std::map<NodeId, Held> tuples_;
  ir::Nodes holders_;
  std::vector<std::pair<NodeId, std::size_t>> stack_;
  std::optional<Stop> stop_;
};

}  // namespace toco
