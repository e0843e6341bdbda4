#include "runtime/network/link.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <set>

#include "runtime/network/keep_alive.h"
#include "tests/link/fixture.h"
#include "vm/error.h"

namespace toco::network {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Links = LinkFixture;

auto refuses(const std::string& words) { return testing::ThrowsMessage<Error>(HasSubstr(words)); }

TEST(Addresses, APortAloneIsOnLoopback) {
  EXPECT_EQ(parse_address("7000"), (Address{"127.0.0.1", 7000}));
  EXPECT_EQ(parse_address("localhost:65535"), (Address{"localhost", 65535}));
  EXPECT_EQ(to_string(parse_address("127.0.0.1:0")), "127.0.0.1:0");
}

TEST(Addresses, MistakesAreNamed) {
  const std::pair<const char*, const char*> mistakes[] = {{"", "write HOST:PORT"},
                                                          {"localhost", "write HOST:PORT"},
                                                          {"127.0.0.1", "write HOST:PORT"},
                                                          {"65536", "from 0 to 65535"},
                                                          {"localhost:", "from 0 to 65535"},
                                                          {"localhost:-1", "from 0 to 65535"},
                                                          {":7000", "no host"},
                                                          {"[::1]:7000", "IPv4"},
                                                          {" localhost:1", "letters"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT([&] { parse_address(mistake.first); }, refuses(mistake.second)) << mistake.first;
}

TEST_F(Links, BothSidesAreOnLoopbackWithTheCarriedLibrary) {
  End& server = host();
  EXPECT_EQ(server.link->address().host, "127.0.0.1");
  EXPECT_EQ(client(server).link->address().host, "127.0.0.1");
  std::ifstream file("/proc/self/maps");
  const std::string maps(std::istreambuf_iterator<char>(file), {});
  EXPECT_THAT(maps, HasSubstr("memfd:libenet"));
}

TEST_F(Links, ListeningAndConnectingNameTheirMistakes) {
  const End& server = host();
  EXPECT_THAT([&] { listen(server.link->address(), 1); }, refuses("the port is in use"));
  EXPECT_THAT([] { listen({}, 0); }, refuses("1 to 1000"));
  EXPECT_THAT([] { connect({}); }, refuses("name the host's port"));
}

TEST_F(Links, EachLaneCarriesEverySizeUpToItsLimit) {
  End& server = host();
  End& player = client(server);
  for (const Lane lane : {Lane::Inputs, Lane::Control, Lane::Bulk}) {
    std::vector<std::string> sent;
    for (const std::size_t size : {0UL, 1UL, 1199UL, 1200UL, 1201UL, 2400UL, largest_message(lane)})
      if (size <= largest_message(lane)) sent.push_back(random_bytes(size));
    for (const End* end : {&server, &player})
      for (const std::string& message : sent) end->send(lane, message);
    until([&] { return server.messages[lane].size() + player.messages[lane].size() == 2 * sent.size(); });
    EXPECT_TRUE(server.messages[lane] == sent && player.messages[lane] == sent);
    until([&] { return server.link->backlog(server.peers[0], lane) == 0; });
    EXPECT_THAT([&] { player.send(lane, std::string(largest_message(lane) + 1, 'x')); },
                refuses("too large"));
  }
}

TEST_F(Links, MorePiecesThanSequenceNumbersArriveInOrder) {
  End& server = host();
  End& player = client(server);
  std::vector<std::string> sent;
  for (int i = 0; i < 70'000; ++i) server.send(Lane::Bulk, sent.emplace_back(std::to_string(i)));
  until([&] { return player.messages[Lane::Bulk].size() == sent.size(); });
  EXPECT_TRUE(player.messages[Lane::Bulk] == sent);
}

TEST_F(Links, ClosingDeliversControlAndThenTheReason) {
  End& server = host();
  End& player = client(server, relay(server, {.delay = 5ms, .jitter = 5ms, .loss = 0.1}).port());
  const std::string last = random_bytes(20'000);
  server.send(Lane::Control, last);
  server.link->close(server.peers[0], "time for \x1b[2Jbed");
  player.send(Lane::Control, "too late");
  until([&] { return !player.reasons.empty(); });
  EXPECT_THAT(player.messages[Lane::Control], ElementsAre(last));
  EXPECT_THAT(player.reasons, ElementsAre("time for  [2Jbed"));
  player.send(Lane::Control, "to nobody");
  pass(100ms);
  EXPECT_THAT(server.reasons, IsEmpty());
  EXPECT_THAT(server.messages[Lane::Control], IsEmpty());
}

TEST_F(Links, ALinkThatIsDestroyedDeliversWhatIsReliable) {
  End& server = host();
  End& player = client(server);
  player.send(Lane::Bulk, std::string(5000, 'b'));
  player.send(Lane::Control, "c");
  const std::jthread leaving([link = std::move(player.link)]() mutable { link.reset(); });
  until([&] { return !server.reasons.empty(); });
  EXPECT_THAT(server.messages[Lane::Bulk], ElementsAre(std::string(5000, 'b')));
  EXPECT_THAT(server.messages[Lane::Control], ElementsAre("c"));
  EXPECT_THAT(server.reasons[0], HasSubstr("closed the connection"));
}

TEST_F(Links, AFullHostSaysSoUntilASeatIsFree) {
  End& server = host(1);
  End& first = client(server);
  const End& second = caller(server.port());
  until([&] { return !second.reasons.empty(); });
  EXPECT_THAT(second.reasons, ElementsAre("the host is full"));
  EXPECT_THAT(second.peers, IsEmpty());

  first.link->close(first.peers[0], "bye");
  until([&] { return !server.reasons.empty(); });
  client(server);
  ASSERT_EQ(server.peers.size(), 2U);
  EXPECT_NE(server.peers[0], server.peers[1]);
}

TEST_F(Links, OneAddressCannotTakeEverySeat) {
  End& server = host(40);
  for (int i = 0; i < 32; ++i) client(server);
  const End& extra = caller(server.port());
  until([&] { return !extra.reasons.empty(); });
  EXPECT_THAT(extra.reasons[0], HasSubstr("too many connections from this address"));
}

// One test, so that they share the wait.
TEST_F(Links, SilenceEndsAConnectionUnlessItIsBriefOrKeptAlive) {
  const test::UdpSocket nobody;
  const End& lonely = caller(nobody.port());

  End& server = host();
  End& busy = client(server);
  const std::string block = random_bytes(largest_message(Lane::Bulk));
  for (int i = 0; i < 24; ++i) server.send(Lane::Bulk, block);
  test::Relay& broken = relay(server);
  const End& lost = client(server, broken.port());
  test::Relay& shaky = relay(server);
  End& patient = client(server, shaky.port());
  {
    const KeepAlive keep_alive(*busy.link);
    stalled = &busy;
    broken.cut();
    shaky.cut();
    server.send(Lane::Control, "still there?");
    pass(3s);
    shaky.restore();
    until([&] { return !lost.reasons.empty() && !server.reasons.empty() && !lonely.reasons.empty(); });
    pass(500ms);
    stalled = nullptr;
  }
  until([&] { return busy.messages[Lane::Bulk].size() == 24 && !patient.messages[Lane::Control].empty(); });
  EXPECT_THAT(lonely.reasons, ElementsAre(HasSubstr("nobody answers at 127.0.0.1:")));
  EXPECT_THAT(lonely.peers, IsEmpty());
  EXPECT_THAT(lost.reasons, ElementsAre(HasSubstr("stopped answering")));
  EXPECT_THAT(server.reasons, ElementsAre(HasSubstr("stopped answering")));
  EXPECT_THAT(busy.reasons, IsEmpty());
  EXPECT_THAT(patient.reasons, IsEmpty());
}

TEST_F(Links, ReliableLanesSurviveABadLine) {
  End& server = host();
  const test::Line line{.delay = 150ms, .jitter = 30ms, .loss = 0.1, .duplication = 0.05, .reordering = 0.1};
  End& player = client(server, relay(server, line).port());
  std::vector<std::string> control, bulk;
  for (int i = 0; i < 50; ++i) player.send(Lane::Control, control.emplace_back(random_bytes(random() % 500)));
  for (int i = 0; i < 4; ++i) server.send(Lane::Bulk, bulk.emplace_back(random_bytes(25'000)));
  until(
      [&] { return server.messages[Lane::Control].size() >= 50 && player.messages[Lane::Bulk].size() >= 4; });
  EXPECT_TRUE(server.messages[Lane::Control] == control && player.messages[Lane::Bulk] == bulk);
  EXPECT_GE(server.link->round_trip(server.peers[0]), 230ms);
}

TEST_F(Links, NoInputIsHeldBackWhenTheRoundTripVaries) {
  End& server = host();
  End& player = client(server, relay(server, {.delay = 40ms, .jitter = 40ms}).port());
  for (int i = 0; i < 300; ++i) {
    player.send(Lane::Inputs, std::to_string(i));
    player.send(Lane::Control, "");
    pass(3ms);
  }
  until([&] { return server.messages[Lane::Inputs].size() == 300; });
  const std::vector<std::string>& inputs = server.messages[Lane::Inputs];
  EXPECT_EQ(std::set(inputs.begin(), inputs.end()).size(), 300U);
}

// Sent at once, the data would overflow the line's queue, and the inputs would wait behind it or be lost.
TEST_F(Links, InputsAndControlGoBeforeBulkOfAnyPeerOnAFullLine) {
  End& server = host();
  const test::Relay& line =
      relay(server, {.delay = 10ms, .bytes_per_second = 400'000, .queue_bytes = 300'000});
  End& first = client(server, line.port());
  End& second = client(server, line.port());
  End& player = client(server, line.port());
  for (const PeerId peer : {server.peers[0], server.peers[1]}) {
    for (int i = 0; i < 50; ++i) server.link->send(peer, Lane::Bulk, std::string(10'000, 'b'));
    server.link->send(peer, Lane::Control, std::string(10'000, 'c'));
  }
  until([&] { return !first.messages[Lane::Control].empty() && !second.messages[Lane::Control].empty(); });
  const auto blocks = [&] { return first.messages[Lane::Bulk].size() + second.messages[Lane::Bulk].size(); };
  EXPECT_LT(blocks(), 40U);

  std::size_t inputs = 0;
  for (; blocks() < 100; ++inputs) {
    ASSERT_LT(inputs, 10'000U);
    server.send(Lane::Inputs, "i");
    pass(10ms);
  }
  until([&] { return player.messages[Lane::Inputs].size() == inputs; });
  EXPECT_EQ(line.to_clients().dropped, 0U);
  EXPECT_LT(line.to_clients().mean_queue, 50'000);
}

TEST_F(Links, APeerThatTakesNothingIsDroppedAtTheLargestBacklog) {
  End& server = host();
  stalled = &client(server);
  const std::string block(largest_message(Lane::Control), 'x');
  for (std::size_t sent = 0; sent < largest_backlog(Lane::Control); sent += block.size()) {
    EXPECT_EQ(server.link->backlog(server.peers[0], Lane::Control), sent);
    server.send(Lane::Control, block);
  }
  server.send(Lane::Control, block);
  EXPECT_EQ(server.link->backlog(server.peers[0], Lane::Control), 0U);
  server.poll();
  EXPECT_THAT(server.reasons, ElementsAre(HasSubstr("too far behind")));
  stalled = nullptr;
}

TEST_F(Links, TheRelayLosesRepeatsAndReordersAsItsSeedSays) {
  const auto carry = [&](std::uint64_t seed) {
    const test::UdpSocket server, sender;
    const test::Relay line(server.port(), {.loss = 0.2, .duplication = 0.2, .reordering = 0.2, .seed = seed});
    for (int i = 0; i < 100; ++i) sender.send(line.port(), std::to_string(100 + i));
    std::vector<std::string> got;
    until([&] {
      for (std::string bytes; server.receive(bytes);) got.push_back(bytes);
      return std::set(got.begin(), got.end()).size() + line.to_server().dropped == 100;
    });
    EXPECT_FALSE(std::ranges::is_sorted(got));
    EXPECT_GT(got.size(), 100 - line.to_server().dropped);
    EXPECT_NEAR(static_cast<double>(line.to_server().dropped), 20, 12);
    return std::set(got.begin(), got.end());
  };
  EXPECT_EQ(carry(1), carry(1));
  EXPECT_NE(carry(1), carry(2));
}

TEST_F(Links, TheRelayCutsTheLineAfterSoManyBytes) {
  const test::UdpSocket server, sender;
  test::Relay line(server.port());
  line.cut_after(25);
  for (int i = 0; i < 5; ++i) sender.send(line.port(), "ten bytes.");
  until([&] { return line.to_server().dropped == 2; });
  EXPECT_TRUE(line.is_cut());
  EXPECT_EQ(line.bytes(), 30U);
}

}  // namespace
}  // namespace toco::network
