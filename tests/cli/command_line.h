#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "vm/scratch_folder.h"
#include "vm/text_file.h"

namespace toco {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// The `toco` binary, as a shell sees it.
class CommandLine : public testing::Test {
 protected:
  CommandLine() {
    write("sum.toco",
          "in add: event i32\nstate total = 0\nnext total = total + add\nout total\nout sound = tick\n");
    write("in.jsonl", "{\"tick\": 0, \"add\": 2}\n{\"tick\": 2, \"add\": 5}\n");
  }

  void write(const std::string& name, std::string_view bytes) const { replace_file(folder / name, bytes); }

  /// Runs a line of shell in the folder. Paths reach it through the environment, so that they need no
  /// quoting.
  [[nodiscard]] Outcome shell(const std::string& line) const {
    setenv("TEST_FOLDER", (folder / "").c_str(), 1);
    setenv("TEST_BINARY", TOCO_BINARY, 1);
    const std::string script =
        R"(cd "$TEST_FOLDER"; toco() { "$TEST_BINARY" "$@"; }; ()" + line + ") </dev/null >out 2>err";
    const int status = std::system(script.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(folder / "out"),
            read_file(folder / "err")};
  }

  [[nodiscard]] std::string result(const std::string& line) const {
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.status, 0) << line;
    EXPECT_EQ(outcome.err, "") << line;
    return outcome.out;
  }

  [[nodiscard]] std::string failure(int status, const std::string& line) const {
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.status, status) << line;
    EXPECT_EQ(outcome.out, "") << line;
    return outcome.err;
  }

  ScratchFolder folder;
};

}  // namespace toco
