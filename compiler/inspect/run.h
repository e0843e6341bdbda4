// The inside of a `Moment`. Its methods are spread over this folder by question.
#pragma once

#include "compiler/inspect/parts.h"
#include "compiler/interpreter/evaluation.h"

namespace toco {

class Moment::Run {
 public:
  explicit Run(std::shared_ptr<const Inspector> inspector);
  ~Run() { clear(); }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  // load.cpp
  /// Copies the arrays into a heap of its own, unless `heap` is the one that they are in.
  void take(const Machine& machine, Heap* heap);
  void take_given_inputs(const Machine& machine);
  void clear();

  // moment.cpp
  Reading read(NodeRef node, const Focus& focus);
  std::vector<Level> levels(NodeRef function, const Focus& focus);
  std::optional<Site> drawn_by(std::size_t command, const std::optional<Pixel>& pixel);
  void cancel();

  // absence.cpp
  std::vector<ClosedGate> why_absent(NodeRef node, const Focus& focus, std::string_view out);

  // faults.cpp
  std::optional<FreshNan> fresh_nan();
  std::vector<Site> stray_reads();

  Frame frame;

 private:
  using Trace = specialize::Trace;

  /// Where a slot's value is in the memory that is taken.
  struct Source {
    const Slot* from = nullptr;
    const Slot* to = nullptr;
    bool same_type = false;
  };
  /// The run of a body that its parameters are those of.
  struct Entered {
    ir::BodyId body{};
    std::int64_t wanted = 0;
    std::uint64_t epoch = 0;
    std::int64_t count = 0;
    std::array<std::int32_t, 2> size{};  ///< Of a shader.
    friend bool operator==(const Entered&, const Entered&) = default;
  };
  struct Owner {
    std::shared_ptr<const Inspector> inspector;
    std::optional<Heap> heap;
  };

  void match(const ProgramInfo& info);
  void load(const std::function<const Word*(const Slot&)>& read, Heap* heap);
  void start();

  /// Reads a wire of another run, which `cancel` then reaches too.
  Reading read_nested(Run& other, NodeRef node);
  /// Starts a question.
  void begin();
  /// Enters the bodies around a call, at the focus's items. False if one of them has none.
  bool enter(std::size_t call, const Focus& focus);
  bool enter_pixel(ir::BodyId body, const Focus& focus, std::int64_t wanted);
  Reading read_in(NodeRef node, std::size_t call);
  /// Runs `work` with every value computed anew, and shown to `observer`.
  void observe(std::function<Word(ir::NodeId, Word)> observer, const std::function<void()>& work);
  /// The items that the kernels around a node are at, while it is observed.
  std::map<LevelId, std::int64_t> items_at(ir::NodeId node);

  std::shared_ptr<const Inspector> inspector_;
  const Inspector::Parts& parts_;
  std::shared_ptr<Owner> owner_;
  std::weak_ptr<Program> matched_;
  std::vector<Source> sources_;
  std::vector<Word> memory_;
  std::vector<const Layout*> layouts_;
  Evaluation evaluation_;
  std::vector<Entered> entered_;
  std::mutex cancelling_;
  Frame* nested_ = nullptr;
};

}  // namespace toco
