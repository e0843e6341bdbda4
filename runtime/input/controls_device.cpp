#include "runtime/input/controls_device.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "runtime/input/controllers.h"
#include "runtime/input/json_ports.h"
#include "runtime/input/profile.h"
#include "vm/std_ports.h"

namespace toco {
namespace {

constexpr std::size_t max_players = Controllers::max_players;
constexpr std::string_view settings_port = "actions.settings";
/// How often the files are looked at.
constexpr float seconds_between_looks = 0.5F;

KeyBinding binding_from(const Json& json) {
  KeyBinding binding{.in_order = member(json, "in_order").text == "true"};
  for (const Json& key : member(json, "keys").items) {
    if (key.text != "none") binding.keys.push_back(key.text);
  }
  return binding;
}

void add_binding(ControlSetting& setting, const Json& json) {
  if (KeyBinding binding = binding_from(json); !binding.keys.empty())
    setting.bindings.push_back(std::move(binding));
}

/// It has no bindings yet.
ControlSetting setting_from(const Json& json) {
  const std::string& part = member(json, "part").text;
  return {member(json, "action").text, part, {}, allowed_amount(part, number_of(member(json, "amount")))};
}

/// Every part that the actions can bind, with the first player's defaults.
ControlSettings known_from(const Json& actions) {
  ControlSettings known;
  for (const Json& action : actions.items) {
    const std::string& name = member(action, "name").text;
    const auto part_named = [&](const std::string& part) -> ControlSetting& {
      const auto found = std::ranges::find_if(
          known, [&](const ControlSetting& each) { return each.action == name && each.part == part; });
      return found != known.end() ? *found : known.emplace_back(ControlSetting{name, part});
    };
    for (const Json& part : member(action, "parts").items) part_named(part.text);
    for (const Json& usual : member(action, "defaults").items) {
      ControlSetting& setting = part_named(member(usual, "part").text);
      if (number_of(member(usual, "player")) == 0) add_binding(setting, member(usual, "binding"));
    }
  }
  return known;
}

/// The port has an item for each binding, and one with no keys for a part that has none.
std::string settings_json(const ControlSettings& settings) {
  std::vector<std::string> items;
  for (const ControlSetting& setting : settings) {
    for (const KeyBinding& binding :
         setting.bindings.empty() ? std::vector<KeyBinding>(1) : setting.bindings) {
      std::vector<std::string> keys;
      for (const std::string& key : binding.keys) keys.push_back(json_string(key));
      items.push_back(fmt::format(
          R"({{"action": {}, "part": {}, "amount": {}, "binding": {{"in_order": {}, "keys": [{}]}}}})",
          json_string(setting.action), json_string(setting.part), setting.amount, binding.in_order,
          fmt::join(keys, ",")));
    }
  }
  return fmt::format("[{}]", fmt::join(items, ","));
}

class ControlsDevice final : public PortDevice {
 public:
  ControlsDevice(std::filesystem::path folder, ControlsProfile::Warn warn, std::function<int()> seat)
      : folder_(std::move(folder)), warn_(std::move(warn)), seat_(std::move(seat)) {
    for (std::size_t player = 0; player < max_players; ++player)
      names_[player] = fmt::format("player{}", player + 1);
  }
  ControlsDevice(const ControlsDevice&) = delete;
  ControlsDevice& operator=(const ControlsDevice&) = delete;
  ~ControlsDevice() override { save(); }

  void feed(Machine& machine, bool jumped) override {
    if (program_ != machine.program()) follow_program(machine);
    if (settings_ == nullptr) return;
    if (requests_ != nullptr) machine.want(*requests_, true);
    if (jumped && folder_.empty() && !seat_) adopt(json_of(machine, *settings_));
    if ((since_look_ += machine.dt()) >= seconds_between_looks) {
      since_look_ = 0;
      save();
      for (auto& [name, profile] : profiles_) changed_ = profile.refresh() || changed_;
    }
    if (!std::exchange(changed_, false) && !jumped) return;
    const std::string json = all_settings();
    // What an input file has given holds until a profile changes.
    if (std::exchange(sent_, json) != json || jumped) {
      if (!set_from_json(machine, *settings_, json)) settings_ = nullptr;
    }
  }

  void take(Machine& machine) override {
    if (settings_ == nullptr || requests_ == nullptr || program_ != machine.program()) return;
    for (const Json& request : requests_of(machine, *requests_)) carry_out(request);
  }

  void rest() override { save(); }
  void finish() override { save(); }

 private:
  void follow_program(const Machine& machine) {
    if (settings_ == nullptr) sent_ = "[]";
    program_ = machine.program();
    settings_ = machine.find_input(settings_port);
    requests_ = control_requests.in(machine.info());
    changed_ = true;
  }

  ControlsProfile& profile_of(std::size_t player) {
    const std::string& name = names_[player];
    return profiles_.try_emplace(name, folder_, name, known_, warn_).first->second;
  }

  std::string all_settings() {
    std::vector<std::string> players;
    for (std::size_t player = 0; player < max_players; ++player)
      players.push_back(settings_json(profile_of(player).settings()));
    while (!players.empty() && players.back() == "[]") players.pop_back();
    return fmt::format("[{}]", fmt::join(players, ","));
  }

  /// With no files, a run that is loaded or rewound goes on with the settings that it had then.
  void adopt(const Json& players) {
    profiles_.clear();
    for (std::size_t player = 0; player < std::min(players.items.size(), max_players); ++player) {
      ControlSetting setting;
      for (const Json& item : players.items[player].items) {
        ControlSetting next = setting_from(item);
        if (next.action != setting.action || next.part != setting.part) setting = std::move(next);
        add_binding(setting, member(item, "binding"));
        profile_of(player).set(setting);
      }
    }
  }

  void carry_out(const Json& request) {
    if (request.key == "offer") return offer(known_from(request));
    const double number = number_of(member(request, "player"));
    if (number < 0 || number >= max_players || (seat_ && number != seat_())) return;
    const auto player = seat_ ? 0 : static_cast<std::size_t>(number);
    if (request.key == "change") {
      ControlSetting setting = setting_from(request);
      for (const Json& binding : member(request, "bindings").items) add_binding(setting, binding);
      changed_ = profile_of(player).set(setting) || changed_;
    } else if (request.key == "reset") {
      changed_ = profile_of(player).reset(member(request, "action").text) || changed_;
    } else if (request.key == "profile") {
      const std::string& name = member(request, "name").text;
      changed_ = std::exchange(names_[player], name) != name || changed_;
    }
  }

  void offer(ControlSettings known) {
    if (known == known_) return;
    known_ = std::move(known);
    for (auto& [name, profile] : profiles_) profile.recheck();
    changed_ = true;
  }

  void save() {
    for (auto& [name, profile] : profiles_) profile.save();
  }

  std::filesystem::path folder_;
  ControlsProfile::Warn warn_;
  std::function<int()> seat_;
  std::shared_ptr<Program> program_;  ///< The one that the ports are of.
  const InputSlot* settings_ = nullptr;
  const OutputSlot* requests_ = nullptr;
  ControlSettings known_;
  std::array<std::string, max_players> names_;  ///< Of each player's profile.
  std::map<std::string, ControlsProfile> profiles_;
  std::string sent_;
  float since_look_ = 0;  ///< In seconds.
  bool changed_ = false;  ///< `sent_` may be out of date.
};

}  // namespace

std::shared_ptr<PortDevice> controls_device(std::filesystem::path folder,
                                            std::function<void(const std::string&)> warn,
                                            std::function<int()> seat) {
  return std::make_shared<ControlsDevice>(std::move(folder), std::move(warn), std::move(seat));
}

}  // namespace toco
