#include "graph-editor/assets/portrait.h"

namespace toco::editor {

Portrait portray(const std::filesystem::path& /*file*/, const std::string& path) { return {path}; }

}  // namespace toco::editor
