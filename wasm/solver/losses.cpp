#include "solver/losses.h"

namespace marrow {
namespace {

// The Cauchy loss, from a squared residual's force and metric, by iteratively reweighted least squares.
Loss robust(float square, const Vec3& force, const Eigen::Matrix3f& metric, float tolerance) {
  const float scale = tolerance * tolerance;
  const float weight = 1 / (1 + square / scale);
  return {scale / 2 * std::log1p(square / scale), weight * force, weight * metric};
}

Loss robustInImage(const Camera& camera, const Vec3& point, float square, const Vec2& force,
                   const Eigen::Matrix2f& metric, float tolerance) {
  const Eigen::Matrix<float, 2, 3> slope = camera.slope(point);
  return robust(square, slope.transpose() * force, slope.transpose() * metric * slope, tolerance);
}

}  // namespace

Loss reprojectionLoss(const Camera& camera, const Vec3& point, const Vec2& target,
                      const Eigen::Matrix2f& certainty, float tolerance) {
  const Vec2 miss = target - camera.project(point);
  return robustInImage(camera, point, miss.dot(certainty * miss), certainty * miss, certainty, tolerance);
}

Loss outsideLoss(const Camera& camera, const Vec3& point, const VideoFrame& videoFrame, float tolerance) {
  constexpr float slack = 1;  // a point on the very outline may be a pixel from the nearest centre inside
  const auto [distance, alongX, alongY] = blendAt(videoFrame.outside, camera.project(point));
  const float miss = distance - slack;
  if (miss <= 0) return {};
  const Vec2 outward(alongX, alongY);
  return robustInImage(camera, point, miss * miss, -miss * outward, outward * outward.transpose(), tolerance);
}

Loss colourLoss(const Camera& camera, const Vec3& point, const VideoFrame& videoFrame, int level,
                const Colour& own, float tolerance) {
  const auto [seen, alongX, alongY] = videoFrame.colourAt(camera.project(point), level);
  const Vec3 miss = (own - seen).head<3>();
  Eigen::Matrix<float, 3, 2> slopes;
  slopes << alongX.head<3>(), alongY.head<3>();
  return robustInImage(camera, point, miss.squaredNorm(), slopes.transpose() * miss,
                       slopes.transpose() * slopes, tolerance);
}

Loss heightLoss(const Vec3& point, const Vec3& direction, float height, float tolerance) {
  const float miss = height - direction.dot(point);
  return robust(miss * miss, miss * direction, direction * direction.transpose(), tolerance);
}

Loss pointLoss(const Vec3& point, const Vec3& target, const Eigen::Matrix3f& metric, float tolerance) {
  const Vec3 miss = target - point;
  return robust(miss.dot(metric * miss), metric * miss, metric, tolerance);
}

}  // namespace marrow
