#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "graph-editor/live/board.h"
#include "graph-editor/live/observer.h"
#include "graph-editor/live/output_log.h"
#include "graph-editor/live/preview.h"
#include "graph-editor/live/tweak.h"
#include "graph-editor/live/watchdog.h"
#include "runtime/transport.h"

namespace toco::editor::live {

/// Nothing until a run has asked for a GPU, and then null if there is none.
using SharedGpu = std::optional<std::shared_ptr<Gpu>>;

/// One run of the game in the editor, from tick 0. It has no clock, and is for the game's thread alone.
class LiveGame {
 public:
  /// `board`, `watchdog` and `gpu` must outlive it. `gpu` is opened by the first run that has a kernel for
  /// it, and kept for the later ones: some drivers cannot be started many times.
  /// @throws Error if `screen` has the wrong type.
  LiveGame(Playable playable, const std::filesystem::path& file, Board& board, Watchdog& watchdog,
           SharedGpu& gpu);

  Transport& transport() { return transport_; }
  Session& session() { return session_; }
  [[nodiscard]] const Playable& playable() const { return playable_; }

  /// The program of the next new tick.
  void set_program(Playable playable);
  /// Does nothing unless the program was made for that drag.
  void set_values(const Tweak& tweak);

  /// Moves by the ticks of one frame. One that fails pauses the game, and one that is cancelled is taken
  /// back.
  void advance(std::int64_t ticks, PixelSize view);
  /// Puts how it stands on the board. A paused game first gets the picture of its latest edit.
  void publish();

  /// Whether the picture is what `playable` makes of a tick that another program ran.
  [[nodiscard]] bool shows_edit() const { return preview_.has_value(); }
  /// Runs `work`, which may move through the branch's past, and puts the machine back. False if it failed, or
  /// was cancelled since something else needs the thread.
  bool visit_past(const std::function<void(Session&)>& work);

 private:
  TransportOptions transport_options(const std::filesystem::path& file);
  void report(const std::string& line);
  void warn(const std::string& news);
  void update_picture();

  Board* board_;
  Watchdog* watchdog_;
  Playable playable_;
  bool offered_ = true;  ///< The transport has been given `playable_`.
  Machine machine_;
  Session session_;
  Transport transport_;
  OutputLog outputs_;

  std::shared_ptr<const Picture> picture_;
  std::optional<std::uint64_t> picture_version_;
  std::optional<Preview> preview_;
  std::pair<BranchId, std::int32_t> previewed_;  ///< Where `preview_` was taken.
  bool preview_due_ = true;

  std::shared_ptr<Observer> observer_;
  std::int64_t ticks_left_ = 0;  ///< Of this frame.
};

}  // namespace toco::editor::live
