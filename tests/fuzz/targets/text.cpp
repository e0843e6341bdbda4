// A program's text: the lexer, the parser, the printer and the checks of types.
#include "compiler/compile.h"
#include "compiler/graph/report.h"
#include "compiler/graph/stored_graph.h"
#include "compiler/text/load.h"
#include "compiler/text/parse.h"
#include "compiler/text/print.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/targets/programs.h"
#include "vm/text_file.h"

namespace toco::fuzz {
namespace {

void take_module(std::string_view bytes) {
  const std::string source = decode_text(bytes);
  Diagnostics diagnostics;
  const graph::Graph graph = syntax::parse(source, Project::main, diagnostics);
  if (has_errors(diagnostics)) {
    const std::string readable = syntax::print(readable_part(source));
    syntax::parse(readable, Project::main, diagnostics = {});
    require(!is_incomplete(diagnostics), "what is readable of a text prints with no syntax error");
    return;
  }
  const std::string text = syntax::print(graph);
  const graph::Graph again = syntax::parse(text, Project::main, diagnostics);
  require(!has_errors(diagnostics) && syntax::print(again) == text, "formatting twice changes nothing");
  require(syntax::print(graph::from_value(graph::to_value(graph))) == text,
          "a stored graph has the same text");

  // A path would be read from the disk, and the library is slow to check.
  if (source.find("use") != std::string::npos) return;
  const Project project = load_source(source, diagnostics);
  check(project, diagnostics);
  render(project, diagnostics);
}

std::vector<std::string> modules() {
  std::vector<std::string> texts{sample_source(), source_file("tests/text/data/sample.toco"),
                                 source_file("tests/history/data/every-type.toco")};
  const auto cases = std::filesystem::path(TOCO_SOURCE_DIR) / "tests/compiler/cases";
  for (const auto& entry : std::filesystem::recursive_directory_iterator(cases)) {
    if (entry.path().extension() == ".toco" && entry.file_size() < 1000) texts.push_back(read_file(entry));
  }
  return texts;
}

constexpr std::array entries{Entry{take_module, modules}};

}  // namespace

std::span<const Entry> text_entries() { return entries; }

}  // namespace toco::fuzz
