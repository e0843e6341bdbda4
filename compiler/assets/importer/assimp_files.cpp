#include "compiler/assets/importer/assimp_files.h"

#include <assimp/MemoryIOWrapper.h>

#include "vm/text_file.h"

namespace toco::assets {
namespace {

// assimp skips the lines of an OBJ file that are indented, and can lose a last line that has no end.
std::string tidy_lines(std::string_view bytes) {
  std::string text;
  for (const char letter : decode_text(bytes))
    if ((letter != ' ' && letter != '\t') || (!text.empty() && text.back() != '\n') || text.ends_with("\\\n"))
      text += letter;
  return text + '\n';
}

}  // namespace

AssimpFiles::AssimpFiles(Job& job, std::string model, Format format)
    : job_(job),
      format_(format),
      model_name_(job.file().stem().string() + std::string(extension_of(format))) {
  if (format == Format::Obj)
    model = tidy_lines(model);
  else if (format != Format::Glb && !model.starts_with("Kaydara"))
    model = decode_text(model);
  contents_.emplace(model_name_, std::move(model));
}

const std::optional<std::string>& AssimpFiles::content_of(std::string name) const {
  while (name.starts_with("./")) name.erase(0, 2);
  const auto [place, is_new] = contents_.try_emplace(name);
  if (!is_new) return place->second;
  if (const auto path = job_.find(name))
    place->second = format_ == Format::Obj ? tidy_lines(job_.read(*path)) : job_.read(*path);
  else
    missing_.push_back(name);
  return place->second;
}

Assimp::IOStream* AssimpFiles::Open(const char* name, const char* /*mode*/) {
  const std::optional<std::string>& content = content_of(name);
  if (!content) return nullptr;
  return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(content->data()), content->size());
}

void AssimpFiles::Close(Assimp::IOStream* stream) { delete stream; }

}  // namespace toco::assets
