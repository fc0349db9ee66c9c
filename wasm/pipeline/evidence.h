#pragma once

#include <variant>

#include "pipeline/model.h"
#include "solver/image.h"

// Motion as evidence: a picture for a video generator, following a video, and discovering a rig.
namespace marrow {

// Rows of RGBA from the top.
struct Pixels {
  using Channels = std::variant<std::vector<uint8_t>, std::vector<uint16_t>>;

  int width = 0;
  int height = 0;
  Channels data;
};

// A host must throw nothing through the core, so it returns an error's code and message.
struct FrameResult {
  std::optional<Pixels> pixels;
  std::string code;
  std::string message;
};

// A video that the host decodes a frame at a time.
struct VideoSource {
  std::string name;
  float fps = 30;
  size_t count = 0;
  bool hasDepth = false;
  std::function<FrameResult(size_t frame, bool isDepth)> read;
};

struct ReferencePicture {
  Pixels pixels;
  Notices notices;
};

// A place on a bone along which the fit stayed poor.
struct JointSuggestion {
  std::string parent;
  std::string child;
  Vec3 position = Vec3::Zero();
};

struct FollowedVideo {
  Clip clip;
  std::vector<std::vector<Vec2>> overlay;  // by frame and joint, in shares of the width and height
  std::vector<float> overlap;              // by frame, of the two outlines
  std::vector<JointSuggestion> suggestions;
  Notices notices;
};

// With neither frames nor videos, the evidence is the model's own animations.
struct MotionEvidence {
  std::vector<std::vector<Vec3>> frames;  // from `readTrackedPositions`
  float fps = 30;
  std::vector<VideoSource> videos;
};

struct DiscoveredRig {
  Rig rig;
  std::vector<Clip> clips;
};

// `texture` decodes the picture of an id.
ReferencePicture renderPicture(Model& model, const Rig& rig, int size,
                               const std::function<std::optional<Pixels>(int id)>& texture);

// `without` names the terms to leave out of the fit.
FollowedVideo followVideo(Model& model, Job& job, const Rig& rig, const VideoSource& source,
                          const std::vector<std::string>& without);

// The few thousand vertices that discovery tracks, and where another file of the same mesh has them.
std::vector<uint32_t> listTrackedVertices(Model& model, RigSettings settings);
std::vector<Vec3> readTrackedPositions(const Model& model, ModelFile file,
                                       const std::vector<uint32_t>& vertices);
// It uses no network, whatever the settings' method.
DiscoveredRig discover(Model& model, Job& job, MotionEvidence evidence, RigSettings settings);

}  // namespace marrow
