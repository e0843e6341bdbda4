#include "compiler/text/grammars.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "compiler/graph/op.h"
#include "compiler/text/words.h"
#include "vm/format.h"

namespace toco::syntax {
namespace {

using graph::Notation;
using Words = std::vector<std::string_view>;

Words spellings(Notation notation) {
  Words words;
  for (const graph::OpInfo& row : graph::op_table) {
    if (row.notation == notation && !is_keyword(row.spelling)) words.push_back(row.spelling);
  }
  return words;
}

/// The characters that operators are made of, escaped for a class.
std::string operator_characters() {
  std::string characters;
  for (const Notation notation : {Notation::Infix, Notation::Prefix}) {
    for (const std::string_view sign : spellings(notation)) characters += sign;
  }
  std::ranges::sort(characters);
  std::string escaped;
  for (const char c : std::ranges::subrange(characters.begin(), std::ranges::unique(characters).begin()))
    escaped += c == '-' || c == '^' ? std::string{'\\', c} : std::string{c};
  return escaped;
}

/// One colour. Its pattern is what Vim's "very magic" and Oniguruma have in common.
struct Rule {
  std::string_view vim_group;
  std::string_view scope;
  std::string words;  ///< Whole words match this.
  std::string after;  ///< What must follow them, if anything.
};

/// Of two that match, the earlier counts.
std::vector<Rule> word_rules() {
  const auto any = [](const auto& words) { return fmt::format("{}", fmt::join(words, "|")); };
  std::vector<Rule> rules{{"Boolean", "constant.language", "true|false"},
                          {"Keyword", "keyword.control", any(keywords)}};
  for (const auto& [word, before] : soft_keywords)
    rules.push_back({"Keyword", "keyword.other", std::string(word), fmt::format(R"(\s+[{}])", before)});
  rules.push_back({"Function", "support.function", any(spellings(Notation::Function)), R"(\s*\()"});
  rules.push_back({"Type", "support.type", any(type_names)});
  rules.push_back({"Constant", "variable.language", any(spellings(Notation::Source))});
  rules.push_back({"Type", "entity.name.type", R"([A-Z]\w*[a-z]\w*)"});
  rules.push_back(
      {"Number", "constant.numeric", R"(0x[0-9a-fA-F_]+|\d[0-9_]*(\.\d[0-9_]*)?([eE][-+]?\d+)?)"});
  return rules;
}

std::string vim_syntax() {
  std::string text = "if exists('b:current_syntax')\n  finish\nendif\n\n";
  const std::vector<Rule> rules = word_rules();
  // In Vim, the later counts.
  for (auto rule = rules.rbegin(); rule != rules.rend(); ++rule) {
    text +=
        fmt::format("syntax match toco{0} /\\v\\.@1<!<({1})>\\ze{2}/\nhighlight default link toco{0} {0}\n",
                    rule->vim_group, rule->words, rule->after);
  }
  text += fmt::format("syntax match tocoOperator @[{}]@\n", operator_characters());
  return text + R"(syntax match tocoComment /#.*/ contains=@Spell
syntax region tocoText start=/"/ end=/"\|$/ contains=tocoEscape,tocoSlot
syntax match tocoEscape /\\./ contained
syntax region tocoSlot matchgroup=tocoEscape start=/{/ end=/}\|$/ contained contains=TOP
syntax region tocoBraces start=/{/ end=/}/ transparent
highlight default link tocoOperator Operator
highlight default link tocoComment Comment
highlight default link tocoText String
highlight default link tocoEscape SpecialChar

let b:current_syntax = 'toco'
)";
}

std::string textmate_grammar() {
  std::string patterns;
  const auto add = [&](std::string_view scope, std::string_view match) {
    patterns += fmt::format(",\n    {{\"name\": \"{}.toco\", \"match\": ", scope);
    append_json_string(patterns, match);
    patterns += '}';
  };
  for (Rule& rule : word_rules()) {
    // There a bracket in a class starts another class.
    if (rule.after.ends_with("[]")) rule.after.insert(rule.after.size() - 2, "\\");
    add(rule.scope, fmt::format(R"((?<!\.)\b({})\b(?={}))", rule.words, rule.after));
  }
  add("keyword.operator", fmt::format("[{}]", operator_characters()));
  return R"({
  "scopeName": "source.toco",
  "patterns": [
    {"name": "comment.line.number-sign.toco", "match": "#.*"},
    {"begin": "\\{", "end": "\\}", "patterns": [{"include": "$self"}]},
    {"name": "string.quoted.double.toco", "begin": "\"", "end": "\"|$", "patterns": [
      {"name": "constant.character.escape.toco", "match": "\\\\."},
      {"name": "meta.embedded.line.toco", "begin": "\\{", "end": "\\}|$", "patterns": [{"include": "$self"}]}
    ]})" +
         patterns + "\n  ]\n}\n";
}

}  // namespace

GrammarFiles vim_package() {
  return {
      {"syntax/toco.vim", vim_syntax()},
      {"ftdetect/toco.vim", "autocmd BufNewFile,BufRead *.toco setlocal filetype=toco\n"},
      {"ftplugin/toco.vim",
       "setlocal comments=:# commentstring=#\\ %s expandtab shiftwidth=2 suffixesadd=.toco\n"
       "let b:undo_ftplugin = 'setlocal comments< commentstring< expandtab< shiftwidth< suffixesadd<'\n"}};
}

GrammarFiles vscode_extension(std::string_view version) {
  return {{"toco.tmLanguage.json", textmate_grammar()},
          {"language.json", R"json({
  "comments": {"lineComment": "#"},
  "brackets": [["(", ")"], ["[", "]"], ["{", "}"]],
  "autoClosingPairs": [["(", ")"], ["[", "]"], ["{", "}"], {"open": "\"", "close": "\"", "notIn": ["string"]}]
}
)json"},
          {"package.json", R"({
  "name": "toco",
  "displayName": "Toco",
  "publisher": "toco",
  "version": ")" + std::string(version) +
                               R"(",
  "engines": {"vscode": "^1.60.0"},
  "contributes": {
    "languages": [{"id": "toco", "aliases": ["Toco"], "extensions": [".toco"], "configuration": "./language.json"}],
    "grammars": [{"language": "toco", "scopeName": "source.toco", "path": "./toco.tmLanguage.json"}]
  }
}
)"}};
}

}  // namespace toco::syntax
