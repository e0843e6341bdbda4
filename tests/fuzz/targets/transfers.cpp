// Sharing, without sockets: its messages, what each side makes of the other's, and the records that arrive.
#include <array>
#include <ranges>
#include <set>

#include "compiler/assets/stock.h"
#include "compiler/libraries/library.h"
#include "compiler/text/load.h"
#include "sharing/fetch.h"
#include "sharing/inspect.h"
#include "sharing/unpacker.h"
#include "tests/fuzz/target.h"
#include "vm/assets/sound.h"
#include "vm/scratch_folder.h"
#include "vm/store/pieces.h"

namespace toco::fuzz {
namespace {

using namespace sharing;
using store::Record;
using store::Value;

/// All bytes are in a channel before it is read, so it has nothing to wait for.
constexpr std::chrono::seconds no_patience{0};

/// Where there is no project yet. Its limits are small, so that what asks for much is refused quickly.
const Site& empty_site() {
  static const ScratchFolder folder;
  static const Site site{.file = folder / "game.toco",
                         .project = folder / "game.tocodb",
                         .limit = std::size_t{1} << 20,
                         .largest_value = std::uint64_t{16} << 20};
  return site;
}

/// One that leaves nothing to the next input.
struct FreshSpool : Spool {
  FreshSpool() : Spool(empty_site().project, empty_site().limit) {}
  ~FreshSpool() { spend(); }
};

Value sample_sound() {
  return assets::to_value({.form = Value::blob(assets::write_sound(1, 8000, std::array<std::int16_t, 4>{})),
                           .sources = {{"a.wav", "hash", Value::blob("RIFF")}}});
}

Value sample_library() {
  const libraries::Files files{{"k.toco", "let k = 1\n"}};
  return libraries::to_value({"some", libraries::pin_of({.source = "../some"}, files), files});
}

/// Two versions, of which the second has an asset and a library.
Hash put_versions(store::Transaction& change) {
  Diagnostics diagnostics;
  versions::Version version{.name = "first"};
  version.state.program = change.put(
      program_value(load_source("state n = 0\nfn more(v) = v + 1\nnext n = more(n)\nout n\n", diagnostics)));
  version.parents = {versions::put_version(change, version)};
  version.state.assets = {{"art/a.wav", change.put(sample_sound())},
                          {libraries::lock_of("some"), change.put(sample_library())}};
  return versions::put_version(change, version);
}

const Wares& sample_wares() {
  static const ScratchFolder folder;
  static const Wares wares = [] {
    Wares made{.project = folder / "game.tocodb", .branch = "main"};
    store::Store::update(made.project,
                         [&](store::Transaction& change) { made.branches["main"] = put_versions(change); });
    add_state(made, Value::cell({{"snapshot", Value::natural(1)}, {"tick", Value::natural(60)}}));
    return made;
  }();
  return wares;
}

/// The records of those wares, each after all that it links to.
std::vector<Record> sample_records() {
  std::vector<Record> records;
  Holdings(sample_wares().project).read([&](const store::Transaction& view) {
    for (const Hash& hash : view.hashes()) records.push_back(view.get_record(hash));
  });
  return records;
}

/// The messages, as they are encoded, of bytes that come so many at a time.
std::string reread(std::string_view bytes, std::size_t slice) {
  MessageReader reader;
  std::string again;
  for (std::size_t start = 0; start < bytes.size(); start += slice) {
    for (reader.feed(bytes.substr(start, slice)); reader.has_next();) again += encode(reader.next());
  }
  return again;
}

void take_messages(std::string_view bytes) {
  const std::string whole = reread(bytes, bytes.size());
  require(reread(bytes, 7) == whole, "messages are found however they are cut");
  require(reread(whole, whole.size()) == whole, "a message survives its encoding");
}

std::vector<std::string> messages() {
  const Hash hash = store::hash_of("");
  return {encode(Hello{Hello::Purpose::Push, hash}) + encode(Challenge{hash}) + encode(Proof{hash}),
          encode(Have{Have::Appetite::Little, {hash}}) + encode(Giver(sample_wares(), {}).offer()),
          encode(Want{{hash}}) + encode(Parcel{std::string(200, 'p')}) + encode(Got{70'000}) +
              encode(Done{{"One", "Two"}})};
}

/// What a client that pulls says, as the server takes it.
void take_requests(std::string_view bytes) {
  Channel channel(no_patience);
  channel.deliver(bytes);
  expect<Hello>(channel.receive());
  Giver giver(sample_wares(), expect<Have>(channel.receive()));
  giver.serve(channel);
  require(giver.traffic().bytes <= giver.offer().bytes + giver.traffic().records * 16,
          "no more is sent than was offered");
}

std::vector<std::string> requests() {
  const Want all{Giver(sample_wares(), {}).offer().values};
  const Have some{Have::Appetite::Little, {sample_wares().branches.at("main")}};
  return {encode(Hello{}) + encode(Have{}) + encode(all) + encode(Done{}),
          encode(Hello{}) + encode(some) + encode(Done{})};
}

/// An offer and its parcels, as a receiver takes them.
void take_offer(std::string_view bytes) {
  Channel channel(no_patience);
  channel.expect_values();
  channel.deliver(bytes);
  const Offer offer = expect<Offer>(channel.receive());
  check_branches(offer);
  FreshSpool spool;
  fetch(channel, offer, empty_site(), spool);
  inspect(offer, empty_site(), spool);
}

std::vector<std::string> offers() {
  std::vector<Record> records = sample_records();
  for (const auto& [hash, record] : sample_wares().loose) records.push_back(record);
  std::string parcels;
  for (const Record& record : records | std::views::reverse)
    parcels += encode(Parcel{store::seal(store::hash_of(record.content()), record.content())});
  return {encode(Giver(sample_wares(), {Have::Appetite::All}).offer()) + parcels};
}

// Hashes would stop nearly every changed record, while a real sender can compute them. So the inputs below
// are records, each after its length, in which this mark and one more byte stand for the hash of an earlier
// one.
constexpr std::string_view mark = "<the hash of the record number ";
static_assert(mark.size() + 1 == sizeof(Hash));

std::string without_hashes(const std::vector<Record>& records) {
  std::vector<Hash> hashes;
  std::string bytes;
  for (const Record& record : records) {
    std::string content = record.content();
    const Hash own = store::hash_of(content);
    for (std::size_t k = 0; k < hashes.size(); ++k) {
      for (std::size_t at = 0; (at = content.find(store::view(hashes[k]), at)) != std::string::npos;)
        content.replace(at, sizeof(Hash), std::string(mark) + static_cast<char>(k));
    }
    hashes.push_back(own);
    store::append_count(bytes, content.size());
    bytes += content;
  }
  return bytes;
}

/// Gives the hash of the last record.
Hash fill(Spool& spool, std::string_view bytes) {
  std::vector<Hash> hashes;
  store::Cursor in{bytes};
  do {
    std::string content(in.take(in.take_count()));
    for (std::size_t at = content.find(mark); at < content.size() && content.size() - at >= sizeof(Hash);
         at = content.find(mark, at + sizeof(Hash))) {
      const auto number = static_cast<unsigned char>(content[at + mark.size()]);
      if (number < hashes.size()) content.replace(at, sizeof(Hash), store::view(hashes[number]));
    }
    spool.add(store::seal(hashes.emplace_back(store::hash_of(content)), content));
  } while (!in.rest.empty());
  return hashes.back();
}

void require_order(const std::vector<Hash>& records, const Spool& spool) {
  std::set<Hash> earlier;
  for (const Hash& hash : records) {
    for (const Hash& link : spool.get(hash).links)
      require(earlier.contains(link), "a record is stored after all that it links to");
    earlier.insert(hash);
  }
}

void take_version(std::string_view bytes) {
  FreshSpool spool;
  const Offer offer{.branch = "main", .branches = {{"main", fill(spool, bytes)}}};
  require_order(inspect(offer, empty_site(), spool).records, spool);
}

void take_value(std::string_view bytes) {
  FreshSpool spool;
  Holdings holdings(empty_site().project);
  Unpacker unpacker(holdings, spool, empty_site().largest_value);
  unpacker.get(fill(spool, bytes));
  require_order(unpacker.new_records(), spool);
}

/// A value with a repeated link, a long cell, and a blob of several chunks.
std::vector<std::string> values() {
  const Value linked = Value::text(std::string(300, 't'));
  std::vector<store::Item> items(40, {"", linked});
  for (int k = 0; k < 40; ++k) items.push_back({"", Value::text(std::string(200, static_cast<char>(k)))});
  std::vector<std::string> seeds;
  for (const Value& value : {Value::cell({{"a", linked}, {"b", linked}}), Value::cell(items)}) {
    std::vector<Record> records;
    store::encode_pieces(value, [&](std::string_view bytes, std::span<const std::size_t> links) {
      return store::put_chunks(bytes, links, [&](const Record& record) {
        return store::hash_of(records.emplace_back(record).content());
      });
    });
    seeds.push_back(without_hashes(records));
  }
  const Record head{.bytes = "\7\6ab"};
  const Record rest{.bytes = "cd"};
  const Hash twice = store::hash_of(rest.content());
  seeds.push_back(without_hashes(
      {head, rest, {.joined = true, .links = {store::hash_of(head.content()), twice, twice}}}));
  return seeds;
}

constexpr std::array entries{
    Entry{take_messages, messages}, Entry{take_requests, requests}, Entry{take_offer, offers},
    Entry{take_version, [] { return std::vector{without_hashes(sample_records())}; }},
    Entry{take_value, values}};

}  // namespace

std::span<const Entry> transfer_entries() { return entries; }

}  // namespace toco::fuzz
