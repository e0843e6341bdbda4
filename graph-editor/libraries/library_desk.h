#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "compiler/libraries/librarian/plan.h"
#include "graph-editor/document/document.h"
#include "vm/file_stamp.h"

namespace toco::editor {

/// A document's libraries. Sources are read in the background, one job at a time. Copies are written by
/// `poll`, so that the document never meets half of a change; it takes each in as a step. For one thread.
class LibraryDesk {
 public:
  struct Message {
    enum class Kind : std::uint8_t { Note, Warning, Error };
    Kind kind = Kind::Note;
    std::string text;
  };

  /// The document must outlive it. `wake` is called, on any thread, when `poll` has something new.
  LibraryDesk(Document& document, std::function<void()> wake);

  /// The latest list. A newer one is asked for if the program or its files have changed.
  const std::vector<libraries::Standing>& list();
  /// Why there is no list, if there is none.
  [[nodiscard]] const std::string& fault() const { return listing_.fault; }

  /// These do nothing while it is `busy`. A path in a wish is from the document's folder.
  void add(libraries::Wish wish);
  /// These change nothing, and lead to an `offer`.
  void ask_to_update(const libraries::Wish& wish);
  void ask_to_remove(const std::string& name);

  /// What waits for the user's answer, or null.
  [[nodiscard]] const libraries::Plan* offer() const { return offer_.get(); }
  void accept();
  /// Drops the offer, and stops any fetching.
  void cancel();

  [[nodiscard]] bool busy() const { return job_.valid() || accepted_; }
  /// Takes up what a job has done, and gives what the user should be told. It throws nothing.
  std::vector<Message> poll();

 private:
  struct Listing {
    std::vector<libraries::Standing> libraries;
    std::string fault;
  };
  struct Result {
    std::shared_ptr<const libraries::Plan> plan;
    std::vector<Message> messages;
    bool asks = true;  ///< The plan, if there is one, waits for an answer.
  };
  using Job = std::function<Result(const Project&, const std::stop_token&)>;

  std::vector<Message> carry_out(const libraries::Plan& plan);
  void start(Job job);

  Document* document_;
  std::function<void()> wake_;
  Listing listing_;
  std::weak_ptr<const Revision> listed_;
  std::vector<FileStamp> stamps_;
  std::shared_ptr<const libraries::Plan> offer_;
  std::shared_ptr<const libraries::Plan> accepted_;
  std::future<Listing> next_listing_;
  std::future<Result> job_;
  /// Last, so that they end before all that they use goes.
  std::jthread lister_;
  std::jthread worker_;
};

}  // namespace toco::editor
