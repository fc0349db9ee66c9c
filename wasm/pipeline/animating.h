#pragma once

#include "animation/footing.h"
#include "pipeline/model.h"

// Making clips for a rig.
namespace marrow {

struct RetargetedClips {
  std::vector<Clip> clips;
  std::vector<std::string> unmapped;  // the file's bones that drive no joint
  Notices notices;
  std::vector<std::string> bones;  // all of the file's
  RoleNames clipMap;               // as it was read; empty unless it is a humanoid
};

struct PoseKey {
  float time = 0;  // seconds
  NamedPose pose;
};

// The built-in motions that suit the body, and one of them.
std::vector<std::string> listMotions(Model& model, const Rig& rig);
Clip builtInMotion(Model& model, const Rig& rig, const std::string& name, const MotionOptions& options);

// Every take of a file, or the one named.
RetargetedClips retargetFile(Model& model, const Rig& rig, ModelFile file,
                             const std::optional<std::string>& take, const MotionOptions& options);

// Which joint is each bone of a humanoid, and the rig with that corrected.
RoleNames readBoneMap(const Model& model, const Rig& rig);
Rig setBoneMap(Model& model, Rig rig, const RoleNames& map);

// A shape that a key leaves out is at the model's own weight there. Neither of these needs the rig's weights.
Clip clipFromPoses(const Model& model, const Rig& rig, const std::string& name,
                   const std::vector<PoseKey>& keys, bool loops);
// The clip with a track for each corrective.
Clip completeClip(const Rig& rig, Clip clip);

// Under the names that they get beside the file's own: see `nameNewClips`.
std::vector<Clip> nameClips(Model& model, std::vector<Clip> clips);

}  // namespace marrow
