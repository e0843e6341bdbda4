// What a listener does with bytes and peers that no link would send it.
#include <gmock/gmock.h>
#include <malloc.h>

#include <algorithm>
#include <deque>

#include "runtime/network/datagram.h"
#include "runtime/network/socket.h"
#include "runtime/network/wire.h"
#include "tests/link/fixture.h"

namespace toco::network {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Under a sanitizer, which has its own allocator, this does not change.
std::ptrdiff_t memory_in_use() {
  const struct mallinfo2 info = mallinfo2();
  return static_cast<std::ptrdiff_t>(info.uordblks + info.hblkhd);
}

std::string piece(PieceKind kind, const std::string& bytes = {}) { return static_cast<char>(kind) + bytes; }

/// ENet alone, which keeps to none of the link's rules.
struct BareClient {
  explicit BareClient(std::uint16_t port, std::uint32_t greeting = link_mark + link_version) {
    const ENetAddress address = resolve({.port = port});
    host->maximumPacketSize = ENET_HOST_DEFAULT_MAXIMUM_PACKET_SIZE;
    peer = TOCO_ENET(host_connect)(host.get(), &address, lane_count, greeting);
  }

  BareClient(const BareClient&) = delete;
  ~BareClient() { TOCO_ENET(peer_disconnect_now)(peer, 0); }

  /// Whether all that it sent has been acknowledged.
  [[nodiscard]] bool idle() const { return peer->reliableDataInTransit == 0; }

  void poll() {
    for (ENetEvent event; TOCO_ENET(host_service)(host.get(), &event, 0) > 0;) {
      if (event.type == ENET_EVENT_TYPE_DISCONNECT) ending = static_cast<Ending>(event.data);
      if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
      if (event.packet->flags & ENET_PACKET_FLAG_RELIABLE)
        received.emplace_back(reinterpret_cast<const char*>(event.packet->data), event.packet->dataLength);
      TOCO_ENET(packet_destroy)(event.packet);
    }
  }

  void send(Lane lane, const std::string& bytes) const {
    const enet_uint32 flags = lane == Lane::Inputs ? ENET_PACKET_FLAG_UNSEQUENCED : ENET_PACKET_FLAG_RELIABLE;
    ENetPacket* packet = TOCO_ENET(packet_create)(bytes.data(), bytes.size(), flags);
    if (TOCO_ENET(peer_send)(peer, static_cast<enet_uint8>(lane), packet) != 0)
      TOCO_ENET(packet_destroy)(packet);
  }

  Socket host = open_socket(resolve({}), 1);
  ENetPeer* peer = nullptr;
  std::vector<std::string> received;
  std::optional<Ending> ending;
};

class BadPeers : public LinkFixture {
 protected:
  void until(BareClient& bare, const std::function<bool()>& done) {
    LinkFixture::until([&] {
      bare.poll();
      return done();
    });
  }
  using LinkFixture::until;

  void greet(BareClient& bare) {
    until(bare, [&] { return !bare.received.empty(); });
  }

  void expect_service() {
    player.send(Lane::Control, "still here");
    until([&] { return std::ranges::count(server.messages[Lane::Control], "still here") == 1; });
    EXPECT_THAT(player.reasons, IsEmpty());
  }

  /// A well-formed request to connect.
  static std::string request() {
    const test::UdpSocket recorder;
    BareClient(recorder.port()).poll();
    std::string bytes;
    while (!recorder.receive(bytes)) std::this_thread::yield();
    return bytes;
  }

  End& server = host();
  End& player = client(server);
};

TEST_F(BadPeers, GarbageIsDropped) {
  const test::UdpSocket stranger;
  const std::string good = request();
  const std::ptrdiff_t before = memory_in_use();
  for (int i = 0; i < 6000; ++i) {
    std::string bytes = i % 2 == 0 ? random_bytes(random() % (i % 100 == 0 ? 9000 : 200)) : good;
    if (i % 2 == 1) bytes[random() % bytes.size()] ^= static_cast<char>(1 + random() % 255);
    if (i % 4 == 1) bytes.resize(random() % bytes.size());
    stranger.send(server.port(), bytes);
    if (i % 50 == 0) step();
  }
  expect_service();
  EXPECT_EQ(server.peers.size(), 1U);
  EXPECT_LT(memory_in_use() - before, 100'000);
  std::string answer;
  EXPECT_FALSE(stranger.receive(answer));
}

TEST_F(BadPeers, RequestsThatAreNeverConfirmedTakeNoSeat) {
  const std::string bytes = request();
  const std::deque<test::UdpSocket> strangers(200);
  const std::ptrdiff_t before = memory_in_use();
  for (int round = 0; round < 10; ++round) {
    for (const test::UdpSocket& stranger : strangers) stranger.send(server.port(), bytes);
    step();
  }
  EXPECT_LT(memory_in_use() - before, 100'000);
  client(server);
  EXPECT_EQ(server.peers.size(), 2U);
  expect_service();
}

TEST_F(BadPeers, RepeatedDatagramsAreDeliveredOnce) {
  End& other = client(server, relay(server, {.duplication = 1}).port());
  for (const char* text : {"a", "b"}) other.send(Lane::Control, text);
  other.link->close(other.peers[0], "done");
  until([&] { return !server.reasons.empty(); });
  EXPECT_THAT(server.messages[Lane::Control], ElementsAre("a", "b"));
  EXPECT_EQ(server.peers.size(), 2U);
}

TEST_F(BadPeers, AnotherVersionOrProtocolIsRefused) {
  BareClient newer(server.port(), link_mark + link_version + 1);
  greet(newer);
  EXPECT_THAT(newer.received, ElementsAre(piece(PieceKind::Farewell,
                                                "the host speaks version 1 of Toco's network protocol, "
                                                "and this program version 2")));
  BareClient foreign(server.port(), 0);
  until(foreign, [&] { return foreign.ending.has_value(); });
  EXPECT_EQ(foreign.ending, Ending::Malformed);
  EXPECT_EQ(server.peers.size(), 1U);

  BareClient confused(server.port());
  greet(confused);
  confused.send(Lane::Control, "hello");
  until(confused, [&] { return !server.reasons.empty(); });
  EXPECT_THAT(server.reasons, ElementsAre(HasSubstr("speaks another protocol")));
}

TEST_F(BadPeers, OversizedMessagesAreDropped) {
  BareClient bare(server.port());
  greet(bare);
  bare.send(Lane::Inputs, std::string(largest_message(Lane::Inputs) + 1, 'x'));
  bare.poll();
  const std::ptrdiff_t before = memory_in_use();
  for (int i = 0; i < 3000; ++i) bare.send(Lane::Bulk, piece(PieceKind::Part, std::string(piece_bytes, 'x')));
  until(bare, [&] { return bare.idle(); });
  EXPECT_LT(memory_in_use() - before, 1'000'000);
  bare.send(Lane::Bulk, piece(PieceKind::Last));
  bare.send(Lane::Bulk, piece(PieceKind::Last, "small"));
  until(bare, [&] { return !server.messages[Lane::Bulk].empty(); });
  EXPECT_THAT(server.messages[Lane::Bulk], ElementsAre("small"));
  EXPECT_THAT(server.messages[Lane::Inputs], IsEmpty());
}

TEST_F(BadPeers, FragmentsAndPiecesFarAheadAreNotKept) {
  BareClient bare(server.port());
  greet(bare);
  bare.peer->windowSize = 16 << 20;
  bare.peer->channels[static_cast<int>(Lane::Bulk)].outgoingReliableSequenceNumber = most_open_pieces;
  bare.send(Lane::Control, std::string(1 << 20, 'x'));
  for (int i = 0; i < 2000; ++i) bare.send(Lane::Bulk, piece(PieceKind::Last, std::string(1000, 'x')));
  const std::ptrdiff_t before = memory_in_use();
  for (int round = 0; round < 20; ++round) {
    bare.poll();
    step();
  }
  EXPECT_LT(memory_in_use() - before, 20'000);
  EXPECT_LT(before - memory_in_use(), 20'000) << "the sender was told that they arrived";
  expect_service();
}

TEST_F(BadPeers, AFloodOfControlEndsTheConnection) {
  BareClient bare(server.port());
  greet(bare);
  until(bare, [&] {
    // Many at once, but no further ahead than a sender may be, whenever the last have been acknowledged.
    for (int turn = 0; turn < 200 && server.reasons.empty(); ++turn) {
      if (bare.idle())
        for (int i = 0; i < 1000; ++i) bare.send(Lane::Control, piece(PieceKind::Last));
      bare.poll();
      server.poll();
    }
    return !server.reasons.empty();
  });
  EXPECT_THAT(server.reasons, ElementsAre(HasSubstr("too many messages")));
  expect_service();
}

TEST_F(BadPeers, TheLinksOwnControlIsNeverAFlood) {
  for (int i = 0; i < 5000; ++i) player.send(Lane::Control, "");
  until([&] { return server.messages[Lane::Control].size() == 5000 || !server.reasons.empty(); });
  EXPECT_THAT(server.reasons, IsEmpty());
}

TEST_F(BadPeers, AFloodOfInputsIsCutToTheLimit) {
  BareClient bare(server.port());
  greet(bare);
  const Clock::time_point start = Clock::now();
  for (int round = 0; round < 100; ++round) {
    for (int i = 0; i < 1000; ++i) bare.send(Lane::Inputs, "x");
    bare.poll();
    player.send(Lane::Inputs, "fair");
    step();
  }
  until([&] { return std::ranges::count(server.messages[Lane::Inputs], "fair") == 100; });
  const auto taken = static_cast<double>(std::ranges::count(server.messages[Lane::Inputs], "x"));
  EXPECT_GE(taken, 1000);
  EXPECT_LE(taken, 1000 + 4000 * (Seconds(Clock::now() - start).count() + 1));
}

TEST_F(BadPeers, AFloodThatNobodyPollsForIsBoundedAndCrowdsNobodyOut) {
  BareClient bare(server.port());
  greet(bare);
  bare.poll();
  for (int round = 0; round < 100; ++round) {
    if (bare.idle())
      for (int i = 0; i < 1000; ++i) bare.send(Lane::Bulk, piece(PieceKind::Last, "x"));
    bare.poll();
    server.link->flush();
  }
  player.send(Lane::Control, "fair");
  while (player.link->backlog(player.peers[0], Lane::Control) > 0) {
    player.link->flush();
    server.link->flush();
  }
  const std::vector<LinkEvent> events = server.link->poll({});
  ASSERT_EQ(events.size(), 4096U);
  EXPECT_TRUE(events[0].bytes == "fair" || events[1].bytes == "fair");
  EXPECT_LT(server.link->poll({}).size(), 3000U);
}

TEST_F(BadPeers, NoPartOfADatagramIsReadPastItsEnd) {
  BareClient bare(server.port());
  greet(bare);
  // A header for the first peer, with a checksum; a ping; an input of one byte; and the next piece of `Bulk`.
  const std::vector<std::uint8_t> whole{0, 0, 0, 0, 0, 0, 0x85, 0xFF, 0, 1, 0x49, 0, 0,
                                        0, 0, 1, 0, 1, 7, 0x86, 2,    0, 1, 0,    1, 7};
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    const std::vector<std::uint8_t> start(whole.data(), whole.data() + size);
    const Datagram::Kind expected = size == 10                 ? Datagram::Kind::Upkeep
                                    : size == 19 || size == 26 ? Datagram::Kind::Data
                                                               : Datagram::Kind::Refused;
    EXPECT_EQ(inspect_datagram(*bare.host, start).kind, expected) << size;
  }
}

}  // namespace
}  // namespace toco::network
