// A command line as a table. The parser, the help and shell completion all read it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "vm/error.h"

namespace toco::player {

/// The command line is wrong, which gives the exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// A flag, an option with a value, or an operand. The functions below make them, and keep a reference to
/// their `target`.
struct Option {
  std::string name;   ///< `--ticks`, `-o,--output`, or for an operand `FILE`.
  std::string value;  ///< What the help calls its value. Empty for a flag or an operand.
  std::string help;
  /// Takes the word that was given, which is empty for a flag. It may throw `UsageError`.
  std::function<void(const std::string&)> read;
  bool required = false;
  bool many = false;     ///< Each word counts. Otherwise the last does, so a script's can be overridden.
  bool is_path = false;  ///< A shell completes it with files.
  std::vector<std::string> choices;
  std::string needs;  ///< An earlier option, without which this one is refused.

  [[nodiscard]] bool is_operand() const { return !name.starts_with('-'); }
};
using Options = std::vector<Option>;

/// A program or one of its subcommands. It has either `run` or `subcommands`.
struct Command {
  std::string name;
  std::string summary;
  Options options;
  /// A whole command line, and what it does.
  std::vector<std::pair<std::string, std::string>> examples;
  /// Called once the options are read. It gives the exit status, or throws `Error`.
  std::function<int()> run;
  std::vector<Command> subcommands;
};

/// The options of `first`, and then those of `second`.
Options operator+(Options first, const Options& second);

/// The same option, which must be given.
Option required(Option option);
/// The same option, which is refused without the earlier one `other`.
Option needing(std::string other, Option option);

/// A flag that sets `target` to `value`.
Option flag(std::string name, bool& target, std::string help, bool value = true);
Option text_option(std::string name, std::string value, std::string& target, std::string help);
/// An option or operand that names a file.
Option path_option(std::string name, std::string value, std::filesystem::path& target, std::string help);
Option path_option(std::string name, std::string value, std::optional<std::filesystem::path>& target,
                   std::string help);
/// The same, any number of times.
Option path_option(std::string name, std::string value, std::vector<std::filesystem::path>& target,
                   std::string help);
/// A whole number, always decimal.
Option count_option(std::string name, std::int32_t& target, std::int32_t least, std::int32_t most,
                    std::string help);
Option count_option(std::string name, std::optional<std::int32_t>& target, std::int32_t least,
                    std::int32_t most, std::string help);
/// A number of bytes, such as `512M`.
Option size_option(std::string name, std::size_t& target, std::string help);

/// One of some words. `choose` gets its index.
Option word_option(std::string name, std::vector<std::string> words, std::function<void(std::size_t)> choose,
                   std::string help);

/// One of some words, each of which stands for a value.
template <class Value, class Target>
Option choice_option(std::string name, Target& target,
                     const std::vector<std::pair<std::string, Value>>& choices, std::string help) {
  std::vector<std::string> words;
  for (const auto& choice : choices) words.push_back(choice.first);
  return word_option(
      std::move(name), std::move(words),
      [&target, choices](std::size_t index) { target = choices[index].second; }, std::move(help));
}

}  // namespace toco::player
