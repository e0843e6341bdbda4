#pragma once

#include <memory>
#include <string>
#include <vector>

#include "graph-editor/canvas/line_input.h"
#include "graph-editor/canvas/stage.h"
#include "graph-editor/model/catalogue.h"

namespace toco::editor::canvas {

/// Finishes the name, field or enum case that is being typed.
class Completion {
 public:
  /// The variables of `card`, which may be null, are in scope as well as `entries`.
  Completion(const Stage& stage, const std::vector<Entry>& entries, const Box* card);

  /// Call it when the text has changed.
  void update(const LineInput& input);
  /// Lists what fits. Tab takes the current one, as does Enter after the arrow keys; then it is true.
  bool draw(LineInput& input, float width);
  [[nodiscard]] bool empty() const { return found_.empty(); }

 private:
  struct Word {
    std::string text;
    std::string detail;
    const Type* type = nullptr;
  };

  void add_cases(const std::string& name, const Type& type);
  void add_fields_of(std::string_view path, std::vector<Word>& words) const;

  std::shared_ptr<TypeTable> types_;
  std::vector<Word> words_;
  std::vector<Word> found_;
  std::size_t start_ = 0;
  Choices choices_;
};

}  // namespace toco::editor::canvas
