#include "compiler/assets/importer/read_iqm.h"

#include <bit>
#include <limits>

#include "compiler/assets/importer/file_bytes.h"
#include "compiler/assets/importer/geometry.h"

namespace toco::assets {
namespace {

struct Run {
  std::uint32_t count, offset;
};

struct Header {
  std::array<char, 16> magic;
  std::uint32_t version, file_size, flags;
  Run text, meshes;
  std::uint32_t array_count, vertex_count, array_offset;
  Run triangles;
  std::uint32_t adjacency_offset;
  Run joints, poses, animations;
  std::uint32_t frame_count, frame_channels, frame_offset, bounds_offset;
  Run comment, extensions;
};

struct MeshRecord {
  std::uint32_t name, material, first_vertex, vertex_count, first_triangle, triangle_count;
};

enum class Attribute : std::uint32_t { Position, Uv, Normal, Tangent, Joints, Weights, Color };
enum class Number : std::uint32_t { I8, U8, I16, U16, I32, U32, F16, F32, F64 };

struct ArrayRecord {
  Attribute attribute;
  std::uint32_t flags;
  Number number;
  std::uint32_t size, offset;
};

struct JointRecord {
  std::uint32_t name;
  std::int32_t parent;
  JointPose bind;
};

// A `JointPose` as its ten numbers.
using Channels = std::array<float, 10>;

struct PoseRecord {
  std::int32_t parent;
  std::uint32_t animated;  // A bit for each channel that frames hold.
  Channels offset, scale;
};

struct AnimationRecord {
  std::uint32_t name, first_frame, frame_count;
  float rate;
  std::uint32_t flags;
};

template <class Record>
std::vector<Record> records(std::string_view bytes, Run run) {
  if (run.count == 0) return {};
  const std::string_view all = slice(bytes, run.offset, run.count * sizeof(Record));
  std::vector<Record> read(run.count);
  std::memcpy(static_cast<void*>(read.data()), all.data(), all.size());
  return read;
}

float from_half(std::uint16_t half) {
  const int exponent = half >> 10 & 31;
  const auto fraction = static_cast<float>(half & 1023);
  const float size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  return half >> 15 != 0 ? -size : size;
}

// Integers stand for 0..1 if `scaled`.
template <class Stored>
float stored_number(std::string_view array, std::uint64_t index, bool scaled) {
  const auto value = static_cast<float>(little<Stored>(array, index * sizeof(Stored)));
  return scaled ? value / static_cast<float>(std::numeric_limits<Stored>::max()) : value;
}

float number_at(std::string_view array, Number number, std::uint64_t index, bool scaled) {
  switch (number) {
    case Number::I8: return stored_number<std::int8_t>(array, index, scaled);
    case Number::U8: return stored_number<std::uint8_t>(array, index, scaled);
    case Number::I16: return stored_number<std::int16_t>(array, index, scaled);
    case Number::U16: return stored_number<std::uint16_t>(array, index, scaled);
    case Number::I32: return stored_number<std::int32_t>(array, index, scaled);
    case Number::U32: return stored_number<std::uint32_t>(array, index, scaled);
    case Number::F16: return from_half(little<std::uint16_t>(array, index * 2));
    case Number::F32: return stored_number<float>(array, index, false);
    case Number::F64: return stored_number<double>(array, index, false);
  }
  damaged("a vertex array has numbers of an unknown type");
}

class Reader {
 public:
  explicit Reader(std::string_view bytes) : bytes_(bytes), header_(little<Header>(bytes, 0)) {
    if (header_.version != 2)
      throw Error("it is IQM of version " + std::to_string(header_.version) + ", and only version 2 is read");
    slice(bytes, 0, header_.file_size);
    check_triangle_count(header_.triangles.count);
    check_joint_count(std::max(header_.joints.count, header_.poses.count));
  }

  [[nodiscard]] std::vector<Vertex> vertices() const {
    if (header_.vertex_count == 0) return {};
    std::array<ArrayRecord, 7> arrays{};
    for (const ArrayRecord& array : records<ArrayRecord>(bytes_, {header_.array_count, header_.array_offset}))
      if (array.attribute <= Attribute::Color) arrays[static_cast<std::size_t>(array.attribute)] = array;
    if (arrays[0].size == 0) damaged("its vertices have no positions");
    const auto get = [&](Attribute attribute, std::uint64_t vertex, Float4 value) {
      const ArrayRecord& array = arrays[static_cast<std::size_t>(attribute)];
      const bool scaled = attribute != Attribute::Position && attribute != Attribute::Joints;
      for (std::uint32_t i = 0; i < std::min(array.size, 4U); ++i)
        value[i] = number_at(bytes_.substr(std::min<std::size_t>(array.offset, bytes_.size())), array.number,
                             vertex * array.size + i, scaled);
      return value;
    };
    get(Attribute::Position, header_.vertex_count - 1,
        {});  // Refuses a false count before allocating for it.

    std::vector<Vertex> vertices(header_.vertex_count, bare_vertex);
    for (std::uint32_t v = 0; v < header_.vertex_count; ++v) {
      Vertex& vertex = vertices[v];
      vertex.position = xyz(get(Attribute::Position, v, {}));
      vertex.normal = xyz(get(Attribute::Normal, v, {}));
      std::copy_n(get(Attribute::Uv, v, {}).begin(), 2, vertex.uv.begin());
      std::ranges::transform(get(Attribute::Color, v, {1, 1, 1, 1}), vertex.color.begin(), to_byte);
      const Float4 joints = get(Attribute::Joints, v, {});
      const Float4 weights = get(Attribute::Weights, v, {1, 0, 0, 0});
      Influences influences;
      for (std::size_t i = 0; i < 4; ++i)
        influences.add(
            joints[i] >= 0 && joints[i] < max_joints ? static_cast<std::uint16_t>(joints[i]) : max_joints,
            weights[i]);
      influences.give_to(vertex);
    }
    return vertices;
  }

  [[nodiscard]] std::vector<QuakeModel::Mesh> meshes() const {
    std::vector<QuakeModel::Mesh> meshes;
    std::uint64_t triangles = 0;
    for (const MeshRecord& mesh : records<MeshRecord>(bytes_, header_.meshes)) {
      if (std::uint64_t{mesh.first_triangle} + mesh.triangle_count > header_.triangles.count)
        damaged("a mesh has triangles that do not exist");
      check_triangle_count(triangles += mesh.triangle_count);
      meshes.push_back({text(mesh.material), records<std::uint32_t>(bytes_, {mesh.triangle_count * 3,
                                                                             header_.triangles.offset +
                                                                                 mesh.first_triangle * 12})});
    }
    return meshes;
  }

  // A file of animations alone has no joints, and its poses give the parents.
  [[nodiscard]] std::vector<QuakeModel::Bone> bones() const {
    std::vector<QuakeModel::Bone> bones;
    for (const JointRecord& joint : records<JointRecord>(bytes_, header_.joints))
      bones.push_back({text(joint.name), joint.parent, joint.bind});
    if (!bones.empty()) return bones;
    for (const PoseRecord& pose : records<PoseRecord>(bytes_, header_.poses))
      bones.push_back({.parent = pose.parent});
    return bones;
  }

  [[nodiscard]] std::vector<QuakeModel::Clip> clips() const {
    const std::vector<PoseRecord> poses = records<PoseRecord>(bytes_, header_.poses);
    std::vector<QuakeModel::Clip> clips;
    if (poses.empty()) return clips;
    std::uint64_t frames = 0;
    for (const AnimationRecord& animation : records<AnimationRecord>(bytes_, header_.animations)) {
      if (std::uint64_t{animation.first_frame} + animation.frame_count > header_.frame_count)
        damaged("an animation has frames that do not exist");
      check_pose_count((frames += animation.frame_count) * poses.size());
      clips.push_back({text(animation.name), animation.rate, (animation.flags & 1) != 0});
      for (std::uint32_t f = 0; f < animation.frame_count; ++f)
        clips.back().frames.push_back(frame(poses, animation.first_frame + f));
    }
    return clips;
  }

 private:
  [[nodiscard]] std::string text(std::uint32_t offset) const {
    constexpr std::size_t max_name = 1024;
    if (offset == 0 && header_.text.count == 0) return "";
    if (offset >= header_.text.count) damaged("a name lies outside its text");
    const std::string_view rest =
        slice(bytes_, header_.text.offset, header_.text.count).substr(offset, max_name);
    return std::string(rest.substr(0, rest.find('\0')));
  }

  [[nodiscard]] std::vector<JointPose> frame(const std::vector<PoseRecord>& poses,
                                             std::uint64_t index) const {
    std::uint64_t at = header_.frame_offset + 2 * index * header_.frame_channels;
    std::vector<JointPose> frame;
    for (const PoseRecord& pose : poses) {
      Channels channels = pose.offset;
      for (std::size_t c = 0; c < channels.size(); ++c) {
        if ((pose.animated >> c & 1) == 0) continue;
        channels[c] += static_cast<float>(little<std::uint16_t>(bytes_, at)) * pose.scale[c];
        at += 2;
      }
      frame.push_back(std::bit_cast<JointPose>(channels));
    }
    return frame;
  }

  std::string_view bytes_;
  Header header_;
};

}  // namespace

QuakeModel read_iqm(std::string_view bytes) {
  const Reader reader(bytes);
  return {reader.vertices(), reader.meshes(), reader.bones(), reader.clips()};
}

}  // namespace toco::assets
