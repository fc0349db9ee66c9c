#include "video/letterbox.h"

namespace marrow {
namespace {

constexpr float kSameColour = 0.08f;
constexpr int kSoftEdge = 3;  // pixels that compression smears

// A bar is the corner's colour all along, and ends where a whole line is not. The foreground never fills a
// whole line.
float barAcross(const Image<Colour>& picture, bool isUpright) {
  const int lines = isUpright ? picture.width : picture.height;
  const int length = isUpright ? picture.height : picture.width;
  const auto shareUnlike = [&](int line) {
    int unlike = 0;
    for (int along = 0; along < length; ++along) {
      const Colour& colour = isUpright ? picture.near(line, along) : picture.near(along, line);
      unlike += (colour - picture.at(0, 0)).norm() > kSameColour ? 1 : 0;
    }
    return static_cast<float>(unlike) / static_cast<float>(length);
  };
  int bar = 0;
  while (2 * bar < lines && shareUnlike(bar) < 0.02f) ++bar;
  const int inner = bar + kSoftEdge;
  const bool isBar = bar > 0 && 2 * (inner + kSoftEdge) < lines && shareUnlike(inner) > 0.9f &&
                     shareUnlike(lines - 1 - inner) > 0.9f && shareUnlike(lines - 1) < 0.02f;
  return isBar ? static_cast<float>(inner) / static_cast<float>(lines) : 0;
}

}  // namespace

Vec2 findLetterbox(const Image<Colour>& picture) {
  return {barAcross(picture, true), barAcross(picture, false)};
}

Image<Colour> cropLetterbox(Image<Colour> picture, const Vec2& bars) {
  if (bars.isZero(0)) return picture;
  const Eigen::Vector2i cut =
      bars.cwiseProduct(Vec2(picture.width, picture.height)).array().ceil().cast<int>();
  Image<Colour> inner(std::max(1, picture.width - 2 * cut.x()), std::max(1, picture.height - 2 * cut.y()),
                      Colour::Zero());
  for (int y = 0; y < inner.height; ++y) {
    for (int x = 0; x < inner.width; ++x) inner.at(x, y) = picture.near(x + cut.x(), y + cut.y());
  }
  return inner;
}

}  // namespace marrow
