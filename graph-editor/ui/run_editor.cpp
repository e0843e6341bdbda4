// The frame loop. A frame is built when something may have changed, and drawn only if it looks different.
#include "graph-editor/ui/run_editor.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <thread>
#include <utility>

#include "compiler/text/load.h"
#include "graph-editor/model/catalogue.h"
#include "graph-editor/panels/editor.h"
#include "graph-editor/panels/game_panel.h"
#include "graph-editor/ui/desktop_window.h"
#include "graph-editor/ui/font_atlas.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/list_renderer.h"
#include "graph-editor/ui/theme.h"
#include "vm/error.h"

namespace toco::editor {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

/// An idle editor looks at its files, and at the time for tooltips and toasts, this often.
constexpr milliseconds heartbeat{250};
/// A script waits for the frame after its input.
constexpr milliseconds scripted_heartbeat{40};
/// Frames that only work off queued input are not drawn, for this long.
constexpr milliseconds longest_catching_up{40};
constexpr milliseconds shortest_frame{8};

class Context {
 public:
  Context() {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false;
    io.ConfigWindowsResizeFromEdges = false;
    theme::apply(1);
  }
  ~Context() { ImGui::DestroyContext(); }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
};

class Loop {
 public:
  explicit Loop(const EditorOptions& options)
      : landmarks_(options.landmarks), editor_(settings_, textures_, options.scale, DesktopWindow::wake) {
    if (landmarks_) collect_landmarks();
    theme::apply(wanted_scale());
    if (options.file) editor_.open(*options.file);
    if (options.recording) editor_.take_dropped(*options.recording);
    desktop_.show(settings_, theme::scale());
  }

  void run() {
    while (!editor_.finished()) {
      take_events();
      const Clock::time_point start = Clock::now();
      size_ = presenter_.prepare(desktop_.window().pixels());
      do {
        build_frame();
      } while (unsettled() && !editor_.finished() && Clock::now() - start < longest_catching_up);
      if (undrawn_ && desktop_.window().visible() && !size_.empty()) present();
      if (!unsettled()) settled_ = polled_;
      if (landmarks_) write_landmarks();
    }
    editor_.save_settings();
  }

 private:
  [[nodiscard]] float wanted_scale() const { return editor_.scale().value_or(desktop_.natural_scale()); }
  [[nodiscard]] bool unsettled() const { return events_.busy() || follow_up_; }

  void take_events() {
    milliseconds patience = landmarks_ ? scripted_heartbeat : heartbeat;
    // What has just changed may be moving.
    if (moving_ || (undrawn_ && desktop_.window().visible())) patience = std::min(patience, rest_);
    polled_ = Clock::now();
    const DesktopWindow::News news = desktop_.poll(events_, unsettled() ? milliseconds(0) : patience, rest_);
    undrawn_ = undrawn_ || news.exposed;
    if (news.closing) editor_.quit();
    for (const std::filesystem::path& file : news.dropped) editor_.take_dropped(file);
    // To watch controllers keeps the editor from sleeping, so it does that only while the game is played.
    GamePanel* game = editor_.game_panel();
    desktop_.controllers().listen(game != nullptr && game->takes_pads());
    for (const PadEvent& event : desktop_.controllers().take()) {
      if (game != nullptr) game->send(event);
    }
  }

  void build_frame() {
    editor_.update();
    if (wanted_scale() != theme::scale()) theme::apply(wanted_scale());
    desktop_.remember_size(settings_, theme::scale());
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {static_cast<float>(std::max(1, size_.width)),
                      static_cast<float>(std::max(1, size_.height))};
    const Clock::time_point now = Clock::now();
    io.DeltaTime =
        std::max(1e-4F, std::chrono::duration<float>(now - std::exchange(last_frame_, now)).count());

    const std::optional<Keystroke> key = events_.feed(editor_.game_has_keyboard());
    textures_.begin_frame();
    forget_landmarks();
    ImGui::NewFrame();
    editor_.draw(key);
    ImGui::Render();
    ++frame_;

    follow_up_ = FontAtlas::shared().supply(*ImGui::GetDrawData()) || editor_.has_work();
    moving_ = renderer_.note(*ImGui::GetDrawData());
    undrawn_ = undrawn_ || moving_;
    desktop_.refresh(editor_.title(), !editor_.game_has_keyboard() || editor_.game_panel()->takes_text());
  }

  void present() {
    const Clock::time_point start = Clock::now();
    const bool shown =
        presenter_.present([&](VkCommandBuffer commands, const vulkan::Presenter::Target& target) {
          textures_.record(commands);
          renderer_.record(commands, target, size_, *ImGui::GetDrawData());
        });
    presenter_.finish();
    undrawn_ = !shown || presenter_.outdated();
    const auto cost = std::chrono::duration_cast<milliseconds>(Clock::now() - start);
    if (shown) textures_.charge(cost);
    // A software renderer leaves half of the time to the game and the compiler.
    rest_ = std::clamp(software_ ? cost : shortest_frame - cost, milliseconds(1), milliseconds(100));
  }

  void write_landmarks() const {
    const auto settled = std::chrono::duration_cast<std::chrono::microseconds>(settled_.time_since_epoch());
    const std::filesystem::path fresh = std::filesystem::path(*landmarks_) += ".new";
    const bool written =
        static_cast<bool>(std::ofstream(fresh) << landmarks_json(frame_, settled.count()) << std::flush);
    std::error_code fault;
    if (written) std::filesystem::rename(fresh, *landmarks_, fault);
    if (!written || fault)
      throw Error(fmt::format("cannot write the landmarks to '{}'", landmarks_->string()));
  }

  std::optional<std::filesystem::path> landmarks_;
  Settings settings_;
  Context context_;
  EventQueue events_;
  DesktopWindow desktop_;
  vulkan::Instance instance_{desktop_.window().vulkan_extensions()};
  vulkan::Handle<VkSurfaceKHR, VkInstance> surface_ = desktop_.window().create_surface(instance_.get());
  vulkan::Device device_{instance_, surface_.get()};
  bool software_ = device_.is_software();
  vulkan::Presenter presenter_{device_, surface_.get()};
  Textures textures_{device_};
  ListRenderer renderer_{device_, presenter_.format(), textures_};
  Editor editor_;

  PixelSize size_;
  std::uint64_t frame_ = 0;
  bool follow_up_ = true;  ///< The last frame has left something for the next.
  bool moving_ = false;    ///< It differed from the one before.
  bool undrawn_ = true;
  milliseconds rest_ = shortest_frame;
  Clock::time_point last_frame_ = Clock::now();
  Clock::time_point polled_;
  Clock::time_point settled_;
};

}  // namespace

void run_editor(const EditorOptions& options) {
  // The first catalogue reads the whole library, which the first search should not wait for.
  std::thread([] {
    Diagnostics ignored;
    static_cast<void>(catalogue(load_source("", ignored), {Project::main, {}}, nullptr));
  }).detach();
  Loop(options).run();
}

}  // namespace toco::editor
