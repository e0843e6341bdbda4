#pragma once

#include <filesystem>
#include <future>
#include <list>
#include <memory>
#include <string>

#include "graph-editor/inspect/exchange.h"
#include "graph-editor/live/tweak.h"

namespace toco::editor::inspect {

/// A condition that the user typed, in the names of a canvas.
struct Formula {
  NodeRef canvas;
  std::string text;
  friend bool operator==(const Formula&, const Formula&) = default;
};

/// A program, ready to be inspected.
struct Subject {
  std::shared_ptr<const Inspector> inspector;  ///< Null if that failed.
  NodeRef formula;                             ///< The node that was added for one.
  std::string failure;
};

/// Makes a `Subject` of each program that is asked for, and keeps the latest few. For the game's thread.
class Subjects {
 public:
  Subjects(std::filesystem::path file, std::shared_ptr<Exchange> exchange)
      : file_(std::move(file)), exchange_(std::move(exchange)) {}

  /// Remembers which literals its program reads from inputs. Call it for each that may run.
  void note(const live::Playable& playable);

  /// Null while another thread makes it, which then pokes the game.
  std::shared_ptr<const Subject> find(const Build& build);
  /// Waits for it.
  std::shared_ptr<const Subject> get(const Build& build, const Formula& formula = {});

 private:
  struct Entry {
    std::weak_ptr<Program> program;
    Formula formula;
    std::shared_future<std::shared_ptr<const Subject>> subject;
  };

  const Entry* look_up(const Build& build, const Formula& formula);
  const Entry& start(const Build& build, const Formula& formula);

  std::filesystem::path file_;
  std::shared_ptr<Exchange> exchange_;
  std::list<Entry> entries_;  ///< The latest first.
  std::map<std::weak_ptr<Program>, std::vector<NodeRef>, std::owner_less<>> knobs_;
};

/// Lends the ticks that a machine is about to run to one `Moment` after another.
class Lender {
 public:
  explicit Lender(Exchange& exchange) : exchange_(&exchange) {}

  /// What `use` reads lasts only until it returns. It is not called if the subject has no inspector.
  void lend(const Subject& subject, Machine& machine, const std::function<void(Moment&)>& use);

 private:
  Exchange* exchange_;
  std::shared_ptr<const Inspector> inspector_;
  std::unique_ptr<Moment> moment_;
};

}  // namespace toco::editor::inspect
