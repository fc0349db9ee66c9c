#include "pipeline/weighting.h"

#include "accessories/cloth.h"
#include "accessories/declarations.h"
#include "accessories/loads.h"
#include "accessories/props.h"
#include "accessories/soles.h"
#include "anatomy/accessory_names.h"
#include "anatomy/subskeleton.h"
#include "asset/record.h"
#include "asset/written_set.h"
#include "pipeline/fallback.h"
#include "pipeline/scenery.h"
#include "pipeline/stages.h"
#include "rig/trial_poses.h"
#include "separation/separate.h"
#include "skeleton/scenery.h"
#include "skin/bind.h"
#include "skin/label_features.h"
#include "skin/vertex_weights.h"
#include "splats/parting.h"
#include "tokens/skin_tokens.h"

namespace marrow {
namespace {

// Sets `problem`, unless the surface network fails.
Task<Weights> learnedWeights(Body& body, const Rig& rig, const Skeleton& skeleton,
                             std::span<const Token> skinTokens, int influences,
                             std::optional<SkinProblem>& problem, Inference& inference) {
  const Figure& figure = *co_await body.label(rig.bodyFrame, inference);
  const Solid& solid = figure.solid();
  SkinProblem& prepared = problem.emplace(prepareSkin(solid, {solid, body.figureTopology(), skeleton}));
  addLabelFeatures(solid, figure.field(), prepared);
  if (skinTokens.empty())
    co_return co_await finishSkin(body.figureSurface(), solid, prepared, inference, influences);
  const SkinTokens tokens = tokensOfBones(prepared, skinTokens);
  co_return co_await decodeSkin(body.figureSurface(), solid, prepared, tokens, inference, influences);
}

// By joint: those of props, cloth and scenery that held weight, with their tips and marks.
std::vector<bool> findAccessories(const Skeleton& skeleton, const Weights* earlier) {
  std::vector<bool> isHeld(skeleton.size());
  for (size_t slot = 0; earlier != nullptr && slot < earlier->joints.size(); ++slot) {
    if (earlier->amounts[slot] > 0) isHeld[earlier->joints[slot]] = true;
  }
  const int scenery = findScenery(skeleton);
  std::vector<bool> flags;
  for (const Joint& joint : skeleton) {
    const bool isNamed = joint.name.starts_with(kPropStem) || joint.name.starts_with(kGripStem) ||
                         joint.name.starts_with(kClothStem);
    flags.push_back((isNamed && (isHeld[flags.size()] || (joint.parent >= 0 && flags[joint.parent]))) ||
                    std::cmp_equal(flags.size(), scenery));
  }
  return flags;
}

void keepAccessories(const std::vector<bool>& isAccessory, const Weights& earlier, Weights& weights) {
  for (size_t vertex = 0; vertex < vertexCount(weights); ++vertex) {
    const Influences old = influencesOf(earlier, vertex);
    // Cloth shares its slots with the body's joints, so all of such a vertex stays as it was.
    if (shareOf(old, isAccessory) > 0) setInfluences(weights, vertex, old);
  }
}

// With the vertices that cuts added to each.
std::vector<DeclaredPart> partsOnMesh(const Rig& rig, size_t modelVertices) {
  std::vector<DeclaredPart> parts = rig.parts;
  if (!rig.meshChanges || parts.empty()) return parts;
  const std::vector<uint32_t>& donors = rig.meshChanges->donors;
  const std::vector<int> partOf = partsByVertex(parts, modelVertices);
  for (size_t added = 0; added < donors.size(); ++added) {
    if (const int part = partOf[donors[added]]; part >= 0)
      parts[part].vertices.push_back(modelVertices + added);
  }
  return parts;
}

bool mayCut(const Model& model, const RigSettings& settings) {
  return settings.separate == Separate::On || (settings.separate == Separate::Auto && !model.isArrays());
}

// What the labels say beyond the skin network's weights: cuts, props, loads and a base.
class Refinement {
 public:
  Refinement(Model& model, Body& body, const RigSettings& settings, const Rig& rig, bool isFirst)
      : model_(model),
        labelled_(body.labelled()),
        declared_(body.declared()),
        bodyFrame_(rig.bodyFrame),
        isFirst_(isFirst && !model.isSplats()) {
    options_.dropsBase = isFirst_ && settings.scenery == SceneryChoice::Drop;
    options_.cutsLimbs = isFirst_ && mayCut(model, settings);
    options_.wasCut = !rig.cuts.empty() || findRecord(model.asset().document.json).contains("cuts");
    options_.appearance = [&model] { return readAppearance(model.asset()); };
  }

  // The weights are for these joints, and gain those of any added vertices.
  void separateParts(const Skeleton& plain, bool findsProps, Weights& weights) {
    std::vector<Separable> rigid;
    if (!labelled_.isBase.empty()) rigid.emplace_back().kind = Separable::Kind::Base;
    firstProp_ = static_cast<int>(rigid.size());
    const BodyParts parts = findBodyParts(plain, bodyFrame_);
    Declarations declarations(declared_, labelled_, plain, parts);
    declarations.apply(weights);
    if (findsProps) props_ = findProps(labelled_, plain, declarations.propVotes());
    for (const Prop& prop : props_) rigid.push_back(prop.part);
    std::ranges::copy(declarations.rigidParts(), std::back_inserter(rigid));
    holdLoads(labelled_, plain, parts.trunk, weights);
    liftHems(labelled_, plain, parts, weights);
    separation_ = separate(labelled_, plain, bodyFrame_, rigid, options_, weights);
    freeSoles(plain, parts, weights);
  }

  // The vertices whose weights are meant to jump, or to lie far from their bone.
  [[nodiscard]] std::vector<uint32_t> excused() const {
    std::vector<uint32_t> vertices = separation_.cutVertices;
    for (uint32_t vertex = 0;
         vertex < std::min(separation_.rigidParts.size(), labelled_.mesh.positions.size()); ++vertex) {
      if (separation_.rigidParts[vertex] >= firstProp_) vertices.push_back(vertex);
    }
    return vertices;
  }

  // For a first weighting, whose joints are all plain.
  void addJoints(Skeleton& skeleton, Weights& weights) const {
    for (int index = firstProp_; isFirst_ && index - firstProp_ < std::ssize(props_); ++index) {
      const int joint = addPropJoint(props_[index - firstProp_], bodyFrame_, skeleton);
      for (size_t vertex = 0; vertex < separation_.rigidParts.size(); ++vertex) {
        if (separation_.rigidParts[vertex] == index) pin(weights, vertex, joint);
      }
    }
    if (isFirst_ && hasStandardBones(skeleton))
      addClothChains(labelled_, separation_.changes, bodyFrame_, skeleton, weights);
  }

  [[nodiscard]] const LabelledMesh& labelled() const { return labelled_; }

  // Once the rig has its weights.
  void finish(Rig& rig, bool hasBaseAlready) && {
    if (separation_.changes != MeshChanges()) {
      rig.meshChanges = std::move(separation_.changes);
      rig.cuts = std::move(separation_.cuts);
    }
    if (firstProp_ == 0 || hasBaseAlready) return;
    if (options_.dropsBase) {
      rig.warn({"SCENERY_DROPPED"});
      return;
    }
    std::vector<bool> isBase;
    isBase.reserve(separation_.rigidParts.size());
    for (const int part : separation_.rigidParts) isBase.push_back(part == 0);
    pinBase(model_, isBase, rig);
  }

 private:
  Model& model_;
  LabelledMesh labelled_;
  std::span<const DeclaredPart> declared_;
  Eigen::Matrix3f bodyFrame_;
  bool isFirst_;
  SeparationOptions options_;
  std::vector<Prop> props_;
  int firstProp_ = 0;  // among the rigid parts
  Separation separation_;
};

// The remedy for fused parts depends on it.
void nameSurface(const Model& model, SkinAssessment& assessment) {
  for (Flaw& flaw : assessment.flaws) {
    if (flaw.notice.code == "PARTS_FUSED")
      flaw.notice.values["surface"] = model.isSplats() ? "splats" : "mesh";
  }
}

// The trial poses are of the mesh as it is cut.
Verdict judgeWeighted(Model& model, Job& job, const Rig& rig, SkinFindings findings) {
  Body& cut = model.body(rig);
  findings.webbing = trialWebbing(cut.surface(), rig.skeleton(), cut.onSurface(rig.weights), rig.bodyFrame);
  const std::vector<Sign> signs = signsOfSkin(findings, rig.report.body == BodyKind::Humanoid);
  job.signs["skin"] = valuesOf(signs);
  return judgeSkin(signs);
}

}  // namespace

Task<float> computeWeights(Model& model, Job& job, const RigSettings& settings, Rig& rig,
                           WeightingInput input) {
  job.onProgress(Stage::Skin, 0);
  rig.weights = {};
  Body& body = model.body(rig);
  body.declare(partsOnMesh(rig, model.asset().mesh.positions.size()));
  Skeleton skeleton = rig.skeleton();
  // The skin folder knows nothing of twist bones, sockets or accessories.
  const std::vector<bool> isAccessory = findAccessories(skeleton, input.earlier);
  std::vector<bool> isLeftOut = isAccessory;
  for (const Twist& twist : findTwists(skeleton)) isLeftOut[twist.joint] = true;
  for (size_t joint = 0; joint < skeleton.size(); ++joint)
    isLeftOut[joint] = isLeftOut[joint] || (joint > 0 && skeleton[joint].name.starts_with(kSocketStem));
  std::vector<uint16_t> kept;
  const Skeleton plain = withoutJoints(skeleton, isLeftOut, kept);

  std::optional<SkinProblem> problem;
  std::optional<Weights> learned;
  if (settings.method != Method::Geometric) {
    learned = co_await unlessNetworkFails(
        job, "weights", "geometric",
        learnedWeights(body, rig, plain, input.skinTokens, settings.influences, problem, job.inference));
  }
  const Solid& solid = body.figureSolid();
  Weights weights =
      learned ? std::move(*learned) : bindSkin(body.figureSurface(), solid, plain, settings.influences);
  if (model.isSplats()) partArms(body.surface(), solid, plain, weights);
  std::optional<Refinement> refinement;
  if (learned) {
    const bool findsProps = !rig.isForeign() && findHoldingHands(skeleton).empty();
    refinement.emplace(model, body, settings, rig, input.isFirst).separateParts(plain, findsProps, weights);
  }
  SkinAssessment assessment = refinement && problem
                                  ? assessSkin(solid, problem->layout, weights, refinement->excused())
                                  : assessSkin(solid, plain, weights);
  nameSurface(model, assessment);

  for (auto& joint : weights.joints) joint = kept[joint];
  if (refinement) refinement->addJoints(skeleton, weights);
  rig.joints.insert(rig.joints.end(), skeleton.begin() + std::ssize(rig.joints), skeleton.end());
  for (const int hand : findHoldingHands(skeleton)) closeHand(skeleton, hand, weights);
  SkinFindings findings{.quality = assessment.quality};
  if (refinement) compareWithLabels(refinement->labelled(), skeleton, rig.bodyFrame, weights, findings);
  if (!findTwists(skeleton).empty()) shareWithTwists(skeleton, body.surface().positions, weights);
  rig.weights = body.onMesh(std::move(weights));
  if (rig.keepsFileSkeleton()) pinProps(model.asset(), model.ownSkin(), rig.weights);
  if (const std::optional<Inheritance> found =
          rig.keepsFileSkeleton() ? std::nullopt : model.inheritance(rig))
    pinProps(model.asset(), found->old, rig.weights, found->heirs);
  if (input.earlier != nullptr) keepAccessories(isAccessory, *input.earlier, rig.weights);
  if (refinement) std::move(*refinement).finish(rig, input.earlier != nullptr && findScenery(skeleton) >= 0);
  recordAssessment(rig, std::move(assessment),
                   learned ? std::optional(judgeWeighted(model, job, rig, findings)) : std::nullopt);
  co_return findings.quality;
}

Task<bool> cutLimbsFree(Model& model, Job& job, const RigSettings& settings, Rig& rig) {
  Body& body = model.body();
  if (!mayCut(model, settings) || model.isSplats() || settings.method == Method::Geometric) co_return false;
  const std::optional<const Figure*> figure =
      co_await unlessNetworkFails(job, "weights", "geometric", body.label(rig.bodyFrame, job.inference));
  if (!figure) co_return false;
  const LabelledMesh labelled = body.labelled();
  const SeparationOptions options{[&model] { return readAppearance(model.asset()); }, true};
  Weights weights = rig.weights;
  Separation separation = separate(labelled, rig.skeleton(), rig.bodyFrame, {}, options, weights);
  if (separation.changes == MeshChanges()) co_return false;
  rig.weights = std::move(weights);
  rig.meshChanges = std::move(separation.changes);
  rig.cuts = std::move(separation.cuts);
  co_return true;
}

}  // namespace marrow
