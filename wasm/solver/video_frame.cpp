#include "solver/video_frame.h"

#include "geometry/disjoint_sets.h"
#include "solver/quadratic.h"

namespace marrow {
namespace {

constexpr float kMinContrast = 0.06f;
constexpr float kNoises = 3;         // how far above the background's own roughness the foreground must be
constexpr float kEdgeShare = 0.45f;  // of the contrast nearby, where a blurred edge is cut
constexpr float kMinChroma = 0.15f;  // of a background on which a shadow can be told from a grey foreground
constexpr float kDarkestShadow = 0.45f;
constexpr float kMinPart = 0.002f;  // of the foreground's area

using Terms = Eigen::Matrix<float, 6, 1>;

float medianOf(std::vector<float> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

// A quadratic in x and y for each channel.
class BackgroundModel {
 public:
  // It starts as the border's median, and is refitted to all that lies near it.
  explicit BackgroundModel(const Image<Colour>& picture) : size_(picture.width, picture.height) {
    std::vector<Eigen::Vector2i> border;
    std::vector<Eigen::Vector2i> all;
    const int stride = std::max(1, (picture.width + picture.height) / 100);
    for (int y = 0; y < picture.height; y += stride) {
      for (int x = 0; x < picture.width; x += stride) {
        all.emplace_back(x, y);
        if (!picture.holds(centreOf(x, y), static_cast<float>(2 * stride))) border.emplace_back(x, y);
      }
    }
    const auto medianAtBorder = [&](auto measure) {
      std::vector<float> values(border.size());
      std::ranges::transform(border, values.begin(), [&](const auto& at) { return measure(at.x(), at.y()); });
      return medianOf(std::move(values));
    };
    const auto miss = [&](int x, int y) { return (picture.at(x, y) - at(x, y)).norm(); };
    for (int channel = 0; channel < 4; ++channel)
      factors_(channel, 0) = medianAtBorder([&](int x, int y) { return picture.at(x, y)[channel]; });
    for (int round = 0; round < 4; ++round) {
      const float reach = std::max(kMinContrast / 2, kNoises * medianAtBorder(miss));
      std::vector<Eigen::Vector2i> near = round == 0 ? border : all;
      std::erase_if(near, [&](const auto& at) { return miss(at.x(), at.y()) > reach; });
      refit(picture, near);
    }
    noise_ = medianAtBorder(miss);
  }

  [[nodiscard]] Colour at(int x, int y) const { return factors_ * termsAt(x, y); }
  [[nodiscard]] float noise() const { return noise_; }

 private:
  [[nodiscard]] Terms termsAt(int x, int y) const {
    const Vec2 position = Vec2(x, y).cwiseQuotient(size_).array() - 0.5f;
    return {1,
            position.x(),
            position.y(),
            position.x() * position.x(),
            position.x() * position.y(),
            position.y() * position.y()};
  }

  void refit(const Image<Colour>& picture, const std::vector<Eigen::Vector2i>& positions) {
    Eigen::Matrix<float, 6, 6> gram = 1e-2f * Eigen::Matrix<float, 6, 6>::Identity();
    Eigen::Matrix<float, 6, 4> moments = Eigen::Matrix<float, 6, 4>::Zero();
    for (const Eigen::Vector2i& position : positions) {
      const Terms terms = termsAt(position.x(), position.y());
      gram += terms * terms.transpose();
      moments +=
          terms * (picture.at(position.x(), position.y()) - at(position.x(), position.y())).transpose();
    }
    factors_ += Solver(gram).solve(moments).transpose();
  }

  Vec2 size_;
  Eigen::Matrix<float, 4, 6> factors_ = Eigen::Matrix<float, 4, 6>::Zero();
  float noise_ = 0;
};

float contrastOf(const Colour& colour, Colour behind) {
  const Vec3 hue = behind.head<3>();
  if (hue.maxCoeff() - hue.minCoeff() > kMinChroma)
    behind.head<3>() *= std::clamp(colour.head<3>().dot(hue) / hue.squaredNorm(), kDarkestShadow, 1.0f);
  return (colour - behind).norm();
}

// Blur spreads the foreground over the background. Its true edge is where the contrast has fallen by half.
void trimBlur(Mask& mask, const Image<float>& contrast) {
  for (int peel = 0; peel < 4; ++peel) {
    for (const auto& [position, outward] : outlineOf(mask)) {
      const float inner =
          std::max(contrast.near(position - 1.5f * outward), contrast.near(position - 3 * outward));
      if (contrast.near(position) < kEdgeShare * inner)
        mask.at(static_cast<int>(position.x()), static_cast<int>(position.y())) = 0;
    }
  }
}

// Noise makes specks on the background, and pinholes where the foreground has its colour.
void dropSpecks(Mask& mask) {
  DisjointSets sets(mask.pixels.size());
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      const auto pixel = static_cast<uint32_t>(y * mask.width + x);
      if (x > 0 && mask.at(x - 1, y) == mask.at(x, y)) sets.join(pixel, pixel - 1);
      if (y > 0 && mask.at(x, y - 1) == mask.at(x, y)) sets.join(pixel, pixel - mask.width);
    }
  }
  const Groups parts = sets.groups();
  std::vector<float> areas(parts.count);
  for (const uint32_t part : parts.of) ++areas[part];
  const float least = std::max(4.0f, kMinPart * static_cast<float>(std::ranges::count(mask.pixels, 1)));
  for (size_t pixel = 0; pixel < mask.pixels.size(); ++pixel) {
    if (areas[parts.of[pixel]] < (mask.pixels[pixel] != 0 ? least : least / 4)) mask.pixels[pixel] ^= 1U;
  }
}

}  // namespace

Mask segmentForeground(const Image<Colour>& picture) {
  const BackgroundModel backgroundModel(picture);
  const float least = std::max(kMinContrast, kNoises * backgroundModel.noise());
  Image<float> contrast(picture.width, picture.height, 0);
  Mask mask(picture.width, picture.height, 0);
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      contrast.at(x, y) = contrastOf(picture.at(x, y), backgroundModel.at(x, y));
      mask.at(x, y) = contrast.at(x, y) > least ? 1 : 0;
    }
  }
  trimBlur(mask, contrast);
  dropSpecks(mask);
  return mask;
}

VideoFrame::VideoFrame(const Image<Colour>& picture)
    : mask(segmentForeground(picture)), outline(outlineOf(mask)), outside(distanceFrom(mask)) {
  Image<Colour> foreground = picture;
  for (size_t pixel = 0; pixel < foreground.pixels.size(); ++pixel) {
    foreground.pixels[pixel].w() = 1;
    foreground.pixels[pixel] *= mask.pixels[pixel];
  }
  levels[0] = blurred(std::move(foreground));
  for (int level = 1; level < kLevels; ++level) levels[level] = blurred(halved(levels[level - 1]));
}

Blend<Colour> VideoFrame::colourAt(const Vec2& position, int level) const {
  const float zoom = 1 / static_cast<float>(1 << level);
  const auto [value, alongX, alongY] = blendAt(levels[level], zoom * position);
  // Off the foreground the colour fades to black.
  const float each = 1 / (value.w() + 0.02f);
  Blend<Colour> own{each * value, {}, {}};
  own.alongX = zoom * each * (alongX - own.value * alongX.w());
  own.alongY = zoom * each * (alongY - own.value * alongY.w());
  return own;
}

}  // namespace marrow
