#include "runtime/network/link.h"

#include <arpa/inet.h>
#include <poll.h>

#include <algorithm>
#include <exception>
#include <map>
#include <optional>
#include <ranges>
#include <span>
#include <utility>

#include "runtime/network/connection.h"
#include "runtime/network/datagram.h"
#include "runtime/network/handshakes.h"
#include "runtime/network/resend.h"
#include "runtime/network/socket.h"
#include "vm/error.h"

namespace toco::network {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_seats = 1000;
constexpr std::size_t most_from_one_machine = 32;
/// Room for connections that are being refused, beside those that are being closed.
constexpr std::size_t spare_slots = 16;

/// These bound the work of one call, whatever arrives.
constexpr std::uint32_t most_datagrams = 2048;
constexpr int most_reads = 256;
constexpr std::size_t most_events = 4096;
constexpr std::size_t most_event_bytes = std::size_t{4} << 20;
constexpr std::size_t most_unsent_inputs = 256;

constexpr auto longest_goodbye = 2s;

struct DestroyPacket {
  void operator()(ENetPacket* packet) const { TOCO_ENET(packet_destroy)(packet); }
};

class EnetLink final : public Link {
 public:
  /// With no seats, it accepts nobody.
  EnetLink(const ENetAddress& address, std::size_t seats)
      : host_(open_socket(address, seats == 0 ? 1 : 2 * seats + spare_slots + Handshakes::most)),
        seats_(seats) {
    host_->duplicatePeers = 2 * most_from_one_machine + spare_slots + Handshakes::most;
    host_->intercept = [](ENetHost*, ENetEvent*) { return reader->admits_datagram() ? 0 : 1; };
  }

  ~EnetLink() override {
    try {
      seats_ = 0;
      for (Connection& connection : connections()) connection.close({}, true);
      const Clock::time_point deadline = Clock::now() + longest_goodbye;
      for (exchange(); !connections_.empty() && Clock::now() < deadline; exchange()) wait(1ms);
    } catch (const std::exception&) {
      // Without memory for a farewell, the peers still get the notice that a connection's destructor sends.
    }
  }

  void call(const ENetAddress& address, std::string name) {
    ENetPeer* peer = TOCO_ENET(host_connect)(host_.get(), &address, lane_count, link_mark + link_version);
    if (peer == nullptr) throw Error("cannot connect to " + name);
    add(*peer, std::move(name));
    exchange();
  }

  void send(PeerId peer, Lane lane, std::string_view bytes) override {
    if (bytes.size() > largest_message(lane))
      throw Error("a message of " + std::to_string(bytes.size()) +
                  " bytes is too large to send; the limit is " + std::to_string(largest_message(lane)));
    if (const auto found = connections_.find(peer); found != connections_.end())
      found->second.send(lane, bytes);
    if (lane == Lane::Inputs && ++unsent_inputs_ >= most_unsent_inputs) transmit();
  }

  std::vector<LinkEvent> poll(Duration patience) override {
    const Clock::time_point deadline = Clock::now() + std::clamp<Duration>(patience, 0s, 24h);
    while (true) {
      exchange();
      std::vector<LinkEvent> events = take_events();
      const Clock::duration left = deadline - Clock::now();
      if (!events.empty() || left <= 0s || wait(std::min(left, time_to_next_duty())) < 0) return events;
    }
  }

  void flush() override { exchange(); }

  void close(PeerId peer, std::string_view reason) override {
    if (const auto found = connections_.find(peer); found != connections_.end())
      found->second.close(reason, false);
  }

  [[nodiscard]] Duration round_trip(PeerId peer) const override {
    const auto found = connections_.find(peer);
    return found == connections_.end() ? Duration{} : found->second.round_trip();
  }

  [[nodiscard]] std::size_t backlog(PeerId peer, Lane lane) const override {
    const auto found = connections_.find(peer);
    return found == connections_.end() ? 0 : found->second.backlog(lane);
  }

  [[nodiscard]] Address address() const override { return to_address(host_->address); }

 private:
  using Connections = std::map<PeerId, Connection>;

  std::ranges::elements_view<std::ranges::ref_view<Connections>, 1> connections() {
    return std::views::values(connections_);
  }

  Connection& add(ENetPeer& peer, std::string name) {
    const PeerId id{++last_id_};
    return connections_.try_emplace(id, id, peer, std::move(name)).first->second;
  }

  /// Reads what has arrived, and then sends what may be sent.
  void exchange() {
    const std::uint32_t before = host_->totalReceivedPackets;
    int reads = 0;
    do service();
    while (++reads < most_reads && host_->totalReceivedPackets - before < most_datagrams && wait(0s) > 0);

    bool resending = handshakes_.advance();
    for (Connection& connection : connections()) resending |= connection.advance();
    if (resending) service();
    transmit();
    std::erase_if(connections_, [](const auto& entry) { return entry.second.finished(); });
  }

  void service() {
    for (ENetPeer& peer : std::span(host_->peers, host_->peerCount)) hold_resends(peer);
    reader = this;
    // A failure is that of one datagram: too large to read, or with no route.
    TOCO_ENET(host_service)(host_.get(), nullptr, 0);
    for (ENetEvent event; TOCO_ENET(host_check_events)(host_.get(), &event) > 0;) handle(event);
  }

  void transmit() {
    unsent_inputs_ = 0;
    TOCO_ENET(host_flush)(host_.get());
  }

  /// Positive if a datagram can be read, and negative if a signal came.
  int wait(Clock::duration time) const {
    pollfd socket{host_->socket, POLLIN, 0};
    const timespec limit{time / 1s, time % 1s / 1ns};
    return ppoll(&socket, 1, &limit, nullptr);
  }

  Clock::duration time_to_next_duty() {
    if (std::ranges::any_of(connections(), &Connection::waits_to_send)) return 1ms;
    return connections_.empty() && handshakes_.empty() ? 1000ms : 10ms;
  }

  bool admits_datagram() {
    const ENetAddress& sender = host_->receivedAddress;
    // No answer can be sent to port 0.
    if (sender.port == 0) return false;
    const Datagram datagram = inspect_datagram(*host_, {host_->receivedData, host_->receivedDataLength});
    if (datagram.kind == Datagram::Kind::Refused) return false;
    if (datagram.kind == Datagram::Kind::Request) return seats_ > 0 && handshakes_.admit(sender);

    if (sender.host != datagram.peer->address.host || sender.port != datagram.peer->address.port)
      return false;
    auto* connection = static_cast<Connection*>(datagram.peer->data);
    if (connection == nullptr) return true;
    if (datagram.sent_at)
      connection->note_transit(static_cast<std::uint16_t>(arrival_time(*host_) - *datagram.sent_at));
    return datagram.kind == Datagram::Kind::Upkeep || !connection->congested();
  }

  void handle(const ENetEvent& event) {
    const std::unique_ptr<ENetPacket, DestroyPacket> packet(event.packet);
    auto* connection = static_cast<Connection*>(event.peer->data);
    if (connection == nullptr) {
      if (event.type == ENET_EVENT_TYPE_CONNECT) answer(*event.peer, event.data);
    } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
      connection->receive(static_cast<Lane>(event.channelID), *packet);
    } else if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
      connection->disconnected(event.data);
    } else if (event.peer->channelCount != lane_count) {
      connection->refuse_protocol();
    }
  }

  void answer(ENetPeer& peer, std::uint32_t greeting) {
    const std::uint32_t version = greeting - link_mark;
    if (version > 0xFF || peer.channelCount != lane_count)
      return TOCO_ENET(peer_disconnect_now)(&peer, static_cast<enet_uint32>(Ending::Malformed));

    std::size_t seated = 0, neighbours = 0, closing = 0;
    for (const Connection& connection : connections()) {
      if (connection.closing()) ++closing;
      if (connection.closing() || connection.finished()) continue;
      ++seated;
      if (connection.comes_from(peer.address.host)) ++neighbours;
    }
    if (closing >= std::min(seats_, most_from_one_machine) + spare_slots)
      connections_.erase(
          std::ranges::find_if(connections_, [](const auto& e) { return e.second.closing(); }));

    Connection& connection = add(peer, to_string(to_address(peer.address)));
    if (version != link_version)
      connection.close("the host speaks version " + std::to_string(link_version) +
                           " of Toco's network protocol, and this program version " + std::to_string(version),
                       false);
    else if (seated >= seats_)
      connection.close("the host is full", false);
    else if (neighbours >= most_from_one_machine)
      connection.close("the host has too many connections from this address", false);
    else
      connection.welcome();
  }

  /// One from each peer in turn, so that none crowds the others out.
  std::vector<LinkEvent> take_events() {
    std::vector<LinkEvent> events;
    std::size_t bytes = 0;
    for (bool more = true; more && events.size() < most_events && bytes < most_event_bytes;) {
      more = false;
      for (Connection& connection : connections()) {
        std::optional<LinkEvent> event = connection.take_event();
        if (!event) continue;
        more = true;
        bytes += event->bytes.size();
        events.push_back(std::move(*event));
      }
    }
    return events;
  }

  /// The link that is in ENet on this thread, as ENet's callback has no pointer of ours.
  static inline thread_local EnetLink* reader = nullptr;

  Socket host_;
  std::size_t seats_;
  Handshakes handshakes_{*host_};
  Connections connections_;
  std::uint32_t last_id_ = 0;
  std::size_t unsent_inputs_ = 0;
};

}  // namespace

std::unique_ptr<Link> listen(const Address& address, std::size_t most_peers) {
  if (most_peers < 1 || most_peers > most_seats)
    throw Error("a host can wait for 1 to " + std::to_string(most_seats) + " peers, not " +
                std::to_string(most_peers));
  return std::make_unique<EnetLink>(resolve(address), most_peers);
}

std::unique_ptr<Link> connect(const Address& address) {
  if (address.port == 0) throw Error("cannot connect to " + to_string(address) + ": name the host's port");
  const ENetAddress host = resolve(address);
  if (host.host == ENET_HOST_ANY || host.host == ENET_HOST_BROADCAST)
    throw Error("cannot connect to " + to_string(address) + ": name the address of one machine");
  // A socket for a host on this machine cannot be reached from another.
  const bool loopback = ntohl(host.host) >> 24 == 127;
  auto link = std::make_unique<EnetLink>(ENetAddress{htonl(loopback ? INADDR_LOOPBACK : INADDR_ANY), 0}, 0);
  link->call(host, to_string(address));
  return link;
}

}  // namespace toco::network
