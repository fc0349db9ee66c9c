#include "video/fit_video.h"

#include <memory>

#include "geometry/error.h"
#include "solver/smoother.h"
#include "video/frame_evidence.h"
#include "video/letterbox.h"
#include "video/motion_priors.h"

namespace marrow {
namespace {

constexpr float kForegroundSide = 280;  // pixels; a larger foreground is scaled down to this
constexpr float kMaxPixels = 400'000;
constexpr float kMinForeground = 300;  // pixels of area
constexpr float kMinFirstOverlap = 0.75f;
constexpr float kMinOverlap = 0.6f;
constexpr size_t kLongestGap = 4;   // frames between keys
constexpr float kSlowSpeed = 0.8f;  // pixels since the last key, below which a frame needs none
constexpr float kFastSpeed = 8;
constexpr float kMaxRotation = 0.4f;  // radians a step
constexpr float kSmoothness = 300;    // on the squares of accelerations
constexpr float kLaterTrust = 0.6f;   // in a colour that the first frame did not show

// How a video's frames are read: scaled to `size`, and then without their bars.
struct Framing {
  Eigen::Vector2i size;
  Vec2 bars;
};

Framing framingOf(const Video& video) {
  const Image<Colour> first = video.read(0, false, Eigen::Vector2i::Zero());
  const Vec2 bars = findLetterbox(first);
  const Mask mask = segmentForeground(cropLetterbox(first, bars));
  Eigen::AlignedBox2f bounds;
  for (const Edge& edge : outlineOf(mask)) bounds.extend(edge.position);
  if (bounds.isEmpty() || static_cast<float>(std::ranges::count(mask.pixels, 1)) < kMinForeground) {
    throw Error(
        "NO_MATCH",
        "Its first frame shows nothing that stands out from the background. Use a video of the model on "
        "a plain background of another colour.");
  }
  const Vec2 size(first.width, first.height);
  const float zoom =
      std::min(kForegroundSide / bounds.sizes().maxCoeff(), std::sqrt(kMaxPixels / size.prod()));
  return {(zoom > 0.8f ? size : Vec2(zoom * size)).array().round().cast<int>().max(1), bars};
}

class FrameFitter {
 public:
  FrameFitter(const ProxyRig& proxyRig, const Video& video, const Terms& terms)
      : proxyRig_(proxyRig),
        video_(video),
        terms_(terms),
        framing_(framingOf(video)),
        first_(videoFrameOf(0)),
        last_(first_),
        visibility_(firstVisibility()),
        appearance_(proxyRig.points.size()),
        priors_(visibility_, terms),
        tracks_(visibility_, *first_, terms),
        smoother_(terms.has(Term::Smoothness) ? kSmoothness : 0) {}

  VideoFit follow(const Progress& progress, const KeyObserver& observer) && {
    appearance_.learn(visibility_, *first_, std::vector<float>(proxyRig_.skeleton.size(), 1));
    smoother_.add(0, priors_.last(), {});
    BoneResiduals residuals(visibility_, *first_);
    std::vector<size_t> lost;
    VideoFit videoFit;
    videoFit.camera = visibility_.camera();
    videoFit.camera.centre = framing_.size.cast<float>() / 2;
    videoFit.overlaps = {visibility_.viewpoint.overlap};
    for (size_t frame = 1, key = 0; frame < video_.count; ++frame) {
      progress(static_cast<float>(frame) / static_cast<float>(video_.count));
      const std::shared_ptr<const VideoFrame> videoFrame = videoFrameOf(frame);
      const Flow flow(*last_, *videoFrame);
      const float speed = flow.speed();
      const bool isSlow = speed < kSlowSpeed && overlapOf(last_->mask, videoFrame->mask) > 0.97f;
      if (!isSlow || frame - key == kLongestGap || frame + 1 == video_.count) {
        fitFrame(key = frame, *videoFrame, flow, speed);
        const std::vector<float> agreement = appearance_.agreement(visibility_, *videoFrame);
        learn(*videoFrame, agreement);
        residuals.add(visibility_, *videoFrame, agreement);
        if (observer) observer(priors_.last(), visibility_, agreement);
        last_ = videoFrame;
      }
      videoFit.overlaps.push_back(overlapOf(visibility_.raster.mask(), videoFrame->mask));
      if (videoFit.overlaps.back() < kMinOverlap) lost.push_back(frame);
      if (3 * lost.size() > video_.count) {
        throw Error("NO_MATCH", "The model cannot be made to match over a third of it, from frame " +
                                    std::to_string(lost[0] + 1) +
                                    ". Use a video that shows only this model, in one shot from a fixed "
                                    "camera, or cut it before that frame.");
      }
    }
    videoFit.poses = std::move(smoother_).finish();
    videoFit.poorBones = residuals.poorBones();
    if (!lost.empty()) {
      videoFit.notices.push_back(
          {"FRAMES_UNMATCHED",
           {{"count", static_cast<double>(lost.size())}, {"first", static_cast<double>(lost[0] + 1)}}});
    }
    return videoFit;
  }

 private:
  [[nodiscard]] std::shared_ptr<const VideoFrame> videoFrameOf(size_t frame) const {
    const auto read = [&](bool isDepth) {
      return cropLetterbox(video_.read(frame, isDepth, framing_.size), framing_.bars);
    };
    auto videoFrame = std::make_shared<VideoFrame>(read(false));
    if (video_.hasDepth && terms_.has(Term::Depth)) {
      videoFrame->depth = Image<float>(videoFrame->mask.width, videoFrame->mask.height, 0);
      std::ranges::transform(read(true).pixels, videoFrame->depth.pixels.begin(),
                             [](const Colour& grey) { return grey.x(); });
    }
    return videoFrame;
  }

  [[nodiscard]] Visibility firstVisibility() const {
    Visibility visibility(proxyRig_, findViewpoint(proxyRig_, *first_), first_->mask.width,
                          first_->mask.height);
    if (visibility.viewpoint.overlap < kMinFirstOverlap) {
      throw Error(
          "NO_MATCH",
          "Its first frame does not show this model from any side. The video must start with the whole "
          "model in its bind pose, on a plain background: make it from Marrow's picture.");
    }
    visibility.look(posed(bindPose(proxyRig_.skeleton)));
    return visibility;
  }

  [[nodiscard]] std::vector<Vec3> posed(const Pose& pose) const {
    return posePoints(proxyRig_.points, bonesOf(proxyRig_.skeleton, pose));
  }

  // Returns the cost about the pose that it started from.
  Quadratic step(Pose& pose, Evidence& evidence) const {
    const Bones bones = bonesOf(proxyRig_.skeleton, pose);
    const std::vector<Vec3> points = posePoints(proxyRig_.points, bones);
    std::vector<Loss> losses = evidence.losses(points);
    priors_.addToSkin(points, losses);
    Quadratic quadratic = linearise(proxyRig_.skeleton, bones, proxyRig_.points, losses);
    priors_.addToJoints(pose, quadratic);
    const Eigen::VectorXf change = Solver(quadratic.hessian).solve(quadratic.force);
    if (change.allFinite())
      pose = stepped(pose, change / std::max(1.0f, change.cwiseAbs().maxCoeff() / kMaxRotation));
    return quadratic;
  }

  void fitFrame(size_t frame, const VideoFrame& videoFrame, const Flow& flow, float speed) {
    std::vector<Correspondence> correspondences = tracks_.advance(flow, videoFrame);
    if (terms_.has(Term::Flow))
      std::ranges::copy(followFlow(visibility_, flow), std::back_inserter(correspondences));
    FrameEvidence evidence(visibility_, videoFrame, appearance_, correspondences, terms_);
    std::vector<DetailLevel> plan{{-1, 4}, {-1, 2}, {1, 2}, {1, 1.5f}, {0, 1}, {0, 1}, {0, 1}};
    if (speed > kFastSpeed) plan.insert(plan.begin() + 2, {{2, 4}, {2, 4}, {2, 3}, {2, 3}, {1, 2}, {1, 2}});
    for (int tolerance = 6; static_cast<float>(tolerance) < 2 * speed; tolerance += 2 * tolerance / 3)
      plan.insert(plan.begin(), {-1, static_cast<float>(tolerance)});
    Pose pose = priors_.expected();
    Quadratic cost;
    for (const DetailLevel& detail : plan) {
      evidence.setDetail(detail);
      cost = step(pose, evidence);
    }
    visibility_.look(posed(pose));
    priors_.advance(pose, visibility_.posed);
    smoother_.add(frame, std::move(pose), std::move(cost.hessian));
  }

  // Colours are learned only from good fits, as those of a poor one would lock its error in.
  void learn(const VideoFrame& videoFrame, std::vector<float> trusts) {
    for (float& trust : trusts) trust = kLaterTrust * std::clamp((trust - 0.4f) / 0.4f, 0.0f, 1.0f);
    appearance_.learn(visibility_, videoFrame, trusts);
  }

  const ProxyRig& proxyRig_;
  const Video& video_;
  Terms terms_;
  Framing framing_;
  std::shared_ptr<const VideoFrame> first_;
  std::shared_ptr<const VideoFrame> last_;  // of the last key
  Visibility visibility_;                   // between frames, of the last key's pose
  VideoAppearance appearance_;
  MotionPriors priors_;
  Tracks tracks_;
  Smoother smoother_;
};

}  // namespace

VideoFit fitVideo(const ProxyRig& proxyRig, const Video& video, const Terms& terms, const Progress& progress,
                  const KeyObserver& observer) {
  return FrameFitter(proxyRig, video, terms).follow(progress, observer);
}

std::vector<Vec2> jointsInFrame(const ProxyRig& proxyRig, const Camera& camera, const Pose& pose) {
  const Bones bones = bonesOf(proxyRig.skeleton, pose);
  std::vector<Vec2> positions;
  for (const Joint& joint : proxyRig.canonicalSkeleton) {
    const int fitted = proxyRig.jointMap[positions.size()];
    const Vec3 posed = fitted < 0 ? Vec3(joint.position + pose.offset) : bones[fitted] * joint.position;
    positions.emplace_back(camera.project(posed).cwiseQuotient(2 * camera.centre));
  }
  return positions;
}

}  // namespace marrow
