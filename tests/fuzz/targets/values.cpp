// Stored values: their encoding, the graphs in them, a store's records, and its file.
#include "compiler/graph/project_file.h"
#include "compiler/graph/stored_graph.h"
#include "compiler/text/load.h"
#include "compiler/text/parse.h"
#include "compiler/text/print.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/targets/programs.h"
#include "vm/scratch_folder.h"
#include "vm/store/record.h"
#include "vm/store/remains.h"
#include "vm/store/store.h"
#include "vm/text_file.h"

namespace toco::fuzz {
namespace {

using store::Value;

Value sample_graph() {
  Diagnostics diagnostics;
  return graph::to_value(
      syntax::parse(source_file("tests/text/data/sample.toco"), Project::main, diagnostics));
}

Value sample_project() {
  Diagnostics diagnostics;
  return program_value(load_source(sample_source(), diagnostics));
}

void take_graph(std::string_view bytes) {
  const Value value = from_unsealed(bytes);
  require(store::from_stream(store::to_stream(value)) == value, "a value survives its stream");
  syntax::print(graph::from_value(value));
}

void take_project(std::string_view bytes) {
  for (const StoredModule& module : modules_of(from_unsealed(bytes))) syntax::print(module.graph);
}

void take_record(std::string_view bytes) { store::unseal(bytes); }

std::vector<std::string> records() {
  std::vector<std::string> sealed;
  for (const std::string& bytes : {std::string("short"), sample_source()}) {
    const std::string content = store::Record{.links = {store::hash_of("")}, .bytes = bytes}.content();
    sealed.push_back(store::seal(store::hash_of(content), content));
  }
  return sealed;
}

void take_file(std::string_view bytes) {
  store::Store(as_file(bytes), store::Store::Access::Read).read([](const store::Transaction& view) {
    for (const auto& [name, hash] : view.roots()) view.get(hash);
    view.verify();
  });
}

void take_remains(std::string_view bytes) {
  store::Remains remains(as_file(bytes));
  for (const auto& [name, root] : remains.roots()) {
    for (const store::Hash& hash : root.hashes) remains.get(hash);
  }
}

std::vector<std::string> files() {
  const ScratchFolder folder;
  for (const Value& value : {Value::text("earlier"), sample_project()}) {
    store::Store::update(folder / "a.tocodb", [&](store::Transaction& change) {
      change.set_root(main_branch, change.put(value));
    });
  }
  return {read_file(folder / "a.tocodb")};
}

constexpr std::array entries{Entry{take_graph, [] { return std::vector{unsealed(sample_graph())}; }},
                             Entry{take_project, [] { return std::vector{unsealed(sample_project())}; }},
                             Entry{take_record, records}, Entry{take_file, files},
                             Entry{take_remains, files}};

}  // namespace

std::span<const Entry> value_entries() { return entries; }

}  // namespace toco::fuzz
