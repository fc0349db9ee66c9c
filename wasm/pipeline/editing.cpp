#include "pipeline/editing.h"

#include <limits>

#include "geometry/nearest.h"
#include "pipeline/stages.h"
#include "pipeline/weighting.h"
#include "pose/curves.h"
#include "pose/reflection.h"
#include "pose/unique_names.h"
#include "recognition/selection.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

constexpr float kMostMismatch = 1.5f;  // in size, between twin parts

Touch resolveTouch(const NamedTouch& named, const Skeleton& skeleton) {
  Touch touch;
  touch.kind = named.kind;
  if (touch.kind != Touch::Kind::Smooth) {
    touch.joint = jointNamed(skeleton, named.joint);
    if (!skeleton[touch.joint].deforms)
      throw Error("INVALID_ARGUMENT",
                  skeleton[touch.joint].name + " holds no weight. Choose a joint that deforms.");
  }
  for (const Eigen::Vector3d& point : named.point ? std::vector{*named.point} : named.points)
    touch.stroke.points.emplace_back(point.cast<float>());
  touch.vertices = named.vertices;
  touch.stroke.radius = static_cast<float>(named.radius.value_or(std::numeric_limits<double>::infinity()));
  touch.stroke.goesThrough = named.through.value_or(false);
  touch.strength = static_cast<float>(named.strength.value_or(1));
  return touch;
}

// Its counterpart on the other side of the body.
NamedTouch mirrored(Model& model, const Rig& rig, NamedTouch touch) {
  const Poser& poser = model.poser(rig);
  const Reflection reflection(poser, model.body(rig).solid());
  const int joint = resolveTouch(touch, poser.skeleton()).joint;
  if (touch.kind != Touch::Kind::Smooth) touch.joint = rig.joints[poser.parts().twins[joint]].name;
  for (Eigen::Vector3d& point : touch.point ? std::span(&*touch.point, 1) : std::span(touch.points))
    point = reflection.imageOf(point.cast<float>()).cast<double>();
  if (touch.vertices.empty()) return touch;
  const std::vector<Vec3>& positions = model.body(rig).mesh().positions;
  const NearestPoints nearest(positions);
  for (uint32_t& vertex : touch.vertices) vertex = nearest.nearest(reflection.imageOf(positions[vertex]));
  return touch;
}

// Whether a pin's mirror image takes another part like its own. On the other side of a pouch is the body, and
// of a hat the same hat.
bool pinsTwin(const PaintSurface& surface, const Touch& pin, const Touch& image) {
  std::vector<bool> isOwn(surface.spotCount());
  Box own;
  Box other;
  for (const PaintSurface::Cover& cover : surface.under(pin.stroke)) {
    isOwn[cover.spot] = true;
    own.extend(surface.position(cover.spot));
  }
  for (const PaintSurface::Cover& cover : surface.under(image.stroke)) {
    if (isOwn[cover.spot]) return false;
    other.extend(surface.position(cover.spot));
  }
  const auto [less, more] = std::minmax({own.diagonal().norm(), other.diagonal().norm()});
  return std::isfinite(pin.stroke.radius) || more < kMostMismatch * less;
}

// Gives the rig other joints. Returns the ones that it had.
Skeleton replaceJoints(Model& model, Rig& rig, const EditedSkeleton& edited) {
  Skeleton before = rig.joints;
  rig.replaceJoints(edited.skeleton, edited.sources);
  rig.isEdited = rig.origin != Origin::Fitted;
  rig.isCorrected = true;
  rig.warnAll(model.makeNamesUnique(rig));
  return before;
}

// The slots of a joint that is gone are left empty. Weights that the caller has not given stay empty too.
Weights renumbered(Weights weights, size_t oldCount, std::span<const int> sources) {
  std::vector<int> heirs(oldCount, -1);
  for (int joint = 0; std::cmp_less(joint, sources.size()); ++joint) {
    if (sources[joint] >= 0) heirs[sources[joint]] = joint;
  }
  for (size_t slot = 0; slot < weights.joints.size(); ++slot) {
    const int heir = heirs[weights.joints[slot]];
    weights.joints[slot] = static_cast<uint16_t>(std::max(heir, 0));
    if (heir < 0) weights.amounts[slot] = 0;
  }
  return weights;
}

// By joint: those whose bones an edit has changed.
std::vector<bool> findChanged(const Skeleton& before, const EditedSkeleton& edited) {
  std::vector<bool> isChanged(edited.skeleton.size());
  for (size_t joint = 0; joint < isChanged.size(); ++joint) {
    const int source = edited.sources[joint];
    const int parent = edited.skeleton[joint].parent;
    if (source >= 0 && before[source].position == edited.skeleton[joint].position &&
        before[source].parent == (parent < 0 ? -1 : edited.sources[parent]))
      continue;
    isChanged[joint] = true;
    if (parent >= 0) isChanged[parent] = true;
  }
  return isChanged;
}

// Fades from the earlier weights to the new ones where the changed joints, or those that are gone, had any.
void keepElsewhere(const Weights& earlier, const std::vector<bool>& isChanged, Weights& weights) {
  std::vector<bool> isSame = isChanged;
  isSame.flip();
  InfluenceMean mean;
  for (size_t vertex = 0; vertex < vertexCount(weights); ++vertex) {
    const Influences old = influencesOf(earlier, vertex);
    const float renewal = ease(1 - shareOf(old, isSame), 1e-4f, 0.8f);
    mean.add(old, 1 - renewal);
    mean.add(influencesOf(weights, vertex), renewal);
    setInfluences(weights, vertex, mean.take());
  }
}

// With `isLocal`, weights change only around the joints that did.
Task<Rig> withNewWeights(Model& model, Job& job, const RigSettings& settings, Rig rig, EditedSkeleton edited,
                         bool isLocal) {
  const Clock::time_point started = Clock::now();
  rig.report.notices.clear();
  rig.alternatives.clear();
  rig.readings.clear();
  const Weights earlier = renumbered(rig.weights, rig.joints.size(), edited.sources);
  const Skeleton before = replaceJoints(model, rig, edited);
  co_await computeWeights(model, job, settings, rig,
                          {.earlier = earlier.amounts.empty() ? nullptr : &earlier});
  rig.hasGivenWeights = isLocal;
  if (isLocal) {
    std::vector<bool> isChanged = findChanged(before, edited);
    isChanged.resize(rig.joints.size());
    keepElsewhere(earlier, isChanged, rig.weights);
    rig.touches.clear();  // the weights hold them
  }
  completeRig(model, job, started, rig);
  applyTouches(model, rig, std::exchange(rig.touches, {}));
  co_return setCorrectives(model, std::move(rig), settings.correctives);
}

EditedSkeleton editedSkeleton(Model& model, const Rig& rig, std::span<const JointEdit> edits) {
  return editJoints(rig.skeleton(), rig.bodyFrame, model.body(rig).solid(), edits);
}

}  // namespace

void applyTouches(Model& model, Rig& rig, std::span<const NamedTouch> touches) {
  if (touches.empty()) return;
  const Skeleton skeleton = rig.skeleton();
  const PaintSurface& surface = model.body(rig).paintSurface();
  for (const NamedTouch& touch : touches) {
    applyTouch(surface, skeleton, resolveTouch(touch, skeleton), rig.weights);
    rig.touches.push_back(touch);
  }
}

Task<Rig> reweight(Model& model, Job& job, Skeleton joints, RigSettings settings,
                   std::optional<Rig> previous) {
  if (!previous) previous = describedRig(co_await recogniseBody(model.body(), job, settings, false));
  EditedSkeleton edited{joints, sourcesByName(previous->joints, joints)};
  co_return co_await withNewWeights(model, job, settings, std::move(*previous), std::move(edited), false);
}

Task<Rig> applyJointEdits(Model& model, Job& job, Rig rig, std::vector<JointEdit> edits,
                          RigSettings settings) {
  EditedSkeleton edited = editedSkeleton(model, rig, edits);
  const auto renames = [](const JointEdit& edit) { return edit.kind == JointEdit::Kind::Rename; };
  // A twist bone is known by its name, so renaming one changes what the weights should be.
  const bool keepsWeights = !edits.empty() && std::ranges::all_of(edits, renames) &&
                            findTwists(edited.skeleton).size() == rig.twists.size() &&
                            settings.influences == rig.weights.influences;
  const bool isLocal = rig.hasGivenWeights;
  if (!keepsWeights)
    co_return co_await withNewWeights(model, job, settings, std::move(rig), std::move(edited), isLocal);
  replaceJoints(model, rig, edited);
  model.analyseJoints(rig);
  co_return setCorrectives(model, std::move(rig), settings.correctives);
}

Skeleton previewJointEdits(Model& model, const Rig& rig, const std::vector<JointEdit>& edits) {
  return editedSkeleton(model, rig, edits).skeleton;
}

Rig touchWeights(Model& model, Rig rig, const std::vector<NamedTouch>& touches) {
  std::vector<NamedTouch> bothSides;
  for (NamedTouch touch : touches) {
    if (!touch.vertices.empty() && std::ranges::max(touch.vertices) >= vertexCount(rig.weights))
      throw Error("INVALID_ARGUMENT", "A touch selects a vertex that the rig does not have.");
    const bool mirrors = std::exchange(touch.mirror, std::nullopt).value_or(false);
    bothSides.push_back(touch);
    if (!mirrors) continue;
    NamedTouch image = mirrored(model, rig, touch);
    if (touch.kind != Touch::Kind::Pin || !touch.vertices.empty() ||
        pinsTwin(model.body(rig).paintSurface(), resolveTouch(touch, rig.joints),
                 resolveTouch(image, rig.joints)))
      bothSides.push_back(std::move(image));
  }
  applyTouches(model, rig, bothSides);
  rig.isCorrected |= !touches.empty();
  const bool hasCorrectives = !rig.correctives.empty();
  return setCorrectives(model, std::move(rig), hasCorrectives);
}

Weights previewTouches(Model& model, Rig rig, const std::vector<NamedTouch>& touches) {
  rig.correctives.clear();
  return touchWeights(model, std::move(rig), touches).weights;
}

std::vector<uint32_t> selectSurface(Model& model, const Rig& rig, const SurfacePick& pick) {
  Body& body = model.body(rig);
  if (model.isSplats()) throw Error("INVALID_ARGUMENT", "Splats have no surface to select.");
  Stroke stroke{{}, static_cast<float>(pick.radius.value_or(0))};
  for (const Eigen::Vector3d& point : pick.points) stroke.points.emplace_back(point.cast<float>());
  std::vector<uint32_t> vertices;
  if (pick.radius) {
    for (const PaintSurface::Cover& cover : body.paintSurface().under(stroke))
      std::ranges::copy(body.paintSurface().verticesAt(cover.spot), std::back_inserter(vertices));
    std::ranges::sort(vertices);
    return vertices;
  }
  const Proxy& proxy = body.solid().proxy;
  std::vector<bool> isSelected(proxy.mesh.positions.size());
  for (const uint32_t vertex : pick.selected) {
    if (vertex < proxy.vertexOf.size()) isSelected[proxy.vertexOf[vertex]] = true;
  }
  const std::vector<bool> isPart = growToCreases(body.solid(), stroke.points.at(0), isSelected, pick.shrink);
  for (uint32_t vertex = 0; vertex < proxy.vertexOf.size(); ++vertex) {
    if (isPart[proxy.vertexOf[vertex]]) vertices.push_back(vertex);
  }
  return vertices;
}

Rig setCorrectives(Model& model, Rig rig, bool on) {
  rig.correctives.clear();
  if (on && model.isSplats()) rig.warn({"NO_CORRECTIVES"});
  if (!on || model.isSplats()) return rig;
  const Poser& poser = model.poser(rig);
  const std::vector<std::string> names = trackNames(rig.joints);
  for (Corrective& made :
       makeCorrectives(poser.skeleton(), poser.parts(), model.body(rig).mesh(), rig.weights)) {
    rig.correctives.push_back(
        {made.name, names[made.joint], made.rotation, std::move(made.vertices), std::move(made.shifts)});
  }
  return rig;
}

}  // namespace marrow
