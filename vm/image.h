// A program that was compiled ahead of time: its `ProgramInfo` as flat bytes, and linked machine code.
// It needs nothing of the store, and has no global state. compiler/build/image.h makes one.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "vm/program.h"

namespace toco {

/// The x86-64 processors that an image has code for. Each can run the code of those before it.
enum class VectorLevel : std::uint8_t { Sse2, Avx2, Avx512 };

/// The best that this processor runs. `Sse2` for any but x86-64.
VectorLevel best_vector_level();

/// The two functions of one object file.
struct ImageCode {
  void (*start)(Frame*) = nullptr;
  void (*step)(Frame*) = nullptr;
};

/// Everything in `info`, with the SPIR-V of its shaders and the paths of its assets. The bytes hold no
/// address and suit every processor, but only the release that wrote them reads them.
std::string flatten_info(const ProgramInfo& info);

/// Gives the asset that a program names by this path.
using AssetFinder = std::function<std::shared_ptr<const Asset>(const std::string& path)>;

/// The reverse, with a type table of its own. Without `find`, it has no assets.
/// @throws Error if the bytes are cut short.
ProgramInfo unflatten_info(std::string_view bytes, const AssetFinder& find = {});

/// Runs an image. `info` and `code` must come from one compilation.
class ImageProgram final : public Program {
 public:
  ImageProgram(ProgramInfo info, ImageCode code) : info_(std::move(info)), code_(code) {}

  [[nodiscard]] const ProgramInfo& info() const override { return info_; }
  void start(Frame& frame) override { code_.start(&frame); }
  void step(Frame& frame) override { code_.step(&frame); }

 private:
  ProgramInfo info_;
  ImageCode code_;
};

}  // namespace toco
