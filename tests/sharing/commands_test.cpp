// What `serve`, `pull` and `push` do to projects, branches and running programs.
#include <csignal>
#include <random>

#include "compiler/graph/project_file.h"
#include "tests/link/relay.h"
#include "tests/sharing/fixture.h"

namespace toco {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string examples = "'" TOCO_SOURCE_DIR "/examples'";
const std::string push = "toco push b/game.toco $PORT --token-file token";
const std::string pull = "toco pull $PORT b/game.toco";
constexpr std::uint64_t budget = 32'000;

/// A WAV file that cannot be compressed.
std::string noise(std::uint32_t bytes) {
  const auto word = [](std::uint32_t value) { return std::string(reinterpret_cast<const char*>(&value), 4); };
  std::string file = "RIFF" + word(bytes + 36) + "WAVEfmt " + word(16) + word(0x10001) + word(48000) +
                     word(96000) + word(0x100002) + "data" + word(bytes);
  std::mt19937 random(1);
  for (std::uint32_t k = 0; k < bytes; k += 4) file += word(random());
  return file;
}

std::string pull_through(const test::Relay& relay, const std::string& file = "b/game.toco") {
  return fmt::format("pull {} {}", relay.port(), file);
}

/// What has crossed the relay both ways, with the headers of IP and UDP.
std::uint64_t on_the_wire(const test::Relay& relay) {
  return relay.bytes() + 28 * (relay.to_server().datagrams + relay.to_clients().datagrams);
}

/// What stands between `--load` and the end of the command that a transfer suggests.
std::string snapshot_in(const std::string& said) {
  const std::size_t start = said.find("--load ") + 7;
  return said.substr(start, said.find('`', start) - start);
}

int tick_in(const std::string& said) { return std::stoi(said.substr(said.find("from tick ") + 10)); }

TEST_F(Sharing, CopiesModulesAssetsVersionsBranchesAndUnnamedWork) {
  run("mkdir a/lib a/art && cp " + examples + "/assets/meadow.png a/art/ && echo 'let k = 1' > a/lib/k.toco");
  write("a/game.toco", "use \"lib/k.toco\"\nout o = k.k\nout art = asset(\"art/meadow.png\")\n");
  run("toco commit a/game.toco start && toco branch a/game.toco ice && sed -i s/1/2/ a/lib/k.toco && "
      "toco commit a/game.toco icy && toco branch a/game.toco main");
  serve();
  run("sed -i s/1/3/ a/lib/k.toco");
  const std::string expected = result("toco run a/game.toco --headless");
  EXPECT_THAT(expected, HasSubstr("\"o\": 3"));
  for (const std::string copy : {"b/new/other.toco", "c/game.tocodb"}) {
    EXPECT_THAT(result("toco pull $PORT " + copy), HasSubstr("with 3 versions and 2 branches"));
    EXPECT_EQ(result("toco run " + copy + " --headless"), expected);
    EXPECT_EQ(result("toco log --all " + copy), result("toco log --all a/game.toco"));
    EXPECT_EQ(result("toco pull $PORT " + copy), "Received 0 records, 0.0 KB.\nNothing is new.\n");
    run("toco branch " + copy + " ice && toco verify " + copy);
    EXPECT_THAT(result("toco run " + copy + " --headless"), HasSubstr("\"o\": 2"));
  }
  EXPECT_EQ(read("b/new/art/meadow.png"), read("a/art/meadow.png"));
  EXPECT_EQ(run("ls -A c"), "game.tocodb\n");
  run("toco export c/game.tocodb b/out.toco && cmp b/art/meadow.png a/art/meadow.png");
}

TEST_F(Sharing, CopiesLibrariesWithTheirPins) {
  run("mkdir shapes && echo 'fn square(x) = x * x' > shapes/area.toco && toco lib add a/game.toco shapes");
  write("a/game.toco", "use \"libraries/shapes/area.toco\"\nout o = area.square(3)\n");
  serve();
  run(pull + " && diff -r a/libraries b/libraries");
  EXPECT_THAT(result("toco run b/game.toco --headless"), HasSubstr("\"o\": 9"));
  run("sed -i 's/x \\* x/x + x/' shapes/area.toco && toco lib update a/game.toco --yes");
  EXPECT_THAT(result(pull), HasSubstr("Moved 'main' forward"));
  run("diff -r a/libraries b/libraries");
}

TEST_F(Sharing, MovesForwardOnlyWhereNothingIsLost) {
  serve();
  run(pull + " && sed -i 's/= 5/= 6/' a/game.toco");
  EXPECT_THAT(result(pull), HasSubstr("Moved 'main' forward"));
  EXPECT_EQ(read("b/game.toco"), read("a/game.toco"));

  run("sed -i 's/\\* 2/* 3/' b/game.toco");
  const std::string own = read("b/game.toco");
  for (const std::string speed : {"7", "8", "9"}) {
    run("sed -i 's/speed = .*/speed = " + speed + "/' a/game.toco");
    EXPECT_THAT(result(pull), HasSubstr("`toco merge b/game.toco main-theirs`"));
    EXPECT_EQ(read("b/game.toco"), own);
  }
  EXPECT_EQ(branches("b/game.toco"), "main main-theirs");
  // From any earlier base, `speed` would be a conflict.
  run("toco merge b/game.toco main-theirs");
  EXPECT_EQ(read("b/game.toco"), "let speed = 9\nfn jump(v) = v * 3 + speed\nout o = jump(1)\n");
  EXPECT_THAT(result(push), HasSubstr("Moved 'main' forward"));
  EXPECT_EQ(read("a/game.toco"), read("b/game.toco"));
  EXPECT_EQ(branches("a/game.toco"), "main");
}

TEST_F(Sharing, PilesUpNoBranchesWhileBothSidesWork) {
  serve();
  run(pull);
  for (int round = 1; round <= 3; ++round) {
    run(fmt::format(
        "sed -i 's/speed = .*/speed = 1{0}/' a/game.toco && sed -i 's/o = .*/o = jump(2{0})/' b/game.toco",
        round));
    const std::string theirs = read("a/game.toco");
    run(push + " && " + pull + " && " + push + " && " + pull);
    EXPECT_EQ(read("a/game.toco"), theirs);
    if (round == 2) run("toco merge a/game.toco main-theirs");
  }
  for (const std::string side : {"a", "b"}) {
    EXPECT_EQ(branches(side + "/game.toco"), "main main-theirs");
    run("toco merge " + side + "/game.toco main-theirs && toco verify " + side + "/game.toco");
    EXPECT_EQ(read(side + "/game.toco"), "let speed = 13\nfn jump(v) = v * 2 + speed\nout o = jump(23)\n");
  }
}

TEST_F(Sharing, LeavesFilesAloneThatItDidNotBring) {
  write("a/k.toco", "let k = 1\n");
  write("a/game.toco", "use \"k.toco\"\nout o = k.k\n");
  run("toco commit a/game.toco start && cp a/game.toco a/k.toco . && sed -i 's/o =/p =/' a/game.toco");
  serve();
  write("b/k.toco", "let k = 2\n");
  EXPECT_THAT(failure(1, pull), HasSubstr("'b/k.toco' is in the way"));
  write("b/game.toco", first);
  EXPECT_THAT(result(pull), HasSubstr("the branch 'main-theirs'"));
  EXPECT_EQ(read("b/game.toco") + read("b/k.toco"), std::string(first) + "let k = 2\n");
  // This is a plain copy of the first version.
  EXPECT_THAT(result("toco pull $PORT game.toco"), HasSubstr("Moved 'main' forward"));
  EXPECT_EQ(read("game.toco"), read("a/game.toco"));
}

TEST_F(Sharing, RefusesNamesThatCannotHoldTheCopy) {
  write("a/k.toco", "let k = 1\n");
  write("a/game.toco", "use \"k.toco\"\nout o = k.k\n");
  serve();
  for (const std::string folder_like : {"b", "b/copy", "b/copy/"})
    EXPECT_THAT(failure(1, "toco pull $PORT " + folder_like), HasSubstr("name a program (.toco)"));
  EXPECT_THAT(failure(1, "toco pull $PORT b/k.toco"), HasSubstr("its main file needs another name"));
  EXPECT_EQ(run("ls b"), "");
}

TEST_F(Sharing, GivesNothingFromOutsideItsFolderUnlessAllowed) {
  run("mkdir private && cp " + examples + "/assets/meadow.png private/ && echo 'let k = 1' > private/k.toco");
  int round = 0;
  for (const std::string line : {"out art = asset(\"../private/meadow.png\")", "use \"../private/k.toco\""}) {
    const std::string own = fmt::format("{}/game.toco", ++round);
    run(fmt::format("mkdir {} && cp a/game.toco {}", round, own));
    write(own, line + "\n" + std::string(first));
    // An earlier version counts too.
    run(fmt::format("toco commit {0} named && cp a/game.toco {0}", own));
    serve("serve " + own);
    const std::string copy = fmt::format("toco pull $PORT b/{} --allow-outside", own);
    EXPECT_THAT(failure(1, copy), AllOf(HasSubstr("holds '../private/"), HasSubstr("a sender who means")));

    serve("serve a/game.toco --token-file token --allow-outside");
    const std::string send = "toco push " + own + " $PORT --token-file token";
    EXPECT_THAT(failure(1, send), HasSubstr("holds '../private/"));
    run(send + " --allow-outside && " + copy);
  }
}

TEST_F(Sharing, TakesPushesOnlyWithItsToken) {
  serve("serve a/game.toco");
  run(pull + " && sed -i 's/= 5/= 6/' b/game.toco && cp a/game.tocodb before");
  EXPECT_THAT(failure(1, push), HasSubstr("takes no pushes"));
  server.reset();
  serve("serve a/game.toco --token-file made --listen 0");
  EXPECT_EQ(run("stat -c '%a %s' made && cp a/game.tocodb before"), "600 65\n");
  EXPECT_THAT(failure(1, push), HasSubstr("the token is wrong"));
  EXPECT_THAT(failure(1, "toco push b/game.toco $PORT"), HasSubstr("needs the server's token"));
  EXPECT_THAT(failure(1, "TOCO_TOKEN=short toco push b/game.toco $PORT"), HasSubstr("fewer than 16"));
  EXPECT_EQ(run("cmp before a/game.tocodb && ls -A a"), "game.toco\ngame.tocodb\n");

  write("saved", "\xEF\xBB\xBF" + read("made").substr(0, 64) + "\r\n");
  run("toco push b/game.toco $PORT --token-file saved && cmp a/game.toco b/game.toco");
  run("sed -i 's/= 6/= 7/' b/game.toco && TOCO_TOKEN=$(cat made) toco push b/game.toco $PORT && cmp "
      "a/game.toco b/game.toco");
}

TEST_F(Sharing, ServesSeveralClientsAtOnce) {
  serve();
  run("for k in 1 2 3 4; do toco pull $PORT b/$k/game.toco & done; wait");
  run("for k in 1 2 3 4; do echo \"out p$k = $k\" >> b/$k/game.toco; "
      "toco push b/$k/game.toco $PORT --token-file token & done; wait");
  EXPECT_EQ(branches("a/game.toco"), "main main-theirs main-theirs-2 main-theirs-3");
  for (const std::string ending : {"", "-2", "-3"}) run("toco merge a/game.toco main-theirs" + ending);
  EXPECT_THAT(read("a/game.toco"), AllOf(HasSubstr("p1"), HasSubstr("p2"), HasSubstr("p3"), HasSubstr("p4")));
}

TEST_F(Sharing, MovesLittleAfterAnEditOfPongOnABadLine) {
  run("cp " + examples + "/pong.toco a/game.toco");
  serve();
  const test::Relay relay(
      port, {.delay = 150ms, .jitter = 30ms, .loss = 0.1, .duplication = 0.02, .reordering = 0.1});
  run("toco " + pull_through(relay) + " && sed -i 's/SERVE_SPEED = .*/SERVE_SPEED = 561.0/' a/game.toco");
  const std::uint64_t before = on_the_wire(relay);
  run("toco " + pull_through(relay));
  EXPECT_LT(on_the_wire(relay) - before, budget);
  EXPECT_THAT(read("b/game.toco"), HasSubstr("SERVE_SPEED = 561.0"));
  RecordProperty("bytes", fmt::format("{} and {}", before, on_the_wire(relay) - before));
}

TEST_F(Sharing, MovesLittleAfterAnEditOf100000Nodes) {
  std::string text;
  for (int number = 0; number < 1000; ++number) {
    text += fmt::format("fn f{}(v0) = {{\n", number);
    for (int k = 1; k <= 16; ++k)
      text += fmt::format("  let v{} = v{} * {} + v0 / 3\n", k, k - 1, number * 100 + k);
    text += "  return v16\n}\n";
  }
  write("a/game.toco", text + "out o = f500(1)\n");
  serve();
  const test::Relay relay(port);
  run("toco " + pull_through(relay, "b/game.tocodb") + " && sed -i 's/\\* 50008 /* 7 /' a/game.toco");
  const std::uint64_t before = on_the_wire(relay);
  const auto start = std::chrono::steady_clock::now();
  run("toco " + pull_through(relay, "b/game.tocodb"));
  // The link pings while a side reads the program, which takes minutes under a sanitizer.
  const auto seconds =
      std::chrono::duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - start);
  const std::uint64_t late_pings = 600 * std::max<std::int64_t>(seconds.count() - 30, 0);
  EXPECT_LT(on_the_wire(relay) - before, budget + late_pings);
  EXPECT_GE(read_project(folder / "b/game.tocodb")[0].graph.nodes.size(), 100'000);
  EXPECT_THAT(result("toco diff b/game.tocodb main~1"), HasSubstr("50008 → 7"));
  RecordProperty("bytes", fmt::format("{} and {}", before, on_the_wire(relay) - before));
}

TEST_F(Sharing, MovesMoreThanMayBeOnItsWayAtOnce) {
  serve();
  run(pull);
  write("b/noise.wav", noise(10'000'000));
  run("echo 'out noise = asset(\"noise.wav\")' >> b/game.toco && " + push);
  EXPECT_THAT(failure(1, "toco pull $PORT c/game.toco --limit 9M"), HasSubstr("--limit is 9437184"));
  run("toco pull $PORT c/game.toco && cmp a/noise.wav b/noise.wav && cmp c/noise.wav b/noise.wav");
}

/// `b` has a copy of `a`, and then one side gets a large asset.
class BrokenTransfer : public Sharing {
 protected:
  void prepare(const std::string& side) {
    serve();
    run(pull);
    write(side + "/noise.wav", noise(600'000));
    run("echo 'out noise = asset(\"noise.wav\")' >> " + side + "/game.toco");
  }

  /// Starts a transfer, whose `words` have `{}` for the port, and waits until its line is cut.
  std::unique_ptr<Process> break_off(const std::string& words) {
    relay_ = std::make_unique<test::Relay>(port);
    relay_->cut_after(before_the_cut);
    auto client = start(fmt::format(fmt::runtime(words), relay_->port()));
    EXPECT_TRUE(eventually([&] { return relay_->is_cut(); }));
    return client;
  }

  /// Waits until the receiver has written all that got through, but for the record that was cut.
  void await_spool(const std::string& side) {
    EXPECT_TRUE(eventually([&] {
      std::error_code fault;
      const auto size = std::filesystem::file_size(folder / side / ".game.tocodb.partial", fault);
      return !fault && size > before_the_cut / 2;
    }));
  }

  void expect_to_resume(const std::string& side, const std::string& command) {
    EXPECT_EQ(read(side + "/game.toco"), first);
    run("toco verify " + side + "/game.toco");
    const auto kept = static_cast<double>(std::filesystem::file_size(folder / side / ".game.tocodb.partial"));
    // A record that a killed process had only begun to write.
    run("printf '\\377\\001torn' >> " + side + "/.game.tocodb.partial");
    const double rest = size_in(run(command));
    run("cmp a/noise.wav b/noise.wav && cmp a/game.toco b/game.toco && toco verify " + side + "/game.toco");
    EXPECT_FALSE(exists(side + "/.game.tocodb.partial"));
    EXPECT_LT(kept + rest, size_in(run("toco pull $PORT c/game.toco")) + 60'000);
  }

 private:
  static constexpr std::uint64_t before_the_cut = 500'000;

  static double size_in(const std::string& said) {
    const std::string line = said.substr(0, said.find('\n'));
    return std::stod(line.substr(line.find(',') + 1)) * (line.ends_with("MB.") ? 1e6 : 1e3);
  }

  std::unique_ptr<test::Relay> relay_;
};

TEST_F(BrokenTransfer, PullResumesAfterItsLineIsCut) {
  prepare("a");
  const auto client = break_off("pull {} b/game.toco");
  EXPECT_EQ(client->wait(), 1);
  EXPECT_THAT(client->errors(),
              AllOf(StartsWith("error: cannot pull from 127.0.0.1:"), HasSubstr("the same command goes on")));
  expect_to_resume("b", pull);
}

TEST_F(BrokenTransfer, PullResumesAfterItIsKilled) {
  prepare("a");
  const auto client = break_off("pull {} b/game.toco");
  await_spool("b");
  kill(client->id(), SIGKILL);
  client->wait();
  expect_to_resume("b", pull);
}

TEST_F(BrokenTransfer, PushResumesAfterBothSidesAreKilled) {
  prepare("b");
  const auto client = break_off("push b/game.toco {} --token-file token");
  await_spool("a");
  for (Process* process : {client.get(), server.get()}) {
    kill(process->id(), SIGKILL);
    process->wait();
  }
  serve();
  expect_to_resume("a", push);
}

/// Of its 800 KB of state, few bytes change on a tick.
constexpr std::string_view world = R"(fn mixed(k) = (k * 7919 + 13) * (k * 31 + 7) * (k + 104729)
state cells = map(range(200000), mixed)
state total = 0
next cells = set(cells, tick % 100, total)
next total = total * 3 + cells[tick % 200000] + 1
out total
)";

TEST_F(Sharing, GivesARunningProgramWithItsState) {
  write("a/game.toco", world);
  serve("run a/game.toco --headless --serve 0 --threads 1");
  const auto offline = [&](int ticks) {
    return result(fmt::format("toco run offline.toco --headless --hash --print last --ticks {}", ticks));
  };
  write("offline.toco", world);
  const test::Relay relay(port);
  const std::string said = run("toco " + pull_through(relay));
  const std::uint64_t whole = relay.bytes();
  EXPECT_EQ(
      result("toco run b/game.toco --headless --hash --print last --ticks 50 --load " + snapshot_in(said)),
      offline(tick_in(said) + 50));

  // What runs is served, whatever becomes of its file.
  for (const std::string edit : {"s/+ 1$/+ 2/", "s/+ 2$/+ (/"}) {
    run("sed -i '" + edit + "' a/game.toco");
    const std::string again =
        run("toco pull $PORT c/game.toco --run --headless --hash --print last --ticks 9");
    EXPECT_THAT(again, testing::EndsWith(offline(tick_in(again) + 9)));
  }
  const std::string second = shell("toco " + pull_through(relay)).out;
  EXPECT_GT(tick_in(second), tick_in(said));
  EXPECT_LT(relay.bytes() - whole, whole / 5);
  EXPECT_TRUE(exists(snapshot_in(said)));
  run("toco verify b/game.toco && toco gc b/game.toco --remove && toco verify b/game.toco");
}

TEST_F(Sharing, TakesAPushedStateAsABranch) {
  write("a/game.toco", "state n = 0\nnext n = n + 1\nout n\n");
  serve("run a/game.toco --headless --serve 0 --token-file token");
  const std::string before = read("a/game.toco");
  run(pull + " && sed -i 's/+ 1/+ 10/' b/game.toco && toco run b/game.toco --headless --ticks 4 --save mine");
  const std::string said = result(push + " --state mine");
  EXPECT_THAT(said,
              HasSubstr("from tick 4 with `toco branch a/game.toco main-theirs` and `toco run a/game.toco"));
  EXPECT_EQ(result(push + " --state mine").substr(0, 15), "Sent 0 records,");
  EXPECT_EQ(read("a/game.toco"), before);
  EXPECT_EQ(branches("a/game.toco"), "main main-theirs");
  EXPECT_THAT(failure(1, push + " --state token"), HasSubstr("cannot load the snapshot token"));
  run("toco branch a/game.toco main-theirs");
  EXPECT_EQ(result("toco run a/game.toco --headless --load " + snapshot_in(said)),
            "{\"tick\": 4, \"n\": 40}\n");
}

TEST_F(Sharing, LetsAFriendPullTheGameAndJoinIt) {
  run("cp " + examples + "/pong.toco a/game.toco");
  const std::string play = " --headless --ticks 30 --hash --print last";
  serve("run a/game.toco --host 0 --serve 0" + play);
  const std::uint16_t game = port_of(*server, "Hosting");
  run("toco pull $PORT b/pong.toco");
  EXPECT_THAT(shell("toco run b/pong.toco --join $PORT" + play).err, HasSubstr("use `toco pull`"));
  EXPECT_THAT(failure(1, fmt::format("toco pull {} c.toco", game)), Not(HasSubstr("in time")));
  const std::string guest =
      run(fmt::format("toco pull $PORT b/pong.toco --run --join {}{} | tail -1", game, play));
  EXPECT_EQ(server->wait(), 0);
  EXPECT_THAT(guest, HasSubstr("#hash"));
  EXPECT_EQ(guest, server->output());
}

}  // namespace
}  // namespace toco
