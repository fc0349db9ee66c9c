#include "discovery/rigid.h"

namespace marrow {

void RigidFit::add(const Vec3& from, const Vec3& to, float weight) {
  moments_ += weight * Eigen::Vector4d(to.cast<double>().homogeneous()) *
              Eigen::Vector4d(from.cast<double>().homogeneous()).transpose();
}

// Horn 1987. Squaring finds the leading eigenvector, as Eigen's solver would be large for this one use.
Eigen::Isometry3f RigidFit::motion(const Eigen::Quaternionf& usual) const {
  const double mass = moments_(3, 3) + 1e-30;
  const Eigen::Vector3d from = moments_.row(3).head<3>() / mass;
  const Eigen::Vector3d to = moments_.col(3).head<3>() / mass;
  Eigen::Matrix3d spread = moments_.topLeftCorner<3, 3>() / mass - to * from.transpose();
  spread += (0.01 * spread.norm() + 1e-7) * usual.cast<double>().matrix();
  Eigen::Matrix4d form = Eigen::Matrix4d::Zero();
  form.topLeftCorner<3, 3>() = spread + spread.transpose() - spread.trace() * Eigen::Matrix3d::Identity();
  form.col(3) << spread(2, 1) - spread(1, 2), spread(0, 2) - spread(2, 0), spread(1, 0) - spread(0, 1),
      spread.trace();
  form.row(3) = form.col(3).transpose().eval();
  form += form.norm() * Eigen::Matrix4d::Identity();
  for (int squaring = 0; squaring < 14; ++squaring) form = (form * form).normalized();
  Eigen::Index largest = 0;
  form.diagonal().maxCoeff(&largest);
  const Eigen::Quaterniond rotation(form.col(largest).normalized());
  return Eigen::Translation3f((to - rotation * from).cast<float>()) * rotation.cast<float>();
}

Pose guessPose(const Skeleton& skeleton, std::span<const SkinnedPoint> vertices,
               std::span<const Vec3> targets, std::span<const float> areas) {
  std::vector<RigidFit> fits(skeleton.size());
  RigidFit whole;
  for (size_t vertex = 0; vertex < targets.size(); ++vertex) {
    const SkinnedPoint& skinned = vertices[vertex];
    whole.add(skinned.rest, targets[vertex], areas[vertex]);
    for (const auto& [joint, amount] : skinned.influences)
      fits[joint].add(skinned.rest, targets[vertex], amount * amount * areas[vertex]);
  }
  Pose pose;
  std::vector<Eigen::Quaternionf> rotations;
  for (const Joint& joint : skeleton) {
    const bool isRoot = joint.parent < 0;
    const Eigen::Quaternionf above =
        isRoot ? Eigen::Quaternionf(whole.motion().linear()) : rotations[joint.parent];
    rotations.emplace_back(fits[rotations.size()].motion(above).linear());
    pose.rotations.push_back(isRoot ? rotations.back() : above.conjugate() * rotations.back());
  }
  const Bones bones = bonesOf(skeleton, pose);
  float area = 0;
  for (size_t vertex = 0; vertex < targets.size(); ++vertex)
    pose.offset += areas[vertex] / (area += areas[vertex]) *
                   (targets[vertex] - vertices[vertex].posed(bones) - pose.offset);
  return pose;
}

}  // namespace marrow
