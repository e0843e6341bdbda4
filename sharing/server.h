#pragma once

#include <functional>
#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "sharing/channel.h"
#include "sharing/spool.h"
#include "sharing/token.h"
#include "sharing/wares.h"

namespace toco::sharing {

/// A running program between two ticks.
struct Moment {
  store::Value program;
  store::Value snapshot;
};

struct ServerOptions {
  Site site;
  network::Address address;
  std::optional<Token> token;  ///< Without one, pushes are refused.
  /// Hears, on any thread, a line about each transfer.
  std::function<void(const std::string&)> report;
  /// Gives what runs, on any thread, and may wait for it or throw `Error`. Empty if nothing does.
  std::function<Moment()> moment;
};

/// Serves a project while it exists, with a thread for each client.
class Server {
 public:
  static constexpr std::size_t most_clients = 16;

  /// @throws Error if it cannot listen.
  explicit Server(ServerOptions options);
  /// Ends the transfers. One that is being stored is finished first.
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  /// With the port that the system chose, if it was asked to.
  [[nodiscard]] const network::Address& address() const { return address_; }

 private:
  class SpoolUse;

  void welcome(const std::shared_ptr<Channel>& channel);
  void attend(Channel& channel);
  void give(Channel& channel);
  Wares pack(Channel& channel);
  void take(Channel& channel, const Hello& hello);

  ServerOptions options_;
  network::Address address_;
  std::mutex project_mutex_;            ///< Held to change the project or its files.
  std::optional<store::Hash> running_;  ///< The version that was last given as running.
  std::mutex spool_mutex_;
  std::optional<Spool> spool_;  ///< Shared by the pushes that are under way.
  std::size_t pushes_ = 0;
  std::list<std::future<void>> visits_;
  std::optional<Switchboard> switchboard_;
};

}  // namespace toco::sharing
