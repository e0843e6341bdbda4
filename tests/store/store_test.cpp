#include "vm/store/store.h"

#include <gmock/gmock.h>
#include <lmdb.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <csignal>
#include <limits>
#include <random>

#include "tests/store/scratch.h"
#include "vm/text_file.h"

namespace toco::store {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using testing::error_of;
using ::testing::HasSubstr;
using testing::Scratch;

std::string noise(std::mt19937_64& random, std::size_t size) {
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

Value random_value(std::mt19937_64& random, int depth) {
  const std::uint64_t bits = random() >> random() % 64;
  switch (random() % (depth > 0 ? 12 : 8)) {
    case 0: return {};
    case 1: return Value::boolean(bits % 2 == 1);
    case 2: return Value::natural(bits);
    case 3: return Value::integer(static_cast<std::int64_t>(~bits));
    case 4: return Value::real(std::bit_cast<double>(random()));
    case 5: return Value::text(noise(random, random() % 300));
    case 6: return Value::blob(noise(random, random() % 50 == 0 ? 70'000 : 9));
    case 7: return Value::symbol(noise(random, random() % 5));
    default: break;
  }
  std::vector<Item> items(random() % 7);
  for (Item& item : items) item = {noise(random, random() % 3), random_value(random, depth - 1)};
  return Value::cell(std::move(items));
}

void save(const fs::path& file, const Value& value, const std::string& root = "root") {
  Store::update(file, [&](Transaction& change) { change.set_root(root, change.put(value)); });
}

Value load(Store& store, const std::string& root = "root") {
  Value value;
  store.read([&](const Transaction& view) {
    const std::optional<Hash> hash = view.root(root);
    if (!hash) throw Error("no such root");
    value = view.get(*hash);
  });
  return value;
}

Value load(const fs::path& file, const std::string& root = "root") {
  Store store(file, Store::Access::Read);
  return load(store, root);
}

Transaction::Totals totals(const fs::path& file) {
  Transaction::Totals result;
  Store(file, Store::Access::Read).read([&](const Transaction& view) { result = view.verify(); });
  return result;
}

/// Sets one key of one table with LMDB alone.
void put_raw(const fs::path& file, const char* table, std::string key, std::string value) {
  MDB_env* environment = nullptr;
  MDB_txn* transaction = nullptr;
  MDB_dbi handle = 0;
  MDB_val name{key.size(), key.data()};
  MDB_val data{value.size(), value.data()};
  ASSERT_EQ(mdb_env_create(&environment), 0);
  ASSERT_EQ(mdb_env_set_maxdbs(environment, 8), 0);
  ASSERT_EQ(mdb_env_open(environment, file.c_str(), MDB_NOSUBDIR | MDB_NOLOCK, 0644), 0);
  ASSERT_EQ(mdb_txn_begin(environment, nullptr, 0, &transaction), 0);
  ASSERT_EQ(mdb_dbi_open(transaction, table, MDB_CREATE, &handle), 0);
  ASSERT_EQ(mdb_put(transaction, handle, &name, &data, 0), 0);
  ASSERT_EQ(mdb_txn_commit(transaction), 0);
  mdb_env_close(environment);
}

template <class Work>
pid_t in_child(const Work& work) {
  const pid_t child = ::fork();
  if (child == 0) ::_exit(error_of(work) == "no error" ? 0 : 1);
  return child;
}

int status_of(pid_t child) {
  int status = 0;
  ::waitpid(child, &status, 0);
  return status;
}

TEST(Value, KeepsNumbersExactly) {
  const Value numbers = Value::cell({{"most", Value::natural(~std::uint64_t{0})},
                                     {"least", Value::integer(std::numeric_limits<std::int64_t>::min())},
                                     {"zero", Value::real(-0.0)}});
  const Value back = from_stream(to_stream(numbers));
  EXPECT_EQ(back.at("most").as_natural(), ~std::uint64_t{0});
  EXPECT_EQ(back.at("least").as_integer(), std::numeric_limits<std::int64_t>::min());
  EXPECT_EQ(back.at("zero"), Value::real(-0.0));
  EXPECT_NE(Value::real(-0.0), Value::real(0.0));
  EXPECT_NE(Value::real(1), Value::integer(1));
  EXPECT_NE(Value::text("a"), Value::symbol("a"));
  EXPECT_THROW(back.at("most").as_integer(), Damaged);
  EXPECT_THROW(back.at("most").as_text(), Damaged);
  EXPECT_THROW(back.at("other"), Damaged);
}

TEST(Value, NestsToItsLimit) {
  Value value;
  for (int i = 0; i < max_depth; ++i) value = Value::cell({{"inner", value}});
  EXPECT_EQ(from_stream(to_stream(value)), value);
  const Scratch scratch;
  save(scratch / "a", value);
  EXPECT_EQ(load(scratch / "a"), value);
  EXPECT_THROW(Value::cell({{"", value}}), Error);
}

TEST(Stream, HasTheDocumentedBytes) {
  const std::string stream = to_stream(Value::cell({{"k", Value::integer(-2)}, {"", Value::natural(300)}}));
  EXPECT_EQ(stream.substr(0, stream.size() - 32),
            std::string("\x89TOCO\r\n\x1a\1\x09\2\1k\4\1\0\3\xac\2", 19));
  EXPECT_TRUE(view(hash_of("abc")).starts_with("\xbd\xdd\x81\x3c\x63\x42\x39\x72"));
}

TEST(Stream, RefusesEveryCutAndChange) {
  const std::string stream = to_stream(Value::cell({{"name", Value::text("hero")}, {"", Value::real(1.5)}}));
  for (std::size_t at = 0; at < stream.size(); ++at) {
    std::string changed = stream;
    changed[at] ^= 4;
    EXPECT_THROW(from_stream(changed), Error);
    EXPECT_THROW(from_stream(stream.substr(0, at)), Damaged);
  }
  EXPECT_THAT(error_of([&] { from_stream(stream.substr(0, 8) + "\2"); }), HasSubstr("use a newer Toco"));
}

TEST(Store, RandomValuesComeBack) {
  const Scratch scratch;
  std::mt19937_64 random(1);
  std::vector<Value> values(300);
  for (Value& value : values) value = random_value(random, 4);
  Store::update(scratch / "a", [&](Transaction& change) {
    for (std::size_t i = 0; i < values.size(); ++i) change.set_root(std::to_string(i), change.put(values[i]));
  });
  Store store(scratch / "a", Store::Access::Read);
  for (std::size_t i = 0; i < values.size(); ++i) {
    EXPECT_EQ(load(store, std::to_string(i)), values[i]);
    EXPECT_EQ(from_stream(to_stream(values[i])), values[i]);
  }
  EXPECT_GT(totals(scratch / "a").records, 200);
  EXPECT_THAT(scratch.files(), ElementsAre("a"));
}

TEST(Store, AnEditOfALargeBlobCostsAChunkOrTwo) {
  const Scratch scratch;
  std::mt19937_64 random(2);
  std::string bytes = noise(random, 4 << 20);
  save(scratch / "a", Value::blob(bytes));
  const std::uint64_t before = totals(scratch / "a").bytes;
  save(scratch / "a", Value::blob(bytes), "again");
  EXPECT_EQ(totals(scratch / "a").bytes, before);
  bytes.insert(1 << 20, "inserted");
  save(scratch / "a", Value::blob(bytes));
  EXPECT_LT(totals(scratch / "a").bytes - before, before / 20);
  EXPECT_EQ(load(scratch / "a").as_blob(), bytes);
}

TEST(Store, Compresses) {
  const Scratch scratch;
  save(scratch / "a", Value::blob(std::string(8 << 20, 'x')));
  EXPECT_LT(totals(scratch / "a").bytes, 1000);
}

TEST(Store, GrowsUnderAnOpenReader) {
  const Scratch scratch;
  save(scratch / "a", Value::natural(1));
  Store reader(scratch / "a", Store::Access::Read);
  std::mt19937_64 random(3);
  const Value large = Value::blob(noise(random, 20 << 20));
  save(scratch / "a", large);
  EXPECT_TRUE(load(reader) == large);
}

TEST(Store, AFailedChangeLeavesNothing) {
  const Scratch scratch;
  const auto failing = [](Transaction& change) {
    change.set_root("root", change.put(Value::natural(2)));
    throw Error("no");
  };
  EXPECT_THROW(Store::update(scratch / "a", failing), Error);
  EXPECT_TRUE(scratch.files().empty());
  save(scratch / "a", Value::natural(1));
  const std::string before = read_file(scratch / "a");
  EXPECT_THROW(Store::update(scratch / "a", failing), Error);
  EXPECT_TRUE(read_file(scratch / "a") == before);
}

TEST(Store, AFullDiskLosesNothing) {
  const Scratch scratch;
  save(scratch / "a", Value::natural(1));
  const pid_t child = in_child([&] {
    const rlimit limit{100'000, 100'000};
    ::setrlimit(RLIMIT_FSIZE, &limit);
    std::signal(SIGXFSZ, SIG_IGN);
    std::mt19937_64 random(4);
    save(scratch / "a", Value::blob(noise(random, 1 << 20)));
  });
  EXPECT_EQ(status_of(child), 1 << 8);
  EXPECT_EQ(load(scratch / "a"), Value::natural(1));
}

TEST(Store, ProcessesTakeTurns) {
  const Scratch scratch;
  std::vector<pid_t> children(4);
  for (pid_t& child : children) {
    child = in_child([&] {
      for (int i = 0; i < 25; ++i) {
        Store::update(scratch / "a", [](Transaction& change) {
          const std::optional<Hash> old = change.root("root");
          change.set_root("root", change.put(Value::natural(old ? change.get(*old).as_natural() + 1 : 1)));
        });
      }
    });
  }
  for (const pid_t child : children) EXPECT_EQ(status_of(child), 0);
  EXPECT_EQ(load(scratch / "a").as_natural(), 100);
  EXPECT_THAT(scratch.files(), ElementsAre("a"));
}

TEST(Store, AKilledProcessLeavesNoLock) {
  const Scratch scratch;
  save(scratch / "a", Value::natural(1));
  const auto die = [](const Transaction&) { std::raise(SIGKILL); };
  EXPECT_EQ(status_of(in_child([&] { Store(scratch / "a", Store::Access::Read).read(die); })), SIGKILL);
  EXPECT_EQ(status_of(in_child([&] { Store(scratch / "a", Store::Access::Write).write(die); })), SIGKILL);
  save(scratch / "a", Value::natural(2));
  EXPECT_EQ(load(scratch / "a").as_natural(), 2);
}

TEST(Store, OpensInAReadOnlyFolder) {
  const Scratch scratch;
  save(scratch / "a", Value::natural(1));
  fs::permissions(scratch / "a", fs::perms(0444));
  fs::permissions(scratch / "", fs::perms(0555));
  EXPECT_EQ(load(scratch / "a").as_natural(), 1);
  fs::permissions(scratch / "", fs::perms(0755));
  EXPECT_THAT(scratch.files(), ElementsAre("a"));
}

TEST(Store, NamesWhatIsWrongWithAFile) {
  const Scratch scratch;
  EXPECT_THAT(error_of([&] { load(scratch / "missing"); }), HasSubstr("No such file"));
  EXPECT_THAT(error_of([&] { save(scratch / "no/folder", {}); }), HasSubstr("cannot write"));
  EXPECT_THAT(error_of([&] { load(scratch.write("empty", "")); }), HasSubstr("is not a Toco project"));
  EXPECT_THAT(error_of([&] { save(scratch.write("text", "out a = 1"), {}); }),
              HasSubstr("is not a Toco project"));
  EXPECT_EQ(read_file(scratch / "text"), "out a = 1");
  put_raw(scratch / "foreign", "theirs", "key", "value");
  EXPECT_THAT(error_of([&] { save(scratch / "foreign", {}); }), HasSubstr("is not a Toco project"));
  save(scratch / "newer", {});
  put_raw(scratch / "newer", "toco", "format", "3");
  EXPECT_THAT(error_of([&] { load(scratch / "newer"); }), HasSubstr("has format 3"));
}

TEST(Store, DamageIsReportedOrHarmless) {
  const Scratch scratch;
  std::mt19937_64 random(5);
  std::vector<Item> items(150);
  for (Item& item : items) item.value = Value::text(noise(random, random() % 40 == 0 ? 9000 : 300));
  const Value value = Value::cell(items);
  // The last two changes agree on the root, since LMDB falls back to the older if the newer looks unfinished.
  for (const char* root : {"root", "second", "third"}) save(scratch / "a", value, root);
  const std::string whole = read_file(scratch / "a");
  int reported = 0;
  const auto attempt = [&](const std::string& bytes) {
    fs::remove(scratch / "b");
    const fs::path file = scratch.write("b", bytes);
    const std::string error = error_of([&] {
      EXPECT_TRUE(load(file) == value);
      Store(file, Store::Access::Write).write([&](Transaction& change) {
        change.put(Value::blob(noise(random, 5000)));
        throw Error("harmless");
      });
    });
    reported += error == "harmless" ? 0 : 1;
  };
  for (std::size_t size = 0; size < whole.size(); size += 4093) attempt(whole.substr(0, size));
  EXPECT_GE(reported, whole.size() / 4096 - 2);
  for (int round = 0; round < 1500; ++round) {
    std::string bytes = whole;
    // The start of a page is where LMDB finds its way.
    const std::size_t at = random() % (whole.size() / 4096) * 4096 + random() % (round % 2 == 0 ? 40 : 4096);
    bytes[round % 10 == 0 ? random() % 2 * 4096 + random() % 152 : at] ^=
        static_cast<char>(1 << random() % 8);
    attempt(bytes);
  }
  EXPECT_GT(reported, 500);
}

}  // namespace
}  // namespace toco::store
