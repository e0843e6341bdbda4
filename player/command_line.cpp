// The only file that sees CLI11, which is slow to compile.
#include "player/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <sstream>

#include "player/console.h"
#include "player/interrupt.h"
#include "vm/near_name.h"

namespace toco::player {
namespace {

constexpr int fault_status = 1;
constexpr int usage_status = 2;

void declare(CLI::App& app, const Option& option) {
  if (!option.is_operand() && option.value.empty()) {
    CLI::Option* made = app.add_flag_callback(option.name, [&option] { option.read(""); }, option.help);
    if (!option.needs.empty()) made->needs(option.needs);
    return;
  }
  const auto read = [&option](const CLI::results_t& words) {
    for (const std::string& word : words) option.read(word);
    return true;
  };
  CLI::Option* made = app.add_option(option.name, read, option.help)->type_name(option.value);
  made->required(option.required);
  if (option.many) made->take_all();
  if (option.many && option.is_operand()) made->expected(1, -1)->allow_extra_args();
  if (!option.needs.empty()) made->needs(option.needs);
}

/// `line` is how it is called, as in `toco asset`.
std::string footer_of(const Command& command, const std::string& line) {
  std::string text = command.examples.empty() ? "" : "Examples:";
  for (const auto& [example, meaning] : command.examples)
    text += fmt::format("\n  {}\n      {}", example, meaning);
  if (!command.subcommands.empty())
    text += fmt::format("\n\nRun `{} COMMAND --help` for a command's options.", line);
  return text;
}

/// The command that the line chooses sets `chosen`.
void declare(CLI::App& app, const Command& command, const std::string& line, const Command*& chosen) {
  for (const Option& option : command.options) declare(app, option);
  if (command.run) app.callback([&] { chosen = &command; });
  for (const Command& inner : command.subcommands)
    declare(*app.add_subcommand(inner.name, inner.summary), inner, line + " " + inner.name, chosen);
  if (!command.subcommands.empty()) app.require_subcommand(1);
  app.footer(footer_of(command, line));
}

/// The innermost command that was named, and the hint at its help.
std::pair<CLI::App*, std::string> scope_of(CLI::App& app) {
  CLI::App* scope = &app;
  std::string line = app.get_name();
  while (!scope->get_subcommands().empty()) {
    scope = scope->get_subcommands().front();
    line += " " + scope->get_name();
  }
  return {scope, fmt::format("\nRun `{} --help` for the usage.", line)};
}

/// Says what is wrong with a command line that CLI11 has refused.
std::string explain_usage(CLI::App& app, const CLI::ParseError& error) {
  const CLI::App& scope = *scope_of(app).first;
  const std::vector<std::string> extras = app.remaining(true);
  if (extras.empty()) {
    const std::string message = error.what();
    const bool lacks_value =
        dynamic_cast<const CLI::ArgumentMismatch*>(&error) != nullptr && message.ends_with(" missing");
    return lacks_value ? message.substr(0, message.find(':')) + " needs a value" : message;
  }

  const std::string word = extras.front().substr(0, extras.front().find('='));
  const bool is_option = word.starts_with('-');
  const std::vector<const CLI::App*> commands = scope.get_subcommands({});
  if (!is_option && commands.empty()) return fmt::format("'{}' is one argument too many", extras.front());
  if (&scope == &app && (word.ends_with(".toco") || word.ends_with(".tocodb")))
    return fmt::format("name a command, as in `toco run {}`", word);
  std::vector<std::string> known;
  if (is_option) {
    for (const CLI::Option* option : scope.get_options()) known.push_back(option->get_name());
  } else {
    for (const CLI::App* command : commands) known.push_back(command->get_name());
  }
  const std::vector<std::string_view> views(known.begin(), known.end());
  const std::string_view near = near_name(word, views);
  if (near == word && is_option) return fmt::format("'{}' goes after the command", word);
  return fmt::format("there is no {} '{}'{}", is_option ? "option" : "command", word,
                     near.empty() ? "" : fmt::format("; did you mean '{}'?", near));
}

bool may_lack_number(const Command& command, const std::string& word) {
  return std::ranges::any_of(
             command.options,
             [&](const Option& option) { return option.name == word && option.value == "[N]"; }) ||
         std::ranges::any_of(command.subcommands,
                             [&](const Command& inner) { return may_lack_number(inner, word); });
}

/// The arguments, last first as CLI11 takes them, with an empty one for each number that is left out.
std::vector<std::string> arguments_of(int argc, char** argv, const Command& root) {
  std::vector<std::string> words;
  for (int k = argc - 1; k > 0; --k) {
    const bool has_number = !words.empty() &&
                            words.back().find_first_not_of("-0123456789") == std::string::npos &&
                            words.back().find_first_not_of('-') != std::string::npos;
    if (!has_number && may_lack_number(root, argv[k])) words.emplace_back();
    words.emplace_back(argv[k]);
  }
  return words;
}

int dispatch(int argc, char** argv, const std::string& version, const Command& root) {
  CLI::App app(root.summary, root.name);
  app.set_version_flag("--version", version, "Print the version and exit");
  app.option_defaults()->take_last();
  app.get_formatter()->column_width(36);
  const Command* chosen = nullptr;
  declare(app, root, root.name, chosen);
  app.footer(footer_of(root, root.name) + (root.run ? "\n" : "") +
             "\nExit status: 0, 1 for a faulty program or file, 2 for wrong usage.");
  if (argc < 2 && !root.run) {
    fmt::print(stderr, "{}", app.help());
    return usage_status;
  }
  std::string mistake;
  try {
    app.parse(arguments_of(argc, argv, root));
    return chosen->run();
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print_result(text.str());
    return 0;
  } catch (const CLI::ParseError& error) {
    mistake = explain_usage(app, error);
  } catch (const UsageError& error) {
    mistake = error.what();
  }
  print_error(Error(mistake + scope_of(app).second));
  return usage_status;
}

int status_of(const std::function<int()>& work) {
  int status = 0;
  try {
    status = work();
    flush_results();
    return status;
  } catch (const OutputClosed&) {
    return status;
  } catch (const Error& error) {
    print_error(error);
  } catch (const std::bad_alloc&) {
    print_error(Error("the system has no more memory"));
  } catch (const std::exception& error) {
    print_error(Error(fmt::format("this is a bug in Toco: {}", error.what())));
  }
  return fault_status;
}

}  // namespace

void run_main(int argc, char** argv, const std::string& version, const std::function<Command()>& describe) {
  // Writes then fail, and are reported, where these signals would kill the process in the middle of one.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const int status = status_of([&] { return dispatch(argc, argv, version, describe()); });
  std::fflush(nullptr);
  die_if_interrupted();
  std::quick_exit(status);  // LLVM may be at work on another thread, so its globals must stay.
}

}  // namespace toco::player
