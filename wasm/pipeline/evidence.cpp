#include "pipeline/evidence.h"

#include <set>

#include "animation/actor.h"
#include "asset/materials.h"
#include "asset/sequences.h"
#include "pipeline/stages.h"
#include "pose/unique_names.h"
#include "skin/transfer.h"
#include "video/fit_video.h"

namespace marrow {
namespace {

constexpr float kMaxPixels = 1 << 20;

// At this size, or for a size of zero at its own, within a million pixels or so.
Image<Colour> toImage(const Pixels& pixels, Eigen::Vector2i size = Eigen::Vector2i::Zero()) {
  const Eigen::Vector2i own(pixels.width, pixels.height);
  if (const Vec2 sides = own.cast<float>(); size.isZero())
    size = (std::min(1.0f, std::sqrt(kMaxPixels / sides.prod())) * sides).cast<int>().cwiseMax(1);
  return std::visit(
      [&]<class Channel>(const std::vector<Channel>& data) { return imageOf<Channel>(data, own, size); },
      pixels.data);
}

Pixels toPixels(const Image<Colour>& image) {
  std::vector<uint8_t> bytes;
  bytes.reserve(4 * image.pixels.size());
  for (const Colour& colour : image.pixels) {
    for (const float channel : colour)
      bytes.push_back(static_cast<uint8_t>(std::lround(255 * std::clamp(channel, 0.0f, 1.0f))));
  }
  return {image.width, image.height, std::move(bytes)};
}

// The source must outlive it.
Video toVideo(const VideoSource& source) {
  const auto read = [&source, first = Eigen::Vector2i(0, 0)](size_t frame, bool isDepth,
                                                             const Eigen::Vector2i& size) mutable {
    const FrameResult result = source.read(frame, isDepth);
    if (!result.pixels) throw Error(result.code, result.message);
    const Eigen::Vector2i own(result.pixels->width, result.pixels->height);
    if (first.isZero()) first = own;
    if (!isDepth && own != first) {
      throw Error("NO_MATCH",
                  "Its frame " + std::to_string(frame + 1) +
                      " is not the size of its first. Give the frames of one video, and nothing else.");
    }
    return toImage(*result.pixels, size);
  };
  return {source.name, source.fps, source.count, source.hasDepth, read};
}

Progress progressOf(const Job& job) {
  return [&job](float share) { job.onProgress(Stage::Fit, share); };
}

ProxyRig proxyRigOf(Model& model, const Rig& rig) {
  Body& body = model.body(rig);
  const Proxy proxy =
      buildCanonicalProxy(body.surface(), snapBodyFrame(rig.bodyFrame.col(1), rig.bodyFrame.col(2)));
  return {proxy, rig.skeleton(), gatherWeights(proxy, body.onSurface(rig.weights))};
}

// Without networks the stage never waits, so its result is there at once.
FittedSkeleton fitForDiscovery(Model& model, Job& job, RigSettings settings) {
  if (model.isSplats()) throw Error("UNSUPPORTED_FORMAT", Notice{"DISCOVERY_NEEDS_MESH"});
  settings.method = Method::Geometric;
  return recogniseBody(model.body(), job, settings, false).result();
}

// The model itself is the first of the frames given.
std::vector<Sequence> sequencesOf(const Asset& asset, const Proxy& proxy, MotionEvidence evidence) {
  const std::vector<uint32_t> vertices = findTrackedVertices(asset.mesh, proxy);
  if (evidence.frames.empty()) return readSequences(asset, vertices);
  std::vector<Sequence> sequences(1, {"frames", evenTimes(evidence.frames.size() + 1, evidence.fps), {{}}});
  for (const uint32_t vertex : vertices) sequences[0].frames[0].push_back(asset.mesh.positions[vertex]);
  for (std::vector<Vec3>& frame : evidence.frames) sequences[0].frames.push_back(std::move(frame));
  return sequences;
}

}  // namespace

ReferencePicture renderPicture(Model& model, const Rig& rig, int size,
                               const std::function<std::optional<Pixels>(int id)>& texture) {
  const Mesh& surface = model.body(rig).surface();
  MeshMaterials materials = model.isSplats() ? coloursFromSplats(model.asset(), model.body().surface())
                                             : readMeshMaterials(model.asset());
  if (const std::optional<MeshChanges>& changes = rig.meshChanges) {
    extend(materials.uvs, changes->donors);
    extend(materials.tints, changes->donors);
    std::vector<uint32_t> byTriangle = changes->sourceTriangles(model.asset().mesh);
    for (uint32_t& each : byTriangle) each = materials.materialOf[each];
    materials.materialOf = std::move(byTriangle);
  }
  std::set<int> ids;
  for (const BaseMaterial& material : materials.baseMaterials) {
    if (material.picture >= 0) ids.insert(material.picture);
  }
  ReferencePicture picture;
  std::map<int, Image<Colour>> textures;
  for (const int id : ids) {
    if (const std::optional<Pixels> pixels = texture(id)) {
      textures[id] = toImage(*pixels);
    } else {
      picture.notices = {Notice{"TEXTURE_NOT_DRAWN"}};
    }
  }
  picture.pixels = toPixels(renderReference(surface, materials, textures, proxyRigOf(model, rig), size));
  return picture;
}

FollowedVideo followVideo(Model& model, Job& job, const Rig& rig, const VideoSource& source,
                          const std::vector<std::string>& without) {
  const ProxyRig proxyRig = proxyRigOf(model, rig);
  Terms terms;
  for (const std::string& name : without) terms.leaveOut(name);
  const VideoFit fit = fitVideo(proxyRig, toVideo(source), terms, progressOf(job));
  FollowedVideo followed{clipOf(rig.skeleton(), proxyRig.sources, proxyRig.canonical, fit.poses),
                         {},
                         fit.overlaps,
                         {},
                         fit.notices};
  followed.clip.name = source.name;
  followed.clip.origin = ClipOrigin::Fitted;
  followed.clip.times = evenTimes(source.count, source.fps);
  for (const Pose& pose : fit.poses) followed.overlay.push_back(jointsInFrame(proxyRig, fit.camera, pose));
  for (const PoorBone& bone : fit.poorBones) {
    const std::string& parent = rig.joints[bone.parent].name;
    const std::string& child = rig.joints[bone.child].name;
    followed.suggestions.push_back({parent, child, bone.position});
  }
  return followed;
}

std::vector<uint32_t> listTrackedVertices(Model& model, RigSettings settings) {
  Job silent;
  const Mesh& mesh = model.asset().mesh;
  return findTrackedVertices(mesh,
                             buildCanonicalProxy(mesh, fitForDiscovery(model, silent, settings).bodyFrame));
}

std::vector<Vec3> readTrackedPositions(const Model& model, ModelFile file,
                                       const std::vector<uint32_t>& vertices) {
  return readPose(model.asset().mesh, openAsset(readDocument(std::move(file))).mesh, vertices);
}

DiscoveredRig discover(Model& model, Job& job, MotionEvidence evidence, RigSettings settings) {
  const Clock::time_point started = Clock::now();
  const Asset& asset = model.asset();
  FittedSkeleton fit = fitForDiscovery(model, job, settings);
  const DiscoveryInput input{asset.mesh,
                             model.body().solid(),
                             normalised(fit.skeleton),
                             buildCanonicalProxy(asset.mesh, fit.bodyFrame),
                             settings.influences,
                             settings.detail};
  std::vector<Video> videos;
  std::vector<Sequence> takes;
  for (const VideoSource& source : evidence.videos) {
    videos.push_back(toVideo(source));
    takes.push_back({source.name, evenTimes(source.count, source.fps), {}});
  }
  if (videos.empty()) takes = sequencesOf(asset, input.canonicalProxy, std::move(evidence));
  Discovered found = videos.empty() ? discoverRig(input, takes, progressOf(job))
                                    : discoverRig(input, videos, progressOf(job));

  fit.humanoid = false;
  fit.plan = found.plan;
  fit.confidence = found.explained;
  fit.certainty.reset();
  DiscoveredRig result{describedRig(fit), {}};
  Rig& rig = result.rig;
  rig.joints = std::move(found.skeleton);
  rig.weights = std::move(found.weights);
  rig.hasGivenWeights = true;
  rig.warnAll(found.notices);
  rig.warnAll(model.makeNamesUnique(rig));
  recordAssessment(rig, assessSkin(input.solid, rig.joints, rig.weights));
  UniqueNames names;
  for (size_t take = 0; take < takes.size(); ++take) {
    Clip& clip = result.clips.emplace_back(
        clipOf(rig.joints, found.sources, input.canonicalProxy.frame, found.takes[take]));
    clip.name = names.take(takes[take].name, ' ');
    clip.times = takes[take].times;
    clip.origin = ClipOrigin::Fitted;
  }
  completeRig(model, job, started, rig);
  return result;
}

}  // namespace marrow
