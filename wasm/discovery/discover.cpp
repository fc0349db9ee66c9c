#include "discovery/discover.h"

#include "discovery/dense_tree.h"
#include "discovery/gates.h"
#include "discovery/merge.h"
#include "discovery/name_joints.h"
#include "discovery/point_evidence.h"
#include "discovery/rigid.h"
#include "geometry/error.h"
#include "skin/transfer.h"
#include "video/fit_video.h"

namespace marrow {
namespace {

// Lengths are shares of the body's size.
constexpr size_t kMaxStudied = 24;  // frames
constexpr float kMinMotion = 3e-4f;
constexpr float kMinExplained = 0.6f;
constexpr int kRounds = 16;
constexpr int kCheapRounds = 7;
constexpr int kSettlingRounds = 2;
constexpr size_t kSprouts = 5;         // joints tried at a time
constexpr float kTolerance = 0.5f;     // of the motion
constexpr float kWorthwhile = 0.025f;  // of the motion: by how much a joint must lower the residual
constexpr float kGrain = 0.1f;         // of the motion
constexpr float kVideoGrain = 0.006f;
constexpr float kDepthUncertainty = 0.97f;
constexpr float kSpacing = 0.045f;
constexpr float kVideoSpacing = 0.06f;
constexpr float kVideoNoise = 0.15f;  // pixels

Progress part(const Progress& whole, float from, float to) {
  return [=](float share) { whole(from + share * (to - from)); };
}

Error stillness() {
  return {"NO_CLIP",
          "Nothing in its motion bends: the body keeps still or moves as one piece. Give poses or a video in "
          "which its limbs move."};
}

// One frame's targets, before frames are selected.
struct FrameTargets {
  std::vector<Vec3> targets;
  std::vector<float> weights;
  Eigen::Matrix3f metric = Eigen::Matrix3f::Identity();
  Pose pose;
};

// Farthest-point selection of frames, starting from the bind pose, after removing each frame's rigid motion.
// `motion` becomes their root mean square distance from the bind pose.
std::vector<size_t> chooseVaried(const Observations& observations, const GatedRig& rig,
                                 std::span<const FrameTargets> candidateFrames, float& motion) {
  const size_t stride = rig.vertexCount() / 400 + 1;
  const auto rows = static_cast<Eigen::Index>(3 * (rig.vertexCount() / stride + 1));
  Eigen::MatrixXf shapes = Eigen::MatrixXf::Zero(rows, std::ssize(candidateFrames));
  for (Eigen::Index frame = 0; frame < shapes.cols(); ++frame) {
    const std::vector<Vec3>& targets = candidateFrames[frame].targets;
    RigidFit fit;
    for (size_t vertex = 0; vertex < targets.size(); vertex += stride)
      fit.add(targets[vertex], rig.points[vertex].rest, observations.areas[vertex]);
    const Eigen::Isometry3f back = fit.motion();
    for (size_t vertex = 0; vertex < targets.size(); vertex += stride) {
      shapes.col(frame).segment<3>(static_cast<Eigen::Index>(3 * (vertex / stride))) =
          std::sqrt(static_cast<float>(stride) * observations.areas[vertex]) *
          (back * targets[vertex] - rig.points[vertex].rest);
    }
  }
  Eigen::VectorXf gaps = shapes.colwise().squaredNorm();
  std::vector<size_t> chosen;
  float squares = 0;
  for (Eigen::Index frame = 0;
       chosen.size() < kMaxStudied && gaps.maxCoeff(&frame) > kMinMotion * kMinMotion;) {
    chosen.push_back(frame);
    squares += shapes.col(frame).squaredNorm();
    gaps = gaps.cwiseMin((shapes.colwise() - shapes.col(frame)).colwise().squaredNorm().transpose());
  }
  if (chosen.empty()) throw stillness();
  motion = std::sqrt(squares / static_cast<float>(chosen.size()));
  return chosen;
}

// The price starts low, so that joints are pruned a few at a time while the others move to compensate.
// Returns the share of the motion that is explained.
float prune(const Observations& observations, GatedRig& rig, float motion, const Progress& progress) {
  const auto settle = [&](int steps) {
    float total = 0;
    for (size_t frame = 0; frame < observations.frames.size(); ++frame)
      total += settlePose(observations, rig, *observations.frames[frame], rig.poses[frame], steps);
    return std::sqrt(2 * total / static_cast<float>(observations.frames.size())) / motion;
  };
  float left = settle(4);
  for (int round = 0; round < kRounds; ++round) {
    progress(std::sqrt(static_cast<float>(round) / kRounds));
    if (observations.isExact && round >= 3 && round < kRounds - 5 && round % 2 == 1)
      growJoints(observations, rig, kSprouts);
    stepWeights(observations, rig);
    if (round > 1) stepJoints(observations, rig);
    if (round < kRounds - kSettlingRounds) {
      std::vector<Quadratic> costs;
      costs.reserve(observations.frames.size());
      for (size_t frame = 0; frame < observations.frames.size(); ++frame)
        costs.push_back(costOf(observations, rig, *observations.frames[frame], rig.poses[frame]));
      const float discount = std::pow(0.6f, static_cast<float>(std::max(0, kCheapRounds - round)));
      rig.remove(stepGates(rig, costs, discount * observations.price));
    }
    if (round == kRounds - 5 || round == kRounds - 3) {
      settle(3);
      mergeJoints(observations, rig);
    }
    left = settle(3);
  }
  if (rig.skeleton.size() == 1) throw stillness();
  return std::max(0.0f, 1 - left);
}

// `noise` is the residual over the whole body that the frames' own errors could hide.
Discovered discover(const DiscoveryInput& input, Observations& observations, GatedRig& rig,
                    std::span<const FrameTargets> candidateFrames, float noise, const Progress& progress) {
  float motion = 0;
  for (const size_t frame : chooseVaried(observations, rig, candidateFrames, motion)) {
    const FrameTargets& candidateFrame = candidateFrames[frame];
    const std::vector<float>& weights = observations.isExact ? observations.areas : candidateFrame.weights;
    observations.frames.push_back(std::make_unique<PointEvidence>(
        candidateFrame.targets, weights, candidateFrame.metric, kTolerance * motion));
    rig.poses.push_back(observations.isExact
                            ? guessPose(rig.skeleton, rig.points, candidateFrame.targets, observations.areas)
                            : candidateFrame.pose);
  }
  const float worthwhile = std::max(kWorthwhile * motion, noise) * std::pow(2.0f, -input.detail);
  observations.price = static_cast<float>(observations.frames.size()) * worthwhile * worthwhile / 2;
  observations.grain = observations.isExact ? kGrain * motion : kVideoGrain;
  const float explained = prune(observations, rig, motion, progress);
  Discovered found = nameJoints(input, observations, rig);
  found.explained = explained;
  if (explained < kMinExplained) found.notices.push_back({"MOTION_UNEXPLAINED"});
  return found;
}

ProxyRig proxyRigOf(const DiscoveryInput& input, const GatedRig& rig) {
  Skeleton skeleton = rig.skeleton;
  for (Joint& joint : skeleton) joint.position = input.canonicalProxy.frame.leave(joint.position);
  std::vector<Influences> onVertices(rig.vertexCount());
  for (size_t vertex = 0; vertex < onVertices.size(); ++vertex) onVertices[vertex] = rig.points[vertex].all();
  return {input.canonicalProxy, std::move(skeleton), onVertices};
}

VideoFit followNamed(const ProxyRig& proxyRig, const Video& video, const Progress& progress,
                     const KeyObserver& observer = {}) {
  try {
    return fitVideo(proxyRig, video, {}, progress, observer);
  } catch (const Error& error) {
    throw Error(error.code(), "The video \"" + video.name + "\" cannot be used. " + error.what());
  }
}

// A vertex is weighted by its visibility and by its bone's colour agreement. Its depth is the fit's estimate.
FrameTargets glanceAt(const Observations& observations, const Pose& pose, const Visibility& visibility,
                      std::span<const float> agreement) {
  const ProxyRig& proxyRig = visibility.proxyRig;
  const Vec3 toward = visibility.camera().toward();
  FrameTargets candidateFrame{
      {visibility.posed.begin(), visibility.posed.begin() + std::ssize(observations.areas)},
      observations.areas,
      Eigen::Matrix3f::Identity() - kDepthUncertainty * toward * toward.transpose(),
      bindPose(proxyRig.canonicalSkeleton)};
  for (size_t vertex = 0; vertex < candidateFrame.targets.size(); ++vertex) {
    const float trust = agreement[proxyRig.points[vertex].owner()];
    candidateFrame.weights[vertex] *=
        visibility.raster.shows(visibility.camera().view(candidateFrame.targets[vertex])) ? 2 * trust * trust
                                                                                          : 0.02f;
  }
  for (size_t joint = 0; joint < pose.rotations.size(); ++joint)
    candidateFrame.pose.rotations[proxyRig.sources[joint]] = pose.rotations[joint];
  candidateFrame.pose.offset = pose.offset;
  return candidateFrame;
}

}  // namespace

std::vector<uint32_t> findTrackedVertices(const Mesh& mesh, const Proxy& proxy) {
  std::vector<uint32_t> trackedVertices(proxy.mesh.positions.size());
  std::vector<float> gaps(trackedVertices.size(), std::numeric_limits<float>::infinity());
  for (const Triangle& triangle : mesh.triangles) {
    for (const uint32_t vertex : triangle) {
      const uint32_t own = proxy.vertexOf[vertex];
      const float gap = (proxy.frame.enter(mesh.positions[vertex]) - proxy.mesh.positions[own]).squaredNorm();
      if (gap < gaps[own]) std::tie(gaps[own], trackedVertices[own]) = std::pair(gap, vertex);
    }
  }
  return trackedVertices;
}

Discovered discoverRig(const DiscoveryInput& input, std::span<const Sequence> sequences,
                       const Progress& progress) {
  const Frame& canonical = input.canonicalProxy.frame;
  GatedRig rig = buildDenseTree(input.mesh, input.solid, input.geometric, input.canonicalProxy, kSpacing);
  const std::vector<uint32_t> trackedVertices = findTrackedVertices(input.mesh, input.canonicalProxy);
  for (size_t vertex = 0; vertex < trackedVertices.size(); ++vertex)
    rig.points[vertex].rest = canonical.enter(input.mesh.positions[trackedVertices[vertex]]);
  std::vector<FrameTargets> candidateFrames;
  for (const Sequence& sequence : sequences) {
    for (const std::vector<Vec3>& frame : sequence.frames) {
      candidateFrames.emplace_back().targets = frame;
      for (Vec3& target : candidateFrames.back().targets) target = canonical.enter(target);
    }
  }
  Observations observations(input.canonicalProxy.mesh);
  observations.isExact = true;
  Discovered found =
      discover(input, observations, rig, candidateFrames, kMinMotion / 4, part(progress, 0, 0.9f));

  size_t done = 0;
  for (const Sequence& sequence : sequences) {
    std::vector<Pose>& take = found.takes.emplace_back();
    for (const FrameTargets& candidateFrame :
         std::span(candidateFrames).subspan(done, sequence.frames.size())) {
      PointEvidence frame(candidateFrame.targets, observations.areas, candidateFrame.metric, 1);
      take.push_back(guessPose(rig.skeleton, rig.points, candidateFrame.targets, observations.areas));
      settlePose(observations, rig, frame, take.back(), 6);
      progress(0.9f + 0.1f * static_cast<float>(++done) / static_cast<float>(candidateFrames.size()));
    }
  }
  return found;
}

// The dense tree is fitted to each video first, and the fitted vertex positions become the evidence.
Discovered discoverRig(const DiscoveryInput& input, std::span<const Video> videos, const Progress& progress) {
  GatedRig rig =
      buildDenseTree(input.mesh, input.solid, input.geometric, input.canonicalProxy, kVideoSpacing);
  Observations observations(input.canonicalProxy.mesh);
  const auto share = [&](float from, float to, size_t video) {
    const float each = (to - from) / static_cast<float>(videos.size());
    return part(progress, from + each * static_cast<float>(video),
                from + each * static_cast<float>(video + 1));
  };
  std::vector<FrameTargets> candidateFrames;
  float pixel = 0;
  const ProxyRig dense = proxyRigOf(input, rig);
  for (size_t video = 0; video < videos.size(); ++video) {
    followNamed(dense, videos[video], share(0, 0.45f, video),
                [&](const Pose& pose, const Visibility& visibility, std::span<const float> agreement) {
                  candidateFrames.push_back(glanceAt(observations, pose, visibility, agreement));
                  pixel = std::max(pixel, 1 / visibility.camera().scale);
                });
  }
  Discovered found =
      discover(input, observations, rig, candidateFrames, kVideoNoise * pixel, part(progress, 0.45f, 0.7f));

  const ProxyRig pruned(input.canonicalProxy, found.skeleton,
                        gatherWeights(input.canonicalProxy, found.weights));
  found.sources = pruned.sources;
  for (size_t video = 0; video < videos.size(); ++video) {
    VideoFit videoFit = followNamed(pruned, videos[video], share(0.7f, 1, video));
    found.takes.push_back(std::move(videoFit.poses));
    for (const Notice& notice : videoFit.notices)
      found.notices.emplace_back(notice).values["video"] = videos[video].name;
  }
  return found;
}

}  // namespace marrow
