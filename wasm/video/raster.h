#pragma once

#include <span>

#include "solver/camera.h"

namespace marrow {

// What a camera sees of a mesh at each pixel's centre.
class Raster {
 public:
  static constexpr float kNothing = -1e6f;

  Raster(int width, int height)
      : heights_(width, height, kNothing), faces_(width, height, -1), mask_(width, height, 0) {}

  // The triangles must outlive the next look at the raster.
  void draw(const Camera& camera, std::span<const Vec3> positions, std::span<const Triangle> triangles);

  // Draws again, leaving out what shows now and all in front of it.
  void peel();

  // Toward the camera.
  [[nodiscard]] const Image<float>& heights() const { return heights_; }
  // Each pixel's triangle, or -1.
  [[nodiscard]] const Image<int>& faces() const { return faces_; }
  [[nodiscard]] const Mask& mask() const { return mask_; }

  // How much each corner of a triangle counts at a place inside it, in perspective.
  [[nodiscard]] Vec3 cornersAt(int face, const Vec2& position) const;

  // Whether nothing hides a point of the surface, given as `Camera::view` gives it.
  [[nodiscard]] bool shows(const Vec3& seen) const;
  // Whether it is also clear of any step in depth, where a pixel mixes two surfaces.
  [[nodiscard]] bool showsClearly(const Vec3& seen) const;

 private:
  void drawFaces(const Image<float>* ceiling);
  void drawFace(int face, const Image<float>* ceiling);

  Camera camera_;
  std::vector<Vec3> seen_;
  std::span<const Triangle> triangles_;
  Image<float> heights_;
  Image<int> faces_;
  Mask mask_;
};

}  // namespace marrow
