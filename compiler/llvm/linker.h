#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "vm/program.h"

namespace toco::native {

/// An object file from `generate_code`, linked into this process by LLVM's ORC.
class LinkedCode {
 public:
  /// `counters` is what code with probes adds to.
  explicit LinkedCode(const std::string& object, std::uint64_t* counters = nullptr);
  ~LinkedCode();
  LinkedCode(const LinkedCode&) = delete;
  LinkedCode& operator=(const LinkedCode&) = delete;

  void (*start)(Frame*) = nullptr;
  void (*step)(Frame*) = nullptr;

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

}  // namespace toco::native
