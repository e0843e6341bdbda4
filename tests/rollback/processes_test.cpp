// Games between `toco` processes, on loopback and through the relay.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <cstdlib>
#include <list>
#include <regex>
#include <sstream>

#include "compiler/build/image.h"
#include "compiler/compile.h"
#include "compiler/graph/project_file.h"
#include "compiler/text/load.h"
#include "tests/link/relay.h"
#include "tests/rollback/simulation.h"
#include "vm/text_file.h"

namespace toco::rollback {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

const test::Line bad_line{
    .delay = 150ms, .jitter = 30ms, .loss = 0.1, .duplication = 0.02, .reordering = 0.1};

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string example(const std::string& name) { return TOCO_SOURCE_DIR "/examples/" + name + ".toco"; }

/// The first group of the pattern in what a process has said, once it has.
std::string said(const Process& process, const std::string& pattern) {
  std::smatch match;
  std::string errors;
  const std::regex expression(pattern);
  EXPECT_TRUE(eventually([&] { return std::regex_search(errors = process.errors(), match, expression); }))
      << pattern << " is not in\n"
      << errors;
  return match.size() > 1 ? match.str(1) : "0";
}

Words lines_of(const std::string& text) {
  Words lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  return lines;
}

/// Each seat's keys by tick, as the members of a JSON list.
using Keys = std::map<std::int32_t, std::string>;

/// Holds up to two of the keys, and changes its mind a few times a second. `now_and_then` is tapped seldom.
Keys random_keys(std::uint64_t seed, const Words& keys, const std::string& now_and_then, std::int32_t end) {
  std::mt19937_64 random(seed);
  Keys held{{0, ""}, {20, fmt::format("\"{}\"", now_and_then)}};
  for (std::int32_t tick = 25; tick < end; tick += 3 + static_cast<std::int32_t>(random() % 30)) {
    const std::string& first = keys[random() % keys.size()];
    const std::string& second = random() % 20 == 0 ? now_and_then : keys[random() % keys.size()];
    held[tick] = random() % 5 == 0 ? "" : fmt::format(R"("{}", "{}")", first, second);
  }
  return held;
}

std::string script_of(const std::vector<Keys>& seats) {
  std::map<std::int32_t, Words> ticks;
  for (const Keys& keys : seats) {
    for (const auto& [tick, ignored] : keys) ticks[tick];
  }
  std::string script;
  for (auto& [tick, lists] : ticks) {
    for (const Keys& keys : seats) lists.push_back(std::prev(keys.upper_bound(tick))->second);
    script += fmt::format("{{\"tick\": {}, \"input.keys\": [[{}]]}}\n", tick, fmt::join(lists, "], ["));
  }
  return script;
}

class Processes : public ::testing::Test {
 protected:
  Processes() {
    if (const char* cache = std::getenv("XDG_CACHE_HOME")) box.environment["XDG_CACHE_HOME"] = cache;
  }

  Process& start(const Words& words) { return processes.emplace_back(box, words); }
  Process& run(const std::string& program, const Words& words) {
    return start(Words{TOCO_BINARY, "run", program, "--headless", "--threads", "1"} + words);
  }
  std::string file(const std::string& name, const std::string& content) const {
    return box.write(name, content);
  }
  [[nodiscard]] std::string path(const std::string& name) const { return box.folder / name; }

  /// However loaded the computer is, such a host goes on without nobody.
  static Words hosting() { return {"--host", "0", "--patience", "100000"}; }
  static std::uint16_t port_of(const Process& host) {
    return static_cast<std::uint16_t>(std::stoi(said(host, R"(Hosting \S+ on 127\.0\.0\.1:(\d+))")));
  }
  static Words joining(std::uint16_t port) { return {"--join", fmt::format("127.0.0.1:{}", port)}; }

  /// `unchanging` is the line of the offline script that gives the seats.
  void play_ten_thousand_ticks(const std::string& name, const Words& keys, const std::string& starter,
                               const std::string& unchanging) {
    constexpr std::int32_t ticks = 10'000;
    const std::vector<Keys> seats{random_keys(1, keys, starter, ticks), random_keys(2, keys, starter, ticks)};
    const Words common{"--ticks", std::to_string(ticks), "--hash"};
    Process& host =
        run(example(name),
            common + hosting() + Words{"--speed", "10", "--input", file("0.jsonl", script_of({seats[0]}))});
    const test::Relay relay(port_of(host), bad_line);
    Process& guest = run(example(name), common + joining(relay.port()) +
                                            Words{"--input", file("1.jsonl", script_of({seats[1]})),
                                                  "--record", path("guest.tocorec")});
    // The offline run has the scripts and nothing from the game, so each press got in on its very tick.
    Process& offline = run(
        example(name), common + Words{"--input", file("both.jsonl", unchanging + "\n" + script_of(seats))});
    Process& alone =
        run(example(name), Words{"--ticks", "1000", "--hash", "--input",
                                 file("one.jsonl", unchanging + "\n" + script_of({seats[0], {{0, ""}}}))});
    ASSERT_TRUE(eventually([&] { return lines_of(host.output()).size() > ticks / 2 || !host.running(); }));
    for (Process* each : {&host, &guest, &offline, &alone}) ASSERT_EQ(each->wait(), 0) << each->errors();
    Process& replay = start({TOCO_BINARY, "replay", path("guest.tocorec"), "--headless", "--hash"});
    ASSERT_EQ(replay.wait(), 0) << replay.errors();

    const Words expected = lines_of(offline.output());
    ASSERT_EQ(expected.size(), ticks);
    EXPECT_NE(lines_of(alone.output()).at(999), expected.at(999)) << "the second player makes a difference";
    for (Process* each : {&host, &guest, &replay}) {
      const Words lines = lines_of(each->output());
      ASSERT_EQ(lines.size(), ticks);
      for (std::size_t tick = 0; tick < lines.size(); ++tick) ASSERT_EQ(lines[tick], expected[tick]);
    }
    for (Process* each : {&host, &guest}) {
      EXPECT_THAT(each->errors(), Not(HasSubstr("desync")));
      EXPECT_GT(std::stoi(said(*each, R"(with (\d+) rollbacks)")), 10);
    }
    EXPECT_GT(relay.to_server().dropped, 0);
    EXPECT_GT(relay.to_clients().dropped, 0);
  }

  /// It prints the count of each player's presses, and who is in.
  std::string counter(const std::string& name = "counter.toco", const std::string& more = "") const {
    return file(name, R"(use std.input
use std.network
state presses = [0, 0, 0]
next presses = map(presses, (n, player) => n + i32(input.pressed(input.Key.space, player)))
out presses
out players = network.players()
)" + more);
  }

  Sandbox box;
  std::list<Process> processes;
};

TEST_F(Processes, PongEqualsAnOfflineRunAfterTenThousandTicksOnABadLine) {
  play_ten_thousand_ticks("pong", {"w", "s", "up", "down"}, "space",
                          R"({"tick": 0, "network.seats": [true, true]})");
}

TEST_F(Processes, TheShooterEqualsAnOfflineRunAfterTenThousandTicksOnABadLine) {
  // The keys that fly and fire also move in the menus, so these never reach Quit.
  play_ten_thousand_ticks("shooter", {"a", "d", "left", "right"}, "space",
                          R"({"tick": 0, "network.seats": [true, true], "actions.keyboards": [0, 1], )"
                          R"("actions.actions": [[], []]})");
}

TEST_F(Processes, ADifferenceThatIsPlantedInPongIsFoundAndNamed) {
  Diagnostics diagnostics;
  const Project project = load_project(example("pong"), diagnostics);
  const Build pong{compile(project, {.backend = Backend::Cpu}, diagnostics), program_value(project)};
  Process& host =
      run(example("pong"), hosting() + Words{"--speed", "5", "--print", "none", "--save-folder", path("host"),
                                             "--input", file("0.jsonl", presses(10, 11, 1))});
  const test::Relay relay(port_of(host), bad_line);

  Node node(pong);
  Guest guest(
      node.session, [&] { return network::connect({.port = relay.port()}); },
      {.identity = identity_of(node.machine.info(), "pong", build::program_hash(project), node.machine.dt()),
       .evidence = box.folder / "guest" / "desync",
       .now = [] {
         return std::chrono::duration_cast<Time>(std::chrono::steady_clock::now().time_since_epoch());
       }});
  guest.hooks.after_tick = [&] {
    if (node.machine.tick() != 700) return;
    const StateSlot& player = *std::ranges::find(node.machine.info().states, "player", &StateSlot::name);
    node.machine.set_state(player, std::array{to_word(61.0F), node.machine.read(player)[1]});
  };
  while (!guest.ended() && guest.confirmed() < 1000) {
    guest.exchange(4ms);
    guest.advance();
  }
  for (guest.leave(); !guest.gone();) guest.exchange(4ms);

  const std::string finding = "first after tick 700: `player.x` is 61.0 on the guest and 60.0 on the host";
  EXPECT_THAT(guest.ending(), HasSubstr(finding));
  said(host, finding);
  EXPECT_TRUE(host.running());
  Words hashes;
  for (const char* recording :
       {"host/desync-tick-700-host.tocorec", "guest/desync-tick-700-player-2.tocorec"}) {
    Process& replay = start({TOCO_BINARY, "replay", path(recording), "--headless", "--hash", "--at", "699"});
    ASSERT_EQ(replay.wait(), 0) << replay.errors();
    hashes.push_back(replay.output());
  }
  EXPECT_THAT(hashes[0], HasSubstr(R"({"tick": 699)"));
  EXPECT_EQ(hashes[0], hashes[1]);
}

TEST_F(Processes, PlayersComeLateDieAndComeBackWhileASpectatorWatches) {
  const std::string game = counter();
  Process& host = run(game, hosting() + Words{"--spectate", "--players", "3", "--start-with", "1", "--hash",
                                              "--save", path("end")});
  const Words join = joining(port_of(host)) + Words{"--hash"};
  const auto shows = [](const Process& process, const std::string& part) {
    return eventually([&] { return process.output().find(part) != std::string::npos; });
  };
  Process& first =
      run(game, join + Words{"--input", file("0.jsonl", R"({"tick": 0, "input.keys": [["space"]]})")});
  ASSERT_TRUE(shows(host, R"("presses": [1, 0, 0])"));
  Process& spectator = run(game, join + Words{"--spectate"});
  Process& second = run(game, join);
  const std::string secret = said(second, "You are player 2.*--secret (\\w+)");
  ASSERT_TRUE(shows(spectator, R"("players": [0, 1])"));

  kill(second.id(), SIGKILL);
  Process& back = run(
      game, join + Words{"--secret", secret, "--input", path("0.jsonl"), "--record", path("late.tocorec")});
  said(back, "You are player 2");
  ASSERT_TRUE(shows(back, R"("presses": [1, 1, 0])"));
  kill(first.id(), SIGTERM);
  said(host, "Player 1 left on tick");
  ASSERT_TRUE(shows(back, R"("players": [1])"));
  kill(host.id(), SIGTERM);
  host.wait();
  const Words all = lines_of(host.output());
  EXPECT_TRUE(fs::exists(path("end"))) << host.errors();
  for (Process* each : {&spectator, &back}) {
    EXPECT_EQ(each->wait(), 0) << each->errors();
    EXPECT_THAT(each->errors(), HasSubstr("the host has ended the game"));
    const Words own = lines_of(each->output());
    ASSERT_LT(own.size(), all.size());
    EXPECT_TRUE(std::equal(own.rbegin(), own.rend(), all.rbegin()));
  }
  Process& replay = start({TOCO_BINARY, "replay", path("late.tocorec"), "--headless", "--hash"});
  EXPECT_EQ(replay.wait(), 0) << replay.errors();
  EXPECT_EQ(replay.output(), back.output());
}

TEST_F(Processes, AnotherProgramIsRefusedButAnotherLayoutIsNot) {
  const auto with_asset = [&](const std::string& folder, const std::string& corner, const std::string& more) {
    fs::create_directory(box.folder / folder);
    file(folder + "/ship.obj", "v 0 0 0\nv 1 0 0\nv 0 " + corner + " 0\nf 1 2 3\n");
    return counter(folder + "/" + folder + ".toco", "out ship = asset(\"ship.obj\")\n" + more);
  };
  const std::string game = with_asset("one", "1", "");
  Process& host = run(game, hosting() + Words{"--ticks", "5"});
  const Words join = joining(port_of(host));
  const std::vector<std::pair<Process*, std::string>> refused{
      {&run(with_asset("two", "1", "out more = 1\n"), join),
       "the host runs one \\(program \\w+\\), and the guest runs two"},
      {&run(with_asset("three", "2", ""), join), "the asset 'ship.obj' differs"},
      {&run(game, join + Words{"--tick-rate", "30"}), "the host runs 60 ticks a second, and the guest 30"}};
  for (const auto& [guest, reason] : refused) {
    EXPECT_EQ(guest->wait(), 1);
    said(*guest, "error: the host refuses: " + reason);
    said(host, "a guest is refused: " + reason);
  }
  const std::string moved = with_asset("four", "1", "");
  Process& guest = run(file("four/four.toco", "# A comment.\n\n\n" + read_file(moved)), join);
  EXPECT_EQ(guest.wait(), 0) << guest.errors();
  EXPECT_EQ(host.wait(), 0);
  EXPECT_EQ(guest.output(), host.output());
}

TEST_F(Processes, ALocalInputThatReachesSharedStateIsRefusedWithItsWire) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"use std.window\nstate wide = 0\nnext wide = window.size().x\nout wide\n", "window.pixels"},
      {"use std.network\nstate wide = 0\nnext wide = network.own_player()\nout wide\n", "network.me"},
      {"use std.files\nin best: i32\nstate wide = 0\nnext wide = best\nout files = [files.keep(\"best\", "
       "wide)]\n",
       "best"}};
  for (const auto& [source, input] : cases) {
    Process& host = run(file(input + ".toco", source), hosting());
    EXPECT_EQ(host.wait(), 1);
    EXPECT_THAT(host.errors(), HasSubstr("`" + input + "`"));
    EXPECT_THAT(host.errors(), ::testing::ContainsRegex(input + "\\.toco:[0-9]+:[0-9]+.*wide"));
    EXPECT_THAT(host.errors(), Not(HasSubstr("Hosting")));
  }
}

TEST_F(Processes, OnlyConfirmedTicksWriteFilesAndTheLog) {
  // A guess that a key stays down holds it for longer than any script does.
  const std::string game = file("scribe.toco", R"(use std.files
use std.input
use std.log
state held = [0, 0]
next held = map(held, (n, player) => n + 1 when input.held(input.Key.space, player) else 0)
let longest = max(held[0], held[1])
in last: i32
out files = [files.save("held-{longest}.json", tick) when longest > 0, files.keep("last", tick when longest == 3)]
out log = [log.info("held for {longest}") when longest >= 3]
out last
)");
  const auto side = [&](const std::string& name, int first) {
    return Words{"--ticks",       "300",      "--print", "last",
                 "--save-folder", path(name), "--input", file(name + ".jsonl", presses(first, 260, 40))};
  };
  Process& host = run(game, hosting() + side("host", 20) + Words{"--speed", "2"});
  const test::Relay relay(port_of(host), bad_line);
  Process& guest = run(game, joining(relay.port()) + side("guest", 40));
  for (const auto& [process, name] : {std::pair{&host, "host"}, {&guest, "guest"}}) {
    ASSERT_EQ(process->wait(), 0) << process->errors();
    Words written;
    for (const fs::path& each : fs::directory_iterator(path(name))) written.push_back(each.filename());
    EXPECT_THAT(written,
                ::testing::UnorderedElementsAre("held-1.json", "held-2.json", "held-3.json", "last.json"));
    EXPECT_EQ(process->output(), "{\"tick\": 299, \"last\": 243}\n");
    EXPECT_THAT(lines_of(process->errors()), ::testing::Contains(HasSubstr("held for")).Times(12));
  }
}

TEST_F(Processes, EachPlayersBindingsAreTheirOwn) {
  const std::string game = file("jumps.toco", R"(use std.actions
use std.input
let JUMP = actions.button("Jump", [input.Key.space])
state jumps = [0, 0]
next jumps = map(jumps, (n, player) => n + i32(actions.pressed(JUMP, player)))
out jumps
out controls = [actions.tune(JUMP, actions.Part.threshold, 0.25, 0) when tick == 5]
)");
  fs::create_directory(path("guest"));
  file("guest/player1.conf", "Jump = j\n");
  const std::string taps = R"({"tick": 90, "input.keys": [["j"]]})"
                           "\n" +
                           presses(100, 120, 10);
  const auto side = [&](const std::string& name) {
    return Words{"--ticks",    "150",      "--print", "last",
                 "--controls", path(name), "--input", file(name + ".jsonl", taps)};
  };
  Process& host = run(game, hosting() + side("host") + Words{"--prediction", "20"});
  Process& guest = run(game, joining(port_of(host)) + side("guest"));
  for (Process* each : {&host, &guest}) {
    ASSERT_EQ(each->wait(), 0) << each->errors();
    EXPECT_EQ(each->output(), "{\"tick\": 149, \"jumps\": [2, 1]}\n");
  }
  EXPECT_THAT(read_file(path("host/player1.conf")), HasSubstr("threshold"));
  EXPECT_EQ(read_file(path("guest/player1.conf")), "Jump = j\n");
}

TEST_F(Processes, ABuiltGamePlaysWithARunOfItsProgram) {
  Process& builder = start({TOCO_BINARY, "build", example("pong"), "-o", path("pong")});
  ASSERT_EQ(builder.wait(), 0) << builder.errors();
  const Words common{"--ticks", "300", "--hash", "--input", file("keys.jsonl", presses(10, 200, 30))};
  const Words built{path("pong"), "--headless"};
  Process& host = start(built + hosting() + common + Words{"--speed", "5", "--players", "3"});
  const Words join = joining(port_of(host)) + common;
  for (Process* guest : {&run(example("pong"), join), &start(built + join)}) {
    ASSERT_EQ(guest->wait(), 0) << guest->errors();
    ASSERT_EQ(host.wait(), 0) << host.errors();
    EXPECT_TRUE(host.output() == guest->output());
  }
  EXPECT_THAT(host.output(), HasSubstr(R"({"tick": 299)"));
}

TEST_F(Processes, OptionsThatDoNotGoTogetherAreNamed) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"--host", "0", "--join", "127.0.0.1:0"}, "--host does not go with --join"},
      {{"--host", "0", "--players", "9"}, "from 2 to 8"},
      {{"--host", "0", "--start-with", "3"}, "the game's 2 seats"},
      {{"--host", "0", "--backend", "gpu"}, "runs on the CPU"},
      {{"--host", "0", "--history", "on"}, "cannot be rewound"},
      {{"--host", "0", "--sync-test"}, "is for one machine"},
      {{"--host", "70000"}, "--host: "},
      {{"--spectate"}, "needs --host or --join"}};
  for (const auto& [words, message] : cases) {
    Process& process = run(counter(), words);
    EXPECT_EQ(process.wait(), 2) << message;
    EXPECT_THAT(process.errors(), HasSubstr(message));
  }
}

}  // namespace
}  // namespace toco::rollback
