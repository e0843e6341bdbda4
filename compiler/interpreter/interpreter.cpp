#include "compiler/interpreter/interpreter.h"

#include "compiler/interpreter/evaluation.h"

namespace toco {
namespace {

class Interpreter final : public Program {
 public:
  explicit Interpreter(ir::Module module) : module_(std::move(module)) {}
  [[nodiscard]] const ProgramInfo& info() const override { return module_.info; }
  void start(Frame& frame) override { run(ir::Module::start, frame); }
  void step(Frame& frame) override { run(ir::Module::step, frame); }

 private:
  void run(ir::FunctionId function, Frame& frame) const {
    Evaluation(module_, module_.functions[function], frame).run_sinks();
  }

  ir::Module module_;
};

}  // namespace

std::shared_ptr<Program> interpret(ir::Module module) {
  return std::make_shared<Interpreter>(std::move(module));
}

}  // namespace toco
