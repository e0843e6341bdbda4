#include "compiler/build/source.h"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "compiler/assets/shelf.h"
#include "compiler/assets/stock.h"
#include "compiler/text/load.h"
#include "vm/store/encoding.h"
#include "vm/store/game_pack.h"
#include "vm/text_file.h"

namespace toco::build {
namespace {

namespace fs = std::filesystem;
using store::Item;
using store::Value;

/// The file by which a folder is known to come from a game. It holds the hash of the game's pack.
constexpr std::string_view origin_file = ".toco-extracted";

std::string_view part_of(std::string_view file, std::uint64_t offset, std::uint64_t size) {
  return offset <= file.size() && size <= file.size() - offset ? file.substr(offset, size) : "";
}

/// All zeros if the file ends before it.
template <class Record>
Record record_at(std::string_view file, std::uint64_t offset) {
  Record record{};
  const std::string_view bytes = part_of(file, offset, sizeof record);
  std::ranges::copy(bytes, reinterpret_cast<char*>(&record));
  return record;
}

/// The section of an executable that holds a pack. Empty if there is none.
std::string_view find_pack(std::string_view file) {
  const auto header = record_at<Elf64_Ehdr>(file, 0);
  const auto section = [&](std::size_t index) {
    return record_at<Elf64_Shdr>(file, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const std::string name = fmt::format(".{}{}", store::pack_symbol, '\0');
  const std::uint64_t names = section(header.e_shstrndx).sh_offset;
  for (std::size_t index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr found = section(index);
    if (part_of(file, names + found.sh_name, name.size()) == name)
      return part_of(file, found.sh_offset, found.sh_size);
  }
  return "";
}

/// Calls `use` with a game's pack, the bytes of that, and its source.
template <class Use>
auto with_source(const fs::path& game, const Use& use) {
  const std::string file = read_file(game);
  try {
    const std::string_view bytes = find_pack(file);
    if (bytes.empty()) throw Error("it is not a game that `toco build` made, or it is cut short");
    const store::GamePack pack = store::read_pack(bytes);
    if (pack.source.empty()) throw Error("it was built without --with-source");
    return use(pack, bytes, store::from_stream(store::unsqueeze(pack.source)));
  } catch (const Error& error) {
    throw Error(fmt::format("cannot get the source of '{}': {}", game.string(), error.what()));
  }
}

/// The paths in a game are its author's choice, so one that leads out of the folder is passed over.
void write_inside(const fs::path& folder, const fs::path& path, std::string_view bytes) {
  const fs::path normal = path.lexically_normal();
  std::error_code ignored;
  if (normal.empty() || normal.is_absolute() || *normal.begin() == ".." ||
      fs::exists(folder / normal, ignored))
    return;
  fs::create_directories((folder / normal).parent_path(), ignored);
  replace_file(folder / normal, bytes);
}

void write_folder(const fs::path& project, const store::GamePack& pack, const Value& source) {
  const fs::path folder = project.parent_path();
  Diagnostics diagnostics;
  write_project(project, load_value(source.at("program"), diagnostics, project));
  for (const auto& [path, squeezed] : pack.assets) {
    assets::Imported asset = assets::imported_from(source.at("assets").at(path));
    asset.form = Value::blob(store::unsqueeze(squeezed));
    assets::put_asset(project, std::string(path), asset);
    for (const assets::Imported::Source& file : asset.sources) {
      if (file.copy) write_inside(folder, fs::path(path).parent_path() / file.path, file.copy->as_blob());
    }
  }
  for (const auto& [path, squeezed] : pack.data) write_inside(folder, path, store::unsqueeze(squeezed));
}

}  // namespace

std::string source_bytes(const Project& project, const Assets& assets) {
  std::vector<Item> files;
  for (const std::shared_ptr<const Asset>& asset : assets) {
    assets::Imported imported = shelf_of(project)->with_sources(asset->path());
    imported.form = Value::blob("");  // The pack has it.
    imported.warnings.clear();        // They may name folders of this computer.
    files.push_back({asset->path(), assets::to_value(imported)});
  }
  return store::to_stream(
      Value::cell({{"program", program_value(project)}, {"assets", Value::cell(std::move(files))}}));
}

bool is_executable(const fs::path& file) {
  std::string start(SELFMAG, '\0');
  if (std::error_code ignored; fs::is_regular_file(file, ignored))
    std::ifstream(file, std::ios::binary).read(start.data(), SELFMAG);
  return start == ELFMAG;
}

Project load_game(const fs::path& game, Diagnostics& diagnostics) {
  return with_source(game, [&](const store::GamePack& pack, std::string_view /*bytes*/, const Value& source) {
    std::vector<Item> forms;
    for (const auto& [path, squeezed] : pack.assets)
      forms.push_back({std::string(path), Value::blob(store::unsqueeze(squeezed))});
    Project project = load_value(source.at("program"), diagnostics, game);
    project.shelf = std::make_shared<Shelf>(game, Value::cell(std::move(forms)));
    return project;
  });
}

Extracted extract_source(const fs::path& game) {
  return with_source(game, [&](const store::GamePack& pack, std::string_view bytes, const Value& source) {
    const std::string origin(store::view(store::hash_of(bytes)));
    const fs::path name = fs::path(std::string(pack.name) + ".tocodb").filename();
    for (int number = 1;; ++number) {
      const fs::path folder = fs::path(game) += number == 1 ? "-source" : fmt::format("-source-{}", number);
      std::error_code fault;
      if (fs::is_regular_file(folder / origin_file, fault) && fs::exists(folder / name, fault) &&
          read_file(folder / origin_file) == origin)
        return Extracted{folder / name, false};
      if (fs::exists(fs::symlink_status(folder, fault))) continue;
      if (!fs::create_directory(folder, fault)) {
        if (!fault) continue;
        throw Error(fmt::format("cannot make the folder '{}': {}", folder.string(), fault.message()));
      }
      try {
        write_folder(folder / name, pack, source);
        replace_file(folder / origin_file, origin);
      } catch (const Error&) {
        fs::remove_all(folder, fault);
        throw;
      }
      return Extracted{folder / name, true};
    }
  });
}

}  // namespace toco::build
