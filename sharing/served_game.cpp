#include "sharing/served_game.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "vm/store/snapshot.h"

namespace toco::sharing {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto longest_tick = 60s;

class GameServer final : public PortDevice {
 public:
  GameServer(Session& session, ServerOptions options, bool paces) : session_(session), paces_(paces) {
    options.moment = [this] { return await_moment(); };
    server_.emplace(std::move(options));
  }
  ~GameServer() override {
    const std::scoped_lock lock(mutex_);
    ended_ = true;
    changed_.notify_all();
  }

  [[nodiscard]] const network::Address& address() const { return server_->address(); }

  void feed(Machine& machine, bool /*jumped*/) override {
    if (!paces_) return;
    std::this_thread::sleep_until(due_);
    const auto tick =
        std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(machine.dt()));
    due_ = std::max(due_ + tick, Clock::now() - tick);
  }
  void take(Machine& /*machine*/) override { answer(); }
  void rest() override { answer(); }

 private:
  /// The server calls it on one thread at a time.
  Moment await_moment() {
    std::unique_lock lock(mutex_);
    moment_.reset();
    wanted_ = true;
    changed_.wait_for(lock, longest_tick, [&] { return moment_ || ended_; });
    wanted_ = false;
    if (!moment_) throw Error(ended_ ? "the game has ended" : "the game does not get to the end of its tick");
    return *std::exchange(moment_, {});
  }

  void answer() {
    const std::scoped_lock lock(mutex_);
    if (!wanted_ || moment_ || !session_.machine().is_whole()) return;
    moment_ = {session_.build().source, store::take_snapshot(session_.machine())};
    changed_.notify_all();
  }

  Session& session_;
  bool paces_;
  Clock::time_point due_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool wanted_ = false;
  bool ended_ = false;
  std::optional<Moment> moment_;
  std::optional<Server> server_;  ///< Last, since its threads use the rest.
};

}  // namespace

ServedGame serve_game(Session& session, ServerOptions options, bool paces) {
  const auto device = std::make_shared<GameServer>(session, std::move(options), paces);
  return {device, device->address()};
}

}  // namespace toco::sharing
