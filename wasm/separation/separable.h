#pragma once

#include "anatomy/skeleton.h"
#include "recognition/vertex_labels.h"
#include "skin/influences.h"

namespace marrow {

// Something that must be free to leave whatever it touches. Lengths are in the solid's voxels.
struct Separable {
  enum class Kind : uint8_t { Base, Prop, Limb };

  Kind kind = Kind::Limb;
  int joint = -1;              // a limb's first long bone, or the hand that holds a prop
  std::vector<bool> isBelow;   // by joint: whether `joint` carries it
  std::vector<bool> isBarred;  // by joint: those of other arms, which may lie near and yet lend it no weight
  std::vector<float>
      chances;             // by proxy vertex, that labels give of being this; empty where they cannot tell
  std::vector<Vec3> axis;  // from `joint` outward
  std::vector<Vec3> twinAxis;  // of a person's other leg
  float girth = 0;             // the radius of the flesh there
  float stop = 0;              // along the axis: nothing nearer to the joint is cut
  float steepest = 0;  // of its weight, over a length equal to the lever from the joint; zero for no limit
  bool isArm = false;  // which no cloth or membrane should join to anything
  bool isUnderHem =
      false;  // a foot that is joined to a robe's underside in place of a shin. All of it leaves

  // How far along the axis its nearest point is.
  [[nodiscard]] float along(const Vec3& point) const;
  // Whether both legs are in one tube at this level, as in a robe: two legs that touch have a waist between
  // them.
  [[nodiscard]] bool isWrapped(const Solid& solid, const Vec3& point) const;
  // The most by which its weight may differ between two neighbouring points.
  [[nodiscard]] float stepOver(const Vec3& one, const Vec3& other) const {
    return steepest * (other - one).norm() / std::max(((one + other) / 2 - axis[0]).norm(), 0.5f * girth);
  }
  // The log-odds that a place belongs to a limb or a prop, from its weight on `isBelow` and its labels.
  [[nodiscard]] float evidence(float share, uint32_t proxyVertex) const;
};

// Arms, forearms, legs, shins, tails and wings. The body frame's columns are the body's left, up and front.
std::vector<Separable> findLimbs(const LabelledMesh& labelled, const Skeleton& skeleton,
                                 const Eigen::Matrix3f& bodyFrame, std::span<const Influences> onProxy);

}  // namespace marrow
