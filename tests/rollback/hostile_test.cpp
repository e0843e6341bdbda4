// What a faulty or lying peer can send. The peers here are the test's own, on the simulated network.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <zstd.h>

#include <limits>

#include "tests/rollback/simulation.h"
#include "vm/store/encoding.h"

namespace toco::rollback {
namespace {

using namespace std::string_literals;
using network::Lane;
using ::testing::HasSubstr;
using ::testing::Not;

std::string noise(std::mt19937_64& random, std::size_t longest) {
  std::string bytes(random() % longest, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random() % 4 == 0 ? random() : random() % 8);
  return bytes;
}

/// A game of the host and an honest guest, whose third seat the test takes.
class Hostile : public ::testing::Test {
 protected:
  void enter(bool plays = true) {
    game.run(1s);
    link = game.network.link();
    line = game.network.newest();
    stream = {};
    say(Hello{NodeOptions().identity, plays});
    game.run(1s);
  }
  void say(const Message& message) { link->send(line, Lane::Control, write_message(message)); }

  /// Sends what is in the stream for that long, and gives the host's farewell if one comes.
  std::string talk(Time time) {
    std::string farewell;
    for (const Time end = game.network.now + time; game.network.now < end; game.run(8ms)) {
      for (const std::string& packet : stream.packets(game.network.now, 0))
        link->send(line, Lane::Inputs, packet);
      for (const network::LinkEvent& event : link->poll({})) {
        if (event.lane == Lane::Inputs) stream.receive(event.bytes, game.network.now);
        const std::optional<Message> message = read_message(event.bytes);
        if (message && std::holds_alternative<Farewell>(*message))
          farewell = std::get<Farewell>(*message).reason;
      }
    }
    return farewell;
  }

  /// A turn that gives one input.
  static std::string turn_with(std::string_view input, const std::string& value) {
    const Ports ports(tally().program);
    const auto channels = ports.players().channels();
    std::string bytes = "\1";
    store::append_count(bytes, std::ranges::find(channels, input, &Channel::name) - channels.begin());
    store::append_count(bytes, value.size());
    return bytes + value;
  }

  void TearDown() override {
    const std::int32_t before = honest.peer->confirmed();
    game.run(2s);
    EXPECT_GT(honest.peer->confirmed(), before + 80);
    expect_agreement(host, honest);
    EXPECT_EQ(shown(host.machine, "presses"), "[0, 2, 0, 0, 0, 0, 0, 0]");
  }

  Simulation game;
  Node& host = game.host({.rules = {.seats = 3}});
  Node& honest = game.join({.script = presses(100, 140, 20)});
  std::unique_ptr<network::Link> link;
  network::PeerId line{};
  Stream stream;
};

TEST_F(Hostile, AFaultyInputIsRefusedWithItsCause) {
  const auto floats = [](float x) {
    const std::array<float, 2> both{x, 0};
    return std::string(reinterpret_cast<const char*>(both.data()), sizeof both);
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {turn_with("input.pointers", floats(std::numeric_limits<float>::quiet_NaN())), "not finite"},
      {turn_with("input.wheels", floats(std::numeric_limits<float>::infinity())), "not finite"},
      {turn_with("input.pointers", floats(1) + "x"), "goes on after its end"},
      {turn_with("input.keys", "\1\xff\x7f"), "has a case that Key lacks"},
      {turn_with("input.keys", "\xff\xff\xff\xff\x07"), "too many items"},
      {turn_with("input.keys", "\5\1"), "cut short"},
      {turn_with("input.keys", std::string(9000, '\1')), "too large"},
      {turn_with("input.pads", "\2"), "neither true nor false"},
      {turn_with("weather", "\1\0\0\0"s), "an input that it cannot give"},
      {"\0"s, "that of an empty seat"},
      {std::string(largest_player_turn + 1, '\1'), "too large"}};
  for (const auto& [turn, cause] : cases) {
    enter();
    stream.push(0, turn);
    EXPECT_THAT(talk(3s), HasSubstr(cause));
  }
  EXPECT_THAT(host.told, HasSubstr("player 3 is dropped for an input"));
  EXPECT_EQ(shown(host.machine, "comings"), "2");
}

TEST_F(Hostile, NobodySpeaksForAnotherSeatOrForTheHost) {
  for (const std::size_t kind : {std::size_t{1}, std::size_t{3}, hash_record}) {
    enter();
    stream.push(kind, "\1");
    EXPECT_THAT(talk(1s), HasSubstr("not for a seat of its own"));
  }
  enter(false);
  stream.push(0, "\1");
  EXPECT_THAT(talk(1s), HasSubstr("not for a seat of its own"));
}

TEST_F(Hostile, InputsOutsideTheWindowAreRefused) {
  enter();
  // These are for ticks that were confirmed seconds ago, and hold Space on every other one.
  game.run(3s);
  const Machine& machine = host.machine;
  const Type& key = *machine.find_input("input.keys")->type->item->item;
  std::string space = "\1";
  store::append_count(space, key.find("space") - key.fields.data());
  for (int tick = 0; tick < 100; ++tick)
    stream.push(0, turn_with("input.keys", tick % 2 == 0 ? space : "\0"s));
  EXPECT_EQ(talk(1s), "");
  EXPECT_EQ(shown(machine, "comings"), "2");
  for (int tick = 0; tick < 1000; ++tick) stream.push(0, "");
  EXPECT_THAT(talk(1s), HasSubstr("too far in the future"));
}

TEST_F(Hostile, APlayerWhoIsAlwaysTooLateLosesTheSeat) {
  enter();
  for (int tick = 0; tick < 50; ++tick) stream.push(0, "\1");
  std::string farewell;
  for (int second = 0; second < 9 && farewell.empty(); ++second) {
    stream.push(0, "");
    farewell = talk(1s);
  }
  EXPECT_THAT(farewell, HasSubstr("come too late"));
}

TEST_F(Hostile, AFloodOfLargeInputsIsCutOff) {
  enter();
  for (int tick = 0; tick < 40; ++tick) {
    // A pad: connected, 12 bytes of numbers, a name of 8000 bytes, and 12 more.
    stream.push(0, turn_with("input.pads", "\1" + std::string(12, '\0') + "\xc0\x3e" +
                                               std::string(8000, 'a') + std::string(12, '\0')));
  }
  EXPECT_THAT(talk(10s), HasSubstr("the limit on bytes"));
}

TEST_F(Hostile, NoiseOnEveryLaneChangesNothing) {
  std::mt19937_64 random(5);
  for (int round = 0; round < 6; ++round) {
    enter(round % 2 == 0);
    for (int k = 0; k < 3000; ++k) link->send(line, static_cast<Lane>(k % 3), noise(random, 60));
    for (int k = 0; k < 1000; ++k)
      link->send(line, Lane::Inputs, write_packet({.offset = 1 + k * 61, .bytes = std::string(1000, 'x')}));
    say(Start{.tick = 5});
    say(Admitted{.seat = 0});
    say(Hello{NodeOptions().identity});
    say(Finding{"none"});
    talk(500ms);
    say(Farewell{});
  }
  EXPECT_THAT(host.told, Not(HasSubstr("desync")));
}

TEST_F(Hostile, FalseAlarmsEndNobodyElsesGameAndFillNoDisk) {
  for (int round = 0; round < 8; ++round) {
    enter();
    say(Desync{round == 0 ? 1'000'000 : host.peer->confirmed() - 1});
    game.run(500ms);
    say(Finding{"\x1b[2J" + std::string(100'000, 'x')});
    EXPECT_EQ(talk(1s), "the states differ");
  }
  EXPECT_THAT(host.told, Not(HasSubstr("\x1b")));
  EXPECT_LT(host.told.size(), 10'000);
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(game.sandbox.folder)), 4);
}

TEST_F(Hostile, AConnectionThatSaysNothingIsClosed) {
  link = game.network.link();
  line = game.network.newest();
  EXPECT_EQ(talk(11s), "no request to join came");
}

TEST_F(Hostile, AnotherProtocolIsRefusedAtOnce) {
  for (const Lane lane : {Lane::Control, Lane::Bulk}) {
    link = game.network.link();
    line = game.network.newest();
    link->send(line, lane, "give me the project");
    EXPECT_EQ(talk(1s), "what came was no request to join a game");
  }
}

TEST(FaultyHost, AGuestSaysWhatIsWrong) {
  const auto ending = [](std::int32_t tick, const std::string& state, std::size_t kind,
                         const std::string& body) {
    Simulation game;
    game.network.loss = 0;
    const std::unique_ptr<network::Link> link = game.network.link();
    Node& guest = game.join();
    link->send(guest.line, Lane::Control, write_message(Admitted{.seat = 1}));
    link->send(guest.line, Lane::Control, write_message(Start{.tick = tick}));
    if (tick > 0) link->send(guest.line, Lane::Bulk, "\1" + state);
    game.run(500ms);
    Stream stream;
    stream.push(kind, body);
    link->send(guest.line, Lane::Inputs, stream.packets(1s, 0).at(0));
    game.run(500ms);
    return guest.peer->ending();
  };
  EXPECT_THAT(ending(5, "no state", 0, ""), HasSubstr("the host's state cannot be used"));
  EXPECT_THAT(ending(0, "", hash_record, "abcd"), HasSubstr("a hash comes before its tick"));
  EXPECT_THAT(ending(0, "", 7, ""), HasSubstr("a seat that the game lacks"));
  EXPECT_THAT(ending(0, "", 0, "\1\77"), HasSubstr("an input that it cannot give"));
}

TEST(FaultyHost, AFewBytesCannotAskForMillionsOfValues) {
  std::string stream = store::to_stream(store::Value::cell({}));
  stream.resize(stream.size() - sizeof(store::Hash) - 1);
  store::append_count(stream, most_shared_parts);
  stream.append(2 * most_shared_parts, '\0');
  stream += store::view(store::hash_of(stream));
  std::string packed(1000, '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), stream.data(), stream.size(), 1));
  Machine machine(tally().program, {.threads = 1});
  EXPECT_THAT([&] { snapshot_with(packed, 1, machine); },
              ::testing::ThrowsMessage<Error>(HasSubstr("too large")));
}

TEST(Stream, RecordsOfAnySizeArriveOnceAndInOrder) {
  std::mt19937_64 random(9);
  std::array<Stream, 2> ends;
  std::multimap<Time, std::pair<std::size_t, std::string>> on_the_way;
  std::vector<std::string> sent;
  std::vector<std::string> got;
  for (Time now = 1s; now < 2min; now += 5ms) {
    if (sent.size() < 2000)
      ends[0].push(3, sent.emplace_back(noise(random, sent.size() % 100 == 0 ? 30'000 : 40)));
    for (const std::size_t from : {0, 1}) {
      for (const std::string& packet : ends.at(from).packets(now, 0)) {
        ASSERT_LE(packet.size(), network::largest_message(Lane::Inputs));
        for (auto copies = random() % 5 == 0 ? 0 : 1 + random() % 2; copies > 0; --copies)
          on_the_way.emplace(now + 20ms + Time(random() % 100'000), std::pair(1 - from, packet));
      }
    }
    while (!on_the_way.empty() && on_the_way.begin()->first <= now) {
      const auto [to, packet] = on_the_way.extract(on_the_way.begin()).mapped();
      ends.at(to).receive(packet, now);
      while (const auto record = ends.at(to).pop(30'000)) got.emplace_back(record->body);
    }
  }
  EXPECT_TRUE(got == sent) << got.size() << " arrived";
  EXPECT_EQ(ends[0].backlog(), 0);
}

TEST(Values, WhateverPassesTheCheckCanBeMadeAndPackedAgain) {
  const Build build = build_of(R"(
type Shape = enum {none, dot: vec2, word: text, many: [[bool]]}
in thing: {shape: Shape, grid: [u8, 2], names: [text]}
out thing
)");
  const Type& type = *build.program->info().inputs.at(0).type;
  Heap heap;
  std::mt19937_64 random(3);
  int good = 0;
  for (int round = 0; round < 100'000; ++round) {
    std::string bytes(random() % 10, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random() % 4);
    if (!fault_of(bytes, type, Origin::Player).empty()) continue;
    ++good;
    std::vector<Word> leaves(type.leaves.size());
    unpack(bytes, type, heap, leaves);
    ASSERT_EQ(pack(type, leaves.data()), bytes);
    release(type.leaves, leaves.data());
  }
  EXPECT_GT(good, 100);
  EXPECT_EQ(heap.live_bytes(), 0);
}

}  // namespace
}  // namespace toco::rollback
