#pragma once

#include <map>
#include <optional>
#include <vector>

#include "graph-editor/inspect_views/inspection.h"
#include "graph-editor/inspect_views/tag.h"

namespace toco::editor::inspect {

/// The values on the wires that are in view.
class WireValues {
 public:
  explicit WireValues(Inspection& inspection) : inspection_(&inspection) {}

  /// Asks for the values, and dims or lights their wires. Call it before `paint`, in the same frame.
  void emphasise(const Camera& camera, Emphasis& emphasis);
  /// Gives the wire whose value the pointer is on, if any.
  std::optional<Probe> paint(const Brush& brush);

 private:
  struct Wire {
    const Box* box = nullptr;
    const Plug* plug = nullptr;  ///< Null for an output.
    Probe probe;
    Answer answer;
    const Flash* flash = nullptr;
    float glow = 0;
  };
  using Readings = std::map<std::pair<NodeRef, std::string>, std::shared_ptr<const Reading>>;

  const Wire& add(const Box& box, const Plug* plug, Probe probe, Readings& shown);
  static std::optional<Tag> tag_of(const Wire& wire);

  Inspection* inspection_;
  std::vector<const Box*> boxes_;
  std::vector<Wire> wires_;
  Readings last_shown_;  ///< They stand in while another item or call is worked out.
};

/// Marks the breakpoints, and the gates that keep a wire absent.
void paint_marks(Inspection& inspection, const Brush& brush);

}  // namespace toco::editor::inspect
