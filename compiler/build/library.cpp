#include "compiler/build/library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <map>
#include <memory>
#include <vector>

#include "compiler/assets/shelf.h"
#include "compiler/build/library_header.h"
#include "compiler/build/library_names.h"
#include "compiler/build/lld.h"
#include "compiler/build/make_folder.h"
#include "compiler/build/output.h"
#include "compiler/llvm/archive.h"
#include "compiler/llvm/codegen.h"
#include "vm/asset.h"
#include "vm/error.h"
#include "vm/text_file.h"

namespace toco::build {
namespace {

namespace fs = std::filesystem;

/// How much of a build is done when its image is.
constexpr float compiled = 0.9F;

BuiltLibrary plan(const fs::path& output) {
  const bool is_archive = output.extension() == ".a";
  std::string name = (is_archive ? output.stem() : output.filename()).string();
  if (name.empty() || name == "." || name == ".." || output.extension() == ".h" ||
      output.extension() == ".so") {
    throw Error(
        fmt::format("cannot make a static library called '{}'; give -o as FOLDER/NAME or FOLDER/libNAME.a",
                    output.string()));
  }
  if (is_archive && name.starts_with("lib") && name != "lib") name.erase(0, 3);
  return {is_archive ? output : output.parent_path() / ("lib" + name + ".a"),
          output.parent_path() / (name + ".h"), prefix_of(name)};
}

/// From the names in embed/api.cpp to the library's.
/// @throws Error if one would take the place of a function of the C library, as `timer_create` would.
std::map<std::string, std::string> exports_of(const std::string& prefix) {
  const std::unique_ptr<void, int (*)(void*)> c_library(dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD),
                                                        dlclose);
  std::map<std::string, std::string> exports;
  for (const std::string_view function : library_functions) {
    const std::string name = fmt::format("{}_{}", prefix, function);
    if (c_library != nullptr && dlsym(c_library.get(), name.c_str()) != nullptr)
      throw Error(
          fmt::format("the C library has a function `{}` already; choose another name with -o", name));
    exports[fmt::format("toco_library_{}", function)] = name;
  }
  return exports;
}

/// The header that an earlier build wrote, if any.
/// @throws Error if somebody else's is there.
std::optional<std::string> earlier_header(const fs::path& path) {
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) return std::nullopt;
  std::string bytes = read_file(path);
  if (!bytes.empty() && !decode_text(bytes).starts_with(header_mark)) {
    throw Error(fmt::format(
        "cannot write '{}': it is not a header that Toco made; move it, or choose another name with -o",
        path.string()));
  }
  return bytes;
}

/// A library holds only the paths of its assets, but a host will look for the files.
void require_assets(const Project& project, const ProgramInfo& info) {
  const std::shared_ptr<const Shelf> shelf = shelf_of(project);
  std::vector<std::string> missing;
  for (const std::shared_ptr<const Asset>& asset : info.assets) {
    if (!shelf->has(asset->path())) missing.push_back(asset->path());
  }
  if (!missing.empty())
    throw Error(fmt::format("there is no file for the asset '{}'", fmt::join(missing, "' or '")));
}

std::vector<ImageTarget> targets_for(Processor processor) {
  if (processor == Processor::X64) return x86_targets("toco_image");
  return {{{"aarch64-unknown-linux-gnu", "generic", "", Simd::Sse2}, "toco_image"}};
}

std::string link_library(Processor processor, const Image& image, const std::string& interface) {
  const std::vector<ImageTarget> targets = targets_for(processor);
  const std::string info = native::data_object(image.flat_info, targets[0].target, "toco_image_info");
  const std::string mark = native::data_object(interface + '\0', targets[0].target, "toco_image_interface");
  std::vector<LinkInput> inputs{{"info.o", info}, {"interface.o", mark}};
  for (std::size_t k = 0; k < targets.size(); ++k)
    inputs.push_back({targets[k].prefix + ".o", image.objects[k]});
  // It comes last, since padding after its unwind table would read as the end of the whole table.
  inputs.push_back({"runtime.o", library_runtime(processor)});
  return link(inputs, {"--relocatable"});
}

/// The header goes first, since it is small enough to be put back even on a full disk.
void write_both(const BuiltLibrary& library, std::string_view header, std::string_view archive) {
  const std::optional<std::string> earlier = earlier_header(library.header);
  std::error_code ignored;
  const bool was_there = fs::exists(fs::symlink_status(library.header, ignored));
  make_folder_for(library.header);
  replace_file(library.header, header);
  try {
    replace_file(library.archive, archive);
  } catch (const Error&) {
    if (earlier) replace_file(library.header, *earlier);
    if (!was_there) fs::remove(library.header, ignored);
    throw;
  }
}

}  // namespace

std::optional<BuiltLibrary> build_library(const Project& project, const LibraryOptions& options,
                                          Diagnostics& diagnostics) {
  const auto report = [&](const std::string& step, float done) {
    if (options.progress) options.progress(step, done);
  };
  if (library_runtime(options.processor).empty()) {
    throw Error(
        "this toco cannot make libraries for aarch64-linux-gnu, since it was built without a compiler for "
        "that; "
        "install the package g++-aarch64-linux-gnu, and build Toco again");
  }
  BuiltLibrary library = plan(options.output);
  const std::map<std::string, std::string> exports = exports_of(library.prefix);
  check_output(library.archive, project);
  check_output(library.header, project);
  earlier_header(library.header);

  const auto compiling = [&](const std::string& step, float done) { report(step, compiled * done); };
  const std::optional<Image> image =
      compile_image(project, {targets_for(options.processor), Backend::Cpu, compiling}, diagnostics);
  if (!image) return std::nullopt;
  require_assets(project, image->info);
  const LibraryHeader header = library_header(project, image->info, library.prefix);
  report("linking", compiled);
  const std::string archive = native::archive_of(link_library(options.processor, *image, header.interface),
                                                 library.prefix + ".o", exports);
  report("writing", 1);
  write_both(library, header.text, archive);
  return library;
}

}  // namespace toco::build
