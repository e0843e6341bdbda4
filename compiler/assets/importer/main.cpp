// `toco-import EXTENSION FILE` compiles one asset for `toco`, and writes a reply as reply.h describes.
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <new>

#include "compiler/assets/importer/decode_image.h"
#include "compiler/assets/importer/finish_model.h"
#include "compiler/assets/importer/import_font.h"
#include "compiler/assets/importer/import_sound.h"
#include "compiler/assets/importer/job.h"
#include "compiler/assets/importer/read_assimp.h"
#include "compiler/assets/importer/read_iqe.h"
#include "compiler/assets/importer/read_iqm.h"
#include "compiler/assets/source_format.h"
#include "vm/assets/image.h"
#include "vm/error.h"
#include "vm/text_file.h"

namespace toco::assets {
namespace {

constexpr std::uint64_t max_import_gibibytes = 4;
constexpr std::uint64_t base_seconds = 20;
constexpr std::uint64_t seconds_per_mebibyte = 4;

void set_limit(int resource, rlim_t value) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  limit.rlim_cur = std::min(value, limit.rlim_max);
  ::setrlimit(resource, &limit);
}

void allow_time_for(std::uint64_t bytes) {
  set_limit(RLIMIT_CPU, base_seconds + (seconds_per_mebibyte * bytes >> 20));
}

void limit_process() {
  set_limit(RLIMIT_CORE, 0);
  allow_time_for(0);
#ifndef TOCO_SANITIZED  // A sanitizer reserves terabytes.
  set_limit(RLIMIT_AS, max_import_gibibytes << 30);
#endif
}

void send(Reply kind, std::string_view body) {
  const ReplyHead head{kind, static_cast<std::uint32_t>(body.size())};
  std::fwrite(&head, sizeof head, 1, stdout);
  std::fwrite(body.data(), 1, body.size(), stdout);
  std::fflush(stdout);
}

std::string import_file(Job& job, Format format) {
  std::string bytes = job.read(job.file());
  switch (format) {
    case Format::Png:
    case Format::Jpeg: {
      const Pixels pixels = upright(decode_image(bytes));
      return write_image(pixels.width, pixels.height, pixels.rgba);
    }
    case Format::Font: return import_font(bytes);
    case Format::Wav:
    case Format::Ogg:
    case Format::Flac: return import_sound(job, bytes, format);
    case Format::Iqm: return finish_model(from_quake(job, read_iqm(bytes)));
    case Format::Iqe: return finish_model(from_quake(job, read_iqe(decode_text(bytes))));
    case Format::Obj:
    case Format::Gltf:
    case Format::Glb:
    case Format::Fbx: break;
  }
  return finish_model(read_assimp(job, std::move(bytes), format));
}

void reply(Job& job, Format format) {
  try {
    const std::string form = import_file(job, format);
    if (form.size() > max_file_bytes) throw Error("its compiled form would pass the limit of 1 GiB");
    send(Reply::Form, form);
  } catch (const Error& error) {
    send(Reply::Failure, error.what());
  } catch (const std::bad_alloc&) {
    send(Reply::Failure, "it is damaged or too large: importing it takes more than " +
                             std::to_string(max_import_gibibytes) + " GiB of memory");
  } catch (const std::exception& error) {
    send(Reply::Failure, std::string("it is damaged: ") + error.what());
  }
}

}  // namespace
}  // namespace toco::assets

int main(int argc, char** argv) {
  using namespace toco::assets;
  const auto extension = std::ranges::find(format_extensions, std::string_view(argc == 3 ? argv[1] : ""));
  if (extension == format_extensions.end()) {
    std::fputs("This program is a part of toco. See `toco asset --help`.\n", stderr);
    return 2;
  }
  limit_process();
  Job job(argv[2], {send, allow_time_for});
  reply(job, static_cast<Format>(extension - format_extensions.begin()));
  return 0;
}
