#include "sharing/client.h"

#include <fmt/core.h>

#include "sharing/fetch.h"
#include "sharing/inspect.h"
#include "vm/harmless.h"

namespace toco::sharing {
namespace {

/// Calls `talk` with a connection, which ends after it. `doing` is for messages.
void converse(const network::Address& address, std::string_view doing,
              const std::function<void(Channel&)>& talk) {
  const auto channel = std::make_shared<Channel>();
  const Switchboard switchboard(network::connect(address), channel);
  try {
    talk(*channel);
    channel->close("all has arrived");
  } catch (const Error& failure) {
    channel->close("the client has given up");
    throw Error(fmt::format("cannot {} {}: {}", doing, to_string(address), harmless(failure.what())));
  }
}

}  // namespace

Transfer pull(const network::Address& address, const Site& site, const Progress& progress) {
  Transfer transfer;
  const Have have = have_of(site);
  Offer offer;
  std::optional<Spool> spool;
  converse(address, "pull from", [&](Channel& channel) {
    channel.expect_values();
    channel.send(Hello{Hello::Purpose::Pull});
    channel.send(have);
    offer = expect<Offer>(channel.receive());
    check_branches(offer);
    try {
      transfer.traffic = fetch(channel, offer, site, spool.emplace(site.project, site.limit), progress);
    } catch (const Closed& cut) {
      throw Error(fmt::format("{}; the same command goes on from what has arrived", cut.what()));
    }
  });
  transfer.landing = land(offer, site, *spool, false);
  return transfer;
}

Transfer push(const Site& site, const network::Address& address, const Token& token,
              const std::optional<store::Value>& snapshot, const Progress& progress) {
  keep_work(site);
  Wares wares = wares_of(site);
  if (snapshot) add_state(wares, *snapshot);
  Transfer transfer;
  converse(address, "push to", [&](Channel& channel) {
    Nonces nonces{fresh_nonce()};
    channel.send(Hello{Hello::Purpose::Push, nonces.client});
    nonces.server = expect<Challenge>(channel.receive()).nonce;
    channel.send(token.proof(nonces));
    Giver giver(std::move(wares), expect<Have>(channel.receive()));
    channel.expect_values();
    Offer offer = giver.offer();
    offer.mac = token.mac_of(nonces, offer);
    channel.send(std::move(offer));
    transfer.landing.lines = giver.serve(channel, progress).lines;
    transfer.traffic = giver.traffic();
  });
  return transfer;
}

}  // namespace toco::sharing
