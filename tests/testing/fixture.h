// The `toco` binary, run in a folder of its own.
#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "vm/scratch_folder.h"
#include "vm/text_file.h"

namespace toco {

class TocoTest : public testing::Test {
 protected:
  void write(const std::string& name, std::string_view bytes) const {
    std::filesystem::create_directories((folder / name).parent_path());
    replace_file(folder / name, bytes);
  }

  [[nodiscard]] bool exists(const std::string& name) const { return std::filesystem::exists(folder / name); }

  /// Runs `toco` with these words of shell, expects the status, and gives its errors and then its results.
  std::string toco(const std::string& words, int status) const {  // NOLINT(modernize-use-nodiscard)
    setenv("TEST_FOLDER", (folder / "").c_str(), 1);
    setenv("TEST_BINARY", TOCO_BINARY, 1);
    const int ended =
        std::system((R"(cd "$TEST_FOLDER"; "$TEST_BINARY" )" + words + " </dev/null >.out 2>.err").c_str());
    std::string text = read_file(folder / ".err") + read_file(folder / ".out");
    EXPECT_EQ(WIFEXITED(ended) ? WEXITSTATUS(ended) : -1, status) << "toco " << words << "\n" << text;
    return text;
  }

  ScratchFolder folder;
};

/// The text with every `from` replaced.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  EXPECT_NE(text.find(from), std::string::npos) << from;
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace toco
