#include "compiler/ir/deep_stack.h"

#include <pthread.h>

#include <cstdint>
#include <exception>

#include "vm/error.h"

namespace toco::ir {
namespace {

constexpr std::size_t largest_stack = std::size_t{1} << 30;
constexpr std::size_t smallest_stack = std::size_t{16} << 20;
constexpr std::size_t reserve = std::size_t{4} << 20;

thread_local std::uintptr_t stack_floor = 0;

struct Job {
  const std::function<void()>* work;
  std::size_t stack_bytes;
  std::exception_ptr failure;
};

std::uintptr_t stack_pointer() { return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)); }

void* run_job(void* argument) {
  Job& job = *static_cast<Job*>(argument);
  stack_floor = stack_pointer() - job.stack_bytes + reserve;
  try {
    (*job.work)();
  } catch (...) {
    job.failure = std::current_exception();
  }
  return nullptr;
}

}  // namespace

void on_deep_stack(const std::function<void()>& work) {
  if (stack_floor != 0) return work();
  // A limit on address space may refuse the largest stack.
  for (Job job{&work, largest_stack, {}}; job.stack_bytes >= smallest_stack; job.stack_bytes /= 4) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, job.stack_bytes);
    pthread_t thread{};
    const int refused = pthread_create(&thread, &attributes, run_job, &job);
    pthread_attr_destroy(&attributes);
    if (refused != 0) continue;
    pthread_join(thread, nullptr);
    if (job.failure) std::rethrow_exception(job.failure);
    return;
  }
  throw Error("cannot start the compiler's thread: the system is out of memory or of threads");
}

void check_stack() {
  if (stack_pointer() < stack_floor) throw TooLarge("a chain of definitions is too long to compile");
}

}  // namespace toco::ir
