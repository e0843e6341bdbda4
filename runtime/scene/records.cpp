#include "runtime/scene/records.h"

namespace toco::scene {
namespace {

constexpr std::string_view in_asset = "text";
constexpr std::string_view in_shader = "[[u32]]";

void describe(Binder& bind, View& view) {
  bind("camera.position", view.camera.position);
  bind("camera.rotation", view.camera.rotation);
  bind("camera.fov", view.camera.fov);
  bind("camera.height", view.camera.height);
  bind("camera.near", view.camera.near);
  bind("camera.far", view.camera.far);
  bind("exposure", view.exposure);
  bind("scale", view.scale);
  bind("antialias", view.antialias);
  bind("tone_map", view.tone_map);
}

void describe(Binder& bind, Sky& sky) {
  bind("top", sky.top);
  bind("horizon", sky.horizon);
  bind("ground", sky.ground);
  bind("light", sky.light);
  bind("visible", sky.visible);
}

void describe(Binder& bind, Fog& fog) {
  bind("color", fog.color);
  bind("start", fog.start);
  bind("density", fog.density);
}

void describe(Binder& bind, Light& light) {
  bind("position", light.position);
  bind("direction", light.direction);
  bind("color", light.color);
  bind("intensity", light.intensity);
  bind("range", light.range);
  bind("inner", light.inner);
  bind("outer", light.outer);
  bind("shadow", light.shadow);
}

void describe(Binder& bind, Records::RawMeshes& meshes) {
  bind.handle("model", in_asset, meshes.model);
  bind.list("levels", meshes.levels);
  bind.list("material", meshes.material);
  bind.list("instances", meshes.instances);
  bind.list("pose", meshes.pose);
  bind("detail", meshes.detail);
  bind("shadow", meshes.shadow);
}

void describe(Binder& bind, Records::RawBrushes& brushes) {
  bind.list("all", brushes.all);
  bind("shadow", brushes.shadow);
}

void describe(Binder& bind, Records::RawSprites& sprites) {
  bind.list("all", sprites.all);
  bind.handle("image", in_asset, sprites.image);
  bind("frames", sprites.frames);
  bind("glow", sprites.glow);
}

void describe(Binder& bind, Records::RawPasses& passes) { bind.list("passes", passes.all); }

void describe(Binder& bind, Records::RawLevel& level) {
  bind.list("mesh.vertices", level.vertices);
  bind.array("mesh.indices", "[i32]", level.indices);
  bind("from", level.from);
}

void describe(Binder& bind, Records::RawMaterial& material) {
  bind.color("color", material.finish.color);
  bind.color("emission", material.finish.emission);
  bind("metallic", material.finish.metallic);
  bind("roughness", material.finish.roughness);
  bind("cutout", material.finish.cutout);
  bind("tiling", material.finish.tiling);
  bind.handle("color_map", in_asset, material.maps[ColorMap]);
  bind.handle("normal_map", in_asset, material.maps[NormalMap]);
  bind.handle("metallic_roughness_map", in_asset, material.maps[MetallicRoughnessMap]);
  bind.handle("emission_map", in_asset, material.maps[EmissionMap]);
  bind.handle("surface", in_shader, material.surface);
  bind("glow", material.glow);
  bind("transparent", material.transparent);
  bind("two_sided", material.two_sided);
  bind("unlit", material.unlit);
}

void describe(Binder& bind, Records::RawInstance& instance) {
  bind("position", instance.position);
  bind("rotation", instance.rotation);
  bind("scale", instance.scale);
  bind("color", instance.color);
}

void describe(Binder& bind, Records::RawClip& clip) {
  bind.array("name", "text", clip.name);
  bind("time", clip.time);
  bind("weight", clip.weight);
  bind("looping", clip.looping);
}

void describe(Binder& bind, Records::RawBrush& brush) {
  bind("position", brush.position);
  bind("rotation", brush.rotation);
  bind("size", brush.size);
  bind("form.round", brush.round);
  bind("form.bevel", brush.bevel);
  bind("form.taper", brush.taper);
  bind("form.oval", brush.oval);
  bind("color", brush.color);
  bind("metallic", brush.metallic);
  bind("roughness", brush.roughness);
  bind("glow", brush.glow);
}

void describe(Binder& bind, Sprite& sprite) {
  bind("position", sprite.position);
  bind("radius", sprite.radius);
  bind("stretch", sprite.stretch);
  bind("angle", sprite.angle);
  bind("intensity", sprite.intensity);
  bind("frame", sprite.frame);
  bind("color", sprite.color);
}

void describe(Binder& bind, Records::RawPass& pass) {
  bind.handle("paint", in_shader, pass.paint);
  bind("scale", pass.scale);
  bind("back", pass.back);
  bind("toned", pass.toned);
}

}  // namespace

Records::Records(Place part)
    : view(part["view"], describe),
      sky(part["sky"], describe),
      fog(part["fog"], describe),
      light(part["light"], describe),
      meshes(part["meshes"], describe),
      brushes(part["brushes"], describe),
      sprites(part["sprites"], describe),
      passes(part, describe),
      level(part["meshes.levels"].items(), describe),
      material(part["meshes.material"].items(), describe),
      instance(part["meshes.instances"].items(), describe),
      clip(part["meshes.pose"].items(), describe),
      brush(part["brushes.all"].items(), describe),
      sprite(part["sprites.all"].items(), describe),
      pass(part["passes"].items(), describe) {}

}  // namespace toco::scene
