#pragma once

#include "solver/image.h"

namespace marrow {

// A pinhole camera in canonical space. Its parameters stay finite as it recedes to a parallel view.
struct Camera {
  Eigen::Matrix3f axes = Eigen::Matrix3f::Identity();  // rows: right, up, and toward the camera
  Vec2 shift = Vec2::Zero();                           // of the canonical origin from the line of sight
  float scale = 1;                                     // pixels a unit, as far off as that origin
  float nearness = 0;                                  // one over that distance
  Vec2 centre = Vec2::Zero();                          // of the image

  // From in front, turned to the body's left and then raised. Radians.
  static Eigen::Matrix3f lookingFrom(float yaw, float pitch) {
    return (Eigen::AngleAxisf(pitch, Vec3::UnitX()) * Eigen::AngleAxisf(-yaw, Vec3::UnitY())).matrix();
  }

  [[nodiscard]] Vec3 toward() const { return axes.row(2); }

  // How much larger things are at this height toward the camera. It is capped just short of the pinhole.
  [[nodiscard]] float magnification(float height) const { return 1 / std::max(1 - nearness * height, 0.05f); }

  // The position in the image, and the height toward the camera.
  [[nodiscard]] Vec3 view(const Vec3& point) const {
    const Vec3 turned = axes * point;
    const Vec2 across = scale * magnification(turned.z()) * (turned.head<2>() + shift);
    return {centre.x() + across.x(), centre.y() - across.y(), turned.z()};
  }

  [[nodiscard]] Vec2 project(const Vec3& point) const { return view(point).head<2>(); }

  // The derivative of `project`.
  [[nodiscard]] Eigen::Matrix<float, 2, 3> slope(const Vec3& point) const {
    const Vec3 seen = view(point);
    const float larger = magnification(seen.z());
    Eigen::Matrix<float, 2, 3> local;
    local << scale, 0, nearness * (seen.x() - centre.x()), 0, -scale, nearness * (seen.y() - centre.y());
    return larger * local * axes;
  }
};

}  // namespace marrow
