#pragma once

#include <map>

#include "animation/clip.h"
#include "animation/succession.h"
#include "asset/sockets.h"
#include "geometry/mesh_changes.h"
#include "pipeline/job.h"
#include "pipeline/readiness/readiness.h"
#include "pipeline/settings.h"
#include "pose/pose.h"
#include "pose/twist.h"
#include "recognition/declared_parts.h"
#include "rig/correctives.h"
#include "rig/finish.h"
#include "skin/paint/touches.h"

// The rig as every operation takes and returns it. It is plain data that the host keeps, so joints go by
// name in whatever must survive an edit of the skeleton.
namespace marrow {

// Where a rig's skeleton came from.
enum class Origin : uint8_t {
  Fitted,        // Marrow made it for this mesh
  File,          // the model's file has it, from another program
  StandardFile,  // likewise, and it is the standard humanoid skeleton in some style
  SavedWork,     // the model's file has it, with Marrow's record
};

struct Report {
  BodyKind body = BodyKind::Creature;
  std::string plan;
  Axis up = Axis::PlusY;  // in the input's axes, like `front`
  Axis front = Axis::PlusZ;
  int joints = 0;
  double confidence = 1;  // in the skeleton and its weights together, 0 to 1
  Notices notices;
  Backend backend = Backend::Geometric;
  double seconds = 0;
};

// A `LimbChain` as callers see it. Joints go by index, or are -1.
struct RigLimb {
  LimbKind kind = LimbKind::Other;
  Side side = Side::Centre;
  int twin = -1;  // among the limbs
  std::vector<int> joints;
  int middle = -1;  // the knee or the elbow
  int end = -1;     // the foot, the hand, or else the last
};

// A `Touch` as the caller gave it, to the last digit.
struct NamedTouch {
  Touch::Kind kind = Touch::Kind::Paint;
  std::string joint;
  std::optional<Eigen::Vector3d> point;  // of a pin
  std::vector<Eigen::Vector3d> points;   // of a stroke
  std::vector<uint32_t> vertices;        // a selection, in place of either
  std::optional<double> radius;
  std::optional<double> strength;
  std::optional<bool> through;
  std::optional<bool> mirror;
};

struct NamedCorrective {
  std::string name;
  std::string joint;
  Eigen::Quaternionf rotation = Eigen::Quaternionf::Identity();
  std::vector<uint32_t> vertices;
  std::vector<Vec3> shifts;
};

struct NamedPose {
  std::map<std::string, Eigen::Quaternionf> rotations;
  std::optional<Vec3> offset;
  std::map<std::string, double> shapes;  // weights of morph targets
};

// A `Reading` as callers see it: the first four are the options that ask for it.
struct RigReading {
  BodyKind body = BodyKind::Creature;
  Axis up = Axis::PlusY;
  Axis front = Axis::PlusZ;
  std::optional<Plan> plan;
  Eigen::Matrix3f bodyFrame = Eigen::Matrix3f::Identity();  // in joint space, like the next
  Skeleton joints;
};

struct Rig {
  Skeleton joints;  // read them with `skeleton()`
  Weights weights;  // for the model's vertices, and then for those that `meshChanges` add
  std::vector<Flaw> flaws;
  std::vector<Flaw> cuts;  // where parts were cut free, by this rigging or before it was saved
  std::optional<MeshChanges> meshChanges;  // from the model's mesh to the rig's
  std::vector<Skeleton> alternatives;      // a creature's next best
  std::vector<RigReading> readings;
  std::vector<NamedTouch> touches;  // that the weights include, oldest first
  std::vector<DeclaredPart> parts;  // of the model's own vertices, oldest first
  std::vector<NamedCorrective> correctives;
  Report report;

  // These follow from the joints: see `Model::analyseJoints`.
  std::vector<Twist> twists;
  std::vector<RigLimb> limbs;
  Trunk trunk;

  Origin origin = Origin::Fitted;
  bool isEdited = false;         // whether a skeleton from the file has changed since
  bool hasGivenWeights = false;  // by an artist or by observed motion, which no network can make again
  bool isCorrected = false;      // whether a person has changed its joints or its weights
  bool isSized = false;          // whether a person chose its height, which no preset then changes
  // Of the file that it was made like.
  std::vector<Clip> borrowedClips;
  std::vector<Socket> sockets;
  std::optional<Preset> preset;             // that it was made for
  std::optional<Move> move;                 // if a rest pose or `upright` moved the mesh
  std::vector<Vec3> positions;              // after that move; empty without one
  std::optional<Eigen::Matrix3d> armature;  // the rotation and scale of a node above a given skeleton
  Eigen::Matrix3f bodyFrame = Eigen::Matrix3f::Identity();  // columns: left, up and front, in joint space
  float confidence = 1;                                     // in the skeleton alone
  std::optional<Doubt> doubt;  // the greatest about it, where that confidence is a learned chance

  // The joints with rotations of unit length, which a caller's need not have.
  [[nodiscard]] Skeleton skeleton() const;
  [[nodiscard]] FittedSkeleton fitted(bool isStandard) const;

  // `skeleton` must be `skeleton()`. It and the rig must outlive the result.
  [[nodiscard]] BoundSkeleton bound(const Skeleton& skeleton) const {
    return {skeleton, weights, move ? &*move : nullptr};
  }

  // Whether the joints are still the file's own, so that writing changes only the weights.
  [[nodiscard]] bool keepsFileSkeleton() const { return origin != Origin::Fitted && !isEdited; }
  // Whether another program made the skeleton.
  [[nodiscard]] bool isForeign() const { return origin == Origin::File || origin == Origin::StandardFile; }

  // Adds it to the report, unless that has it.
  void warn(const Notice& notice);
  void warnAll(const Notices& notices);

  // Notices, parts and touches follow their joints to the new names. `sources` gives the old index of each
  // joint, or -1. When a joint goes, a pin passes to the nearest one above.
  void replaceJoints(Skeleton others, std::span<const int> sources);
};

// For `replaceJoints`: by joint of `after`, that of `before` with its name.
std::vector<int> sourcesByName(const Skeleton& before, const Skeleton& after);

Vec3 vectorOf(Axis axis);
// The report's `up` and `front`, from a body frame.
void setAxes(Report& report, const Eigen::Matrix3f& bodyFrame);
Axis axisNearest(const Vec3& direction);

// With rotations of unit length.
Skeleton normalised(Skeleton skeleton);
Clip normalised(Clip clip);

// Throws INVALID_ARGUMENT for a corrective whose joint is absent.
std::vector<Corrective> resolveCorrectives(const Rig& rig);
// Joints that the skeleton lacks are passed over.
Pose resolvePose(const NamedPose& pose, const Skeleton& skeleton);
// The weights of the model's own shapes, without those of correctives.
std::map<std::string, float> blendWeightsOf(const NamedPose& pose);

}  // namespace marrow
