// The first step to a scene: what each card says and what it is wired to, with no sizes or places.
#pragma once

#include "graph-editor/model/scene.h"
#include "graph-editor/model/signatures.h"

namespace toco::editor {

/// Fills in sockets and looks from the nodes of one canvas.
class SocketFiller {
 public:
  /// `survey` may be null.
  SocketFiller(const Project& project, ModuleId module, const Survey* survey, Signatures& signatures);

  /// The socket that shows what comes from `value`. A wire is a `Wire` here, whatever its length.
  /// With `own`, the node is shown even though it heads a card.
  Socket filled(Inlet inlet, std::string label, graph::NodeIndex value, bool own = false);
  /// The socket of input `index`.
  Socket input(graph::NodeIndex node, std::size_t index, std::string label);
  /// The numbers of a formula. Until they are measured, a `rect`'s left and right are bytes of the text.
  [[nodiscard]] std::vector<NumberBox> numbers(const Cards::Formula& formula) const;

  [[nodiscard]] WireLook look(graph::NodeIndex node) const;
  [[nodiscard]] WireLook look(NodeRef node, std::string_view out = {}) const;

 private:
  void show_wire(Socket& socket, graph::NodeIndex source, const std::string& field);
  bool show_literal(Socket& socket, graph::NodeIndex value);

  ModuleId module_;
  const graph::Graph& graph_;
  const Survey* survey_;
  Signatures& signatures_;
  const Cards& cards_;
};

/// The card's texts, sockets and plugs.
Box describe(const Project& project, ModuleId module, const Cards::Card& card, SocketFiller& filler,
             Signatures& signatures);

}  // namespace toco::editor
