// What a pass over the whole picture gets from scene_cover.vert, and gives.

layout(location = 0) in vec4 uv_step;
layout(location = 1) in vec4 from_depth;

layout(location = 0) out vec4 color;
