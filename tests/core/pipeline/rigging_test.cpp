#include "pipeline/rigging.h"

#include "pipeline/editing.h"
#include "pipeline/exporting.h"
#include "support/bodies.h"
#include "support/soundness.h"

namespace marrow::test {
namespace {

ModelFile fileOf(const Mesh& mesh) {
  ModelFile file;
  file.name = "body";
  for (const Vec3& position : mesh.positions)
    file.positions.insert(file.positions.end(), position.begin(), position.end());
  for (const Triangle& triangle : mesh.triangles)
    file.indices.insert(file.indices.end(), triangle.begin(), triangle.end());
  return file;
}

// A host that has the networks of a creature's first stage and its weights, and no others. The first sees a
// quadruped, and the second takes the nearest bone.
InferenceResult answer(const InferenceRequest& request) {
  InferenceResult result;
  if (request.model == "surface") {
    result.outputs["axes"] = {{1, 2, 3, 3}, {0, 20, 0, 0, 0, 0, 0, 0, 0, 0, 0, 20, 0, 0, 0, 0, 0, 0}};
    result.outputs["kinds"] = {{1, kBodyClasses}, {0, 0, 0, 0, 1, 0, 0}};
    result.outputs["labels"].values.assign(size_t{kBodyPatches} * kPatchPoints * kSurfaceLabels,
                                           1.0f / kSurfaceLabels);
  } else if (request.model == "skin") {
    Tensor& shares = result.outputs["shares"] = request.inputs.at("candidates");
    for (size_t slot = 0; slot < shares.values.size(); ++slot)
      shares.values[slot] = slot % shares.shape.back() == 0 ? 1 : 0;
  } else {
    result.failure = {"NETWORK_NOT_LOADED", {{"network", request.model}}};
  }
  return result;
}

std::map<OutputFormat, Bytes> exported(Model& model, const Rig& rig, OutputFormat format) {
  std::map<OutputFormat, Bytes> files;
  Output output;
  output.destination.format = format;
  output.write = [&](const FilePiece& piece) {
    files[piece.format].resize(piece.fileSize);
    std::ranges::copy(piece.bytes, files[piece.format].begin() + static_cast<ptrdiff_t>(piece.offset));
  };
  CHECK(exportRig(model, rig, {}, output, true).empty());
  return files;
}

// As web/worker/files/gltf.ts does.
ModelFile reopened(const Bytes& glb) {
  const size_t length = glb[12] | glb[13] << 8 | glb[14] << 16;
  ModelFile file;
  file.format = InputFormat::Gltf;
  file.gltf.json.assign(&glb[20], &glb[20 + length]);
  const Json json = Json::parse(file.gltf.json);
  for (const Json& view : json["bufferViews"]) {
    const uint8_t* first = &glb[28 + length + view["byteOffset"].get<size_t>()];
    file.gltf.views.emplace_back(first, first + view["byteLength"].get<size_t>());
  }
  return file;
}

}  // namespace

TEST_CASE("the pipeline rigs a mesh, does without a network that fails, and writes work that resumes") {
  const Mesh mesh = dog();
  Model model(fileOf(mesh));
  Job job;
  std::vector<Stage> stages;
  job.onProgress = [&](Stage stage, float /*share*/) { stages.push_back(stage); };
  RigSettings settings;
  settings.style.upright = true;
  settings.height = 2;
  settings.method = Method::Tokens;
  Task<Rig> task = rigModel(model, job, settings, std::nullopt);
  std::vector<std::string> networks;
  while (const InferenceRequest* request = job.inference.request()) {
    networks.push_back(request->model);
    job.resume(answer(*request));
  }
  const Rig rig = task.result();

  CHECK(stages == std::vector{Stage::Solid, Stage::Skeleton, Stage::Skin});
  CHECK(networks == std::vector<std::string>{"surface", "rig-encoder", "skin"});
  expectSound(rig.joints);
  expectSound(rig.weights, mesh, rig.joints);
  CHECK(rig.report.plan == "quadruped");
  CHECK(rig.report.backend == Backend::Native);
  CHECK(rig.report.notices.at(0) ==
        Notice{"NETWORK_NOT_LOADED",
               {{"network", "rig-encoder"}, {"product", "skeleton"}, {"fallback", "geometric"}}});
  CHECK(std::ranges::count(rig.limbs, LimbKind::Leg, &RigLimb::kind) == 4);
  Box bounds;
  for (const Vec3& position : rig.positions) bounds.extend(position);
  CHECK(bounds.sizes().y() == doctest::Approx(2));

  const std::map<OutputFormat, Bytes> files = exported(model, rig, OutputFormat::Fbx);
  CHECK(std::string_view(reinterpret_cast<const char*>(files.at(OutputFormat::Fbx).data()), 7) == "Kaydara");
  Model again(reopened(files.at(OutputFormat::Glb)));
  const Rig saved = readSavedWork(again).value_or(SavedWork()).rig;
  CHECK(saved.origin == Origin::SavedWork);
  CHECK(saved.weights.amounts == rig.weights.amounts);
  CHECK(saved.report.notices == rig.report.notices);

  // With no network, a task ends at once.
  settings.method = Method::Geometric;
  Job editing;
  JointEdit rename;
  rename.kind = JointEdit::Kind::Rename;
  rename.joint = saved.joints.at(1).name;
  rename.name = "loin";
  const Rig edited = applyJointEdits(again, editing, saved, {rename}, settings).result();
  CHECK(edited.joints[1].name == "loin");
  CHECK(edited.weights.amounts == saved.weights.amounts);
  CHECK_FALSE(edited.keepsFileSkeleton());
}

TEST_CASE("a task that is dropped while it waits frees all that it holds, and an error ends one") {
  Model model(fileOf(snake()));
  Job dropped;
  {
    const Task<Rig> task = rigModel(model, dropped, {}, std::nullopt);
    REQUIRE(dropped.inference.request() != nullptr);
  }
  Job job;
  Task<Rig> task = skinModel(model, job, {}, false);
  CHECK(job.inference.request() == nullptr);
  CHECK_THROWS_AS(task.result(), Error);
}

}  // namespace marrow::test
