#include "runtime/scene/scene_port.h"

namespace toco::scene {

struct Scene {};

ScenePort::ScenePort(const Type&, std::vector<std::shared_ptr<const Shader>>, Assets) {}

std::shared_ptr<const Scene> ScenePort::read(const Array*) const { return std::make_shared<Scene>(); }

}  // namespace toco::scene
