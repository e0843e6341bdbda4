#include "suite/runner.h"

#include <fmt/core.h>

#include <chrono>
#include <set>

#include "compiler/build/make_folder.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "suite/failure.h"
#include "suite/files.h"
#include "suite/pictures.h"
#include "suite/recorded.h"
#include "vm/tick_rate.h"

namespace toco::suite {
namespace {

namespace fs = std::filesystem;

/// Runs the tests of one program.
class Runner {
 public:
  Runner(const Target& target, const Settings& settings, Camera& camera,
         const std::function<void(Result)>& report)
      : target_(target), settings_(settings), camera_(camera), report_(report) {}

  /// Without `project`, it reads the file.
  void run(const Project* project = nullptr) {
    std::vector<fs::path> recordings;
    const Result loaded = attempt("the program", [&](Result&) {
      load(project);
      recordings = test_files(target_.program, recording_extension);
      for (const fs::path& file : test_files(target_.program, picture_extension))
        pictures_.insert(file.stem().string());
    });
    if (loaded.verdict == Verdict::Failed) return report_(loaded);

    for (const graph::NodeIndex test : test_blocks(project_[module_])) {
      const std::string& name = project_[module_].graph[test].text;
      run_one(name, file_stem(name),
              [&](Result&, bool draws) { return run_block(project_, module_, test, draws, engine_); });
    }
    for (const fs::path& file : recordings) {
      run_one(file.stem().string(), file.stem().string(),
              [&](Result& result, bool draws) { return replay(file, draws, result); });
    }
    for (const std::string& stem : pictures_) {
      if (stems_.contains(stem) || !is_chosen(stem, stem)) continue;
      report_({target_.program.string(), stem, Verdict::Failed,
               fmt::format("'{}' belongs to no test: give it its test's name, or remove it",
                           golden(stem).string())});
    }
  }

 private:
  using Play = std::function<std::unique_ptr<Machine>(Result&, bool draws)>;

  [[nodiscard]] bool is_chosen(const std::string& name, const std::string& stem) const {
    return name.find(settings_.filter) != std::string::npos && target_.only.value_or(stem) == stem;
  }

  [[nodiscard]] fs::path golden(const std::string& stem) const {
    return tests_folder(target_.program) / (stem + std::string(picture_extension));
  }

  void load(const Project* given) {
    Diagnostics diagnostics;
    project_ = given != nullptr ? *given : load_project(target_.program, diagnostics);
    // The prelude may name private built-ins, so its file is tested as the prelude of an empty program.
    if (project_[Project::main].source == project_[Project::prelude].source) {
      project_ = load_source("", diagnostics, target_.program);
      project_.modules.front().path = target_.program.string();
      module_ = Project::prelude;
    }
    const auto whole = compile(project_, {.backend = Backend::Interpreter}, diagnostics);
    std::erase_if(diagnostics, [](const Diagnostic& each) { return is_warning(each.code); });
    if (!diagnostics.empty()) throw PlacedError(render(project_, diagnostics));
    engine_.machine.dt = tick_length(whole->info(), settings_.tick_rate);
  }

  Result attempt(const std::string& name, const std::function<void(Result&)>& work) const {
    const auto start = std::chrono::steady_clock::now();
    Result result{target_.program.string(), name};
    try {
      work(result);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      if (const auto* failure = dynamic_cast<const Failure*>(&error)) {
        result.tick = failure->tick;
        result.expect = failure->expect;
        result.can_update = !failure->expect;
      }
      result.verdict = Verdict::Failed;
      result.message += error.what();
    }
    while (result.message.ends_with('\n')) result.message.pop_back();
    result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
  }

  void run_one(const std::string& name, const std::string& stem, const Play& play) {
    const bool is_first = stems_.insert(stem).second;
    if (!is_chosen(name, stem)) return;
    report_(attempt(name, [&](Result& result) {
      const bool draws = settings_.picture || pictures_.contains(stem);
      if (draws && !is_first)
        throw Error("another test has this name, so they cannot have a picture each; rename one");
      const std::unique_ptr<Machine> machine = play(result, draws);
      if (draws) look(camera_.shoot(*machine), stem, result);
    }));
  }

  static void note_written(const fs::path& file, Result& result) {
    result.verdict = Verdict::Updated;
    result.message += fmt::format("wrote '{}'\n", file.string());
  }

  std::unique_ptr<Machine> replay(const fs::path& file, bool draws, Result& result) const {
    const RecordedTest test(file, project_, settings_.engine);
    try {
      return test.check(draws);
    } catch (const Failure&) {
      if (!settings_.update) throw;
    }
    std::unique_ptr<Machine> machine = test.update(draws);
    note_written(file, result);
    return machine;
  }

  void look(const Bitmap& picture, const std::string& stem, Result& result) const {
    const fs::path file = golden(stem);
    try {
      if (pictures_.contains(stem)) return check_picture(picture, file, settings_.tolerance);
    } catch (const Failure&) {
      if (!settings_.update) throw;
    }
    make_folder_for(file);
    write_png(picture, file);
    forget_failure(file);
    note_written(file, result);
  }

  const Target& target_;
  const Settings& settings_;
  Camera& camera_;
  const std::function<void(Result)>& report_;
  Engine engine_ = settings_.engine;  ///< With the program's tick rate.
  Project project_;
  ModuleId module_ = Project::main;
  std::set<std::string> pictures_;  ///< The stems of the golden pictures.
  std::set<std::string> stems_;     ///< Those of the tests so far.
};

}  // namespace

void run_tests(const std::vector<fs::path>& paths, const Settings& settings,
               const std::function<void(Result)>& report) {
  std::vector<Target> targets;
  std::set<Target> known;
  for (const fs::path& path : paths) {
    for (const Target& target : find_targets(path)) {
      std::error_code ignored;
      if (known.insert({fs::absolute(target.program, ignored).lexically_normal(), target.only}).second)
        targets.push_back(target);
    }
  }
  Camera camera;
  for (const Target& target : targets) Runner(target, settings, camera, report).run();
}

void run_tests(const Project& project, const Target& target, const Settings& settings,
               const std::function<void(Result)>& report) {
  Camera camera;
  Runner(target, settings, camera, report).run(&project);
}

}  // namespace toco::suite
