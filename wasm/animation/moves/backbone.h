#pragma once

#include <functional>

#include "animation/actor.h"

namespace marrow {

// A body's line from the tip of its tail to its head, wherever on that line its root lies.
class Backbone {
 public:
  struct Bone {
    int joint = 0;         // that rotates it
    Vec3 middle;           // in the neutral pose
    Vec3 forward;          // from its rear end to its front end
    float station = 0;     // of its middle: 0 at the front of the body, and 1 at the back
    bool isTrunk = false;  // between the neck and the tail
  };

  explicit Backbone(const Actor& actor);

  // Parents come first.
  [[nodiscard]] const std::vector<Bone>& bones() const { return bones_; }
  [[nodiscard]] std::vector<int> joints() const;
  [[nodiscard]] float length() const { return length_; }

  // Long and thin, with nothing to fly or to swim with.
  [[nodiscard]] bool isSerpent() const { return isSerpent_; }
  // As seen from above.
  [[nodiscard]] bool isStraight() const;

  // Rotates each bone of the trunk by a function of its position. The trunk's middle stays where it was.
  void poseTrunk(Posture& posture,
                 const std::function<Eigen::Quaternionf(const Vec3& position)>& rotation) const;

  // Gives each bone a pitch, a heading and a twist, in degrees, after straightening the line as seen from
  // above by a share. Its middle stays over the same spot.
  void undulate(Posture& posture, float straighten, const std::function<Vec3(float station)>& angles) const;

  [[nodiscard]] Vec3 middleOf(const Posture& posture, bool trunkOnly) const;

 private:
  std::vector<Bone> bones_;
  std::vector<float> headings_;  // degrees, in the neutral pose
  float length_ = 0;
  bool isSerpent_ = false;
};

}  // namespace marrow
