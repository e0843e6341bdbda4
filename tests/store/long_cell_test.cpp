#include <gmock/gmock.h>

#include <random>

#include "tests/store/scratch.h"
#include "vm/store/encoding_parts.h"
#include "vm/store/memo.h"
#include "vm/store/pieces.h"

namespace toco::store {
namespace {

using testing::error_of;
using ::testing::HasSubstr;

class LongCells : public ::testing::Test {
 protected:
  /// Some are packed into their cell, some are linked, and some have no identity.
  Item item() {
    if (random() % 16 == 0) return {"", Value::natural(random())};
    std::string bytes(random() % 8 == 0 ? 300 : 40, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    return {"", Value::cell({{"bytes", Value::blob(bytes)}})};
  }
  std::vector<Item> items(std::size_t count) {
    std::vector<Item> all(count);
    for (Item& each : all) each = item();
    return all;
  }
  void edit(std::vector<Item>& list) {
    const auto at = static_cast<std::ptrdiff_t>(random() % 4 == 0 ? list.size() - 1 : random() % list.size());
    switch (random() % 4) {
      case 0: list[at] = item(); break;
      case 1: list.insert(list.begin() + at, item()); break;
      case 2: list.push_back(item()); break;
      default: list.erase(list.begin() + at);
    }
  }
  void write(const Store::Change& change) const { Store::update(scratch / "a", change); }

  /// Of a copy that shares nothing with the value, and in no store.
  static Hash plain_hash(const Value& value) {
    return encode_pieces(from_stream(to_stream(value)), [](std::string_view bytes, auto links) {
      return put_chunks(bytes, links, [](const Record& record) { return hash_of(record.content()); });
    });
  }

  std::mt19937_64 random{1};
  const testing::Scratch scratch;
};

TEST_F(LongCells, AnEditAddsAFewSmallRecordsAndTheHashHasNoHistory) {
  std::vector<Item> list = items(6000);
  write([&](Transaction& change) {
    Memo memo;
    Hash hash = change.put(Value::cell(list));
    for (int round = 0; round < 40; ++round) {
      if (round % 8 == 0) list = (memo = {}).get(change, hash).items();
      edit(list);
      const Value value = Value::cell(list);
      const std::uint64_t before = change.verify().bytes;
      hash = memo.put(change, value);
      ASSERT_EQ(hash, plain_hash(value));
      EXPECT_LT(change.verify().bytes - before, 16'000);
      if (round % 8 == 7) {
        ASSERT_TRUE(change.get(hash) == value);
      }
    }
  });
}

TEST_F(LongCells, OfEqualItemsAndInsideEachOtherComeBack) {
  const Value zeros = Value::cell(std::vector<Item>(300'000, {"", Value::natural(0)}));
  std::vector<Item> list = items(400);
  list[3] = list[200] = {std::string(9000, 'k'), zeros};
  write([&](Transaction& change) {
    EXPECT_TRUE(change.get(change.put(Value::cell(list))) == Value::cell(list));
  });
}

TEST_F(LongCells, AMemoIsRightAfterAFailedChangeAndWithAnotherFile) {
  std::vector<Item> list = items(500);
  Memo memo;
  const auto put = [&](Transaction& change) {
    change.set_root("root", memo.put(change, Value::cell(list)));
    change.verify();
  };
  write(put);
  list[7] = item();
  EXPECT_THROW(write([&](Transaction& change) {
                 put(change);
                 throw Error("no");
               }),
               Error);
  list[400] = item();
  EXPECT_NO_THROW(write(put));
  list[100] = item();
  EXPECT_NO_THROW(Store::update(scratch / "b", put));
}

TEST_F(LongCells, OfFormatOneAreReadButNotLinkedToAgain) {
  const Value list = Value::cell(std::vector<Item>(3000, {"", Value::text("word")}));
  const std::string stream = to_stream(list);
  write([&](Transaction& change) {
    const Hash old = change.put_record({.bytes = stream.substr(9, stream.size() - 9 - sizeof(Hash))});
    Memo memo;
    const Value read = memo.get(change, old);
    EXPECT_TRUE(read == list);
    const Value around = Value::cell({{"", read}});
    EXPECT_EQ(memo.put(change, around), plain_hash(around));
    EXPECT_NE(old, plain_hash(list));
    EXPECT_TRUE(are_equal(change, old, plain_hash(list)));
    EXPECT_FALSE(are_equal(change, old, plain_hash(around)));
  });
}

TEST_F(LongCells, ALostPartCostsOnlyItsItems) {
  const Value list = Value::cell(items(1000));
  write([&](Transaction& change) {
    const Hash hash = change.put(list);
    const Hash lost = change.get_record(hash).links.at(2);
    const GetRecord get = [&](const Hash& wanted) {
      if (wanted == lost) throw Damaged("a value is missing");
      return change.get_record(wanted);
    };
    const GetPiece linked = [&](const Hash& link, int) { return change.get(link); };
    EXPECT_THROW(read_piece(hash, 0, get, linked), Damaged);
    const Value rest = read_piece(hash, 0, get, linked, nullptr, Losses::Allow);
    ASSERT_EQ(rest.items().size(), 1000);
    int missing = 0;
    for (std::size_t k = 0; k < 1000; ++k) {
      if (rest.items()[k] == list.items()[k]) continue;
      EXPECT_EQ(rest.items()[k], Item{});
      ++missing;
    }
    EXPECT_THAT(missing, ::testing::AllOf(::testing::Gt(0), ::testing::Lt(100)));
  });
}

TEST_F(LongCells, ThatAreMalformedAreRefused) {
  write([&](Transaction& change) {
    const Hash run = change.put_record({.bytes = {static_cast<char>(Tag::Part), 0, 1, 0, 0}});
    const auto cell = [&](Tag tag, char level, std::uint64_t count, const Hash& part) {
      Record record{.links = {part}, .bytes = {static_cast<char>(tag), level, 1}};
      append_count(record.bytes, count);
      record.bytes += view(part);
      return change.put_record(record);
    };
    const auto refusal = [&](const Hash& hash) { return error_of([&] { change.get(hash); }); };
    EXPECT_EQ(change.get(cell(Tag::LongCell, 1, 1, run)), Value::cell({Item{}}));
    EXPECT_THAT(refusal(run), HasSubstr("no known kind"));
    EXPECT_THAT(refusal(cell(Tag::LongCell, 1, 2, run)), HasSubstr("wrong number"));
    EXPECT_THAT(refusal(cell(Tag::LongCell, 1, ~0ULL, run)), HasSubstr("too many"));
    EXPECT_THAT(refusal(cell(Tag::LongCell, 1, 1, cell(Tag::Part, 1, 1, run))), HasSubstr("out of place"));
    EXPECT_THAT(refusal(cell(Tag::LongCell, 1, 1, change.put(Value()))), HasSubstr("where a part"));
  });
}

}  // namespace
}  // namespace toco::store
