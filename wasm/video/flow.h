#pragma once

#include <optional>

#include "fit/shot.h"

namespace marrow {

// Where a patch of one shot lies in another.
struct Match {
  Vec2 place;
  // From zero to one along each direction: a plain patch fixes neither, and an edge only one.
  Eigen::Matrix2f certainty;
  float miss = 0;  // the root mean square of the colours' difference
};

// From a guess within a pixel or two (Lucas and Kanade 1981).
Match refineMatch(const Shot& from, const Vec2& place, const Shot& to, const Vec2& guess);

// The subject's optical flow between two shots, which must outlive it.
class Flow {
 public:
  Flow(const Shot& from, const Shot& to);

  // None where the place is hidden in the second shot, as far as matching back can tell.
  [[nodiscard]] std::optional<Match> follow(const Vec2& place) const;

  // In pixels: how far the fastest few parts move.
  [[nodiscard]] float speed() const;

 private:
  const Shot& from_;
  const Shot& to_;
  Image<Eigen::Vector2i> forward_;
  Image<Eigen::Vector2i> backward_;
};

}  // namespace marrow
