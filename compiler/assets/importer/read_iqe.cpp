#include "compiler/assets/importer/read_iqe.h"

#include <assimp/types.h>

#include <charconv>

#include "compiler/assets/importer/file_bytes.h"
#include "compiler/assets/importer/geometry.h"

namespace toco::assets {
namespace {

// The words of one line.
class Line {
 public:
  Line(std::string_view text, std::size_t number) : rest_(text), number_(number) {}

  bool more() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size()));
    return !rest_.empty() && rest_.front() != '#';
  }

  // A word may be in quotes. Empty at the line's end.
  std::string_view word() {
    if (!more()) return "";
    const bool quoted = rest_.front() == '"';
    if (quoted) rest_.remove_prefix(1);
    const std::string_view found = rest_.substr(0, rest_.find_first_of(quoted ? "\"" : " \t"));
    rest_.remove_prefix(std::min(found.size() + 1, rest_.size()));
    return found;
  }

  template <class Number>
  Number number(Number otherwise) {
    if (!more()) return otherwise;
    std::string_view digits = word();
    if (digits.starts_with('+')) digits.remove_prefix(1);
    std::conditional_t<std::is_integral_v<Number>, Number, double> value{};
    const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (fault != std::errc() || end != digits.data() + digits.size())
      fail("'" + std::string(digits.substr(0, 40)) + "' is not a number");
    return static_cast<Number>(value);
  }

  template <std::size_t Size>
  std::array<float, Size> numbers(std::array<float, Size> values) {
    for (float& value : values) value = number(value);
    return values;
  }

  [[noreturn]] void fail(const std::string& cause) const {
    damaged("on line " + std::to_string(number_) + ", " + cause);
  }

 private:
  std::string_view rest_;
  std::size_t number_;
};

JointPose read_pose(std::string_view command, Line& line) {
  JointPose pose{.position = line.numbers(Float3{})};
  if (command == "pq") {
    const Float3 axis = line.numbers(Float3{});
    pose.rotation = {axis[0], axis[1], axis[2], line.number(-std::sqrt(std::max(1 - dot(axis, axis), 0.0F)))};
  } else {
    aiMatrix4x4 matrix;
    if (command == "pa") {
      const Float3 angles = line.numbers(Float3{});
      aiMatrix4x4 x;
      aiMatrix4x4 y;
      aiMatrix4x4 z;
      matrix = aiMatrix4x4::RotationZ(angles[2], z) * aiMatrix4x4::RotationY(angles[1], y) *
               aiMatrix4x4::RotationX(angles[0], x);
    } else {
      for (unsigned row = 0; row < 3; ++row)
        for (unsigned column = 0; column < 3; ++column)
          matrix[row][column] = line.number(matrix[row][column]);
    }
    aiVector3D scale;
    aiQuaternion turn;
    aiVector3D ignored;
    matrix.Decompose(scale, turn, ignored);
    pose.rotation = {turn.x, turn.y, turn.z, turn.w};
    pose.scale = {scale.x, scale.y, scale.z};
  }
  for (float& part : pose.scale) part *= line.number(1.0F);
  return pose;
}

class Reader {
 public:
  QuakeModel read(std::string_view text) {
    for (std::size_t number = 1; !text.empty(); ++number) {
      const std::size_t end = std::min(text.find('\n'), text.size());
      Line line(text.substr(0, end), number);
      text.remove_prefix(std::min(end + 1, text.size()));
      const std::string_view command = line.word();
      if (command == "comment") break;
      read_vertex(command, line);
      read_mesh(command, line);
      read_skeleton(command, line);
    }
    end_mesh();
    // As in IQM, a file of animations alone need not list its joints.
    if (model_.bones.empty() && !model_.clips.empty() && !model_.clips[0].frames.empty())
      model_.bones.resize(model_.clips[0].frames[0].size());
    return std::move(model_);
  }

 private:
  // Each attribute is a list of its own, and the nth items of the lists make a vertex.
  Vertex& next(std::size_t& count) {
    if (count == model_.vertices.size()) Influences().give_to(model_.vertices.emplace_back(bare_vertex));
    return model_.vertices[count++];
  }

  void read_vertex(std::string_view command, Line& line) {
    if (command == "vp") {
      next(positions_).position = line.numbers(Float3{});
    } else if (command == "vt") {
      next(uvs_).uv = line.numbers(std::array<float, 2>{});
    } else if (command == "vn") {
      next(normals_).normal = line.numbers(Float3{});
    } else if (command == "vc") {
      std::ranges::transform(line.numbers(Float4{0, 0, 0, 1}), next(colors_).color.begin(), to_byte);
    } else if (command == "vb") {
      Influences influences;
      while (line.more()) {
        const auto joint = line.number<std::uint16_t>(0);
        influences.add(joint, line.number(0.0F));
      }
      influences.give_to(next(blends_));
    }
  }

  QuakeModel::Mesh& mesh() {
    return model_.meshes.empty() ? model_.meshes.emplace_back() : model_.meshes.back();
  }

  // A mesh with no faces takes its vertices three at a time.
  void end_mesh() {
    if (positions_ > first_vertex_ && mesh().indices.empty())
      for (std::size_t i = 0; i < (positions_ - first_vertex_) / 3 * 3; ++i)
        mesh().indices.push_back(static_cast<std::uint32_t>(first_vertex_ + i));
    first_vertex_ = positions_;
  }

  void read_mesh(std::string_view command, Line& line) {
    if (command == "mesh") {
      end_mesh();
      model_.meshes.emplace_back();
    } else if (command == "material") {
      mesh().material = line.word();
    } else if (command == "fa" || command == "fm") {
      std::vector<std::uint32_t> polygon;
      while (line.more()) {
        std::int64_t index = line.number(0);
        index += static_cast<std::int64_t>(index < 0 ? positions_ : command == "fm" ? first_vertex_ : 0);
        if (index < 0) line.fail("a face has a vertex that does not exist");
        polygon.push_back(static_cast<std::uint32_t>(index));
      }
      if (polygon.size() < 3) line.fail("a face has fewer than three vertices");
      for (std::size_t i = 2; i < polygon.size(); ++i)
        mesh().indices.insert(mesh().indices.end(), {polygon[0], polygon[i - 1], polygon[i]});
    }
  }

  QuakeModel::Clip& clip() {
    return model_.clips.empty() ? model_.clips.emplace_back() : model_.clips.back();
  }

  void read_skeleton(std::string_view command, Line& line) {
    if (command == "joint") {
      const std::string name(line.word());
      bone(joints_).name = name;
      bone(joints_++).parent = line.number(-1);
    } else if (command == "animation") {
      model_.clips.push_back({.name = std::string(line.word())});
    } else if (command == "framerate") {
      clip().rate = line.number(0.0F);
    } else if (command == "loop") {
      clip().loops = true;
    } else if (command == "frame") {
      clip().frames.emplace_back();
    } else if (command == "pq" || command == "pm" || command == "pa") {
      const JointPose pose = read_pose(command, line);
      if (model_.clips.empty())
        bone(binds_++).bind = pose;
      else if (clip().frames.empty())
        line.fail("a pose comes before the animation's first frame");
      else
        clip().frames.back().push_back(pose);
    }
  }

  // The nth pose before any animation binds the nth joint, whichever of the two comes first.
  QuakeModel::Bone& bone(std::size_t index) {
    check_joint_count(index + 1);
    if (index == model_.bones.size()) model_.bones.emplace_back();
    return model_.bones[index];
  }

  QuakeModel model_;
  std::size_t positions_ = 0;
  std::size_t uvs_ = 0;
  std::size_t normals_ = 0;
  std::size_t colors_ = 0;
  std::size_t blends_ = 0;
  std::size_t first_vertex_ = 0;  // Of the latest mesh.
  std::size_t joints_ = 0;
  std::size_t binds_ = 0;
};

}  // namespace

QuakeModel read_iqe(std::string_view text) { return Reader().read(text); }

}  // namespace toco::assets
