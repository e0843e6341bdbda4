#include "runtime/files/sandbox.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <atomic>
#include <cstdio>
#include <functional>
#include <thread>

#include "runtime/files/failure.h"
#include "tests/runtime/process.h"
#include "vm/text_file.h"

namespace toco::files {
namespace {

namespace fs = std::filesystem;

/// `outside/` stands for the rest of the disk.
class Reach : public testing::TestWithParam<Resolver> {
 protected:
  Reach() {
    for (const char* folder : {"project/sub", "saves", "outside", "project2"})
      fs::create_directories(root / folder);
    temporary.write("project/sub/in.txt", "inside");
    for (const char* file : {"outside/in.txt", "outside/other.txt", "project2/in.txt"})
      temporary.write(file, "private");
  }

  [[nodiscard]] Sandbox open() const { return Sandbox(access, GetParam()); }

  static std::string attempt(const std::function<std::string()>& work) {
    try {
      return work();
    } catch (const Failure& failure) {
      return failure.status == Status::Denied    ? "denied"
             : failure.status == Status::Missing ? "missing"
                                                 : "failed";
    }
  }
  [[nodiscard]] std::string read(const std::string& path, Folder from = Folder::Project) const {
    Stamp stamp{};
    return attempt([&] { return *open().read(from, path, stamp); });
  }
  [[nodiscard]] std::string write(const std::string& path, Folder from = Folder::Saves) const {
    return attempt([&] { return open().write(from, path, "new"), "ok"; });
  }

  toco::Sandbox temporary;
  fs::path root = fs::canonical(temporary.folder);
  FileAccess access{root / "project", root / "saves"};
};

TEST_P(Reach, PathsStayInside) {
  for (const char* path : {"sub/in.txt", "./sub//in.txt", "sub/../sub/in.txt"})
    EXPECT_EQ(read(path), "inside") << path;
  for (const char* path :
       {"../outside/in.txt", "sub/../../outside/in.txt", "../project2/in.txt", "../nothing", ".."}) {
    EXPECT_EQ(read(path), "denied") << path;
    EXPECT_EQ(write(path), "denied") << path;
  }
  EXPECT_EQ(read(root / "outside/in.txt"), "denied");
  EXPECT_EQ(read(std::string("sub/in.txt\0x", 12)), "denied");
  EXPECT_EQ(write("sub/in.txt", Folder::Project), "denied");
  EXPECT_EQ(write("../project/sub/in.txt"), "denied");
  EXPECT_EQ(read("none") + read("sub") + read("") + write(".") + read("sub/in.txt/x"),
            "missingfailedfailedfailedfailed");
}

TEST_P(Reach, LinksStayInside) {
  fs::create_symlink("sub/in.txt", root / "project/file");
  fs::create_symlink("../sub/.", root / "project/sub/again");
  fs::create_symlink("circle", root / "project/circle");
  EXPECT_EQ(read("file") + read("sub/again/again/in.txt") + read("circle"), "insideinsidefailed");
  for (const char* folder : {"project", "saves"}) {
    fs::create_symlink("../outside", root / folder / "up");
    fs::create_symlink(root / "outside", root / folder / "absolute");
    fs::create_symlink("../outside/in.txt", root / folder / "leaf");
    fs::create_symlink("../outside/new.txt", root / folder / "dangling");
  }
  for (const char* path : {"up/in.txt", "absolute/in.txt", "leaf", "dangling", "up/deeper/x"}) {
    EXPECT_EQ(read(path), "denied") << path;
    EXPECT_EQ(write(path), "denied") << path;
  }
  EXPECT_EQ(attempt([&] { return open().remove(Folder::Saves, "up/in.txt"), "ok"; }), "denied");
  EXPECT_EQ(attempt([&] { return open().list(Folder::Saves, "up").at(0); }), "denied");
  open().remove(Folder::Saves, "leaf");
  EXPECT_EQ(read_file(root / "outside/in.txt"), "private");
  EXPECT_EQ(std::distance(fs::directory_iterator(root / "outside"), {}), 2);
}

TEST_P(Reach, AFolderThatTurnsIntoALinkLeadsNowhere) {
  fs::create_symlink("../outside", root / "project/link");
  std::atomic<bool> done = false;
  std::thread swapper([&, folder = root / "project/sub", link = root / "project/link"] {
    while (!done) ::renameat2(AT_FDCWD, folder.c_str(), AT_FDCWD, link.c_str(), RENAME_EXCHANGE);
  });
  int escapes = 0;
  for (int i = 0; i < 1000; ++i) escapes += read("sub/in.txt") == "private" ? 1 : 0;
  done = true;
  swapper.join();
  EXPECT_EQ(escapes, 0);
}

TEST_P(Reach, MoreCanBeAllowed) {
  access.allowed = {root / "project/sub/", root / "outside/in.txt", root / "outside/made.txt"};
  EXPECT_EQ(write("sub/level.csv", Folder::Project) + write("level.csv", Folder::Project), "okdenied");
  EXPECT_EQ(read("../outside/in.txt") + read(root / "outside/other.txt"), "privatedenied");
  EXPECT_EQ(write(root / "outside/made.txt") + write(root / "outside/more.txt"), "okdenied");
  access.allowed = {root / "no/such"};
  EXPECT_THROW(static_cast<void>(open()), Error);
}

TEST_P(Reach, AWriteReplacesTheFileWhole) {
  access.saves = root / "not/yet";
  EXPECT_EQ(read("a/b", Folder::Saves), "missing");
  EXPECT_FALSE(fs::exists(root / "not"));
  open().write(Folder::Saves, "a/b", "old");
  fs::permissions(access.saves / "a/b", fs::perms(0600));
  fs::create_hard_link(access.saves / "a/b", root / "old version");
  EXPECT_EQ(write("a/b"), "ok");
  EXPECT_EQ(read("a/b", Folder::Saves) + read_file(root / "old version"), "newold");
  EXPECT_EQ(fs::status(access.saves / "a/b").permissions(), fs::perms(0600));
  fs::permissions(access.saves / "a/b", fs::perms(0400));
  EXPECT_EQ(write("a/b") + write("a") + write("a/b/c"), "deniedfailedfailed");
  EXPECT_EQ(std::distance(fs::directory_iterator(access.saves / "a"), {}), 1);
}

TEST_P(Reach, PipesAndHugeFilesAreRefusedAtOnce) {
  ASSERT_EQ(::mkfifo((root / "project/pipe").c_str(), 0600), 0);
  fs::resize_file(temporary.write("project/huge", ""), max_bytes + 1);
  EXPECT_EQ(read("pipe") + read("huge"), "deniedfailed");
}

TEST_P(Reach, AGameMayHaveNeitherFolder) {
  access = {};
  EXPECT_EQ(read("sub/in.txt") + write("x") + read(root / "outside/in.txt"), "missingfaileddenied");
}

INSTANTIATE_TEST_SUITE_P(Files, Reach, testing::Values(Resolver::Kernel, Resolver::Walk),
                         [](const auto& info) { return info.param == Resolver::Kernel ? "Kernel" : "Walk"; });

}  // namespace
}  // namespace toco::files
