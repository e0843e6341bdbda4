#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "graph-editor/model/revision.h"
#include "runtime/transport.h"

namespace toco::editor {

namespace live {
class LiveGame;
class Observer;
}  // namespace live
namespace time {
class Desk;
class Traveller;
}  // namespace time

struct LogLine {
  enum class Kind : std::uint8_t { Note, Output, Warning, Error };
  Kind kind = Kind::Note;
  std::int32_t tick = 0;
  std::string text;
};

/// How the game stood after its last frame.
struct RunStatus {
  bool has_program = false;  ///< False until some revision has compiled.
  bool current = false;      ///< It runs the latest revision, and not an earlier good one.
  bool compiling = false;
  bool stuck = false;  ///< One tick has been running for a long time.
  Transport::Mode mode = Transport::Mode::Live;
  std::int32_t tick = 0;
  std::string failure;                     ///< Why it has stopped, if a tick failed.
  std::shared_ptr<const Picture> picture;  ///< Null if there is no `screen`. A new picture is a new object.
  std::vector<std::pair<std::string, std::string>>
      outputs;              ///< The others, each with its last value, cut short.
  bool takes_pads = false;  ///< As `Game` tells.
  bool takes_text = false;
  std::uint64_t compiles = 0;  ///< How often the compiler has been started.
};

/// Compiles revisions and runs the last good one, with history, on threads of its own. No call waits for
/// either, whatever the program does.
class Runner {
 public:
  /// `wake` is called, from any thread, when there is something new to show, and never once this is
  /// destroyed. It must not call the runner.
  Runner(const std::filesystem::path& file, std::function<void()> wake);
  /// A compiler may still be at work afterwards, so the process should end by `std::quick_exit`.
  ~Runner();
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  /// The game takes it, with its state, as soon as it has compiled. If its `meaning` is that of the last one,
  /// nothing is compiled. If only definitions that no output needs have errors, it runs without them.
  /// It ends a `tweak`, whose last values hold until this runs.
  void submit(std::shared_ptr<const Revision> revision);
  /// Of the latest revision that has been analysed, or null.
  [[nodiscard]] std::shared_ptr<const Analysis> analysis() const;

  /// Gives `Integer`, `Float` and `Bool` nodes of the submitted revision other values, as recorded inputs.
  /// Call it when the button goes down: the first call for some literals compiles, and later ones reach the
  /// game on its next tick. Each value is with the minus sign before its node, if any.
  void tweak(const std::vector<std::pair<NodeRef, double>>& literals);
  /// Goes back to the submitted revision's values. To keep the new ones, `submit` them instead.
  void end_tweak();

  [[nodiscard]] RunStatus status() const;
  /// What has been logged since the last call.
  std::vector<LogLine> take_log();

  /// It follows every run from the next frame on. There is only ever one.
  void observe(std::shared_ptr<live::Observer> observer);

  /// The size of the game's view, in the pixels that pointer events are in.
  void set_view(PixelSize size);
  /// These run on the game's thread, between two ticks. Those that come before there is a program are
  /// dropped. What an action throws is logged.
  void send_input(std::function<void(InputQueue&)> event);
  void post(std::function<void(Transport&)> action);
  void post_to_game(std::function<void(live::LiveGame&)> job);

  /// The same, for moving through time or changing it. It cancels a tick that is stuck.
  void travel(std::function<void(time::Traveller&)> job);
  /// Pauses with that tick on view. Of seeks that wait one behind another, only the last is made.
  void seek(BranchId branch, std::int32_t tick);
  /// What the timeline shows, and what it asks to be shown.
  time::Desk& desk();

  /// Pausing also cancels a tick that is stuck.
  void set_paused(bool paused);
  /// Starts again from tick 0 and the initial values, with no history. A pause that the user asked for stays.
  void restart();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace toco::editor
