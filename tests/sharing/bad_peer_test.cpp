// The real `toco`, against a peer that breaks the protocol or sends what it should not.
#include <future>
#include <list>
#include <random>

#include "sharing/giver.h"
#include "sharing/server.h"
#include "sharing/token.h"
#include "tests/sharing/fixture.h"
#include "vm/store/record.h"

namespace toco::sharing {
namespace {

using store::Item;
using store::Record;
using store::Store;
using store::Transaction;
using store::Value;
using testing::HasSubstr;
using testing::Not;
using versions::Version;

/// A connection of the test's own.
struct Caller {
  explicit Caller(std::uint16_t port) : switchboard(network::connect({.port = port}), channel) {}

  /// Why the server ends the connection. No parcel may come before that.
  [[nodiscard]] std::string refusal() const {
    try {
      while (true) EXPECT_FALSE(std::holds_alternative<Parcel>(channel->receive()));
    } catch (const Closed& closed) {
      return closed.what();
    }
  }

  std::shared_ptr<Channel> channel = std::make_shared<Channel>();
  Switchboard switchboard;
};

Value with(const Value& cell, std::string_view key, const Value& value) {
  std::vector<Item> items = cell.items();
  std::ranges::find(items, key, &Item::key)->value = value;
  return Value::cell(std::move(items));
}

/// A cell that is nothing but links to one value.
Record cell_of_links(const Hash& link, int count) {
  Record record{.bytes = {9, static_cast<char>(count)}};
  for (int k = 0; k < count; ++k) {
    record.links.push_back(link);
    record.bytes.append({0, 10}).append(store::view(link));
  }
  return record;
}

class BadPeer : public Sharing {
 protected:
  using Script = std::function<void(Channel&, Giver&)>;

  BadPeer() {
    write("a/k.toco", "let k = 1\n");
    write("a/game.toco", "use \"k.toco\"\nout o = k.k\n");
    run("toco commit a/game.toco start");
    wares = wares_of({.project = folder / "a/game.tocodb", .allow_outside = true});
  }

  /// Puts a changed version on top of `a`'s, and offers that.
  void forge(const std::function<void(Transaction&, Version&)>& change) {
    Store(wares.project, Store::Access::Write).write([&](Transaction& transaction) {
      Version version = versions::version_of(transaction, *versions::head_of(transaction).tip());
      version.parents = {version.id};
      change(transaction, version);
      wares.branches = {{"main", versions::put_version(transaction, version)}};
    });
  }

  void forge_module(std::string_view key, const Value& value) {
    forge([&](Transaction& change, Version& version) {
      const Value program = change.get(version.state.program);
      std::vector<Item> modules = program.at("modules").items();
      modules[1].value = with(modules[1].value, key, value);
      version.state.program = change.put(with(program, "modules", Value::cell(modules)));
    });
  }

  static void honest(Channel& channel, Giver& giver) {
    channel.send(giver.offer());
    giver.serve(channel);
  }

  /// Pulls from a server of the test's own.
  Outcome pull_from(const Script& script, const std::string& options = "") {
    std::unique_ptr<network::Link> link = network::listen({}, 1);
    const std::uint16_t own_port = link->address().port;
    std::future<void> visit;
    const Switchboard switchboard(std::move(link), [&](const std::shared_ptr<Channel>& channel) {
      visit = std::async(std::launch::async, [&, channel] {
        expect<Hello>(channel->receive());
        Giver giver(wares, expect<Have>(channel->receive()));
        script(*channel, giver);
      });
    });
    return shell(fmt::format("toco pull {} b/game.toco {}", own_port, options));
  }

  void expect_refusal(const std::string& reason, const Script& script = honest,
                      const std::string& options = "") {
    const Outcome outcome = pull_from(script, options);
    EXPECT_EQ(outcome.status, 1) << reason;
    EXPECT_THAT(outcome.err, HasSubstr(reason));
    EXPECT_THAT(outcome.err, Not(HasSubstr("\x1b")));
    EXPECT_EQ(run("rm -f b/.game.tocodb.partial && ls -A b"), "") << reason;
  }

  Wares wares;
};

TEST_F(BadPeer, CannotSendOtherRecordsThanItsHashesName) {
  const auto sending = [](const std::function<std::string(const Hash&)>& parcel) {
    return [parcel](Channel& channel, Giver& giver) {
      channel.send(giver.offer());
      channel.send(Parcel{parcel(giver.offer().values[0])});
    };
  };
  const std::string other = Record{.bytes = "other"}.content();
  expect_refusal("does not match its hash",
                 sending([&](const Hash& hash) { return store::seal(hash, other); }));
  expect_refusal("not asked for",
                 sending([&](const Hash&) { return store::seal(store::hash_of(other), other); }));
  // A zstd frame that says that it holds a terabyte.
  const std::string huge("\x01\x28\xb5\x2f\xfd\xe0\x00\x00\x00\x00\x00\x01\x00\x00\x01\x00\x00", 17);
  expect_refusal("cannot be unpacked",
                 sending([&](const Hash& hash) { return std::string(store::view(hash)) + huge; }));
  expect_refusal("more came than was offered", [](Channel& channel, Giver& giver) {
    Offer offer = giver.offer();
    offer.bytes /= 2;
    channel.send(offer);
    giver.serve(channel);
  });
  expect_refusal("a value is missing", [](Channel& channel, Giver& giver) {
    channel.send(Offer{.branch = "main", .branches = giver.offer().branches});
  });
  const Script too_much = [](Channel& channel, Giver& giver) {
    Offer offer = giver.offer();
    offer.bytes = (1 << 20) + 1;
    channel.send(offer);
  };
  expect_refusal("--limit is 1048576", too_much, "--limit 1M");
  expect_refusal("the limit is",
                 [](Channel& channel, Giver&) { channel.send_bytes("\xff\xff\xff\xff\x7f"); });
  expect_refusal("gone", [](Channel& channel, Giver&) { channel.close("\x1b[2Jgone"); });
  EXPECT_EQ(pull_from(honest).status, 0);
}

TEST_F(BadPeer, CannotSendValuesThatAreTooLargeOrMalformed) {
  const auto tower = [&](int floors, int width, bool lists_links) {
    forge([&](Transaction& change, Version& version) {
      Hash top = change.put(Value::text("ground"));
      for (int k = 0; k < floors; ++k) {
        Record record = cell_of_links(top, width);
        if (!lists_links) record.links.pop_back();
        top = change.put_record(record);
      }
      version.state.program = top;
    });
  };
  tower(64, 2, true);
  expect_refusal("would take more than 4096 MiB");
  tower(2000, 1, true);
  expect_refusal("nest too deeply");
  tower(2, 2, false);
  expect_refusal("does not list one of its links");
  forge_module("graph", Value::cell({}));
  expect_refusal("a module has no nodes");
  forge([](Transaction& change, Version& version) {
    version.state.assets["a.png"] = change.put(Value::cell({}));
  });
  expect_refusal("lacks its `form`");
}

TEST_F(BadPeer, CannotReachOutOfTheFolderOrSteerTheTerminal) {
  for (const std::string& key :
       {std::string("../out.toco"), (folder / "out.toco").string(), std::string(".git/k.toco")}) {
    forge_module("key", Value::text(key));
    expect_refusal("hidden or outside");
  }
  EXPECT_FALSE(exists("out.toco"));
  forge_module("key", Value::text("Makefile"));
  expect_refusal("no .toco file");
  forge([](Transaction&, Version& version) { version.state.assets["../a.png"] = version.state.program; });
  expect_refusal("the asset '../a.png' is hidden or outside");
  forge([](Transaction&, Version& version) { version.author = "\x1b[2J"; });
  expect_refusal("is not one line");
  forge([](Transaction&, Version&) {});
  wares.branches["\x1b[2J"] = wares.branches.at("main");
  expect_refusal("is not one line");

  forge_module("key", Value::text("link/out.toco"));
  run("ln -s .. b/link");
  EXPECT_THAT(pull_from(honest).err, HasSubstr("hidden or outside"));
  EXPECT_FALSE(exists("out.toco"));
  EXPECT_EQ(pull_from(honest, "--allow-outside").status, 0);
  EXPECT_TRUE(exists("out.toco"));
}

TEST_F(BadPeer, GetsNothingPrivateByItsHash) {
  run("toco branch a/game.toco secret && sed -i s/1/2/ a/k.toco && toco commit a/game.toco plan && "
      "toco branch a/game.toco main");
  std::vector<Hash> hidden;
  Store(wares.project, Store::Access::Read).read([&](const Transaction& view) {
    const Version plan = versions::version_of(view, versions::head_of(view).branches.at("secret"));
    hidden = {plan.id, plan.state.program, *view.root("edit/main")};
  });
  run("toco branch a/game.toco secret --delete");
  serve();
  for (const Hash& hash : hidden) {
    const Caller caller(port);
    caller.channel->send(Hello{});
    caller.channel->send(Have{});
    EXPECT_EQ(std::ranges::count(expect<Offer>(caller.channel->receive()).values, hash), 0);
    caller.channel->send(Want{{hash}});
    EXPECT_THAT(caller.refusal(), HasSubstr("not offered"));
  }
}

TEST_F(BadPeer, IsRefusedByAServerWhichThenGoesOn) {
  serve();
  const auto refusal_of = [&](const std::string& bytes) {
    const Caller caller(port);
    caller.channel->send_bytes(bytes);
    return caller.refusal();
  };
  const std::string hello = encode(Hello{});
  const std::size_t versions_at = hello.find("share") + 5;
  EXPECT_THAT(refusal_of(std::string(hello).replace(versions_at, 1, "c")),
              HasSubstr("client has protocol 99"));
  EXPECT_THAT(refusal_of(std::string(hello).replace(versions_at + 1, 1, "c")),
              HasSubstr("client has format 99"));
  EXPECT_THAT(refusal_of("\x03xyz"), HasSubstr("malformed"));
  EXPECT_THAT(refusal_of("\x80\x80\x40"), HasSubstr("the limit is 65536"));
  EXPECT_THAT(refusal_of(hello + hello), HasSubstr("out of turn"));
  const Want tip{{wares.branches.at("main")}};
  EXPECT_THAT(refusal_of(hello + encode(Have{}) + encode(tip) + encode(tip)), HasSubstr("twice"));
  EXPECT_THAT(refusal_of(hello + encode(Have{}) + encode(Got{1})), HasSubstr("was not sent"));
  {
    // The project's lock keeps the server from reading what it is sent.
    const Caller caller(port);
    Store(wares.project, Store::Access::Write).write([&](Transaction&) {
      caller.channel->send_bytes(hello + encode(Have{}) + std::string(std::size_t{3} << 20, 'x'));
      EXPECT_THAT(caller.refusal(), HasSubstr("more was sent than the protocol allows"));
    });
  }
  run("toco pull $PORT b/game.toco && cmp a/k.toco b/k.toco");
}

TEST_F(BadPeer, CannotMakeAServerAttendToMoreThanItsLimit) {
  serve();
  std::list<Caller> callers;
  while (callers.size() < Server::most_clients) {
    Channel& channel = *callers.emplace_back(port).channel;
    channel.send(Hello{});
    channel.send(Have{});
    expect<Offer>(channel.receive());
  }
  EXPECT_THAT(Caller(port).refusal(), HasSubstr("the server is busy"));
  callers.clear();
  EXPECT_TRUE(eventually([&] { return shell("toco pull $PORT b/game.toco").status == 0; }));
}

TEST_F(BadPeer, CannotReplayOrAlterAPush) {
  serve();
  forge_module("name", Value::text("changed"));
  const std::string before = read("a/game.tocodb");
  const Token known(token, "");
  const auto greet = [](const Caller& caller) {
    caller.channel->send(Hello{Hello::Purpose::Push});
    return Nonces{{}, expect<Challenge>(caller.channel->receive()).nonce};
  };
  const Caller altered(port);
  const Nonces nonces = greet(altered);
  altered.channel->send(known.proof(nonces));
  Offer offer = Giver(wares, expect<Have>(altered.channel->receive())).offer();
  offer.mac = known.mac_of(nonces, offer);
  offer.branches["more"] = offer.branches.at("main");
  altered.channel->send(offer);
  EXPECT_THAT(altered.refusal(), HasSubstr("altered"));

  const Caller replayed(port);
  greet(replayed);
  replayed.channel->send(known.proof(nonces));
  EXPECT_THAT(replayed.refusal(), HasSubstr("the token is wrong"));

  const Caller hasty(port);
  greet(hasty);
  hasty.channel->send(offer);
  EXPECT_THAT(hasty.refusal(), HasSubstr("out of turn"));
  EXPECT_TRUE(read("a/game.tocodb") == before);
}

TEST(Messages, AreFoundHoweverTheyAreCutAndRefusedHoweverTheyAreChanged) {
  const Hash hash = store::hash_of("");
  std::string stream;
  for (const Message& message : std::vector<Message>{
           Hello{Hello::Purpose::Push, hash}, Challenge{hash}, Proof{hash}, Have{Have::Appetite::All, {hash}},
           Offer{"main", {{"main", hash}, {"ice", hash}}, hash, {hash, hash}, 300, 2, hash}, Want{{hash}},
           Parcel{std::string(200, 'p')}, Got{70'000}, Done{{"One", "Two"}}})
    stream += encode(message);
  std::mt19937 random(1);
  const auto reread = [&](std::string_view bytes) {
    MessageReader reader;
    std::string again;
    while (!bytes.empty()) {
      const std::string_view part = bytes.substr(0, 1 + random() % 40);
      bytes.remove_prefix(part.size());
      for (reader.feed(part); reader.has_next();) again += encode(reader.next());
    }
    return again;
  };
  for (int k = 0; k < 20; ++k) EXPECT_EQ(reread(stream), stream);
  int refused = 0;
  for (int k = 0; k < 3000; ++k) {
    std::string changed = stream;
    changed[random() % changed.size()] = static_cast<char>(random());
    try {
      reread(changed);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace toco::sharing
