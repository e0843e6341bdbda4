// Works the editor at random while Pong runs in it.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <set>
#include <thread>

#include "tests/soak/soak.h"
#include "tests/soak/unseen_editor.h"
#include "vm/error.h"
#include "vm/text_file.h"

namespace toco::soak {
namespace {

namespace fs = std::filesystem;
using Pixel = UnseenEditor::Pixel;
using Landmark = UnseenEditor::Landmark;

constexpr int actions_in_a_round = 400;

// clang-format off
constexpr std::string_view editing_keys[] = {
    "Delete", "Ctrl+Delete", "M", "Ctrl+D", "Ctrl+C", "Ctrl+X", "Ctrl+V", "Ctrl+G", "Ctrl+Shift+G", "Ctrl+E",
    "Ctrl+Shift+E", "I", "L", "N", "Ctrl+J", "Shift+H", "Alt+Shift+Left", "Shift+Down", "Alt+Up", "Ctrl+Shift+Z"};
constexpr std::string_view moving_keys[] = {
    "Left", "Right", "Up", "Down", "Ctrl+Right", "Return", "Ctrl+Return", "Backspace", "Home", "F", "1", "S", "G",
    "Ctrl+A", "Shift+F10", "Tab", "Escape", "F1", "Ctrl+P", "Space"};
constexpr std::string_view panel_keys[] = {
    "Alt+0", "Alt+1", "Alt+2", "Alt+3", "Alt+4", "Alt+5", "Alt+6", "Alt+A", "Alt+D", "Alt+P", "Alt+S", "Alt+T",
    "Alt+V", "Alt+W", "Ctrl+S"};
constexpr std::string_view debugging_keys[] = {
    "F6", "F6", "F3", "F2", "F7", "F8", "Shift+F2", "Shift+F3", "Ctrl+Home", "Ctrl+End", "Ctrl+B", "F4", "F5", "F9",
    "Ctrl+F7", "Ctrl+F8", "Ctrl+PageUp", "Ctrl+R", "Ctrl+Shift+R", "F10", "V", "P", "W", "Y", "Shift+Y", "B", "Shift+B"};
/// Each opens a field.
constexpr std::string_view asking_keys[] = {
    "Tab", "Tab", "Tab", "E", "C", "F2", "=", "Return", "Shift+Return", "Ctrl+F", "Ctrl+Shift+F"};
constexpr std::string_view phrases[] = {
    "3", "0.25", "-1", "1e39", "true", "tick", "ball", "ball.at.x", "player.y > 100", "* 2", ".x", "when paused",
    "speed", "größe", "sin(f32(tick) / 20) * 100", "vec2(1, 2)", "[1, 2, 3]", "{a: 1, b: \"é\"}", "0.0 / 0.0",
    "state n = 0", "next n = n + 1", "out seen = tick", "limit = 300.0", "map(range(100), i => i * i)", "if", "fold",
    "drec", "circle", "curve", "painted grid", "function", "enum", "test", "(", "\"", "日本語"};
// clang-format on

constexpr std::string_view canvas_kinds[] = {"card", "card", "body", "formula", "number",
                                             "pin",  "plug", "box",  "wire"};
/// These lead out of the sandbox, to other folders and to git; and building has its own tests.
constexpr std::string_view shunned[] = {"menu/File", "toolbar/build", "files/", "start/", "libraries/"};
/// Words of faults that the editor outlives, but that no user can have caused.
constexpr const char* internal_fault = "compiler failed|std::|_M_|::at|bad optional|bad_|internal error";

std::string text_of(UnseenEditor& editor, std::string_view name) {
  const Landmark* found = editor.find(name);
  return found != nullptr ? found->text : "";
}

class Monkey {
 public:
  Monkey(const fs::path& file, const fs::path& log) : editor_(file), log_(log) {}

  UnseenEditor& editor() { return editor_; }

  void act() {
    // Or the program would seldom be whole, and little would be compiled.
    if (text_of(editor_, "toolbar/state").find("error") != std::string::npos && dice_.one_in(3)) {
      press("Escape");
      return press("Ctrl+Z");
    }
    const int roll = dice_.below(100);
    if (roll < 4) {
      const Pixel number = aim("number");
      drag(number, {number.x + dice_.between(-60, 60), number.y});
    } else if (roll < 14) {
      click(on_canvas());
    } else if (roll < 30) {
      click(anywhere());
    } else if (roll < 38) {
      drag(on_canvas(), on_canvas());
    } else if (roll < 42) {
      const Pixel from = dice_.one_in(2) ? anywhere() : on_canvas();
      drag(from, {from.x + dice_.between(-150, 150), from.y + dice_.between(-80, 80)});
    } else if (roll < 45) {
      const Pixel at = dice_.one_in(2) ? anywhere() : on_canvas();
      note("wheel at {} {}", at.x, at.y);
      editor_.hover(at);
      editor_.turn_wheel(dice_.between(-2, 3));
    } else if (roll < 55) {
      press(dice_.pick(editing_keys));
    } else if (roll < 61) {
      press("Ctrl+Z");
    } else if (roll < 70) {
      press(dice_.pick(moving_keys));
    } else if (roll < 73) {
      press(dice_.pick(panel_keys));
    } else if (roll < 82) {
      press(dice_.pick(debugging_keys));
    } else if (roll < 91) {
      if (!dice_.one_in(3)) press(dice_.pick(asking_keys));
      type(std::string(dice_.pick(phrases)));
      press("Return");
    } else {
      press("Escape");
    }
  }

  /// Leaves what is open, and brings the panels back.
  void tidy_up() {
    for (int level = 0; level < 3; ++level) press("Escape");
    press("Ctrl+Shift+P");
    type("Reset the layout");
    press("Return");
  }

  void press(std::string_view chord) {
    note("press {}", chord);
    editor_.press(chord);
    look();
  }

 private:
  template <class... Parts>
  void note(fmt::format_string<Parts...> form, Parts&&... parts) {
    log_ << fmt::format(form, std::forward<Parts>(parts)...) << '\n' << std::flush;
  }

  /// After each gesture, so that the next cannot reach what is shunned.
  void look() {
    Confinement::report_progress();
    editor_.keep_open();
    for (const Landmark& each : editor_.landmarks()) {
      if (!each.name.starts_with("toast") && !each.name.starts_with("log/")) continue;
      if (told_.insert(std::hash<std::string>()(each.text)).second) {
        note("told: {}", each.text);
        EXPECT_THAT(each.text, testing::Not(testing::ContainsRegex(internal_fault)));
      }
    }
    for (int tries = 0; editor_.find("dialog/files") != nullptr || editor_.find("panel/Libraries") != nullptr;
         ++tries) {
      if (tries == 10) throw Error("the dialog of files or the Libraries panel does not close");
      editor_.press("Escape");
      if (editor_.find("panel/Libraries") != nullptr) editor_.press("Alt+L");
    }
  }

  /// A point of a landmark that is in the window. Each kind of landmark is as likely as any other.
  Pixel aim(std::string_view wanted) {
    std::map<std::string_view, std::vector<const Landmark*>> kinds;
    for (const Landmark& each : editor_.landmarks()) {
      const std::string_view kind = std::string_view(each.name).substr(0, each.name.find('/'));
      if ((wanted.empty() || kind == wanted) && each.size.x > 0 && each.size.y > 0 && each.corner.x >= 0 &&
          each.corner.y >= 0 && each.corner.x < UnseenEditor::window.x &&
          each.corner.y < UnseenEditor::window.y &&
          std::ranges::none_of(shunned, [&](std::string_view start) { return each.name.starts_with(start); }))
        kinds[kind].push_back(&each);
    }
    if (kinds.empty()) return aim({});
    const Landmark& chosen =
        *dice_.pick(std::next(kinds.begin(), dice_.below(static_cast<int>(kinds.size())))->second);
    note("aim at {}", chosen.name);
    return {chosen.corner.x + dice_.below(chosen.size.x), chosen.corner.y + dice_.below(chosen.size.y)};
  }
  Pixel anywhere() { return aim({}); }
  Pixel on_canvas() { return aim(dice_.one_in(6) ? "canvas" : dice_.pick(canvas_kinds)); }

  UnseenEditor::Button button() {
    return dice_.one_in(8)    ? UnseenEditor::Right
           : dice_.one_in(20) ? UnseenEditor::Middle
                              : UnseenEditor::Left;
  }
  std::string_view modifier() { return dice_.one_in(10) ? "Shift" : dice_.one_in(10) ? "Ctrl" : ""; }

  void click(Pixel at) {
    const UnseenEditor::Button which = button();
    const int times = dice_.one_in(6) ? 2 : 1;
    const std::string_view held = modifier();
    note("click {} {} times at {} {} {}", int{which}, times, at.x, at.y, held);
    editor_.click(at, which, times, held);
    look();
  }

  void drag(Pixel from, Pixel to) {
    const UnseenEditor::Button which = button();
    const std::string_view held = modifier();
    note("drag {} from {} {} to {} {} {}", int{which}, from.x, from.y, to.x, to.y, held);
    editor_.drag(from, to, which, held);
    look();
  }

  void type(const std::string& text) {
    note("type {}", text);
    editor_.type(text);
    look();
  }

  UnseenEditor editor_;
  Dice dice_;
  std::ofstream log_;
  std::set<std::size_t> told_;
};

testing::AssertionResult comes_to_run(Monkey& monkey) {
  std::string state;
  const bool runs = eventually([&] {
    monkey.editor().settle();
    state = text_of(monkey.editor(), "toolbar/state");
    return state == "Running" || state == "Paused";
  });
  if (state == "Paused") monkey.press("F6");
  return runs ? testing::AssertionSuccess() : testing::AssertionFailure() << "the toolbar says: " << state;
}

/// The least of a second's readings, since a compiler may still be at work.
double allocated_at_rest(UnseenEditor& editor) {
  double least = allocated_bytes();
  for (int calm = 0; calm < 10; ++calm) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    editor.settle();
    if (const double now = allocated_bytes(); now < least - mebibyte) calm = 0;
    least = std::min(least, allocated_bytes());
  }
  return least;
}

/// Each round ends with the first program and an empty history, so that its memory can be compared.
TEST(Soak, Editor) {
  const Confinement confinement;
  const fs::path& folder = confinement.sandbox.folder;
  setenv("XDG_CACHE_HOME", folder.c_str(), 1);
  const std::string source = read_file(TOCO_SOURCE_DIR "/examples/pong.toco");
  const fs::path file = confinement.sandbox.write("pong.toco", source);
  fmt::print("After a crash, the actions are in {}\n", (folder / "actions").string());
  std::fflush(stdout);
  Monkey monkey(file, folder / "actions");
  ASSERT_TRUE(comes_to_run(monkey));

  const int actions = length(10'000, 100);
  std::vector<double> allocated;
  std::vector<double> resident;
  for (int done = 0; done < actions;) {
    double peak = 0;
    for (const int end = std::min(actions, done + actions_in_a_round); done < end; ++done) {
      monkey.act();
      peak = std::max(peak, resident_bytes(getpid()));
    }
    monkey.tidy_up();
    monkey.press("Ctrl+S");
    replace_file(file, source);
    ASSERT_TRUE(comes_to_run(monkey));
    const double with_history = is_long() ? allocated_at_rest(monkey.editor()) : 0;
    monkey.press("Shift+F5");
    ASSERT_TRUE(comes_to_run(monkey));
    if (!is_long()) continue;
    allocated.push_back(allocated_at_rest(monkey.editor()));
    resident.push_back(resident_bytes(getpid()));
    fmt::print(
        "action {:>6}, compile {:>4}: {:6.1f} MiB allocated, {:6.1f} after a restart; {:6.1f} resident, at "
        "most {:6.1f}\n",
        done, text_of(monkey.editor(), "status/compiles"), with_history / mebibyte,
        allocated.back() / mebibyte, resident.back() / mebibyte, peak / mebibyte);
    std::fflush(stdout);
  }
  // What is on view differs from round to round, and so do the log and the debugger's last eight programs.
  expect_level("Allocated", allocated, 8 * mebibyte);
  expect_level("Resident", resident, 64 * mebibyte);
}

}  // namespace
}  // namespace toco::soak
