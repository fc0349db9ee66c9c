#include "skin/face_joints.h"

#include <Eigen/Cholesky>

#include "skeleton/standard_bones.h"
#include "skin/layout.h"
#include "skin/rays.h"

namespace marrow {
namespace {

// An eyeball's radius, of the head's width.
constexpr float kSmallestEye = 0.025f;
constexpr float kLargestEye = 0.3f;
constexpr float kMostLumpiness = 0.15f;  // of its radius
constexpr float kMouthDepth = 0.25f;     // of the head's depth
constexpr float kLeastGape = 2;          // voxels: through less, weights cannot tell the lips apart
constexpr int kProfileRays = 64;

// The surface that is nearest the head's bones, with X to its left, Y up and Z to its front, in voxels.
struct Head {
  Frame frame;  // from the solid's space
  Mesh mesh;    // every proxy vertex, but only the head's triangles
  std::vector<bool> holds;
  Box bounds;
};

Head findHead(const Solid& solid, const Layout& layout, int joint, const Vec3& up, const Vec3& front) {
  Head head{.frame = {.origin = layout.tree.place(joint)}, .mesh = {}, .holds = {}, .bounds = {}};
  head.frame.axes << up.cross(front), up, front;
  head.frame.axes = solid.proxy.frame.axes.transpose() * head.frame.axes;
  head.mesh = head.frame.enter(solid.proxy.mesh);
  for (const Vec3& point : solid.proxy.mesh.positions) {
    const auto nearest =
        std::ranges::min_element(layout.bones, {}, [&](const Bone& bone) { return bone.distance(point); });
    // A chin is often nearer to the neck's bone.
    const bool isChin = nearest->joint == layout.tree.parent(joint) &&
                        layout.names[nearest->joint].part == Part::kNeck &&
                        head.frame.enter(point).z() > solid.depthAt(head.frame.origin);
    head.holds.push_back(isChin || layout.tree.carries(joint, nearest->joint));
    if (head.holds.back()) head.bounds.extend(head.frame.enter(point));
  }
  std::erase_if(head.mesh.triangles, [&](const Triangle& triangle) {
    return std::ranges::none_of(triangle, [&](uint32_t corner) -> bool { return head.holds[corner]; });
  });
  return head;
}

struct Ball {
  Vec3 centre;
  float radius;
};

// The least-squares sphere of a shell that is a ball, or at least a deep cap of one.
std::optional<Ball> fitBall(const Mesh& mesh, const Shell& shell) {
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
  const bool isRound = std::sqrt(squares / static_cast<float>(shell.vertices.size())) < kMostLumpiness;
  if (isRound && shell.area > 2 * ball.radius * ball.radius) return ball;
  return std::nullopt;
}

// The centres of the largest matching pair of balls in the front of the head, the left one first.
std::optional<std::array<Vec3, 2>> findEyes(const Head& head, const Topology& topology) {
  const float width = head.bounds.sizes().x();
  std::vector<Ball> balls;
  for (const Shell& shell : topology.shells) {
    const std::optional<Ball> ball =
        head.holds[shell.vertices.front()] ? fitBall(head.mesh, shell) : std::nullopt;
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
    if (static_cast<float>(inside) * sizes.y() / kProfileRays < kLeastGape) continue;
    deepest = depth;
    jaw = {Vec3(0, (throat->y() + chin->y()) / 2, throat->z() - 0.1f * sizes.z()), *chin};
  }
  return jaw;
}

}  // namespace

Skeleton withFaceJoints(const Solid& solid, Skeleton skeleton, const Vec3& up, const Vec3& front) {
  const Layout layout(solid, skeleton);
  const auto find = [&](Part part) {
    const auto bone = std::ranges::find(layout.bones, part,
                                        [&](const Bone& each) { return layout.names[each.joint].part; });
    return bone == layout.bones.end() ? -1 : bone->joint;
  };
  const int headJoint = find(Part::kHead);
  if (headJoint < 0) return skeleton;
  const Head head = findHead(solid, layout, headJoint, up, front);
  if (head.bounds.isEmpty()) return skeleton;

  const bool isStandard = skeleton[headJoint].name.starts_with("mixamorig:");
  const auto inModel = [&](const Vec3& point) { return solid.proxy.frame.leave(head.frame.leave(point)); };
  if (const auto eyes = find(Part::kEye) < 0 ? findEyes(head, layout.topology) : std::nullopt) {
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
