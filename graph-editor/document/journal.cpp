#include "graph-editor/document/journal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <utility>

#include "compiler/graph/roots.h"
#include "compiler/versions/ledger.h"

namespace toco::editor::document {
namespace {

using store::Hash;
using store::Item;
using store::Store;
using store::Transaction;
using store::Value;
using versions::hash_in;
using versions::hash_value;

bool is_blank(const FileStamp& stamp) { return !stamp.exists() || stamp.empty; }

}  // namespace

Value Journal::value_of(const std::optional<Step>& step) {
  if (!step) return {};
  return Value::cell({{"title", Value::text(step->label.title)},
                      {"module", Value::text(step->label.module)},
                      {"canvas", Value::natural(static_cast<std::uint64_t>(step->label.canvas))},
                      {"program", hash_value(step->program)},
                      {"below", step->below ? hash_value(*step->below) : Value()}});
}

std::optional<Journal::Step> Journal::step_of(const Value& value) {
  if (value.kind() == store::Kind::None) return std::nullopt;
  Step step{{value.at("title").as_text(), value.at("module").as_text(),
             graph::StableId{value.at("canvas").as_natural()}},
            hash_in(value.at("program"))};
  if (const Value& below = value.at("below"); below.kind() != store::Kind::None) step.below = hash_in(below);
  return step;
}

Value Journal::value_of(const Head& head) {
  std::vector<Item> files;
  files.reserve(head.agreements.size());
  for (const auto& [key, agreement] : head.agreements) {
    files.push_back({"", Value::cell({{"key", Value::text(key)},
                                      {"text", hash_value(agreement.text)},
                                      {"graph", hash_value(agreement.graph)},
                                      {"conflict", Value::boolean(agreement.conflict)}})});
  }
  return Value::cell({{"program", hash_value(head.program)},
                      {"undo", value_of(head.undo)},
                      {"redo", value_of(head.redo)},
                      {"files", Value::cell(std::move(files))}});
}

Journal::Head Journal::head_of(const Value& value) {
  Head head{hash_in(value.at("program")), step_of(value.at("undo")), step_of(value.at("redo"))};
  for (const auto& [unnamed, file] : value.at("files").items()) {
    head.agreements[file.at("key").as_text()] = {hash_in(file.at("text")), hash_in(file.at("graph")),
                                                 file.at("conflict").as_bool()};
  }
  return head;
}

Journal::Roots Journal::roots_in(const Transaction& view) {
  return {view.root(main_branch), view.root(editor_root)};
}

void Journal::push(Transaction& change, std::optional<Step>& stack, StepLabel label, const Hash& program) {
  stack = Step{std::move(label), program, stack ? std::optional(change.put(value_of(stack))) : std::nullopt};
}

Journal::Roots Journal::put(Transaction& change, const Head& head) {
  const Hash stored = change.put(value_of(head));
  change.set_root(main_branch, head.program);
  change.set_root(editor_root, stored);
  return {head.program, stored};
}

Journal::Journal(std::filesystem::path file, const std::function<Value()>& first)
    : file_(std::move(file)), created_(is_blank(stamp_of(file_))) {
  if (created_) create(first());
  open();
  read();
}

void Journal::create(const Value& program) {
  Store::update(file_, [&](Transaction& change) {
    if (!change.root(main_branch))
      put(change, {.program = memo_.put(change, program), .agreements = head_.agreements});
  });
}

void Journal::open() {
  const FileStamp stamp = stamp_of(file_);
  const bool writable = ::access(file_.c_str(), W_OK) == 0;
  store_ = std::make_unique<Store>(file_, writable ? Store::Access::Write : Store::Access::Read);
  opened_ = stamp;
  writable_ = writable;
}

std::vector<StoredModule> Journal::modules() {
  return checked_.empty() ? modules_of(program_) : std::exchange(checked_, {});
}

const StepLabel* Journal::next(Direction direction) const {
  const std::optional<Step>& step = direction == Direction::Undo ? head_.undo : head_.redo;
  return step ? &step->label : nullptr;
}

Journal::News Journal::catch_up() {
  const FileStamp stamp = stamp_of(file_);
  if (!stamp.exists()) create(program_);
  if (!stamp.exists() || stamp.identity != opened_.identity) open();
  const bool changed = read();
  if (!stamp.exists()) return News::Deleted;
  return changed ? News::Changed : News::None;
}

/// Whether the program has changed.
bool Journal::read() {
  Roots roots;
  Head head;
  Value program;
  std::vector<StoredModule> modules;
  bool lacks_ours = false;
  const auto look = [&](const Transaction& view) {
    roots = roots_in(view);
    if (!roots.program) throw store::Damaged("it holds no program");
    if (roots == roots_) return;
    head = roots.head ? head_of(view.get(*roots.head)) : Head{*roots.program};
    program = roots.program == roots_.program ? program_ : memo_.get(view, *roots.program);
    // So that a program that is no graph counts as damage to this file.
    if (roots.program != roots_.program) modules = modules_of(program);
    lacks_ours = roots_.program && !view.contains(*roots_.program);
  };
  store_->read(look);
  if (roots == roots_) return false;

  if (writable_ && (lacks_ours || head.program != roots.program)) {
    store_->write([&](Transaction& change) {
      look(change);
      const Hash current = roots.program.value_or(Hash{});
      if (head.program != current) {
        push(change, head.undo, {versions::title_of_change(change, current).value_or("Import")},
             std::exchange(head.program, current));
      }
      if (lacks_ours) push(change, head.undo, {"Replace the project file"}, change.put(program_));
      head.redo.reset();
      roots = put(change, head);
    });
  }
  const bool changed = roots.program != roots_.program;
  roots_ = roots;
  head_ = std::move(head);
  program_ = std::move(program);
  if (changed) checked_ = std::move(modules);
  return changed;
}

void Journal::write(const Value& program, const Agreements& agreements, const Edit& edit) {
  if (!writable_) throw Error(fmt::format("cannot write '{}': it is read-only", file_.string()));
  Head head;
  Roots roots;
  store_->write([&](Transaction& change) {
    if (roots_in(change) != roots_)
      throw Overtaken(fmt::format("another program keeps changing '{}'", file_.string()));
    head = head_;
    edit(change, head);
    if (head.program == head_.program && program != program_) head.program = memo_.put(change, program);
    head.agreements = agreements;
    roots = put(change, head);
  });
  roots_ = roots;
  head_ = std::move(head);
  program_ = program;
  checked_.clear();
}

void Journal::add_step(const StepLabel& label, const Value& program, const Agreements& agreements) {
  write(program, agreements, [&](Transaction& change, Head& head) {
    push(change, head.undo, label, head.program);
    head.redo.reset();
  });
}

void Journal::amend(const Value& program, const Agreements& agreements) {
  if (program != program_ || agreements != head_.agreements)
    write(program, agreements, [](Transaction&, Head&) {});
}

Value Journal::peek(Direction direction) {
  const std::optional<Step>& step = direction == Direction::Undo ? head_.undo : head_.redo;
  Value program = program_;
  if (step) store_->read([&](const Transaction& view) { program = memo_.get(view, step->program); });
  return program;
}

void Journal::move(Direction direction, const Value& program, const Agreements& agreements) {
  write(program, agreements, [&](Transaction& change, Head& head) {
    std::optional<Step>& from = direction == Direction::Undo ? head.undo : head.redo;
    if (!from) return;
    push(change, direction == Direction::Undo ? head.redo : head.undo, from->label, head.program);
    // A program that format 1 stored thus gets its old hash back, by which versions know it.
    if (memo_.get(change, from->program) == program) head.program = from->program;
    from = from->below ? step_of(change.get(*from->below)) : std::nullopt;
  });
}

}  // namespace toco::editor::document
