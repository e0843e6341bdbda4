#include <gtest/gtest.h>

#include "tests/fuzz/target.h"
#include "vm/text_file.h"

namespace toco::fuzz {

void PrintTo(const Target& target, std::ostream* out) { *out << target.name; }  // NOLINT: GoogleTest's name.

namespace {

class Parser : public testing::TestWithParam<Target> {};

// Otherwise the fuzzer would never get past the first checks.
TEST_P(Parser, AcceptsItsSeeds) {
  const std::vector<std::string> seeds = GetParam().seeds();
  ASSERT_GE(seeds.size(), GetParam().entries.size());
  for (const std::string& seed : seeds) {
    const Entry& entry = GetParam().entries[static_cast<unsigned char>(seed.front())];
    EXPECT_NO_THROW(entry.take(std::string_view(seed).substr(1))) << "entry " << int{seed.front()};
  }
}

TEST_P(Parser, SurvivesWhatOnceBrokeIt) {
  const auto folder = std::filesystem::path(TOCO_SOURCE_DIR) / "tests/fuzz/findings" / GetParam().name;
  std::error_code none;
  for (const auto& finding : std::filesystem::directory_iterator(folder, none))
    EXPECT_NO_THROW(GetParam().run(read_file(finding))) << finding;
  for (const std::string& seed : GetParam().seeds())
    EXPECT_NO_THROW(GetParam().run(seed.substr(0, seed.size() / 2)));
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Parser, testing::ValuesIn(targets()),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace toco::fuzz
