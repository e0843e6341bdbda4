#version 450
#extension GL_GOOGLE_include_directive : require
// One triangle that covers the target, at the farthest depth. Its outputs are those of
// `Shader::Stage::Effect`.
#include "frame.glsl"

layout(push_constant) uniform Source { vec2 pixel; } source;

layout(location = 0) out vec4 uv_step;
layout(location = 1) out vec4 from_depth;

void main() {
  uv_step = vec4(gl_VertexIndex << 1 & 2, gl_VertexIndex & 2, source.pixel);
  from_depth = frame.from_depth;
  gl_Position = vec4(uv_step.xy * 2.0 - 1.0, 0.0, 1.0);
}
