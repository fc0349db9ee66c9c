#include "skeleton/settle.h"

#include "skeleton/medial/centre_lines.h"

namespace marrow {
namespace {

constexpr float kMaxCentring = 1.5f;     // in uncertainties: a skirt's middle is not the knee
constexpr float kMaxMismatch = 0.05f;    // of the body's size, between a joint and its twin's image
constexpr float kMaxUnevenness = 0.25f;  // of a bone's length; beyond it, the sides really differ
constexpr float kMinBend = 0.012f;       // of the limb's length: how far a hinge stands off its line
constexpr float kMaxOverbend = 0.06f;    // the same; beyond it, the limb really bends backward

// A bone is as long as its twin in any pose. The less certain of its joints moves more.
void matchLengths(Landmarks& landmarks, const std::string& name) {
  const int left = findStandardBone("Left" + name);
  const std::array<int, 2> pair{left, standardBones()[left].twin};
  const auto reach = [&](int bone) -> Vec3 {
    return landmarks.bones[bone + 1].position - landmarks.bones[bone].position;
  };
  const auto slack = [&](int bone) {
    return landmarks.bones[bone].uncertainty * landmarks.bones[bone].uncertainty + 1e-6f;
  };
  const float excess = reach(pair[0]).norm() - reach(pair[1]).norm();
  if (std::abs(excess) > kMaxUnevenness * reach(pair[0]).norm()) return;
  const float step = excess / (slack(pair[0]) + slack(pair[0] + 1) + slack(pair[1]) + slack(pair[1] + 1));
  for (const int bone : pair) {
    const Vec3 shrink = (bone == left ? step : -step) * reach(bone).normalized();
    landmarks.bones[bone].position += slack(bone) * shrink;
    landmarks.bones[bone + 1].position -= slack(bone + 1) * shrink;
  }
}

// Limb by limb, since one arm may be posed on a body that is otherwise symmetric.
void matchTwins(const Solid& solid, Landmarks& landmarks, const std::string& from, const std::string& to) {
  const std::vector<StandardBone>& standard = standardBones();
  const int first = findStandardBone(from);
  std::vector<Landmark> means;
  int lost = 0;
  for (int bone = first; bone <= findStandardBone(to); ++bone) {
    const Landmark& own = landmarks.bones[bone];
    const Landmark& twin = landmarks.bones[standard[bone].twin];
    if ((own.position - reflected(twin.position)).norm() > kMaxMismatch * solid.size) return;
    const Vec3& mean =
        means.emplace_back(blend(own, {reflected(twin.position), reflected(twin.facing), twin.uncertainty}))
            .position;
    const bool wereInside = solid.depthAt(own.position) > 1 && solid.depthAt(twin.position) > 1;
    lost += wereInside && (solid.depthAt(mean) == 0 || solid.depthAt(reflected(mean)) == 0) ? 1 : 0;
  }
  if (lost > 1) return;
  for (int bone = first; const Landmark& mean : means) {
    landmarks.bones[standard[bone].twin] = {reflected(mean.position), reflected(mean.facing),
                                            mean.uncertainty};
    landmarks.bones[bone++] = mean;
  }
}

// An IK solver bends a hinge the way it already leans.
void lean(const Vec3& root, Vec3& hinge, const Vec3& end, const Vec3& point) {
  const Vec3 line = end - root;
  const Vec3 outward = line.cross(point).cross(line).normalized();
  const float standOff = (hinge - root).dot(outward);
  const float least = kMinBend * line.norm();
  if (standOff < least && standOff > -kMaxOverbend * line.norm()) hinge += (least - standOff) * outward;
}

}  // namespace

void moveInside(const Solid& solid, Landmark& joint) {
  if (solid.depthAt(joint.position) > 0) return;
  const int reach = std::min(static_cast<int>(2 * joint.uncertainty) + 1, 12);
  Vec3 best = Vec3::Zero();
  float most = std::numeric_limits<float>::lowest();
  for (int x = -reach; x <= reach; ++x) {
    for (int y = -reach; y <= reach; ++y) {
      for (int z = -reach; z <= reach; ++z) {
        const Vec3 step = Eigen::Vector3i(x, y, z).cast<float>();
        const float depth = solid.depthAt(joint.position + step);
        if (const float worth = std::min(depth, 2.0f) - 0.9f * step.norm(); depth > 0 && worth > most) {
          best = step;
          most = worth;
        }
      }
    }
  }
  joint.position += best;
}

void centreInLimb(const Solid& solid, Landmark& joint, const Vec3& before, const Vec3& after) {
  const Vec3 tangent =
      ((joint.position - before).normalized() + (after - joint.position).normalized()).normalized();
  const Vec3 middle = middleOfSection(solid, joint.position, tangent);
  if ((middle - joint.position).norm() < kMaxCentring * joint.uncertainty) joint.position = middle;
}

void settleLandmarks(const Solid& solid, const Eigen::Matrix3f& bodyFrame, Landmarks& landmarks) {
  for (int pass = 0; pass < 3; ++pass) {
    for (const char* name : {"Arm", "ForeArm", "UpLeg", "Leg"}) matchLengths(landmarks, name);
  }
  for (Landmark& joint : landmarks.bones) moveInside(solid, joint);
  for (const std::string& side : sides()) {
    const auto at = [&](const char* name) -> Landmark& { return landmarks[side + name]; };
    centreInLimb(solid, at("ForeArm"), at("Arm").position, at("Hand").position);
    centreInLimb(solid, at("Hand"), at("ForeArm").position, at("HandMiddle1").position);
    centreInLimb(solid, at("Leg"), at("UpLeg").position, at("Foot").position);
  }
  if (solid.mirrored && std::abs(bodyFrame(0, 0)) > 0.95f) {
    matchTwins(solid, landmarks, "Hips", "HeadTop_End");
    matchTwins(solid, landmarks, "LeftShoulder", "LeftHand");
    matchTwins(solid, landmarks, "LeftHand", "LeftHandPinky4");
    matchTwins(solid, landmarks, "LeftUpLeg", "LeftToe_End");
  }
  for (const std::string& side : sides()) {
    const auto at = [&](const char* name) -> Vec3& { return landmarks[side + name].position; };
    const Vec3 back = (at("Hand") - at("Arm")).cross(landmarks[side + "Arm"].facing);
    lean(at("Arm"), at("ForeArm"), at("Hand"), side == sides()[0] ? back : -back);
    lean(at("UpLeg"), at("Leg"), at("Foot"),
         landmarks[side + "UpLeg"].facing + landmarks[side + "Leg"].facing);
  }
}

}  // namespace marrow
