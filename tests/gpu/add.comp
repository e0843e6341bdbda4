#version 450

layout(local_size_x = 64) in;
layout(binding = 0) uniform Given { uint count; uint addend; };
layout(binding = 1) readonly buffer From { uint from[]; };
layout(binding = 2) writeonly buffer To { uint to[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < count) to[i] = from[i] + addend;
}
