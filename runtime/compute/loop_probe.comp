// Runs a loop for as long as it is told to, and says how far it got.
#version 450

layout(local_size_x = 1) in;
layout(binding = 0) uniform Given { uint rounds; };
layout(binding = 1) writeonly buffer Result { uint done; uint noise; };

void main() {
  uint count = 0u;
  uint x = rounds;
  // Only running it can tell that the shift register never comes to 0.
  while (count < rounds && x != 0u) {
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
    ++count;
  }
  done = count;
  noise = x;
}
