#include "video/tracks.h"

namespace marrow {
namespace {

constexpr size_t kFlowCorrespondences = 1200;
constexpr size_t kVertexTracks = 300;
constexpr float kMinFacing = 0.3f;
constexpr float kFlowWeight = 0.03f;  // for each pixel of area
constexpr float kVertexWeight = 1;
constexpr float kJointWeight = 0.5f;
constexpr float kMaxResidual = 0.08f;  // in colour, of a patch that still matches

}  // namespace

std::vector<Correspondence> followFlow(const Visibility& last, const Flow& flow) {
  std::vector<Correspondence> correspondences;
  const size_t stride = last.visibleSamples.size() / kFlowCorrespondences + 1;
  for (size_t at = 0; at < last.visibleSamples.size(); at += stride) {
    const auto& [point, position, facing, isClear] = last.visibleSamples[at];
    const std::optional<Match> match = facing > kMinFacing ? flow.follow(position) : std::nullopt;
    if (!match) continue;
    const float uncertainty = match->miss / kMaxResidual;
    const float area = static_cast<float>(stride) * last.sampleArea() * facing;
    correspondences.push_back({point, match->position, match->certainty,
                               kFlowWeight * area * (isClear ? 1 : 0.4f) / (1 + uncertainty * uncertainty)});
  }
  return correspondences;
}

Tracks::Tracks(const Visibility& visibility, const VideoFrame& first, const Terms& terms) : first_(first) {
  const auto start = [&](size_t point, const Vec2& position, float weight) {
    tracks_.push_back({{point, position, Eigen::Matrix2f::Zero(), weight}, position});
  };
  const size_t stride = visibility.visibleSamples.size() / kVertexTracks + 1;
  for (size_t at = 0; terms.has(Term::VertexTracks) && at < visibility.visibleSamples.size(); at += stride) {
    const auto& [point, position, facing, isClear] = visibility.visibleSamples[at];
    if (isClear && facing > 2 * kMinFacing) start(point, position, kVertexWeight);
  }
  // What is tracked is the skin over a joint, so it must be the joint's own.
  const ProxyRig& proxyRig = visibility.proxyRig;
  for (int joint = 0; terms.has(Term::JointTracks) && joint < std::ssize(proxyRig.skeleton); ++joint) {
    const Vec2 position = visibility.camera().project(proxyRig.skeleton[joint].position);
    const int face = visibility.raster.faces().near(position);
    if (face < 0) continue;
    const int owner =
        proxyRig.points[proxyRig.pointOn(face, visibility.raster.cornersAt(face, position))].owner();
    if (owner == joint || owner == proxyRig.skeleton[joint].parent)
      start(proxyRig.firstJoint() + joint, position, kJointWeight);
  }
}

std::vector<Correspondence> Tracks::advance(const Flow& flow, const VideoFrame& next) {
  std::vector<Track> kept;
  std::vector<Correspondence> correspondences;
  for (Track& track : tracks_) {
    const std::optional<Match> carried = flow.follow(track.correspondence.target);
    if (!carried) continue;
    const Match match = refineMatch(first_, track.start, next, carried->position);
    if (match.miss > kMaxResidual || (match.position - carried->position).norm() > 2) continue;
    track.correspondence.target = match.position;
    track.correspondence.certainty = match.certainty;
    kept.push_back(track);
    correspondences.push_back(track.correspondence);
  }
  tracks_ = std::move(kept);
  return correspondences;
}

}  // namespace marrow
