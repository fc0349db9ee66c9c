// The stages that discover a rig from motion.
#include <emscripten/bind.h>

#include "asset/sequences.h"
#include "bindings/clip_values.h"
#include "bindings/subject.h"
#include "bindings/video_values.h"
#include "pose/unique_names.h"

namespace marrow::js {
namespace {

Proxy stagedOf(Subject& subject, const val& request) {
  if (subject.shown().scan() != nullptr)
    throw Error("UNSUPPORTED_FORMAT",
                "It is made of splats, and discovery needs a mesh. Use `rig` on it instead.");
  return buildCanonicalProxy(subject.asset().mesh, toBodyFrame(request["stance"]));
}

val trackedVertices(Subject& subject, const val& request) {
  return copyOf<uint32_t>(findTrackedVertices(subject.asset().mesh, stagedOf(subject, request)));
}

val readFrame(Subject& subject, const val& request) {
  return fromPositions(readPose(subject.asset().mesh, openAsset(readDocument(request)).mesh,
                                toVector<uint32_t>(request["sentinels"])));
}

// The model itself is the first of the frames given.
std::vector<Sequence> sequencesOf(Subject& subject, const val& request, const Proxy& canonicalProxy) {
  const std::vector<uint32_t> vertices = findTrackedVertices(subject.asset().mesh, canonicalProxy);
  const std::vector<val> frames = itemsOf(request["frames"]);
  if (frames.empty()) return readSequences(subject.asset(), vertices);
  std::vector<Sequence> sequences(1,
                                  {"frames", evenTimes(frames.size() + 1, request["fps"].as<float>()), {{}}});
  for (const uint32_t vertex : vertices)
    sequences[0].frames[0].push_back(subject.asset().mesh.positions[vertex]);
  for (const val& frame : frames) sequences[0].frames.push_back(toPositions(frame));
  return sequences;
}

val discover(Subject& subject, const val& request) {
  const DiscoveryInput input{
      subject.asset().mesh,       subject.shown().solid(),         toSkeleton(request["joints"]),
      stagedOf(subject, request), request["influences"].as<int>(), request["detail"].as<float>()};
  std::vector<Video> videos;
  std::vector<Sequence> takes;
  for (const val& reel : itemsOf(request["videos"])) {
    const Video& video = videos.emplace_back(toVideo(reel));
    takes.push_back({video.name, evenTimes(video.count, video.fps), {}});
  }
  if (videos.empty()) takes = sequencesOf(subject, request, input.canonicalProxy);
  Discovered found = videos.empty() ? discoverRig(input, takes, toProgress(request))
                                    : discoverRig(input, videos, toProgress(request));

  const OldRig old = findOldRig(subject.asset());
  makeNamesUnique(subject.asset(), old, found.skeleton);
  found.warnings.insert(found.warnings.end(), old.warnings.begin(), old.warnings.end());
  std::vector<Clip> clips;
  UniqueNames names;
  for (size_t take = 0; take < takes.size(); ++take) {
    Clip& clip = clips.emplace_back(
        clipOf(found.skeleton, found.sources, input.canonicalProxy.frame, found.takes[take]));
    clip.name = names.take(takes[take].name, ' ');
    clip.times = takes[take].times;
  }
  const SkinAssessment assessment = assessSkin(input.solid, found.skeleton, found.weights);
  val result = fromWeights(found.weights);
  result.set("joints", fromSkeleton(found.skeleton));
  result.set("plan", found.plan);
  result.set("confidence", found.explained);
  result.set("warnings", fromStrings(found.warnings));
  result.set("flaws", fromFlaws(assessment.flaws));
  result.set("quality", assessment.quality);
  result.set("clips", fromClips(clips));
  return result;
}

}  // namespace

EMSCRIPTEN_BINDINGS(discovery) {
  addStage("sentinels", trackedVertices);
  addStage("readFrame", readFrame);
  addStage("discover", discover);
}

}  // namespace marrow::js
