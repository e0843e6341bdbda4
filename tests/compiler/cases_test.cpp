// The programs in cases/. One that runs starts "# ticks: N" and has an .expected.jsonl; a faulty one marks
// the lines at which it may be refused with "# error".
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>

#include "compiler/text/load.h"
#include "tests/compiler/support.h"
#include "vm/text_file.h"

namespace toco::testing {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> cases(std::initializer_list<const char*> folders) {
  std::vector<fs::path> found;
  for (const char* folder : folders) {
    for (const auto& entry :
         fs::directory_iterator(fs::path(TOCO_SOURCE_DIR) / "tests/compiler/cases" / folder)) {
      if (entry.path().extension() == ".toco") found.push_back(entry.path());
    }
  }
  std::ranges::sort(found);
  return found;
}

std::string case_name(const ::testing::TestParamInfo<fs::path>& info) {
  std::string name = info.param.stem();
  std::ranges::replace(name, '-', '_');
  return name;
}

std::vector<std::string> split_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

/// The same lines, with their keys sorted and their numbers spelled one way.
std::vector<std::string> normalise(const std::string& text) {
  std::vector<std::string> lines = split_lines(text);
  for (std::string& line : lines) line = nlohmann::json::parse(line).dump();
  return lines;
}

using Runs = ::testing::TestWithParam<fs::path>;
using Refused = ::testing::TestWithParam<fs::path>;

TEST_P(Runs, AsExpectedOnEveryBackEnd) {
  const std::string source = read_file(GetParam());
  const fs::path input = fs::path(GetParam()).replace_extension(".input.jsonl");
  const testing::Run how{.ticks = std::stoi(source.substr(source.find(':') + 1)),
                         .input = fs::exists(input) ? read_file(input) : "",
                         .threads = 2};
  const std::vector<std::string> expected =
      normalise(read_file(fs::path(GetParam()).replace_extension(".expected.jsonl")));
  std::vector<CompileOptions> ways{{.backend = Backend::Auto, .cache = false}};
  if (source.find("# compiled only") == std::string::npos) ways.push_back(interpreted);
  for (const Simd simd : available_simds())
    ways.push_back({.backend = Backend::Cpu, .simd = simd, .cache = false});

  Diagnostics diagnostics;
  const Project project = load_project(GetParam(), diagnostics);
  for (const CompileOptions& options : ways) {
    EXPECT_EQ(normalise(run(build(project, diagnostics, options), how)), expected)
        << "back end " << static_cast<int>(options.backend) << ", simd " << static_cast<int>(options.simd);
  }
}

TEST_P(Refused, OnceAtAMarkedLine) {
  Diagnostics diagnostics;
  const Project project = load_project(GetParam(), diagnostics);
  check(project, diagnostics);
  std::erase_if(diagnostics, [](const Diagnostic& diagnostic) { return is_warning(diagnostic.code); });
  ASSERT_EQ(diagnostics.size(), 1U);
  const Place& place = diagnostics[0].place;
  EXPECT_NE(split_lines(project[place.module].source).at(place.location.line - 1).find("# error"),
            std::string::npos);
  EXPECT_NE(diagnostics[0].fix, "");
}

INSTANTIATE_TEST_SUITE_P(Cases, Runs, ::testing::ValuesIn(cases({"language", "programs", "each"})),
                         case_name);
INSTANTIATE_TEST_SUITE_P(Cases, Refused, ::testing::ValuesIn(cases({"errors"})), case_name);

}  // namespace
}  // namespace toco::testing
