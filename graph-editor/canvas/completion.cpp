#include "graph-editor/canvas/completion.h"

#include <algorithm>
#include <cctype>

namespace toco::editor::canvas {
namespace {

constexpr std::size_t most_lines = 6;

bool in_path(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.'; }

}  // namespace

Completion::Completion(const Stage& stage, const std::vector<Entry>& entries, const Box* card) {
  const Survey* survey = stage.survey();
  const ModuleId module = stage.scene().canvas.module;
  if (card != nullptr) {
    for (const Socket& socket : card->sockets) {
      if (socket.inlet.kind == Inlet::Kind::Variable)
        words_.push_back({socket.label, "socket", socket.look.type});
    }
  }
  for (const Entry& entry : entries) {
    if (entry.group == Entry::Group::Construct || entry.group == Entry::Group::Operator) continue;
    // A word brings no `use` with it.
    if (!entry.use.empty()) continue;
    const WireFact* fact = survey != nullptr && entry.wire ? survey->find({module, *entry.wire}) : nullptr;
    const std::string detail =
        entry.signature.substr(entry.signature.starts_with(entry.title) ? entry.title.size() : 0);
    words_.push_back({entry.title, detail.starts_with(": ") ? detail.substr(2) : detail,
                      fact != nullptr ? fact->type : nullptr});
  }
  for (const char* word : {"when", "else", "and", "or", "not", "with", "true", "false"})
    words_.push_back({word});
  if (survey == nullptr) return;
  types_ = survey->types;
  for (const auto& [alias, type] : survey->named_types) {
    if (type != nullptr && type->kind == TypeKind::Enum)
      add_cases(spell_enum(stage.project(), module, *survey, *type), *type);
  }
}

void Completion::add_cases(const std::string& name, const Type& type) {
  for (const Field& each : type.fields) words_.push_back({name + "." + each.name, type.name});
}

void Completion::add_fields_of(std::string_view path, std::vector<Word>& words) const {
  std::size_t end = std::min(path.find('.'), path.size());
  const auto base = std::ranges::find(words_, path.substr(0, end), &Word::text);
  const Type* type = base != words_.end() ? base->type : nullptr;
  while (type != nullptr && end < path.size()) {
    const std::size_t start = end + 1;
    end = std::min(path.find('.', start), path.size());
    const Field* field = type->find(path.substr(start, end - start));
    type = field != nullptr ? field->type : nullptr;
  }
  if (type == nullptr) return;
  for (const Field& field : type->fields) {
    words.push_back(
        {std::string(path) + "." + field.name, field.type != nullptr ? to_string(*field.type) : ""});
  }
}

void Completion::update(const LineInput& input) {
  const std::string_view before = std::string_view(input.text()).substr(0, input.cursor());
  for (start_ = before.size(); start_ > 0 && in_path(before[start_ - 1]);) --start_;
  const std::string typed(before.substr(start_));
  found_.clear();
  choices_.reset();
  if (typed.empty() || typed.front() == '.' || std::isdigit(static_cast<unsigned char>(typed.front())) != 0)
    return;
  std::vector<Word> fields;
  if (const std::size_t dot = typed.rfind('.'); dot != std::string::npos)
    add_fields_of(typed.substr(0, dot), fields);
  const std::vector<Word>& words = fields.empty() ? words_ : fields;
  for (const std::size_t i :
       best_matches(typed, words.size(), [&](std::size_t k) -> std::string_view { return words[k].text; })) {
    if (found_.size() == 50) break;
    if (std::ranges::find(found_, words[i].text, &Word::text) == found_.end()) found_.push_back(words[i]);
  }
  if (!found_.empty() && found_.front().text == typed) found_.clear();
}

bool Completion::draw(LineInput& input, float width) {
  if (input.cursor() < start_) found_.clear();
  if (found_.empty()) return false;
  std::optional<std::size_t> picked =
      choices_.draw(found_.size(), std::min(found_.size(), most_lines), width,
                    [&](std::size_t i) { return Choices::Row{found_[i].text, found_[i].detail}; });
  if (input.tabbed() || (input.entered() && choices_.browsed())) picked = choices_.current();
  if (!picked) return false;
  input.replace(start_, input.cursor(), found_[*picked].text);
  found_.clear();
  return true;
}

}  // namespace toco::editor::canvas
