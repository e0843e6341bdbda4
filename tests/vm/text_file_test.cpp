#include "vm/text_file.h"

#include <gmock/gmock.h>

#include "vm/error.h"
#include "vm/scratch_folder.h"

namespace toco {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit & 0xff);
    bytes += static_cast<char>(big_endian ? unit & 0xff : unit >> 8);
  }
  return bytes;
}

TEST(DecodeText, AllFormsGiveTheSameText) {
  const std::string clean = "out a = \"é😀\"\n\nb\n";
  EXPECT_EQ(decode_text(clean), clean);
  EXPECT_EQ(decode_text("\xef\xbb\xbfout a = \"é😀\"\r\n\rb\r"), clean);
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(decode_text(utf16(u"\ufeffout a = \"é😀\"\r\n\r\nb\r\n", big_endian)), clean);
    EXPECT_EQ(decode_text(utf16(u"out a = \"é😀\"\n\nb\n", big_endian)), clean);
  }
}

TEST(DecodeText, KeepsOtherBytesAndMarksBrokenUtf16) {
  EXPECT_EQ(decode_text("caf\xe9"), "caf\xe9");
  EXPECT_EQ(decode_text(""), "");
  EXPECT_EQ(decode_text(utf16(u"\ufeffa\xd800z", false) + "x"), "a\ufffdz\ufffd");
}

TEST(ReadFile, NamesTheCause) {
  const ScratchFolder folder;
  EXPECT_THAT([&] { read_file(folder / "gone"); }, ThrowsMessage<Error>(HasSubstr("gone': No such file")));
  EXPECT_THAT([&] { read_file(folder / "."); }, ThrowsMessage<Error>(HasSubstr("it is a folder")));
  replace_file(folder / "huge", "");
  fs::resize_file(folder / "huge", max_file_bytes + 1);
  EXPECT_THAT([&] { read_file(folder / "huge"); }, ThrowsMessage<Error>(HasSubstr("limit of 1 GiB")));
}

TEST(ReplaceFile, KeepsModesAndLinksAndLeavesNothingElse) {
  const ScratchFolder folder;
  fs::create_symlink("日本語", folder / "link");
  replace_file(folder / "link", "old");
  fs::permissions(folder / "日本語", fs::perms{0750});
  replace_file(folder / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(read_file(folder / "日本語"), "new");
  EXPECT_EQ(fs::status(folder / "日本語").permissions(), fs::perms{0750});
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "."), {}), 2);
}

TEST(ReplaceFile, NamesTheCause) {
  const ScratchFolder folder;
  EXPECT_THAT([&] { replace_file(folder / "no/file", "x"); }, ThrowsMessage<Error>(HasSubstr("no/file")));
  EXPECT_THAT([&] { replace_file(folder / ".", "x"); }, ThrowsMessage<Error>(HasSubstr("it is a folder")));
  fs::create_symlink("loop", folder / "loop");
  EXPECT_THAT([&] { replace_file(folder / "loop", "x"); }, ThrowsMessage<Error>(HasSubstr("symbolic links")));
}

}  // namespace
}  // namespace toco
