#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "graph-editor/edit/commands.h"
#include "graph-editor/model/revision.h"

namespace toco::editor {

/// An open project: its current revision, its undo history and, if it has one, its text file. Each change is
/// one durable transaction of the project file. For one thread.
///
/// Everything throws `Error`, with nothing changed, if a file cannot be read or written.
class Document {
 public:
  /// Opens a `.tocodb`, or a `.toco` with the project `NAME.tocodb` beside it. What is missing is created.
  explicit Document(const std::filesystem::path& file);
  ~Document();
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  [[nodiscard]] const std::filesystem::path& file() const;
  /// Where the changes and the undo history are kept.
  [[nodiscard]] const std::filesystem::path& project_file() const;
  [[nodiscard]] const std::shared_ptr<const Revision>& revision() const;

  /// A change that changes nothing is no step, and leaves `revision` the same object.
  [[nodiscard]] Outcome apply(const Change& change);

  /// A change, as the history has it.
  struct Step {
    std::string title;
    CanvasRef canvas;  ///< Where it was made. It may no longer be there.
  };
  [[nodiscard]] std::optional<Step> next_undo() const;
  [[nodiscard]] std::optional<Step> next_redo() const;
  std::optional<Step> undo();
  std::optional<Step> redo();

  /// Whether it has a text file that lacks some changes. The project has them all the same.
  [[nodiscard]] bool unsaved() const;
  /// Writes the text of each module that changed. It writes nothing while there is a `conflict`, which it may
  /// be the first to find.
  void save();

  /// Looks at the files, cheaply, and takes an outside edit in as a step that can be undone. Gives what the
  /// user should be told, each thing once. Text with a syntax error is reported, and not taken in. A file
  /// that was written a moment ago waits for a later call, so call it a few times a second. It throws
  /// nothing.
  std::vector<std::string> poll();

  /// The text file that has changed outside while the project has changed too.
  [[nodiscard]] std::optional<std::filesystem::path> conflict() const;
  enum class Side : std::uint8_t { Editor, File };
  /// Goes on with that side, and writes the other to a new text file, whose path it gives. After `Editor`
  /// the document is `unsaved`. `File` throws if that text has a syntax error.
  std::filesystem::path resolve(Side side);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace toco::editor
