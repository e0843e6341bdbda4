#pragma once

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "vm/asset.h"

namespace toco::editor {

/// The assets of an open project. On a thread of its own it lists them, imports the files that it is given,
/// and keeps the project file's copies of those that the program names up to date.
class Stockroom {
 public:
  struct Entry {
    std::string path;
    bool named = false;    ///< The program names it.
    bool kept = false;     ///< The project file has a copy.
    bool on_disk = false;  ///< Its source is there.
    std::string fault;     ///< Why the last import failed.
    friend bool operator==(const Entry&, const Entry&) = default;
  };
  /// What came of `import`: a path, or else an error.
  struct Arrival {
    std::string path;
    std::string error;
  };

  /// The most files of the project's folder that are looked at.
  static constexpr int max_listed = 5000;

  /// `file` is the program or project, and `project` the `.tocodb`. `wake` is called when there is news.
  Stockroom(std::filesystem::path file, std::filesystem::path project, std::function<void()> wake);
  ~Stockroom();
  Stockroom(const Stockroom&) = delete;
  Stockroom& operator=(const Stockroom&) = delete;

  void set_named(std::vector<std::string> paths);
  void import(std::filesystem::path file);

  /// By path: those that are named or kept, and the files in the project's folder that look like assets.
  [[nodiscard]] std::shared_ptr<const std::vector<Entry>> entries() const;
  std::vector<Arrival> take_arrivals();
  /// What the `Streamer` has had to say since the last call.
  std::vector<std::string> take_complaints();
  [[nodiscard]] bool importing() const;

 private:
  struct Seen {
    std::shared_ptr<const Asset> asset;
    std::uint64_t version = 0;
    std::string fault;
  };

  struct Complaints {
    std::mutex mutex;
    std::vector<std::string> messages;
  };

  void work();
  Arrival take_in(const std::filesystem::path& file);
  void keep(const std::string& path);
  std::vector<Entry> list(const std::vector<std::string>& named);

  std::filesystem::path file_;
  std::filesystem::path folder_;
  std::filesystem::path project_;
  std::function<void()> wake_;
  std::map<std::string, Seen> seen_;  ///< For the thread alone.
  std::shared_ptr<Complaints> complaints_ = std::make_shared<Complaints>();

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::string> named_;
  std::deque<std::filesystem::path> waiting_;
  std::vector<Arrival> arrivals_;
  std::shared_ptr<const std::vector<Entry>> entries_ = std::make_shared<std::vector<Entry>>();
  bool has_news_ = true;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace toco::editor
