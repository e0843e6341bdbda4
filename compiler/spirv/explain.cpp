#include "compiler/spirv/explain.h"

#include <algorithm>

#include "compiler/ir/source.h"
#include "compiler/spirv/launchable.h"
#include "compiler/spirv/pixel_shader.h"
#include "compiler/spirv/tools.h"

namespace toco::spirv {
namespace {

using Where = KernelPlacement::Where;

const ir::Node& node_of(const ir::Module& module, const Placed& placed) {
  return module.functions[placed.function][placed.node];
}

const Place& place_of(const Project& project, const ir::Module& module, ir::OriginId origin) {
  return module.origins[ir::user_origin(project, module, origin)].place;
}

NodeRef reference_to(const Project& project, const ir::Module& module, ir::OriginId origin) {
  const Place& place = place_of(project, module, origin);
  return {place.module, project[place.module].graph[place.node.value_or(graph::Graph::root)].id};
}

std::vector<const Placed*> in_order_of_places(const Project& project, const ir::Module& module,
                                              const Placement& placement) {
  std::vector<const Placed*> all;
  for (const Placed& placed : placement.operations()) all.push_back(&placed);
  std::ranges::stable_sort(all, {}, [&](const Placed* placed) {
    const Place& place = place_of(project, module, node_of(module, *placed).origin);
    return std::tuple(place.module, place.location.line, place.location.column);
  });
  return all;
}

/// What may still keep a kernel on the CPU.
std::string provisos(const Kernel& kernel) {
  std::string text;
  if (kernel.survey.has_int64) text += ", if the GPU has 64-bit integers";
  if (kernel.survey.has_float64) text += ", if the GPU has 64-bit floats";
  if (kernel.survey.has_bytes) text += ", if the GPU has 8-bit storage";
  if (!kernel.survey.loops.empty() || kernel.form == kernels::Form::ScatterInOrder)
    text += ", unless its loops turn out too long there";
  return text;
}

KernelPlacement report(const Project& project, const ir::Module& module, const Placed& placed,
                       Backend backend) {
  const ir::Node& node = node_of(module, placed);
  ir::Source source = ir::source_of(project, module, node.origin);
  KernelPlacement made{reference_to(project, module, node.origin),
                       {},
                       std::move(source.place),
                       std::move(source.name),
                       Where::Cpu,
                       std::string(placed.reason)};
  for (const ir::BodyId body : node.bodies()) {
    for (const ir::OriginId origin : module.functions[placed.function][body].fused)
      made.fused.push_back(reference_to(project, module, origin));
  }
  if (backend == Backend::Cpu || backend == Backend::Interpreter) {
    made.reason = "the chosen back end uses no GPU";
  } else if (placed.kernel) {
    made.where = backend == Backend::Gpu ? Where::Gpu : Where::Either;
    made.reason =
        (backend == Backend::Gpu ? "the GPU back end was chosen"
                                 : "it goes to a real GPU on ticks when its work outweighs the transfers") +
        provisos(*placed.kernel);
  }
  return made;
}

std::string print_placement(const std::vector<KernelPlacement>& kernels) {
  constexpr std::array places{"the CPU", "the GPU or the CPU", "the GPU"};
  std::string text;
  for (const KernelPlacement& kernel : kernels) {
    text += fmt::format("{}: `{}` runs on {}\n  because {}\n", kernel.place, kernel.name,
                        places[ir::index_of(kernel.where)], kernel.reason);
  }
  return text.empty() ? "no kernels: the program has no array operations or loops\n" : text;
}

std::string print_shader(const std::string& glsl, ShaderStage kind, Stage stage) {
  if (stage == Stage::Glsl) return glsl;
  const std::vector<std::uint32_t> code = compile_glsl(glsl, kind);
  if (stage == Stage::Spirv) return disassemble(code);
  return translate(code, stage == Stage::Msl ? Language::Msl : Language::Hlsl);
}

/// A function's schedule, with the step that computes each node.
struct Scheduled {
  Scheduled(const ir::Module& module, ir::FunctionId id)
      : plan(schedule::plan(module, module.functions[id])) {
    for (const schedule::Region& region : plan.regions) {
      for (const schedule::Step& step : region.steps) {
        if (step.kind == schedule::Step::Kind::Compute) steps[step.node] = &step;
      }
    }
  }

  schedule::Schedule plan;
  std::map<ir::NodeId, const schedule::Step*> steps;
};

std::string print_shaders(const Project& project, const ir::Module& module, Stage stage) {
  const Placement placement(module, true);
  std::map<ir::FunctionId, Scheduled> known;
  const auto scheduled = [&](ir::FunctionId id) -> Scheduled& {
    return known.try_emplace(id, module, id).first->second;
  };
  const Schedules schedules = [&](ir::FunctionId id) -> const schedule::Schedule& {
    return scheduled(id).plan;
  };
  const std::string_view comment = stage == Stage::Spirv ? ";" : "//";
  std::string text;
  for (const Placed* placed : in_order_of_places(project, module, placement)) {
    const schedule::Step* step = scheduled(placed->function).steps[placed->node];
    if (!placed->kernel || step == nullptr) continue;
    const std::optional<Launchable> launch = prepare(module, schedules, placement, *placed->kernel, *step,
                                                     stage == Stage::Hlsl ? Bytes::InWords : Bytes::Stored);
    if (!launch) continue;
    ir::Source source = ir::source_of(project, module, node_of(module, *placed).origin);
    std::ranges::replace_if(source.place, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    for (const Shader& shader : launch->shaders) {
      text += fmt::format("{}{} {}: `{}`, pass \"{}\"\n{}", text.empty() ? "" : "\n", comment, source.place,
                          source.name, shader.name, print_shader(shader.glsl, ShaderStage::Compute, stage));
    }
  }
  for (const auto& shader : module.info.shaders) {
    text += fmt::format(
        "{}{} the function of a `shader`\n{}", text.empty() ? "" : "\n", comment,
        print_shader(dynamic_cast<const PixelShader&>(*shader).glsl(), ShaderStage::Fragment, stage));
  }
  return text.empty() ? fmt::format("{} no kernel of this program can run on a GPU\n", comment) : text;
}

}  // namespace

std::vector<KernelPlacement> list_placement(const Project& project, const ir::Module& module,
                                            Backend backend) {
  const Placement placement(module, backend == Backend::Gpu);
  std::vector<KernelPlacement> all;
  for (const Placed* placed : in_order_of_places(project, module, placement))
    all.push_back(report(project, module, *placed, backend));
  return all;
}

std::string explain(const Project& project, const ir::Module& module, Stage stage, Backend backend) {
  return stage == Stage::Placement ? print_placement(list_placement(project, module, backend))
                                   : print_shaders(project, module, stage);
}

}  // namespace toco::spirv
