// Every analytic derivative of the fits, against finite differences.
#include <doctest/doctest.h>

#include <functional>
#include <random>

#include "discovery/gates.h"
#include "solver/losses.h"

namespace marrow::test {
namespace {

Camera camera() {
  return {Camera::lookingFrom(0.7f, 0.2f), {0.05f, -0.02f}, 60, 0.35f, {32, 32}};
}

Vec3 draw(std::mt19937& random, float reach) {
  std::uniform_real_distribution<float> within(-reach, reach);
  Vec3 vector;
  for (float& number : vector) number = within(random);
  return vector;
}

// A disc of waves on white.
VideoFrame discFrame() {
  Image<Colour> picture(64, 64, Colour::Ones());
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 64; ++x) {
      const Vec2 at = centreOf(x, y);
      if ((at - camera().centre).norm() > 16) continue;
      picture.at(x, y).head<3>() =
          0.4f + 0.3f * Eigen::Array3f(0.3f * at.x(), 0.4f * at.y(), 0.2f * at.sum()).sin();
    }
  }
  return VideoFrame(picture);
}

// An image's slope jumps between pixels, so a step that crosses one may disagree.
void expectForceIsSlope(const std::function<Loss(const Vec3&)>& lossAt, float reach) {
  constexpr float step = 2e-4f;
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  int pulled = 0;
  int agreed = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Vec3 point = draw(random, reach);
    const Vec3 force = lossAt(point).force;
    Vec3 slope;
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 nudge = step * Vec3::Unit(axis);
      slope[axis] = (lossAt(point + nudge).cost - lossAt(point - nudge).cost) / (2 * step);
    }
    if (force.isZero(0) && slope.isZero(0)) continue;
    ++pulled;
    agreed += (force + slope).norm() < 0.02f * slope.norm() ? 1 : 0;
  }
  CHECK(pulled > 100);
  CHECK(agreed > 0.9 * pulled);
}

// At a loss's minimum, its metric equals its Hessian.
void expectMetricIsCurvature(const std::function<Loss(const Vec3&)>& lossAt, const Vec3& least) {
  for (const Vec3& nudge : {Vec3(2e-4f, 0, 0), Vec3(1e-4f, 2e-4f, 0), Vec3(0, -1e-4f, 2e-4f)}) {
    const float rise = lossAt(least + nudge).cost + lossAt(least - nudge).cost;
    CHECK(rise / nudge.dot(lossAt(least).metric * nudge) == doctest::Approx(1).epsilon(0.03));
  }
}

}  // namespace

TEST_CASE("the loss of flow, of joint and vertex tracks, and of an outline has its true derivatives") {
  const Vec3 least(0.1f, 0.05f, -0.08f);
  const Vec2 outward = Vec2(1, 2).normalized();
  const Eigen::Matrix2f edge = outward * outward.transpose();
  for (const Eigen::Matrix2f& certainty : {edge, Eigen::Matrix2f(edge + Eigen::Matrix2f::Identity())}) {
    const auto loss = [&](const Vec3& point) {
      return reprojectionLoss(camera(), point, camera().project(least), certainty, 3);
    };
    expectForceIsSlope(loss, 0.3f);
    expectMetricIsCurvature(loss, least);
  }
}

TEST_CASE("the colour loss has its true derivatives at every level") {
  const VideoFrame videoFrame = discFrame();
  const Vec3 least(0.03f, 0.05f, -0.02f);
  for (int level = 0; level < VideoFrame::kLevels; ++level) {
    const Colour own = videoFrame.colourAt(camera().project(least), level).value;
    const auto loss = [&](const Vec3& point) {
      return colourLoss(camera(), point, videoFrame, level, own, 0.2f);
    };
    expectForceIsSlope(loss, 0.15f);
    expectMetricIsCurvature(loss, least);
  }
}

TEST_CASE("the loss for lying outside the silhouette has its true derivative") {
  const VideoFrame videoFrame = discFrame();
  expectForceIsSlope([&](const Vec3& point) { return outsideLoss(camera(), point, videoFrame, 4); }, 0.42f);
  CHECK(outsideLoss(camera(), Vec3::Zero(), videoFrame, 4).cost == 0);
}

TEST_CASE("the loss of depth, of the ground and of self-intersection has its true derivatives") {
  const auto loss = [](const Vec3& point) { return heightLoss(point, camera().toward(), 0.1f, 0.05f); };
  expectForceIsSlope(loss, 0.3f);
  expectMetricIsCurvature(loss, 0.1f * camera().toward());
}

TEST_CASE("the loss of a mesh's vertex and of a planted foot has its true derivatives") {
  const Vec3 target(0.1f, -0.2f, 0);
  const Eigen::Matrix3f metric =
      Eigen::Matrix3f::Identity() - 0.9f * camera().toward() * camera().toward().transpose();
  const auto loss = [&](const Vec3& point) { return pointLoss(point, target, metric, 0.1f); };
  expectForceIsSlope(loss, 0.3f);
  expectMetricIsCurvature(loss, target);
}

TEST_CASE("the joint count and a gate's expected loss have their true derivatives") {
  for (const auto expected : {chanceOpen, squareShut}) {
    for (const float logAlpha : {-2.4f, -0.5f, 1.0f, 2.4f}) {
      const float slope = (expected(logAlpha + 0.01f).value - expected(logAlpha - 0.01f).value) / 0.02f;
      CHECK(expected(logAlpha).slope / slope == doctest::Approx(1).epsilon(0.01));
    }
  }
  CHECK(chanceOpen(-1.599f).value == doctest::Approx(0.5).epsilon(0.001));
  CHECK(openingOf(-2.4f) == 0);
  CHECK(openingOf(Candidate::kOpen) == 1);
}

// The smoothness, limit and symmetry terms are all springs.
TEST_CASE("a cost's derivatives carry through any tree to turns, the shift and the joints' places") {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed)
  for (int trial = 0; trial < 5; ++trial) {
    constexpr int count = 6;
    Skeleton skeleton;
    Pose pose{{}, draw(random, 0.2f)};
    for (int joint = 0; joint < count; ++joint) {
      skeleton.push_back({"", static_cast<int>(random() % (joint + 1)) - 1, draw(random, 0.5f)});
      pose.rotations.push_back(fromRotationVector(draw(random, 1)));
    }
    std::vector<SkinnedPoint> skinnedPoints;
    std::vector<Vec3> offTargets;
    for (int point = 0; point < 30; ++point) {
      InfluenceMean mean;
      for (int slot = 1; slot < 5; ++slot)
        mean.add(static_cast<int>(random() % count), static_cast<float>(slot));
      skinnedPoints.push_back(skinnedPointAt(draw(random, 0.5f), mean.take()));
      offTargets.push_back(draw(random, 0.5f));
    }
    const auto costAt = [&](const Eigen::VectorXf& step, const std::vector<Vec3>& targets,
                            const Pose& usual) {
      Skeleton moved = skeleton;
      for (Eigen::Index joint = 0; joint < count; ++joint)
        moved[joint].position += step.segment<3>(3 * (count + 1 + joint));
      const Pose turned = stepped(pose, step);
      const Bones bones = bonesOf(moved, turned);
      std::vector<Loss> losses;
      for (const Vec3& posed : posePoints(skinnedPoints, bones))
        losses.push_back(pointLoss(posed, targets[losses.size()], Eigen::Matrix3f::Identity(), 1));
      Quadratic cost = linearise(moved, bones, skinnedPoints, losses, true);
      const Eigen::VectorXf back = stepBetween(turned, usual);
      for (Eigen::Index slot = 0; slot <= count; ++slot)
        cost.addSpring(slot, back.segment<3>(3 * slot), 0.5f);
      return cost;
    };
    const Eigen::VectorXf none = Eigen::VectorXf::Zero(6 * count + 3);
    const std::vector<Vec3> met = posePoints(skinnedPoints, bonesOf(skeleton, pose));
    const Quadratic far = costAt(none, offTargets, bindPose(skeleton));
    const Quadratic least = costAt(none, met, pose);
    for (Eigen::Index number = 0; number < none.size(); ++number) {
      const Eigen::VectorXf nudge = 5e-3f * Eigen::VectorXf::Unit(none.size(), number);
      const float rise = costAt(nudge, offTargets, bindPose(skeleton)).cost -
                         costAt(-nudge, offTargets, bindPose(skeleton)).cost;
      CHECK(rise / 1e-2f == doctest::Approx(-far.force[number]).epsilon(0.005));
      const Eigen::VectorXf fall = costAt(-nudge, met, pose).force - costAt(nudge, met, pose).force;
      CHECK((fall / 1e-2f - least.hessian.col(number)).norm() < 0.01f);
    }
  }
}

}  // namespace marrow::test
