#include "sharing/server.h"

#include <fmt/core.h>

#include <chrono>
#include <system_error>
#include <utility>

#include "sharing/fetch.h"
#include "sharing/inspect.h"
#include "sharing/land.h"
#include "vm/file_stamp.h"
#include "vm/harmless.h"

namespace toco::sharing {
namespace {

using namespace std::chrono_literals;

/// How long a client may take over a message that needs no work.
constexpr std::chrono::seconds short_patience = 30s;

}  // namespace

/// Keeps the spool open.
class Server::SpoolUse {
 public:
  explicit SpoolUse(Server& server) : server_(server) {
    const std::scoped_lock lock(server_.spool_mutex_);
    if (!server_.spool_) server_.spool_.emplace(server_.options_.site.project, server_.options_.site.limit);
    ++server_.pushes_;
  }
  ~SpoolUse() {
    const std::scoped_lock lock(server_.spool_mutex_);
    if (--server_.pushes_ == 0) server_.spool_.reset();
  }
  SpoolUse(const SpoolUse&) = delete;
  SpoolUse& operator=(const SpoolUse&) = delete;

 private:
  Server& server_;
};

Server::Server(ServerOptions options) : options_(std::move(options)) {
  // Those who are one too many get in far enough to be told so.
  std::unique_ptr<network::Link> link = network::listen(options_.address, 2 * most_clients);
  address_ = link->address();
  switchboard_.emplace(std::move(link),
                       [this](const std::shared_ptr<Channel>& channel) { welcome(channel); });
}

Server::~Server() {
  switchboard_.reset();
  visits_.clear();
}

void Server::welcome(const std::shared_ptr<Channel>& channel) {
  visits_.remove_if(
      [](const std::future<void>& visit) { return visit.wait_for(0s) == std::future_status::ready; });
  try {
    if (visits_.size() < most_clients) {
      visits_.push_back(std::async(std::launch::async, [this, channel] { attend(*channel); }));
      return;
    }
  } catch (const std::system_error&) {
    // There is no thread to be had.
  }
  channel->close("the server is busy; try again");
}

void Server::attend(Channel& channel) {
  try {
    const Hello hello = expect<Hello>(channel.receive(short_patience));
    hello.purpose == Hello::Purpose::Pull ? give(channel) : take(channel, hello);
    channel.close("all is done");
  } catch (const Closed&) {
    // That is how a client ends a transfer, whole or not.
  } catch (const std::exception& failure) {
    options_.report(fmt::format("Refused a client: {}", harmless(failure.what())));
    channel.close(failure.what());
  }
}

Wares Server::pack(Channel& channel) {
  const std::scoped_lock lock(project_mutex_);
  channel.require_open();
  try {
    keep_work(options_.site);
  } catch (const Error&) {
    // A game goes on while its files have an error.
    if (!options_.moment || !stamp_of(options_.site.project).exists()) throw;
  }
  Wares wares = wares_of(options_.site);
  if (!options_.moment) return wares;
  const Moment moment = options_.moment();
  add_running_program(wares, options_.site, moment.program, running_);
  running_ = wares.branches.at(wares.branch);
  add_state(wares, moment.snapshot);
  return wares;
}

void Server::give(Channel& channel) {
  const Have have = expect<Have>(channel.receive(short_patience));
  Giver giver(pack(channel), have);
  options_.report(fmt::format("A client pulls '{}' ({})", harmless(giver.offer().branch),
                              versions::short_id(giver.offer().branches.at(giver.offer().branch))));
  channel.send(giver.offer());
  giver.serve(channel);
}

void Server::take(Channel& channel, const Hello& hello) {
  if (!options_.token) throw Error("this server takes no pushes, since it was started without a token");
  const Site& site = options_.site;
  const Nonces nonces{hello.nonce, fresh_nonce()};
  channel.send(Challenge{nonces.server});
  if (!same_mac(expect<Proof>(channel.receive(short_patience)).mac, options_.token->proof(nonces).mac))
    throw Error("the token is wrong");
  channel.expect_values();
  channel.send(have_of(site));
  const Offer offer = expect<Offer>(channel.receive());
  if (!same_mac(offer.mac, options_.token->mac_of(nonces, offer)))
    throw Error("the push was altered on its way");
  check_branches(offer);

  Landing landing;
  {
    const SpoolUse use(*this);
    fetch(channel, offer, site, *spool_);
    const std::scoped_lock lock(project_mutex_);
    landing = land(offer, site, *spool_, offer.state.has_value());
  }
  for (const std::string& line : landing.lines)
    options_.report(fmt::format("A client has pushed. {}", harmless(line)));
  for (const std::string& line : landing.warnings)
    options_.report(fmt::format("warning: {}", harmless(line)));
  channel.send(Done{std::move(landing.lines)});
  // Closing first could overtake that.
  channel.receive(short_patience);
}

}  // namespace toco::sharing
