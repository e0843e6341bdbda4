#pragma once

#include <assimp/IOSystem.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/assets/importer/job.h"
#include "compiler/assets/source_format.h"

namespace toco::assets {

/// All the files that assimp may see: the model, and what `Job::find` finds. Text is decoded.
class AssimpFiles final : public Assimp::IOSystem {
 public:
  AssimpFiles(Job& job, std::string model, Format format);

  /// What assimp must open. It has the format's extension, whatever the real file's is.
  [[nodiscard]] const std::string& model_name() const { return model_name_; }
  /// The names that it asked for in vain, in order.
  [[nodiscard]] const std::vector<std::string>& missing() const { return missing_; }

  bool Exists(const char* name) const override { return content_of(name).has_value(); }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* name, const char* mode) override;
  void Close(Assimp::IOStream* stream) override;

 private:
  const std::optional<std::string>& content_of(std::string name) const;

  Job& job_;
  Format format_;
  std::string model_name_;
  mutable std::map<std::string, std::optional<std::string>> contents_;
  mutable std::vector<std::string> missing_;
};

}  // namespace toco::assets
