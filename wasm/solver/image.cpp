#include "solver/image.h"

namespace marrow {

template <class Channel>
Image<Colour> imageOf(std::span<const Channel> rgba, const Eigen::Vector2i& own,
                      const Eigen::Vector2i& size) {
  const auto read = [&](int x, int y) {
    const Channel* pixel = &rgba[4 * (static_cast<size_t>(y) * own.x() + x)];
    constexpr float each = 1.0f / std::numeric_limits<Channel>::max();
    return Colour(each * pixel[3] * Colour(each * pixel[0], each * pixel[1], each * pixel[2], 1));
  };
  const auto overlap = [](int pixel, float from, float to) {
    return std::min(static_cast<float>(pixel + 1), to) - std::max(static_cast<float>(pixel), from);
  };
  const Vec2 ratio = own.cast<float>().cwiseQuotient(size.cast<float>());
  Image<Colour> image(size.x(), size.y(), Colour::Zero());
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const Vec2 from = Vec2(x, y).cwiseProduct(ratio);
      const Vec2 to = (from + ratio).cwiseMin(own.cast<float>());
      for (auto row = static_cast<int>(from.y()); static_cast<float>(row) < to.y(); ++row) {
        const float tall = overlap(row, from.y(), to.y()) / ratio.prod();
        for (auto column = static_cast<int>(from.x()); static_cast<float>(column) < to.x(); ++column)
          image.at(x, y) += tall * overlap(column, from.x(), to.x()) * read(column, row);
      }
    }
  }
  return image;
}

template Image<Colour> imageOf(std::span<const uint8_t>, const Eigen::Vector2i&, const Eigen::Vector2i&);
template Image<Colour> imageOf(std::span<const uint16_t>, const Eigen::Vector2i&, const Eigen::Vector2i&);

Image<Colour> halved(const Image<Colour>& image) {
  Image<Colour> half((image.width + 1) / 2, (image.height + 1) / 2, Colour::Zero());
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) half.at(x / 2, y / 2) += 0.25f * image.at(x, y);
  }
  return half;
}

Image<Colour> blurred(Image<Colour> image) {
  Image<Colour> across = image;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 1; x + 1 < image.width; ++x)
      across.at(x, y) = 0.5f * image.at(x, y) + 0.25f * (image.at(x - 1, y) + image.at(x + 1, y));
  }
  for (int y = 1; y + 1 < image.height; ++y) {
    for (int x = 0; x < image.width; ++x)
      image.at(x, y) = 0.5f * across.at(x, y) + 0.25f * (across.at(x, y - 1) + across.at(x, y + 1));
  }
  return image;
}

// Two chamfer sweeps (Borgefors 1986), which are within 8% of the straight line.
Image<float> distanceFrom(const Mask& mask) {
  constexpr float diagonal = 1.41f;
  Image<float> distance(mask.width, mask.height, 0);
  const auto far = static_cast<float>(mask.width + mask.height);
  std::ranges::transform(mask.pixels, distance.pixels.begin(),
                         [&](uint8_t isSet) { return isSet != 0 ? 0 : far; });
  for (int sweep = 0; sweep < 2; ++sweep) {
    for (int y = 0; y < mask.height; ++y) {
      for (int x = 0; x < mask.width; ++x) {
        float& here = distance.at(x, y);
        if (here == 0) continue;
        const float straight = std::min(distance.near(x - 1, y), distance.near(x, y - 1));
        const float slanted = std::min(distance.near(x - 1, y - 1), distance.near(x + 1, y - 1));
        here = std::min({here, straight + 1, slanted + diagonal});
      }
    }
    std::ranges::reverse(distance.pixels);
  }
  return distance;
}

float overlapOf(const Mask& a, const Mask& b) {
  int both = 0;
  int either = 0;
  for (size_t pixel = 0; pixel < a.pixels.size(); ++pixel) {
    both += a.pixels[pixel] & b.pixels[pixel];
    either += a.pixels[pixel] | b.pixels[pixel];
  }
  return static_cast<float>(both) / static_cast<float>(std::max(either, 1));
}

std::vector<Edge> outlineOf(const Mask& mask) {
  constexpr int reach = 2;
  std::vector<Edge> outline;
  for (int y = reach; y < mask.height - reach; ++y) {
    for (int x = reach; x < mask.width - reach; ++x) {
      if (mask.at(x, y) == 0 ||
          (mask.at(x - 1, y) & mask.at(x + 1, y) & mask.at(x, y - 1) & mask.at(x, y + 1)) != 0)
        continue;
      Vec2 inward = Vec2::Zero();
      for (int down = -reach; down <= reach; ++down) {
        for (int right = -reach; right <= reach; ++right) {
          if (mask.at(x + right, y + down) != 0)
            inward += Vec2(right, down) / (1 + right * right + down * down);
        }
      }
      if (inward.norm() > 0.3f) outline.push_back({centreOf(x, y), -inward.normalized()});
    }
  }
  return outline;
}

}  // namespace marrow
