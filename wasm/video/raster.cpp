#include "video/raster.h"

namespace marrow {
namespace {

// In pixels' widths of depth. A surface may be this steep, and a step is higher.
constexpr float kSlope = 2.5f;
constexpr float kStep = 7;

float across(const Vec2& a, const Vec2& b) {
  return a.x() * b.y() - a.y() * b.x();
}

}  // namespace

void Raster::draw(const Camera& camera, std::span<const Vec3> positions,
                  std::span<const Triangle> triangles) {
  camera_ = camera;
  triangles_ = triangles;
  seen_.resize(positions.size());
  std::ranges::transform(positions, seen_.begin(),
                         [&](const Vec3& position) { return camera.view(position); });
  drawFaces(nullptr);
}

void Raster::peel() {
  const Image<float> ceiling = heights_;
  drawFaces(&ceiling);
}

void Raster::drawFaces(const Image<float>* ceiling) {
  std::ranges::fill(heights_.pixels, kNothing);
  std::ranges::fill(faces_.pixels, -1);
  std::ranges::fill(mask_.pixels, 0);
  for (int face = 0; face < std::ssize(triangles_); ++face) drawFace(face, ceiling);
}

void Raster::drawFace(int face, const Image<float>* ceiling) {
  const auto& [first, second, third] = triangles_[face];
  const Vec3& a = seen_[first];
  const Vec3 ab = seen_[second] - a;
  const Vec3 ac = seen_[third] - a;
  const float area = across(ab.head<2>(), ac.head<2>());
  if (!(std::abs(area) > 1e-9f)) return;
  const Vec2 bounds(mask_.width, mask_.height);
  const auto pixelAfter = [&](const Vec3& corner) -> Eigen::Vector2i {
    return ((a + corner).head<2>().cwiseMax(0).cwiseMin(bounds).array() + 0.5f).cast<int>();
  };
  const Eigen::Vector2i from = pixelAfter(ab.cwiseMin(ac).cwiseMin(0));
  const Eigen::Vector2i to = pixelAfter(ab.cwiseMax(ac).cwiseMax(0));
  const float each = 1 / area;
  for (int y = from.y(); y < to.y(); ++y) {
    for (int x = from.x(); x < to.x(); ++x) {
      const Vec2 position = centreOf(x, y) - a.head<2>();
      const float u = each * across(position, ac.head<2>());
      const float v = each * across(ab.head<2>(), position);
      const float height = a.z() + u * ab.z() + v * ac.z();
      if (std::min({u, v, 1 - u - v}) < -1e-5f || height <= heights_.at(x, y)) continue;
      if (ceiling != nullptr && height >= ceiling->at(x, y)) continue;
      heights_.at(x, y) = height;
      faces_.at(x, y) = face;
      mask_.at(x, y) = 1;
    }
  }
}

Vec3 Raster::cornersAt(int face, const Vec2& position) const {
  const Triangle& triangle = triangles_[face];
  const auto toCorner = [&](int corner) -> Vec2 { return seen_[triangle[corner % 3]].head<2>() - position; };
  Vec3 shares;
  for (int corner = 0; corner < 3; ++corner) {
    shares[corner] = std::abs(across(toCorner(corner + 1), toCorner(corner + 2))) *
                         camera_.magnification(seen_[triangle[corner]].z()) +
                     1e-12f;
  }
  return shares / shares.sum();
}

bool Raster::shows(const Vec3& seen) const {
  return heights_.holds(seen.head<2>(), 1) &&
         heights_.near(seen.head<2>()) < seen.z() + kSlope / camera_.scale;
}

bool Raster::showsClearly(const Vec3& seen) const {
  if (!shows(seen)) return false;
  const auto x = static_cast<int>(seen.x());
  const auto y = static_cast<int>(seen.y());
  const auto [lowest, highest] = std::minmax(
      {heights_.at(x - 1, y), heights_.at(x + 1, y), heights_.at(x, y - 1), heights_.at(x, y + 1)});
  return std::max(seen.z() - lowest, highest - seen.z()) < kStep / camera_.scale;
}

}  // namespace marrow
