#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "geometry/mesh.h"

// Positions in an image are in pixels from its top left corner, so the first pixel's centre is at (0.5, 0.5).
namespace marrow {

using Vec2 = Eigen::Vector2f;
using Colour = Eigen::Vector4f;  // red, green, blue and alpha, from 0 to 1

template <class T>
struct Image {
  int width = 0;
  int height = 0;
  std::vector<T> pixels;

  Image() = default;
  Image(int columns, int rows, const T& fill)
      : width(columns), height(rows), pixels(static_cast<size_t>(columns) * rows, fill) {}

  [[nodiscard]] T& at(int x, int y) { return pixels[static_cast<size_t>(y) * width + x]; }
  [[nodiscard]] const T& at(int x, int y) const { return pixels[static_cast<size_t>(y) * width + x]; }

  // These take the nearest pixel for a position outside.
  [[nodiscard]] const T& near(int x, int y) const {
    return at(std::clamp(x, 0, width - 1), std::clamp(y, 0, height - 1));
  }
  [[nodiscard]] const T& near(const Vec2& position) const {
    const Vec2 inside = position.cwiseMax(0).cwiseMin(Vec2(width - 1, height - 1));
    return near(static_cast<int>(inside.x()), static_cast<int>(inside.y()));
  }

  [[nodiscard]] bool holds(const Vec2& position, float margin = 0) const {
    return position.minCoeff() >= margin && (Vec2(width, height) - position).minCoeff() > margin;
  }
};

inline Vec2 centreOf(int x, int y) {
  return {static_cast<float>(x) + 0.5f, static_cast<float>(y) + 0.5f};
}

// A bilinear blend, and its derivatives.
template <class T>
struct Blend {
  T value;
  T alongX;
  T alongY;
};

template <class T>
Blend<T> blendAt(const Image<T>& image, const Vec2& position) {
  const Vec2 corner = position.cwiseMax(-1).cwiseMin(Vec2(image.width + 1, image.height + 1)).array() - 0.5f;
  const int x = static_cast<int>(std::floor(corner.x()));
  const int y = static_cast<int>(std::floor(corner.y()));
  const Vec2 share = corner - Vec2(x, y);
  const T& topLeft = image.near(x, y);
  const T& bottomLeft = image.near(x, y + 1);
  const T acrossTop = image.near(x + 1, y) - topLeft;
  const T acrossBottom = image.near(x + 1, y + 1) - bottomLeft;
  const T top = topLeft + share.x() * acrossTop;
  const T down = bottomLeft + share.x() * acrossBottom - top;
  return {top + share.y() * down, acrossTop + share.y() * (acrossBottom - acrossTop), down};
}

// From rows of RGBA, in 8 or 16 bits. Each pixel is the mean of the source's area that it covers. Colours are
// multiplied by alpha, as what lies under a clear pixel means nothing.
template <class Channel>
Image<Colour> imageOf(std::span<const Channel> rgba, const Eigen::Vector2i& own, const Eigen::Vector2i& size);

Image<Colour> halved(const Image<Colour>& image);

// By the binomial kernel of three taps.
Image<Colour> blurred(Image<Colour> image);

using Mask = Image<uint8_t>;

// How far each pixel is from the nearest one that is set.
Image<float> distanceFrom(const Mask& mask);

// Intersection over union, of two masks of one size.
float overlapOf(const Mask& a, const Mask& b);

struct Edge {
  Vec2 position;  // the centre of a pixel just inside
  Vec2 outward;   // unit
};

// Without the parts that the image's border cuts.
std::vector<Edge> outlineOf(const Mask& mask);

}  // namespace marrow
