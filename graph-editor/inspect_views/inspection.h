// What the debugger's views share. They ask for what they show in every frame, and all else is not computed.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "graph-editor/inspect/debugger.h"
#include "graph-editor/inspect/pins.h"
#include "graph-editor/ui/widgets.h"
#include "graph-editor/ui/workspace.h"

namespace toco::editor::inspect {

using theme::px;

class Inspection {
 public:
  /// What the Debug panel is about.
  enum class Topic : std::uint8_t { None, Absence, Search, Halt, Drawing };

  Inspection(Workspace& workspace, std::function<void()> wake);

  void begin_frame();
  void end_frame();

  Workspace& workspace;
  Findings findings;  ///< They stay the same for a frame.
  Wishes wishes;      ///< Of this frame.
  Focus focus;        ///< The calls and items that the canvas shows.
  Pins pins;
  Topic topic = Topic::None;
  std::optional<Inquiry> inquiry;
  std::optional<Quest> quest;
  std::function<void(const std::string&)> show_panel;

  /// These give what is known so far.
  const Answer& value(const Probe& probe);
  const Choices& choices(NodeRef function);
  /// The index of the call that is in focus.
  [[nodiscard]] std::size_t chosen_call(NodeRef function, const Choices& among) const;
  /// Null until `inquiry` has one.
  [[nodiscard]] const Verdict* verdict() const;
  /// Null unless there is a `quest`.
  [[nodiscard]] const Progress* progress() const;

  /// Of the canvas on view. A card's is what it gives or, if it is an output, gets.
  [[nodiscard]] std::optional<Probe> probe_of(const Box& box) const;
  [[nodiscard]] Probe probe_of(const Box& box, const Plug& plug) const;
  [[nodiscard]] std::optional<Probe> probe_of(const Box& box, const Socket& socket) const;
  /// The card that was selected last.
  [[nodiscard]] std::optional<Probe> selected() const;

  [[nodiscard]] std::string name_of(NodeRef node) const;
  [[nodiscard]] std::string name_of(const Probe& probe) const;
  /// Such as `item 3, through paddle(player)`; empty at the top level.
  [[nodiscard]] std::string whereabouts(const Site& site) const;

  /// Selects the node, and takes its calls and items.
  void show(const Site& site);
  /// Pauses with that tick on view.
  void go_to(std::int32_t tick);
  void ask(Inquiry question);
  void search(Quest wanted);
  void set_topic(Topic next);

 private:
  [[nodiscard]] Probe probe_at(const Box& box, StableId node, std::string out = {}) const;
  void follow_halt();
  void follow_verdict();
  void follow_trail();
  void keep_pins();

  Debugger debugger_;
  Pins saved_;
  std::map<NodeRef, Choices> last_choices_;        ///< They stand in while a new focus is on its way.
  std::map<NodeRef, std::vector<NodeRef>> paths_;  ///< Of the call that each function last showed.
  Verdict verdict_;                                ///< Of an inquiry that is asked once.
  std::uint64_t numbers_ = 0;
  std::uint64_t halt_seen_ = 0;
  std::uint64_t verdict_seen_ = 0;
  std::size_t depth_ = 1;
  bool entering_ = false;  ///< The call that was entered is yet to be chosen.
};

/// Adds the probe, or takes it out.
void toggle(std::vector<Probe>& probes, const Probe& probe);
bool has(const std::vector<Probe>& probes, const Probe& probe);

/// As `Row::add_text`, with what stands between backticks as code.
void add_marked(widgets::Row& row, std::string_view text, ImU32 color = theme::text);

}  // namespace toco::editor::inspect
