#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "graph-editor/document/revisions.h"
#include "graph-editor/document/text_watch.h"

namespace toco::editor::document {

/// Keeps the user's modules and their text files in step. Each side is compared with their last `Agreement`.
/// No text is overwritten that the project has not taken in, or that has no copy.
class TextSync {
 public:
  /// Both must outlive it. `news` gets what the user should be told.
  TextSync(Revisions& revisions, std::vector<std::string>& news) : revisions_(&revisions), news_(&news) {}

  /// Takes in outside edits, and finds conflicts. A file that cannot be read is news.
  void look(TextWatch::Patience patience);

  [[nodiscard]] bool unsaved() const;
  /// The first module that has one, or null.
  [[nodiscard]] const Module* conflict() const;

  void save();
  /// These end the conflict of a module, and give the file that has the other side.
  std::filesystem::path keep_editor(const Module& module);
  std::filesystem::path keep_file(const Module& module);

 private:
  /// What is known of a module's file.
  struct Known {
    bool missing = false;
    std::string unreadable;
    /// The last versions that were found to differ, so that each is parsed and reported once.
    std::tuple<store::Hash, store::Hash, Agreement> weighed;
  };

  [[nodiscard]] bool unsaved(const Module& module) const;
  void look_at(const Module& module, TextWatch::Patience patience);
  void weigh(const Module& module, const FileText& file);
  std::optional<Refusal> take_in(const Module& module, const FileText& file);

  Revisions* revisions_;
  std::vector<std::string>* news_;
  TextWatch watch_;
  std::map<std::string, Known> known_;
};

}  // namespace toco::editor::document
