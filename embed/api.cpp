// The C functions of a library, as compiler/build/library_header.cpp declares them. `toco build` gives them
// the library's name in place of `toco_library`, and hides every other symbol.
#include <unwind.h>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <new>
#include <string>

#include "embed/float_mode.h"
#include "embed/instance.h"
#include "vm/entry_points.h"
#include "vm/image.h"
#include "vm/tick_rate.h"

// What `toco build` links in.
#pragma GCC visibility push(hidden)
extern "C" {
extern const char toco_image_info[];
extern const std::uint64_t toco_image_info_size;
extern const char toco_image_interface[];  // The header's `INTERFACE`, and a zero.
#ifdef __x86_64__
void toco_image_sse2_start(toco::Frame*), toco_image_sse2_step(toco::Frame*);
void toco_image_avx2_start(toco::Frame*), toco_image_avx2_step(toco::Frame*);
void toco_image_avx512_start(toco::Frame*), toco_image_avx512_step(toco::Frame*);
#else
void toco_image_start(toco::Frame*), toco_image_step(toco::Frame*);
#endif
}
#pragma GCC visibility pop

namespace toco::embed {

enum class Status : std::int32_t { Ok, Refused, Lost };

struct Options {
  std::size_t memory_limit;
  std::int32_t threads;
  std::int32_t tick_rate;
  std::int32_t vector_bits;
};

struct Handle {
  Instance instance;
  std::string text;
  const char* message = "";
};

namespace {

constexpr const char* no_memory = "the system has no more memory";

/// Whether exceptions can be caught here. GCC leaves the table that they need out of a static executable.
bool can_unwind() {
  return _Unwind_FindEnclosingFunction(reinterpret_cast<char*>(&can_unwind) + 1) != nullptr;
}

/// Why no instance may be made, or null.
const char* fault_of(const char* interface, const Options& options) {
  if (interface == nullptr || std::string_view(interface) != &toco_image_interface[0])
    return "the library's ports are not those of the header; compile with its own header";
  if (!can_unwind()) return "the host has no index of its unwind tables; link it with -Wl,--eh-frame-hdr";
  static_assert(max_threads == 256 && max_tick_rate == 1000);
  if (options.threads < 0 || options.threads > max_threads) return "`threads` must be from 0 to 256";
  if (options.tick_rate < 0 || options.tick_rate > max_tick_rate) return "`tick_rate` must be from 0 to 1000";
  const std::int32_t bits = options.vector_bits;
  return bits == 0 || bits == 128 || bits == 256 || bits == 512 ? nullptr
                                                                : "`vector_bits` must be 0, 128, 256 or 512";
}

ImageCode code_for([[maybe_unused]] std::int32_t vector_bits) {
#ifdef __x86_64__
  const VectorLevel best = best_vector_level();
  if (best == VectorLevel::Sse2 || vector_bits == 128) return {toco_image_sse2_start, toco_image_sse2_step};
  if (best == VectorLevel::Avx2 || vector_bits == 256) return {toco_image_avx2_start, toco_image_avx2_step};
  return {toco_image_avx512_start, toco_image_avx512_step};
#else
  return {toco_image_start, toco_image_step};
#endif
}

Handle* make_handle(const Options& options) {
  const StandardFloats floats;
  auto program = std::make_shared<ImageProgram>(unflatten_info({&toco_image_info[0], toco_image_info_size}),
                                                code_for(options.vector_bits));
  const float dt =
      tick_length(program->info(), options.tick_rate != 0 ? std::optional(options.tick_rate) : std::nullopt);
  return new Handle{
      {std::move(program),
       {.threads = std::max(options.threads, 1),
        .dt = dt,
        .memory_limit = options.memory_limit != 0 ? options.memory_limit : default_memory_limit}}};
}

void keep_message(Handle& handle, std::string_view message) noexcept {
  constexpr std::string_view flag = "--memory-limit";
  try {
    handle.text = message;
    if (const std::size_t at = handle.text.rfind(flag); at != std::string::npos)
      handle.text.replace(at, flag.size(), "the option `memory_limit`");
    handle.message = handle.text.c_str();
  } catch (const std::bad_alloc&) {
    handle.message = no_memory;
  }
}

/// No exception gets past it.
Status guarded(Handle* handle, const auto& call) noexcept {
  if (handle == nullptr) return Status::Refused;
  const StandardFloats floats;
  try {
    handle->message = "";
    call(handle->instance);
    return Status::Ok;
  } catch (const std::bad_alloc&) {
    handle->message = no_memory;
  } catch (const std::exception& error) {
    keep_message(*handle, error.what());
  }
  return handle->instance.is_lost() ? Status::Lost : Status::Refused;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

Handle* toco_library_create(const char* interface, const Options* options, const char** error) noexcept {
  const Options chosen = options != nullptr ? *options : Options{};
  const char* fault = fault_of(interface, chosen);
  Handle* handle = nullptr;
  try {
    if (fault == nullptr) handle = make_handle(chosen);
  } catch (const std::bad_alloc&) {
    fault = no_memory;
  } catch (const std::exception&) {
    fault = "the library is damaged; build it again";
  }
  if (error != nullptr) *error = fault != nullptr ? fault : "";
  return handle;
}

void toco_library_destroy(Handle* handle) noexcept { delete handle; }

Status toco_library_step(Handle* handle, const std::byte* inputs, std::byte* outputs) noexcept {
  return guarded(handle, [&](Instance& instance) { instance.step(inputs, outputs); });
}

Status toco_library_want(Handle* handle, const char* output, bool wanted) noexcept {
  return guarded(handle, [&](Instance& instance) {
    if (output == nullptr) throw Error("the output's name is NULL");
    instance.want(output, wanted);
  });
}

Status toco_library_save(Handle* handle, const void** bytes, std::size_t* size) noexcept {
  return guarded(handle, [&](Instance& instance) {
    if (bytes == nullptr || size == nullptr) throw Error("`bytes` and `size` must not be NULL");
    const std::string_view saved = instance.save();
    *bytes = saved.data();
    *size = saved.size();
  });
}

Status toco_library_load(Handle* handle, const void* bytes, std::size_t size) noexcept {
  return guarded(handle, [&](Instance& instance) {
    if (bytes == nullptr) throw Error("cannot load the save: `bytes` is NULL");
    keep_message(*handle, instance.load({static_cast<const char*>(bytes), size}));
  });
}

std::uint64_t toco_library_hash(Handle* handle) noexcept {
  const StandardFloats floats;
  return handle != nullptr ? handle->instance.hash() : 0;
}

std::int32_t toco_library_tick(const Handle* handle) noexcept {
  return handle != nullptr ? handle->instance.tick() : 0;
}

const char* toco_library_message(const Handle* handle) noexcept {
  return handle != nullptr ? handle->message : "the instance is NULL";
}

/// Keeps all that a program may call from being dropped before there is a program.
const EntryPoint* toco_library_entry_points() noexcept { return entry_points().data(); }

}  // extern "C"
#pragma GCC visibility pop

}  // namespace toco::embed
