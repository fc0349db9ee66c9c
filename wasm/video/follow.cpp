#include "video/follow.h"

#include <memory>

#include "fit/smoother.h"
#include "geometry/error.h"
#include "video/bars.h"
#include "video/frame_evidence.h"
#include "video/habits.h"

namespace marrow {
namespace {

constexpr float kSubjectSide = 280;  // pixels; a larger subject is scaled down to this
constexpr float kMostPixels = 400'000;
constexpr float kLeastSubject = 300;  // pixels of area
constexpr float kLeastFirstOverlap = 0.75f;
constexpr float kLeastOverlap = 0.6f;
constexpr size_t kLongestGap = 4;   // frames between keys
constexpr float kSlowSpeed = 0.8f;  // pixels since the last key, below which a frame needs none
constexpr float kFastSpeed = 8;
constexpr float kMostTurn = 0.4f;    // radians a step
constexpr float kSmoothness = 300;   // on the squares of accelerations
constexpr float kLaterTrust = 0.6f;  // in a colour that the first frame did not show

// How a video's frames are read: scaled to `size`, and then without their bars.
struct Framing {
  Eigen::Vector2i size;
  Vec2 bars;
};

Framing framingOf(const Video& video) {
  const Image<Colour> first = video.read(0, false, Eigen::Vector2i::Zero());
  const Vec2 bars = findBars(first);
  const Mask mask = findSubject(withoutBars(first, bars));
  Eigen::AlignedBox2f bounds;
  for (const Edge& edge : outlineOf(mask)) bounds.extend(edge.place);
  if (bounds.isEmpty() || static_cast<float>(std::ranges::count(mask.pixels, 1)) < kLeastSubject) {
    throw Error(
        "NO_MATCH",
        "Its first frame shows nothing that stands out from the background. Use a video of the model on "
        "a plain background of another colour.");
  }
  const Vec2 size(first.width, first.height);
  const float zoom = std::min(kSubjectSide / bounds.sizes().maxCoeff(), std::sqrt(kMostPixels / size.prod()));
  return {(zoom > 0.8f ? size : Vec2(zoom * size)).array().round().cast<int>().max(1), bars};
}

class Follower {
 public:
  Follower(const Puppet& puppet, const Video& video, const Terms& terms)
      : puppet_(puppet),
        video_(video),
        terms_(terms),
        framing_(framingOf(video)),
        first_(shotOf(0)),
        last_(first_),
        sight_(firstSight()),
        appearance_(puppet.points.size()),
        habits_(sight_, terms),
        tracks_(sight_, *first_, terms),
        smoother_(terms.has(Term::Smoothness) ? kSmoothness : 0) {}

  Followed follow(const Progress& progress, const Witness& witness) && {
    appearance_.learn(sight_, *first_, std::vector<float>(puppet_.skeleton.size(), 1));
    smoother_.add(0, habits_.last(), {});
    Misfit misfit(sight_, *first_);
    std::vector<size_t> lost;
    Followed followed;
    followed.camera = sight_.camera();
    followed.camera.centre = framing_.size.cast<float>() / 2;
    followed.overlaps = {sight_.viewpoint.overlap};
    for (size_t frame = 1, key = 0; frame < video_.count; ++frame) {
      progress(static_cast<float>(frame) / static_cast<float>(video_.count));
      const std::shared_ptr<const Shot> shot = shotOf(frame);
      const Flow flow(*last_, *shot);
      const float speed = flow.speed();
      const bool isSlow = speed < kSlowSpeed && overlapOf(last_->mask, shot->mask) > 0.97f;
      if (!isSlow || frame - key == kLongestGap || frame + 1 == video_.count) {
        fitFrame(key = frame, *shot, flow, speed);
        const std::vector<float> agreement = appearance_.agreement(sight_, *shot);
        learn(*shot, agreement);
        misfit.add(sight_, *shot, agreement);
        if (witness) witness(habits_.last(), sight_, agreement);
        last_ = shot;
      }
      followed.overlaps.push_back(overlapOf(sight_.raster.mask(), shot->mask));
      if (followed.overlaps.back() < kLeastOverlap) lost.push_back(frame);
      if (3 * lost.size() > video_.count) {
        throw Error("NO_MATCH", "The model cannot be made to match over a third of it, from frame " +
                                    std::to_string(lost[0] + 1) +
                                    ". Use a video that shows only this model, in one shot from a fixed "
                                    "camera, or cut it before that frame.");
      }
    }
    followed.poses = std::move(smoother_).finish();
    followed.poorBones = misfit.poorBones();
    if (!lost.empty()) {
      followed.warnings.push_back("The model does not match " + std::to_string(lost.size()) +
                                  " of the video's frames, from frame " + std::to_string(lost[0] + 1) +
                                  ". Check the clip there.");
    }
    return followed;
  }

 private:
  [[nodiscard]] std::shared_ptr<const Shot> shotOf(size_t frame) const {
    const auto read = [&](bool isDepth) {
      return withoutBars(video_.read(frame, isDepth, framing_.size), framing_.bars);
    };
    auto shot = std::make_shared<Shot>(read(false));
    if (video_.hasDepth && terms_.has(Term::Depth)) {
      shot->depth = Image<float>(shot->mask.width, shot->mask.height, 0);
      std::ranges::transform(read(true).pixels, shot->depth.pixels.begin(),
                             [](const Colour& grey) { return grey.x(); });
    }
    return shot;
  }

  [[nodiscard]] Sight firstSight() const {
    Sight sight(puppet_, findViewpoint(puppet_, *first_), first_->mask.width, first_->mask.height);
    if (sight.viewpoint.overlap < kLeastFirstOverlap) {
      throw Error(
          "NO_MATCH",
          "Its first frame does not show this model from any side. The video must start with the whole "
          "model in its bind pose, on a plain background: make it from Marrow's picture.");
    }
    sight.look(posed(bindPose(puppet_.skeleton)));
    return sight;
  }

  [[nodiscard]] std::vector<Vec3> posed(const Pose& pose) const {
    return poseAnchors(puppet_.points, bonesOf(puppet_.skeleton, pose));
  }

  // Returns the cost about the pose that it started from.
  Quadratic step(Pose& pose, Evidence& evidence) const {
    const Bones bones = bonesOf(puppet_.skeleton, pose);
    const std::vector<Vec3> points = poseAnchors(puppet_.points, bones);
    std::vector<Loss> losses = evidence.losses(points);
    habits_.addToSkin(points, losses);
    Quadratic quadratic = linearise(puppet_.skeleton, bones, puppet_.points, losses);
    habits_.addToJoints(pose, quadratic);
    const Eigen::VectorXf change = Solver(quadratic.hessian).solve(quadratic.force);
    if (change.allFinite())
      pose = stepped(pose, change / std::max(1.0f, change.cwiseAbs().maxCoeff() / kMostTurn));
    return quadratic;
  }

  void fitFrame(size_t frame, const Shot& shot, const Flow& flow, float speed) {
    std::vector<Lead> leads = tracks_.advance(flow, shot);
    if (terms_.has(Term::Flow)) std::ranges::copy(followFlow(sight_, flow), std::back_inserter(leads));
    FrameEvidence evidence(sight_, shot, appearance_, leads, terms_);
    std::vector<Focus> plan{{-1, 4}, {-1, 2}, {1, 2}, {1, 1.5f}, {0, 1}, {0, 1}, {0, 1}};
    if (speed > kFastSpeed) plan.insert(plan.begin() + 2, {{2, 4}, {2, 4}, {2, 3}, {2, 3}, {1, 2}, {1, 2}});
    for (int tolerance = 6; static_cast<float>(tolerance) < 2 * speed; tolerance += 2 * tolerance / 3)
      plan.insert(plan.begin(), {-1, static_cast<float>(tolerance)});
    Pose pose = habits_.expected();
    Quadratic cost;
    for (const Focus& focus : plan) {
      evidence.focusOn(focus);
      cost = step(pose, evidence);
    }
    sight_.look(posed(pose));
    habits_.advance(pose, sight_.posed);
    smoother_.add(frame, std::move(pose), std::move(cost.hessian));
  }

  // A colour taken from a poor fit would hold the fit there.
  void learn(const Shot& shot, std::vector<float> trusts) {
    for (float& trust : trusts) trust = kLaterTrust * std::clamp((trust - 0.4f) / 0.4f, 0.0f, 1.0f);
    appearance_.learn(sight_, shot, trusts);
  }

  const Puppet& puppet_;
  const Video& video_;
  Terms terms_;
  Framing framing_;
  std::shared_ptr<const Shot> first_;
  std::shared_ptr<const Shot> last_;  // of the last key
  Sight sight_;                       // between frames, of the last key's pose
  Appearance appearance_;
  Habits habits_;
  Tracks tracks_;
  Smoother smoother_;
};

}  // namespace

Followed followVideo(const Puppet& puppet, const Video& video, const Terms& terms, const Progress& progress,
                     const Witness& witness) {
  return Follower(puppet, video, terms).follow(progress, witness);
}

std::vector<Vec2> jointsInFrame(const Puppet& puppet, const Camera& camera, const Pose& pose) {
  const Bones bones = bonesOf(puppet.skeleton, pose);
  std::vector<Vec2> places;
  for (const Joint& joint : puppet.staged) {
    const int heir = puppet.heirs[places.size()];
    const Vec3 posed = heir < 0 ? Vec3(joint.position + pose.offset) : bones[heir] * joint.position;
    places.emplace_back(camera.project(posed).cwiseQuotient(2 * camera.centre));
  }
  return places;
}

}  // namespace marrow
