#include "runtime/scene/recorder.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <vector>

namespace toco::scene {
namespace {

using Filter = Reading::Filter;
using Range = Scratch::Range;

constexpr std::size_t shadow_slot = 4;
constexpr std::uint32_t box_vertices = 14;

/// The uniform block of a program's shader; see vm/shader.h.
std::vector<std::byte> uniforms_of(const Shading& shading, PixelSize size) {
  const Shader::Signature& signature = shading.shader->signature();
  std::vector<std::byte> block(kernels::value_offset(signature.arrays, signature.values));
  const Shader::Header header{.size = {size.width, size.height}, .id = signature.id};
  std::memcpy(block.data(), &header, sizeof header);
  for (std::size_t k = 0; k < signature.arrays; ++k) {
    const kernels::Shape shape{.length = static_cast<std::int32_t>(shading.arrays[k].size())};
    std::memcpy(&block[kernels::shape_offset(k)], &shape, sizeof shape);
  }
  std::ranges::copy(std::as_bytes(std::span(shading.values)),
                    block.data() + kernels::value_offset(signature.arrays, 0));
  return block;
}

/// The push constants of scene_sprite.vert.
struct SpriteConstants {
  glm::ivec2 frames{};
  float cover = 0;
};

class Recorder {
 public:
  Recorder(VkCommandBuffer commands, Studio& studio, const Scene& scene, const Plan& plan, PixelSize size)
      : commands_(commands),
        studio_(studio),
        scene_(scene),
        plan_(plan),
        size_(size),
        blank_(&studio.stock.find(commands, blank_texture())),
        instances_(studio.scratch.put(plan.instances)),
        brushes_(studio.scratch.put(plan.brushes)),
        skins_(studio.scratch.put(plan.pieces.skins())) {}

  const Sheet& run() {
    upload();
    if (!plan_.cascades.empty()) draw_shadows();
    look_through(plan_.frame.lens);
    const Sheet* picture = &draw_effects(draw_light(), false);
    const std::uint32_t curve = scene_.view.tone_map ? MapsTones : 0;
    picture = &cover({Job::ToneMap, curve}, size_, {{{picture, fitting(*picture, size_)}}});
    if (scene_.view.antialias) picture = &cover({Job::Smooth}, size_, {{{picture, Filter::Smooth}}});
    return draw_effects(*picture, true);
  }

 private:
  static Filter fitting(const Sheet& sheet, PixelSize size) {
    return sheet.size == size ? Filter::Exact : Filter::Smooth;
  }

  void upload() {
    const auto upload_all = [&](const std::vector<MeshDraw>& draws) {
      for (const MeshDraw& draw : draws) {
        studio_.stock.find(commands_, draw.level->geometry);
        for (const Texture& map : draw.piece->maps) sheet_of(map);
      }
    };
    upload_all(plan_.camera.meshes);
    upload_all(plan_.blended);
    for (const Sight& sight : plan_.cascades) upload_all(sight.meshes);
    for (const SpriteDraw& draw : plan_.sprite_draws) sheet_of(draw.image);
  }

  const Sheet* sheet_of(const Texture& texture) {
    return texture.owner != nullptr ? &studio_.stock.find(commands_, texture) : nullptr;
  }

  void look_through(const Lens& lens) {
    Frame frame = plan_.frame;
    frame.lens = lens;
    frame_ = studio_.scratch.put(std::span(&frame, 1));
    sets_.clear();
  }

  /// Only what differs from the last draw is bound again.
  void bind(const Recipe& recipe, Readings images, const Shading* shading = nullptr, PixelSize size = {}) {
    const Pipelines::Pipeline& pipeline =
        studio_.pipelines.get(recipe, shading != nullptr ? shading->shader.get() : nullptr);
    if (std::exchange(pipeline_, &pipeline) != &pipeline) {
      vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.handle.get());
      bound_ = {};
    }
    for (Reading& image : images) {
      if (image.sheet == nullptr) image = {blank_};
    }
    VkDescriptorSet& set = sets_[images];
    if (set == VK_NULL_HANDLE) set = studio_.scratch.set(frame_, images, skins_);
    const std::array wanted{shading != nullptr ? set_of(*shading, *pipeline.layout, size) : VK_NULL_HANDLE,
                            set};
    if (std::exchange(bound_, wanted) == wanted) return;
    const std::uint32_t first = shading != nullptr ? 0 : 1;
    vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.layout->pipeline.get(),
                            first, 2 - first, &wanted[first], 0, nullptr);
  }

  VkDescriptorSet set_of(const Shading& shading, const compute::Pipelines::Layout& layout, PixelSize size) {
    VkDescriptorSet& set = shader_sets_[{&shading, {size.width, size.height}}];
    if (set != VK_NULL_HANDLE) return set;
    std::vector ranges{studio_.scratch.put(uniforms_of(shading, size))};
    for (const std::vector<std::uint32_t>& array : shading.arrays)
      ranges.push_back(studio_.scratch.put(array));
    return set = studio_.shader_sets.take(layout, ranges);
  }

  template <class Constants>
  void push(const Constants& constants) {
    vkCmdPushConstants(commands_, pipeline_->layout->pipeline.get(),
                       VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof constants,
                       &constants);
  }

  void draw_strips(const Range& items, std::uint32_t vertices, Run run) {
    vkCmdBindVertexBuffers(commands_, 0, 1, &items.buffer, &items.offset);
    vkCmdDraw(commands_, vertices, run.count, 0, run.first);
  }

  /// With the bound pipeline, whose first image has that size.
  void draw_cover(PixelSize source) {
    push(1.0F / glm::vec2(source.width, source.height));
    vkCmdDraw(commands_, 3, 1, 0, 0);
  }

  [[nodiscard]] std::uint32_t fog_feature() const { return plan_.frame.fog_density > 0 ? HasFog : 0; }
  [[nodiscard]] std::uint32_t sun_feature() const { return plan_.has_sun ? HasSun : 0; }
  [[nodiscard]] std::uint32_t daylight_features() const {
    return fog_feature() | sun_feature() | (shadows_ != nullptr ? HasShadows : 0);
  }

  void draw_mesh(const MeshDraw& draw, Job job) {
    const Piece& piece = *draw.piece;
    const Shading* surface = job == Job::Mesh ? piece.surface : nullptr;
    Recipe recipe{job, piece.skinned ? std::uint32_t{IsSkinned} : 0U, piece.two_sided, draw.mirrored};
    Readings images;
    std::size_t maps = surface != nullptr ? 1 : std::size_t{MapCount};
    if (job == Job::MeshShadow) maps = piece.finish.cutout > 0 ? 1 : 0;
    for (std::size_t map = 0; map < maps; ++map) {
      images[map] = {sheet_of(piece.maps[map]), Filter::Map, piece.sampling};
      if (images[map].sheet != nullptr) recipe.features |= 1U << map;
    }
    if (piece.finish.cutout > 0) recipe.features |= HasCutout;
    if (piece.unlit && job != Job::MeshShadow) recipe.features |= IsUnlit;
    if (job == Job::BlendedMesh) {
      recipe.features |= daylight_features() | (plan_.lamps.empty() ? 0 : HasLamps);
      images[shadow_slot] = shadow_reading();
    }
    bind(recipe, images, surface, size_);
    push(piece.finish);

    const Geometry& geometry = draw.level->geometry;
    const std::array buffers{instances_.buffer, studio_.stock.find(commands_, geometry)};
    const std::array<VkDeviceSize, 2> offsets{instances_.offset, 0};
    vkCmdBindVertexBuffers(commands_, 0, buffers.size(), buffers.data(), offsets.data());
    vkCmdBindIndexBuffer(commands_, buffers[1], geometry.vertices.size_bytes(), VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(commands_, draw.level->index_count, draw.instances.count, draw.level->first_index, 0,
                     draw.instances.first);
  }

  void draw_opaque(const Sight& sight, Job for_meshes, Job for_brushes) {
    for (const MeshDraw& draw : sight.meshes) draw_mesh(draw, for_meshes);
    if (sight.brushes.count == 0) return;
    bind({for_brushes}, {});
    draw_strips(brushes_, box_vertices, sight.brushes);
  }

  void draw_shadows() {
    const int side = plan_.shadow_side;
    shadows_ = &studio_.targets.take({side * static_cast<int>(plan_.cascades.size()), side}, depth_format);
    studio_.targets.begin(commands_, Step::Shadows, {shadows_});
    int left = 0;
    for (const Sight& sight : plan_.cascades) {
      set_area(commands_, std::exchange(left, left + side), {side, side});
      look_through(sight.lens);
      draw_opaque(sight, Job::MeshShadow, Job::BrushShadow);
    }
    vkCmdEndRenderPass(commands_);
  }

  /// A shader that could read shadows needs an image of depths, even where it does not.
  [[nodiscard]] Reading shadow_reading() const {
    return {shadows_ != nullptr ? shadows_ : depths_, Filter::Shadow};
  }

  const Sheet& draw_light() {
    Targets& targets = studio_.targets;
    const Sheet& light = targets.take(size_, light_format);
    const Sheet& colors = targets.take(size_, byte_format);
    const Sheet& normals = targets.take(size_, light_format);
    depths_ = &targets.take(size_, depth_format);
    targets.begin(commands_, Step::Surfaces, {&light, &colors, &normals, depths_});
    draw_opaque(plan_.camera, Job::Mesh, Job::Brush);
    vkCmdEndRenderPass(commands_);

    targets.begin(commands_, Step::Lighting, {&light, depths_});
    if (!plan_.camera.meshes.empty() || plan_.camera.brushes.count > 0)
      light_surfaces({{{&colors}, {&normals}, {depths_}, {}, shadow_reading()}});
    if (scene_.sky.visible) {
      bind({Job::Sky, sun_feature()}, {});
      draw_cover(size_);
    }
    for (const MeshDraw& draw : plan_.blended) draw_mesh(draw, Job::BlendedMesh);
    draw_sprites();
    end_lighting(commands_);
    return light;
  }

  void light_surfaces(const Readings& stored) {
    bind({Job::Daylight, daylight_features()}, stored);
    draw_cover(size_);
    if (plan_.lamps.empty()) return;
    bind({Job::Lamp, fog_feature()}, stored);
    draw_strips(studio_.scratch.put(plan_.lamps), 4, {0, static_cast<std::uint32_t>(plan_.lamps.size())});
  }

  void draw_sprites() {
    const Range sprites = studio_.scratch.put(plan_.sprites);
    for (const SpriteDraw& draw : plan_.sprite_draws) {
      const Reading image{sheet_of(draw.image), Filter::Map, {assets::Wrap::Clamp, assets::Wrap::Clamp}};
      bind({Job::Sprite, fog_feature() | (image.sheet != nullptr ? HasColorMap : 0)}, {image});
      push(SpriteConstants{draw.source->frames, draw.source->glow ? 0.0F : 1.0F});
      draw_strips(sprites, 4, draw.sprites);
    }
  }

  /// A pass of its own, into a new image.
  const Sheet& cover(const Recipe& recipe, PixelSize size, const Readings& images,
                     const Shading* shading = nullptr) {
    const bool is_light = recipe.job == Job::Effect;
    const Sheet& target = studio_.targets.take(size, is_light ? light_format : byte_format);
    studio_.targets.begin(commands_, is_light ? Step::Effect : Step::Toned, {&target});
    bind(recipe, images, shading, size);
    draw_cover(images[0].sheet->size);
    vkCmdEndRenderPass(commands_);
    return target;
  }

  const Sheet& draw_effects(const Sheet& first, bool toned) {
    std::vector<const Sheet*> pictures{&first};
    for (const Pass& pass : scene_.passes) {
      if (pass.toned != toned) continue;
      const Sheet* earlier =
          pictures[pictures.size() - std::min(static_cast<std::size_t>(pass.back), pictures.size())];
      pictures.push_back(&cover({toned ? Job::TonedEffect : Job::Effect}, scaled(size_, pass.scale),
                                {{{pictures.back(), Filter::Smooth}, {earlier, Filter::Smooth}, {depths_}}},
                                pass.paint.get()));
    }
    return *pictures.back();
  }

  VkCommandBuffer commands_;
  Studio& studio_;
  const Scene& scene_;
  const Plan& plan_;
  PixelSize size_;
  const Sheet* blank_;
  Range instances_;
  Range brushes_;
  Range skins_;
  Range frame_{};
  const Sheet* shadows_ = nullptr;
  const Sheet* depths_ = nullptr;
  const Pipelines::Pipeline* pipeline_ = nullptr;
  std::array<VkDescriptorSet, 2> bound_{};
  std::map<Readings, VkDescriptorSet> sets_;  // With `frame_`.
  std::map<std::pair<const Shading*, std::pair<int, int>>, VkDescriptorSet> shader_sets_;
};

}  // namespace

PixelSize scaled(PixelSize size, float scale) {
  const auto side = [&](int pixels) {
    return std::max(static_cast<int>(std::lround(static_cast<float>(pixels) * scale)), 1);
  };
  return {side(size.width), side(size.height)};
}

const Sheet& record_scene(VkCommandBuffer commands, Studio& studio, const Scene& scene, const Plan& plan,
                          PixelSize size) {
  return Recorder(commands, studio, scene, plan, size).run();
}

}  // namespace toco::scene
