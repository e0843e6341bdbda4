#include "compiler/build/game.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "compiler/assets/shelf.h"
#include "compiler/build/lld.h"
#include "compiler/build/output.h"
#include "compiler/build/player_object.h"
#include "compiler/build/source.h"
#include "compiler/graph/project_file.h"
#include "compiler/llvm/codegen.h"
#include "vm/assets/form.h"
#include "vm/store/game_pack.h"
#include "vm/text_file.h"
#include "vm/tick_rate.h"

namespace toco::build {
namespace {

namespace fs = std::filesystem;

/// How much of a build is done when its image is, and when its files are packed.
constexpr float compiled = 0.7F;
constexpr float packed = 0.9F;

/// Owns the bytes that a pack's views point to.
class Hold {
 public:
  std::string_view add(std::string_view bytes) {
    const std::string& squeezed = parts_.emplace_back(store::squeeze(bytes));
    bytes_ += squeezed.size();
    if (bytes_ > max_pack_bytes) {
      throw Error(
          fmt::format("the game's assets and data take more than the limit of {} MiB, even compressed",
                      max_pack_bytes >> 20));
    }
    return squeezed;
  }

 private:
  std::deque<std::string> parts_;
  std::size_t bytes_ = 0;
};

class Builder {
 public:
  Builder(const Project& project, const GameOptions& options)
      : project_(project), options_(options), shelf_(shelf_of(project)), folder_(shelf_->source_of("")) {}

  std::optional<BuiltGame> build(Diagnostics& diagnostics) && {
    check_output(options_.output, project_);
    for (const fs::path& chosen : options_.data) {
      check_not_input(options_.output, chosen);
      data_.merge(chosen_files(folder_, chosen));
    }
    const auto compiling = [&](const std::string& step, float done) { report(step, compiled * done); };
    const std::optional<Image> image =
        compile_image(project_, {targets_, options_.backend, compiling}, diagnostics);
    if (!image) return std::nullopt;
    tick_rate_of(image->info);  // The author hears of a wrong one, and not the player.
    const std::string pack =
        native::data_object(pack_of(*image), targets_.front().target, std::string(store::pack_symbol));
    report("linking", packed);
    const std::string game = link_game(*image, pack);
    report("writing", 1);
    write_executable(options_.output, game);
    return BuiltGame{game.size(), image->info.assets.size(), std::move(data_)};
  }

 private:
  void report(const std::string& step, float done) const {
    if (options_.progress) options_.progress(step, done);
  }

  std::string pack_of(const Image& image) {
    const std::string name = fs::path(project_[Project::main].path).stem().string();
    const std::string modules_hash = store::hash_of_modules(program_value(project_));
    store::GamePack pack{.release = TOCO_VERSION,
                         .name = name,
                         .hash = image.hash,
                         .modules_hash = modules_hash,
                         .gpu_forced = options_.backend == Backend::Gpu,
                         .info = image.flat_info};
    pack.assets = pack_assets(image.info.assets);
    find_data(image);
    for (const std::string& path : data_) {
      report("packing " + path, packed);
      pack.data.push_back({path, hold_.add(read_file(folder_ / path))});
    }
    if (options_.with_source) {
      report("packing the source", packed);
      pack.source = hold_.add(source_bytes(project_, image.info.assets));
    }
    return store::write_pack(pack);
  }

  /// Every faulty asset is named, so that one build finds them all.
  std::vector<store::GamePack::File> pack_assets(const Assets& all) {
    std::vector<store::GamePack::File> files;
    std::vector<std::string> faults;
    for (const std::shared_ptr<const Asset>& asset : all) {
      const float done = static_cast<float>(files.size() + faults.size()) / static_cast<float>(all.size());
      report("packing " + asset->path(), compiled + (packed - compiled) * done);
      check_not_input(options_.output, shelf_->source_of(asset->path()));
      std::string form;
      try {
        form = read_checked(*asset);
      } catch (const Error& error) {
        faults.emplace_back(error.what());
        continue;
      }
      files.push_back({asset->path(), hold_.add(form)});
    }
    if (faults.size() == 1) throw Error(faults.front());
    if (!faults.empty())
      throw Error(fmt::format("{} assets cannot be used:\n  {}", faults.size(), fmt::join(faults, "\n  ")));
    return files;
  }

  static std::string read_checked(const Asset& asset) {
    std::string form = asset.read();
    try {
      assets::check_form(form);
    } catch (const Error& error) {
      throw Error(fmt::format("cannot use the asset '{}': {}", asset.path(), error.what()));
    }
    return form;
  }

  void find_data(const Image& image) {
    if (std::ranges::find(image.info.outputs, "files", &OutputSlot::name) != image.info.outputs.end()) {
      DataFiles named = named_files(folder_, image.texts);
      for (const std::shared_ptr<const Asset>& asset : image.info.assets) named.erase(asset->path());
      data_.merge(named);
    }
    // An earlier build may lie in a folder of data, but no other file there may be overwritten.
    std::erase_if(data_, [&](const std::string& path) {
      std::error_code ignored;
      if (fs::equivalent(folder_ / path, options_.output, ignored) && is_executable(options_.output))
        return true;
      check_not_input(options_.output, folder_ / path);
      return false;
    });
  }

  [[nodiscard]] std::string link_game(const Image& image, std::string_view pack) const {
    std::vector<LinkInput> inputs{{"player.o", player_object()}};
    for (std::size_t k = 0; k < targets_.size(); ++k)
      inputs.push_back({targets_[k].prefix + ".o", image.objects[k]});
    inputs.push_back({"pack.o", pack});
    std::vector<std::string> arguments{"--pie",
                                       "--dynamic-linker=/lib64/ld-linux-x86-64.so.2",
                                       "--eh-frame-hdr",  // A `LimitError` unwinds through the program.
                                       "--gc-sections",
                                       "--strip-all",
                                       "--build-id",
                                       "--hash-style=gnu",
                                       "--allow-shlib-undefined",
                                       "--as-needed"};
    for (const char* name :
         {"libSDL2-2.0.so.0", "libvulkan.so.1", "libm.so.6", "libc.so.6", "ld-linux-x86-64.so.2"})
      arguments.push_back(shared_library(name));
    return link(inputs, arguments);
  }

  const Project& project_;
  const GameOptions& options_;
  std::shared_ptr<const Shelf> shelf_;
  fs::path folder_;
  std::vector<ImageTarget> targets_ = x86_targets("toco_game");
  DataFiles data_;
  Hold hold_;
};

}  // namespace

fs::path default_output(const fs::path& program) { return fs::path(program).replace_extension(); }

std::optional<BuiltGame> build_game(const Project& project, const GameOptions& options,
                                    Diagnostics& diagnostics) {
  return Builder(project, options).build(diagnostics);
}

}  // namespace toco::build
