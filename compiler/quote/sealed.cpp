#include "compiler/quote/sealed.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "compiler/compile.h"
#include "compiler/quote/fault.h"
#include "compiler/text/load.h"
#include "compiler/text/parse.h"
#include "vm/error.h"

namespace toco::quoting {
namespace {

/// No path is normal and has this key.
constexpr std::string_view sealed_key = "//sealed";
constexpr std::size_t most_kept = 256;
constexpr std::size_t most_kept_bytes = std::size_t{64} << 20;

void require_no_error(const Diagnostics& diagnostics, const Code& code) {
  const Diagnostic* fault = first_error(diagnostics);
  if (fault == nullptr) return;
  const bool in_call = !code.call.empty() && fault->place.module == Project::main &&
                       fault->place.location.line > std::ranges::count(code.source, '\n') + 1;
  throw Error(in_call || !code.has_lines ? describe_without_place(*fault) : describe(*fault));
}

/// Loading follows each `use`, so those of files are refused first.
void refuse_files(const std::string& source, const Code& code) {
  Diagnostics faults;
  const graph::Graph graph = syntax::parse(source, Project::main, faults);
  for (const graph::Node& node : graph.nodes) {
    if (node.kind == graph::NodeKind::Use && node.flag) {
      faults.push_back({DiagCode::MissingModule,
                        {Project::main, node.location},
                        "code that is run as a value can use only the standard modules",
                        "copy what it needs into it"});
    }
  }
  require_no_error(faults, code);
}

Project load_sealed(const Code& code, Diagnostics& diagnostics) {
  const std::string source = code.source + '\n' + code.call;
  // On its own first, so that an unfinished definition is not blamed on the call.
  if (!code.call.empty()) refuse_files(code.source, code);
  refuse_files(source, code);
  Project project = load_source(source, diagnostics, "graph");
  project.modules[static_cast<std::size_t>(Project::main)].key = sealed_key;
  return project;
}

Compiled compile_code(const Code& code) {
  Diagnostics diagnostics;
  const Project project = load_sealed(code, diagnostics);
  // Always the same back end and tier, so that even the limits are met alike on every run.
  Compiled compiled{.program = compile(project, {.backend = Backend::Cpu}, diagnostics)};
  require_no_error(diagnostics, code);
  for (const graph::Node& node : project[Project::main].graph.nodes) {
    if (node.kind == graph::NodeKind::Input && node.inputs.empty()) compiled.needed_inputs.insert(node.name);
  }
  return compiled;
}

/// Forgets what was used longest ago.
class Cache {
 public:
  std::shared_ptr<const Compiled> find(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(key);
    if (found == entries_.end()) return nullptr;
    found->second.used = ++clock_;
    return found->second.compiled;
  }

  void keep(const std::string& key, std::shared_ptr<const Compiled> compiled) {
    const std::scoped_lock lock(mutex_);
    if (entries_.try_emplace(key, std::move(compiled), ++clock_).second) bytes_ += key.size();
    while (entries_.size() > most_kept || bytes_ > most_kept_bytes) {
      const auto oldest =
          std::ranges::min_element(entries_, {}, [](const auto& each) { return each.second.used; });
      bytes_ -= oldest->first.size();
      entries_.erase(oldest);
    }
  }

 private:
  struct Entry {
    std::shared_ptr<const Compiled> compiled;
    std::uint64_t used = 0;
  };

  std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
  std::size_t bytes_ = 0;
  std::uint64_t clock_ = 0;
};

}  // namespace

bool is_sealed(const Project& project) { return project[Project::main].key == sealed_key; }

std::string check_sealed(const Code& code) try {
  Diagnostics diagnostics;
  check(load_sealed(code, diagnostics), diagnostics);
  require_no_error(diagnostics, code);
  return {};
} catch (const Error& error) {
  return error.what();
}

std::shared_ptr<const Compiled> compile_sealed(const std::string& key, const std::function<Code()>& make) {
  // It is never destroyed: by then LLVM's own statics, which its programs need, would be gone.
  static Cache* const cache = std::make_unique<Cache>().release();
  if (std::shared_ptr<const Compiled> known = cache->find(key)) return known;
  const auto compiled = std::make_shared<Compiled>();
  try {
    *compiled = compile_code(make());
  } catch (const Error& error) {
    compiled->error = error.what();
  } catch (const std::logic_error& bug) {
    const std::string_view what = bug.what();
    compiled->error = fmt::format("a fault in Toco's compiler: {}", what.substr(0, what.find('\n')));
  }
  cache->keep(key, compiled);
  return compiled;
}

}  // namespace toco::quoting
