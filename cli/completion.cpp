// Writes the table of commands as a script for a shell's completion.
#include <fmt/format.h>

#include <array>

#include "cli/commands.h"
#include "player/console.h"

namespace toco::cli {
namespace {

using Words = std::vector<std::string>;

/// A command, and the words that lead to it: `toco asset info`.
struct Entry {
  Words path;
  Command command;
};

void list_commands(std::vector<Entry>& entries, Words path, Command command) {
  path.push_back(command.name);
  command.options.push_back({.name = "-h,--help", .help = "Print the help"});
  if (path.size() == 1) command.options.push_back({.name = "--version", .help = "Print the version"});
  entries.push_back({path, command});
  for (const Command& inner : command.subcommands) list_commands(entries, path, inner);
}

/// `-o` and `--output`. None for an operand.
Words spellings(const Option& option) {
  if (option.is_operand()) return {};
  const std::size_t comma = option.name.find(',');
  if (comma == std::string::npos) return {option.name};
  return {option.name.substr(0, comma), option.name.substr(comma + 1)};
}

std::string spaced(const Words& words) { return fmt::format("{}", fmt::join(words, " ")); }

/// As one word of any of the shells, with a backslash before each of `special`.
std::string shell_word(std::string_view text, std::string_view special = "") {
  std::string word = "'";
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) word += '\\';
    word += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  }
  return word + "'";
}

std::string for_bash(const std::vector<Entry>& entries) {
  Words known;
  std::string values;
  std::string others;
  for (const auto& [path, command] : entries) {
    known.push_back(shell_word(spaced(path)));
    Words options;
    Words operands;
    bool files = false;
    for (const Command& inner : command.subcommands) operands.push_back(inner.name);
    for (const Option& option : command.options) {
      if (option.is_operand()) operands.insert(operands.end(), option.choices.begin(), option.choices.end());
      files = files || (option.is_operand() && option.is_path);
      for (const std::string& name : spellings(option)) {
        options.push_back(name);
        if (option.value.empty()) continue;
        values += fmt::format("    '{} {}') words='{}' files={:d} ;;\n", spaced(path), name,
                              spaced(option.choices), option.is_path);
      }
    }
    others += fmt::format("      '{}') words='{}' files={:d} options='{}' ;;\n", spaced(path),
                          spaced(operands), files, spaced(options));
  }
  return fmt::format(R"sh(_toco() {{
  local typed=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} command=toco word words files options=
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case "$command $word" in {}) command+=" $word" ;; esac
  done
  case "$command $before" in
{}    *) case $command in
{}    esac ;;
  esac
  if [[ $typed == -* && -n $options ]]; then words=$options files=0; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
  if ((files)); then compopt -o default; fi
}}
complete -F _toco toco
)sh",
                     fmt::join(known, " | "), values, others);
}

std::string zsh_action(const Option& option) {
  return option.is_path ? "_files" : option.choices.empty() ? " " : "(" + spaced(option.choices) + ")";
}

std::string for_zsh(const std::vector<Entry>& entries) {
  std::string script = "#compdef toco\n";
  for (const auto& [path, command] : entries) {
    script +=
        fmt::format("\n_{}() {{\n  local context state state_descr line\n  local -A opt_args\n  _arguments",
                    fmt::join(path, "_"));
    for (const Option& option : command.options) {
      const std::string_view repeats = option.many ? "*" : "";
      if (option.is_operand())
        script += fmt::format(" \\\n    '{}:{}:{}'", repeats, option.name, zsh_action(option));
      for (const std::string& name : spellings(option)) {
        script += fmt::format(" \\\n    '{}{}['{}']{}'", repeats, name, shell_word(option.help, "[]:"),
                              option.value.empty() ? "" : ":value:" + zsh_action(option));
      }
    }
    if (!command.subcommands.empty()) {
      Words described;
      for (const Command& inner : command.subcommands)
        described.push_back(shell_word(inner.name + ":" + inner.summary));
      script += fmt::format(R"sh( \
    ':command:->command' '*::argument:->argument' && return
  local -a choices=({0})
  case $state in
    command) _describe command choices ;;
    argument) (( $+functions[_{1}_$line[1]] )) && _{1}_$line[1] ;;
  esac)sh",
                            spaced(described), fmt::join(path, "_"));
    }
    script += "\n}\n";
  }
  return script +
         "\nif [[ $zsh_eval_context[-1] == loadautofunc ]]; then _toco \"$@\"; else compdef _toco toco; fi\n";
}

std::string for_fish(const std::vector<Entry>& entries) {
  std::string script = "complete -c toco -f\n";
  for (const auto& [path, command] : entries) {
    Words tests;
    for (std::size_t k = 1; k < path.size(); ++k) tests.push_back("__fish_seen_subcommand_from " + path[k]);
    Words inner_names;
    for (const Command& inner : command.subcommands) inner_names.push_back(inner.name);
    if (!inner_names.empty()) tests.push_back("not __fish_seen_subcommand_from " + spaced(inner_names));
    const std::string start = fmt::format("complete -c toco -n '{}'", fmt::join(tests, "; and "));
    for (const Command& inner : command.subcommands)
      script += fmt::format("{} -a {} -d {}\n", start, inner.name, shell_word(inner.summary));
    for (const Option& option : command.options) {
      script += start;
      for (const std::string& name : spellings(option))
        script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      if (!option.is_operand())
        script += (option.value.empty() ? " -d " : " -r -d ") + shell_word(option.help);
      if (!option.choices.empty()) script += " -a " + shell_word(spaced(option.choices));
      script += option.is_path ? " -F\n" : " -f\n";
    }
  }
  return script;
}

}  // namespace

Command completion_command(Command (*root)()) {
  const auto shell = std::make_shared<std::size_t>();
  Option operand = word_option(
      "SHELL", {"bash", "zsh", "fish"}, [shell](std::size_t index) { *shell = index; },
      "The shell to write it for");
  return {
      "completion",
      "Print a script that completes these commands in a shell",
      {required(std::move(operand))},
      {{"source <(toco completion bash)", "Complete in this shell; an installed Toco needs no such line"}},
      [root, shell] {
        std::vector<Entry> entries;
        list_commands(entries, {}, root());
        print_result(std::array{for_bash, for_zsh, for_fish}.at(*shell)(entries));
        return 0;
      }};
}

}  // namespace toco::cli
