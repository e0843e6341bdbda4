#include "compiler/assets/importer/gltf_text.h"

#include <map>
#include <nlohmann/json.hpp>

#include "compiler/assets/importer/file_bytes.h"
#include "vm/assets/form.h"
#include "vm/json.h"
#include "vm/text_file.h"

namespace toco::assets {
namespace {

// Where things are in a GLB file.
constexpr std::size_t file_size_at = 8;
constexpr std::size_t json_size_at = 12;
constexpr std::size_t json_at = 20;

std::string json_of(std::string_view file, Format format) {
  if (format == Format::Gltf) return decode_text(file);
  const std::string_view whole = slice(file, 0, little<std::uint32_t>(file, file_size_at));
  const std::string_view chunk = slice(whole, json_at, little<std::uint32_t>(file, json_size_at));
  return std::string(chunk.substr(0, chunk.find('\0')));
}

std::string with_json(std::string file, Format format, std::string json) {
  if (format == Format::Gltf) return json;
  json.resize((json.size() + 3) / 4 * 4, ' ');
  file.resize(little<std::uint32_t>(file, file_size_at));
  file.replace(json_at, little<std::uint32_t>(file, json_size_at), json);
  file.replace(json_size_at, 4, bytes_of_one(static_cast<std::uint32_t>(json.size())));
  file.replace(file_size_at, 4, bytes_of_one(static_cast<std::uint32_t>(file.size())));
  return file;
}

const Json& member(const Json& object, std::string_view key) {
  for (const Json& item : object.items)
    if (item.key == key) return item;
  damaged("it does not give its version of glTF");
}

}  // namespace

std::string with_unique_node_names(std::string file, Format format) {
  nlohmann::json json = nlohmann::json::parse(json_of(file, format), nullptr, false);
  if (!json.contains("nodes")) return file;
  std::map<std::string, std::size_t> repeats;
  bool renamed = false;
  for (nlohmann::json& node : json["nodes"]) {
    if (!node.contains("name") || !node["name"].is_string()) continue;
    auto& name = node["name"].get_ref<std::string&>();
    const std::string given = name;
    while (!given.empty() && !repeats.try_emplace(name).second)
      name = given + "." + std::to_string(++repeats[given]);
    renamed = renamed || name != given;
  }
  if (!renamed) return file;
  return with_json(std::move(file), format, json.dump());
}

void check_gltf(std::string_view file, Format format) {
  const std::string text = json_of(file, format);
  Json json;
  try {
    json = parse_json(text);
  } catch (const Error& error) {
    damaged(error.what());
  }
  const std::string version = member(member(json, "asset"), "version").text;
  if (!version.starts_with('2'))
    throw Error("it is glTF of version " + quote(version) + ", and only version 2 is read");
}

}  // namespace toco::assets
