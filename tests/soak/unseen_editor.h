#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace toco::soak {

/// The whole editor in this process, worked with the events that its window would get. Its frames are built
/// down to their triangles, and not drawn. Each gesture returns when the editor has taken it in.
class UnseenEditor {
 public:
  struct Pixel {
    int x = 0;
    int y = 0;
  };
  struct Landmark {
    std::string name;
    Pixel corner;
    Pixel size;
    std::string text;
  };
  enum Button : std::uint8_t { Left, Right, Middle };

  static constexpr Pixel window{1600, 960};

  explicit UnseenEditor(std::filesystem::path file);
  ~UnseenEditor();
  UnseenEditor(const UnseenEditor&) = delete;
  UnseenEditor& operator=(const UnseenEditor&) = delete;

  /// Opens the file again if it has been closed, or the editor told to quit.
  void keep_open();
  /// Builds frames until there is no more to do, and at least one.
  void settle();
  /// Those of the last frame.
  const std::vector<Landmark>& landmarks();
  /// Null if the last frame lacks it.
  const Landmark* find(std::string_view name);

  void hover(Pixel pixel);
  /// `held` is empty, `Ctrl`, `Shift` or `Alt`.
  void click(Pixel pixel, Button button = Left, int times = 1, std::string_view held = {});
  void drag(Pixel from, Pixel to, Button button = Left, std::string_view held = {});
  void turn_wheel(int notches);
  /// A chord such as `Ctrl+Shift+Z`, with SDL's name for its key.
  void press(std::string_view chord);
  void type(const std::string& text);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace toco::soak
