#include "skin/face_joints.h"

#include <Eigen/Cholesky>

#include "anatomy/joint_names.h"
#include "anatomy/standard_bones.h"
#include "geometry/shells.h"
#include "skin/bones.h"
#include "skin/rays.h"

namespace marrow {
namespace {

// An eyeball's radius, of the head's width.
constexpr float kSmallestEye = 0.025f;
constexpr float kLargestEye = 0.3f;
constexpr float kMaxLumpiness = 0.15f;  // of its radius
constexpr float kMouthDepth = 0.25f;    // of the head's depth
constexpr float kMinGape = 2;           // voxels: through less, weights cannot tell the lips apart
constexpr int kProfileRays = 64;

// The surface that is nearest the head's bones, with X to its left, Y up and Z to its front, in voxels.
struct Head {
  Frame frame;  // from the solid's space
  Mesh mesh;    // every proxy vertex, but only the head's triangles
  std::vector<bool> holds;
  Box bounds;
};

// The bone nearest to a point, if that is one of `wanted`; else -1. Most points are ruled out by the bone
// that ruled out the last, which `rival` remembers.
int nearestAmong(std::span<const Bone> bones, std::span<const size_t> wanted, const Vec3& point,
                 size_t& rival) {
  const auto rank = [&](size_t bone) { return std::pair(bones[bone].distance(point), bone); };
  auto best = rank(wanted.front());
  for (const size_t bone : wanted.subspan(1)) best = std::min(best, rank(bone));
  for (size_t tried = 0; tried < bones.size(); ++tried, rival = (rival + 1) % bones.size()) {
    if (rank(rival) < best) return -1;
  }
  return bones[best.second].joint;
}

// `neck` is -1 unless the head's parent is one.
Head findHead(const Solid& solid, const JointTree& tree, std::span<const Bone> bones, int joint, int neck,
              const Eigen::Matrix3f& axes) {
  Head head{.frame = {.origin = tree.position(joint)}, .mesh = {}, .holds = {}, .bounds = {}};
  head.frame.axes = solid.proxy.frame.axes.transpose() * axes;
  head.mesh = head.frame.enter(solid.proxy.mesh);
  std::vector<size_t> wanted;
  for (size_t bone = 0; bone < bones.size(); ++bone) {
    if (bones[bone].joint == neck || tree.carries(joint, bones[bone].joint)) wanted.push_back(bone);
  }
  size_t rival = 0;
  for (const Vec3& point : solid.proxy.mesh.positions) {
    const int nearest = nearestAmong(bones, wanted, point, rival);
    // A chin is often nearer to the neck's bone.
    head.holds.push_back(nearest >= 0 &&
                         (nearest != neck || head.frame.enter(point).z() > solid.depthAt(head.frame.origin)));
    if (head.holds.back()) head.bounds.extend(head.frame.enter(point));
  }
  std::erase_if(head.mesh.triangles, [&](const Triangle& triangle) {
    return std::ranges::none_of(triangle, [&](uint32_t corner) -> bool { return head.holds[corner]; });
  });
  return head;
}

struct Piece {
  std::vector<uint32_t> vertices;
  float area = 0;
};

// The body's shells that begin in the head.
std::vector<Piece> findPieces(const Mesh& body, const Head& head) {
  const Groups shells = findShells(body);
  std::vector<Piece> pieces(shells.count);
  for (uint32_t vertex = 0; vertex < shells.of.size(); ++vertex)
    pieces[shells.of[vertex]].vertices.push_back(vertex);
  for (const Triangle& triangle : body.triangles)
    pieces[shells.of[triangle[0]]].area += areaVector(body, triangle).norm();
  std::erase_if(pieces, [&](const Piece& piece) { return !head.holds[piece.vertices.front()]; });
  return pieces;
}

struct Ball {
  Vec3 centre;
  float radius;
};

// The least-squares sphere of a shell that is a ball, or at least a deep cap of one.
std::optional<Ball> fitBall(const Mesh& mesh, const Piece& shell) {
  if (shell.vertices.size() < 10) return std::nullopt;
  const Vec3& origin = mesh.positions[shell.vertices.front()];
  Eigen::Matrix4f normal = Eigen::Matrix4f::Zero();
  Eigen::Vector4f right = Eigen::Vector4f::Zero();
  for (const uint32_t vertex : shell.vertices) {
    const Vec3 point = mesh.positions[vertex] - origin;
    const Eigen::Vector4f row = (2 * point).homogeneous();
    normal += row * row.transpose();
    right += row * point.squaredNorm();
  }
  const Eigen::Vector4f solved = normal.ldlt().solve(right);
  const Ball ball{origin + solved.head<3>(), std::sqrt(solved[3] + solved.head<3>().squaredNorm())};
  float squares = 0;
  for (const uint32_t vertex : shell.vertices)
    squares += std::pow((mesh.positions[vertex] - ball.centre).norm() / ball.radius - 1, 2.0f);
  const bool isRound = std::sqrt(squares / static_cast<float>(shell.vertices.size())) < kMaxLumpiness;
  if (isRound && shell.area > 2 * ball.radius * ball.radius) return ball;
  return std::nullopt;
}

// The centres of the largest matching pair of balls in the front of the head, the left one first.
std::optional<std::array<Vec3, 2>> findEyes(const Mesh& body, const Head& head) {
  const float width = head.bounds.sizes().x();
  std::vector<Ball> balls;
  for (const Piece& shell : findPieces(body, head)) {
    const std::optional<Ball> ball = fitBall(head.mesh, shell);
    // Round ears and earrings lie level with the head's joint, or behind it.
    if (ball && ball->radius > kSmallestEye * width && ball->radius < kLargestEye * width &&
        ball->centre.z() > ball->radius)
      balls.push_back(*ball);
  }
  std::ranges::stable_sort(balls, std::greater(), &Ball::radius);
  for (const Ball& left : balls) {
    for (const Ball& right : balls) {
      const Vec3 across = left.centre - right.centre;
      const float offCentre = std::abs(left.centre.x() + right.centre.x()) / 2;
      if (std::abs(left.radius - right.radius) < 0.1f * left.radius && across.x() > left.radius &&
          across.x() > 0.85f * across.norm() && offCentre < across.x() / 2)
        return {{left.centre, right.centre}};
    }
  }
  return std::nullopt;
}

// The foremost point of the head at each height, from the bottom, in its middle plane.
std::vector<Vec3> profileOf(const Head& head) {
  std::vector<Vec3> profile;
  for (int ray = 0; ray < kProfileRays; ++ray) {
    const float height =
        head.bounds.min().y() + head.bounds.sizes().y() * (static_cast<float>(ray) + 0.5f) / kProfileRays;
    profile.emplace_back(0, height, head.bounds.min().z());
  }
  for (const Triangle& triangle : head.mesh.triangles) {
    const auto side = [&](uint32_t corner) { return head.mesh.positions[corner].x(); };
    const auto [lowest, highest] = std::ranges::minmax(triangle, {}, side);
    if (side(lowest) > 0.01f || side(highest) < -0.01f) continue;
    for (Vec3& point : profile) {
      if (const auto hit = castRay(point, Vec3::UnitZ(), head.mesh, triangle))
        point.z() += std::max(0.0f, hit->distance);
    }
  }
  return profile;
}

// From the hinge to the chin, below the deepest notch in the lower part of the profile.
std::optional<Segment> findJaw(const Head& head) {
  const std::vector<Vec3> profile = profileOf(head);
  const auto forward = [](const Vec3& point) { return point.z(); };
  const Vec3 sizes = head.bounds.sizes();
  std::optional<Segment> jaw;
  float deepest = kMouthDepth * sizes.z();
  for (auto throat = profile.begin() + 1; throat < profile.begin() + kProfileRays * 6 / 10; ++throat) {
    const auto chin = std::ranges::max_element(profile.begin(), throat, {}, forward);
    const auto nose = std::ranges::max_element(throat, profile.end(), {}, forward);
    const float depth = std::min(chin->z(), nose->z()) - throat->z();
    // A ray that hit nothing passed between loose parts, not into a mouth.
    if (depth <= deepest || throat->z() == head.bounds.min().z()) continue;
    const auto inside = std::ranges::count_if(
        chin, nose, [&](const Vec3& point) { return point.z() < throat->z() + 0.7f * depth; });
    if (static_cast<float>(inside) * sizes.y() / kProfileRays < kMinGape) continue;
    deepest = depth;
    jaw = {Vec3(0, (throat->y() + chin->y()) / 2, throat->z() - 0.1f * sizes.z()), *chin};
  }
  return jaw;
}

}  // namespace

Skeleton withFaceJoints(const Solid& solid, Skeleton skeleton, const Vec3& up, const Vec3& front) {
  const JointTree tree(solid, skeleton);
  const std::vector<Bone> bones = findBones(solid, skeleton, tree);
  std::vector<Part> parts;
  for (const Joint& joint : skeleton) parts.push_back(readPartName(joint.name).part);
  const auto find = [&](Part part) {
    const auto bone = std::ranges::find(bones, part, [&](const Bone& each) { return parts[each.joint]; });
    return bone == bones.end() ? -1 : bone->joint;
  };
  const int headJoint = find(Part::kHead);
  if (headJoint < 0) return skeleton;
  const int above = tree.parent(headJoint);
  Eigen::Matrix3f axes;
  axes << up.cross(front), up, front;
  const Head head =
      findHead(solid, tree, bones, headJoint, above >= 0 && parts[above] == Part::kNeck ? above : -1, axes);
  if (head.bounds.isEmpty()) return skeleton;

  const bool isStandard = skeleton[headJoint].name.starts_with("mixamorig:");
  const auto inModel = [&](const Vec3& point) { return solid.proxy.frame.leave(head.frame.leave(point)); };
  if (const auto eyes = find(Part::kEye) < 0 ? findEyes(solid.proxy.mesh, head) : std::nullopt) {
    // As in VRM, an eye looks along its +Z.
    const Eigen::Quaternionf ahead = boneRotation(up, front);
    skeleton.push_back({isStandard ? "mixamorig:LeftEye" : "eye_L", headJoint, inModel((*eyes)[0]), ahead});
    skeleton.push_back({isStandard ? "mixamorig:RightEye" : "eye_R", headJoint, inModel((*eyes)[1]), ahead});
  }
  if (const auto jaw = find(Part::kJaw) < 0 ? findJaw(head) : std::nullopt) {
    const Eigen::Quaternionf along = boneRotation(inModel(jaw->to) - inModel(jaw->from), up);
    const auto hinge = static_cast<int>(skeleton.size());
    skeleton.push_back({isStandard ? "mixamorig:Jaw" : "jaw", headJoint, inModel(jaw->from), along});
    skeleton.push_back({isStandard ? "mixamorig:Jaw_End" : "jaw_end", hinge, inModel(jaw->to), along, false});
  }
  return skeleton;
}

}  // namespace marrow
