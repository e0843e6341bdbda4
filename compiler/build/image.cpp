#include "compiler/build/image.h"

#include <fmt/core.h>

#include <climits>
#include <future>
#include <utility>

#include "compiler/assets/shelf.h"
#include "compiler/ir/print.h"
#include "compiler/llvm/codegen.h"
#include "compiler/passes/passes.h"
#include "compiler/spirv/placement.h"
#include "compiler/with_module.h"
#include "vm/hex.h"
#include "vm/image.h"
#include "vm/store/encoding.h"

namespace toco::build {
namespace {

/// The same project, whose messages at run time name its files from its own folder.
Project without_paths(const Project& project) {
  Project moved = project;
  moved.shelf = shelf_of(project);
  for (Module& module : moved.modules) {
    if (!module.standard) module.path = module.key;
  }
  return moved;
}

std::string hash_of(const ir::Module& module) {
  // Constant initial values are no part of the code.
  std::string text = ir::print(module);
  for (const StateSlot& state : module.info.states) {
    for (const Word word : state.initial.value_or(state.copy_initial)) text += fmt::format(" {}", word);
    text += '\n';
  }
  const store::Hash hash = store::hash_of(text);
  return hex_digits(store::view(hash).substr(0, 16));
}

Image make_image(ir::Module module, const ImageOptions& options) {
  const auto report = [&](const std::string& step, float done) {
    if (options.progress) options.progress(step, done);
  };
  Image image{.hash = hash_of(module)};
  for (const ir::Data& data : module.data) {
    if (data.bytes.size() < PATH_MAX && std::cmp_equal(data.bytes.size(), data.length))
      image.texts.push_back(data.bytes);
  }
  report("optimising", 0.1F);
  passes::optimise(module);
  const std::optional<spirv::Placement> placement =
      spirv::place(module, {.backend = options.backend, .gpu = true});
  const auto generate = [&](const ImageTarget& target) {
    std::string object;
    ir::on_deep_stack([&] {
      object =
          native::generate_object(module, target.target, placement ? &*placement : nullptr, target.prefix);
    });
    return object;
  };
  std::vector<std::future<std::string>> objects;
  objects.reserve(options.targets.size());
  for (const ImageTarget& target : options.targets)
    objects.push_back(std::async(std::launch::async, generate, std::cref(target)));
  for (std::future<std::string>& object : objects) {
    const std::size_t done = image.objects.size();
    report(fmt::format("making machine code ({} of {})", done + 1, objects.size()),
           0.2F + 0.7F * static_cast<float>(done) / static_cast<float>(objects.size()));
    image.objects.push_back(object.get());
  }
  if (!module.info.shaders.empty()) report("compiling shaders", 0.9F);
  image.flat_info = flatten_info(module.info);
  image.info = std::move(module.info);
  return image;
}

}  // namespace

std::vector<ImageTarget> x86_targets(const std::string& prefix) {
  const std::string triple = "x86_64-pc-linux-gnu";
  return {{{triple, "x86-64", "", Simd::Sse2}, prefix + "_sse2"},
          {{triple, "x86-64-v3", "", Simd::Avx2}, prefix + "_avx2"},
          {{triple, "x86-64-v4", "", Simd::Avx512}, prefix + "_avx512"}};
}

std::optional<Image> compile_image(const Project& project, const ImageOptions& options,
                                   Diagnostics& diagnostics) {
  if (options.progress) options.progress("checking", 0);
  std::optional<Image> image = with_module(without_paths(project), diagnostics, [&](ir::Module module) {
    return std::optional(make_image(std::move(module), options));
  });
  // A build has no placeholders: it fails for such an asset, and says so itself.
  for (Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.code == DiagCode::BadAsset)
      diagnostic.message = diagnostic.message.substr(0, diagnostic.message.rfind(", so a placeholder"));
  }
  return image;
}

std::string program_hash(const Project& project) {
  Diagnostics diagnostics;
  return with_module(project, diagnostics, hash_of);
}

}  // namespace toco::build
