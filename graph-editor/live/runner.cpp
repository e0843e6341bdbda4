#include "graph-editor/live/runner.h"

#include <algorithm>
#include <thread>

#include "graph-editor/live/builder.h"
#include "graph-editor/live/game_thread.h"

namespace toco::editor {

using live::Board;
using live::Builder;
using live::GameThread;
using live::LiveGame;
using live::Playable;
using live::Tweak;

/// The threads own what they use, so nobody waits for them.
struct Runner::Parts {
  Parts(const std::filesystem::path& file, std::function<void()> wake)
      : board(std::make_shared<Board>(std::move(wake))),
        game(std::make_shared<GameThread>(file, board)),
        builder(std::make_shared<Builder>(
            board, [to = game](Playable playable) { to->set_program(std::move(playable)); })) {}
  ~Parts() {
    board->close();
    builder->stop();
    game->stop();
  }
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;

  std::shared_ptr<Board> board;
  std::shared_ptr<GameThread> game;
  std::shared_ptr<Builder> builder;
  std::shared_ptr<const Revision> submitted;
  Tweak tweak;
  std::uint64_t drags = 0;
};

Runner::Runner(const std::filesystem::path& file, std::function<void()> wake)
    : parts_(std::make_unique<Parts>(file, std::move(wake))) {
  std::thread(&GameThread::run, parts_->game).detach();
  std::thread(&GameThread::watch, parts_->game).detach();
  std::thread(&Builder::run, parts_->builder).detach();
}

Runner::~Runner() = default;

void Runner::submit(std::shared_ptr<const Revision> revision) {
  if (revision == parts_->submitted && parts_->tweak.drag == 0) return;
  parts_->submitted = revision;
  parts_->tweak = {};
  parts_->board->set_submitted(revision->meaning);
  parts_->builder->request(std::move(revision), {});
}

void Runner::tweak(const std::vector<std::pair<NodeRef, double>>& literals) {
  Tweak& tweak = parts_->tweak;
  if (!parts_->submitted || literals.empty() || literals == tweak.literals) return;
  const auto same_node = [](const auto& a, const auto& b) { return a.first == b.first; };
  tweak = {std::ranges::equal(literals, tweak.literals, same_node) ? tweak.drag : ++parts_->drags, literals};
  parts_->game->set_values(tweak);
  parts_->builder->request(parts_->submitted, tweak);
}

void Runner::observe(std::shared_ptr<live::Observer> observer) {
  parts_->board->set_observer(std::move(observer));
}

void Runner::end_tweak() {
  if (parts_->submitted) submit(parts_->submitted);
}

std::shared_ptr<const Analysis> Runner::analysis() const { return parts_->board->analysis(); }
RunStatus Runner::status() const { return parts_->board->status(); }
std::vector<LogLine> Runner::take_log() { return parts_->board->take_log(); }
void Runner::set_view(PixelSize size) { parts_->game->set_view(size); }
void Runner::set_paused(bool paused) { parts_->game->set_paused(paused); }
void Runner::restart() { parts_->game->restart(); }

void Runner::send_input(std::function<void(InputQueue&)> event) {
  post([event = std::move(event)](Transport& transport) {
    event(transport.game().input());
    // No tick will take it, and it must not wait for the game to go on.
    if (transport.mode() == Transport::Mode::Paused) transport.game().input().next_tick();
  });
}

void Runner::post(std::function<void(Transport&)> action) {
  parts_->game->post([action = std::move(action)](LiveGame& game) { action(game.transport()); });
}

void Runner::travel(std::function<void(time::Traveller&)> job) { parts_->game->travel(std::move(job)); }
void Runner::seek(BranchId branch, std::int32_t tick) { parts_->game->seek(branch, tick); }
time::Desk& Runner::desk() { return parts_->game->desk(); }

void Runner::post_to_game(std::function<void(LiveGame&)> job) { parts_->game->post(std::move(job)); }

}  // namespace toco::editor
