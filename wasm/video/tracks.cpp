#include "video/tracks.h"

namespace marrow {
namespace {

constexpr size_t kFlowLeads = 1200;
constexpr size_t kVertexTracks = 300;
constexpr float kLeastFacing = 0.3f;
constexpr float kFlowWeight = 0.03f;  // for each pixel of area
constexpr float kVertexWeight = 1;
constexpr float kJointWeight = 0.5f;
constexpr float kWorstMiss = 0.08f;  // in colour, of a patch that still matches

}  // namespace

std::vector<Lead> followFlow(const Sight& last, const Flow& flow) {
  std::vector<Lead> leads;
  const size_t stride = last.glimpses.size() / kFlowLeads + 1;
  for (size_t at = 0; at < last.glimpses.size(); at += stride) {
    const auto& [point, place, facing, isClear] = last.glimpses[at];
    const std::optional<Match> match = facing > kLeastFacing ? flow.follow(place) : std::nullopt;
    if (!match) continue;
    const float doubt = match->miss / kWorstMiss;
    const float area = static_cast<float>(stride) * last.sampleArea() * facing;
    leads.push_back({point, match->place, match->certainty,
                     kFlowWeight * area * (isClear ? 1 : 0.4f) / (1 + doubt * doubt)});
  }
  return leads;
}

Tracks::Tracks(const Sight& sight, const Shot& first, const Terms& terms) : first_(first) {
  const auto start = [&](size_t point, const Vec2& place, float weight) {
    tracks_.push_back({{point, place, Eigen::Matrix2f::Zero(), weight}, place});
  };
  const size_t stride = sight.glimpses.size() / kVertexTracks + 1;
  for (size_t at = 0; terms.has(Term::VertexTracks) && at < sight.glimpses.size(); at += stride) {
    const auto& [point, place, facing, isClear] = sight.glimpses[at];
    if (isClear && facing > 2 * kLeastFacing) start(point, place, kVertexWeight);
  }
  // What is tracked is the skin over a joint, so it must be the joint's own.
  const Puppet& puppet = sight.puppet;
  for (int joint = 0; terms.has(Term::JointTracks) && joint < std::ssize(puppet.skeleton); ++joint) {
    const Vec2 place = sight.camera().project(puppet.skeleton[joint].position);
    const int face = sight.raster.faces().near(place);
    if (face < 0) continue;
    const int owner = puppet.points[puppet.pointOn(face, sight.raster.cornersAt(face, place))].owner();
    if (owner == joint || owner == puppet.skeleton[joint].parent)
      start(puppet.firstJoint() + joint, place, kJointWeight);
  }
}

std::vector<Lead> Tracks::advance(const Flow& flow, const Shot& next) {
  std::vector<Track> kept;
  std::vector<Lead> leads;
  for (Track& track : tracks_) {
    const std::optional<Match> carried = flow.follow(track.lead.target);
    if (!carried) continue;
    const Match match = refineMatch(first_, track.start, next, carried->place);
    if (match.miss > kWorstMiss || (match.place - carried->place).norm() > 2) continue;
    track.lead.target = match.place;
    track.lead.certainty = match.certainty;
    kept.push_back(track);
    leads.push_back(track.lead);
  }
  tracks_ = std::move(kept);
  return leads;
}

}  // namespace marrow
