#include "vm/store/snapshot.h"

#include "tests/history/support.h"
#include "vm/convert.h"
#include "vm/scratch_folder.h"
#include "vm/store/encoding.h"
#include "vm/store/typed_value.h"
#include "vm/text_file.h"

namespace toco::store {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const std::filesystem::path data = std::filesystem::path(TOCO_SOURCE_DIR) / "tests/history/data";

std::shared_ptr<Program> every_type(Backend backend = Backend::Interpreter) {
  return build(read_file(data / "every-type.toco"), backend);
}

void play(Machine& machine) {
  give(machine, "held", R"(["a", ""])");
  run(machine, 3);
}

/// `cell` with another value under `key`.
Value with(const Value& cell, std::string_view key, const Value& value) {
  std::vector<Item> items = cell.items();
  std::ranges::find(items, key, &Item::key)->value = value;
  return Value::cell(items);
}

TEST(Snapshot, GoesOnAsTheRunWouldHaveOnAnotherBackEnd) {
  Machine first(every_type(), {.dt = 0.25F});
  play(first);
  Machine second(every_type(Backend::Cpu));
  EXPECT_THAT(restore_snapshot(second, from_stream(to_stream(take_snapshot(first)))), IsEmpty());
  EXPECT_EQ(second.tick(), 3);
  EXPECT_EQ(second.dt(), 0.25F);
  EXPECT_EQ(hash(second), hash(first));
  run(first, 2);
  run(second, 2);
  EXPECT_EQ(output(second, "all"), output(first, "all"));
  EXPECT_TRUE(take_snapshot(second) == take_snapshot(first));
}

TEST(Snapshot, OfVersion1StillOpens) {
  Machine played(every_type());
  play(played);
  Machine loaded(every_type());
  EXPECT_THAT(load_snapshot(loaded, data / "version-1.tocosnap"), IsEmpty());
  EXPECT_TRUE(take_snapshot(loaded) == take_snapshot(played));
}

TEST(Snapshot, FromBeforeTheFirstTickStartsAfresh) {
  Machine machine(build("state n = 5 next n = n + 1 out o = n"));
  const Value start = take_snapshot(machine);
  run(machine, 3);
  restore_snapshot(machine, start);
  machine.step();
  EXPECT_EQ(output(machine, "o"), "5");
}

TEST(Snapshot, OpensInAnEditedProgram) {
  Machine old(build("state p = {x: 1} next p = {x: p.x * 2} out o = p"));
  run(old, 4);
  Machine edited(build("state p = {x: 0.0, y: 7} out o = p"));
  EXPECT_EQ(restore_snapshot(edited, take_snapshot(old)).size(), 2U);
  edited.step();
  EXPECT_EQ(output(edited, "o"), R"({"x": 16.0, "y": 7})");
}

TEST(Snapshot, ABadFileIsRefusedAndChangesNothing) {
  const ScratchFolder folder;
  Machine machine(every_type());
  play(machine);
  const Value good = take_snapshot(machine);
  const std::string bytes = to_stream(good);
  machine.step();
  const Value before = take_snapshot(machine);
  const std::size_t live = machine.heap().live_bytes();
  const auto refusal = [&](const std::string& content) {
    replace_file(folder / "bad", content);
    std::string error = error_of([&] { load_snapshot(machine, folder / "bad"); });
    EXPECT_TRUE(take_snapshot(machine) == before);
    EXPECT_EQ(machine.heap().live_bytes(), live);
    return error;
  };
  std::string altered = bytes;
  altered[bytes.size() / 2] ^= 1;
  Machine stranger(build("state other = 1 out o = other"));
  stranger.step();

  EXPECT_THAT(refusal(""), AllOf(HasSubstr("/bad"), HasSubstr("not a Toco value")));
  EXPECT_THAT(refusal(bytes.substr(0, bytes.size() - 1)), HasSubstr("cut short"));
  EXPECT_THAT(refusal(altered), HasSubstr("altered"));
  EXPECT_THAT(refusal(to_stream(Value::text("hello"))), HasSubstr("no snapshot"));
  EXPECT_THAT(refusal(to_stream(with(good, "snapshot", Value::natural(2)))), HasSubstr("newer Toco"));
  EXPECT_THAT(refusal(to_stream(with(good, "dt", Value::real(0)))), HasSubstr("`dt`"));
  EXPECT_THAT(refusal(to_stream(with(good, "inputs", Value::cell({{}})))), HasSubstr("should"));
  EXPECT_THAT(refusal(to_stream(take_snapshot(stranger))), HasSubstr("another program"));
}

TEST(TypedValue, ATypeOfEndlessSpellingIsComparedAndRefusedQuickly) {
  const auto doubled = [](TypeTable& types) {
    const Type* type = types.text();
    for (int k = 0; k < 60; ++k) type = types.array(types.record({{"a", type}, {"b", type}}));
    return type;
  };
  TypeTable first;
  TypeTable second;
  EXPECT_TRUE(same_type(*doubled(first), *doubled(second)));
  EXPECT_THAT(error_of([&] { type_to_value(*doubled(first)); }), HasSubstr("too large"));
}

TEST(TypedValue, RefusesWhatIsNotOfItsType) {
  TypeTable types;
  Heap heap;
  const auto refusal = [&](const Value& value, const Type* type) {
    return error_of<Damaged>([&] { from_value(value, *type, heap); });
  };
  const auto array = [](std::uint64_t length, const Value& items) {
    return Value::cell({{{}, Value::natural(length)}, {{}, items}});
  };
  const Type* bools = types.array(types.scalar(Scalar::Bool));
  EXPECT_THAT(refusal(Value::natural(256), types.scalar(Scalar::U8)), HasSubstr("does not fit"));
  EXPECT_THAT(refusal(array(1, Value::blob("\2")), bools), HasSubstr("neither"));
  EXPECT_THAT(refusal(array(2, Value::blob("\1")), bools), HasSubstr("another length"));
  EXPECT_THAT(refusal(array(2, Value::cell({{{}, Value::text("a")}, {}})), types.array(types.text())),
              HasSubstr("a text"));
  EXPECT_THAT(refusal(Value::symbol("b"), types.enumeration("E", {{"a"}})), HasSubstr("none of its cases"));
  EXPECT_EQ(heap.live_bytes(), 0U);
}

}  // namespace
}  // namespace toco::store
