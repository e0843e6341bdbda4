#include <gmock/gmock.h>

#include <fstream>
#include <thread>

#include "vm/scratch_folder.h"
#include "vm/store/recording_writer.h"
#include "vm/text_file.h"

namespace toco {
namespace {

using store::Value;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Kind = RecordedEvent::Kind;

class RecordingFile : public testing::Test {
 protected:
  /// What reading a file with these bytes says, or nothing if it is read.
  [[nodiscard]] std::string refusal(const std::string& bytes) const {
    std::ofstream(folder / "other", std::ios::binary) << bytes;
    try {
      read_recording(folder / "other");
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  }

  ScratchFolder folder;
  std::filesystem::path file = folder / "a.tocorec";
  Recording sample{0.25F,
                   {{.program = Value::text("one"),
                     .end = 9,
                     .events = {{0, Kind::Port, "n", Value::symbol("i32")},
                                {0, Kind::Input, "n", Value::integer(-3)},
                                {8, Kind::Program, "", Value::text("two")}}},
                    {.program = Value::text("two"), .snapshot = Value::text("state"), .first = 4, .end = 6}}};
};

TEST_F(RecordingFile, ReadsBackWhatWasWritten) {
  write_recording(file, sample);
  EXPECT_EQ(read_recording(file), sample);
}

TEST_F(RecordingFile, EveryCutAndEveryAlteredByteIsRefused) {
  write_recording(file, sample);
  const std::string bytes = read_file(file);
  for (std::size_t at = 1; at < bytes.size(); ++at) {
    EXPECT_THAT(refusal(bytes.substr(0, at)), AllOf(HasSubstr("other"), HasSubstr("cut short"))) << at;
    std::string altered = bytes;
    altered[at] = static_cast<char>(altered[at] ^ (1 << (at % 8)));
    EXPECT_THAT(refusal(altered), HasSubstr("cannot read the recording")) << at;
  }
  EXPECT_THAT(refusal(bytes + "x"), HasSubstr("altered"));
  EXPECT_THAT(refusal(""), HasSubstr("empty"));
  EXPECT_THAT(refusal("out x = 1\n"), HasSubstr("not a Toco recording"));
  EXPECT_THAT(refusal(store::to_stream(Value::text("a value"))), HasSubstr("not a Toco recording"));
  std::string newer = bytes;
  newer[11] = 2;
  EXPECT_THAT(refusal(newer), HasSubstr("use a newer Toco"));
}

TEST_F(RecordingFile, TicksOutOfOrderAreRefused) {
  std::swap(sample.takes[0].events[0], sample.takes[0].events[2]);
  write_recording(file, sample);
  EXPECT_THAT([&] { read_recording(file); }, ThrowsMessage<Error>(HasSubstr("out of order")));
}

TEST_F(RecordingFile, IsValidWhileItIsWrittenAndPassesOverATornBlock) {
  RecordingWriter writer(file, sample.dt, {.program = sample.takes[0].program});
  EXPECT_EQ(read_recording(file).takes.at(0).program, Value::text("one"));
  for (const RecordedEvent& event : sample.takes[0].events) writer.add(event);
  writer.reach(9);
  writer.add({9, Kind::Input, "n", Value::integer(1)});  // This tick never finishes.
  // A copy that is taken while a block is being added may be refused, so this waits for one that is not.
  std::string bytes;
  for (int tries = 0; tries < 6000; ++tries, std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    bytes = read_file(file);
    if (refusal(bytes).empty() && read_recording(folder / "other").takes[0].end == 9) break;
  }
  ASSERT_EQ(refusal(bytes + "half a block"), "");
  EXPECT_EQ(read_recording(folder / "other"), (Recording{sample.dt, {sample.takes[0]}}));

  writer.start_take({.program = Value::text("two"), .snapshot = Value::text("state"), .first = 4, .end = 4});
  writer.reach(6);
  writer.finish();
  EXPECT_EQ(read_recording(file), sample);
}

}  // namespace
}  // namespace toco
