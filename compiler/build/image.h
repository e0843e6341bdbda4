// Compiles a program ahead of time, for a built game or a library. vm/image.h runs the result.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "compiler/llvm/target.h"

namespace toco::build {

/// Hears what a build is about to do, in words such as "optimising", and how much of it is done, from
/// 0 to 1. It is called on one thread at a time, and may throw to stop the build. May be empty.
using Progress = std::function<void(const std::string& step, float done)>;

/// A processor to make code for.
struct ImageTarget {
  native::Target target;
  std::string prefix;  ///< Its object defines `PREFIX_start` and `PREFIX_step`; see `ImageCode`.
};

/// A target for each `VectorLevel`, in its order: `PREFIX_sse2`, `PREFIX_avx2` and `PREFIX_avx512`.
std::vector<ImageTarget> x86_targets(const std::string& prefix);

struct ImageOptions {
  std::vector<ImageTarget> targets;
  /// `Auto` adds the GPU kernels that may pay, `Gpu` all that there can be, and `Cpu` none.
  Backend backend = Backend::Cpu;
  Progress progress;
};

/// It depends neither on where the project lies nor on the computer that made it.
struct Image {
  ProgramInfo info;       ///< Its assets are the project's, and have not been read.
  std::string flat_info;  ///< See `flatten_info`. `native::data_object` makes an object of it.
  /// For each target. They call only `entry_points` and the C library.
  std::vector<std::string> objects;
  std::vector<std::string> texts;  ///< Its constant texts that are short enough to be paths.
  std::string hash;                ///< See `program_hash`.
};

/// Checks and compiles. None if `diagnostics` then has errors.
std::optional<Image> compile_image(const Project& project, const ImageOptions& options,
                                   Diagnostics& diagnostics);

/// 32 hexadecimal digits that stand for what a program computes. Comments, layout, the places of nodes and
/// the content of assets do not count. Empty if it has errors.
std::string program_hash(const Project& project);

}  // namespace toco::build
