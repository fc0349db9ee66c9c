#include "bindings/video_values.h"

#include "geometry/error.h"

namespace marrow::js {
namespace {

constexpr float kMaxPixels = 1 << 20;

Eigen::Vector2i sizeOf(const val& pixels) {
  return {pixels["width"].as<int>(), pixels["height"].as<int>()};
}

template <class Channel>
Image<Colour> readImage(const val& pixels, const Eigen::Vector2i& size) {
  const Eigen::Vector2i own = sizeOf(pixels);
  return imageOf<Channel>(toVector<Channel>(pixels["data"]), own, size);
}

}  // namespace

Image<Colour> toImage(const val& pixels, Eigen::Vector2i size) {
  const Vec2 own = sizeOf(pixels).cast<float>();
  if (size.isZero())
    size = (std::min(1.0f, std::sqrt(kMaxPixels / own.prod())) * own).cast<int>().cwiseMax(1);
  return pixels["data"]["BYTES_PER_ELEMENT"].as<int>() == 1 ? readImage<uint8_t>(pixels, size)
                                                            : readImage<uint16_t>(pixels, size);
}

val fromImage(const Image<Colour>& image) {
  std::vector<uint8_t> bytes;
  bytes.reserve(4 * image.pixels.size());
  for (const Colour& colour : image.pixels) {
    for (const float channel : colour)
      bytes.push_back(static_cast<uint8_t>(std::lround(255 * std::clamp(channel, 0.0f, 1.0f))));
  }
  val pixels = val::object();
  pixels.set("width", image.width);
  pixels.set("height", image.height);
  pixels.set("data", copyOf<uint8_t>(bytes));
  return pixels;
}

Video toVideo(const val& reel) {
  const auto read = [reel, first = Eigen::Vector2i(0, 0)](size_t frame, bool isDepth,
                                                          const Eigen::Vector2i& size) mutable {
    const val pixels = reel.call<val>("read", frame, isDepth);
    if (!pixels["code"].isUndefined())
      throw Error(pixels["code"].as<std::string>(), pixels["message"].as<std::string>());
    if (first.isZero()) first = sizeOf(pixels);
    if (!isDepth && sizeOf(pixels) != first) {
      throw Error("NO_MATCH",
                  "Its frame " + std::to_string(frame + 1) +
                      " is not the size of its first. Give the frames of one video, and nothing else.");
    }
    return toImage(pixels, size);
  };
  return {reel["name"].as<std::string>(), reel["fps"].as<float>(), reel["count"].as<size_t>(),
          reel["hasDepth"].isTrue(), read};
}

Progress toProgress(const val& request) {
  return [request](float share) { request.call<void>("onShare", share); };
}

}  // namespace marrow::js
