#include "graph-editor/time_views/time_views.h"

#include <limits>

#include "graph-editor/time_views/states_panel.h"
#include "graph-editor/time_views/tests_panel.h"
#include "graph-editor/time_views/timeline_panel.h"
#include "graph-editor/ui/landmarks.h"

namespace toco::editor {

using Mode = Transport::Mode;
using time::Traveller;

struct TimeViews::Parts {
  Parts(Workspace& workspace, std::function<void()> wake) : helm(workspace, std::move(wake)) {}

  void add(std::string title, std::vector<std::string> keys, std::function<void()> run,
           bool starts_group = false) {
    helm.workspace().actions.push_back({.menu = "Time",
                                        .title = std::move(title),
                                        .keys = std::move(keys),
                                        .run = std::move(run),
                                        .enabled = [this] { return helm.branch() != nullptr; },
                                        .starts_group = starts_group});
  }
  Action& last_action() const { return helm.workspace().actions.back(); }

  /// The function keys are those of `toco run`.
  void add_moving_actions() {
    add("Play backward", {"F7"}, [this] { helm.toggle(Mode::Backward); });
    add("Play forward", {"F8"}, [this] { helm.toggle(Mode::Forward); });
    add("Slower", {"Ctrl+F7"}, [this] { helm.change_speed(-1); });
    add("Faster", {"Ctrl+F8"}, [this] { helm.change_speed(1); });
    add("One tick back", {"F2", ","}, [this] { helm.step(-1); }, true);
    add("One second back", {"Shift+F2"}, [this] { helm.step(-helm.ticks_per_second()); });
    add("One second on", {"Shift+F3"}, [this] { helm.step(helm.ticks_per_second()); });
    add("To the start", {"Ctrl+Home"}, [this] { helm.seek(0); });
    add("To the end", {"Ctrl+End"}, [this] { helm.seek(std::numeric_limits<std::int32_t>::max() - 1); });
    add("Next branch", {"F4"}, [this] { helm.switch_branch(1); });
    add("Previous branch", {"Shift+F4"}, [this] { helm.switch_branch(-1); });
    add("Quick save", {"F5"}, [this] { helm.workspace().runner().travel(&Traveller::quick_save); }, true);
    add("Quick load", {"F9"}, [this] { helm.workspace().runner().travel(&Traveller::quick_load); });
  }

  void add_replay_actions(Layout& layout) {
    add(
        "Replay from here", {"Ctrl+R"},
        [this, &layout] {
          layout.show("Timeline");
          helm.replay();
        },
        true);
    add("To the first difference", {"Ctrl+Shift+R"}, [this] { helm.go_to_difference(); });
    last_action().enabled = [this] { return helm.comparison() != nullptr && helm.comparison()->divergence; };
    add("Ghost of the old run", {"Ctrl+Shift+H"}, [this] { helm.wishes.ghost = !helm.wishes.ghost; });
    last_action().checked = [this] { return helm.wishes.ghost; };
  }

  void add_marking_actions(Layout& layout) {
    add(
        "Bookmark this tick…", {"Ctrl+B"},
        [this, &layout] {
          layout.show("Timeline");
          timeline.bar().name_bookmark(helm.add_bookmark());
        },
        true);
    add("Next bookmark", {"Ctrl+PageDown"}, [this] { helm.go_to_next_bookmark(1); });
    add("Previous bookmark", {"Ctrl+PageUp"}, [this] { helm.go_to_next_bookmark(-1); });
    add("Start a test's span here", {"Shift+F10", "Ctrl+F10"}, [this] { helm.start_span(); }, true);
    add("End a test's span here", {"Ctrl+Shift+F10"}, [this] { helm.end_span(); });
    add("Save the span as a test…", {"F10"}, [this, &layout] {
      layout.show("Timeline");
      timeline.bar().name_test();
    });
    add("Run all tests", {"Ctrl+T"}, [this, &layout] {
      layout.show("Tests");
      tests.run_all();
    });
    last_action().enabled = {};
  }

  void add_view_actions() {
    add("Zoom in on the timeline", {}, [this] { timeline.zoom(3); }, true);
    add("Zoom out of the timeline", {}, [this] { timeline.zoom(1.0 / 3); });
    add("Show all ticks", {}, [this] { timeline.fit(); });
    add("Scrub", {"Drag on the timeline"}, {});
    add("Choose a span", {"Shift+drag", "Right drag"}, {});
    add("Zoom and pan", {"Wheel", "Middle drag"}, {});
  }

  time::Helm helm;
  time::TimelinePanel timeline{helm};
  time::StatesPanel states{helm};
  time::TestsPanel tests{helm};

  /// `both` is made of the other two.
  std::shared_ptr<const Picture> picture;
  std::shared_ptr<const Picture> ghost;
  std::shared_ptr<const Picture> both;
};

TimeViews::TimeViews(Workspace& workspace, std::function<void()> wake)
    : parts_(std::make_unique<Parts>(workspace, std::move(wake))) {}

TimeViews::~TimeViews() = default;

std::vector<Panel> TimeViews::with_panels(std::vector<Panel> others) {
  Parts& parts = *parts_;
  others.push_back({"Timeline", Dock::Strip, "Alt+0", true, [&parts] { parts.timeline.draw(); }});
  others.push_back({"States", Dock::BottomRight, "Alt+S", true, [&parts] { parts.states.draw(); }});
  others.push_back({"Tests", Dock::Bottom, "Alt+T", true, [&parts] { parts.tests.draw(); },
                    [&parts] { parts.tests.draw_tools(); }, [&parts] { return parts.tests.badge(); }});
  return others;
}

void TimeViews::add_actions(Layout& layout) {
  parts_->add_moving_actions();
  parts_->add_replay_actions(layout);
  parts_->add_marking_actions(layout);
  parts_->add_view_actions();
}

void TimeViews::show_recording(const std::filesystem::path& file) {
  parts_->helm.bench().open_recording(parts_->helm.workspace().document().revision(), file);
}

void TimeViews::begin_frame() { parts_->helm.begin_frame(); }
void TimeViews::end_frame() { parts_->helm.end_frame(); }

std::shared_ptr<const Picture> TimeViews::with_ghost(const std::shared_ptr<const Picture>& picture) {
  Parts& parts = *parts_;
  const std::shared_ptr<const Picture>& ghost = parts.helm.overview().ghost;
  if (picture != parts.picture || ghost != parts.ghost) {
    parts.picture = picture;
    parts.ghost = ghost;
    parts.both =
        picture && ghost ? std::make_shared<const Picture>(time::with_ghost(*picture, *ghost)) : picture;
  }
  if (picture && ghost)
    landmark("game/ghost", {}, {}, std::to_string(parts.both->commands.size() - picture->commands.size()));
  return parts.both;
}

}  // namespace toco::editor
