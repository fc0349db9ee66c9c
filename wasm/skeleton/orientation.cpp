#include "skeleton/orientation.h"

#include "anatomy/standard_bones.h"

namespace marrow {
namespace {

constexpr int kPatches = 128;
constexpr int kViews = 8;
constexpr float kUsualAxis = 0.25f;  // what glTF's convention is worth, beside a sure network's one
constexpr float kUpOnAxis = 0.85f;   // cosines. A figure may lean a long way and still stand on its floor.
constexpr float kFrontOnAxis = 0.93f;
constexpr float kPlainChance = 0.95f;
constexpr float kPlainArrow = 0.86f;

// The mean over every way to reverse the axes, so that their signs do not matter.
Task<Orientation> look(const Cloud& body, const Eigen::Matrix3f& axes, Inference& inference) {
  std::vector<CloudView> views;
  for (int view = 0; view < kViews; ++view) {
    const Vec3 signs((view & 1) != 0 ? -1 : 1, (view & 2) != 0 ? -1 : 1, (view & 4) != 0 ? -1 : 1);
    views.push_back({&body, {body.frame.origin, axes * signs.asDiagonal(), body.frame.unit}});
  }
  const Tensors outputs = co_await inference.run("orient", describeClouds(views, kPatches));
  Orientation mean{Vec3::Zero(), Vec3::Zero()};
  for (int view = 0; view < kViews; ++view) {
    mean.up += views[view].frame.axes * vectorAt(outputs.at("axes"), view, 0) / kViews;
    mean.front += views[view].frame.axes * vectorAt(outputs.at("axes"), view, 1) / kViews;
    mean.humanoid += valueAt(outputs.at("kinds"), view, 0) / kViews;
    mean.object += valueAt(outputs.at("kinds"), view, 2) / kViews;
  }
  co_return mean;
}

// A second pass would not change so confident an answer.
bool isPlainHumanoid(const Orientation& seen) {
  return seen.humanoid > kPlainChance && std::min(seen.up.norm(), seen.front.norm()) > kPlainArrow;
}

// In model space.
Vec3 settle(const Vec3& guess, const Vec3& usual, const Vec3& across, float onAxis) {
  const Vec3 free = guess - guess.dot(across) * across;
  const Vec3 axis = nearestAxis(free + kUsualAxis * usual, across);
  return free.norm() > 0.5f && free.normalized().dot(axis) < onAxis ? free.normalized() : axis;
}

}  // namespace

Vec3 nearestAxis(const Vec3& direction, const Vec3& across) {
  int blocked = 0;
  across.cwiseAbs().maxCoeff(&blocked);
  Vec3 sizes = direction.cwiseAbs();
  if (!across.isZero()) sizes[blocked] = -1;
  int axis = 0;
  sizes.maxCoeff(&axis);
  return (direction[axis] < 0 ? -1.0f : 1.0f) * Vec3::Unit(axis);
}

Task<Orientation> findOrientation(const Cloud& body, Inference& inference) {
  const Orientation first = co_await look(body, body.frame.axes, inference);
  if (isPlainHumanoid(first)) co_return first;
  const Orientation second =
      co_await look(body, boneRotation(first.up, first.front).toRotationMatrix(), inference);
  co_return {(first.up + 2 * second.up) / 3, (first.front + 2 * second.front) / 3,
             (first.humanoid + 2 * second.humanoid) / 3, (first.object + 2 * second.object) / 3};
}

Eigen::Matrix3f settleBodyFrame(const Solid& solid, const Vec3& up, const Vec3& front,
                                const FitHints& hints) {
  const Eigen::Matrix3f& toModel = solid.proxy.frame.axes;
  const Vec3 settledUp =
      hints.up.value_or(settle(toModel * up, Vec3::UnitY(), hints.front.value_or(Vec3::Zero()), kUpOnAxis));
  Vec3 settledFront = hints.front.value_or(settle(toModel * front, Vec3::UnitZ(), settledUp, kFrontOnAxis));
  const Vec3 inMirror = toModel.col(0).cross(settledUp);
  if (const float agreement = inMirror.dot(settledFront);
      solid.mirrored && !hints.front && std::abs(agreement) > 0.8f)
    settledFront = agreement * inMirror;
  return toModel.transpose() * boneRotation(settledUp, settledFront).toRotationMatrix();
}

}  // namespace marrow
