// What a parser must survive: any bytes give a result or an `Error`. docs/robustness.md describes their use.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/error.h"
#include "vm/store/value.h"

namespace toco::fuzz {

/// One way in to a parser.
struct Entry {
  /// Throws only `Error`, which is a refusal.
  void (*take)(std::string_view bytes);
  /// Inputs that it accepts, from which the fuzzer starts.
  std::vector<std::string> (*seeds)();
};

/// The first byte of an input chooses the entry that gets the rest.
struct Target {
  std::string_view name;
  std::span<const Entry> entries;

  /// False if the input was refused.
  bool run(std::string_view input) const;
  [[nodiscard]] std::vector<std::string> seeds() const;
};

std::span<const Entry> text_entries();
std::span<const Entry> value_entries();
std::span<const Entry> snapshot_entries();
std::span<const Entry> recording_entries();
std::span<const Entry> input_entries();
std::span<const Entry> model_entries();
std::span<const Entry> packet_entries();
std::span<const Entry> transfer_entries();

std::vector<Target> targets();

/// A promise that is broken is no refusal, and ends the run as a crash does.
void require(bool holds, const std::string& promise);

/// A file of the source tree.
std::string source_file(const std::filesystem::path& path);

/// A file of this process with these bytes, until the next call.
std::filesystem::path as_file(std::string_view bytes);

/// A value's bytes with no checksum, which would stop nearly every changed input.
std::string unsealed(const store::Value& value);
store::Value from_unsealed(std::string_view bytes);

}  // namespace toco::fuzz
