// Any wire, in any call, for any item, on any tick: recomputed from that tick's states and inputs.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/inspect/survey.h"
#include "vm/machine.h"

namespace toco {

/// These are hashes of the ids of the calls that lead there, so they outlive an edit.
enum class CallId : std::uint64_t {};
enum class LevelId : std::uint64_t {};

/// Which of its many values a wire inside a function is to show. What it does not say is the first.
struct Focus {
  std::map<NodeRef, CallId> calls;  ///< By `Function` or `Lambda`.
  std::map<LevelId, std::int64_t> items;
  /// The width and height at which a `shader` is taken to be drawn; 1280 by 720 if it does not say.
  std::map<LevelId, std::array<std::int32_t, 2>> sizes;
  friend auto operator<=>(const Focus&, const Focus&) = default;
};

/// One place where a function is called.
struct CallChoice {
  CallId id{};
  std::vector<NodeRef> path;  ///< The user's calls that lead there, outermost first.
};

/// A pixel of a rectangle that a shader is drawn over.
struct Pixel {
  std::array<std::int32_t, 2> at{};  ///< From its top left corner.
  std::array<std::int32_t, 2> size{};
  friend bool operator==(const Pixel&, const Pixel&) = default;
};

/// An array operation, loop or `shader` that runs a function many times. A shader's items are its pixels.
struct Level {
  LevelId id{};
  NodeRef operation;       ///< The user's call.
  std::int64_t count = 0;  ///< Its items or iterations on this tick. A grid's count row by row.
  std::int64_t item = 0;   ///< The focus's, clamped.
};

/// One of the user's nodes, with the focus under which it did something.
struct Site {
  NodeRef node;
  std::vector<NodeRef> path;  ///< As in `CallChoice`.
  Focus focus;
};

struct Reading {
  enum class Status : std::uint8_t {
    None,  ///< It is no value, its function is not called, or a level around it has no items.
    Absent,
    Present,
  };
  Status status = Status::None;
  const Type* type = nullptr;  ///< Null for a block with named outs.
  std::vector<Word> leaves;    ///< If it is present.
  struct Out;
  std::vector<Out> outs;
  /// Keeps `type` alive. If the moment copied its machine, it also keeps the arrays, which any thread may
  /// then read, but not retain or release. If it borrowed, they last until it is cleared.
  std::shared_ptr<const void> owner;
};

struct Reading::Out {
  std::string name;
  Reading reading;
};

/// A `when`, an enum's case, a `get` or an event input; or the user's call that has one inside the library.
struct ClosedGate {
  Site site;
  bool decisive = false;  ///< Opening it alone would make the wire present.
};

struct FreshNan {
  std::string path;           ///< Such as `balls[3].at.x`.
  std::optional<Site> maker;  ///< None if it came from an input or a constant array.
};

/// For each of a machine's states that has a NaN, by name, where its first is: `balls[3].at.x`.
std::map<std::string, std::string> find_nans(const Machine& machine);

/// A project, specialized with all its wires kept. It never changes, so threads share it.
class Inspector {
 public:
  /// `tweaked` is as for `compile_tweakable`. Null if the project has errors.
  static std::shared_ptr<const Inspector> make(std::shared_ptr<const Project> project,
                                               std::vector<NodeRef> tweaked = {});

  struct Parts;
  explicit Inspector(std::unique_ptr<Parts> parts);
  ~Inspector();
  Inspector(const Inspector&) = delete;
  Inspector& operator=(const Inspector&) = delete;

  [[nodiscard]] const ProgramInfo& info() const;
  /// The calls of a `Function` or `Lambda`, within the focused call of the one that it is written in.
  [[nodiscard]] std::vector<CallChoice> calls_of(NodeRef function, const Focus& focus) const;

 private:
  friend class Moment;
  std::unique_ptr<Parts> parts_;
};

/// One tick, as the interpreter sees it. Only what is asked for is computed, and only once. It is for one
/// thread at a time. Every question throws `Cancelled` after `cancel`, and `Error` past a limit.
class Moment {
 public:
  explicit Moment(std::shared_ptr<const Inspector> inspector);
  ~Moment();
  Moment(const Moment&) = delete;
  Moment& operator=(const Moment&) = delete;

  /// These take the tick that `machine` is about to run, and so are called when it has that tick's inputs.
  /// Its program may be another than the inspector's: states are then matched as on a reload. After `copy`
  /// the moment needs the machine no more. `borrow` costs nothing for arrays, but the moment is then for the
  /// machine's thread, and must be cleared before the machine is used again.
  void copy(const Machine& machine);
  void borrow(Machine& machine);
  void clear();
  /// After `copy`, and before any question: also takes the inputs that another machine was just given.
  void copy_given_inputs(const Machine& machine);

  [[nodiscard]] std::int32_t tick() const;

  /// What leaves an expression or definition. A `State` gives its value at the start of the tick, and a
  /// `Next` or `Output` what it gets.
  Reading read(NodeRef node, const Focus& focus = {});
  /// Those around the focused call of a `Function` or `Lambda`, outermost first, up to one that has no items.
  std::vector<Level> levels(NodeRef function, const Focus& focus = {});

  /// The closed gates that keep a wire absent. A BDD of its presence leaves out those
  /// that make no difference. `out` picks one of a block's named outs.
  std::vector<ClosedGate> why_absent(NodeRef node, const Focus& focus = {}, std::string_view out = {});

  /// The NaN that this tick puts into a state, and the operation that made it from numbers.
  std::optional<FreshNan> fresh_nan();
  /// Each `xs[i]` that the tick needs and that is out of range, with its first such item. It runs the whole
  /// tick.
  std::vector<Site> stray_reads();
  /// The call that made this item of `screen` on this tick. None if the item was kept in a state.
  /// Given a pixel of an item that draws a shader, it is the call of `shader`, with its function at that
  /// pixel.
  std::optional<Site> drawn_by(std::size_t command, const std::optional<Pixel>& pixel = {});

  /// Ends the running or next question. Safe from any thread. Taking another tick forgets it.
  void cancel() noexcept;
  /// Takes back a `cancel` that came too late for its question.
  void forget_cancel() noexcept;

 private:
  class Run;
  std::unique_ptr<Run> run_;
};

}  // namespace toco
