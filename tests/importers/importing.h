#pragma once

#include <gmock/gmock.h>
#include <stb_image_write.h>

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "compiler/assets/compile_asset.h"
#include "tests/cli/command_line.h"
#include "vm/assets/form.h"
#include "vm/error.h"

namespace toco::assets {

using Bytes = std::vector<std::uint8_t>;

inline void append_to_string(void* text, void* data, int size) {
  static_cast<std::string*>(text)->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
}

inline std::string png_of(int width, int height, const Bytes& rgba) {
  std::string file;
  stbi_write_png_to_func(append_to_string, &file, width, height, 4, rgba.data(), 0);
  return file;
}

/// What an action throws; empty if it does not.
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

/// Imports files that a test writes.
class Importing : public CommandLine {
 protected:
  /// The form, which lives until the next call.
  const std::string& form_of(const std::string& name, std::string_view bytes) {
    write(name, bytes);
    compiled = compile_asset(folder / name);
    return compiled.form;
  }

  /// The message, which must name the file.
  std::string refusal(const std::string& name, std::string_view bytes) {
    std::string message = error_of([&] { form_of(name, bytes); });
    EXPECT_THAT(message, testing::HasSubstr(name));
    return message;
  }

  /// The file gives the same bytes twice. Cut short or with a byte changed, it gives a sound form or is
  /// named.
  void expect_robust(const std::string& name, const std::string& bytes) {
    const std::string first = form_of(name, bytes);
    EXPECT_EQ(form_of(name, bytes), first);
    std::mt19937 random(1);
    for (int round = 0; round < 12; ++round) {
      std::string broken = bytes;
      const std::size_t place = random() % bytes.size();
      if (round % 3 == 0)
        broken.resize(place);
      else
        broken[place] = static_cast<char>(random());
      const std::string message = error_of([&] { check_form(form_of(name, broken)); });
      EXPECT_THAT(message, testing::AnyOf("", testing::HasSubstr(name)));
    }
  }

  Compiled compiled;
};

}  // namespace toco::assets
