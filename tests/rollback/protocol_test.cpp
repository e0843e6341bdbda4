// Games on the simulated network, which has 150 ms of delay, jitter, 10% loss, repeats and reordering.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/rollback/simulation.h"
#include "vm/store/snapshot.h"

namespace toco::rollback {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::uint64_t hash_of(const Machine& machine) { return StateHasher(machine).hash(); }

void plant(Machine& machine) {
  const StateSlot& rocks = *std::ranges::find(machine.info().states, "rocks", &StateSlot::name);
  const Array* old = as_array(*machine.read(rocks));
  Array* changed = machine.heap().allocate(old->layout, old->extent);
  for (std::size_t i = 0; i < 8; ++i) changed->put(i % 2, i / 2, old->get(i % 2, i / 2));
  changed->put(0, 2, to_word(2.5F));
  machine.set_state(rocks, std::array{to_word(changed)});
}

TEST(Rollback, TwoPlayersEqualAnOfflineRunOfTheirScripts) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    Simulation game;
    game.network.random.seed(seed);
    Node& host = game.host({.patience = 5s}, {.script = presses(10, 900, 20), .end = 1000});
    Node& guest = game.join({.script = presses(15, 900, 20), .delay = 0, .end = 1000});
    ASSERT_TRUE(game.run_until([&] { return host.peer->gone() && guest.peer->gone(); }));
    expect_agreement(host, guest);
    EXPECT_EQ(guest.hashes.size(), 1000);
    EXPECT_EQ(guest.peer->ending(), "");

    std::string both = R"({"tick": 0, "network.seats": [true, true], "input.keys": [[], []]})";
    for (int tick = 10; tick < 900; tick += 20) {
      for (const auto& [later, keys] :
           {std::pair{0, R"(["space"], [])"}, {3, "[], []"}, {5, R"([], ["space"])"}, {8, "[], []"}})
        both += fmt::format("\n{{\"tick\": {}, \"input.keys\": [{}]}}", tick + later, keys);
    }
    Machine offline(tally().program, {.threads = 1});
    InputScript script(both, "both", offline);
    for (std::int32_t tick = 0; tick < 1000; ++tick) {
      script.feed(offline);
      offline.step();
      ASSERT_EQ(hash_of(offline), guest.hashes.at(tick)) << "after tick " << tick;
    }
    for (Node* node : {&host, &guest}) {
      EXPECT_GT(node->predictor.figures().rollbacks, 40);
      EXPECT_EQ(hash_of(node->predictor.machine()), hash_of(offline));
    }
  }
}

TEST(Rollback, TheFirstTickWaitsForAPlayerWhoIsSlowToStart) {
  Simulation game;
  Node& host = game.host({}, {.end = 1});
  Node& guest = game.join({.script = presses(0, 1, 1)});
  game.run(200ms);
  guest.frozen = true;
  game.run(3s);
  EXPECT_EQ(host.peer->head(), 0);
  guest.frozen = false;
  game.run(2s);
  EXPECT_EQ(shown(host.machine, "presses"), "[0, 1, 0, 0, 0, 0, 0, 0]");
  EXPECT_THAT(host.told, Not(HasSubstr("late")));
  expect_agreement(host, guest);
}

TEST(Rollback, APressShowsAtOnceAndARemoteOneBeforeItIsConfirmed) {
  Simulation game;
  Node& host = game.host({}, {.script = presses(200, 201, 1)});
  Node& guest = game.join({.script = presses(300, 301, 1)});
  ASSERT_TRUE(game.run_until([&] { return guest.peer->head() > 216; }));
  EXPECT_EQ(shown(guest.predictor.machine(), "presses"), "[1, 0, 0, 0, 0, 0, 0, 0]");
  EXPECT_LE(guest.peer->confirmed(), 205);
  ASSERT_TRUE(game.run_until([&] { return guest.peer->head() > 300; }));
  EXPECT_EQ(shown(guest.predictor.machine(), "presses"), "[1, 1, 0, 0, 0, 0, 0, 0]");
  EXPECT_EQ(shown(host.predictor.machine(), "presses"), "[1, 0, 0, 0, 0, 0, 0, 0]");
}

TEST(Rollback, ADelayThatCoversTheLineLeavesNothingToRollBack) {
  Simulation game;
  game.network.delay = 40ms;
  game.network.jitter = 5ms;
  game.network.loss = 0;
  Node& host = game.host({}, {.script = presses(200, 600, 20), .delay = 0});
  Node& guest = game.join({.script = presses(205, 600, 20), .delay = 0});
  ASSERT_TRUE(game.run_until([&] { return guest.peer->confirmed() >= 400; }));
  EXPECT_GT(guest.predictor.figures().rollbacks, 10);
  for (Node* node : {&host, &guest}) node->peer->set_delay(6);
  game.run(500ms);
  const std::int64_t before = host.predictor.figures().rollbacks + guest.predictor.figures().rollbacks;
  ASSERT_TRUE(game.run_until([&] { return guest.peer->confirmed() >= 620; }));
  EXPECT_EQ(host.predictor.figures().rollbacks + guest.predictor.figures().rollbacks, before);
  EXPECT_EQ(shown(guest.machine, "presses"), "[20, 20, 0, 0, 0, 0, 0, 0]");
}

TEST(Rollback, ClocksThatDriftStayInStep) {
  Simulation game;
  Node& host = game.host({.rules = {.seats = 3}, .start_with = 3});
  Node& fast = game.join({.clock_rate = 1.02});
  Node& slow = game.join({.clock_rate = 0.98});
  game.run(5s);
  const std::int32_t start = host.peer->head();
  const std::size_t bytes = game.network.input_bytes();
  for (int second = 0; second < 40; ++second) {
    game.run(1s);
    for (Node* guest : {&fast, &slow}) ASSERT_LE(std::abs(guest->peer->head() - host.peer->head()), 3);
  }
  EXPECT_NEAR(host.peer->head() - start, 2400, 2);
  EXPECT_NEAR(static_cast<double>(fast.peer->round_trip().count()), 300'000, 40'000);
  EXPECT_LT((game.network.input_bytes() - bytes) / 40 / 2, 30'000) << "bytes a second for one guest";
}

TEST(Rollback, EightPlayersAndSpectatorsAgreeAroundAHostThatDoesNotPlay) {
  Simulation game;
  Node& host = game.host({.rules = {.seats = 8}, .start_with = 8}, {.plays = false});
  std::vector<Node*> guests{&game.join({.plays = false})};
  for (int player = 0; player < 8; ++player) {
    std::string script = presses(100, 100 + 30 * (player + 1), 30);
    for (int tick = 0; tick < 400; ++tick)
      script += fmt::format("{{\"tick\": {}, \"input.pointers\": [{{\"x\": {}, \"y\": 1}}]}}\n", tick,
                            tick * player);
    script += "{\"tick\": 150, \"input.wheels\": [{\"x\": 0, \"y\": 3}]}\n";
    EXPECT_FALSE(host.peer->playing());
    guests.push_back(&game.join({.script = script}));
    game.run(200ms);
  }
  game.run(3s);
  guests.push_back(&game.join({.plays = false}));
  Node& ninth = game.join();
  game.run(7s);
  for (Node* guest : guests) {
    expect_agreement(host, *guest);
    EXPECT_EQ(shown(guest->machine, "presses"), "[1, 2, 3, 4, 5, 6, 7, 8]");
    EXPECT_EQ(shown(guest->predictor.machine(), "me"), std::to_string(guest->peer->seat()));
  }
  EXPECT_EQ(guests.back()->peer->seat(), no_seat);
  EXPECT_THAT(ninth.peer->ending(), HasSubstr("the game is full, with 8 players"));
}

TEST(Rollback, ALatePlayerGetsTheStateAndLeavingIsAnEvent) {
  Simulation game;
  Node& host = game.host({.start_with = 1},
                         {.script = presses(10, 100, 10) + R"({"tick": 5, "weather": 3, "lamp": 1})"});
  game.run(5s);
  Node& guest = game.join({.script = presses(500, 550, 10) + R"({"tick": 0, "weather": 9})"});
  ASSERT_TRUE(game.run_until([&] { return guest.peer->confirmed() > 600; }));
  expect_agreement(host, guest);
  EXPECT_GT(guest.hashes.begin()->first, 290);
  EXPECT_EQ(shown(guest.machine, "presses"), "[9, 5, 0, 0, 0, 0, 0, 0]");
  EXPECT_EQ(shown(guest.machine, "comings"), "2");
  EXPECT_EQ(shown(guest.machine, "lit"), "0") << "the host's local state and input stay there";
  EXPECT_THAT(guest.told, HasSubstr("given by the host alone"));
  EXPECT_THAT(host.told, HasSubstr("Player 2 joined on tick"));

  Node& tardy = game.join({.plays = false, .end = 100});
  guest.peer->leave();
  game.run(1s);
  EXPECT_THAT(tardy.peer->ending(), HasSubstr("already, and was to end before 100"));
  EXPECT_TRUE(guest.peer->gone());
  EXPECT_EQ(shown(host.machine, "goings"), "1");
  EXPECT_THAT(host.told, HasSubstr("Player 2 left on tick"));
  Node& next = game.join();
  game.run(2s);
  EXPECT_EQ(next.peer->seat(), 1);
  host.peer->leave();
  ASSERT_TRUE(game.run_until([&] { return host.peer->gone() && next.peer->ended(); }));
  EXPECT_EQ(next.peer->ending(),
            fmt::format("the host has ended the game before tick {}", host.machine.tick()));
  expect_agreement(host, next);
}

TEST(Rollback, ACutLineIsMendedAndLocalStateSurvives) {
  Simulation game;
  Node& host = game.host();
  Node& guest = game.join({.script = presses(600, 650, 10) + R"({"tick": 0, "lamp": 1})"});
  game.run(3s);
  game.network.cut(guest.line);
  game.run(2200ms);
  Node& stranger = game.join();
  game.network.down = true;
  game.run(1s);
  game.network.down = false;
  ASSERT_TRUE(game.run_until([&] { return guest.peer->confirmed() > 700; }));
  EXPECT_THAT(stranger.peer->ending(), HasSubstr("the game is full"));
  EXPECT_THAT(guest.told, HasSubstr("Back in the game"));
  expect_agreement(host, guest);
  EXPECT_LT(guest.hashes.size(), 600);
  EXPECT_EQ(shown(guest.machine, "lit"), std::to_string(guest.hashes.size()));
  EXPECT_EQ(shown(guest.predictor.machine(), "lit"),
            std::to_string(std::ssize(guest.hashes) + guest.peer->head() - guest.peer->confirmed()));
  EXPECT_EQ(shown(host.machine, "presses"), "[0, 5, 0, 0, 0, 0, 0, 0]");
  EXPECT_EQ(shown(host.machine, "goings"), "1");
  EXPECT_EQ(shown(host.machine, "comings"), "3");
}

TEST(Rollback, TheSecretGetsASeatBackAndNothingElseDoes) {
  Simulation game;
  Node& host = game.host({.rules = {.seats = 3}, .start_with = 3});
  game.join();
  Node& old = game.join();
  game.run(2s);
  old.frozen = true;
  Node& guesser = game.join({.secret = std::string(32, '0')});
  Node& back = game.join({.secret = dynamic_cast<Guest&>(*old.peer).secret()});
  game.run(3s);
  EXPECT_THAT(guesser.peer->ending(), HasSubstr("no seat has that secret"));
  EXPECT_EQ(back.peer->seat(), 2);
  expect_agreement(host, back);
}

TEST(Rollback, TheGameGoesOnWithoutAPlayerWhoLagsAndTheirPressesStillCount) {
  Simulation game;
  game.network.delay = 30ms;
  game.network.jitter = 5ms;
  Node& host = game.host();
  Node& guest = game.join({.script = presses(120, 170, 10)});
  ASSERT_TRUE(game.run_until([&] { return guest.peer->head() >= 115; }));
  const std::int32_t head = host.peer->head();
  guest.frozen = true;
  game.run(960ms);
  EXPECT_NEAR(host.peer->head() - head, 58, 1);
  EXPECT_GT(host.peer->confirmed(), 140);
  guest.frozen = false;
  game.run(3s);
  expect_agreement(host, guest);
  EXPECT_EQ(shown(host.machine, "presses"), "[0, 5, 0, 0, 0, 0, 0, 0]");
  EXPECT_LT(host.peer->head() - host.peer->confirmed(), 6);
  EXPECT_THAT(host.told, HasSubstr("gone on without player 2, who was late for tick 11"));

  guest.frozen = true;
  game.run(7s);
  EXPECT_THAT(host.told, HasSubstr("player 2 is dropped, since its inputs have stopped"));
  EXPECT_EQ(shown(host.machine, "goings"), "1");
}

TEST(Rollback, PredictionEndsAtTheWindow) {
  Simulation game;
  Node& host = game.host({.rules = {.window = 40}});
  Node& guest = game.join();
  game.run(2s);
  host.frozen = true;
  game.run(3s);
  EXPECT_EQ(guest.predictor.machine().tick(), guest.peer->confirmed() + 40);
  EXPECT_EQ(guest.peer->waiting_for(), "Waiting for the host");
  host.frozen = false;
  game.run(5s);
  EXPECT_EQ(guest.peer->waiting_for(), "");
  EXPECT_LE(std::abs(guest.peer->head() - host.peer->head()), 3);
  expect_agreement(host, guest);
}

TEST(Rollback, AnotherProgramOrVersionIsRefusedOnBothSides) {
  const Identity own = NodeOptions().identity;
  const auto with = [&](auto change) {
    Identity identity = own;
    change(identity);
    return identity;
  };
  const std::vector<std::pair<Identity, std::string>> cases{
      {with([](Identity& id) { id.release = "2"; }), "the guest has Toco 2 (protocol 1)"},
      {with([](Identity& id) { id.protocol = 7; }), "(protocol 7)"},
      {with([](Identity& id) { id.program = "abd"; }), "another version of tally (program abd)"},
      {with([](Identity& id) { id.dt = std::bit_cast<std::uint32_t>(1.0F / 30); }), "and the guest 30"}};
  for (const auto& [identity, reason] : cases) {
    Simulation game;
    Node& host = game.host();
    Node& guest = game.join({.identity = identity});
    game.run(1s);
    EXPECT_TRUE(guest.peer->failed());
    EXPECT_THAT(guest.peer->ending(), HasSubstr(reason));
    EXPECT_THAT(host.told, HasSubstr(reason));
    EXPECT_EQ(host.peer->waiting_for(), "Waiting for 1 more player");
  }
}

TEST(Rollback, APlantedDifferenceIsNamedAndTheOthersPlayOn) {
  Simulation game;
  Node& host = game.host({.rules = {.seats = 3}, .start_with = 3}, {.script = presses(10, 2000, 20)});
  Node& sound = game.join();
  Node& wrong = game.join({.script = presses(15, 2000, 20)});
  ASSERT_TRUE(game.run_until([&] { return wrong.peer->confirmed() > 1900; }));
  const std::int32_t tick = wrong.peer->confirmed();
  plant(wrong.machine);
  game.run(3s);
  const std::string finding =
      fmt::format("first after tick {}: `rocks[2].at.x` is 2.5 on the guest and 2.0 on the host", tick);
  EXPECT_TRUE(wrong.peer->failed());
  EXPECT_THAT(wrong.peer->ending(), HasSubstr(finding));
  EXPECT_THAT(host.told, HasSubstr(finding));
  expect_agreement(host, sound);
  EXPECT_GT(sound.peer->confirmed(), tick + 150);

  for (const char* side : {"host", "player-3"}) {
    const Recording recording =
        read_recording(game.sandbox.folder / fmt::format("desync-tick-{}-{}.tocorec", tick, side));
    const Take& take = recording.takes.at(0);
    EXPECT_EQ(take.program, tally().source);
    EXPECT_GT(take.first, 0) << "the journal is bounded";
    Machine replayed(tally().program, {.threads = 1});
    store::restore_snapshot(replayed, take.snapshot);
    for (InputFeeder feeder(take); replayed.tick() <= tick; replayed.step()) feeder.feed(replayed);
    EXPECT_EQ(hash_of(replayed), host.hashes.at(tick));
  }
  Machine kept(tally().program, {.threads = 1});
  store::load_snapshot(kept, game.sandbox.folder / fmt::format("desync-tick-{}-player-3.tocosnap", tick));
  EXPECT_EQ(hash_of(kept), wrong.hashes.at(tick));
}

TEST(Rollback, ADifferenceOnTheLastTickIsNamedToo) {
  Simulation game;
  Node& host = game.host({}, {.end = 100});
  Node& guest = game.join();
  guest.peer->hooks.after_tick = [&] {
    if (guest.machine.tick() == 99) plant(guest.machine);
  };
  ASSERT_TRUE(game.run_until([&] { return host.peer->gone() && guest.peer->gone(); }));
  for (const std::string& words : {host.told, guest.peer->ending()})
    EXPECT_THAT(words, HasSubstr("first after tick 99: `rocks[2].at.x` is 2.5 on the guest"));
}

TEST(Rollback, ADifferenceThatIsPlantedInTheHostIsNamedToo) {
  Simulation game;
  Node& host = game.host();
  Node& guest = game.join();
  game.run(3s);
  const std::int32_t tick = host.peer->confirmed();
  plant(host.machine);
  game.run(3s);
  EXPECT_THAT(guest.peer->ending(),
              HasSubstr(fmt::format("first after tick {}: the host's state does not follow", tick)));
  EXPECT_THAT(guest.peer->ending(), HasSubstr("`rocks[2].at.x` is 2.5 on the host and 2.0 in a replay"));
}

TEST(Rollback, APlayerWhoPastesWithoutEndKeepsTheSeatAndTheKeys) {
  Simulation game(build_of(R"(
use std.input
use std.typing
state pastes = 0
next pastes = pastes + len(typing.all_edits(1))
state presses = 0
next presses = presses + i32(input.pressed(input.Key.space, 1))
out all = {pastes, presses}
)"));
  game.network.loss = 0;
  std::string script = presses(10, 210, 20);
  for (int tick = 0; tick < 200; tick += 2) {
    script += fmt::format(
        R"({{"tick": {}, "typing.edits": [[{{"kind": "insert", "text": "{}", "select": false, "word": false}}]]}})"
        "\n",
        tick, std::string(8000, 'a'));
  }
  Node& host = game.host({.patience = 5s}, {.end = 300});
  Node& guest = game.join({.script = script, .end = 300});
  ASSERT_TRUE(game.run_until([&] { return host.peer->gone() && guest.peer->gone(); }));
  expect_agreement(host, guest);
  EXPECT_EQ(guest.peer->ending(), "");
  EXPECT_THAT(guest.told,
              HasSubstr("`typing.edits` is left out of the game, since this player has sent too"));
  EXPECT_EQ(shown(host.machine, "presses"), "10");
  EXPECT_EQ(shown(host.machine, "pastes"), std::to_string(((66 << 10) + 198 * 512) / 8020));
}

TEST(Rollback, AGuessThatPassesALimitDoesNotEndTheGame) {
  // Held for six ticks, Space asks for more items than an array can have. It is held for three.
  Simulation game(build_of(R"(
use std.input
state held = 0
next held = held + 1 when input.held(input.Key.space, 1) else 0
state heap = [0]
next heap = range(2000000000 when held > 5 else 1)
out size = len(heap)
)"));
  game.network.loss = 0.3;
  Node& host = game.host({}, {.delay = 0});
  Node& guest = game.join({.script = presses(100, 300, 20), .delay = 0});
  game.run(7s);
  expect_agreement(host, guest);
  EXPECT_GT(host.predictor.figures().rollbacks, 5);
  EXPECT_EQ(host.predictor.machine().tick(), host.peer->head());
  EXPECT_THAT(host.told, Not(HasSubstr("left")));
}

}  // namespace
}  // namespace toco::rollback
