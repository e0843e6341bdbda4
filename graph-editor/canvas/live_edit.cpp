#include "graph-editor/canvas/live_edit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace toco::editor::canvas {
namespace {

using graph::NodeKind;

void restore(Workspace& workspace, bool previewed) {
  workspace.runner().end_tweak();
  if (previewed) workspace.runner().submit(workspace.document().revision());
}

}  // namespace

std::string spell_float(double value, int decimals) {
  if (std::abs(value) >= 1e15) return fmt::format("{:e}", value);
  std::string text = fmt::format("{:.{}f}", value, std::max(decimals, 1));
  while (text.ends_with('0') && !text.ends_with(".0")) text.pop_back();
  return text == "-0.0" ? "0.0" : text;
}

LiveEdit::~LiveEdit() {
  stage_.dragged_numbers.clear();
  if (!committed_) restore(stage_.workspace, previewed_);
}

void LiveEdit::hold(const std::vector<NumberBox>& numbers) {
  for (const NumberBox& number : numbers) {
    Literal& literal = literals_.emplace_back(Literal{.number = number, .value = number.value});
    const graph::Node* node = stage_.node(number.literal);
    if (node == nullptr) continue;
    literal.kind = node->kind;
    if (node->text.starts_with("0x")) literal.hex_digits = node->text.size() - 2;
  }
  tweak();
}

void LiveEdit::set(const std::vector<double>& values, int decimals) {
  if (std::ranges::equal(values, literals_, {}, {}, &Literal::value)) return;
  SetLiterals change;
  bool promoted = false;
  for (std::size_t i = 0; i < std::min(values.size(), literals_.size()); ++i) {
    Literal& literal = literals_[i];
    literal.value = values[i];
    if (literal.kind == NodeKind::Integer && literal.value != std::trunc(literal.value)) {
      literal.kind = NodeKind::Float;
      promoted = true;
    }
    stage_.dragged_numbers[literal.number.literal] = literal.value;
    if (literal.value != literal.number.value)
      change.literals.emplace_back(literal.number.literal, spell(literal, decimals));
  }
  change_ = change.literals.empty() ? std::nullopt : std::optional<Command>(change);
  if (promoted) {
    SetLiterals floats;
    for (const Literal& literal : literals_)
      floats.literals.emplace_back(literal.number.literal, spell(literal, decimals));
    preview(floats);
  }
  tweak();
}

void LiveEdit::set(const Inlet& inlet, std::string text) {
  if (change_ && std::get<SetValue>(*change_).text == text) return;
  change_ = SetValue{inlet, std::move(text)};
  preview(*change_);
}

void LiveEdit::commit(std::string title) {
  if (!change_) return;
  committed_ = true;
  stage_.request(std::move(title), *change_,
                 [&workspace = stage_.workspace, previewed = previewed_](const Outcome& outcome) {
                   if (outcome.refusal) restore(workspace, previewed);
                 });
}

std::string LiveEdit::spell(const Literal& literal, int decimals) {
  if (literal.kind == NodeKind::Bool) return literal.value != 0 ? "true" : "false";
  if (literal.kind == NodeKind::Float) return spell_float(literal.value, decimals);
  if (literal.hex_digits > 0 && literal.value >= 0 && literal.value < 0x1p64) {
    return fmt::format("0x{:0{}x}", static_cast<std::uint64_t>(literal.value), literal.hex_digits);
  }
  return fmt::format("{:.0f}", literal.value + 0.0);
}

void LiveEdit::preview(const Command& command) {
  Project project = stage_.project();
  if (execute(project, {"", stage_.scene().canvas, {command}}).refusal) return;
  stage_.workspace.runner().submit(make_revision(std::move(project)));
  previewed_ = true;
}

void LiveEdit::tweak() {
  std::vector<std::pair<NodeRef, double>> values;
  values.reserve(literals_.size());
  for (const Literal& literal : literals_) {
    values.emplace_back(NodeRef{stage_.scene().canvas.module, literal.number.literal}, literal.value);
  }
  stage_.workspace.runner().tweak(values);
}

}  // namespace toco::editor::canvas
