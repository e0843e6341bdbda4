// The models that Toco reads itself, and the compiled form of all.
#include "compiler/assets/importer/finish_model.h"
#include "compiler/assets/importer/gltf_text.h"
#include "compiler/assets/importer/read_iqe.h"
#include "compiler/assets/importer/read_iqm.h"
#include "tests/fuzz/target.h"
#include "tests/importers/arm.h"
#include "vm/assets/model.h"
#include "vm/assets/pose.h"
#include "vm/text_file.h"

namespace toco::fuzz {
namespace {

using namespace assets;

void take_form(std::string_view bytes) {
  const std::string form(bytes);
  if (check_form(form) != Kind::Model) return;
  const ModelForm model(form);
  std::vector<JointPose> pose(model.joints().size());
  std::vector<Affine> skin(pose.size());
  for (const Animation& animation : model.animations()) {
    sample_pose(model, &animation, 0.7, true, pose);
    skin_matrices(model.joints(), pose, skin);
  }
  for (const std::uint32_t index : model.indices())
    require(index < model.vertices().size(), "indices are in range");
}

std::string form_of(const QuakeModel& model) {
  // No texture lies in that folder.
  Job job(std::filesystem::path(TOCO_SOURCE_DIR) / "tests/fuzz/seeds/none/model", {});
  std::string form = finish_model(from_quake(job, model));
  try {
    take_form(form);
  } catch (const Error& error) {
    require(false, std::string("an imported model has a sound form: ") + error.what());
  }
  return form;
}

void take_iqm(std::string_view bytes) { form_of(read_iqm(bytes)); }
void take_iqe(std::string_view bytes) { form_of(read_iqe(decode_text(bytes))); }

void take_gltf(std::string_view bytes) {
  const Format format = bytes.starts_with("glTF") ? Format::Glb : Format::Gltf;
  check_gltf(with_unique_node_names(std::string(bytes), format), format);
}

std::vector<std::string> gltf_files() {
  const std::string json = R"({"asset":{"version":"2.0"},"nodes":[{"name":"a"},{"name":"a"}]} )";
  const auto size = static_cast<std::uint32_t>(json.size());
  return {json, "glTF" + std::string(bytes_of(std::array{2U, 20 + size, size})) + "JSON" + json};
}

constexpr std::array entries{Entry{take_iqm, [] { return std::vector{arm_iqm()}; }},
                             Entry{take_iqe, [] { return std::vector{arm_iqe}; }},
                             Entry{take_gltf, gltf_files},
                             Entry{take_form, [] { return std::vector{form_of(read_iqe(arm_iqe))}; }}};

}  // namespace

std::span<const Entry> model_entries() { return entries; }

}  // namespace toco::fuzz
