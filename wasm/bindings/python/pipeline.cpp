#include <memory>

#include "bindings/python/calls.h"
#include "pipeline/fields/json_fields.h"
#include "pipeline/rigging.h"
#include "recognition/vertex_labels.h"

namespace marrow::python {
namespace {

// The last mesh that was opened, and the rig that is being made for it.
struct Rigging {
  Model model;
  Job job;
  std::unique_ptr<Task<Rig>> task;
  Rig rig;

  explicit Rigging(ModelFile file) : model(std::move(file)) {}
};

std::unique_ptr<Rigging>& current() {
  static std::unique_ptr<Rigging> rigging;
  return rigging;
}

// Text crosses as its bytes.
std::string toText(const Tensor& tensor) {
  const Bytes bytes(tensor.values.begin(), tensor.values.end());
  return {bytes.begin(), bytes.end()};
}

Tensor fromText(const std::string& text) {
  const Bytes bytes(text.begin(), text.end());
  return {{static_cast<int>(bytes.size())}, {bytes.begin(), bytes.end()}};
}

// A network's inputs with its name in `network`, or at the end the `rig` as JSON, with its weights
// apart, and the signs that its confidence rests on.
Tensors nextStep() {
  Rigging& rigging = *current();
  if (const InferenceRequest* request = rigging.job.inference.request()) {
    Tensors reply = request->inputs;
    reply["network"] = fromText(request->model);
    return reply;
  }
  Rig rig = rigging.rig = std::exchange(rigging.task, {})->result();
  Tensors reply = fromWeights(std::exchange(rig.weights, {rig.weights.influences, {}, {}}));
  reply["rig"] = fromText(toJson(rig).dump());
  for (const auto& [name, signs] : rigging.job.signs) reply[name + "_signs"] = signs;
  return reply;
}

// From `positions`, `triangles`, and `settings` as JSON.
Tensors start(const Tensors& request) {
  RigSettings settings;
  fromJson(Json::parse(toText(request.at("settings"))), settings);
  ModelFile file;
  file.name = "mesh";
  file.positions = request.at("positions").values;
  file.indices.assign(request.at("triangles").values.begin(), request.at("triangles").values.end());
  Rigging& rigging = *(current() = std::make_unique<Rigging>(std::move(file)));
  rigging.task = std::make_unique<Task<Rig>>(rigModel(rigging.model, rigging.job, settings, std::nullopt));
  return nextStep();
}

// With the outputs of the network that was asked for.
Tensors resume(const Tensors& outputs) {
  if (!current() || !current()->task) throw std::logic_error("No network was asked for.");
  current()->job.resume({outputs, Backend::Native, std::nullopt, {}});
  return nextStep();
}

// The last rig's file, as the bytes of `glb`.
Tensors writeGlb(const Tensors& /*request*/) {
  if (!current() || current()->rig.joints.empty()) throw std::logic_error("No rig has been made.");
  Tensor file;
  Output output;
  output.write = [&](const FilePiece& piece) {
    file.shape = {static_cast<int>(piece.fileSize)};
    file.values.resize(piece.fileSize);
    std::ranges::copy(piece.bytes, file.values.begin() + static_cast<ptrdiff_t>(piece.offset));
  };
  exportRig(current()->model, current()->rig, {}, output, false);
  return {{"glb", std::move(file)}};
}

// The `SurfaceLabel` of each vertex of the last rig's mesh.
Tensors vertexLabels(const Tensors& /*request*/) {
  const Figure* figure = current() ? current()->model.body().figure() : nullptr;
  if (figure == nullptr) return {{"labels", {{0}, {}}}};
  const std::vector<SurfaceLabel> onProxy = labelProxy(figure->solid(), figure->field());
  const std::vector<uint32_t>& vertexOf = figure->solid().proxy.vertexOf;
  Tensor labels{{static_cast<int>(vertexOf.size())}, {}};
  for (size_t vertex = 0; vertex < vertexOf.size(); ++vertex) {
    const bool isBase = !figure->isBase.empty() && figure->isBase[vertex];
    labels.values.push_back(static_cast<float>(isBase ? SurfaceLabel::kBase : onProxy[vertexOf[vertex]]));
  }
  return {{"labels", std::move(labels)}};
}

}  // namespace

Calls pipelineCalls() {
  return {{"pipeline_start", start},
          {"pipeline_resume", resume},
          {"pipeline_write", writeGlb},
          {"pipeline_labels", vertexLabels}};
}

}  // namespace marrow::python
