#include <zstd.h>

#include "cli/commands.h"
#include "compiler/graph/project_file.h"
#include "compiler/graph/stored_graph.h"
#include "tests/store/scratch.h"
#include "tests/text/support.h"
#include "vm/store/store.h"
#include "vm/text_file.h"

namespace toco::testing {
namespace {

namespace fs = std::filesystem;
using store::Value;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const fs::path data = TOCO_SOURCE_DIR "/tests/text/data";

std::vector<std::string> keys_of(const Project& project) {
  std::vector<std::string> keys;
  keys.reserve(project.modules.size());
  for (const Module& module : project.modules) keys.push_back(module.key);
  return keys;
}

int run_with(const player::Command& command, const fs::path& first, const fs::path& second) {
  command.options.at(0).read(first);
  command.options.at(1).read(second);
  return command.run();
}

int run_import(const fs::path& text, const fs::path& project) {
  return run_with(cli::import_command(), text, project);
}
int run_export(const fs::path& project, const fs::path& text) {
  return run_with(cli::export_command(), project, text);
}

int run_fmt(const std::vector<fs::path>& paths, bool check_only) {
  const player::Command command = cli::fmt_command();
  for (const fs::path& path : paths) command.options.at(0).read(path);
  if (check_only) command.options.at(1).read("");
  return command.run();
}

template <class Work>
std::string stderr_of(const Work& work) {
  ::testing::internal::CaptureStderr();
  work();
  return ::testing::internal::GetCapturedStderr();
}

TEST(Load, TakesEachModuleOnce) {
  const Scratch scratch;
  scratch.write("lib/a.toco", "use \"../lib/./b.toco\"\nuse std.input");
  scratch.write("lib/b.toco", "let x = 1");
  fs::create_symlink("lib/b.toco", scratch / "link.toco");
  Diagnostics diagnostics;
  const Project project = load_project(
      scratch.write("m\u00e4in.toco", R"(use "lib/a.toco" use "lib/b.toco" use "link.toco" use std.input)"),
      diagnostics);
  EXPECT_THAT(places(diagnostics), IsEmpty());
  EXPECT_THAT(keys_of(project),
              ElementsAre("prelude", "m\u00e4in.toco", "lib/a.toco", "lib/b.toco", "std.input"));
  EXPECT_EQ(project[Project::main].uses.size(), 4);
  EXPECT_EQ(project.modules[4].name, "input");
  EXPECT_TRUE(project.modules[4].standard);
}

TEST(Load, ExplainsMissingModulesAndCycles) {
  const Scratch scratch;
  scratch.write("enemies.toco", "\nuse \"main.toco\"");
  Diagnostics diagnostics;
  const Project project = load_project(
      scratch.write(
          "main.toco",
          "use \"enemis.toco\"\nuse \"enemies\" as a\nuse std.drew\nuse enemies as b\nuse \"enemies.toco\""),
      diagnostics);
  ASSERT_THAT(places(diagnostics),
              ElementsAre("1:5 missing-module", "2:5 missing-module", "3:5 missing-module",
                          "4:5 missing-module", "2:5 import-cycle"));
  for (const int i : {0, 1, 3}) EXPECT_THAT(diagnostics[i].fix, HasSubstr("\"enemies.toco\""));
  EXPECT_THAT(diagnostics[2].fix, HasSubstr("std.draw"));
  EXPECT_THAT(diagnostics[4].message, HasSubstr("main.toco -> enemies.toco -> main.toco"));
  EXPECT_THAT(project.modules[2].uses, IsEmpty());
  EXPECT_THAT(error_of([&] { load_project(scratch / "none.toco", diagnostics); }), HasSubstr("none.toco"));
}

TEST(Load, ReadsTextAsPeopleSaveIt) {
  std::string utf16 = "\xff\xfe";
  for (const char c : std::string("# note\r\nout a = 1\r\n")) utf16 += {c, '\0'};
  for (const std::string& text :
       {utf16, utf16.substr(2), std::string("\xef\xbb\xbf# note \rout\u00a0a\t=\u200b 1")}) {
    Diagnostics diagnostics;
    EXPECT_EQ(syntax::print(load_source(text, diagnostics)[Project::main].graph), "# note\nout a = 1\n");
    EXPECT_THAT(places(diagnostics), IsEmpty());
  }
}

TEST(Project, StandsAloneAndExportsItsModules) {
  const Scratch scratch;
  ASSERT_EQ(run_import(data / "sample.toco", scratch / "a.tocodb"), 0);
  EXPECT_THAT(stderr_of([&] { run_export(scratch / "a.tocodb", scratch / "out.toco"); }),
              HasSubstr("wrote the module"));
  EXPECT_THAT(scratch.files(), ElementsAre("a.tocodb", "lib/dice.toco", "out.toco"));
  EXPECT_EQ(read_file(scratch / "out.toco"), read_file(data / "sample.toco"));
  EXPECT_EQ(read_file(scratch / "lib/dice.toco"), read_file(data / "lib/dice.toco"));
  EXPECT_EQ(stderr_of([&] { run_export(scratch / "a.tocodb", scratch / "out.toco"); }), "");

  scratch.write("lib/dice.toco", "let mine = 1");
  EXPECT_THAT(stderr_of([&] { run_export(scratch / "a.tocodb", scratch / "out.toco"); }),
              HasSubstr("differs"));
  EXPECT_EQ(read_file(scratch / "lib/dice.toco"), "let mine = 1");
  EXPECT_THROW(run_export(scratch / "a.tocodb", scratch / "a.tocodb"), Error);
  EXPECT_THROW(run_export(scratch / "out.toco", scratch / "other.toco"), Error);
}

TEST(Project, ExportStaysInItsFolder) {
  const Scratch scratch;
  scratch.write("shared.toco", "let x = 1");
  ASSERT_EQ(run_import(scratch.write("game/main.toco", "use \"../shared.toco\""), scratch / "a.tocodb"), 0);
  fs::remove(scratch / "shared.toco");
  EXPECT_THAT(stderr_of([&] { run_export(scratch / "a.tocodb", scratch / "game/main.toco"); }),
              HasSubstr("was not written"));
  EXPECT_THAT(scratch.files(), ElementsAre("a.tocodb", "game/main.toco"));
}

TEST(Project, CopiesStandardModulesAndShowsItsText) {
  const Scratch scratch;
  ASSERT_EQ(run_import(scratch.write("a.toco", "use std.input  let a=?  let a=2"), scratch / "a.tocodb"), 0);
  const std::vector<StoredModule> stored = read_project(scratch / "a.tocodb");
  ASSERT_EQ(stored.size(), 2);
  EXPECT_EQ(stored[1].key, "std.input");
  Diagnostics diagnostics;
  const Project project = load_project(scratch / "a.tocodb", diagnostics);
  EXPECT_THAT(render(project, diagnostics),
              HasSubstr("a.tocodb:3:5: error[duplicate-name]: `a` is defined twice\n    3 | let a = 2\n"));
}

TEST(Project, AFailedImportChangesNothing) {
  const Scratch scratch;
  ASSERT_EQ(run_import(scratch.write("a.toco", "out a = 1"), scratch / "a.tocodb"), 0);
  const std::string before = read_file(scratch / "a.tocodb");
  for (const char* text : {"out a = (", "use \"none.toco\""}) {
    for (const char* target : {"a.tocodb", "b.tocodb"}) {
      stderr_of([&] { EXPECT_EQ(run_import(scratch.write("a.toco", text), scratch / target), 1); });
    }
  }
  EXPECT_THROW(run_import(scratch / "a.tocodb", scratch / "a.toco"), Error);
  EXPECT_TRUE(read_file(scratch / "a.tocodb") == before);
  EXPECT_THAT(scratch.files(), ElementsAre("a.toco", "a.tocodb"));
}

TEST(Project, AnEditCostsWhatItChanged) {
  const Scratch scratch;
  const auto stored_bytes = [&](const std::string& text) {
    EXPECT_EQ(run_import(scratch.write("a.toco", text), scratch / "a.tocodb"), 0);
    std::uint64_t bytes = 0;
    store::Store(scratch / "a.tocodb", store::Store::Access::Read).read([&](const auto& view) {
      bytes = view.verify().bytes;
    });
    return bytes;
  };
  std::string text;
  for (int i = 0; i < 5000; ++i) text += "fn f" + std::to_string(i) + "(x) = x * 2 + f0(x - 1)\n";
  const std::uint64_t first = stored_bytes(text);
  EXPECT_EQ(stored_bytes(text), first);
  EXPECT_LT(stored_bytes("let added = f7(1)\n" + text) - first, first / 20);
}

TEST(Project, FormatOneOpensWithTheSameIds) {
  const Scratch scratch;
  const std::string packed = read_file(data / "format-1.tocodb.zst");
  std::string bytes(ZSTD_getFrameContentSize(packed.data(), packed.size()), '\0');
  ASSERT_EQ(ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()), bytes.size());
  Diagnostics diagnostics;
  const Project project = load_project(scratch.write("old.tocodb", bytes), diagnostics);
  EXPECT_THAT(keys_of(project), ElementsAre("prelude", "sample.toco", "lib/dice.toco"));
  // If ids were derived differently now, the text would have gained a closing section.
  EXPECT_EQ(project[Project::main].source, read_file(data / "sample.toco"));
}

TEST(StoredGraph, RefusesMalformedGraphs) {
  const auto wire = [](std::uint64_t from) {
    return store::Item{"", Value::cell({{"from", Value::natural(from)}})};
  };
  const auto node = [](const char* kind, std::uint64_t id, std::vector<store::Item> inputs = {}) {
    return store::Item{kind,
                       Value::cell({{"id", Value::natural(id)}, {"inputs", Value::cell(std::move(inputs))}})};
  };
  const auto error = [&](std::vector<store::Item> nodes) {
    return error_of([&] {
      graph::from_value(Value::cell({{"", Value::cell({node("module", 0)})}, {"", Value::cell(nodes)}}));
    });
  };
  EXPECT_EQ(error({node("let", 1, {wire(2)}), node("hole", 2)}), "no error");
  EXPECT_THAT(error({node("let", 1)}), HasSubstr("wrong wires"));
  EXPECT_THAT(error({node("let", 1, {wire(9)})}), HasSubstr("from no node"));
  EXPECT_THAT(error({node("let", 1, {wire(2)}), node("array", 2, {wire(2)})}), HasSubstr("two owners"));
  EXPECT_THAT(error({node("let", 1, {wire(1)}), node("array", 2, {wire(2)})}), HasSubstr("no owner"));
  EXPECT_THAT(error({node("let", 1, {wire(1)}), node("hole", 1)}), HasSubstr("one id"));
  EXPECT_THAT(error({node("goto", 1)}), HasSubstr("no known kind"));
}

TEST(Fmt, RewritesOnlyWhatItCanAndShould) {
  const Scratch scratch;
  const fs::path untidy = scratch.write("src/untidy.toco", "use \"absent.toco\" out a=1");
  const fs::path broken = scratch.write("src/broken.toco", "out a=(1");
  const fs::path windows = scratch.write("src/windows.toco", "out a = 1\r\n");
  EXPECT_THAT(stderr_of([&] { EXPECT_EQ(run_fmt({untidy, windows}, true), 1); }),
              HasSubstr("untidy.toco: not formatted"));
  EXPECT_EQ(read_file(untidy), "use \"absent.toco\" out a=1");
  EXPECT_THAT(stderr_of([&] { EXPECT_EQ(run_fmt({scratch / "src"}, false), 1); }),
              HasSubstr("broken.toco:1:7: error[syntax]"));
  EXPECT_EQ(read_file(untidy), "use \"absent.toco\"\nout a = 1\n");
  EXPECT_EQ(read_file(broken), "out a=(1");
  EXPECT_EQ(read_file(windows), "out a = 1\r\n");
  EXPECT_EQ(run_fmt({untidy, windows}, true), 0);
}

}  // namespace
}  // namespace toco::testing
