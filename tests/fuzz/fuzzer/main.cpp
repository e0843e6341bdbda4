// `toco-fuzz TARGET CORPUS [FLAG...]` writes the target's seeds into the folder CORPUS, and runs libFuzzer on
// it. With files for CORPUS, it runs those.
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "tests/fuzz/target.h"
#include "vm/text_file.h"

namespace {

toco::fuzz::Target chosen;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): these are libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  const std::vector<toco::fuzz::Target> targets = toco::fuzz::targets();
  const auto found = std::ranges::find(targets, *count > 2 ? (*words)[1] : "", &toco::fuzz::Target::name);
  if (found == targets.end()) {
    for (const toco::fuzz::Target& target : targets) fmt::print("{}\n", target.name);
    std::exit(*count == 1 ? 0 : 2);
  }
  chosen = *found;
  if (const std::filesystem::path corpus = (*words)[2]; std::filesystem::is_directory(corpus)) {
    int number = 0;
    for (const std::string& seed : chosen.seeds())
      toco::replace_file(corpus / fmt::format("seed-{}", ++number), seed);
  }
  (*words)[1] = (*words)[0];
  ++*words;
  --*count;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  chosen.run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
