#include "graph-editor/inspect_views/profile_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph-editor/inspect_views/tag.h"

namespace toco::editor::inspect {
namespace {

constexpr ImU32 cool = IM_COL32(0x8f, 0xb4, 0xd8, 0xff);
constexpr ImU32 hot = IM_COL32(0xff, 0x8a, 0x3d, 0xff);

std::string time_text(double seconds) {
  if (seconds >= 0.9995) return fmt::format("{:.3g} s", seconds);
  if (seconds >= 0.9995e-3) return fmt::format("{:.3g} ms", seconds * 1e3);
  return seconds >= 0.9995e-6 ? fmt::format("{:.3g} µs", seconds * 1e6)
                              : fmt::format("{:.0f} ns", seconds * 1e9);
}

double per_tick(const Costs& costs, double amount) {
  return amount / static_cast<double>(std::max<std::uint64_t>(costs.ticks, 1));
}
float share_of(const Costs& costs, double seconds) {
  return costs.seconds > 0 ? static_cast<float>(std::min(seconds / costs.seconds, 1.0)) : 0;
}

std::string place_text(const KernelPlacement& kernel) {
  using enum KernelPlacement::Where;
  const char* where = kernel.where == Cpu   ? "it stays on the CPU"
                      : kernel.where == Gpu ? "it runs on the GPU"
                                            : "it may go to a GPU";
  if (kernel.where == Either && !kernel.reason.empty()) return kernel.reason;
  return kernel.reason.empty() ? where : fmt::format("{}: {}", where, kernel.reason);
}

std::string copy_text(const Inspection& inspection, const ArrayCopy& copy) {
  return fmt::format("copies {}, because {}", copy.size,
                     copy.reader
                         ? fmt::format("`{}` still needs the old array", inspection.name_of(*copy.reader))
                         : copy.reason);
}

std::string stray_text(const Inspection& inspection, const Stray& stray) {
  const std::string where = inspection.whereabouts(stray.site);
  return fmt::format("read out of range on tick {}{}{}", stray.tick, where.empty() ? "" : ", ", where);
}

struct Note {
  std::string kind;
  Tag tag;
  std::string detail;
};

/// All that is known of the nodes that one card shows.
struct CardProfile {
  double seconds = 0;
  std::optional<std::uint64_t> active;
  std::optional<NodeRef> fused_into;
  std::vector<Note> notes;
};

class Gatherer {
 public:
  explicit Gatherer(Inspection& inspection) : inspection_(inspection), scene_(inspection.workspace.scene()) {}

  std::map<const Box*, CardProfile> run() && {
    for (const auto& [node, stray] : inspection_.findings.strays) {
      const Note note{"stray",
                      {"out of range", theme::error},
                      fmt::format("`{}` {}", inspection_.name_of(node), stray_text(inspection_, stray))};
      add(node, note);
      for (const NodeRef call : stray.site.path) add(call, note);
    }
    if (const Profile* profile = inspection_.findings.profile.get()) add(*profile);
    return std::move(cards_);
  }

 private:
  CardProfile* card_of(NodeRef node) {
    const Box* box = node.module == scene_.canvas.module ? scene_.find(node.id) : nullptr;
    return box != nullptr ? &cards_[box] : nullptr;
  }

  void add(NodeRef node, const Note& note) {
    CardProfile* card = card_of(node);
    if (card == nullptr) return;
    const auto known = std::ranges::find(card->notes, note.kind, &Note::kind);
    if (known == card->notes.end()) return card->notes.push_back(note);
    if (known->detail.size() < 600 && known->detail.find(note.detail) == std::string::npos)
      known->detail += "\n" + note.detail;
  }

  void add(const Profile& profile) {
    for (const auto& [node, cost] : profile.costs.nodes) {
      CardProfile* card = card_of(node);
      if (card == nullptr) continue;
      card->seconds += cost.seconds;
      card->active = std::max(card->active, cost.active);
      if (cost.fused_into) card->fused_into = cost.fused_into;
    }
    for (const ArrayCopy& copy : profile.copies)
      add(copy.update, {"copy", {"copies", theme::warning}, "It " + copy_text(inspection_, copy)});
    for (const KernelPlacement& kernel : profile.kernels) {
      const bool cpu = kernel.where == KernelPlacement::Where::Cpu;
      add(kernel.node, {cpu ? "cpu" : "gpu",
                        {cpu ? "CPU" : "GPU", cpu ? theme::dim_text : theme::good},
                        place_text(kernel)});
    }
  }

  Inspection& inspection_;
  const Scene& scene_;
  std::map<const Box*, CardProfile> cards_;
};

/// What is wrong comes first, since a narrow card has no room for all.
std::vector<Note> notes_of(const Inspection& inspection, const CardProfile& card) {
  std::vector<Note> notes = card.notes;
  if (!inspection.findings.profile) return notes;
  const Costs& costs = inspection.findings.profile->costs;
  auto place =
      std::ranges::find_if(notes, [](const Note& note) { return note.kind == "cpu" || note.kind == "gpu"; });
  if (card.active && *card.active < costs.ticks) {
    const double percent = per_tick(costs, 100 * static_cast<double>(*card.active));
    place = notes.insert(
        place, {"active",
                {percent == 0 ? "idle" : fmt::format("runs {:.0f}%", std::clamp(percent, 1.0, 99.0)),
                 percent == 0 ? theme::dim_text : theme::accent},
                fmt::format("It ran on {} of {} ticks", *card.active, costs.ticks)});
  }
  if (card.seconds > 0) {
    const float share = share_of(costs, card.seconds);
    const std::string time = time_text(per_tick(costs, card.seconds));
    notes.insert(place, {"time",
                         {fmt::format("{} · {:.0f}%", time, share * 100), blend(cool, hot, std::sqrt(share))},
                         fmt::format("{} a tick on average, which is {:.1f}% of the program's time", time,
                                     share * 100)});
  } else if (card.fused_into) {
    notes.insert(place, {"fused",
                         {"fused", cool},
                         fmt::format("Its work is part of `{}`, and is timed there",
                                     inspection.name_of(*card.fused_into))});
  }
  return notes;
}

void show_detail(const std::string& text) {
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(px(380));
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

/// A line about a node, which a click shows.
widgets::Row node_row(Inspection& inspection, const std::string& name, const Site& site,
                      const std::string& text) {
  widgets::Row row = widgets::row(name, fmt::format("`{}` {}", inspection.name_of(site.node), text), false);
  widgets::tooltip(text);
  if (row.clicked) inspection.show(site);
  return row;
}

void add_node_text(const Inspection& inspection, widgets::Row& row, NodeRef node, const std::string& text) {
  const float right = std::exchange(row.right, row.text.x + (row.right - row.text.x) * 0.45F);
  row.add_text(inspection.name_of(node), theme::text, Face::Code);
  row.right = right;
  add_marked(row, text, theme::dim_text);
}

void draw_kernels(Inspection& inspection, const Profile& profile) {
  std::vector<std::pair<double, NodeRef>> timed;
  for (const auto& [node, cost] : profile.costs.nodes) {
    if (cost.own_seconds > 0) timed.emplace_back(cost.own_seconds, node);
  }
  std::ranges::sort(timed, std::greater());
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(timed.size()), widgets::row_height());
  while (clipper.Step()) {
    for (int k = clipper.DisplayStart; k < clipper.DisplayEnd; ++k) {
      const auto [seconds, node] = timed[k];
      const auto kernel = std::ranges::find(profile.kernels, node, &KernelPlacement::node);
      const std::string place = kernel != profile.kernels.end() ? place_text(*kernel) : "";
      widgets::Row row = node_row(inspection, fmt::format("profile/kernel/{}", k), {node}, place);
      const float share = share_of(profile.costs, seconds);
      const ImVec2 bar{row.text.x, row.text.y + px(4)};
      ImDrawList& list = *ImGui::GetWindowDrawList();
      list.AddRectFilled(bar, {bar.x + px(60), bar.y + px(10)}, theme::field, px(2));
      list.AddRectFilled(bar, {bar.x + std::max(px(1), px(60) * share), bar.y + px(10)},
                         blend(cool, hot, std::sqrt(share)), px(2));
      const std::string time = time_text(per_tick(profile.costs, seconds));
      row.text.x += px(124) - widgets::text_width(time);
      row.add_text(time, theme::text);
      row.text.x += px(6);
      add_node_text(inspection, row, node, place);
    }
  }
}

}  // namespace

void paint_profile(Inspection& inspection, const Brush& brush) {
  inspection.wishes.profile = true;
  const Profile* profile = inspection.findings.profile.get();
  const bool legible = !legible_boxes(inspection.workspace.scene(), brush.camera).empty();
  for (const auto& [box, card] : Gatherer(inspection).run()) {
    if (!box->rect.grown(2 * tag_height).overlaps(brush.view)) continue;
    const float share = profile != nullptr ? share_of(profile->costs, card.seconds) : 0;
    const bool strays = std::ranges::count(card.notes, "stray", &Note::kind) > 0;
    if (strays || share > 0.05F)
      brush.outline(box->rect.grown(3), strays ? theme::error : theme::faded(hot, 0.3F + 0.7F * share), 9, 2);
    if (!legible) continue;
    float left = box->rect.min.x;
    for (const Note& note : notes_of(inspection, card)) {
      const Rect place = above(*box, left, note.tag.width());
      if (place.max.x > box->rect.max.x + 60) break;
      note.tag.paint(brush, place);
      left = place.max.x + 3;
      if (is_pointed_at(brush.camera, place)) show_detail(note.detail);
      mark(brush.camera, fmt::format("{}/{}", note.kind, box->name.empty() ? box->operation : box->name),
           place, note.detail);
    }
  }
}

void draw_profile_panel(Inspection& inspection) {
  inspection.wishes.profile = true;
  const std::shared_ptr<const Profile>& profile = inspection.findings.profile;
  const std::string summary =
      !profile ? "Measuring…"
      : !profile->failure.empty()
          ? "The program could not be measured: " + profile->failure
          : fmt::format("A tick takes {}, on average over ticks {} to {}",
                        time_text(per_tick(profile->costs, profile->costs.seconds)), profile->first,
                        profile->first + static_cast<std::int64_t>(profile->costs.ticks) - 1);
  widgets::row("profile/summary", summary, false).add_text(summary, theme::dim_text);
  int count = 0;
  for (const auto& [node, stray] : inspection.findings.strays) {
    const std::string text = stray_text(inspection, stray);
    widgets::Row row = node_row(inspection, fmt::format("profile/stray/{}", count++), stray.site, text);
    row.add_icon(Icon::Error, theme::error);
    add_node_text(inspection, row, node, text);
    if (row.clicked) inspection.go_to(stray.tick);
  }
  if (!profile) return;
  count = 0;
  for (const ArrayCopy& copy : profile->copies) {
    const std::string text = copy_text(inspection, copy);
    widgets::Row row = node_row(inspection, fmt::format("profile/copy/{}", count++), {copy.update}, text);
    row.add_icon(Icon::Warning, theme::warning);
    add_node_text(inspection, row, copy.update, text);
  }
  draw_kernels(inspection, *profile);
}

}  // namespace toco::editor::inspect
