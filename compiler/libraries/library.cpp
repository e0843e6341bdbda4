#include "compiler/libraries/library.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "compiler/text/load.h"
#include "vm/hex.h"
#include "vm/store/encoding.h"
#include "vm/text_file.h"

namespace toco::libraries {
namespace {

using store::Item;
using store::Value;

constexpr std::string_view folder_prefix = "libraries/";
constexpr std::string_view lock_ending = ".lock";
constexpr std::string_view heading = "toco library ";
constexpr std::size_t longest_name = 64;
constexpr std::size_t digest_digits = 2 * sizeof(store::Hash);

std::string hex_hash(std::string_view bytes) { return hex_digits(store::view(store::hash_of(bytes))); }

std::string digest_of(const std::string& bytes) {
  return bytes.find('\0') == std::string::npos ? hex_hash(decode_text(bytes)) : hex_hash(bytes);
}

std::string listing_of(const Pin& pin) {
  std::string lines;
  for (const auto& [path, digest] : pin.digests) lines += fmt::format("file {} {}\n", digest, path);
  return lines;
}

/// Removes what comes before the separator, and that too, and gives the former.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), part.size() + 1));
  return part;
}

Item source_item(std::string path, const std::string& bytes) {
  return {"", Value::cell({{"path", Value::text(std::move(path))},
                           {"hash", Value::blob(std::string(store::view(store::hash_of(bytes))))},
                           {"copy", Value::blob(bytes)}})};
}

}  // namespace

std::string Pin::hash() const { return hex_hash(listing_of(*this)); }

std::vector<std::string> Library::edited() const {
  std::vector<std::string> paths;
  for (const auto& [path, bytes] : files) {
    const auto pinned = pin.digests.find(path);
    if (pinned == pin.digests.end() || pinned->second != digest_of(bytes)) paths.push_back(path);
  }
  for (const auto& [path, digest] : pin.digests) {
    if (!files.contains(path)) paths.push_back(path);
  }
  return paths;
}

std::vector<StoredModule> Library::modules() const {
  std::vector<StoredModule> found;
  for (const auto& [path, bytes] : files) {
    if (!is_module_path(path)) continue;
    found.push_back({.name = std::filesystem::path(path).stem().string(),
                     .key = prefix_of(name) + path,
                     .graph = readable_part(decode_text(bytes))});
  }
  return found;
}

Pin pin_of(Origin origin, const Files& files) {
  Pin pin{.origin = std::move(origin)};
  for (const auto& [path, bytes] : files) pin.digests[path] = digest_of(bytes);
  return pin;
}

bool is_name(std::string_view name) {
  const auto fits = [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_' || letter == '-';
  };
  return !name.empty() && name.size() <= longest_name && std::ranges::all_of(name, fits);
}

bool is_plain_path(std::string_view path) {
  const auto is_control = [](char letter) { return static_cast<unsigned char>(letter) < ' '; };
  if (path.empty() || path.size() > max_path_bytes || path.ends_with('/') ||
      std::ranges::any_of(path, is_control))
    return false;
  while (!path.empty()) {
    if (const std::string_view part = take_until(path, '/'); part.empty() || part.starts_with('.'))
      return false;
  }
  return true;
}

bool is_module_path(std::string_view path) { return path.ends_with(".toco"); }

std::string prefix_of(std::string_view name) { return fmt::format("{}{}/", folder_prefix, name); }
std::string lock_of(std::string_view name) { return fmt::format("{}{}{}", folder_prefix, name, lock_ending); }

std::optional<std::string> name_of_lock(std::string_view path) {
  if (!path.starts_with(folder_prefix) || !path.ends_with(lock_ending)) return std::nullopt;
  path.remove_prefix(folder_prefix.size());
  path.remove_suffix(lock_ending.size());
  return is_name(path) ? std::optional<std::string>(path) : std::nullopt;
}

std::optional<std::string> name_around(std::string_view path) {
  if (!path.starts_with(folder_prefix)) return std::nullopt;
  path.remove_prefix(folder_prefix.size());
  const std::string_view name = take_until(path, '/');
  return is_name(name) && !path.empty() ? std::optional<std::string>(name) : std::nullopt;
}

std::string lock_text(const Pin& pin) {
  std::string text = fmt::format("{}1\nsource {}\n", heading, pin.origin.source);
  if (!pin.origin.ref.empty()) text += fmt::format("ref {}\n", pin.origin.ref);
  if (!pin.origin.commit.empty()) text += fmt::format("commit {}\n", pin.origin.commit);
  return text + fmt::format("hash {}\n", pin.hash()) + listing_of(pin);
}

std::optional<Pin> read_lock(std::string_view text, const std::filesystem::path& file) {
  const std::string decoded = decode_text(text);
  std::string_view rest = decoded;
  if (!rest.starts_with(heading)) return std::nullopt;
  if (take_until(rest, '\n').substr(heading.size()) != "1")
    throw Error(fmt::format("'{}' is from a newer Toco", file.string()));
  const auto damaged = [&](std::string_view cause) {
    return Error(fmt::format("the lock file '{}' is damaged: {}; take an earlier one, or one side of a merge",
                             file.string(), cause));
  };
  Pin pin;
  std::string hash;
  const std::map<std::string_view, std::string*> fields{{"source", &pin.origin.source},
                                                        {"ref", &pin.origin.ref},
                                                        {"commit", &pin.origin.commit},
                                                        {"hash", &hash}};
  for (int number = 2; !rest.empty(); ++number) {
    std::string_view line = take_until(rest, '\n');
    if (line.empty()) continue;
    const std::string_view word = take_until(line, ' ');
    if (const auto field = fields.find(word); field != fields.end()) {
      *field->second = line;
      continue;
    }
    const std::string_view digest = take_until(line, ' ');
    if (word != "file" || digest.size() != digest_digits || !is_plain_path(line))
      throw damaged(fmt::format("line {} cannot be read", number));
    pin.digests[std::string(line)] = digest;
  }
  if (hash != pin.hash()) throw damaged("its hash is not that of the files that it lists");
  return pin;
}

Value to_value(const Library& library) {
  std::vector<Item> sources{source_item(library.name + std::string(lock_ending), lock_text(library.pin))};
  for (const auto& [path, bytes] : library.files)
    sources.push_back(source_item(library.name + "/" + path, bytes));
  return Value::cell({{"form", Value::blob("")},
                      {"sources", Value::cell(std::move(sources))},
                      {"warnings", Value::cell({})}});
}

Library library_from(const std::string& name, const Value& value) {
  const std::vector<Item>& sources = value.at("sources").items();
  std::optional<Pin> pin;
  if (!sources.empty()) pin = read_lock(sources[0].value.at("copy").as_blob(), lock_of(name));
  if (!pin) throw store::Damaged(fmt::format("the library '{}' has no pin", name));
  Library library{.name = name, .pin = std::move(*pin)};
  for (const Item& source : std::span(sources).subspan(1)) {
    std::string_view path = source.value.at("path").as_text();
    if (take_until(path, '/') != name || !is_plain_path(path))
      throw store::Damaged(fmt::format("a file of the library '{}' lies outside it", name));
    library.files[std::string(path)] = source.value.at("copy").as_blob();
  }
  return library;
}

void Tally::add(std::size_t bytes) {
  bytes_ += std::min(bytes, max_bytes + 1);
  if (++files_ > max_files || bytes_ > max_bytes) {
    throw Error(fmt::format("'{}' is too large: a library has at most {} files and {} MiB", shown_, max_files,
                            max_bytes >> 20));
  }
}

}  // namespace toco::libraries
